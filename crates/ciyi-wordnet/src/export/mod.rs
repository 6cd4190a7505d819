//! Writing a lexicon, with the edits made to it.

pub(crate) mod graph;
mod lmf;
mod patch;
mod relations;
mod table;

use std::path::Path;

use ciyi_base::{Error, Output, Result};
use foldhash::HashSet;
use serde::Serialize;

use crate::check::{Problem, Problems};
use crate::link::LinkKey;
use crate::{Change, Edit, Lexicon, Link, Relation};

/// A format that a lexicon can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// WN-LMF 1.4.
    WnLmf,
    /// The new links, divided by commas.
    Csv,
    /// The new links, divided by tabs.
    Tsv,
    /// An image for CwnGraph.
    Pyobj,
}

impl Format {
    /// The format that a file's extension names. `-` is WN-LMF.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            _ if path == Path::new("-") => Ok(Self::WnLmf),
            Some("xml") => Ok(Self::WnLmf),
            Some("csv") => Ok(Self::Csv),
            Some("tsv") => Ok(Self::Tsv),
            Some("pyobj") => Ok(Self::Pyobj),
            _ => {
                let message = "the name gives no format; end it in .xml, .csv, .tsv or .pyobj";
                Err(Error::in_file(path, message))
            }
        }
    }
}

/// What an export wrote.
#[derive(Clone, Debug, Serialize)]
pub struct ExportReport {
    /// The format.
    pub format: Format,
    /// How many accepted links there were.
    pub accepted: usize,
    /// How many retracted ones.
    pub retracted: usize,
    /// How many unreviewed ones.
    pub unreviewed: usize,
    /// The links that the format could not hold as they are.
    pub problems: Vec<Problem>,
}

impl Lexicon {
    /// Writes this lexicon with `edits` made to it. Its senses may have been added or corrected,
    /// but its synsets and links must be as they were imported.
    pub fn export(
        &self,
        edits: &[Edit],
        format: Format,
        mut output: Output,
    ) -> Result<ExportReport> {
        let mut problems = Problems::new(self);
        let edited = Edited::new(self, edits);
        match (format, self.original.as_deref()) {
            (Format::WnLmf, Some(xml)) => {
                output.put(patch::apply(xml, &edited, &mut problems)?.as_bytes())?
            }
            (Format::WnLmf, None) => lmf::write(&edited, &mut output, &mut problems)?,
            (Format::Csv, _) => output.put(&table::csv(self, edits))?,
            (Format::Tsv, _) => output.put(&table::tsv(self, edits))?,
            (Format::Pyobj, _) => output.put(&graph::image(&edited, &mut problems))?,
        }
        output.finish()?;
        Ok(ExportReport {
            format,
            accepted: changed(edits, Change::Accepted).count(),
            retracted: changed(edits, Change::Retracted).count(),
            unreviewed: changed(edits, Change::Unreviewed).count(),
            problems: problems.finish(),
        })
    }
}

/// A lexicon with its edits.
struct Edited<'a> {
    /// The lexicon without them.
    base: &'a Lexicon,
    edits: &'a [Edit],
    /// The base with its synsets joined and its retracted links gone, but without new links.
    lexicon: Lexicon,
}

impl<'a> Edited<'a> {
    fn new(base: &'a Lexicon, edits: &'a [Edit]) -> Self {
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
    fn new_links(&self, change: Change) -> impl Iterator<Item = Outgoing<'a>> + use<'a> {
        changed(self.edits, change).map(|edit| Outgoing {
            link: Link::new(edit.relation, edit.pair),
            edit: Some(edit),
        })
    }

    /// Every link once. Where two clash the earlier wins: accepted, imported, then unreviewed.
    fn links(&self) -> impl Iterator<Item = Outgoing<'a>> {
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
struct Outgoing<'a> {
    link: Link,
    edit: Option<&'a Edit>,
}

/// What all links of one relation between two synsets have in common.
fn synset_key(lexicon: &Lexicon, link: &Link) -> LinkKey {
    LinkKey::new(link.relation, lexicon.synset_pair(link.pair()))
}

fn changed(edits: &[Edit], change: Change) -> impl Iterator<Item = &Edit> + Clone {
    edits.iter().filter(move |edit| edit.change == change)
}

/// The names of [`provenance`]'s values, in a table or an image.
const PROVENANCE: [&str; 6] = [
    "status",
    "reviewers",
    "time",
    "method",
    "confidence",
    "note",
];

fn provenance(edit: &Edit) -> [String; 6] {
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
