//! The lexicon and its indexes.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::lookup::Spellings;
use crate::{BrokenLink, Link, Relation, Sense};

/// The part of a lexicon that is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contents {
    identity: String,
    label: String,
    senses: Vec<Sense>,
    links: Vec<Link>,
    broken_links: Vec<BrokenLink>,
    fingerprint: String,
    is_traditional: bool,
    /// Stored, so that a lookup converts the query and not every lemma.
    pub spellings: Spellings,
}

impl Contents {
    pub fn new(
        identity: &str,
        label: &str,
        senses: Vec<Sense>,
        links: Vec<Link>,
        broken_links: Vec<BrokenLink>,
    ) -> Self {
        let bytes = postcard::to_stdvec(&(&senses, &links, &broken_links));
        Self {
            identity: identity.into(),
            label: label.into(),
            fingerprint: format!("{:032x}", xxh3_128(&bytes.expect("plain data"))),
            spellings: Spellings::new(&senses),
            is_traditional: ciyi_text::is_traditional(
                &senses.iter().map(|sense| &*sense.lemma).collect::<String>(),
            ),
            senses,
            links,
            broken_links,
        }
    }
}

/// A wordnet or dictionary. Its methods name a sense by its index in [`Lexicon::senses`].
/// A copy shares the senses, and has links of its own that can be edited.
#[derive(Clone, Debug)]
pub struct Lexicon {
    pub(crate) contents: Arc<Contents>,
    by_id: Arc<HashMap<String, usize>>,
    by_lemma: Arc<HashMap<String, Vec<usize>>>,
    pub(crate) links: Vec<Link>,
    pub(crate) neighbours: Vec<Vec<(Relation, usize)>>,
    /// Pairs that people have said are no hypernym link.
    pub(crate) closed: HashSet<(usize, usize)>,
    /// How many senses were imported. Those that people added come after them.
    pub(crate) imported: usize,
    /// The imported senses that people have corrected.
    pub(crate) corrected: BTreeSet<usize>,
    /// The WN-LMF file that it came from. [`Lexicon::load`] leaves this on disk.
    pub(crate) original: Option<Arc<String>>,
}

impl Lexicon {
    pub(crate) fn new(contents: Contents) -> Self {
        let mut by_lemma = HashMap::<String, Vec<usize>>::default();
        for (index, sense) in contents.senses.iter().enumerate() {
            by_lemma.entry(sense.lemma.clone()).or_default().push(index);
        }
        let mut neighbours = vec![Vec::new(); contents.senses.len()];
        for link in &contents.links {
            neighbours[link.source].push((link.relation, link.target));
            neighbours[link.target].push((link.relation.inverse(), link.source));
        }
        neighbours.iter_mut().for_each(|list| list.sort_unstable());
        Self {
            by_id: Arc::new(
                contents
                    .senses
                    .iter()
                    .map(|s| s.id.clone())
                    .zip(0..)
                    .collect(),
            ),
            by_lemma: Arc::new(by_lemma),
            links: contents.links.clone(),
            neighbours,
            original: None,
            imported: contents.senses.len(),
            corrected: BTreeSet::new(),
            closed: HashSet::default(),
            contents: Arc::new(contents),
        }
    }

    /// Adds a sense, or corrects the one with its id. The fingerprint stays that of the import.
    pub fn define(&mut self, sense: Sense) {
        let (index, contents) = (self.index_of(&sense.id), Arc::make_mut(&mut self.contents));
        if let Some(index) = index {
            let old = &mut contents.senses[index];
            (old.pos, old.definition, old.examples) = (sense.pos, sense.definition, sense.examples);
            self.corrected
                .extend((index < self.imported).then_some(index));
            return;
        }
        let index = contents.senses.len();
        let of_lemma = Arc::make_mut(&mut self.by_lemma)
            .entry(sense.lemma.clone())
            .or_default();
        if of_lemma.is_empty() {
            contents.spellings.add(&sense.lemma, index);
        }
        of_lemma.push(index);
        Arc::make_mut(&mut self.by_id).insert(sense.id.clone(), index);
        self.neighbours.push(Vec::new());
        contents.senses.push(sense);
    }

    /// The senses that people have added, which are the last of [`Lexicon::senses`].
    pub fn added(&self) -> &[Sense] {
        &self.senses()[self.imported..]
    }

    /// The text in the script of the lemmas, with every byte offset unchanged.
    pub fn in_own_script(&self, text: &str) -> String {
        ciyi_text::in_script(text, self.contents.is_traditional)
    }

    /// What all editions of this lexicon have in common, such as `cwn`.
    pub fn identity(&self) -> &str {
        &self.contents.identity
    }

    /// Its name for people.
    pub fn label(&self) -> &str {
        &self.contents.label
    }

    /// A hash of its senses and links as they were imported.
    pub fn fingerprint(&self) -> &str {
        &self.contents.fingerprint
    }

    /// Every sense, in the order of the entries.
    pub fn senses(&self) -> &[Sense] {
        &self.contents.senses
    }

    /// Every link, once.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The links that the import left out.
    pub fn broken_links(&self) -> &[BrokenLink] {
        &self.contents.broken_links
    }

    /// The index of the sense with this id.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// The sense with this id.
    pub fn sense(&self, id: &str) -> Option<&Sense> {
        self.index_of(id).map(|index| &self.senses()[index])
    }

    /// Every lemma once, in the order of the entries.
    pub fn lemmas(&self) -> impl Iterator<Item = &str> {
        let lemmas = self.senses().iter().map(|sense| &*sense.lemma).enumerate();
        lemmas.filter_map(|(index, lemma)| (self.senses_of(lemma)[0] == index).then_some(lemma))
    }

    /// The senses of the lemma with exactly this spelling, in the order of its entry.
    pub fn senses_of(&self, lemma: &str) -> &[usize] {
        self.by_lemma.get(lemma).map_or(&[], Vec::as_slice)
    }

    /// Every sense linked to `sense` from either end, with what it is to `sense`, by relation.
    pub fn neighbours(&self, sense: usize) -> &[(Relation, usize)] {
        &self.neighbours[sense]
    }

    /// The senses that are the `relation` of `sense`.
    pub fn related(&self, sense: usize, relation: Relation) -> impl Iterator<Item = usize> {
        let neighbours = self.neighbours(sense).iter();
        neighbours.filter_map(move |&(kind, other)| (kind == relation).then_some(other))
    }
}
