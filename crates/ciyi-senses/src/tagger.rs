//! Which sense a word has in its sentence.
//!
//! Context vectors are whitened by how examples vary within a sense, so that what tells senses apart
//! counts for more. A sense's score is then linear in the cosines with its examples, its lemma and
//! its definition, and so is one dot product with a template.

use ciyi_base::matrix::{dot, dots, eigenpairs, normalise, scatter};
use ciyi_base::{Generation, Result, Slot, Stage, Tensor, TensorWriter};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;

use crate::best::softmax::{self, Choice, log_sum};
use crate::context::Role;
use crate::profile::fold;
use crate::rows::Rows;
use crate::vectors::{MOMENTS, RowMap, open_current};
use crate::{Meta, SenseVectors};

const SPACE: &str = "space.safetensors";
const POINTS: &str = "points.safetensors";
const TEMPLATES: &str = "templates.safetensors";
/// The files of a generation that tagging needs.
pub const TAGGER_FILES: [&str; 4] = [MOMENTS, SPACE, POINTS, TEMPLATES];
/// The weights of the three cosines and of the sense's place in its entry, for a lexicon with too
/// few examples to fit its own.
const WEIGHTS: [f32; 4] = [17.5, 9.0, 4.0, 0.0];
/// The share of the mean variance that is added to each, so that no rare direction blows up.
const SHRINKAGE: f32 = 0.3;
/// Enough held-out examples to fit four weights.
const FITTED_SENSES: usize = 8000;

/// A word in a sentence, or the mean of several.
#[derive(Clone, Debug)]
pub struct Use {
    /// Its direction, comparable with a sense's usage.
    pub(crate) usage: Vec<f32>,
    /// Its whitened direction.
    pub point: Vec<f32>,
}

impl Use {
    /// The mean direction.
    pub fn mean<'a>(uses: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let mean = |part: fn(&Self) -> &Vec<f32>| {
            let mut mean = sum(uses.clone().map(part));
            normalise(&mut mean);
            mean
        };
        Self {
            usage: mean(|one| &one.usage),
            point: mean(|one| &one.point),
        }
    }
}

fn sum<'a>(rows: impl Iterator<Item = &'a Vec<f32>>) -> Vec<f32> {
    let mut sum = Vec::new();
    for row in rows {
        sum.resize(row.len(), 0.0);
        sum.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
    }
    sum
}

fn whiten(rows: &[f32], whitening: &[f32], dim: usize) -> Vec<f32> {
    let mut rows = dots(rows, whitening, dim);
    rows.chunks_mut(dim).for_each(|row| _ = normalise(row));
    rows
}

fn place(lexicon: &Lexicon, sense: usize) -> f32 {
    crate::best::features::position(lexicon, sense).ln_1p()
}

/// What it takes to tell the senses of one lexicon apart.
pub struct Tagger {
    meta: Meta,
    rows: RowMap,
    moments: Tensor<f32>,
    whitening: Tensor<f32>,
    points: Rows,
    templates: Rows,
    place_weight: f32,
    /// The cosine with its own sense that 19 held-out examples in 20 reach.
    pub typical: f32,
    /// Two uses of a word are likelier one sense than two if their cosine is above this.
    pub boundary: f32,
}

impl Tagger {
    /// Opens the tagger in `slot`, which must have been built from `lexicon`.
    pub fn open(slot: &Slot, lexicon: &Lexicon) -> Result<Self> {
        open_current(slot, lexicon, |generation, meta| {
            let space = generation.tensors(SPACE)?;
            let numbers = space.get::<f32>("numbers")?;
            Ok(Self {
                rows: RowMap::new(&meta, lexicon),
                moments: generation.tensors(MOMENTS)?.get(Role::Example.file())?,
                whitening: space.get("whitening")?,
                points: Rows::open(&generation.path(POINTS), slot)?,
                templates: Rows::open(&generation.path(TEMPLATES), slot)?,
                place_weight: numbers[0],
                typical: numbers[1],
                boundary: numbers[2],
                meta,
            })
        })
    }

