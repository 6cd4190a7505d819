//! WN-LMF 1.4 for a lexicon that came as WN-LMF: the same bytes, but for the edits.

mod editor;
mod file;
mod joins;
mod links;
mod wording;

use std::path::Path;

use ciyi_base::Result;

use super::edited::Edited;
use super::lmf::Writer;
use super::relations::{Ids, Relations};
use crate::check::Problems;
use crate::lmf;
use crate::xml::{self, Element};
use editor::Editor;
use file::File;

/// The original file with the edits made to it.
pub(super) fn apply(original: &str, edited: &Edited, problems: &mut Problems) -> Result<String> {
    let document = xml::parse(original, Path::new("the stored WN-LMF file"))?;
    let file = File::new(&document.root, edited)?;
    let ids = file.ids();
    let mut editor = Editor::new(original);
    upgrade(&document.root, &mut editor);
    // First, so that a relation that stays is not taken for a repeat of one that goes.
    links::remove_outdated(&file, &mut editor);
    joins::merge_synsets(&file, &ids, &mut editor);
    wording::describe_senses(&file, &ids, &mut editor);
    let relations = links::new_relations(&file, &ids, problems);
    insert_new(&file, &ids, &relations, &mut editor);
    Ok(editor.finish(&document, lmf::HEADER))
}

/// What 1.4 spells differently from the earlier versions.
fn upgrade(root: &Element, editor: &mut Editor) {
    editor.set_attribute(root, "xmlns:dc", lmf::DUBLIN_CORE);
    for child in root.children.iter().flat_map(|lexicon| &lexicon.children) {
        if matches!(child.name, "Requires" | "Extends") && child.get("ref").is_empty() {
            editor.set_attribute(child, "ref", child.get("id"));
            editor.remove_attribute(child, "id");
        }
    }
}

/// Adds the new relations, and the senses and synsets that people added.
fn insert_new(file: &File, ids: &Ids, relations: &Relations, editor: &mut Editor) {
    let lexicon = &file.edited.lexicon;
    let writer = Writer {
        lexicon,
        ids,
        relations,
        is_own_lexicon: lmf::is_own(file.first_lexicon),
        numbers_senses: false,
    };
    for index in lexicon.indexes() {
        let Some(sense) = file.sense(index) else {
            editor.insert(file.first_lexicon, "LexicalEntry", writer.entry(&[index]));
            continue;
        };
        for relation in relations.of_sense(index) {
            editor.insert(sense.element, "SenseRelation", relation.clone());
        }
    }
    for synset in lexicon.synsets() {
        let Some(element) = file.parts(synset).first() else {
            editor.insert(file.first_lexicon, "Synset", writer.synset(synset));
            continue;
        };
        for relation in relations.of_synset(synset) {
            editor.insert(element, "SynsetRelation", relation.clone());
        }
    }
}
