//! What every format writes: the lexicon with its edits, and where each new link came from.

use foldhash::HashSet;

use crate::link::LinkKey;
use crate::{Change, Edit, Lexicon, Link, Relation};

/// A lexicon with its edits.
pub(super) struct Edited<'a> {
    /// The lexicon without them.
    pub base: &'a Lexicon,
    pub edits: &'a [Edit],
    /// The base with its synsets joined and its retracted links gone, but without new links.
    pub lexicon: Lexicon,
}

impl<'a> Edited<'a> {
    pub fn new(base: &'a Lexicon, edits: &'a [Edit]) -> Self {
        let mut lexicon = base.clone();
        for edit in changed(edits, Change::Retracted) {
            lexicon.remove_link(&Link::new(edit.relation, edit.pair));
        }
        for edit in changed(edits, Change::Accepted) {
            if edit.relation == Relation::Synonym {
                lexicon.join(edit.pair);
            }
        }
        Self {
            base,
            edits,
            lexicon,
        }
    }

    /// The links that edits of this kind add.
    pub fn new_links(&self, change: Change) -> impl Iterator<Item = Outgoing<'a>> + use<'a> {
        changed(self.edits, change).map(|edit| Outgoing {
            link: Link::new(edit.relation, edit.pair),
            edit: Some(edit),
        })
    }

    /// Every link once. Where two clash the earlier wins: accepted, imported, then unreviewed.
    pub fn links(&self) -> impl Iterator<Item = Outgoing<'a>> {
        let imported = self
            .lexicon
            .links()
            .map(|&link| Outgoing { link, edit: None });
        let mut seen = HashSet::default();
        self.new_links(Change::Accepted)
            .chain(imported)
            .chain(self.new_links(Change::Unreviewed))
            .filter(move |outgoing| seen.insert(outgoing.link.key()))
    }
}

/// A link on its way out, with its provenance if it is new.
#[derive(Clone, Copy)]
pub(super) struct Outgoing<'a> {
    pub link: Link,
    pub edit: Option<&'a Edit>,
}

/// What all links of one relation between two synsets have in common.
pub(super) fn synset_key(lexicon: &Lexicon, link: &Link) -> LinkKey {
    LinkKey::new(link.relation, lexicon.synset_pair(link.pair()))
}

pub(super) fn changed(edits: &[Edit], change: Change) -> impl Iterator<Item = &Edit> + Clone {
    edits.iter().filter(move |edit| edit.change == change)
}

/// The names of [`provenance`]'s values, in a table or an image.
pub(super) const PROVENANCE: [&str; 6] = [
    "status",
    "reviewers",
    "time",
    "method",
    "confidence",
    "note",
];

pub(super) fn provenance(edit: &Edit) -> [String; 6] {
    let status = match edit.change {
        Change::Accepted => "accepted",
        Change::Retracted => "retracted",
        Change::Unreviewed => crate::lmf::UNREVIEWED,
    };
    [
        status.into(),
        edit.reviewers.clone(),
        edit.time.clone(),
        edit.method.clone(),
        edit.confidence
            .map(|c| format!("{c:.3}"))
            .unwrap_or_default(),
        edit.note.clone(),
    ]
}