    /// What made it.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Takes the encoder's rows.
    pub fn uses(&self, rows: &[f32]) -> Vec<Use> {
        let dim = self.meta.hidden_size;
        let usages: Vec<_> = rows
            .par_chunks(self.meta.dim)
            .map(|row| fold(row, &self.moments, dim, usize::MAX))
            .collect();
        let points = whiten(&usages.concat(), &self.whitening, dim);
        usages
            .into_iter()
            .zip(points.chunks(dim))
            .map(|(usage, point)| Use {
                usage,
                point: point.into(),
            })
            .collect()
    }

    /// A sense's whitened direction. It is zero for one that was added since the build.
    pub fn point(&self, sense: usize) -> Result<Vec<f32>> {
        self.rows
            .get(sense)
            .map_or(Ok(vec![0.0; self.meta.hidden_size]), |row| {
                self.points.get(row)
            })
    }

    pub(crate) fn fit_of(&self, sense: usize, of: &Use) -> Result<f32> {
        self.rows
            .get(sense)
            .map_or(Ok(0.0), |row| Ok(dot(&self.templates.get(row)?, &of.point)))
    }

    /// The senses with their probabilities, given that one is right, likeliest first.
    pub fn choose(
        &self,
        lexicon: &Lexicon,
        senses: &[usize],
        of: &Use,
    ) -> Result<Vec<(usize, f32)>> {
        let score = |&sense: &usize| {
            Ok((
                sense,
                self.fit_of(sense, of)? + self.place_weight * place(lexicon, sense),
            ))
        };
        Ok(likeliest_first(
            senses.iter().map(score).collect::<Result<_>>()?,
        ))
    }
}

/// Turns scores into probabilities.
pub(crate) fn likeliest_first(mut scored: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    let total = log_sum(scored.iter().map(|entry| entry.1));
    scored
        .iter_mut()
        .for_each(|entry| entry.1 = (entry.1 - total).exp());
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}

/// Fits the tagger on the lexicon's examples and writes its files. The stage advances by senses.
pub(crate) fn write(
    generation: &Generation,
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    stage: &Stage,
) -> Result<()> {
    let (dim, senses) = (
        vectors.meta().hidden_size,
        Vec::from_iter(0..lexicon.senses().len()),
    );
    let whitening = whitening(lexicon, vectors, &senses, stage)?;
    let whitened = |direction: &(dyn Fn(usize) -> Result<Vec<f32>> + Sync)| {
        let rows = senses
            .par_iter()
            .map(|&sense| direction(sense))
            .collect::<Result<Vec<_>>>()?;
        Ok(whiten(&rows.concat(), &whitening, dim))
    };
    let parts: [Result<_>; 3] = [
        whitened(&|sense| vectors.usage(sense)),
        whitened(&|sense| vectors.direction(Role::Lemma, sense, usize::MAX)),
        whitened(&|sense| vectors.direction(Role::Definition, sense, usize::MAX)),
    ];
    let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
    let (weights, [typical, boundary]) = fit(lexicon, vectors, &whitening, &parts)?;
    let template = |at: usize| {
        parts
            .iter()
            .zip(&weights)
            .map(|(part, weight)| weight * part[at])
            .sum()
    };
    let labels = vec![0; senses.len()];
    Rows::write(&generation.path(POINTS), &labels, dim, &parts[0])?;
    Rows::write(
        &generation.path(TEMPLATES),
        &labels,
        dim,
        &(0..parts[0].len()).map(template).collect::<Vec<f32>>(),
    )?;
    let numbers = [weights[3], typical, boundary];
    TensorWriter::default()
        .add("whitening", &[dim, dim], &whitening)
        .add("numbers", &[3], &numbers)
        .write(&generation.path(SPACE))
}

fn example_usages(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    sense: usize,
) -> Result<Vec<Vec<f32>>> {
    let rows = lexicon.senses()[sense]
        .examples
        .iter()
        .filter_map(|example| vectors.example(example).transpose());
    rows.map(|row| {
        Ok(fold(
            &row?,
            vectors.moments(Role::Example),
            vectors.meta().hidden_size,
            usize::MAX,
        ))
    })
    .collect()
}

