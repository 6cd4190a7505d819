//! The answer to a query: its nearest words (Garabík 2021, §3.1).

use ciyi_base::{Error, Job, Result, message};
use ciyi_text::pinyin;
use foldhash::HashSet;
use serde::Serialize;

use crate::search::Hit;
use crate::{Model, query};
use ciyi_base::matrix::{dot, normalise};

/// The paper's measure, √(1 − cos²), from 0 for the same word to 1 for unrelated ones. It is 1
/// for a negative cosine too, so that opposites never look close.
pub fn closeness(cosine: f32) -> f32 {
    (1.0 - f64::from(cosine.clamp(0.0, 1.0)).powi(2)).sqrt() as f32
}

/// A word of a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    /// Its number in the model, unless it is estimated.
    #[serde(skip)]
    pub id: Option<u32>,
    /// Whether the model lacks it, so that its vector is BERT's estimate.
    pub estimated: bool,
    /// Its vector, at length 1.
    #[serde(skip)]
    pub direction: Vec<f32>,
    /// The word as the model spells it.
    pub word: String,
    /// The word as it was typed.
    pub typed: String,
    /// Whether it is subtracted.
    pub negative: bool,
}

/// A word near a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Neighbour {
    /// Its number in the model.
    #[serde(skip)]
    pub id: u32,
    /// The word as the model spells it.
    pub word: String,
    /// See [`closeness`].
    pub closeness: f32,
    /// The cosine of its angle with the query.
    pub cosine: f32,
    /// How often it occurs in the corpus, if that is known.
    pub count: Option<u64>,
}

/// The answer to a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Near {
    /// How the query was read.
    pub terms: Vec<Term>,
    /// The nearest words, by cosine. A single word heads its own list; the terms of a longer
    /// query are left out.
    pub neighbours: Vec<Neighbour>,
    /// The closeness of the first two terms.
    pub pair_closeness: Option<f32>,
    /// The query's direction.
    #[serde(skip)]
    pub vector: Vec<f32>,
}

/// Which words may be neighbours. The default allows all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Only so many of the most frequent words.
    pub most_frequent: Option<usize>,
    /// Only these words, in either script.
    pub only: Option<Vec<String>>,
    /// None of these words.
    pub hidden: Vec<String>,
}

impl Filter {
    /// From word lists as people paste them, with spaces, commas or semicolons between the words.
    /// A list with no word in it limits nothing.
    pub fn of_lists(only: Option<&str>, hidden: Option<&str>) -> Self {
        Self {
            most_frequent: None,
            only: only.map(split_list).filter(|words| !words.is_empty()),
            hidden: hidden.map(split_list).unwrap_or_default(),
        }
    }
}

fn split_list(list: &str) -> Vec<String> {
    let words = list.split(|c: char| c.is_whitespace() || ",，、;；".contains(c));
    let words = words.filter(|word| !word.is_empty());
    words.map(String::from).collect()
}

impl Model {
    /// The direction of a word, typed in either script.
    pub fn direction(&self, typed: &str) -> Result<Vec<f32>> {
        Ok(self
            .term(query::Typed {
                text: typed,
                negative: false,
            })?
            .direction)
    }

    /// The `n` words nearest to a vector of any length, other than the `hidden` ones.
    pub fn nearest(&self, vector: &[f32], n: usize, hidden: &[u32]) -> Result<Vec<Neighbour>> {
        let mut vector = vector.to_vec();
        if vector.len() != self.info().dim || !normalise(&mut vector).is_normal() {
            return Err(Error::invalid(format!(
                "give {} finite numbers that are not all zero",
                self.info().dim
            )));
        }
        let words = self.info().words;
        let hits = self.search(&vector, n.min(words), words, |id| !hidden.contains(&id))?;
        Ok(hits.into_iter().map(|hit| self.neighbour(hit)).collect())
    }

    fn neighbour(&self, Hit { id, cosine }: Hit) -> Neighbour {
        Neighbour {
            id,
            word: self.word(id).into(),
            closeness: closeness(cosine),
            cosine,
            count: self.count(id),
        }
    }

    /// The `n` words nearest to a word, to several, or to a sum and difference of words.
    pub fn near(&self, query: &str, n: usize, filter: &Filter) -> Result<Near> {
        self.near_in(&Job::default(), query, n, filter)
    }

