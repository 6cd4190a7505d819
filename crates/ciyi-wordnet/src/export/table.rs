//! The new links as a table.

use ciyi_base::spreadsheet;

use super::edited::{PROVENANCE, provenance};
use crate::{Change, Edit, Lexicon, Sense};

const COLUMNS: [&str; 7] = [
    "source_id",
    "source",
    "source_definition",
    "relation",
    "target_id",
    "target",
    "target_definition",
];

pub(super) fn csv(lexicon: &Lexicon, edits: &[Edit]) -> Vec<u8> {
    let row = |edit: &Edit| {
        let mut row = Vec::from(cells(&lexicon[edit.pair.source]));
        row.push(edit.relation.name().into());
        row.extend(cells(&lexicon[edit.pair.target]));
        row.extend(provenance(edit));
        row
    };
    let header = COLUMNS
        .into_iter()
        .chain(PROVENANCE)
        .map(String::from)
        .collect();
    let new = edits.iter().filter(|edit| edit.change != Change::Retracted);
    spreadsheet(std::iter::once(header).chain(new.map(row)))
}

fn cells(sense: &Sense) -> [String; 3] {
    [&sense.id, &sense.lemma, &sense.definition].map(String::clone)
}

/// Made from the CSV, so that its cells are as safe.
pub(super) fn tsv(lexicon: &Lexicon, edits: &[Edit]) -> Vec<u8> {
    let commas = csv(lexicon, edits);
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(&*commas);
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b'\t')
        .from_writer(Vec::from("\u{FEFF}"));
    for row in reader.into_records().flatten() {
        writer.write_record(&row).expect("rows are equally long");
    }
    writer.into_inner().expect("writing to memory")
}