/// The matrix that gives examples the same variance about their sense in every direction.
fn whitening(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    senses: &[usize],
    stage: &Stage,
) -> Result<Vec<f32>> {
    let dim = vectors.meta().hidden_size;
    let deviations = |&sense: &usize| {
        let rows = example_usages(lexicon, vectors, sense)?;
        let (total, n) = (sum(rows.iter()), rows.len() as f32);
        Ok(rows
            .iter()
            .filter(|_| n > 1.0)
            .flat_map(|row| row.iter().zip(&total).map(|(x, total)| x - total / n))
            .collect())
    };
    let (mut within, mut examples) = (vec![0.0; dim * dim], 0);
    for batch in senses.chunks(2048) {
        let rows = batch
            .par_iter()
            .map(deviations)
            .collect::<Result<Vec<Vec<f32>>>>()?
            .concat();
        within
            .iter_mut()
            .zip(scatter(&rows, dim))
            .for_each(|(sum, x)| *sum += x);
        examples += rows.len() / dim;
        stage.advance(batch.len() as u64)?;
    }
    let pairs = eigenpairs(&within, dim);
    // With few examples for each dimension, most of what they show is chance.
    let shrinkage = SHRINKAGE + 20.0 * dim as f32 / (examples + 1) as f32;
    let floor = shrinkage * pairs.iter().map(|pair| pair.0).sum::<f32>() / dim as f32 + 1e-6;
    Ok(pairs
        .iter()
        .flat_map(|(value, axis)| {
            axis.iter()
                .map(move |x| x / (value.max(0.0) + floor).sqrt())
        })
        .collect())
}

/// The weights, and [`Tagger::typical`] and [`Tagger::boundary`], by holding out an example at a time.
fn fit(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    whitening: &[f32],
    parts: &[Vec<f32>],
) -> Result<(Vec<f32>, [f32; 2])> {
    let (dim, all) = (vectors.meta().hidden_size, lexicon.senses());
    let siblings = |sense: usize| lexicon.senses_of(&all[sense].lemma);
    let polysemous: Vec<_> = (0..all.len())
        .filter(|&sense| siblings(sense).len() > 1)
        .collect();
    // For each sense: the held-out example, the mean of the others, and one of the others.
    let (mut held, mut rows) = (Vec::new(), Vec::new());
    for &sense in polysemous
        .iter()
        .step_by(polysemous.len().div_ceil(FITTED_SENSES).max(1))
    {
        let mut others = example_usages(lexicon, vectors, sense)?;
        if others.len() > 1 {
            rows.extend([
                others.remove(sense % others.len()),
                sum(others.iter()),
                others.remove(0),
            ]);
            held.push(sense);
        }
    }
    let points = whiten(&rows.concat(), whitening, dim);
    let point = |number: usize, which: usize| &points[(3 * number + which) * dim..][..dim];
    let (mut choices, mut own, mut same, mut different) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, &sense) in held.iter().enumerate() {
        let cosine = |row: &[f32]| dot(point(number, 0), row);
        let features = |&other: &usize| {
            let [usage, lemma, definition] =
                [0, 1, 2].map(|part| &parts[part][other * dim..][..dim]);
            let usage = if other == sense {
                point(number, 1)
            } else {
                usage
            };
            [
                cosine(usage),
                cosine(lemma),
                cosine(definition),
                place(lexicon, other),
            ]
        };
        let right = siblings(sense)
            .iter()
            .map(|&other| other == sense)
            .collect();
        choices.push(Choice {
            rows: siblings(sense).iter().flat_map(features).collect(),
            right,
        });
        own.push(cosine(point(number, 1)));
        same.push(cosine(point(number, 2)));
        different.extend(
            held.get(number + 1)
                .filter(|next| siblings(sense).contains(next))
                .map(|_| cosine(point(number + 1, 0))),
        );
    }
    let quantile = |values: &mut Vec<f32>, share: f32| {
        values.sort_by(f32::total_cmp);
        values
            .get((values.len() as f32 * share) as usize)
            .copied()
            .unwrap_or(0.0)
    };
    let boundary = quantile(&mut same, 0.5).midpoint(quantile(&mut different, 0.5));
    Ok((
        softmax::fit(&choices, &WEIGHTS, 0.5),
        [quantile(&mut own, 0.05), boundary],
    ))
}