    /// Like [`Model::near`], and stops between terms if the job is cancelled.
    pub fn near_in(&self, job: &Job, query: &str, n: usize, filter: &Filter) -> Result<Near> {
        let term = |typed| job.check().and_then(|()| self.term(typed));
        let terms = self.parse(query)?.into_iter().map(term);
        let terms = terms.collect::<Result<Vec<_>>>()?;
        let dim = self.info().dim;

        let mut vector = vec![0.0; dim];
        for term @ Term { direction, .. } in &terms {
            if direction.iter().all(|&x| x == 0.0) {
                let word = &term.word;
                let message = message!(
                    "the vector of \"{word}\" is zero, so nothing is near it",
                    "“{word}”的向量为零，没有相近的词",
                    "「{word}」的向量為零，沒有相近的詞"
                );
                return Err(Error::Invalid(message));
            }
            let sign = if term.negative { -1.0 } else { 1.0 };
            vector
                .iter_mut()
                .zip(direction)
                .for_each(|(sum, x)| *sum += sign * x);
        }
        // What is left of terms that cancel is rounding error, which points nowhere.
        if normalise(&mut vector) < 1e-4 {
            return Err(Error::Invalid(message!(
                "the terms cancel out; change one of them",
                "各项相互抵消了，请改动其中一项",
                "各項互相抵消了，請改動其中一項"
            )));
        }

        let ids = |words: &[String]| words.iter().filter_map(|w| self.find(w)).collect();
        let (only, mut hidden): (Option<HashSet<u32>>, HashSet<u32>) =
            (filter.only.as_deref().map(ids), ids(&filter.hidden));
        hidden.extend(terms.iter().filter_map(|term| term.id));
        let allows = |id| !hidden.contains(&id) && only.as_ref().is_none_or(|o| o.contains(&id));
        let itself = match terms[..] {
            [
                Term {
                    id: Some(id),
                    negative: false,
                    ..
                },
            ] if n > 0 => Some(Hit { id, cosine: 1.0 }),
            _ => None,
        };
        let words = filter
            .most_frequent
            .unwrap_or(usize::MAX)
            .min(self.info().words);
        let others = (n - usize::from(itself.is_some())).min(words);
        let hits = itself
            .into_iter()
            .chain(self.search(&vector, others, words, allows)?);
        let pair = terms
            .first_chunk()
            .map(|[a, b]| (&a.direction, &b.direction));
        Ok(Near {
            neighbours: hits.map(|hit| self.neighbour(hit)).collect(),
            pair_closeness: pair.map(|(a, b)| if a == b { 0.0 } else { closeness(dot(a, b)) }),
            terms,
            vector,
        })
    }

    /// A term as a lexicon would list it. What was typed in characters is more exact than the
    /// model's word: the model has 发 for both 髮 and 發.
    pub fn headword<'a>(&'a self, term: &'a Term) -> &'a str {
        match term.id {
            Some(id) if pinyin::Typed::parse(&term.typed).is_some() => self.written(id),
            _ => &term.typed,
        }
    }

    /// How many of a query's words would be estimated, each by a pass of BERT.
    pub fn count_estimates(&self, query: &str) -> Result<usize> {
        let is_estimated = |typed: &&query::Typed| {
            let word = ciyi_text::normalize(typed.text);
            self.estimator_of(&word).is_some() && self.id_of_term(typed).is_none()
        };
        Ok(self.parse(query)?.iter().filter(is_estimated).count())
    }

    fn id_of_term(&self, typed: &query::Typed) -> Option<u32> {
        self.find(typed.text)
            .or_else(|| self.homophones(typed.text).next())
    }

    fn term(&self, typed: query::Typed) -> Result<Term> {
        let id = self.id_of_term(&typed);
        let word = id.map_or_else(
            || ciyi_text::normalize(typed.text),
            |id| self.word(id).into(),
        );
        let direction = match id {
            Some(id) => self.directions([id]),
            None => self
                .estimate(&word)?
                .ok_or_else(|| self.unknown(typed.text))?,
        };
        Ok(Term {
            id,
            estimated: id.is_none(),
            direction,
            word,
            typed: typed.text.into(),
            negative: typed.negative,
        })
    }

    fn parse<'a>(&self, query: &'a str) -> Result<Vec<query::Typed<'a>>> {
        query::parse(query, |word| self.find(word).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_at_spaces_and_commas_and_an_empty_one_limits_nothing() {
        let filter = Filter::of_lists(Some(" ，\n"), Some("茶、咖啡， 酒;水\n"));
        assert_eq!(filter.only, None);
        assert_eq!(filter.hidden, ["茶", "咖啡", "酒", "水"]);
    }
}
