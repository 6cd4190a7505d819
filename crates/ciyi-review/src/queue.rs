//! What is left to judge, and in which order.
//!
//! A queue's order does not depend on the verdicts given in it, and a reviewer's place is the card
//! that they left. So nothing shifts under them, whoever else is at work.

use std::cmp::Reverse;
use std::str::FromStr;

use ciyi_base::Result;
use ciyi_wordnet::{SenseIndex, SensePair};
use serde::{Deserialize, Serialize};

use crate::{Judgement, Review, Standing};

/// Which links a queue holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Suggestions that nobody has judged, most confident first.
    #[default]
    #[serde(alias = "suggested")]
    Open,
    /// Links of the wordnet, those that the ranker doubts most first.
    Doubted,
    /// Links that are held back until reviewers settle them, newest first.
    Disputed,
    /// Links and synonyms that reviewers accepted, newest first.
    Accepted,
    /// Links that they rejected, newest first.
    Rejected,
}

impl Status {
    /// Its name in an address.
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Doubted => "doubted",
            Self::Disputed => "disputed",
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
        }
    }

    fn of(standing: Standing) -> Self {
        match standing {
            Standing::Accepted | Standing::Synonyms => Self::Accepted,
            Standing::Rejected => Self::Rejected,
            Standing::Disputed | Standing::Cyclic => Self::Disputed,
        }
    }
}

impl FromStr for Status {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let status = serde_json::from_value(name.into());
        status.map_err(|_| "use suggested, doubted, disputed, accepted or rejected")
    }
}

/// A part of a queue.
#[derive(Clone, Debug, Default)]
pub struct QueueFilter {
    /// Which links.
    pub status: Status,
    /// Only those from this word, in either script.
    pub word: Option<String>,
    /// Only those to this head, in either script.
    pub head: Option<String>,
    /// Only words of this structure, such as `NN`.
    pub structure: Option<String>,
    /// Only links that were suggested with at least this confidence.
    pub min_confidence: Option<f32>,
}

/// A link that may be put to a reviewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// Its two senses.
    pub pair: SensePair,
    /// How likely a model finds it.
    pub confidence: Option<f32>,
}

/// What a model knows of links. A queue asks only for what it needs.
pub trait Ranked {
    /// Links that the wordnet lacks, in a lasting order, judged or not.
    fn suggested(&self) -> Result<&[Candidate]>;
    /// The wordnet's links that it doubts, likewise.
    fn doubted(&self) -> Result<&[Candidate]>;
    /// The parts of speech of a word's two parts, such as `NN`.
    fn structure(&self, pair: SensePair) -> Result<String>;
}

/// The cards that pass a filter.
#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    /// All of them, in order.
    pub cards: Vec<Candidate>,
    /// How many of them the reviewer has passed.
    pub passed: usize,
}

impl Queue {
    /// The card to show.
    pub fn next(&self) -> Option<&Candidate> {
        self.cards.get(self.passed)
    }
}

impl Review {
    /// A queue, for a reviewer who has just left the card `after`.
    pub fn queue(
        &self,
        ranked: &impl Ranked,
        filter: &QueueFilter,
        after: Option<SensePair>,
    ) -> Result<Queue> {
        let words = self.senses_meant(filter.word.as_deref())?;
        let heads = self.senses_meant(filter.head.as_deref())?;
        let is_among =
            |senses: &Option<Vec<_>>, sense| senses.as_ref().is_none_or(|s| s.contains(&sense));
        let judged;
        let candidates = match filter.status {
            Status::Open => ranked.suggested()?,
            Status::Doubted => ranked.doubted()?,
            status => {
                judged = self.judged(status, after);
                &judged
            }
        };
        let mut queue = Queue {
            cards: Vec::new(),
            passed: 0,
        };
        for candidate in candidates {
            let pair = candidate.pair;
            let has_structure = |wanted: &String| {
                let structure = ranked.structure(pair);
                structure.map(|structure| structure.eq_ignore_ascii_case(wanted))
            };
            if candidate.confidence >= filter.min_confidence
                && is_among(&words, pair.source)
                && is_among(&heads, pair.target)
                && self.belongs_in(filter.status, pair)
                && filter.structure.as_ref().map_or(Ok(true), has_structure)?
            {
                queue.cards.push(*candidate);
            }
            if Some(pair) == after {
                queue.passed = queue.cards.len();
            }
        }
        Ok(queue)
    }

    fn senses_meant(&self, word: Option<&str>) -> Result<Option<Vec<SenseIndex>>> {
        let Some(word) = word else {
            return Ok(None);
        };
        self.base.require(word)?;
        Ok(Some(self.base.lookup_senses(word)))
    }

    fn belongs_in(&self, status: Status, pair: SensePair) -> bool {
        let judgement = self.judgement(pair);
        match status {
            Status::Open => {
                judgement.is_none()
                    && self.is_right(pair).is_none()
                    && !self.lexicon.share_a_synset(pair.source, pair.target)
                    && !self.lexicon.has_hypernym(pair)
            }
            Status::Doubted => judgement.is_none(),
            // A pair that waits for a disputed card is settled on that card.
            _ => {
                judgement.is_some_and(|j| Status::of(j.standing) == status && j.waits_for.is_none())
            }
        }
    }

    /// The judged links of one status, newest first. The card `after` keeps its place among them,
    /// even if its status has just changed.
    fn judged(&self, status: Status, after: Option<SensePair>) -> Vec<Candidate> {
        let left = after.and_then(|pair| self.judgement(pair));
        let is_left =
            |judgement: &Judgement| left.is_some_and(|left| std::ptr::eq(left, judgement));
        let judgements = self.judgements();
        let mut judgements: Vec<_> = judgements
            .filter(|&judgement| Status::of(judgement.standing) == status || is_left(judgement))
            .collect();
        judgements.sort_by_key(|judgement| Reverse(judgement.first));
        let candidate = |judgement: &Judgement| Candidate {
            pair: after
                .filter(|_| is_left(judgement))
                .unwrap_or(judgement.pair),
            confidence: self.origin(judgement).confidence,
        };
        judgements.into_iter().map(candidate).collect()
    }
}
