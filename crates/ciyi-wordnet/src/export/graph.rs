//! An image that CwnGraph loads.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value, json};

use super::edited::{Edited, Outgoing, PROVENANCE, provenance, synset_key};
use crate::check::{Code, Problems};
use crate::{Change, Lexicon, Relation, Scope, SenseIndex, Synset};

/// The key in an image's metadata for [`Lexicon::identity`].
pub(crate) const IDENTITY: &str = "ciyi_identity";
/// The key that says that every synset has a node, so that an import is to infer none.
pub(crate) const DECLARES_SYNSETS: &str = "ciyi_synsets";
/// An image has one edge between two nodes. This key of an edge names their other relations.
pub(crate) const FURTHER_TYPES: &str = "ciyi_further_types";

pub(super) fn image(edited: &Edited, problems: &mut Problems) -> Vec<u8> {
    let lexicon = &edited.lexicon;
    let mut image = Image {
        lexicon,
        nodes: Map::new(),
        edges: BTreeMap::new(),
        synset_ids: HashMap::default(),
    };
    for lemma in lexicon.lemmas() {
        image.add_lemma(lemma);
    }
    for synset in lexicon
        .synsets()
        .filter(|synset| synset.members().len() > 1)
    {
        image.synset_node(synset);
    }
    let mut between_synsets = HashSet::default();
    for outgoing in edited.links() {
        let link = outgoing.link;
        let is_inside = lexicon.share_a_synset(link.source, link.target);
        let ends = [link.source, link.target];
        let [source, target] = if link.scope == Scope::Senses || is_inside {
            ends.map(|end| lexicon[end].id.clone())
        } else if between_synsets.insert(synset_key(lexicon, &link)) {
            ends.map(|end| image.synset_node(lexicon.synset(end)))
        } else {
            continue;
        };
        if image.edges.contains_key(&(source.clone(), target.clone())) {
            problems.note_link(Code::SecondLink, link.pair());
        }
        image.add_edge(&source, link.relation, &target, outgoing);
        image.add_edge(&target, link.relation.inverse(), &source, outgoing);
    }
    let meta = json!({
        "label": lexicon.label(),
        IDENTITY: lexicon.identity(),
        DECLARES_SYNSETS: "declared",
    });
    let contents = (image.nodes, image.edges, meta);
    serde_pickle::to_vec(&contents, Default::default()).expect("plain data")
}

struct Image<'a> {
    lexicon: &'a Lexicon,
    nodes: Map<String, Value>,
    /// By the ids of their source and target.
    edges: BTreeMap<(String, String), Value>,
    /// By first member.
    synset_ids: HashMap<SenseIndex, String>,
}

impl Image<'_> {
    fn add_lemma(&mut self, lemma: &str) {
        let lexicon = self.lexicon;
        // CwnGraph has a lemma node for each reading.
        let mut readings = BTreeMap::new();
        for &sense in lexicon.senses_of(lemma) {
            let sense = &lexicon[sense];
            let zhuyin = sense.zhuyin.as_deref().unwrap_or_default();
            let number = readings.len() + 1;
            let parent = readings.entry(zhuyin).or_insert_with(|| {
                let node = json!({
                    "node_type": "lemma",
                    "lemma": lemma,
                    "lemma_sno": number,
                    "zhuyin": zhuyin,
                });
                // In CWN a sense's id is its lemma's and two digits.
                self.add_node(sense.id.get(..6).unwrap_or(&sense.id), node)
            });
            let examples = sense.examples.iter().map(|e| e.sentence.to_string());
            let node = json!({
                "node_type": "sense",
                "pos": sense.pos.join(","),
                "def": sense.definition,
                "examples": examples.collect::<Vec<_>>(),
            });
            self.nodes.insert(sense.id.clone(), node);
            let ends = (parent.clone(), sense.id.clone());
            self.edges.insert(ends, json!({"edge_type": "has_sense"}));
        }
    }

    /// The id of a synset's node, which is added if it is not there.
    fn synset_node(&mut self, synset: &Synset) -> String {
        if let Some(id) = self.synset_ids.get(&synset.first()) {
            return id.clone();
        }
        let first = &self.lexicon[synset.first()];
        let node = json!({
            "node_type": "synset",
            "pos": first.pos.join(","),
            "gloss": first.definition,
        });
        let id = self.add_node(&format!("syn_{:06}", self.synset_ids.len() + 1), node);
        for &member in synset.members() {
            let ends = (self.lexicon[member].id.clone(), id.clone());
            self.edges.insert(ends, json!({"edge_type": "is_synset"}));
        }
        self.synset_ids.insert(synset.first(), id.clone());
        id
    }

    /// Adds a node under this id, or a longer one if a node or a sense has it.
    fn add_node(&mut self, wanted_id: &str, node: Value) -> String {
        let mut id = wanted_id.to_owned();
        while self.nodes.contains_key(&id) || self.lexicon.index_of(&id).is_some() {
            id = format!("{id}-{}", self.nodes.len());
        }
        self.nodes.insert(id.clone(), node);
        id
    }

    fn add_edge(&mut self, source: &str, relation: Relation, target: &str, outgoing: Outgoing) {
        let ends = (source.to_owned(), target.to_owned());
        let Some(edge) = self.edges.get_mut(&ends) else {
            let mut edge = json!({"edge_type": relation.name()});
            let origin = outgoing.edit.into_iter().flat_map(provenance);
            for (name, value) in PROVENANCE.into_iter().zip(origin) {
                edge[name] = value.into();
            }
            self.edges.insert(ends, edge);
            return;
        };
        if outgoing
            .edit
            .is_none_or(|edit| edit.change == Change::Accepted)
        {
            let further = edge[FURTHER_TYPES].as_str().unwrap_or_default();
            edge[FURTHER_TYPES] = format!("{further} {}", relation.name()).trim().into();
        }
    }
}
