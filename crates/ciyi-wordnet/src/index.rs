//! How a sense, and a pair of them, are named within one lexicon.

use serde::{Deserialize, Serialize};

/// A sense's place in its lexicon: `lexicon[index]` is the sense. Only the sense's id holds from
/// one edition to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SenseIndex(u32);

impl SenseIndex {
    /// The sense at this position, counting from 0.
    pub fn new(position: usize) -> Self {
        Self(u32::try_from(position).expect("no lexicon that fits in memory has more senses"))
    }

    /// Its row in a table that has one for each sense.
    pub fn position(self) -> usize {
        self.0 as usize
    }
}

/// The two ends of a link, or of one that might be. A hypernym link runs from the hyponym.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SensePair {
    /// The sense that it runs from.
    pub source: SenseIndex,
    /// The sense that it runs to.
    pub target: SenseIndex,
}

impl SensePair {
    /// The pair from `source` to `target`.
    pub fn new(source: SenseIndex, target: SenseIndex) -> Self {
        Self { source, target }
    }

    /// The same two senses the other way round.
    pub fn reversed(self) -> Self {
        Self::new(self.target, self.source)
    }

    /// Each source with each target other than itself, in their order.
    pub fn all(sources: &[SenseIndex], targets: &[SenseIndex]) -> Vec<Self> {
        let from = |&source| targets.iter().map(move |&target| Self::new(source, target));
        let pairs = sources.iter().flat_map(from);
        pairs.filter(|pair| pair.source != pair.target).collect()
    }
}
