//! The senses that people have added or reworded, which is all that can differ between a lexicon
//! and its vectors until the next import.

use std::collections::BTreeMap;

use ciyi_wordnet::{Lexicon, Sense, SenseIndex};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// For the id of each such sense, a digest of all that is encoded of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edits(BTreeMap<String, String>);

impl Edits {
    /// Those that a lexicon has.
    pub fn of(lexicon: &Lexicon) -> Self {
        let edit = |index: SenseIndex| {
            let sense = &lexicon[index];
            let now = digest(sense);
            let is_as_imported = lexicon
                .as_imported(index)
                .is_some_and(|imported| digest(imported) == now);
            (!is_as_imported).then(|| (sense.id.clone(), now))
        };
        Self(
            lexicon
                .corrected()
                .chain(lexicon.added())
                .filter_map(edit)
                .collect(),
        )
    }

    /// The senses that a lexicon words otherwise than when it had these edits.
    pub fn outdated_in(&self, lexicon: &Lexicon) -> Vec<SenseIndex> {
        let Self(now) = Self::of(lexicon);
        let ids = now.keys().chain(self.0.keys());
        let changed = ids.filter(|&id| now.get(id) != self.0.get(id));
        let mut senses: Vec<_> = changed.filter_map(|id| lexicon.index_of(id)).collect();
        senses.sort_unstable();
        senses.dedup();
        senses
    }
}

fn digest(sense: &Sense) -> String {
    let examples = sense
        .examples
        .iter()
        .filter(|example| example.target.is_some());
    let mut texts = vec![sense.lemma.clone(), sense.definition.clone()];
    texts.extend(examples.map(|example| example.sentence.to_string()));
    format!("{:016x}", xxh3_64(texts.join("\0").as_bytes()))
}
