//! Possible hypernym links, as both methods give them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Structure;

/// A way of ranking sense pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Tseng and Hsieh's: by the distance between sense vectors.
    Paper,
    /// A learned ranker, with a confidence for each suggestion.
    #[default]
    Best,
}

impl FromStr for Method {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "paper" => Ok(Self::Paper),
            "best" => Ok(Self::Best),
            _ => Err("use paper or best"),
        }
    }
}

/// All sense pairs of a word and a head.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranking {
    /// The word, as it was asked for.
    pub word: String,
    /// The head, as it was asked for.
    pub head: String,
    /// The pairs, best first. Those without a score come last, in the order of the entries.
    pub pairs: Vec<Pair>,
}

/// A possible hypernym link.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pair {
    /// The id of the word's sense.
    pub hyponym: String,
    /// The id of the head's sense.
    pub hypernym: String,
    /// Higher is better: minus the distance by the paper's method, and by the best one the
    /// pair's probability among those that were ranked.
    pub score: Option<f32>,
    /// The Euclidean distance of the sense vectors. `None` if either sense has none.
    pub distance: Option<f32>,
}

/// A link that the wordnet lacks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suggestion {
    /// The lemma.
    pub word: String,
    /// The lemma that it ends in.
    pub head: String,
    /// The id of the word's sense.
    pub hyponym: String,
    /// The id of the head's sense.
    pub hypernym: String,
    /// The probability that the link is right. The paper's method has none.
    pub confidence: Option<f32>,
    /// The Euclidean distance of the sense vectors.
    pub distance: Option<f32>,
    /// The parts of speech of the word's two parts.
    #[serde(flatten)]
    pub structure: Structure,
    /// The plainest evidence for it.
    pub reason: Reason,
}

/// Why a link is suggested. It is a sentence in JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The word's definition uses the head.
    DefinedAsHead,
    /// The word's definition uses this synonym of the head's sense.
    DefinedAsSynonym(String),
    /// The word is like this one, which is a kind of the head's sense already.
    LikeHyponym(String),
    /// The two definitions share their rarer characters.
    SharedDefinition,
    /// Of the head's senses, this one is used most as the word is.
    SimilarUse,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DefinedAsHead => f.write_str("defined with its head"),
            Self::DefinedAsSynonym(word) => write!(f, "defined with the head's synonym {word}"),
            Self::LikeHyponym(word) => write!(f, "like {word}, a known kind"),
            Self::SharedDefinition => f.write_str("similar definitions"),
            Self::SimilarUse => f.write_str("used in similar contexts"),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The indexes of `scores` from best to worst, with ties in their order and `None` last.
pub(crate) fn best_first(scores: &[Option<f32>]) -> Vec<usize> {
    let score = |i: usize| scores[i].unwrap_or(f32::NEG_INFINITY);
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    order
}
