//! WN-LMF 1.0 to 1.4.

use std::path::Path;

use ciyi_base::{Error, Result};
use foldhash::{HashMap, HashSet};

use super::source::{Entry, RawLink, Source, known_identity};
use crate::Relation;
use crate::lmf::{self, FileSense, Gloss};
use crate::xml::{self, Element};

/// Each member of a synset gets a copy of its text, so a small file could fill the memory. A
/// member takes about 100 bytes of a file, so this allows each some 10 kB.
const MAX_GROWTH: usize = 100;

pub(super) fn parse(text: &str, path: &Path) -> Result<Source> {
    let root = xml::parse(text, path)?.root;
    let lexicon = root.children.first();
    let Some(lexicon) = lexicon.filter(|_| root.name == "LexicalResource") else {
        let message = "this XML has no LexicalResource with a lexicon in it; name a WN-LMF file";
        return Err(Error::in_file(path, message));
    };
    let senses = lmf::senses(&root);
    let file = File::new(&root, &senses);
    let mut entries = Vec::new();
    let mut copied = 0;
    for sense in in_entry_order(&senses) {
        let entry = file.entry(sense);
        copied += entry.definition.len() + entry.examples.iter().map(String::len).sum::<usize>();
        if copied / MAX_GROWTH > text.len() {
            let message = format!(
                "the synset {} has too much text to copy to each of its members; shorten its \
                 definition and examples",
                sense.synset_id()
            );
            let line = xml::line_at(text, sense.element.tag.start);
            return Err(Error::at_line(path, line, message));
        }
        entries.push(entry);
    }
    let identity = lexicon.get("dc:identifier").strip_prefix(lmf::OWN);
    Ok(Source {
        identity: identity.and_then(known_identity).unwrap_or("wn-lmf"),
        label: match lexicon.get("label") {
            "" => "a WN-LMF wordnet".into(),
            label => label.into(),
        },
        two_sided: true,
        infers_synsets: false,
        entries,
        synset_links: file.synset_links(&senses),
    })
}

/// An entry has one part of speech, so `n` restores the order across a lemma's entries.
fn in_entry_order<'a>(senses: &'a [FileSense<'a>]) -> Vec<&'a FileSense<'a>> {
    let mut first_of_lemma = HashMap::default();
    for (position, sense) in senses.iter().enumerate() {
        first_of_lemma
            .entry(sense.written_form())
            .or_insert(position);
    }
    let mut ordered: Vec<_> = senses.iter().collect();
    ordered.sort_by_cached_key(|sense| {
        let number = sense.element.get("n").parse().unwrap_or(usize::MAX);
        (first_of_lemma[sense.written_form()], number)
    });
    ordered
}

/// A relation between two synsets, by their XML ids.
#[derive(PartialEq, Eq, Hash)]
struct SynsetRelation<'a> {
    source: &'a str,
    relation: Relation,
    target: &'a str,
}

/// A file's senses and synsets, by their XML ids.
struct File<'a> {
    senses: HashMap<&'a str, &'a FileSense<'a>>,
    synsets: HashMap<&'a str, &'a Element<'a>>,
    glosses: HashMap<&'a str, Gloss<'a>>,
}

