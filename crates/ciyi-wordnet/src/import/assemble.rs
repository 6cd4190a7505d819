//! From any format's entries to a lexicon.

use foldhash::{HashMap, HashSet};

use super::links::{Linker, Structure};
use super::report::Tally;
use super::source::{Entry, Source};
use super::{Fault, ImportReport, cliques, examples};
use crate::lexicon::Contents;
use crate::{Lexicon, Sense, SenseIndex};

pub(super) fn assemble(source: Source) -> (Lexicon, ImportReport) {
    let mut tally = Tally::default();
    let mut ids = HashSet::default();
    let mut senses = Vec::new();
    for entry in &source.entries {
        if !entry.is_named() {
            tally.note(Fault::UnnamedSense, &entry.id);
        } else if ids.insert(&entry.id) {
            senses.push(sense(entry, &mut tally));
        } else {
            tally.note(Fault::RepeatedId, &entry.id);
        }
    }
    let structure = Structure::new(&source, &senses, &mut tally);
    let contents = Contents::new(
        source.identity,
        &source.label,
        senses,
        structure.links,
        structure.synsets,
        structure.broken_links,
    );
    (Lexicon::new(contents), tally.finish())
}

impl Structure {
    pub(super) fn new(source: &Source, senses: &[Sense], tally: &mut Tally) -> Self {
        // Of entries with one id, the first is kept.
        let named = source.entries.iter().rev().filter(|entry| entry.is_named());
        let entries: HashMap<_, _> = named.map(|entry| (&entry.id, entry)).collect();
        let kept = senses.iter().enumerate().filter_map(|(position, sense)| {
            Some((SenseIndex::new(position), *entries.get(&sense.id)?))
        });
        let mut declared = HashMap::<&str, Vec<SenseIndex>>::default();
        for (sense, entry) in kept.clone() {
            if let Some(synset) = &entry.synset {
                declared.entry(synset).or_default().push(sense);
            }
        }

        let mut linker = Linker::new(senses, &declared, tally);
        for (sense, entry) in kept {
            linker.add_sense_links(sense, &entry.links);
            if let Some(synset) = &entry.synset
                && declared[&**synset][0] == sense
                && let Some(links) = source.synset_links.get(synset)
            {
                linker.add_synset_links(sense, links);
            }
        }
        let mut structure = linker.finish(source.two_sided);

        structure.synsets.extend(declared.into_values());
        if source.infers_synsets {
            let inferred = cliques(senses, &structure.links, &structure.synsets);
            structure.synsets.extend(inferred);
        }
        structure.synsets.retain(|members| members.len() > 1);
        structure.synsets.sort_unstable();
        structure
    }
}

impl Entry {
    fn is_named(&self) -> bool {
        // XML could not tell ids with these apart.
        let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
        !self.id.contains(is_unprintable)
            && !self.id.trim().is_empty()
            && !self.lemma.trim().is_empty()
    }
}

impl Sense {
    /// A sense as someone typed it, repaired as an imported one is.
    pub fn typed(id: &str, lemma: &str, pos: &str, definition: &str, examples: &[String]) -> Self {
        let entry = Entry {
            id: id.into(),
            lemma: lemma.into(),
            pos: pos.into(),
            definition: definition.into(),
            examples: examples.into(),
            ..Entry::default()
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
    if !sense.has_usable_example() {
        note(Fault::NoExample);
    }
    sense
}
