//! A question about two synsets, and a verdict as it bears on one sense.

use ciyi_wordnet::{Lexicon, SensePair, Synset};

use crate::Verdict;

/// An event's place in a review's log, counting from the oldest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EventIndex(pub usize);

/// Is the one synset a kind of the other?
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub sources: Synset,
    pub targets: Synset,
}

impl Question {
    pub fn of(lexicon: &Lexicon, pair: SensePair) -> Self {
        Self {
            sources: lexicon.synset(pair.source).clone(),
            targets: lexicon.synset(pair.target).clone(),
        }
    }

    pub fn reversed(&self) -> Self {
        Self {
            sources: self.targets.clone(),
            targets: self.sources.clone(),
        }
    }

    pub fn is_about(&self, pair: SensePair) -> bool {
        self.sources.contains(pair.source) && self.targets.contains(pair.target)
    }
}

/// A verdict, as it bears on one sense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opinion {
    pub event: EventIndex,
    pub verdict: Verdict,
    pub pair: SensePair,
    pub instead: Option<SensePair>,
    pub bearing: Bearing,
}

/// How a verdict comes to bear on a sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    /// The sense is the source that it names.
    Named,
    /// It is the target of a verdict of synonymy, whose pair is here turned round.
    Mirrored,
    /// It is another sense of the source's word.
    Sibling,
}

impl Opinion {
    pub fn covers_lemmas(&self) -> bool {
        self.verdict == Verdict::NotAKind
    }

    /// The pair in whose place it was accepted.
    pub fn rides_on(&self) -> Option<SensePair> {
        self.instead.filter(|_| self.verdict == Verdict::Accept)
    }
}
