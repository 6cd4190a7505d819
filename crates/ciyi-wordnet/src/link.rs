//! Relations between senses.

use serde::{Deserialize, Serialize};

/// What a link's target is to its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// The source is a kind of the target.
    Hypernym,
    /// The target is a kind of the source.
    Hyponym,
    /// The source is a part of the target.
    Holonym,
    /// The target is a part of the source.
    Meronym,
    /// They mean the same.
    Synonym,
    /// They mean nearly the same.
    NearSynonym,
    /// They are opposites.
    Antonym,
    /// They are variant words.
    VarWord,
    /// They are variant spellings.
    Variant,
    /// They belong to one set, as the seasons do.
    Paranym,
}

impl Relation {
    /// Every relation.
    pub const ALL: [Self; 10] = [
        Self::Hypernym,
        Self::Hyponym,
        Self::Holonym,
        Self::Meronym,
        Self::Synonym,
        Self::NearSynonym,
        Self::Antonym,
        Self::VarWord,
        Self::Variant,
        Self::Paranym,
    ];

    /// Its name in CWN and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hypernym => "hypernym",
            Self::Hyponym => "hyponym",
            Self::Holonym => "holonym",
            Self::Meronym => "meronym",
            Self::Synonym => "synonym",
            Self::NearSynonym => "nearsynonym",
            Self::Antonym => "antonym",
            Self::VarWord => "varword",
            Self::Variant => "variant",
            Self::Paranym => "paranym",
        }
    }

    /// The relation with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|relation| relation.name() == name)
    }

    /// Whether it says that two senses mean the same.
    pub fn is_equivalence(self) -> bool {
        matches!(self, Self::Synonym | Self::VarWord | Self::Variant)
    }

    /// The same relation seen from the target.
    pub fn inverse(self) -> Self {
        match self {
            Self::Hypernym => Self::Hyponym,
            Self::Hyponym => Self::Hypernym,
            Self::Holonym => Self::Meronym,
            Self::Meronym => Self::Holonym,
            symmetric => symmetric,
        }
    }
}

/// Which ends of a link the imported file stated it at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stated {
    /// At both, or once in a format that asks for no more.
    Fully,
    /// Only at the source.
    AtSource,
    /// Only at the target.
    AtTarget,
}

/// A link, held once: from hyponym to hypernym, from part to whole, and otherwise from the
/// earlier sense to the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// An index into [`Lexicon::senses`](crate::Lexicon::senses).
    pub source: usize,
    /// What the target is to the source.
    pub relation: Relation,
    /// An index into [`Lexicon::senses`](crate::Lexicon::senses).
    pub target: usize,
    /// Where the imported file had it.
    pub stated: Stated,
}

/// A link that was left out, because its target is its source or is not in the lexicon.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BrokenLink {
    /// The id of the sense that stated it.
    pub source: String,
    /// What the target was to be.
    pub relation: Relation,
    /// The id that it gave.
    pub target: String,
}
