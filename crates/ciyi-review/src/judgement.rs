//! What the verdicts on one question come to.

use ciyi_wordnet::SensePair;
use serde::Serialize;

use crate::opinion::{EventIndex, Question};

/// Where a question stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Everyone who judged the link accepts it.
    Accepted,
    /// Nobody does.
    Rejected,
    /// Everyone holds the two to be synonyms.
    Synonyms,
    /// Reviewers disagree, so the lexicon is left as it was imported.
    Disputed,
    /// It is agreed, but held back: after a merge or an import it would close a cycle.
    Cyclic,
}

impl Standing {
    /// Whether it waits for reviewers to settle it.
    pub fn is_held_back(self) -> bool {
        matches!(self, Self::Disputed | Self::Cyclic)
    }
}

/// What the verdicts on one question come to.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The two senses by which reviewers know the question.
    pub pair: SensePair,
    /// Where it stands.
    pub standing: Standing,
    /// If it is a pair that was chosen in place of a disputed one, that one.
    pub waits_for: Option<SensePair>,
    /// The verdicts that count, oldest first.
    pub(crate) current: Vec<EventIndex>,
    /// The first verdict that is not undone, which gives it its place in a queue.
    pub(crate) first: EventIndex,
    /// The first of those that was on a suggestion.
    pub(crate) suggested: Option<EventIndex>,
    /// What was asked.
    pub(crate) question: Question,
    /// Whether it made one synset of the question's two.
    pub(crate) is_join: bool,
}

impl Judgement {
    /// Whether it is held back on its own account, and not for the sake of a disputed card.
    pub(crate) fn needs_settling(&self) -> bool {
        self.standing.is_held_back() && self.waits_for.is_none()
    }

    /// Whether this pair asks its question, which a join answers both ways round.
    pub(crate) fn answers(&self, pair: SensePair) -> bool {
        self.question.is_about(pair) || (self.is_join && self.question.is_about(pair.reversed()))
    }
}
