//! Turns links into WN-LMF's relations between senses and between synsets.

use foldhash::{HashMap, HashSet};

use super::edited::{Outgoing, provenance, synset_key};
use crate::check::{Code, Problems};
use crate::link::LinkKey;
use crate::xml::attributes;
use crate::{Change, Lexicon, Link, Relation, Scope, SenseIndex, SensePair, Synset, lmf};

/// The attributes that hold the values of [`provenance`].
const PROVENANCE: [&str; 6] = [
    "status",
    "dc:contributor",
    "dc:date",
    "dc:source",
    "confidenceScore",
    "note",
];

/// The XML ids of a lexicon's senses and synsets.
pub(super) struct Ids {
    senses: Vec<String>,
    /// For each sense, the id of the synset that it is the first member of, or would be.
    synsets: Vec<String>,
}

impl Ids {
    /// Names each synset after its first member.
    pub fn new(senses: Vec<String>) -> Self {
        let synsets = senses.iter().map(|id| format!("{id}.synset")).collect();
        Self { senses, synsets }
    }

    pub fn sense(&self, sense: SenseIndex) -> &str {
        &self.senses[sense.position()]
    }

    pub fn synset(&self, synset: &Synset) -> &str {
        &self.synsets[synset.first().position()]
    }

    pub fn rename_synset(&mut self, synset: &Synset, id: &str) {
        self.synsets[synset.first().position()] = id.into();
    }
}

/// The relation elements that senses and synsets are to get.
pub(super) struct Relations<'a> {
    lexicon: &'a Lexicon,
    ids: &'a Ids,
    of_senses: HashMap<SenseIndex, Vec<String>>,
    /// By first member, as are the hypernyms.
    of_synsets: HashMap<SenseIndex, Vec<String>>,
    hypernyms: HashMap<SenseIndex, Vec<SenseIndex>>,
    between_synsets: HashSet<LinkKey>,
}

impl<'a> Relations<'a> {
    pub fn new(lexicon: &'a Lexicon, ids: &'a Ids) -> Self {
        Self {
            lexicon,
            ids,
            of_senses: HashMap::default(),
            of_synsets: HashMap::default(),
            hypernyms: HashMap::default(),
            between_synsets: HashSet::default(),
        }
    }

    pub fn of_sense(&self, sense: SenseIndex) -> &[String] {
        self.of_senses.get(&sense).map_or(&[], Vec::as_slice)
    }

    pub fn of_synset(&self, synset: &Synset) -> &[String] {
        let elements = self.of_synsets.get(&synset.first());
        elements.map_or(&[], Vec::as_slice)
    }

    /// Records that a link's synsets have its relation. False if that was known.
    pub fn record(&mut self, link: &Link) -> bool {
        let is_new = self.between_synsets.insert(synset_key(self.lexicon, link));
        let link = link.normalized();
        if is_new && link.relation == Relation::Hypernym {
            let SensePair { source, target } = self.lexicon.synset_pair(link.pair());
            self.hypernyms.entry(source).or_default().push(target);
        }
        is_new
    }

    /// Adds a link and its reverse.
    pub fn add(&mut self, outgoing: Outgoing, problems: &mut Problems) {
        let Outgoing { link, edit } = outgoing;
        let pair = link.pair();
        let is_inside = self.lexicon.share_a_synset(link.source, link.target);
        if link.relation == Relation::Synonym && is_inside {
            // The synset says it. Only who joined the two is left to tell.
            if edit.is_some_and(|edit| edit.change == Change::Accepted) {
                self.add_between_senses(outgoing);
            }
        } else if !link.is_between_synsets() {
            if link.relation == Relation::Synonym {
                problems.note_link(Code::SynonymsApart, pair);
            }
            self.add_between_senses(outgoing);
        } else if let Some(code) = self.obstacle(&link) {
            problems.note_link(code, pair);
            self.add_between_senses(outgoing);
        } else {
            if self.record(&link) {
                self.add_between_synsets(outgoing);
            }
            // Between larger synsets, a sense relation says which members were linked.
            let is_alone = |sense| self.lexicon.synset(sense).members().len() == 1;
            if link.scope == Scope::Senses && !(is_alone(link.source) && is_alone(link.target)) {
                self.add_between_senses(outgoing);
            }
        }
    }

    fn add_between_senses(&mut self, outgoing: Outgoing) {
        for end in [outgoing.link.source, outgoing.link.target] {
            let other = outgoing.link.seen_from(end);
            let kind = lmf::sense_type(other.relation);
            let about = about(kind, other.relation, self.ids.sense(other.sense), outgoing);
            let elements = self.of_senses.entry(end).or_default();
            elements.push(format!("<SenseRelation{about}/>"));
        }
    }

    fn add_between_synsets(&mut self, outgoing: Outgoing) {
        for end in [outgoing.link.source, outgoing.link.target] {
            let other = outgoing.link.seen_from(end);
            let kind = lmf::synset_type(other.relation);
            let target = self.ids.synset(self.lexicon.synset(other.sense));
            let about = about(kind, other.relation, target, outgoing);
            let first = self.lexicon.synset(end).first();
            let elements = self.of_synsets.entry(first).or_default();
            elements.push(format!("<SynsetRelation{about}/>"));
        }
    }

    /// Why a link would not be a valid relation between its synsets.
    fn obstacle(&self, link: &Link) -> Option<Code> {
        let SensePair { source, target } = self.lexicon.synset_pair(link.pair());
        if source == target {
            Some(Code::InsideSynset)
        } else if link.relation != Relation::Hypernym {
            None
        } else if self.lexicon[source].class() != self.lexicon[target].class() {
            Some(Code::AcrossPos)
        } else {
            self.is_above(source, target).then_some(Code::Cycle)
        }
    }

    fn is_above(&self, upper: SenseIndex, lower: SenseIndex) -> bool {
        let mut seen = HashSet::default();
        let mut stack = vec![lower];
        while let Some(synset) = stack.pop() {
            let hypernyms = self.hypernyms.get(&synset).into_iter().flatten();
            stack.extend(hypernyms.filter(|&&hypernym| seen.insert(hypernym)));
        }
        seen.contains(&upper)
    }
}

/// The attributes of a relation whose `relType` is `kind`.
fn about(kind: &str, relation: Relation, target: &str, outgoing: Outgoing) -> String {
    let name = if kind == "other" { relation.name() } else { "" };
    let origin = outgoing.edit.map(provenance).unwrap_or_default();
    let mut pairs = vec![("relType", kind), ("dc:type", name), ("target", target)];
    pairs.extend(
        PROVENANCE
            .into_iter()
            .zip(origin.iter().map(String::as_str)),
    );
    attributes(&pairs)
}
