//! Scoring a model on similarity and analogy sets, as gensim does.

use std::path::Path;

use ciyi_base::{Error, ReadOptions, Result, Stage, read_text, without_invisible};
use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;
use serde::Serialize;

use crate::Model;
use ciyi_base::matrix::{dot, dots};

/// Words whose cosines with every question word are held at once: a few megabytes.
const BLOCK: usize = 256;

/// A set of similarity judgements or of analogy questions.
pub enum Benchmark {
    /// Two words and how similar people found them.
    Similarity(Vec<(String, String, f64)>),
    /// Named sections of questions: a is to b as c is to d.
    Analogy(Vec<(String, Vec<[String; 4]>)>),
}

/// A model's score on a benchmark, over the items whose words it has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "the fields are as in `SectionScore`")]
pub enum Score {
    /// Spearman's ρ between cosines and judgements.
    Similarity {
        spearman: Option<f64>,
        covered: usize,
        total: usize,
    },
    /// The share of questions answered right, in all and by section.
    Analogy {
        #[serde(flatten)]
        all: SectionScore,
        sections: Vec<SectionScore>,
    },
}

/// The share of analogy questions answered right.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SectionScore {
    /// The section's name.
    pub section: String,
    /// By 3CosAdd.
    pub cos_add: Option<f64>,
    /// By 3CosMul.
    pub cos_mul: Option<f64>,
    /// How many questions the model has all four words of.
    pub covered: usize,
    /// How many there are.
    pub total: usize,
}

impl Benchmark {
    /// Reads lines of `word word number`, or of four words under `: section` headings.
    pub fn read(path: &Path, options: ReadOptions) -> Result<Self> {
        let (mut pairs, mut sections) = (Vec::new(), vec![(String::new(), Vec::new())]);
        let (mut unread, mut above) = (None, Vec::new());
        let text = without_invisible(&read_text(path, options)?);
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if let Some(name) = line.strip_prefix([':', '：']) {
                sections.push((name.trim().to_owned(), Vec::new()));
                continue;
            }
            // Between tabs, semicolons or spaces, a comma is a decimal one.
            let has_commas = line.contains(',')
                && !line.contains(['\t', ';'])
                && (line.matches(',').count() > 1 || !line.contains(char::is_whitespace));
            let fields =
                line.split(|c: char| c.is_whitespace() || c == ';' || (has_commas && c == ','));
            let fields: Vec<_> = fields
                .map(|f| f.trim_matches('"'))
                .filter(|f| !f.is_empty())
                .collect();
            let is_number = |field: &str| {
                ciyi_text::normalize_keeping_script(field)
                    .replace(',', ".")
                    .parse::<f64>()
                    .ok()
                    .filter(|x| x.is_finite())
            };
            let questions = &mut sections.last_mut().expect("there is a first section").1;
            match fields[..] {
                [] => {}
                _ if line.starts_with('#') => {}
                [a, b, score] if let Some(score) = is_number(score) => {
                    pairs.push((a.into(), b.into(), score))
                }
                [a, score, b] if let Some(score) = is_number(score) => {
                    pairs.push((a.into(), b.into(), score))
                }
                [score, a, b] if let Some(score) = is_number(score) => {
                    pairs.push((a.into(), b.into(), score))
                }
                [a, b, c, d] if pairs.is_empty() && is_number(d).is_none() => {
                    questions.push([a, b, c, d].map(String::from))
                }
                // A title or a header may stand above the first item. A row whose score is spoilt may not.
                [_, _, .., score] if is_spoilt(score) => unread = unread.or(Some(number)),
                _ if pairs.is_empty() && questions.is_empty() && sections.len() == 1 => {
                    above.push((number, fields))
                }
                _ => unread = unread.or(Some(number)),
            }
        }
        // What seemed a title is a row without its score if it begins with one of the set's words.
        let is_word = |field: &&str| {
            pairs
                .iter()
                .any(|(a, b, _): &(String, String, f64)| a == field || b == field)
        };
        let row = above
            .iter()
            .find(|(_, fields)| fields.len() > 1 && fields[..2].iter().any(is_word));
        let unread = row.map(|(number, _)| *number).or(unread);
        sections.retain(|(_, questions)| !questions.is_empty());
        let advice = "write two words and a number on each line, or four words";
        match unread {
            Some(line) => Err(Error::at_line(path, line, advice)),
            None if !pairs.is_empty() => Ok(Self::Similarity(pairs)),
            None if !sections.is_empty() => Ok(Self::Analogy(sections)),
            None => Err(Error::in_file(path, advice)),
        }
    }
}

/// Whether a cell is what a program writes for a number that it lacks.
fn is_spoilt(cell: &str) -> bool {
    cell.starts_with('#')
        || ["nan", "inf", "infinity", "n/a", "na", "null"].contains(&&*cell.to_lowercase())
}

