//! From any format's entries to a lexicon.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::report::Tally;
use super::{Entry, Fault, ImportReport, Source, examples};
use crate::lexicon::Contents;
use crate::{BrokenLink, Lexicon, Link, Relation, Sense, Stated};

pub(super) fn assemble(source: Source) -> (Lexicon, ImportReport) {
    let (mut tally, mut ids) = (Tally::default(), HashSet::default());
    let mut entries = Vec::new();
    for entry in &source.entries {
        // XML could not tell such ids apart.
        let is_unprintable = entry
            .id
            .contains(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'));
        if is_unprintable || entry.id.trim().is_empty() || entry.lemma.trim().is_empty() {
            tally.note(Fault::UnnamedSense, &entry.id);
        } else if ids.insert(&entry.id) {
            entries.push(entry);
        } else {
            tally.note(Fault::RepeatedId, &entry.id);
        }
    }
    let senses = entries
        .iter()
        .map(|entry| sense(entry, &mut tally))
        .collect();
    let (links, broken) = links(&entries, source.two_sided, &mut tally);
    let contents = Contents::new(source.identity, &source.label, senses, links, broken);
    (Lexicon::new(contents), tally.finish())
}

impl Sense {
    /// A sense as someone typed it, repaired as an imported one is.
    pub fn typed(id: &str, lemma: &str, pos: &str, definition: &str, examples: &[String]) -> Self {
        let [id, lemma, pos, definition] = [id, lemma, pos, definition].map(String::from);
        let entry = Entry {
            id,
            lemma,
            zhuyin: String::new(),
            pos,
            definition,
            examples: examples.into(),
            links: Vec::new(),
        };
        sense(&entry, &mut Tally::default())
    }
}

fn sense(entry: &Entry, tally: &mut Tally) -> Sense {
    let mut note = |fault| tally.note(fault, &entry.id);
    let lemma = entry.lemma.trim();
    let syllables: Vec<_> = entry.zhuyin.split_whitespace().collect();
    let tags = entry.pos.split([',', ' ']).filter(|tag| !tag.is_empty());
    let sense = Sense {
        id: entry.id.clone(),
        lemma: lemma.into(),
        zhuyin: (!syllables.is_empty()).then(|| syllables.join(" ")),
        pos: tags.map(String::from).collect(),
        definition: examples::unwrap_lines(&entry.definition),
        examples: examples::repair(&entry.examples, lemma, &mut note),
    };
    if sense.id.contains(['[', ']', '\'', '"', ' ']) {
        note(Fault::OddId);
    }
    if sense.definition.is_empty() {
        note(Fault::NoDefinition);
    }
    if sense
        .examples
        .iter()
        .all(|example| example.target.is_none())
    {
        note(Fault::NoExample);
    }
    sense
}

/// Merges what the two ends of each link state, and sets aside those that lead nowhere.
fn links(entries: &[&Entry], two_sided: bool, tally: &mut Tally) -> (Vec<Link>, Vec<BrokenLink>) {
    let index: HashMap<_, usize> = entries.iter().map(|entry| &entry.id).zip(0..).collect();
    let (mut merged, mut broken) = (BTreeMap::new(), Vec::new());
    for (from, entry) in entries.iter().enumerate() {
        for (name, id) in &entry.links {
            let Some(relation) = Relation::named(name) else {
                tally.note(Fault::UnknownRelation, &entry.id);
                continue;
            };
            let Some(&to) = index.get(id).filter(|&&to| to != from) else {
                let to_itself = *id == entry.id;
                tally.note(
                    if to_itself {
                        Fault::SelfLink
                    } else {
                        Fault::DanglingLink
                    },
                    &entry.id,
                );
                broken.push(BrokenLink {
                    source: entry.id.clone(),
                    relation,
                    target: id.clone(),
                });
                continue;
            };
            // Hypernym sorts before hyponym and holonym before meronym.
            let (key, end) = if (relation, from) < (relation.inverse(), to) {
                ((from, relation, to), Stated::AtSource)
            } else {
                ((to, relation.inverse(), from), Stated::AtTarget)
            };
            match merged.get_mut(&key) {
                None => _ = merged.insert(key, end),
                Some(stated) if *stated == end || *stated == Stated::Fully => {
                    tally.note(Fault::RepeatedLink, &entry.id);
                }
                Some(stated) => *stated = Stated::Fully,
            }
        }
    }
    let mut links = Vec::new();
    for ((source, relation, target), stated) in merged {
        let stated = if two_sided { stated } else { Stated::Fully };
        if stated != Stated::Fully {
            tally.note(Fault::OneSidedLink, &entries[source].id);
        }
        links.push(Link {
            source,
            relation,
            target,
            stated,
        });
    }
    (links, broken)
}
