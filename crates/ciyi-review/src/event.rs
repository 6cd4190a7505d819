//! One entry of the log.

use std::fmt;
use std::str::FromStr;

use ciyi_wordnet::{Lexicon, SensePair};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Correction, LinkRef, SenseRef, Wording};

/// Something that a reviewer did. In JSON it is one flat object.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Unique, so that logs merge without clashes.
    pub id: String,
    /// Events that were made together share a batch, and are undone together. An undo or a redo
    /// has the batch that it is about.
    pub batch: String,
    /// In RFC 3339, in UTC, to the microsecond. Events are ordered by it.
    pub time: String,
    /// Who did it.
    pub reviewer: String,
    /// The [name](Lexicon::name) of the lexicon that they had before them.
    pub lexicon: String,
    /// What they did.
    pub action: Action,
    /// For a link, a hash of its two definitions as they were, which tells when one has changed.
    pub definitions: String,
    /// How the link came before them.
    pub origin: Origin,
    /// Their note.
    pub note: String,
    /// Whether it overrides what others had said.
    pub settles: bool,
    /// Whether it was logged in format 1, when a verdict was on two senses and not on their
    /// synsets, and a correction did not say what it changed.
    pub is_migrated: bool,
}

/// What a reviewer can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Give a verdict on a link.
    Judge(Ruling),
    /// Add a sense.
    Define(SenseRef, Wording),
    /// Change some of a sense's wording.
    Correct(SenseRef, Correction),
    /// Take a batch back.
    Undo(Subject),
    /// Bring it back again.
    Redo(Subject),
}

/// A verdict on a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// The verdict.
    pub verdict: Verdict,
    /// The link.
    pub link: LinkRef,
    /// The other half of a move or a reversal, which is a rejection and an acceptance.
    pub instead: Option<LinkRef>,
    /// If it settles, the ids of the verdicts that it overrides. `None` stands for all earlier ones.
    pub overrides: Option<Vec<String>>,
    /// If it speaks of two whole words, the ids of the senses that they had. `None` stands for all
    /// that were not added later in the log.
    pub senses: Option<Vec<String>>,
}

/// What an event is about.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A sense's wording.
    Sense(SenseRef),
    /// A link.
    Link(LinkRef),
}

/// What a reviewer says of a pair of senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The first is a kind of the second.
    Accept,
    /// It is not. If the lexicon has the link, this retracts it.
    Reject,
    /// No sense of the word is a kind of any sense of the head.
    NotAKind,
    /// The two mean the same, which joins their synsets.
    Synonyms,
}

/// How a link came before a reviewer.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// `best`, `paper`, `sheet` or `manual`.
    pub method: String,
    /// The confidence with which it was suggested.
    pub confidence: Option<f32>,
}

impl Event {
    /// The verdict, if it is one.
    pub fn ruling(&self) -> Option<&Ruling> {
        match &self.action {
            Action::Judge(ruling) => Some(ruling),
            _ => None,
        }
    }

    /// Whether it defines or corrects a sense.
    pub fn is_wording(&self) -> bool {
        matches!(self.action, Action::Define(..) | Action::Correct(..))
    }

    /// Whether it is an undo or a redo.
    pub fn is_about_a_batch(&self) -> bool {
        matches!(self.action, Action::Undo(_) | Action::Redo(_))
    }

    /// The sense that it is about, or the source of its link.
    pub fn source(&self) -> &SenseRef {
        match &self.action {
            Action::Judge(ruling) => &ruling.link.source,
            Action::Define(sense, _) | Action::Correct(sense, _) => sense,
            Action::Undo(subject) | Action::Redo(subject) => match subject {
                Subject::Sense(sense) => sense,
                Subject::Link(link) => &link.source,
            },
        }
    }

    /// The link that it is about.
    pub fn link(&self) -> Option<&LinkRef> {
        match &self.action {
            Action::Judge(ruling) => Some(&ruling.link),
            Action::Undo(Subject::Link(link)) | Action::Redo(Subject::Link(link)) => Some(link),
            _ => None,
        }
    }

    /// The one or two senses that it names.
    pub fn senses(&self) -> impl Iterator<Item = &SenseRef> {
        std::iter::once(self.source()).chain(self.link().map(|link| &link.target))
    }

    pub(crate) fn subject(&self) -> Subject {
        match self.link() {
            Some(link) => Subject::Link(link.clone()),
            None => Subject::Sense(self.source().clone()),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.link() {
            Some(link) => write!(f, "{} {link}", self.action.name()),
            None => write!(f, "{} {}", self.action.name(), self.source()),
        }
    }
}

impl Action {
    /// Its name in the log.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Judge(ruling) => ruling.verdict.name(),
            Self::Define(..) => "define",
            Self::Correct(..) => "correct",
            Self::Undo(_) => "undo",
            Self::Redo(_) => "redo",
        }
    }
}

impl Ruling {
    /// Whether its other half is the same link, turned round.
    pub fn is_reversal(&self) -> bool {
        let other = self.instead.as_ref();
        other.is_some_and(|o| o.source == self.link.target && o.target == self.link.source)
    }
}

impl Verdict {
    /// Its name in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
            Self::NotAKind => "not-a-kind",
            Self::Synonyms => "synonyms",
        }
    }

    /// Whether it asks for a link or a join.
    pub(crate) fn is_positive(self) -> bool {
        matches!(self, Self::Accept | Self::Synonyms)
    }

    /// Whether it says something of the two words' other senses.
    pub(crate) fn is_about_words(self) -> bool {
        matches!(self, Self::NotAKind | Self::Synonyms)
    }

    /// Whether one pair of senses can have both verdicts.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        self == other || !(self.is_positive() || other.is_positive())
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

impl Origin {
    pub(crate) const SHEET: &str = "sheet";

    /// A suggestion of the ranker if there is a confidence, and otherwise the reviewer's own idea.
    pub(crate) fn of(confidence: Option<f32>) -> Self {
        let confidence = confidence.filter(|confidence| (0.0..=1.0).contains(confidence));
        let method = confidence.map_or("manual", |_| "best");
        Self {
            method: method.into(),
            confidence,
        }
    }
}

pub(crate) fn hash_definitions(lexicon: &Lexicon, pair: SensePair) -> String {
    let source = &lexicon[pair.source].definition;
    let target = &lexicon[pair.target].definition;
    format!("{:016x}", xxh3_64(format!("{source}\n{target}").as_bytes()))
}
