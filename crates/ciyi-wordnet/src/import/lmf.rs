//! WN-LMF 1.0 to 1.4. Synsets become links between their members.

use std::path::Path;

use ciyi_base::{Error, Result};
use foldhash::{HashMap, HashSet};

use super::{Entry, Source, check_links, known_identity};
use crate::Relation;
use crate::lmf::{self, FileSense};
use crate::xml::{self, Element};

pub(super) fn parse(text: &str, path: &Path) -> Result<Source> {
    let root = xml::parse(text, path)?.root;
    let lexicon = root.children.first();
    let Some(lexicon) = lexicon.filter(|_| root.name == "LexicalResource") else {
        let message = "this XML has no LexicalResource with a lexicon in it; name a WN-LMF file";
        return Err(Error::in_file(path, message));
    };
    let senses = lmf::senses(&root);
    let graph = Graph::new(&root, &senses);
    let (mut entries, mut links) = (Vec::new(), 0);
    let mut first_of_lemma = HashMap::default();
    for sense in &senses {
        let entry = graph.entry(sense);
        links += entry.links.len();
        check_links(links, senses.len(), path)?;
        // An entry has one part of speech, so `n` restores the order across a lemma's entries.
        let first = *first_of_lemma
            .entry(entry.lemma.clone())
            .or_insert(entries.len());
        let n = sense.element.get("n").parse().unwrap_or(usize::MAX);
        entries.push(((first, n), entry));
    }
    entries.sort_by_key(|(order, _)| *order);
    let identity = lexicon.get("dc:identifier").strip_prefix(lmf::OWN);
    Ok(Source {
        identity: identity.and_then(known_identity).unwrap_or("wn-lmf"),
        label: match lexicon.get("label") {
            "" => "a WN-LMF wordnet".into(),
            label => label.into(),
        },
        two_sided: true,
        entries: entries.into_iter().map(|(_, entry)| entry).collect(),
    })
}

/// A file's senses and synsets, by their XML ids.
struct Graph<'a> {
    senses: HashMap<&'a str, &'a FileSense<'a>>,
    synsets: HashMap<&'a str, &'a Element<'a>>,
    members: HashMap<&'a str, Vec<&'a str>>,
    /// Links between synsets for which sense relations say which members are meant.
    narrowed: HashSet<(&'a str, Relation, &'a str)>,
}

impl<'a> Graph<'a> {
    fn new(root: &'a Element<'a>, senses: &'a [FileSense<'a>]) -> Self {
        let mut graph = Self {
            senses: senses.iter().map(|s| (s.element.get("id"), s)).collect(),
            synsets: lmf::synsets(root).map(|s| (s.get("id"), s)).collect(),
            members: HashMap::default(),
            narrowed: HashSet::default(),
        };
        for sense in senses.iter().filter(|sense| sense.lemma.is_some()) {
            let synset = sense.element.get("synset");
            if !synset.is_empty() {
                graph.members.entry(synset).or_default().push(sense.id());
            }
            for link in sense.element.all("SenseRelation") {
                if link.get("relType") == "other"
                    && !lmf::is_unreviewed(link)
                    && let Some(relation) = lmf::relation(link)
                    && let Some(target) = graph.senses.get(link.get("target"))
                {
                    let other = target.element.get("synset");
                    graph.narrowed.insert((synset, relation, other));
                }
            }
        }
        graph
    }

    fn members(&self, synset: &str) -> &[&'a str] {
        self.members.get(synset).map_or(&[], Vec::as_slice)
    }

    fn entry(&self, sense: &'a FileSense<'a>) -> Entry {
        let of_lemma = |name| sense.lemma.map_or("", |lemma| lemma.get(name));
        let lemma = of_lemma("writtenForm");
        let readings = sense.lemma.iter().flat_map(|l| l.all("Pronunciation"));
        let mut readings = readings.map(|reading| &*reading.text);
        let is_zhuyin = |text: &&str| text.contains(|c| ('ㄅ'..='ㄩ').contains(&c));
        let zhuyin = readings.find(|text| sense.is_own || is_zhuyin(text));
        let synset = self.synsets.get(sense.element.get("synset")).copied();
        let of_synset = |name: &'static str| synset.into_iter().flat_map(move |s| s.all(name));
        let definition = of_synset("Definition")
            .find(|definition| definition.get("sourceSense") == sense.element.get("id"))
            .or_else(|| of_synset("Definition").find(|_| !sense.is_own));
        let shared = of_synset("Example").filter(|example| example.text.contains(lemma));
        let examples = sense.element.all("Example").chain(shared);
        let pos = match of_lemma("partOfSpeech") {
            _ if sense.is_own => sense.element.get("dc:type"),
            "n" => "noun",
            "v" => "verb",
            "a" | "s" => "adj",
            "r" => "adv",
            other => other,
        };
        Entry {
            id: sense.id().into(),
            lemma: lemma.into(),
            zhuyin: zhuyin.unwrap_or_default().into(),
            pos: pos.into(),
            definition: definition.map(|d| d.text.clone()).unwrap_or_default(),
            examples: examples.map(|example| example.text.clone()).collect(),
            links: self.links(sense, synset),
        }
    }

    fn links(
        &self,
        sense: &'a FileSense<'a>,
        synset: Option<&'a Element<'a>>,
    ) -> Vec<(String, String)> {
        let own = sense.element.get("synset");
        let others = self.members(own).iter().filter(|&&id| id != sense.id());
        let mut links: Vec<_> = others.map(|&id| (Relation::Synonym.name(), id)).collect();
        let of_synset = synset.into_iter().flat_map(|s| s.all("SynsetRelation"));
        for link in sense.element.all("SenseRelation").chain(of_synset) {
            let target = link.get("target");
            match (lmf::relation(link), self.senses.get(target)) {
                _ if lmf::is_unreviewed(link) => {}
                (None, _) => links.push((link.get("relType"), target)),
                (Some(relation), Some(other)) => links.push((relation.name(), other.id())),
                (Some(relation), _) if self.narrowed.contains(&(own, relation, target)) => {}
                (Some(relation), _) if self.synsets.contains_key(target) => {
                    links.extend(self.members(target).iter().map(|&id| (relation.name(), id)));
                }
                (Some(relation), _) => links.push((relation.name(), target)),
            }
        }
        links.sort_unstable();
        links.dedup();
        links
            .into_iter()
            .map(|(name, id)| (name.into(), id.into()))
            .collect()
    }
}
