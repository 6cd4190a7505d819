//! Dealing words into folds, so that none is tested on what its synonyms taught.

use ciyi_text::normalize;
use ciyi_wordnet::{Lexicon, SenseIndex};
use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::GoldPair;

pub(crate) const FOLDS: usize = 5;

/// Each sense's fold. A word shares one with its other spellings, and with the synonyms and
/// variants of its senses that have a right link.
pub(crate) struct Folds(Vec<usize>);

impl Folds {
    pub fn new<'a>(lexicon: &Lexicon, pairs: impl Iterator<Item = &'a GoldPair>) -> Self {
        let lemmas: Vec<_> = lexicon.senses().map(|sense| &sense.lemma).collect();
        let keys: Vec<_> = lemmas
            .par_iter()
            .map(|lemma| xxh3_64(normalize(lemma).as_bytes()))
            .collect();
        // A union-find forest of the lemmas' keys, in which the least is the root.
        let mut parents = HashMap::<u64, u64>::default();
        let root = |parents: &HashMap<u64, u64>, sense: SenseIndex| {
            let mut key = keys[sense.position()];
            while let Some(&parent) = parents.get(&key) {
                key = parent;
            }
            key
        };
        for link in pairs.flat_map(|pair| &pair.right) {
            for synonym in lexicon.equivalents(link.source) {
                let own = root(&parents, link.source);
                let other = root(&parents, synonym);
                if own != other {
                    parents.insert(own.max(other), own.min(other));
                }
            }
        }
        let fold = |sense| (root(&parents, sense) % FOLDS as u64) as usize;
        Self(lexicon.indexes().map(fold).collect())
    }

    pub fn of_sense(&self, sense: SenseIndex) -> usize {
        self.0[sense.position()]
    }

    pub fn of_word(&self, lexicon: &Lexicon, gold: &GoldPair) -> usize {
        self.of_sense(lexicon.senses_of(&gold.word)[0])
    }
}
