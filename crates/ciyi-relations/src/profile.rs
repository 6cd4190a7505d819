//! What the ranker compares of each sense: directions, and the characters of its definition.

use std::sync::OnceLock;

use ciyi_base::matrix::dot;
use ciyi_base::{Result, once};
use ciyi_senses::SenseVectors;
use ciyi_wordnet::{Example, Lexicon, Sense, SenseIndex};
use foldhash::HashMap;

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

/// A lexicon's sense vectors, and each sense's profile, which is made when it is first needed.
pub struct Profiles {
    vectors: SenseVectors,
    /// Boxed, so that the empty table is small and quick to make.
    by_sense: Vec<OnceLock<Box<Profile>>>,
    rarity: OnceLock<HashMap<char, f32>>,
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

impl Profiles {
    /// Those of the lexicon that `vectors` were opened with.
    pub fn new(lexicon: &Lexicon, vectors: SenseVectors) -> Self {
        Self {
            vectors,
            by_sense: lexicon.indexes().map(|_| OnceLock::new()).collect(),
            rarity: OnceLock::new(),
        }
    }

    /// The sense vectors.
    pub fn vectors(&self) -> &SenseVectors {
        &self.vectors
    }

    pub(crate) fn get(&self, lexicon: &Lexicon, index: SenseIndex) -> Result<&Profile> {
        let cell = &self.by_sense[index.position()];
        Ok(once(cell, || self.make(lexicon, index).map(Box::new))?)
    }

    fn make(&self, lexicon: &Lexicon, index: SenseIndex) -> Result<Profile> {
        let sense = &lexicon[index];
        let rarities = self.rarity.get_or_init(|| rarities(lexicon));
        let with_rarity = |character| Character {
            character,
            rarity: rarities[&character],
        };
        let bound = sense
            .examples
            .iter()
            .filter(|example| is_bound(lexicon, example));
        Ok(Profile {
            usage: self.vectors.usage(index)?,
            definition: self.vectors.definition_direction(index)?,
            lemma: self.vectors.lemma_direction(index)?,
            text: without_punctuation(sense).collect(),
            characters: distinct_characters(sense)
                .into_iter()
                .map(with_rarity)
                .collect(),
            bound: bound.count() as f32 / sense.examples.len().max(1) as f32,
        })
    }
}