impl Model {
    /// Scores the model. The stage advances by the model's number of words.
    pub fn evaluate(&self, benchmark: &Benchmark, stage: &Stage) -> Result<Score> {
        let sections = match benchmark {
            Benchmark::Analogy(sections) => sections,
            Benchmark::Similarity(pairs) => {
                stage.advance(self.info().words as u64)?;
                return Ok(self.correlate(pairs));
            }
        };
        let find = |words: &[String; 4]| {
            let [a, b, c, d] = words.each_ref().map(|word| self.find(word));
            Some([a?, b?, c?, d?])
        };
        let covered = sections
            .iter()
            .map(|(_, questions)| questions.iter().filter_map(find).collect());
        let covered: Vec<Vec<[u32; 4]>> = covered.collect();
        let right = self.answer(&covered.concat(), stage)?;
        let score = |section: &str, right: &[[bool; 2]], total| {
            let count = |method: usize| right.iter().filter(|right| right[method]).count() as f64;
            let share = |method| (!right.is_empty()).then(|| count(method) / right.len() as f64);
            SectionScore {
                section: section.into(),
                cos_add: share(0),
                cos_mul: share(1),
                covered: right.len(),
                total,
            }
        };
        let mut rest = &right[..];
        let scores = sections
            .iter()
            .zip(&covered)
            .map(|((name, questions), covered)| {
                score(
                    name,
                    rest.split_off(..covered.len()).unwrap_or_default(),
                    questions.len(),
                )
            });
        Ok(Score::Analogy {
            all: score("all", &right, sections.iter().map(|s| s.1.len()).sum()),
            sections: scores.collect(),
        })
    }

    fn correlate(&self, pairs: &[(String, String, f64)]) -> Score {
        let scored = pairs.iter().filter_map(|(a, b, judgement)| {
            let ids = [self.find(a)?, self.find(b)?];
            let directions = self.directions(ids);
            let (a, b) = directions.split_at(self.info().dim);
            Some((
                if ids[0] == ids[1] {
                    1.0
                } else {
                    f64::from(dot(a, b))
                },
                *judgement,
            ))
        });
        let (cosines, judgements): (Vec<_>, Vec<_>) = scored.unzip();
        let (x, y) = (centred_ranks(&cosines), centred_ranks(&judgements));
        let sum = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
        let spearman = sum(&x, &y) / (sum(&x, &x) * sum(&y, &y)).sqrt();
        Score::Similarity {
            spearman: spearman.is_finite().then_some(spearman),
            covered: x.len(),
            total: pairs.len(),
        }
    }

    /// Whether 3CosAdd and 3CosMul find each question's answer. Questions share their words, so
    /// the cosines of those words with the vocabulary are computed once for all of them.
    fn answer(&self, questions: &[[u32; 4]], stage: &Stage) -> Result<Vec<[bool; 2]>> {
        let (words, dim) = (self.info().words, self.info().dim);
        let mut asked: Vec<u32> = questions.iter().flat_map(|q| [q[0], q[1], q[2]]).collect();
        asked.sort_unstable();
        asked.dedup();
        let rows = |q: &[u32; 4]| [q[0], q[1], q[2]].map(|id| asked.partition_point(|&a| a < id));
        let rows: Vec<_> = questions.iter().map(rows).collect();
        let directions = self.directions(asked.iter().copied());
        let none = || vec![[(f32::NEG_INFINITY, 0); 2]; questions.len()];
        let blocks = (0..words).into_par_iter().step_by(BLOCK);
        let best = blocks.try_fold(none, |mut best, start| {
            let ids = start as u32..words.min(start + BLOCK) as u32;
            let cosines = dots(&directions, &self.directions(ids.clone()), dim);
            for ((best, rows), question) in best.iter_mut().zip(&rows).zip(questions) {
                let cosines = rows.map(|row| &cosines[row * ids.len()..][..ids.len()]);
                let level = ciyi_base::simd::level();
                dispatch!(level, simd => improve(simd, best, cosines, ids.start, &question[..3]));
            }
            stage.advance(ids.len() as u64).map(|()| best)
        });
        let best = best.try_reduce(none, |mut best, other| {
            let pairs = best.as_flattened_mut().iter_mut().zip(other.as_flattened());
            pairs.for_each(|(best, other)| *best = if other.0 > best.0 { *other } else { *best });
            Ok(best)
        })?;
        Ok(best
            .iter()
            .zip(questions)
            .map(|(best, q)| best.map(|(_, id)| id == q[3]))
            .collect())
    }
}

/// Updates a question's best answers, by each method, with one block of words.
#[inline(always)]
fn improve<S: Simd>(
    _: S,
    best: &mut [(f32, u32); 2],
    [a, b, c]: [&[f32]; 3],
    first: u32,
    asked: &[u32],
) {
    let scores = |((a, b), c): ((&f32, &f32), &f32)| {
        [b - a + c, (1.0 + b) * (1.0 + c) / (2.0 * (1.0 + a) + 4e-6)]
    };
    // Most blocks hold nothing better, and this test of that vectorises.
    let mut better = false;
    for cosines in a.iter().zip(b).zip(c) {
        let scores = scores(cosines);
        better |= (scores[0] > best[0].0) | (scores[1] > best[1].0);
    }
    if better {
        for (id, scores) in (first..).zip(a.iter().zip(b).zip(c).map(scores)) {
            for (best, score) in best.iter_mut().zip(scores) {
                if score > best.0 && !asked.contains(&id) {
                    *best = (score, id);
                }
            }
        }
    }
}

/// Ranks less their mean. Equal values share the mean of their ranks.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |&x: &f64| sorted.partition_point(|&y| y < x) + sorted.partition_point(|&y| y <= x);
    values
        .iter()
        .map(|x| (rank(x) as f64 - values.len() as f64) / 2.0)
        .collect()
}
