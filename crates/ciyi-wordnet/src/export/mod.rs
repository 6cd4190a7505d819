//! Writing a lexicon, with the edits made to it.

pub(crate) mod graph {
    pub const IDENTITY: &str = "ciyi_identity";
    pub const DECLARES_SYNSETS: &str = "ciyi_synsets";
    pub const FURTHER_TYPES: &str = "ciyi_further_types";
}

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
    pub fn export(&self, _: &[Edit], _: Format, _: Output) -> Result<ExportReport> {
        Err(Error::Invalid("exports do not handle synsets yet".into()))
    }
}
