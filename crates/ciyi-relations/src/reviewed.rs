//! What the methods need to know of people's decisions.

use ciyi_wordnet::{Lexicon, SensePair};

/// What reviewers have decided about a lexicon's hypernym links.
#[derive(Clone, Copy)]
pub struct Reviewed<'a> {
    /// The lexicon with their links and joins. Its senses have the indexes that they had before.
    pub lexicon: &'a Lexicon,
    /// False for a pair that has been judged or retired.
    pub is_open: &'a (dyn Fn(SensePair) -> bool + Sync),
    /// Whether they hold a pair right. `None` if they have not said, or disagree.
    pub outcome: &'a (dyn Fn(SensePair) -> Option<bool> + Sync),
}

impl<'a> Reviewed<'a> {
    /// A lexicon about which nothing has been decided.
    pub fn nothing(lexicon: &'a Lexicon) -> Self {
        Self {
            lexicon,
            is_open: &|_| true,
            outcome: &|_| None,
        }
    }
}
