//! An image that CwnGraph loads.

use std::collections::BTreeMap;

use serde_json::{Map, json};

use super::{PROVENANCE, outgoing, provenance};
use crate::check::{Code, Problems};
use crate::{Edit, Lexicon};

pub(super) fn image(lexicon: &Lexicon, edits: &[Edit], problems: &mut Problems) -> Vec<u8> {
    let (senses, mut nodes, mut edges) = (lexicon.senses(), Map::new(), BTreeMap::new());
    for lemma in lexicon.lemmas() {
        // CwnGraph has a lemma node for each reading.
        let mut readings = BTreeMap::new();
        for sense in lexicon.senses_of(lemma).iter().map(|&index| &senses[index]) {
            let (zhuyin, number) = (
                sense.zhuyin.as_deref().unwrap_or_default(),
                readings.len() + 1,
            );
            let parent = readings.entry(zhuyin).or_insert_with(|| {
                // In CWN a sense's id is its lemma's and two digits.
                let mut id = sense.id.get(..6).unwrap_or(&sense.id).to_owned();
                while nodes.contains_key(&id) || lexicon.index_of(&id).is_some() {
                    id = format!("{}-{}", id, nodes.len());
                }
                let node = json!({"node_type": "lemma", "lemma": lemma, "lemma_sno": number, "zhuyin": zhuyin});
                nodes.insert(id.clone(), node);
                id
            });
            let examples: Vec<_> = sense
                .examples
                .iter()
                .map(|e| e.sentence.to_string())
                .collect();
            let node = json!({
                "node_type": "sense",
                "pos": sense.pos.join(","),
                "def": sense.definition,
                "examples": examples,
            });
            nodes.insert(sense.id.clone(), node);
            edges.insert(
                (parent.clone(), &*sense.id),
                json!({"edge_type": "has_sense"}),
            );
        }
    }
    for link in outgoing(lexicon, edits) {
        let (source, target) = (&*senses[link.source].id, &*senses[link.target].id);
        if edges.contains_key(&(source.into(), target)) {
            problems.note(Code::SecondLink, &[link.source, link.target]);
            continue;
        }
        for (from, relation, to) in [
            (source, link.relation, target),
            (target, link.relation.inverse(), source),
        ] {
            let mut edge = json!({"edge_type": relation.name()});
            for (name, value) in PROVENANCE
                .into_iter()
                .zip(link.edit.into_iter().flat_map(provenance))
            {
                edge[name] = value.into();
            }
            edges.insert((from.into(), to), edge);
        }
    }
    let meta = json!({"label": lexicon.label(), "ciyi_identity": lexicon.identity()});
    serde_pickle::to_vec(&(nodes, edges, meta), Default::default()).expect("plain data")
}
