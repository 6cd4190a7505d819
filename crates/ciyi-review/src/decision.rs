//! One entry of the log.

use std::str::FromStr;

use ciyi_wordnet::Sense;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// What a reviewer says of a pair of senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The first is a kind of the second.
    Accept,
    /// It is not. If the lexicon has the link, this retracts it.
    Reject,
    /// No sense of the word is a kind of any sense of the head.
    NotAKind,
    /// The two mean the same, so the word is no kind of its head.
    Synonyms,
    /// A sense is added. It is the hyponym, and there is no hypernym.
    Define,
    /// The same for a sense that was there.
    Correct,
    /// An earlier batch of decisions is taken back.
    Undo,
}

impl Verdict {
    /// Its name in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
            Self::NotAKind => "not-a-kind",
            Self::Synonyms => "synonyms",
            Self::Define => "define",
            Self::Correct => "correct",
            Self::Undo => "undo",
        }
    }
}

impl FromStr for Verdict {
    type Err = &'static str;

    /// Takes the words that people type into a spreadsheet.
    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.trim().to_lowercase().replace([' ', '_'], "-").as_str() {
            "accept" | "accepted" | "yes" | "y" | "true" | "1" | "是" | "對" | "对" | "接受" => {
                Ok(Self::Accept)
            }
            "reject" | "rejected" | "no" | "n" | "false" | "0" | "否" | "錯" | "错" | "拒絕"
            | "拒绝" => Ok(Self::Reject),
            "not-a-kind" | "never" | "無關" | "无关" => Ok(Self::NotAKind),
            "synonyms" | "synonym" | "同義" | "同义" => Ok(Self::Synonyms),
            _ => Err("write accept, reject, not-a-kind or synonyms"),
        }
    }
}

/// Who decides, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Author {
    /// The reviewer's name.
    pub reviewer: String,
    /// Whether this overrides what others have said, and so settles a disagreement.
    pub settles: bool,
}

/// A verdict that is yet to be checked and logged.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The verdict.
    pub verdict: Verdict,
    /// The id of the lower sense.
    pub hyponym: String,
    /// The id of the upper sense.
    pub hypernym: String,
    /// How the pair was found: `best`, `paper`, `sheet` or `manual`.
    pub method: String,
    /// The confidence with which it was suggested.
    pub confidence: Option<f32>,
    /// The reviewer's note.
    pub note: String,
}

/// What a sense says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// Its part-of-speech tags, with commas between them.
    pub pos: String,
    /// What it means.
    pub definition: String,
    /// Sentences that use it, with their marks.
    pub examples: Vec<String>,
}

/// An entry of the log. This is also its form in an exported file, one on each line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// Random, so that logs merge without clashes.
    pub id: String,
    /// Decisions that were made together share a batch, and are undone together. An undo has the
    /// batch that it takes back.
    pub batch: String,
    /// In RFC 3339, in UTC, to the microsecond. Decisions are ordered by it.
    pub time: String,
    /// Who made it.
    pub reviewer: String,
    /// What they said.
    pub verdict: Verdict,
    /// The lower lemma.
    pub word: String,
    /// The upper lemma.
    pub head: String,
    /// The id of the lower sense.
    pub hyponym: String,
    /// The id of the upper sense.
    pub hypernym: String,
    /// A hash of the two definitions as they were, which tells when one has changed.
    pub definitions: String,
    /// How the pair was found.
    pub method: String,
    /// The confidence with which it was suggested.
    pub confidence: Option<f32>,
    /// The reviewer's note.
    pub note: String,
    /// Whether it overrides what others said before.
    pub settles: bool,
    /// What a sense that is defined or corrected says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wording: Option<Wording>,
}

pub(crate) fn hash_definitions(lower: &Sense, upper: &Sense) -> String {
    format!(
        "{:016x}",
        xxh3_64(format!("{}\n{}", lower.definition, upper.definition).as_bytes())
    )
}
