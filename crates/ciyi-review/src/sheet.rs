//! Verdicts filled in on a spreadsheet.

use std::path::Path;

use ciyi_base::{Columns, Error, ReadOptions, Result, Row, read_text};
use ciyi_wordnet::Lexicon;

use crate::Proposal;

/// The columns of a sheet that are read back.
pub const SHEET_COLUMNS: [&str; 7] = [
    "verdict",
    "note",
    "word",
    "head",
    "hyponym",
    "hypernym",
    "confidence",
];

/// The rows that have a verdict.
pub fn read_sheet(path: &Path, options: ReadOptions, lexicon: &Lexicon) -> Result<Vec<Proposal>> {
    let columns = Columns {
        names: SHEET_COLUMNS,
        required: &["verdict", "hyponym", "hypernym"],
        header_optional: false,
    };
    let proposal = |Row { line, cells }| {
        let [verdict, note, word, head, hyponym, hypernym, confidence]: [String; 7] = cells;
        let sense = |id: &str, lemma: &str| {
            let advice = format!(
                "no sense {id} of {lemma} is in this wordnet; mend the id, or clear the verdict"
            );
            find_id(lexicon, id, lemma).ok_or_else(|| Error::at_line(path, line, advice))
        };
        Ok(Proposal {
            verdict: verdict
                .parse()
                .map_err(|advice| Error::at_line(path, line, advice))?,
            hyponym: sense(&hyponym, &word)?,
            hypernym: sense(&hypernym, &head)?,
            method: "sheet".into(),
            confidence: confidence.replace(',', ".").parse().ok(),
            note,
        })
    };
    let rows = columns.parse(&read_text(path, options)?, path)?.into_iter();
    rows.filter(|row| !row.cells[0].is_empty())
        .map(proposal)
        .collect()
}

/// Excel reads an id as a number, and drops its leading zeros. The id must be the only one that
/// could have become this, and belong to the lemma beside it, if there is one.
fn find_id(lexicon: &Lexicon, cell: &str, lemma: &str) -> Option<String> {
    let (id, lemma) = (
        cell.trim_start_matches('\''),
        lemma.trim_start_matches('\''),
    );
    let id = id
        .strip_suffix(".0")
        .filter(|_| lexicon.sense(id).is_none())
        .unwrap_or(id);
    let padded = (0..8).filter_map(|zeros| lexicon.sense(&format!("{}{id}", "0".repeat(zeros))));
    match padded
        .filter(|sense| lemma.is_empty() || sense.lemma == lemma)
        .collect::<Vec<_>>()[..]
    {
        [only] => Some(only.id.clone()),
        _ => None,
    }
}
