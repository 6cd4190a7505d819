//! A table with one sense in each row, for people with a dictionary of their own.

use std::path::Path;

use ciyi_base::{Columns, Error, Result, Row};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::source::{Entry, RawLink, Source};

const COLUMNS: Columns<9> = Columns {
    names: [
        "id",
        "lemma",
        "zhuyin",
        "pos",
        "definition",
        "examples",
        "hypernym",
        "synonym",
        "antonym",
    ],
    required: &["lemma", "definition"],
    header_optional: false,
};

pub(super) fn parse(text: &str, path: &Path) -> Result<Source> {
    let mut entries = Vec::new();
    let mut lines = HashMap::default();
    for Row { line, cells } in COLUMNS.parse(text, path)? {
        let [id, lemma, zhuyin, pos, definition, examples, targets @ ..] = cells;
        if lemma.is_empty() {
            let message = "the row has no lemma; fill it in or remove the row";
            return Err(Error::at_line(path, line, message));
        }
        let id = if id.is_empty() {
            make_id(&lemma, &definition)
        } else {
            id
        };
        if let Some(first) = lines.insert(id.clone(), line) {
            let message = format!("the sense {id} is on line {first} too; give each its own id");
            return Err(Error::at_line(path, line, message));
        }
        let mut links = Vec::new();
        for (&relation, ids) in COLUMNS.names.iter().rev().zip(targets.iter().rev()) {
            links.extend(ids.split_whitespace().map(|id| RawLink::new(relation, id)));
        }
        let examples = examples.replace(['\u{A0}', '\u{3000}'], " ");
        let examples = examples.split(" | ").filter(|example| !example.is_empty());
        entries.push(Entry {
            id,
            lemma,
            zhuyin,
            pos,
            definition,
            examples: examples.map(String::from).collect(),
            synset: None,
            links,
        });
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Source {
        // Not the file's name, which often changes from one edition to the next.
        identity: "table",
        label: format!("the table {name}"),
        two_sided: false,
        infers_synsets: true,
        entries,
        synset_links: HashMap::default(),
    })
}

/// An id that stays with its sense when rows are added or moved.
fn make_id(lemma: &str, definition: &str) -> String {
    format!("{lemma}-{:08x}", xxh3_64(definition.as_bytes()) as u32)
}