impl<'a> File<'a> {
    fn new(root: &'a Element<'a>, senses: &'a [FileSense<'a>]) -> Self {
        let synsets: HashMap<_, _> = lmf::synsets(root).map(|s| (s.get("id"), s)).collect();
        let glosses = synsets
            .iter()
            .map(|(&id, synset)| (id, Gloss::new(&synset.children)));
        Self {
            senses: senses.iter().map(|sense| (sense.xml_id(), sense)).collect(),
            glosses: glosses.collect(),
            synsets,
        }
    }

    fn entry(&self, sense: &FileSense) -> Entry {
        let readings = sense
            .lemma
            .iter()
            .flat_map(|lemma| lemma.all("Pronunciation"));
        let is_zhuyin = |text: &str| text.contains(|c| ('ㄅ'..='ㄩ').contains(&c));
        let zhuyin = readings
            .map(|reading| &*reading.text)
            .find(|text| sense.is_in_own_lexicon || is_zhuyin(text));
        let gloss = self.glosses.get(sense.synset_id());
        let definition = gloss.and_then(|gloss| gloss.definition(sense));
        let shared_examples = gloss.into_iter().flat_map(|gloss| gloss.examples(sense));
        let own_examples = sense
            .element
            .all("Example")
            .map(|example| example.text.clone());
        let pos = match sense.lemma.map_or("", |lemma| lemma.get("partOfSpeech")) {
            "n" => "noun",
            "v" => "verb",
            "a" | "s" => "adj",
            "r" => "adv",
            other => other,
        };
        Entry {
            id: sense.id().into(),
            lemma: sense.written_form().into(),
            zhuyin: zhuyin.unwrap_or_default().into(),
            pos: sense.own_tags().unwrap_or(pos).into(),
            definition: definition.map(|d| d.text.clone()).unwrap_or_default(),
            examples: own_examples
                .chain(shared_examples.map(|e| e.text.clone()))
                .collect(),
            synset: Some(sense.synset_id().to_owned()).filter(|id| !id.is_empty()),
            links: self.sense_links(sense),
        }
    }

    fn sense_links(&self, sense: &FileSense) -> Vec<RawLink> {
        let mut links = Vec::new();
        for link in reviewed(sense.element, "SenseRelation") {
            let target = link.get("target");
            if !self.leads_to_a_synset(link) {
                let id = self.senses.get(target).map_or(target, |other| other.id());
                links.push(RawLink::new(relation_name(link), id));
            }
        }
        distinct(links)
    }

    /// Whether a sense's link is of a known kind and leads to a synset, which makes it a link of
    /// the sense's own synset.
    fn leads_to_a_synset(&self, link: &Element) -> bool {
        let target = link.get("target");
        lmf::relation(link).is_some()
            && !self.senses.contains_key(target)
            && self.synsets.contains_key(target)
    }

    fn synset_links(&self, senses: &'a [FileSense<'a>]) -> HashMap<String, Vec<RawLink>> {
        let narrowed = self.narrowed(senses);
        let members = senses.iter().filter(|sense| sense.lemma.is_some());
        let lexicalized: HashSet<_> = members.map(FileSense::synset_id).collect();
        let mut by_synset = HashMap::<String, Vec<RawLink>>::default();
        let mut add = |source: &'a str, link: &'a Element<'a>| {
            let target = link.get("target");
            let is_passed_over = lmf::relation(link).is_some_and(|relation| {
                let is_wordless =
                    self.synsets.contains_key(target) && !lexicalized.contains(target);
                is_wordless
                    || narrowed.contains(&SynsetRelation {
                        source,
                        relation,
                        target,
                    })
            });
            if !is_passed_over {
                let links = by_synset.entry(source.into()).or_default();
                links.push(RawLink::new(relation_name(link), target));
            }
        };
        for (id, synset) in &self.synsets {
            reviewed(synset, "SynsetRelation").for_each(|link| add(id, link));
        }
        for sense in senses {
            reviewed(sense.element, "SenseRelation")
                .filter(|link| self.leads_to_a_synset(link))
                .for_each(|link| add(sense.synset_id(), link));
        }
        let by_synset = by_synset.into_iter();
        by_synset.map(|(id, links)| (id, distinct(links))).collect()
    }

    /// The relations between synsets for which sense relations say which members were meant, as
    /// in ciyi's own exports.
    fn narrowed(&self, senses: &'a [FileSense<'a>]) -> HashSet<SynsetRelation<'a>> {
        let mut narrowed = HashSet::default();
        for sense in senses.iter().filter(|sense| sense.lemma.is_some()) {
            for link in reviewed(sense.element, "SenseRelation") {
                if link.get("relType") == "other"
                    && let Some(relation) = lmf::relation(link)
                    && relation.is_between_synsets()
                    && let Some(other) = self.senses.get(link.get("target"))
                {
                    narrowed.insert(SynsetRelation {
                        source: sense.synset_id(),
                        relation,
                        target: other.synset_id(),
                    });
                    narrowed.insert(SynsetRelation {
                        source: other.synset_id(),
                        relation: relation.inverse(),
                        target: sense.synset_id(),
                    });
                }
            }
        }
        narrowed
    }
}

/// An element's relations, without those that are only suggestions.
fn reviewed<'a>(
    owner: &'a Element<'a>,
    name: &'static str,
) -> impl Iterator<Item = &'a Element<'a>> {
    owner.all(name).filter(|link| !lmf::is_unreviewed(link))
}

fn relation_name<'a>(link: &'a Element) -> &'a str {
    lmf::relation(link).map_or(link.get("relType"), |relation| relation.name())
}

/// Several of WN-LMF's types, such as `holo_part` and `holo_member`, are one relation here.
fn distinct(mut links: Vec<RawLink>) -> Vec<RawLink> {
    links.sort_unstable();
    links.dedup();
    links
}
