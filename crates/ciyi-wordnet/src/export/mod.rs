//! Writing a lexicon, with the edits made to it.

mod edited;
pub(crate) mod graph;
mod lmf;
mod patch;
mod relations;
mod table;

use std::path::Path;

use ciyi_base::{Error, Output, Result};
use serde::Serialize;

use self::edited::{Edited, changed};
use crate::check::{Problem, Problems};
use crate::{Change, Edit, Lexicon};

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
