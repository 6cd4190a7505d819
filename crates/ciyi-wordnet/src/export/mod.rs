//! Writing a lexicon, with the edits made to it.

mod graph;
mod lmf;
mod patch;
mod relations;
mod synsets;
mod table;

use std::path::Path;

use ciyi_base::{Error, Output, Result};
use foldhash::HashSet;
use serde::Serialize;

use crate::check::{Problem, Problems};
use crate::{Change, Edit, Lexicon, Relation};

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
    /// Writes this lexicon, which must be as it was imported, with `edits` made to it.
    pub fn export(
        &self,
        edits: &[Edit],
        format: Format,
        mut output: Output,
    ) -> Result<ExportReport> {
        let mut problems = Problems::new(self);
        match (format, self.original.as_deref()) {
            (Format::WnLmf, Some(xml)) => {
                patch::write(self, xml, edits, &mut output, &mut problems)?
            }
            (Format::WnLmf, None) => lmf::write(self, edits, &mut output, &mut problems)?,
            (Format::Csv, _) => output.put(&table::csv(self, edits))?,
            (Format::Tsv, _) => output.put(&table::tsv(self, edits))?,
            (Format::Pyobj, _) => output.put(&graph::image(self, edits, &mut problems))?,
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

/// A link on its way out, with its provenance if it is new.
#[derive(Clone, Copy)]
struct Outgoing<'a> {
    source: usize,
    relation: Relation,
    target: usize,
    edit: Option<&'a Edit>,
}

impl<'a> From<&'a Edit> for Outgoing<'a> {
    fn from(edit: &'a Edit) -> Self {
        Self {
            source: edit.source,
            relation: edit.relation,
            target: edit.target,
            edit: Some(edit),
        }
    }
}

/// Names a link, from whichever end it is seen.
type Key = (Relation, usize, usize);

fn key(source: usize, relation: Relation, target: usize) -> Key {
    (relation, source, target).min((relation.inverse(), target, source))
}

fn changed(edits: &[Edit], change: Change) -> impl Iterator<Item = &Edit> {
    edits.iter().filter(move |edit| edit.change == change)
}

/// Every link once. Where two clash the earlier wins: accepted, then imported, then unreviewed.
fn outgoing<'a>(lexicon: &Lexicon, edits: &'a [Edit]) -> Vec<Outgoing<'a>> {
    let retracted = changed(edits, Change::Retracted);
    let mut seen: HashSet<_> = retracted
        .map(|e| key(e.source, e.relation, e.target))
        .collect();
    let imported = lexicon.links().iter().map(|link| Outgoing {
        source: link.source,
        relation: link.relation,
        target: link.target,
        edit: None,
    });
    let new = |change| changed(edits, change).map(Outgoing::from);
    let all = new(Change::Accepted)
        .chain(imported)
        .chain(new(Change::Unreviewed));
    all.filter(|l| seen.insert(key(l.source, l.relation, l.target)))
        .collect()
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
