//! What the ranker compares of each sense: directions, and the characters of its definition.

use std::sync::OnceLock;

use ciyi_base::matrix::{dot, normalise, standardise};
use ciyi_base::{Result, once};
use ciyi_wordnet::{Example, Lexicon, Sense, SenseIndex};
use foldhash::HashMap;

use crate::SenseVectors;
use crate::context::Role;

/// As many layers as a vector has.
pub(crate) const ALL_LAYERS: usize = usize::MAX;

/// A character of a definition.
struct Character {
    character: char,
    /// The log of how many definitions there are for each one that has it.
    rarity: f32,
}

pub(crate) struct Profile {
    /// From its examples or, with none, from the lemma in `lemma：definition`.
    pub usage: Vec<f32>,
    pub definition: Vec<f32>,
    pub lemma: Vec<f32>,
    /// Its definition without punctuation.
    pub text: String,
    /// The distinct characters of that, sorted.
    characters: Vec<Character>,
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
        let is_shared = |own: &&Character| {
            let theirs = &other.characters;
            theirs
                .binary_search_by_key(&own.character, |c| c.character)
                .is_ok()
        };
        let shared: f32 = self
            .characters
            .iter()
            .filter(is_shared)
            .map(|c| c.rarity)
            .sum();
        let all: f32 = self.characters.iter().map(|c| c.rarity).sum();
        shared / all.max(f32::MIN_POSITIVE)
    }
}

/// Profiles, each made when it is first needed.
pub(crate) struct Profiles {
    /// Boxed, so that the empty table is small and quick to make.
    by_sense: Vec<OnceLock<Box<Profile>>>,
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

fn without_punctuation(sense: &Sense) -> impl Iterator<Item = char> {
    sense.definition.chars().filter(|c| c.is_alphanumeric())
}

fn distinct_characters(sense: &Sense) -> Vec<char> {
    let mut characters: Vec<_> = without_punctuation(sense).collect();
    characters.sort_unstable();
    characters.dedup();
    characters
}

fn rarities(lexicon: &Lexicon) -> HashMap<char, f32> {
    let mut counts = HashMap::<char, f32>::default();
    for character in lexicon.senses().flat_map(distinct_characters) {
        *counts.entry(character).or_default() += 1.0;
    }
    let definitions = lexicon.sense_count() as f32;
    counts
        .into_iter()
        .map(|(character, count)| (character, (definitions / count).ln()))
        .collect()
}

/// Whether an example's target ends a lemma that is up to three characters longer.
fn is_bound(lexicon: &Lexicon, example: &Example) -> bool {
    let text = &example.sentence.text;
    let target = example.target.clone().unwrap_or_default();
    let mut starts = text[..target.start].char_indices().rev().take(3);
    starts.any(|(start, _)| !lexicon.senses_of(&text[start..target.end]).is_empty())
}

impl SenseVectors {
    pub(crate) fn profile(&self, lexicon: &Lexicon, index: SenseIndex) -> Result<&Profile> {
        let cell = &self.profiles.by_sense[index.position()];
        Ok(once(cell, || {
            self.make_profile(lexicon, index).map(Box::new)
        })?)
    }

    fn make_profile(&self, lexicon: &Lexicon, index: SenseIndex) -> Result<Profile> {
        let sense = &lexicon[index];
        let rarities = self.profiles.rarity.get_or_init(|| rarities(lexicon));
        let with_rarity = |character| Character {
            character,
            rarity: rarities[&character],
        };
        let bound = sense
            .examples
            .iter()
            .filter(|example| is_bound(lexicon, example));
        Ok(Profile {
            usage: self.usage(index)?,
            // The last layer alone compares definitions best.
            definition: self.direction(Role::Definition, index, 1)?,
            lemma: self.direction(Role::Lemma, index, ALL_LAYERS)?,
            text: without_punctuation(sense).collect(),
            characters: distinct_characters(sense)
                .into_iter()
                .map(with_rarity)
                .collect(),
            bound: bound.count() as f32 / sense.examples.len().max(1) as f32,
        })
    }

    pub(crate) fn usage(&self, sense: SenseIndex) -> Result<Vec<f32>> {
        let role = if self.has(sense) {
            Role::Example
        } else {
            Role::Lemma
        };
        self.direction(role, sense, ALL_LAYERS)
    }

    /// A sense's row of one role, folded. It is zero if the sense has none.
    pub(crate) fn direction(
        &self,
        role: Role,
        sense: SenseIndex,
        layers: usize,
    ) -> Result<Vec<f32>> {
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
    let mut row = row.to_vec();
    standardise(&mut row, moments);
    let mut direction = vec![0.0; hidden];
    for layer in row.rchunks_exact(hidden).take(layers) {
        direction
            .iter_mut()
            .zip(layer)
            .for_each(|(sum, x)| *sum += x);
    }
    normalise(&mut direction);
    direction
}
