//! The words that the built-in weights were fitted on, which no score may count.

use std::path::Path;

use ciyi_base::{Result, Row};
use ciyi_text::normalize;
use foldhash::HashSet;

use crate::gold::JUDGED_WORDS;
use crate::{Gold, GoldPair};

/// The words that one model was fitted on. They go by spelling, in either script, since an export
/// or another edition of the wordnet may give the same senses other ids.
#[derive(Default)]
pub(crate) struct Words(HashSet<String>);

impl Words {
    fn insert(&mut self, word: &str) {
        self.0.insert(normalize(word));
    }

    /// Whether the pair's word is one of them.
    pub fn has(&self, pair: &GoldPair) -> bool {
        self.0.contains(&normalize(&pair.word))
    }
}

/// What [`BuiltIn::fit`](crate::BuiltIn::fit) shows each model.
#[derive(Default)]
pub(crate) struct FittedOn {
    /// The labelled words that are kinds of their heads.
    pub ranker: Words,
    /// All labelled words, and those that the wordnet links to their heads.
    pub confidence: Words,
}

impl FittedOn {
    /// `head_links` are the wordnet's own.
    pub fn new(head_links: &Gold) -> Result<Self> {
        let labels = include_str!("../data/labels.tsv");
        let mut fitted = Self::default();
        for Row { cells, .. } in JUDGED_WORDS.parse(labels, Path::new("labels.tsv"))? {
            let [word, verdict, ..] = cells;
            if verdict == "yes" {
                fitted.ranker.insert(&word);
            }
            if verdict != "unsure" {
                fitted.confidence.insert(&word);
            }
        }
        for link in &head_links.pairs {
            fitted.confidence.insert(&link.word);
        }
        Ok(fitted)
    }
}
