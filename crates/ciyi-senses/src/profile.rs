//! What the ranker compares of each sense: directions, and the characters of its definition.

use std::sync::OnceLock;

use ciyi_base::Result;
use ciyi_base::matrix::{dot, normalise, standardise};
use ciyi_wordnet::{Lexicon, Sense};
use foldhash::HashMap;

use crate::SenseVectors;
use crate::context::Role;

pub(crate) struct Profile {
    /// From its examples or, with none, from the lemma in `lemma：definition`.
    pub usage: Vec<f32>,
    pub definition: Vec<f32>,
    pub lemma: Vec<f32>,
    /// Its definition without punctuation.
    pub text: String,
    /// The distinct characters of that, sorted, each weighted by how few definitions have it.
    characters: Vec<(char, f32)>,
    /// The share of its examples in which it ends a longer word of the lexicon.
    pub bound: f32,
}

impl Profile {
    /// The mean of the cosines of usage and of definitions.
    pub fn likeness(&self, other: &Self) -> f32 {
        dot(&self.usage, &other.usage).midpoint(dot(&self.definition, &other.definition))
    }

    /// How much of this definition the other one has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        let has = |c: &char| {
            other
                .characters
                .binary_search_by_key(c, |entry| entry.0)
                .is_ok()
        };
        let shared: f32 = self
            .characters
            .iter()
            .filter(|(c, _)| has(c))
            .map(|entry| entry.1)
            .sum();
        shared
            / self
                .characters
                .iter()
                .map(|entry| entry.1)
                .sum::<f32>()
                .max(f32::MIN_POSITIVE)
    }
}

/// Profiles, each made when it is first needed.
pub(crate) struct Profiles {
    by_sense: Vec<OnceLock<Profile>>,
    rarity: OnceLock<HashMap<char, f32>>,
}

impl Profiles {
    pub fn new(senses: usize) -> Self {
        Self {
            by_sense: (0..senses).map(|_| OnceLock::new()).collect(),
            rarity: OnceLock::new(),
        }
    }
}

fn distinct_characters(sense: &Sense) -> Vec<char> {
    let mut characters: Vec<_> = sense
        .definition
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect();
    characters.sort_unstable();
    characters.dedup();
    characters
}

impl SenseVectors {
    pub(crate) fn profile(&self, lexicon: &Lexicon, index: usize) -> Result<&Profile> {
        if let Some(profile) = self.profiles.by_sense[index].get() {
            return Ok(profile);
        }
        let rarity = self.profiles.rarity.get_or_init(|| {
            let mut counts = HashMap::<char, f32>::default();
            let characters = lexicon.senses().iter().flat_map(distinct_characters);
            characters.for_each(|c| *counts.entry(c).or_default() += 1.0);
            counts
                .values_mut()
                .for_each(|count| *count = (lexicon.senses().len() as f32 / *count).ln());
            counts
        });
        let sense = &lexicon.senses()[index];
        let is_bound = |example: &&ciyi_wordnet::Example| {
            let (text, target) = (
                &example.sentence.text,
                example.target.clone().unwrap_or_default(),
            );
            let mut starts = text[..target.start].char_indices().rev().take(3);
            starts.any(|(start, _)| !lexicon.senses_of(&text[start..target.end]).is_empty())
        };
        let profile = Profile {
            usage: self.usage(index)?,
            // The last layer alone compares definitions best.
            definition: self.direction(Role::Definition, index, 1)?,
            lemma: self.direction(Role::Lemma, index, usize::MAX)?,
            text: sense
                .definition
                .chars()
                .filter(|c| c.is_alphanumeric())
                .collect(),
            characters: distinct_characters(sense)
                .into_iter()
                .map(|c| (c, rarity[&c]))
                .collect(),
            bound: sense.examples.iter().filter(is_bound).count() as f32
                / sense.examples.len().max(1) as f32,
        };
        Ok(self.profiles.by_sense[index].get_or_init(|| profile))
    }

    pub(crate) fn usage(&self, sense: usize) -> Result<Vec<f32>> {
        self.direction(
            if self.has(sense) {
                Role::Example
            } else {
                Role::Lemma
            },
            sense,
            usize::MAX,
        )
    }

    /// A sense's row of one role, folded. It is zero if the sense has none.
    pub(crate) fn direction(&self, role: Role, sense: usize, layers: usize) -> Result<Vec<f32>> {
        let row = self.mean(role, sense)?.unwrap_or_default();
        Ok(fold(
            &row,
            self.moments(role),
            self.meta().hidden_size,
            layers,
        ))
    }
}

/// Standardises a vector, and gives the sum of its last so many layers at length 1.
pub(crate) fn fold(row: &[f32], moments: &[f32], hidden: usize, layers: usize) -> Vec<f32> {
    let (mut row, mut direction) = (row.to_vec(), vec![0.0; hidden]);
    standardise(&mut row, moments);
    for layer in row.rchunks_exact(hidden).take(layers) {
        direction
            .iter_mut()
            .zip(layer)
            .for_each(|(sum, x)| *sum += x);
    }
    normalise(&mut direction);
    direction
}
