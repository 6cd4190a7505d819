//! From a word in either script to the lemmas that it may stand for.

use ciyi_text::{normalize, spellings, to_traditional};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Sense, SenseIndex};

/// A Simplified spelling of a lemma.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Spelling {
    text: String,
    first_sense: SenseIndex,
}

/// Each Simplified spelling of each lemma, sorted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spellings(Vec<Spelling>);

fn spellings_of(lemma: &str, first_sense: SenseIndex) -> impl Iterator<Item = Spelling> {
    let texts = spellings(lemma).into_iter();
    texts.map(move |text| Spelling { text, first_sense })
}

impl Spellings {
    pub fn new(senses: &[Sense]) -> Self {
        let mut seen = HashSet::default();
        let mut all = Vec::new();
        for (position, sense) in senses.iter().enumerate() {
            if seen.insert(&sense.lemma) {
                all.extend(spellings_of(&sense.lemma, SenseIndex::new(position)));
            }
        }
        all.sort_unstable();
        Self(all)
    }

    pub fn add(&mut self, lemma: &str, first_sense: SenseIndex) {
        for spelling in spellings_of(lemma, first_sense) {
            let at = self.0.partition_point(|other| *other < spelling);
            self.0.insert(at, spelling);
        }
    }

    /// The first sense of each lemma that folds as `query` does, in the order of the entries.
    pub fn matching(&self, query: &str) -> Vec<SenseIndex> {
        let texts = spellings(query).into_iter();
        let mut senses: Vec<_> = texts.flat_map(|text| self.find(text)).collect();
        senses.sort_unstable();
        senses.dedup();
        senses
    }

    fn find(&self, text: String) -> impl Iterator<Item = SenseIndex> {
        let start = self.0.partition_point(|spelling| spelling.text < text);
        let rest = self.0[start..].iter();
        rest.map_while(move |spelling| (spelling.text == text).then_some(spelling.first_sense))
    }
}

/// Whether a lemma that folds as the query does can be the same word.
pub(crate) fn may_stand_for(query: &str, lemma: &str, query_is_lemma: bool) -> bool {
    let is_simplified = |word: &str| normalize(word) == word;
    if is_simplified(query) {
        true
    } else if is_simplified(lemma) {
        // A lexicon that has 後 means something else by 后.
        !query_is_lemma
    } else {
        // Variants such as 台灣 and 臺灣 meet here, while 發 and 髮 stay apart.
        to_traditional(query).to_uppercase() == to_traditional(lemma).to_uppercase()
    }
}
