//! The stored index of a model's words.

use ciyi_base::{Result, Strings, Tensor, Tensors};
use ciyi_text::normalize;
use rayon::prelude::*;

/// A sorted index of each word as the model spells it and as it is normalised.
pub(crate) struct Spellings {
    keys: Strings,
    ids: Tensor<u32>,
}

impl Spellings {
    pub fn build(words: &[String]) -> (Vec<String>, Vec<u32>) {
        let entries = words.par_iter().enumerate().flat_map_iter(|(id, word)| {
            let normal = Some(normalize(word)).filter(|normal| normal != word);
            [Some(word.clone()), normal]
                .into_iter()
                .flatten()
                .map(move |key| (key, id as u32))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.par_sort_unstable();
        entries.into_iter().unzip()
    }

    pub fn open(tensors: &Tensors) -> Result<Self> {
        Ok(Self {
            keys: tensors.strings("keys")?,
            ids: tensors.get("key_ids")?,
        })
    }

    /// The keys from `key` onwards, with their words.
    pub fn from(&self, key: &str) -> impl Iterator<Item = (&str, u32)> + use<'_> {
        (self.keys.partition_point(key)..self.keys.len()).map(|i| (self.keys.get(i), self.ids[i]))
    }

    /// The words with this key, most frequent first.
    pub fn get(&self, key: &str) -> impl Iterator<Item = u32> {
        self.from(key)
            .take_while(move |entry| entry.0 == key)
            .map(|entry| entry.1)
    }
}
