//! CwnGraph's image: a pickle of nodes by id, edges by pair of ids, and perhaps metadata.

use std::io::Read;
use std::path::Path;

use ciyi_base::{Error, IoContext, Result};
use foldhash::HashMap;

use super::pickle::{Id, Pickle};
use super::source::{Entry, RawLink, Source, known_identity};
use crate::Relation;
use crate::export::graph::{DECLARES_SYNSETS, FURTHER_TYPES, IDENTITY};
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
        .flat_map(|(key, data)| Edge::all(&pickle, key, data))
        .collect();
    for edge in &edges {
        graph.attach(edge);
    }
    for edge in &edges {
        graph.link(edge);
    }
    if pickle.is_spent() {
        return Err(refuse("it repeats its values far more than a lexicon does"));
    }
    // A sense and its facets may say the same.
    for entry in &mut graph.entries {
        entry.links.sort_unstable();
        entry.links.dedup();
    }
    let meta = |key| meta.first().map_or("", |&meta| pickle.field(meta, key));
    let identity = known_identity(meta(IDENTITY));
    Ok(Source {
        identity: identity.unwrap_or("cwn"),
        label: identity.map_or("Chinese Wordnet", |_| meta("label")).into(),
        two_sided: true,
        infers_synsets: meta(DECLARES_SYNSETS).is_empty(),
        entries: graph.entries,
        synset_links: graph.synset_links,
    })
}

struct Edge<'a> {
    from: &'a str,
    kind: &'a str,
    to: &'a str,
}

impl<'a> Edge<'a> {
    /// The edges under one pair of ids, unless they are only suggestions.
    fn all(pickle: &Pickle<'a>, key: Id, data: Id) -> Vec<Self> {
        let &[from, to] = pickle.items(key) else {
            return Vec::new();
        };
        if pickle.field(data, "status") == UNREVIEWED {
            return Vec::new();
        }
        let further = pickle.field(data, FURTHER_TYPES).split_whitespace();
        let kinds = std::iter::once(pickle.field(data, "edge_type"));
        let edge = |kind| Self {
            from: pickle.text(from),
            kind,
            to: pickle.text(to),
        };
        let kinds = kinds.chain(further.take(Relation::ALL.len()));
        kinds.map(edge).collect()
    }
}

struct Graph<'a> {
    pickle: &'a Pickle<'a>,
    nodes: HashMap<&'a str, Id>,
    entries: Vec<Entry>,
    /// The entry of each sense, and of each facet's sense.
    owners: HashMap<&'a str, usize>,
    /// The entry of the first member of each synset that has one.
    first_members: HashMap<&'a str, usize>,
    synset_links: HashMap<String, Vec<RawLink>>,
}

impl<'a> Graph<'a> {
    fn new(pickle: &'a Pickle<'a>, nodes: Id) -> Self {
        let mut graph = Self {
            pickle,
            nodes: HashMap::default(),
            entries: Vec::new(),
            owners: HashMap::default(),
            first_members: HashMap::default(),
            synset_links: HashMap::default(),
        };
        for (id, node) in pickle.pairs(nodes) {
            let id = pickle.text(id);
            graph.nodes.insert(id, node);
            if pickle.field(node, "node_type") == "sense" {
                graph.owners.insert(id, graph.entries.len());
                graph.entries.push(Entry {
                    id: id.into(),
                    pos: pickle.field(node, "pos").into(),
                    definition: pickle.field(node, "def").into(),
                    examples: examples(pickle, node),
                    ..Entry::default()
                });
            }
        }
        graph
    }

    /// Gives senses their first lemma, their facets and their synsets.
    fn attach(&mut self, &Edge { from, kind, to }: &Edge<'a>) {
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
            ("is_synset", "synset") if entry.synset.is_none() => {
                entry.synset = Some(other.into());
                self.first_members.entry(other).or_insert(owner);
            }
            _ => {}
        }
    }

    fn link(&mut self, &Edge { from, kind, to }: &Edge) {
        if self.first_members.contains_key(from) && self.first_members.contains_key(to) {
            let links = self.synset_links.entry(from.into()).or_default();
            links.push(RawLink::new(kind, to));
            return;
        }
        let Some(&owner) = self.owners.get(from).filter(|_| kind != "has_facet") else {
            return;
        };
        let link = if let Some(&other) = self.owners.get(to) {
            RawLink::new(kind, &self.entries[other].id)
        } else if let Some(&member) = self.first_members.get(to)
            && kind == "is_synset"
            && self.entries[owner].synset.as_deref() != Some(to)
        {
            // A sense is in one synset, so it can only be a synonym of a second.
            RawLink::new(Relation::Synonym.name(), &self.entries[member].id)
        } else if self.nodes.contains_key(to) {
            // A synset, perhaps of the English WordNet.
            return;
        } else {
            RawLink::new(kind, to)
        };
        self.entries[owner].links.push(link);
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
