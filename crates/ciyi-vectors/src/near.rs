//! The answer to a query: its nearest words (Garabík 2021, §3.1).

use ciyi_base::{Error, Result};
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
    /// Its number in the model.
    #[serde(skip)]
    pub id: u32,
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

impl Model {
    /// The `n` words nearest to a word, to several, or to a sum and difference of words.
    pub fn near(&self, query: &str, n: usize, filter: &Filter) -> Result<Near> {
        let terms = self.terms(query)?;
        let dim = self.info().dim;
        let directions = self.directions(terms.iter().map(|term| term.id));
        let mut vector = vec![0.0; dim];
        for (term, direction) in terms.iter().zip(directions.chunks_exact(dim)) {
            if direction.iter().all(|&x| x == 0.0) {
                let message = format!(
                    "the vector of \"{}\" is zero, so nothing is near it",
                    term.word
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
            return Err(Error::Invalid(
                "the terms cancel out; change one of them".into(),
            ));
        }

        let ids = |words: &[String]| words.iter().filter_map(|w| self.find(w)).collect();
        let (only, mut hidden): (Option<HashSet<u32>>, HashSet<u32>) =
            (filter.only.as_deref().map(ids), ids(&filter.hidden));
        hidden.extend(terms.iter().map(|term| term.id));
        let allows = |id| !hidden.contains(&id) && only.as_ref().is_none_or(|o| o.contains(&id));
        let itself = match terms[..] {
            [
                Term {
                    id,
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
        let neighbour = |Hit { id, cosine }| Neighbour {
            id,
            word: self.word(id).into(),
            closeness: closeness(cosine),
            cosine,
            count: self.count(id),
        };
        let pair = directions.get(..2 * dim).map(|pair| pair.split_at(dim));
        Ok(Near {
            neighbours: hits.map(neighbour).collect(),
            pair_closeness: pair.map(|(a, b)| if a == b { 0.0 } else { closeness(dot(a, b)) }),
            terms,
            vector,
        })
    }

    fn terms(&self, query: &str) -> Result<Vec<Term>> {
        let term = |typed: query::Typed| {
            let id = self
                .find(typed.text)
                .or_else(|| self.homophones(typed.text).next());
            let id = id.ok_or_else(|| self.unknown(typed.text))?;
            Ok(Term {
                id,
                word: self.word(id).into(),
                typed: typed.text.into(),
                negative: typed.negative,
            })
        };
        query::parse(query, |word| self.find(word).is_some())?
            .into_iter()
            .map(term)
            .collect()
    }
}
