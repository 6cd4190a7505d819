//! Relations between senses.

use serde::{Deserialize, Serialize};

use crate::{SenseIndex, SensePair};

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

    /// Whether it is a relation between concepts, so that it holds for whole synsets.
    pub fn is_between_synsets(self) -> bool {
        matches!(
            self,
            Self::Hypernym | Self::Hyponym | Self::Holonym | Self::Meronym
        )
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

/// What a link was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Its two senses.
    Senses,
    /// Their synsets, for which they only stand.
    Synsets,
}

/// A link, held once: from hyponym to hypernym, from part to whole, and otherwise from the
/// earlier sense to the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The sense that it runs from.
    pub source: SenseIndex,
    /// What the target is to the source.
    pub relation: Relation,
    /// The sense that it runs to.
    pub target: SenseIndex,
    /// Where the imported file had it.
    pub stated: Stated,
    /// What it was made for.
    pub scope: Scope,
}

impl Link {
    /// A new link between two senses.
    pub fn new(relation: Relation, pair: SensePair) -> Self {
        Self {
            source: pair.source,
            relation,
            target: pair.target,
            stated: Stated::Fully,
            scope: Scope::Senses,
        }
    }

    /// The same link in the direction in which a lexicon holds it.
    pub fn normalized(self) -> Self {
        // Hypernym sorts before hyponym, and holonym before meronym.
        if (self.relation, self.source) <= (self.relation.inverse(), self.target) {
            return self;
        }
        Self {
            source: self.target,
            relation: self.relation.inverse(),
            target: self.source,
            stated: match self.stated {
                Stated::Fully => Stated::Fully,
                Stated::AtSource => Stated::AtTarget,
                Stated::AtTarget => Stated::AtSource,
            },
            scope: self.scope,
        }
    }

    /// What names it, from whichever end it is seen.
    pub(crate) fn key(&self) -> LinkKey {
        let link = self.normalized();
        LinkKey {
            pair: link.pair(),
            relation: link.relation,
        }
    }

    /// Its two ends.
    pub fn pair(&self) -> SensePair {
        SensePair::new(self.source, self.target)
    }

    /// Whether it holds for every member of its ends' synsets.
    pub fn is_between_synsets(&self) -> bool {
        self.scope == Scope::Synsets || self.relation.is_between_synsets()
    }

    /// Its other end, as one end sees it.
    pub fn seen_from(&self, end: SenseIndex) -> Neighbour {
        if end == self.source {
            Neighbour {
                relation: self.relation,
                sense: self.target,
            }
        } else {
            Neighbour {
                relation: self.relation.inverse(),
                sense: self.source,
            }
        }
    }
}

/// What names a link. A lexicon has one link for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LinkKey {
    pair: SensePair,
    relation: Relation,
}

impl LinkKey {
    pub fn new(relation: Relation, pair: SensePair) -> Self {
        Link::new(relation, pair).key()
    }
}

/// A sense that is linked to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    /// What it is to the other.
    pub relation: Relation,
    /// The sense.
    pub sense: SenseIndex,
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
