//! Makes one `Synset` element of those that accepted synonyms have joined.

use foldhash::{HashMap, HashSet};

use super::editor::Editor;
use super::file::File;
use crate::Synset;
use crate::export::relations::Ids;
use crate::lmf;
use crate::xml::Element;

pub(super) fn merge_synsets<'a>(file: &File<'a>, ids: &Ids, editor: &mut Editor<'a>) {
    // For each synset that has a part in a join, the id of the one that stays.
    let mut successors = HashMap::default();
    for synset in file.edited.lexicon.synsets() {
        let parts = file.parts(synset);
        let [keeper, absorbed @ ..] = parts else {
            continue;
        };
        list_members(file, synset, keeper, ids, editor);
        for part in absorbed {
            editor.remove(part);
            // A synset has one ILI definition at most, which belongs with its ILI id.
            for child in part
                .children
                .iter()
                .filter(|child| child.name != "ILIDefinition")
            {
                editor.adopt(keeper, child);
            }
        }
        if !absorbed.is_empty() {
            successors.extend(parts.iter().map(|part| (part.get("id"), keeper.get("id"))));
        }
    }
    for sense in &file.all_senses {
        if let Some(successor) = successors.get(sense.synset_id()) {
            editor.set_attribute(sense.element, "synset", successor);
        }
    }
    redirect_relations(file, &successors, editor);
}

/// Adds a synset's new members to its list, if it has one.
fn list_members(file: &File, synset: &Synset, keeper: &Element, ids: &Ids, editor: &mut Editor) {
    let mut members = keeper.get("members").to_owned();
    if members.is_empty() {
        return;
    }
    let listed: HashSet<_> = keeper.get("members").split_whitespace().collect();
    for &member in synset.members() {
        let is_new = file
            .sense(member)
            .is_none_or(|sense| sense.synset_id() != keeper.get("id"));
        if is_new && !listed.contains(ids.sense(member)) {
            members.extend([" ", ids.sense(member)]);
        }
    }
    editor.set_attribute(keeper, "members", &members);
}

/// What makes two relations in a file the same.
#[derive(PartialEq, Eq, Hash)]
struct Statement<'a> {
    source: &'a str,
    kind: &'a str,
    subtype: &'a str,
    target: &'a str,
    is_unreviewed: bool,
}

/// Points relations at the synsets that stay, and removes those that a join has made repeats or
/// has put inside one synset.
fn redirect_relations(file: &File, successors: &HashMap<&str, &str>, editor: &mut Editor) {
    let senses = file.all_senses.iter().map(|sense| sense.element);
    let mut seen = HashSet::default();
    for owner in senses.chain(file.all_synsets.iter().copied()) {
        let new_source = successors.get(owner.get("id")).copied();
        for link in owner
            .all("SenseRelation")
            .chain(owner.all("SynsetRelation"))
        {
            let new_target = successors.get(link.get("target")).copied();
            if (new_source.is_none() && new_target.is_none()) || editor.is_removed(link) {
                continue;
            }
            let statement = Statement {
                source: new_source.unwrap_or(owner.get("id")),
                kind: link.get("relType"),
                subtype: link.get("dc:type"),
                target: new_target.unwrap_or(link.get("target")),
                is_unreviewed: lmf::is_unreviewed(link),
            };
            editor.set_attribute(link, "target", statement.target);
            if statement.source == statement.target || !seen.insert(statement) {
                editor.remove(link);
            }
        }
    }
}
