//! Reading lexicons. Each format yields entries, which are then repaired and linked alike.

mod assemble;
mod cwn;
mod examples;
mod graph;
mod lmf;
mod pickle;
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

/// The identity that one of ciyi's own exports names.
fn known_identity(name: &str) -> Option<&'static str> {
    ["cwn", "table", "sample", "wn-lmf"]
        .into_iter()
        .find(|&known| known == name)
}

/// Refuses synsets so large that linking their members would exhaust the memory.
fn check_links(links: usize, senses: usize, path: &Path) -> Result<()> {
    if links > 1_000_000 + 100 * senses {
        let message = "its synsets are too large to link their members; divide the largest";
        return Err(Error::in_file(path, message));
    }
    Ok(())
}

/// Reads the folder of CWN's web export, WN-LMF, a CwnGraph image or a table of senses.
pub fn import(path: &Path, options: ReadOptions, job: &Job) -> Result<(Lexicon, ImportReport)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut original = None;
    let source = if path.is_dir() {
        cwn::read(path, options, job)?
    } else if path.exists() && cwn::part_number(&name).is_some() {
        let message = "this is one part of the CWN export; name its folder";
        return Err(Error::in_file(path, message));
    } else if name
        .to_lowercase()
        .split('.')
        .skip(1)
        .any(|part| part == "pyobj")
    {
        graph::read(path)?
    } else {
        let text = read_text(path, options)?;
        if text.trim_start().starts_with('<') {
            lmf::parse(original.insert(text), path)?
        } else {
            table::parse(&text, path)?
        }
    };
    job.check()?;
    let (mut lexicon, report) = assemble(source);
    lexicon.original = original.map(Into::into);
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
