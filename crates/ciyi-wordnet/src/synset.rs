//! Sets of senses that mean the same.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::SenseIndex;

/// The senses that express one concept. Every sense is in exactly one, perhaps alone.
#[derive(Clone, Debug, Eq)]
pub struct Synset(Arc<[SenseIndex]>);

impl Synset {
    /// The synset of these senses, of which there must be one or more.
    pub fn new(members: impl IntoIterator<Item = SenseIndex>) -> Self {
        let mut members: Vec<_> = members.into_iter().collect();
        assert!(!members.is_empty(), "a synset has a member");
        members.sort_unstable();
        members.dedup();
        Self(members.into())
    }

    /// Its senses, in the order of the lexicon.
    pub fn members(&self) -> &[SenseIndex] {
        &self.0
    }

    /// The first of those, which can stand for it.
    pub fn first(&self) -> SenseIndex {
        self.0[0]
    }

    /// Whether the sense is one of them.
    pub fn contains(&self, sense: SenseIndex) -> bool {
        self.0.binary_search(&sense).is_ok()
    }
}

impl PartialEq for Synset {
    fn eq(&self, other: &Self) -> bool {
        // The members of a synset share one list, so a large one is seldom read.
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Hash for Synset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.first().hash(state);
    }
}
