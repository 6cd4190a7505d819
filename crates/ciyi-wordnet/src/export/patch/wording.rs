//! Gives senses their own definitions, examples and tags where their synset's would be wrong.
//!
//! The members of a synset share its definition and examples. So a correction, or a join, could
//! change what an import reads for senses that nobody edited. Those are described in full too.

use foldhash::{HashMap, HashSet};

use super::editor::Editor;
use super::file::File;
use crate::export::lmf::{definition_element, example_element, own_value, pos};
use crate::export::relations::Ids;
use crate::lmf::{FileSense, Gloss};
use crate::xml::Element;
use crate::{Lexicon, Sense, SenseIndex, Synset};

pub(super) fn describe_senses(file: &File, ids: &Ids, editor: &mut Editor) {
    let lexicon = &file.edited.lexicon;
    let rewritten: HashSet<_> = lexicon.corrected().chain(lexicon.added()).collect();
    for synset in lexicon.synsets() {
        let parts = file.parts(synset);
        let has_rewritten = synset
            .members()
            .iter()
            .any(|sense| rewritten.contains(sense));
        if parts.len() > 1 || (has_rewritten && !parts.is_empty()) {
            describe_members(file, synset, &rewritten, ids, editor);
        }
    }
}

fn describe_members(
    file: &File,
    synset: &Synset,
    rewritten: &HashSet<SenseIndex>,
    ids: &Ids,
    editor: &mut Editor,
) {
    let lexicon = &file.edited.lexicon;
    let parts = file.parts(synset);
    let keeper = parts[0];
    let glosses: HashMap<_, _> = parts
        .iter()
        .map(|part| (part.get("id"), Gloss::new(&part.children)))
        .collect();
    let merged = Gloss::new(parts.iter().flat_map(|part| &part.children));
    let members: Vec<_> = (synset.members().iter())
        .filter_map(|&index| Member::new(file, index, &glosses))
        .collect();

    // Whether the definition that members fall back on is no longer the file's.
    let is_fallback_new = match merged.first_definition() {
        Some(first) => members.iter().any(|member| member.rewords(first)),
        None => (synset.members().iter()).any(|&sense| !lexicon[sense].definition.is_empty()),
    };
    for member in &members {
        if rewritten.contains(&member.index) || member.is_misread(&merged, is_fallback_new) {
            member.write_tags(editor);
            member.write_definition(keeper, editor);
            member.write_examples(editor);
        }
    }
    for &added in synset
        .members()
        .iter()
        .filter(|&&sense| file.sense(sense).is_none())
    {
        add_definition(keeper, ids.sense(added), &lexicon[added], editor);
    }
    if members.iter().any(Member::changes_class)
        && keeper.name == "Synset"
        && let Some(pos) = common_pos(lexicon, synset)
    {
        editor.set_attribute(keeper, "partOfSpeech", pos);
    }
}

/// The part of speech of a synset's members, if they agree.
fn common_pos(lexicon: &Lexicon, synset: &Synset) -> Option<&'static str> {
    let first = pos(&lexicon[synset.first()]);
    let all_agree = synset
        .members()
        .iter()
        .all(|&sense| pos(&lexicon[sense]) == first);
    all_agree.then_some(first)
}

fn add_definition(synset: &Element, xml_id: &str, sense: &Sense, editor: &mut Editor) {
    if !sense.definition.is_empty() {
        editor.insert(synset, "Definition", definition_element(xml_id, sense));
    }
}

/// An imported sense in a synset that has changed.
struct Member<'a> {
    index: SenseIndex,
    imported: &'a Sense,
    current: &'a Sense,
    in_file: &'a FileSense<'a>,
    /// Of the synset that the file has it in.
    gloss: &'a Gloss<'a>,
    /// Whether it had that synset to itself.
    was_alone: bool,
}

impl<'a> Member<'a> {
    /// `None` for a sense that people added.
    fn new(file: &'a File, index: SenseIndex, glosses: &'a HashMap<&str, Gloss>) -> Option<Self> {
        let base = file.edited.base;
        let in_file = file.sense(index)?;
        Some(Self {
            index,
            imported: base.as_imported(index)?,
            current: &base[index],
            in_file,
            gloss: &glosses[in_file.synset_id()],
            was_alone: base.synset(index).members().len() == 1,
        })
    }

    /// The definition that is its alone.
    fn definition(&self) -> Option<&'a Element<'a>> {
        if self.was_alone {
            self.gloss.definition(self.in_file)
        } else {
            self.gloss.own_definition(self.in_file)
        }
    }

    fn rewords(&self, definition: &Element) -> bool {
        self.current.definition != self.imported.definition
            && self
                .definition()
                .is_some_and(|own| own.tag == definition.tag)
    }

    fn changes_class(&self) -> bool {
        self.current.class() != self.imported.class()
    }

    /// Whether it would take another definition, or further examples, from the changed synset.
    fn is_misread(&self, merged: &Gloss, is_fallback_new: bool) -> bool {
        let sense = self.in_file;
        let falls_back = sense.own_tags().is_none() && self.gloss.own_definition(sense).is_none();
        let old = self.gloss.definition(sense).map(|element| &element.text);
        let new = merged.definition(sense).map(|element| &element.text);
        (falls_back && is_fallback_new)
            || old != new
            || merged.examples(sense).len() != self.gloss.examples(sense).len()
    }

    fn write_tags(&self, editor: &mut Editor) {
        let sense = self.in_file;
        let tags = own_value(&self.current.pos.join(","), sense.is_in_own_lexicon);
        editor.set_attribute(sense.element, "dc:type", &tags);
        // An entry's part of speech is that of all its senses.
        if self.changes_class()
            && sense.entry.all("Sense").count() == 1
            && let Some(lemma) = sense.lemma
        {
            editor.set_attribute(lemma, "partOfSpeech", pos(self.current));
        }
    }

    fn write_definition(&self, synset: &Element, editor: &mut Editor) {
        let xml_id = self.in_file.xml_id();
        match self.definition() {
            None => add_definition(synset, xml_id, self.current, editor),
            Some(old) if self.rewords(old) && self.current.definition.is_empty() => {
                editor.remove(old);
            }
            Some(old) => {
                editor.set_attribute(old, "sourceSense", xml_id);
                if self.rewords(old) {
                    editor.set_text(old, &self.current.definition);
                }
            }
        }
    }

    fn write_examples(&self, editor: &mut Editor) {
        let element = self.in_file.element;
        let shared = self.gloss.examples(self.in_file);
        if self.current.examples == self.imported.examples {
            for example in shared {
                editor.copy(element, "Example", example);
            }
            return;
        }
        let unshared = shared.into_iter().filter(|_| self.was_alone);
        for old in element.all("Example").chain(unshared) {
            editor.remove(old);
        }
        for example in &self.current.examples {
            editor.insert(element, "Example", example_element(example));
        }
    }
}
