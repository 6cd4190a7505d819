//! Changes to a lexicon's links, made on top of the imported one.

use serde::Serialize;

use crate::{Relation, SensePair};

/// What happens to a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// People accepted it.
    Accepted,
    /// People retracted it from the imported lexicon.
    Retracted,
    /// A model suggests it, and nobody has reviewed it.
    Unreviewed,
}

/// A change to one link, with its provenance.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The link's ends. A retraction names a link of the imported lexicon by its own.
    pub pair: SensePair,
    /// [`Relation::Hypernym`], or [`Relation::Synonym`], which joins the two synsets.
    pub relation: Relation,
    /// What happens to it.
    pub change: Change,
    /// Who decided, with commas between them. Empty for an unreviewed link.
    pub reviewers: String,
    /// When the last of them did, in RFC 3339.
    pub time: String,
    /// How the link was found: `best`, `paper`, `sheet` or `manual`.
    pub method: String,
    /// The model's confidence in it.
    pub confidence: Option<f32>,
    /// The reviewers' notes.
    pub note: String,
}
