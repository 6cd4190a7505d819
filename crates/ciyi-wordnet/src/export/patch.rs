//! WN-LMF 1.4 for a lexicon that came as WN-LMF: the same bytes, but for the edits.

use std::ops::Range;
use std::path::Path;

use ciyi_base::{Error, Output, Result};
use foldhash::{HashMap, HashSet};

use super::lmf::{definition_element, entry, example_element, pos, synset};
use super::relations::{Node, Relations};
use super::{Key, changed, key};
use crate::check::Problems;
use crate::xml::{self, Document, Element};
use crate::{Change, Edit, Lexicon, lmf};

/// Bytes of the original, and what takes their place.
type Patch = (Range<usize>, String);

pub(super) fn write(
    lexicon: &Lexicon,
    text: &str,
    edits: &[Edit],
    output: &mut Output,
    problems: &mut Problems,
) -> Result<()> {
    let document = xml::parse(text, Path::new("the stored WN-LMF file"))?;
    let mut file = File::new(lexicon, &document.root)?;
    let mut patches = upgrade(&document, text);
    patches.extend(
        file.remove(edits)
            .into_iter()
            .map(|old| (old, String::new())),
    );
    for edit in changed(edits, Change::Accepted).chain(changed(edits, Change::Unreviewed)) {
        let is_there = lexicon
            .related(edit.source, edit.relation)
            .any(|s| s == edit.target);
        if !is_there || file.lost.contains(&file.synset_key(edit)) {
            file.relations.add(edit.into(), problems);
        }
    }
    file.relations.note_implied(edits, problems);
    for &sense in &lexicon.corrected {
        file.correct(lexicon, sense, &mut patches);
    }
    patches.extend(file.additions(lexicon));
    let senses = file.senses.iter().zip(&file.relations.senses);
    let all = senses.chain(file.synsets.iter().zip(&file.relations.synsets));
    patches.extend(all.filter_map(|(element, node)| insert(element, node)));

    patches.sort_by_key(|(old, _)| (old.start, old.end));
    output.put(lmf::HEADER.as_bytes())?;
    let mut done = 0;
    for (old, new) in patches {
        output.put(&text.as_bytes()[done..old.start.max(done)])?;
        output.put(new.as_bytes())?;
        done = old.end.max(done);
    }
    output.put(&text.as_bytes()[done..])
}

/// What 1.4 spells differently from the earlier versions.
fn upgrade(document: &Document, text: &str) -> Vec<Patch> {
    let line = |old: &Range<usize>| {
        let end = old.end + usize::from(text[old.end..].starts_with('\n'));
        (old.start..end, String::new())
    };
    let mut patches: Vec<_> = document.declarations.iter().map(line).collect();
    let root = &document.root;
    if root.get("xmlns:dc") != lmf::DUBLIN_CORE {
        patches.push((
            root.tag.clone(),
            root.tag_with("xmlns:dc", "xmlns:dc", lmf::DUBLIN_CORE),
        ));
    }
    for child in root.children.iter().flat_map(|lexicon| &lexicon.children) {
        if matches!(child.name, "Requires" | "Extends") && child.get("ref").is_empty() {
            patches.push((
                child.tag.clone(),
                child.tag_with("id", "ref", child.get("id")),
            ));
        }
    }
    patches
}

/// Puts a node's new relations where the DTD wants them: after any definition or relation.
fn insert(element: &Element, node: &Node) -> Option<Patch> {
    let new = (!node.elements.is_empty()).then(|| format!("\n{}\n", node.elements.join("\n")))?;
    if element.end == element.tag.end {
        return Some((
            element.end - 2..element.end,
            format!(">{new}</{}>", element.name),
        ));
    }
    let last = element
        .children
        .iter()
        .rfind(|child| child.name.ends_with("Definition") || child.name.ends_with("Relation"));
    let at = last.map_or(element.tag.end, |child| child.end);
    Some((at..at, new))
}

/// The elements of the lexicon's senses, in its order, and of the file's synsets.
struct File<'a> {
    senses: Vec<&'a Element<'a>>,
    synsets: Vec<&'a Element<'a>>,
    relations: Relations<'a>,
    /// The links between synsets that were taken out.
    lost: HashSet<Key>,
}

impl<'a> File<'a> {
    fn new(lexicon: &Lexicon, root: &'a Element<'a>) -> Result<Self> {
        let mut found = vec![None; lexicon.imported];
        for sense in lmf::senses(root) {
            if let Some(index) = lexicon
                .index_of(sense.id())
                .filter(|&index| index < lexicon.imported)
            {
                found[index].get_or_insert(sense.element);
            }
        }
        let synsets: Vec<_> = lmf::synsets(root).collect();
        let index = by_id(&synsets);
        let (mut senses, mut nodes) = (Vec::new(), Vec::new());
        for (element, sense) in found.into_iter().zip(lexicon.senses()) {
            let placed = element.and_then(|e| Some((e, *index.get(e.get("synset"))?)));
            let (element, synset) = placed.ok_or_else(|| {
                Error::Invalid(format!(
                    "the imported file lacks the synset of {}, so it cannot go out as valid \
                     WN-LMF; add the synset and import the file again",
                    sense.id
                ))
            })?;
            senses.push(element);
            nodes.push((Node::new(element.get("id")), synset));
        }
        let node = |&synset: &&'a Element<'a>| {
            // A satellite is an adjective too.
            let pos = synset.get("partOfSpeech");
            (
                Node::new(synset.get("id")),
                if pos == "s" { "a" } else { pos },
            )
        };
        let mut synset_nodes: Vec<_> = synsets.iter().map(node).collect();
        for sense in lexicon.added() {
            nodes.push((Node::new(&sense.id), synset_nodes.len()));
            synset_nodes.push((Node::new(format!("{}.synset", sense.id)), pos(sense)));
        }
        Ok(Self {
            relations: Relations::new(nodes, synset_nodes),
            senses,
            synsets,
            lost: HashSet::default(),
        })
    }

