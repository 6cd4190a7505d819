//! Reading lexicons. Each format yields entries, which are then repaired and linked alike.

mod assemble;
mod cwn;
mod examples;
mod report;
mod table;

use std::path::Path;

use ciyi_base::{Error, Job, ReadOptions, Result, read_text};

pub use report::{Fault, Finding, ImportReport, Treatment};

use crate::Lexicon;
use assemble::assemble;

/// A lexicon as its format gives it.
struct Source {
    identity: &'static str,
    label: String,
    /// Whether the format states every link at both of its ends.
    two_sided: bool,
    entries: Vec<Entry>,
}

/// A sense before any repair.
struct Entry {
    id: String,
    lemma: String,
    zhuyin: String,
    pos: String,
    definition: String,
    examples: Vec<String>,
    /// Relation names and target ids.
    links: Vec<(String, String)>,
}

/// Reads the folder of CWN's web export, or a table of senses.
pub fn import(path: &Path, options: ReadOptions, job: &Job) -> Result<(Lexicon, ImportReport)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let source = if path.is_dir() {
        cwn::read(path, options, job)?
    } else if path.exists() && cwn::part_number(&name).is_some() {
        let message = "this is one part of the CWN export; name its folder";
        return Err(Error::in_file(path, message));
    } else {
        table::parse(&read_text(path, options)?, path)?
    };
    job.check()?;
    let (lexicon, report) = assemble(source);
    if lexicon.senses().is_empty() {
        return Err(Error::in_file(
            path,
            "there are no senses here; check the path",
        ));
    }
    Ok((lexicon, report))
}

/// The small, model-written wordnet that is built in.
pub fn sample() -> Lexicon {
    let table = table::parse(
        include_str!("../../data/sample.tsv"),
        Path::new("sample.tsv"),
    );
    let source = Source {
        identity: "sample",
        label: "the sample wordnet (model-written)".into(),
        ..table.expect("the sample is tested")
    };
    assemble(source).0
}
