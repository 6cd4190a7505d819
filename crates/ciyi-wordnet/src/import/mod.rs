//! Reading lexicons. Each format yields entries, which are then repaired and linked alike.

mod assemble;
mod cwn;
mod examples;
mod graph;
mod links;
mod lmf;
mod pickle;
mod report;
mod synsets;
mod table;

use std::path::Path;

use ciyi_base::{Error, Job, ReadOptions, Result, read_text};
use foldhash::HashMap;

pub use report::{Fault, Finding, ImportReport, Treatment};

pub(crate) use assemble::Structure;
pub(crate) use synsets::cliques;

use crate::{Lexicon, Sense};
use assemble::assemble;

/// A lexicon as its format gives it.
struct Source {
    identity: &'static str,
    label: String,
    /// Whether the format states every link at both of its ends.
    two_sided: bool,
    /// Whether senses outside any declared synset are grouped by their synonym links.
    infers_synsets: bool,
    entries: Vec<Entry>,
    /// The links of each declared synset that has any, by its id.
    synset_links: HashMap<String, Vec<RawLink>>,
}

/// A sense before any repair.
#[derive(Default)]
struct Entry {
    id: String,
    lemma: String,
    zhuyin: String,
    pos: String,
    definition: String,
    examples: Vec<String>,
    /// The id of the synset that the file puts it in.
    synset: Option<String>,
    links: Vec<RawLink>,
}

/// A link as one of its ends states it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RawLink {
    /// The relation's name, which may be unknown.
    relation: String,
    /// The id of a sense, or of a synset if a synset states it.
    target: String,
}

impl RawLink {
    fn new(relation: &str, target: &str) -> Self {
        Self {
            relation: relation.into(),
            target: target.into(),
        }
    }
}

/// The identity that one of ciyi's own exports names.
fn known_identity(name: &str) -> Option<&'static str> {
    ["cwn", "table", "sample", "wn-lmf"]
        .into_iter()
        .find(|&known| known == name)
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
    if lexicon.sense_count() == 0 {
        return Err(Error::in_file(
            path,
            "there are no senses here; check the path",
        ));
    }
    Ok((lexicon, report))
}

/// The synsets and links that a WN-LMF file gives to senses that were imported from it.
pub(crate) fn structure_of_lmf(text: &str, path: &Path, senses: &[Sense]) -> Result<Structure> {
    let source = lmf::parse(text, path)?;
    Ok(Structure::new(&source, senses, &mut Default::default()))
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
