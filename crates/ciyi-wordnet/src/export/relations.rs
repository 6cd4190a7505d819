//! Turns links between senses into WN-LMF's relations between senses and between synsets.

use foldhash::HashSet;

use super::{Key, Outgoing, changed, key, provenance};
use crate::check::{Code, Problems};
use crate::xml::attributes;
use crate::{Change, Edit, Relation, lmf};

/// A sense or a synset, and the relation elements that it is to get.
pub(super) struct Node {
    pub id: String,
    pub elements: Vec<String>,
}

impl Node {
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            elements: Vec::new(),
        }
    }
}

pub(super) struct Relations<'a> {
    pub senses: Vec<Node>,
    pub synsets: Vec<Node>,
    /// The synset of each sense.
    pub synset_of: Vec<usize>,
    pos: Vec<&'a str>,
    sizes: Vec<usize>,
    joined: HashSet<Key>,
    hypernyms: Vec<Vec<usize>>,
}

impl<'a> Relations<'a> {
    /// Takes each sense with the index of its synset, and each synset with its part of speech.
    pub fn new(senses: Vec<(Node, usize)>, synsets: Vec<(Node, &'a str)>) -> Self {
        let (senses, synset_of): (_, Vec<usize>) = senses.into_iter().unzip();
        let (synsets, pos): (_, Vec<_>) = synsets.into_iter().unzip();
        let mut sizes = vec![0; pos.len()];
        synset_of.iter().for_each(|&synset| sizes[synset] += 1);
        Self {
            hypernyms: vec![Vec::new(); pos.len()],
            joined: HashSet::default(),
            senses,
            synsets,
            synset_of,
            pos,
            sizes,
        }
    }

    /// Records a link between synsets. False if it is there already.
    pub fn join(&mut self, source: usize, relation: Relation, target: usize) -> bool {
        let link @ (relation, source, target) = key(source, relation, target);
        let is_new = self.joined.insert(link);
        if is_new && relation == Relation::Hypernym {
            self.hypernyms[source].push(target);
        }
        is_new
    }

    /// Whether the synsets of a link's senses have that link.
    pub fn implies(&self, edit: &Edit) -> bool {
        let (source, target) = (self.synset_of[edit.source], self.synset_of[edit.target]);
        self.joined.contains(&key(source, edit.relation, target))
    }

    /// Adds a link and its reverse.
    pub fn add(&mut self, link: Outgoing, problems: &mut Problems) {
        let (source, target) = (self.synset_of[link.source], self.synset_of[link.target]);
        let names = [
            "status",
            "dc:contributor",
            "dc:date",
            "dc:source",
            "confidenceScore",
            "note",
        ];
        let values = link.edit.map(provenance).unwrap_or_default();
        let pairs: Vec<_> = names
            .into_iter()
            .zip(values.iter().map(String::as_str))
            .collect();
        let origin = attributes(&pairs);
        match link.relation {
            Relation::Synonym if source != target => {
                problems.note(Code::SynonymsApart, &[link.source, link.target]);
            }
            Relation::Synonym if link.edit.is_none() => return,
            Relation::Hypernym | Relation::Holonym => {
                if let Some(code) = self.obstacle(source, link.relation, target) {
                    problems.note(code, &[link.source, link.target]);
                } else {
                    if self.join(source, link.relation, target) {
                        put(
                            &mut self.synsets,
                            source,
                            link.relation,
                            target,
                            |relation, id| {
                                let kind =
                                    attributes(&[("relType", relation.name()), ("target", id)]);
                                format!("<SynsetRelation{kind}{origin}/>")
                            },
                        );
                    }
                    // Between larger synsets, a sense relation says which members were linked.
                    if self.sizes[source] == 1 && self.sizes[target] == 1 {
                        return;
                    }
                }
            }
            _ => {}
        }
        put(
            &mut self.senses,
            link.source,
            link.relation,
            link.target,
            |relation, id| {
                let kind = lmf::sense_type(relation);
                let name = if kind == "other" { relation.name() } else { "" };
                let kind = attributes(&[("relType", kind), ("dc:type", name), ("target", id)]);
                format!("<SenseRelation{kind}{origin}/>")
            },
        );
    }

    /// Reports retracted links that a link between other members of their synsets still implies.
    pub fn note_implied(&self, edits: &[Edit], problems: &mut Problems) {
        for edit in changed(edits, Change::Retracted).filter(|edit| self.implies(edit)) {
            problems.note(Code::StillImplied, &[edit.source, edit.target]);
        }
    }

    fn obstacle(&self, source: usize, relation: Relation, target: usize) -> Option<Code> {
        match relation {
            _ if source == target => Some(Code::InsideSynset),
            Relation::Hypernym if self.pos[source] != self.pos[target] => Some(Code::AcrossPos),
            Relation::Hypernym if self.is_above(source, target) => Some(Code::Cycle),
            _ => None,
        }
    }

    fn is_above(&self, upper: usize, lower: usize) -> bool {
        let (mut stack, mut seen) = (vec![lower], HashSet::default());
        while let Some(synset) = stack.pop() {
            stack.extend(self.hypernyms[synset].iter().filter(|&&up| seen.insert(up)));
        }
        seen.contains(&upper)
    }
}

/// Gives each end of a link its element.
fn put(
    nodes: &mut [Node],
    source: usize,
    relation: Relation,
    target: usize,
    element: impl Fn(Relation, &str) -> String,
) {
    for (from, relation, to) in [
        (source, relation, target),
        (target, relation.inverse(), source),
    ] {
        let element = element(relation, &nodes[to].id);
        nodes[from].elements.push(element);
    }
}
