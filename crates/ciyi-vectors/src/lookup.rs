//! From a word as someone typed it to the word as a model has it.

use ciyi_base::Error;
use ciyi_text::{Segmenter, Unit, is_han, normalize, normalize_keeping_script, pinyin, spellings};
use rayon::prelude::*;

use crate::Model;

/// Enough to choose from, and few enough for one sentence.
const SUGGESTIONS: usize = 5;

impl Model {
    /// The word that is spelt exactly so.
    pub fn id(&self, word: &str) -> Option<u32> {
        self.spellings.get(word).find(|&id| self.word(id) == word)
    }

    /// The word that `typed` stands for, in either script and any case or width. The pinyin
    /// model takes characters too.
    pub fn find(&self, typed: &str) -> Option<u32> {
        if let Some(id) = self
            .id(typed)
            .or_else(|| self.id(&normalize_keeping_script(typed)))
        {
            return Some(id);
        }
        let read = self.info().unit == Unit::Pinyin && typed.contains(is_han);
        spellings(typed).into_iter().find_map(|key| {
            let key = if read { pinyin::spell(&key) } else { key };
            self.id(&key).or_else(|| self.spellings.get(&key).next())
        })
    }

    /// The `n` most frequent words that begin with `typed`, or whose pinyin does.
    pub fn complete(&self, typed: &str, n: usize) -> Vec<u32> {
        let key = normalize(typed);
        let key = if self.info().unit == Unit::Pinyin {
            pinyin::spell(&key)
        } else {
            key
        };
        let spelt = self
            .spellings
            .from(&key)
            .take_while(|entry| entry.0.starts_with(&key));
        let mut ids: Vec<_> = spelt
            .map(|entry| entry.1)
            .chain(self.read_from(typed))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids.truncate(n);
        ids
    }

    /// The error for a word that the model lacks, with its segmentation and the nearest spellings.
    pub(crate) fn unknown(&self, typed: &str) -> Error {
        let word = match self.info().unit {
            Unit::Pinyin => pinyin::spell(&normalize(typed)).to_lowercase(),
            _ => normalize(typed),
        };
        let length = word.chars().count();
        let distance = |id: u32| {
            let other = self.word(id);
            let longer = other.chars().count().max(length);
            let related = longer <= length + 2 && other.contains(|c| word.contains(c));
            let edits = related.then(|| strsim::levenshtein(&word, other))?;
            (2 * edits <= longer).then_some((1000 * edits / longer, id))
        };
        let ids = (0..self.info().words as u32).into_par_iter();
        let mut near: Vec<_> = ids.filter_map(distance).collect();
        near.sort_unstable();
        let near = near
            .iter()
            .take(SUGGESTIONS)
            .map(|&(_, id)| self.word(id).to_owned());
        Error::UnknownWord {
            word: typed.into(),
            model: self.info().name.clone(),
            suggestions: self.segmentation(typed).into_iter().chain(near).collect(),
        }
    }

    /// `typed` as several words that the model has: the segmenter's, or else the longest ones.
    fn segmentation(&self, typed: &str) -> Option<String> {
        let mut parts = Segmenter::default().segment(typed, Unit::Word);
        if !parts.iter().all(|part| self.find(part).is_some()) {
            let characters = Segmenter::default().segment(typed, Unit::Char);
            let mut rest = &characters[..];
            parts.clear();
            while !rest.is_empty() {
                let known = |n: &usize| self.find(&rest[..*n].concat()).is_some();
                let length = (1..=rest.len().min(8)).rev().find(known)?;
                parts.push(rest.split_off(..length)?.concat());
            }
        }
        (parts.len() > 1).then(|| parts.join(" "))
    }
}
