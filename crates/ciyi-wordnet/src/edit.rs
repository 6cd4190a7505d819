//! Changes to a lexicon's links, made on top of the imported one.

use serde::Serialize;

use crate::{Lexicon, Link, Relation, Stated};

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
    /// The link's source, an index into [`Lexicon::senses`].
    pub source: usize,
    /// [`Relation::Hypernym`], or [`Relation::Synonym`] where reviewers said so.
    pub relation: Relation,
    /// The link's target.
    pub target: usize,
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

impl Lexicon {
    /// Adds a link, unless it is there.
    pub fn link(&mut self, source: usize, relation: Relation, target: usize) {
        for (from, end) in [
            (source, (relation, target)),
            (target, (relation.inverse(), source)),
        ] {
            match self.neighbours[from].binary_search(&end) {
                Ok(_) => return,
                Err(at) => self.neighbours[from].insert(at, end),
            }
        }
        self.links.push(Link {
            source,
            relation,
            target,
            stated: Stated::Fully,
        });
    }

    /// Takes away any hypernym link between two senses, and keeps it from being suggested.
    pub fn close(&mut self, hyponym: usize, hypernym: usize) {
        self.closed.insert((hyponym, hypernym));
        if self.has_hypernym(hyponym, hypernym) {
            self.neighbours[hyponym].retain(|&end| end != (Relation::Hypernym, hypernym));
            self.neighbours[hypernym].retain(|&end| end != (Relation::Hyponym, hyponym));
            self.links.retain(|l| {
                (l.source, l.relation, l.target) != (hyponym, Relation::Hypernym, hypernym)
            });
        }
    }

    /// Whether a hypernym link between these senses may be suggested.
    pub fn is_open(&self, hyponym: usize, hypernym: usize) -> bool {
        !self.closed.contains(&(hyponym, hypernym))
    }

    /// Whether one sense is linked directly to the other as its hypernym.
    pub fn has_hypernym(&self, hyponym: usize, hypernym: usize) -> bool {
        self.neighbours(hyponym)
            .contains(&(Relation::Hypernym, hypernym))
    }

    /// The cycle, among senses or their synsets, that a new hypernym or synonym link would close.
    /// It begins and ends with `source`.
    pub fn cycle_from(
        &self,
        source: usize,
        relation: Relation,
        target: usize,
    ) -> Option<Vec<usize>> {
        let is_same = source == target || self.equivalents(source).any(|other| other == target);
        let back = match relation {
            Relation::Hypernym if is_same => Some(vec![target, source]),
            _ => self.path_up(target, |sense| sense == source),
        };
        let forward = || {
            self.path_up(source, |sense| sense == target)
                .filter(|_| relation != Relation::Hypernym)
        };
        back.map(|path| [vec![source], path].concat())
            .or_else(|| forward().map(|path| [path, vec![source]].concat()))
    }
}

impl Lexicon {
    /// Like [`Lexicon::index_of`], where finding nothing is an error.
    pub fn require_sense(&self, id: &str) -> ciyi_base::Result<usize> {
        let advice = || {
            format!(
                "{} has no sense {id}; find its id with `ciyi wordnet show WORD`",
                self.label()
            )
        };
        self.index_of(id)
            .ok_or_else(|| ciyi_base::Error::Missing(advice()))
    }
}
