//! From a word in either script to the lemmas that it may stand for.

use ciyi_base::{Error, Result};
use ciyi_text::{normalize, spellings, to_traditional};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Lexicon, Sense};

/// Each Simplified spelling of each lemma with the lemma's first sense, sorted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spellings(Vec<(String, usize)>);

impl Spellings {
    pub fn new(senses: &[Sense]) -> Self {
        let (mut seen, mut entries) = (HashSet::default(), Vec::new());
        for (index, sense) in senses.iter().enumerate() {
            if seen.insert(&sense.lemma) {
                entries.extend(spellings(&sense.lemma).into_iter().map(|s| (s, index)));
            }
        }
        entries.sort_unstable();
        Self(entries)
    }

    pub fn add(&mut self, lemma: &str, sense: usize) {
        for entry in spellings(lemma)
            .into_iter()
            .map(|spelling| (spelling, sense))
        {
            self.0
                .insert(self.0.partition_point(|other| *other < entry), entry);
        }
    }

    fn find(&self, spelling: String) -> impl Iterator<Item = usize> {
        let start = self.0.partition_point(|entry| entry.0 < spelling);
        let entries = self.0[start..].iter();
        entries.map_while(move |entry| (entry.0 == spelling).then_some(entry.1))
    }
}

impl Lexicon {
    /// Every lemma that `query` may stand for, its exact spelling first.
    ///
    /// 发 gives both 發 and 髮, but neither of those gives the other.
    pub fn lookup(&self, query: &str) -> Vec<&str> {
        let query = query.trim();
        let exact = self.senses_of(query).first().copied();
        let find = |spelling| self.contents.spellings.find(spelling);
        let mut others: Vec<_> = spellings(query).into_iter().flat_map(find).collect();
        others.sort_unstable();
        others.dedup();
        let lemma = |sense: usize| &*self.senses()[sense].lemma;
        others.retain(|&sense| {
            Some(sense) != exact && may_stand_for(query, lemma(sense), exact.is_some())
        });
        exact.into_iter().chain(others).map(lemma).collect()
    }

    /// Like [`Lexicon::lookup`], where finding nothing is an error.
    pub fn require(&self, query: &str) -> Result<Vec<&str>> {
        let lemmas = self.lookup(query);
        if lemmas.is_empty() {
            return Err(Error::Missing(format!(
                "{} does not have the word \"{query}\"; check its spelling, or try a part of it",
                self.label()
            )));
        }
        Ok(lemmas)
    }
}

/// Whether a lemma that folds as the query does can be the same word.
fn may_stand_for(query: &str, lemma: &str, query_is_lemma: bool) -> bool {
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
