//! Takes relations out of a file, and finds those that it is to get.

use foldhash::HashSet;

use super::editor::Editor;
use super::file::File;
use crate::check::Problems;
use crate::export::edited::{Outgoing, changed, synset_key};
use crate::export::relations::{Ids, Relations};
use crate::link::LinkKey;
use crate::xml::Element;
use crate::{Change, Edit, Lexicon, Link, Relation, Scope, SensePair, lmf};

/// A relation element, and the link that it makes between imported senses.
struct FileLink<'a> {
    element: &'a Element<'a>,
    link: Link,
}

fn file_links<'a>(file: &File<'a>) -> Vec<FileLink<'a>> {
    let mut links = Vec::new();
    let mut add = |element: &'a Element<'a>, source, target, scope| {
        if let (Some(relation), Some(source), Some(target)) =
            (lmf::relation(element), source, target)
            && source != target
        {
            let link = Link::new(relation, SensePair::new(source, target));
            let link = Link { scope, ..link };
            links.push(FileLink { element, link });
        }
    };
    for sense in &file.all_senses {
        let source = file.sense_with_id(sense.xml_id());
        let own_synset = file.first_member_of(sense.synset_id());
        for element in sense.element.all("SenseRelation") {
            let target = element.get("target");
            add(element, source, file.sense_with_id(target), Scope::Senses);
            add(
                element,
                own_synset,
                file.first_member_of(target),
                Scope::Synsets,
            );
        }
    }
    for synset in &file.all_synsets {
        let source = file.first_member_of(synset.get("id"));
        for element in synset.all("SynsetRelation") {
            let target = file.first_member_of(element.get("target"));
            add(element, source, target, Scope::Synsets);
        }
    }
    links
}

/// Removes the elements of retracted links, and old suggestions that an edit replaces.
pub(super) fn remove_outdated(file: &File, editor: &mut Editor) {
    let edited = file.edited;
    let as_link = |edit: &Edit| Link::new(edit.relation, edit.pair);
    let retracted = changed(edited.edits, Change::Retracted).map(as_link);
    let between_senses: HashSet<_> = retracted.clone().map(|link| link.key()).collect();
    let mut between_synsets: HashSet<_> = retracted.map(|l| synset_key(edited.base, &l)).collect();
    for link in edited.lexicon.links() {
        // Two other members still stand for the link between these synsets.
        between_synsets.remove(&synset_key(edited.base, link));
    }
    let joined_key = |link: &Link| synset_key(&edited.lexicon, link);
    let touched: HashSet<_> = edited
        .edits
        .iter()
        .map(|e| joined_key(&as_link(e)))
        .collect();

    for FileLink { element, link } in file_links(file) {
        let is_outdated = match link.scope {
            _ if lmf::is_unreviewed(element) => touched.contains(&joined_key(&link)),
            Scope::Senses => between_senses.contains(&link.key()),
            Scope::Synsets => {
                between_synsets.contains(&link.key()) || is_inside(&edited.lexicon, &link)
            }
        };
        if is_outdated {
            editor.remove(element);
        }
    }
}

/// The relations for new links, and for imported ones that a join has put inside a synset.
pub(super) fn new_relations<'a>(
    file: &File<'a>,
    ids: &'a Ids,
    problems: &mut Problems,
) -> Relations<'a> {
    let edited = file.edited;
    let lexicon = &edited.lexicon;
    let mut relations = Relations::new(lexicon, ids);
    let between_senses: HashSet<_> = file_links(file)
        .into_iter()
        .filter(|old| old.link.scope == Scope::Senses && !lmf::is_unreviewed(old.element))
        .map(|old| old.link.key())
        .collect();
    let mut written = HashSet::<LinkKey>::default();
    for &link in lexicon.links() {
        let is_between_senses = between_senses.contains(&link.key());
        if !is_inside(lexicon, &link) {
            if link.is_between_synsets() {
                relations.record(&link);
            }
        } else if !is_between_senses {
            relations.add(Outgoing { link, edit: None }, problems);
        }
        if is_between_senses || link.relation != Relation::Synonym {
            written.insert(link.key());
        }
    }
    for change in [Change::Accepted, Change::Unreviewed] {
        for outgoing in edited.new_links(change) {
            let link = outgoing.link;
            // A sense relation would narrow the link that the file has between these synsets.
            let is_implied = link.relation == Relation::Hypernym
                && !is_inside(lexicon, &link)
                && lexicon.has_hypernym(link.pair());
            if !is_implied && written.insert(link.key()) {
                relations.add(outgoing, problems);
            }
        }
    }
    relations
}

fn is_inside(lexicon: &Lexicon, link: &Link) -> bool {
    lexicon.share_a_synset(link.source, link.target)
}
