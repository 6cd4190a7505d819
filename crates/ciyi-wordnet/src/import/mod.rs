//! Reading lexicons. Each format yields entries, which are then repaired and linked alike.

mod assemble;
mod cwn;
mod examples;
mod graph;
mod links;
mod lmf;
mod pickle;
mod report;
mod source;
mod synsets;
mod table;

use std::path::Path;

use ciyi_base::{Error, Job, ReadOptions, Result, read_text};

pub use report::{Fault, Finding, ImportReport, Treatment};

pub(crate) use links::Structure;
pub(crate) use synsets::cliques;

use crate::{Lexicon, Sense};
use assemble::assemble;
use source::Source;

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
