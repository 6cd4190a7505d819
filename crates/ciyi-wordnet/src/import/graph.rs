//! CwnGraph's image: a pickle of nodes by id, edges by pair of ids, and perhaps metadata.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use ciyi_base::{Error, IoContext, Result};
use foldhash::HashMap;

use super::pickle::{Id, Pickle};
use super::{Entry, Source, check_links, known_identity};
use crate::Relation;
use crate::lmf::UNREVIEWED;

pub(super) fn read(path: &Path) -> Result<Source> {
    let mut bytes = Vec::new();
    ciyi_base::open(path)?.read_to_end(&mut bytes).at(path)?;
    let refuse = |reason: &str| {
        let message = format!("this is no CwnGraph image ({reason}); save it again with CwnGraph");
        Error::in_file(path, message)
    };
    let pickle = Pickle::parse(&bytes).map_err(refuse)?;
    let &[nodes, edges, ref meta @ ..] = pickle.items(pickle.root) else {
        return Err(refuse("it does not hold nodes and edges"));
    };
    let mut graph = Graph::new(&pickle, nodes);
    let edges: Vec<_> = pickle
        .pairs(edges)
        .filter_map(|pair| edge(&pickle, pair))
        .collect();
    for &(from, kind, to) in &edges {
        graph.attach(from, kind, to);
    }
    for &(from, kind, to) in &edges {
        graph.link(from, kind, to);
    }
    if pickle.is_spent() {
        return Err(refuse("it repeats its values far more than a lexicon does"));
    }
    let pairs = graph.synsets.values().map(|members| members.len().pow(2));
    check_links(pairs.sum(), graph.entries.len(), path)?;
    let meta = |key| meta.first().map_or("", |&meta| pickle.field(meta, key));
    let identity = known_identity(meta("ciyi_identity"));
    Ok(Source {
        identity: identity.unwrap_or("cwn"),
        label: identity.map_or("Chinese Wordnet", |_| meta("label")).into(),
        two_sided: true,
        entries: graph.finish(),
    })
}

/// An edge's source, type and target, unless it is only a suggestion.
fn edge<'a>(pickle: &Pickle<'a>, (key, data): (Id, Id)) -> Option<(&'a str, &'a str, &'a str)> {
    let &[from, to] = pickle.items(key) else {
        return None;
    };
    let kind = pickle.field(data, "edge_type");
    (pickle.field(data, "status") != UNREVIEWED).then(|| (pickle.text(from), kind, pickle.text(to)))
}

struct Graph<'a> {
    pickle: &'a Pickle<'a>,
    nodes: HashMap<&'a str, Id>,
    entries: Vec<Entry>,
    /// The entry of each sense, and of each facet's sense.
    owners: HashMap<&'a str, usize>,
    synsets: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Graph<'a> {
    fn new(pickle: &'a Pickle<'a>, nodes: Id) -> Self {
        let mut graph = Self {
            pickle,
            nodes: HashMap::default(),
            entries: Vec::new(),
            owners: HashMap::default(),
            synsets: BTreeMap::new(),
        };
        for (id, node) in pickle.pairs(nodes) {
            let id = pickle.text(id);
            graph.nodes.insert(id, node);
            if pickle.field(node, "node_type") == "sense" {
                graph.owners.insert(id, graph.entries.len());
                graph.entries.push(Entry {
                    id: id.into(),
                    lemma: String::new(),
                    zhuyin: String::new(),
                    pos: pickle.field(node, "pos").into(),
                    definition: pickle.field(node, "def").into(),
                    examples: examples(pickle, node),
                    links: Vec::new(),
                });
            }
        }
        graph
    }

    /// Gives senses their first lemma, their facets and their synsets.
    fn attach(&mut self, from: &'a str, kind: &str, to: &'a str) {
        let (sense, other) = if kind == "has_sense" {
            (to, from)
        } else {
            (from, to)
        };
        let (Some(&owner), Some(&node)) = (self.owners.get(sense), self.nodes.get(other)) else {
            return;
        };
        let entry = &mut self.entries[owner];
        match (kind, self.pickle.field(node, "node_type")) {
            ("has_sense", _) if entry.lemma.is_empty() => {
                entry.lemma = self.pickle.field(node, "lemma").into();
                entry.zhuyin = self.pickle.field(node, "zhuyin").into();
            }
            ("has_facet", "facet") => {
                entry.examples.extend(examples(self.pickle, node));
                self.owners.insert(other, owner);
            }
            ("is_synset", "synset") => self.synsets.entry(other).or_default().push(owner),
            _ => {}
        }
    }

    fn link(&mut self, from: &str, kind: &str, to: &str) {
        let Some(&owner) = self.owners.get(from).filter(|_| kind != "has_facet") else {
            return;
        };
        let target = match self.owners.get(to) {
            Some(&other) => self.entries[other].id.clone(),
            // A synset, perhaps of the English WordNet.
            None if self.nodes.contains_key(to) => return,
            None => to.into(),
        };
        self.entries[owner].links.push((kind.into(), target));
    }

    fn finish(mut self) -> Vec<Entry> {
        for members in self.synsets.values() {
            for &member in members {
                for &other in members.iter().filter(|&&other| other != member) {
                    let link = (
                        Relation::Synonym.name().into(),
                        self.entries[other].id.clone(),
                    );
                    self.entries[member].links.push(link);
                }
            }
        }
        // A sense, its facets and its synset may all say the same.
        for entry in &mut self.entries {
            entry.links.sort_unstable();
            entry.links.dedup();
        }
        self.entries
    }
}

/// A node's examples, which are a list, or one string with a line for each.
fn examples(pickle: &Pickle, node: Id) -> Vec<String> {
    let items = pickle
        .get(node, "examples")
        .map_or(&[][..], |id| pickle.items(id));
    let items = items.iter().map(|&item| pickle.text(item));
    items
        .chain(pickle.field(node, "examples").lines())
        .map(String::from)
        .collect()
}