    /// Gives a sense its corrected examples, and a definition of its own.
    fn correct(&mut self, lexicon: &Lexicon, index: usize, patches: &mut Vec<Patch>) {
        let (sense, element, at) = (
            &lexicon.senses()[index],
            self.senses[index],
            self.relations.synset_of[index],
        );
        let (id, synset) = (element.get("id"), self.synsets[at]);
        let is_alone = self
            .relations
            .synset_of
            .iter()
            .filter(|&&other| other == at)
            .count()
            == 1;
        let definition = synset
            .all("Definition")
            .find(|old| old.get("sourceSense") == id)
            .or(synset.all("Definition").find(|_| is_alone));
        let shared = synset
            .all("Example")
            .filter(|old| is_alone && old.text.contains(&sense.lemma));
        patches.extend(
            element
                .all("Example")
                .chain(shared)
                .map(|old| (old.tag.start..old.end, String::new())),
        );
        self.relations.senses[index]
            .elements
            .extend(sense.examples.iter().map(example_element));
        let new = definition_element(id, sense);
        match (definition, synset.all("Definition").last()) {
            (Some(old), _) => patches.push((old.tag.start..old.end, new)),
            (None, Some(last)) => patches.push((last.end..last.end, new)),
            _ if synset.children.is_empty() => self.relations.synsets[at].elements.insert(0, new),
            _ => patches.push((synset.tag.end..synset.tag.end, new)),
        }
    }

    /// The entries and synsets of the senses that people added, around the file's first synset.
    fn additions(&self, lexicon: &Lexicon) -> Option<Patch> {
        let (senses, relations, at) = (
            lexicon.senses(),
            &self.relations,
            self.synsets.first()?.tag.start,
        );
        let added = lexicon.imported..senses.len();
        let place = |index: usize| {
            lexicon
                .senses_of(&senses[index].lemma)
                .partition_point(|&other| other <= index)
        };
        let entries = added
            .clone()
            .map(|index| entry(senses, &[(index, place(index))], relations));
        let synsets = added.map(|index| {
            synset(
                senses,
                &[index],
                &relations.synsets[relations.synset_of[index]],
                relations,
            )
        });
        Some((at..at, entries.chain(synsets).collect()))
    }

    fn synset_key(&self, edit: &Edit) -> Key {
        let of = &self.relations.synset_of;
        key(of[edit.source], edit.relation, of[edit.target])
    }

    /// The elements of retracted links, and of old suggestions that an edit replaces. The links
    /// between synsets that stay are recorded.
    fn remove(&mut self, edits: &[Edit]) -> Vec<Range<usize>> {
        let sense_key = |edit: &Edit| key(edit.source, edit.relation, edit.target);
        let edited: HashSet<_> = edits.iter().map(sense_key).collect();
        let retracted: HashSet<_> = changed(edits, Change::Retracted).map(sense_key).collect();
        let touched: HashSet<_> = edits.iter().map(|edit| self.synset_key(edit)).collect();
        self.lost = changed(edits, Change::Retracted)
            .map(|edit| self.synset_key(edit))
            .collect();
        let mut removed = Vec::new();
        for (link, ends @ (relation, source, target)) in links(&self.senses, "SenseRelation") {
            let is_suggestion = lmf::is_unreviewed(link);
            if retracted.contains(&ends) || is_suggestion && edited.contains(&ends) {
                removed.push(link.tag.start..link.end);
            } else if !is_suggestion {
                // Two other members still stand for the link between these synsets.
                let of = &self.relations.synset_of;
                self.lost.remove(&key(of[source], relation, of[target]));
            }
        }
        for (link, ends @ (relation, source, target)) in links(&self.synsets, "SynsetRelation") {
            let is_suggestion = lmf::is_unreviewed(link);
            if self.lost.contains(&ends) || is_suggestion && touched.contains(&ends) {
                removed.push(link.tag.start..link.end);
            } else {
                self.relations.join(source, relation, target);
            }
        }
        removed
    }
}

fn by_id<'a>(elements: &[&'a Element<'a>]) -> HashMap<&'a str, usize> {
    elements
        .iter()
        .map(|element| element.get("id"))
        .zip(0..)
        .collect()
}

/// The relations among `owners` that ciyi knows, each with its key.
fn links<'a>(owners: &[&'a Element<'a>], name: &'static str) -> Vec<(&'a Element<'a>, Key)> {
    let (index, mut links) = (by_id(owners), Vec::new());
    for (source, owner) in owners.iter().enumerate() {
        links.extend(owner.all(name).filter_map(|link| {
            let target = *index.get(link.get("target"))?;
            Some((link, key(source, lmf::relation(link)?, target)))
        }));
    }
    links
}
