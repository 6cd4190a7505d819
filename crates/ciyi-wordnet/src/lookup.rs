//! From a word in either script to the lemmas that it may stand for.

use ciyi_base::{Error, Result};
use ciyi_text::{normalize, spellings, to_traditional};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Lexicon, Sense, SenseIndex};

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

    fn find(&self, text: String) -> impl Iterator<Item = SenseIndex> {
        let start = self.0.partition_point(|spelling| spelling.text < text);
        let rest = self.0[start..].iter();
        rest.map_while(move |spelling| (spelling.text == text).then_some(spelling.first_sense))
    }
}

impl Lexicon {
    /// Every lemma that `query` may stand for, its exact spelling first.
    ///
    /// 发 gives both 發 and 髮, but neither of those gives the other.
    pub fn lookup(&self, query: &str) -> Vec<&str> {
        let query = query.trim();
        let exact = self.senses_of(query).first().copied();
        let find = |spelling| self.spellings.find(spelling);
        let mut others: Vec<_> = spellings(query).into_iter().flat_map(find).collect();
        others.sort_unstable();
        others.dedup();
        let lemma = |sense: SenseIndex| &*self[sense].lemma;
        others.retain(|&sense| {
            Some(sense) != exact && may_stand_for(query, lemma(sense), exact.is_some())
        });
        exact.into_iter().chain(others).map(lemma).collect()
    }

    /// The senses of every lemma that `query` may stand for, in the order of [`Lexicon::lookup`].
    pub fn lookup_senses(&self, query: &str) -> Vec<SenseIndex> {
        let lemmas = self.lookup(query).into_iter();
        let senses = lemmas.flat_map(|lemma| self.senses_of(lemma));
        senses.copied().collect()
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
