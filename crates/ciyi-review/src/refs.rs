//! How the log names senses and links, so that they can be found in another edition.

use std::fmt;

use ciyi_wordnet::{Lexicon, Relation, SenseIndex, SensePair};
use serde::{Deserialize, Serialize};

/// A sense as the log names it. An id that has passed to another lemma no longer matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SenseRef {
    /// The lexicon's id for it.
    pub id: String,
    /// Its lemma.
    pub lemma: String,
}

/// A link as the log names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkRef {
    /// What the target is to the source.
    pub relation: Relation,
    /// The sense that it runs from.
    pub source: SenseRef,
    /// The sense that it runs to.
    pub target: SenseRef,
}

impl SenseRef {
    /// How the log names this sense.
    pub fn new(lexicon: &Lexicon, sense: SenseIndex) -> Self {
        Self {
            id: lexicon[sense].id.clone(),
            lemma: lexicon[sense].lemma.clone(),
        }
    }

    /// The sense, if the lexicon has it.
    pub fn find(&self, lexicon: &Lexicon) -> Option<SenseIndex> {
        let sense = lexicon.index_of(&self.id)?;
        (lexicon[sense].lemma == self.lemma).then_some(sense)
    }

    /// Whether its id is one that ciyi gives to a new sense.
    pub(crate) fn is_added(&self) -> bool {
        let digits = self.id.strip_prefix("ciyi-");
        digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    }
}

impl fmt::Display for SenseRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.lemma, self.id)
    }
}

impl LinkRef {
    pub(crate) fn new(lexicon: &Lexicon, relation: Relation, pair: SensePair) -> Self {
        Self {
            relation,
            source: SenseRef::new(lexicon, pair.source),
            target: SenseRef::new(lexicon, pair.target),
        }
    }

    /// Its two senses, if the lexicon has them.
    pub fn find(&self, lexicon: &Lexicon) -> Option<SensePair> {
        let source = self.source.find(lexicon)?;
        let target = self.target.find(lexicon)?;
        Some(SensePair::new(source, target))
    }
}

impl fmt::Display for LinkRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} → {}", self.source, self.target)
    }
}
