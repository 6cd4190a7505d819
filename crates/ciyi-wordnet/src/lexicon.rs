//! The lexicon: its senses, and the ways to find them.

use std::ops::Index;
use std::sync::Arc;

use ciyi_base::{Error, Result, SharedVec, message};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

use crate::lookup::{Spellings, may_stand_for};
use crate::{BrokenLink, Link, Sense, SenseIndex, Synset};

/// A lexicon as it is imported and stored. One that is being written borrows its senses.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Contents<S = Sense> {
    pub about: About,
    pub senses: Vec<S>,
    pub links: Vec<Link>,
    /// The members of each synset that has more than one.
    pub synsets: Vec<Vec<SenseIndex>>,
    /// Stored, so that a lookup converts the query and not every lemma.
    pub spellings: Spellings,
}

/// What no edit changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct About {
    pub identity: String,
    pub label: String,
    pub name: String,
    pub replaced: Option<String>,
    pub fingerprint: String,
    pub is_traditional: bool,
    pub broken_links: Vec<BrokenLink>,
}

impl Contents {
    pub fn new(
        identity: &str,
        label: &str,
        senses: Vec<Sense>,
        links: Vec<Link>,
        synsets: Vec<Vec<SenseIndex>>,
        broken_links: Vec<BrokenLink>,
    ) -> Self {
        let bytes = postcard::to_vec(&(&senses, &links, &synsets, &broken_links));
        let lemmas: String = senses.iter().map(|sense| &*sense.lemma).collect();
        Self {
            about: About {
                identity: identity.into(),
                label: label.into(),
                name: first_name(identity, &senses),
                replaced: None,
                fingerprint: format!("{:032x}", xxh3_128(&bytes.expect("plain data"))),
                is_traditional: ciyi_text::is_traditional(&lemmas),
                broken_links,
            },
            spellings: Spellings::new(&senses),
            senses,
            links,
            synsets,
        }
    }
}

/// The name of a lexicon that continues no other. It follows from the ids and lemmas alone, in
/// any order, so that workspaces that import the same senses agree on it.
pub(crate) fn first_name(identity: &str, senses: &[Sense]) -> String {
    let hash =
        |sense: &Sense| xxh3_64_with_seed(sense.id.as_bytes(), xxh3_64(sense.lemma.as_bytes()));
    let sum = senses.iter().map(hash).fold(0, u64::wrapping_add);
    format!("{identity}-{:08x}", sum as u32)
}

/// A wordnet or dictionary. A copy is cheap, and can be edited without changing the original.
#[derive(Clone, Debug)]
pub struct Lexicon {
    pub(crate) about: Arc<About>,
    senses: SharedVec<Sense>,
    by_id: Arc<HashMap<String, SenseIndex>>,
    by_lemma: Arc<HashMap<String, Vec<SenseIndex>>>,
    pub(crate) spellings: Arc<Spellings>,
    /// For each sense, the links that have it as an end, by relation and other end.
    pub(crate) links: SharedVec<Vec<Link>>,
    /// For each sense, its synset.
    pub(crate) synsets: SharedVec<Synset>,
    /// The senses as they were imported. Those that people added come after them.
    pub(crate) imported: SharedVec<Sense>,
    /// The WN-LMF file that it came from. [`Lexicon::load`] leaves this on disk.
    pub(crate) original: Option<Arc<String>>,
}

impl Lexicon {
    pub(crate) fn new(contents: Contents) -> Self {
        let indexes = (0..contents.senses.len()).map(SenseIndex::new);
        let mut by_id = HashMap::default();
        let mut by_lemma = HashMap::<_, Vec<_>>::default();
        by_id.reserve(contents.senses.len());
        for (index, sense) in indexes.clone().zip(&contents.senses) {
            by_id.insert(sense.id.clone(), index);
            by_lemma.entry(sense.lemma.clone()).or_default().push(index);
        }
        let senses: SharedVec<_> = contents.senses.into_iter().collect();
        let mut lexicon = Self {
            about: Arc::new(contents.about),
            by_id: Arc::new(by_id),
            by_lemma: Arc::new(by_lemma),
            spellings: Arc::new(contents.spellings),
            links: indexes.clone().map(|_| Vec::new()).collect(),
            synsets: indexes.map(|sense| Synset::new([sense])).collect(),
            imported: senses.clone(),
            senses,
            original: None,
        };
        for members in contents.synsets {
            lexicon.set_synset(&Synset::new(members));
        }
        for link in contents.links {
            lexicon.add_link(link);
        }
        lexicon
    }

    /// What is stored of it.
    pub(crate) fn contents(&self) -> Contents<&Sense> {
        let shared = self.synsets().filter(|synset| synset.members().len() > 1);
        Contents {
            about: About::clone(&self.about),
            senses: self.senses().collect(),
            links: self.links().copied().collect(),
            synsets: shared.map(|synset| synset.members().to_vec()).collect(),
            spellings: Spellings::clone(&self.spellings),
        }
    }

    /// Adds a sense, or replaces the one with its id. The fingerprint stays that of the import.
    pub fn define(&mut self, sense: Sense) -> SenseIndex {
        if let Some(index) = self.index_of(&sense.id) {
            self.senses[index.position()] = sense;
            return index;
        }
        let index = SenseIndex::new(self.sense_count());
        if self.senses_of(&sense.lemma).is_empty() {
            Arc::make_mut(&mut self.spellings).add(&sense.lemma, index);
        }
        let by_lemma = Arc::make_mut(&mut self.by_lemma);
        by_lemma.entry(sense.lemma.clone()).or_default().push(index);
        Arc::make_mut(&mut self.by_id).insert(sense.id.clone(), index);
        self.links.push(Vec::new());
        self.synsets.push(Synset::new([index]));
        self.senses.push(sense);
        index
    }

    /// How many senses were imported.
    pub fn imported_count(&self) -> usize {
        self.imported.len()
    }

    /// A sense as it was imported, unless people added it.
    pub fn as_imported(&self, sense: SenseIndex) -> Option<&Sense> {
        self.imported.get(sense.position())
    }

    /// The senses that people have added, which come last.
    pub fn added(&self) -> impl Iterator<Item = SenseIndex> + Clone + use<> {
        (self.imported_count()..self.sense_count()).map(SenseIndex::new)
    }

    /// The imported senses that people have corrected.
    pub fn corrected(&self) -> impl Iterator<Item = SenseIndex> {
        self.imported.differences(&self.senses).map(SenseIndex::new)
    }

    /// The senses whose wording, synset or links differ from those at the same index of another
    /// copy, or that it lacks. A sense may come more than once.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = SenseIndex> {
        let wordings = self.senses.differences(&other.senses);
        let links = self.links.differences(&other.links);
        let synsets = self.synsets.differences(&other.synsets);
        wordings.chain(links).chain(synsets).map(SenseIndex::new)
    }

    /// The text in the script of the lemmas, with every byte offset unchanged.
    pub fn in_own_script(&self, text: &str) -> String {
        ciyi_text::in_script(text, self.about.is_traditional)
    }

    /// The kind of lexicon that it is, such as `cwn` or `table`.
    pub fn identity(&self) -> &str {
        &self.about.identity
    }

    /// What reviewers' decisions call it, such as `cwn-3fa9c2d1`. A newer edition keeps the name.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// The name of the unrelated lexicon that it replaced in its workspace.
    pub fn replaced(&self) -> Option<&str> {
        self.about.replaced.as_deref()
    }

    /// Its name for people.
    pub fn label(&self) -> &str {
        &self.about.label
    }

    /// A hash of its senses, synsets and links as they were imported.
    pub fn fingerprint(&self) -> &str {
        &self.about.fingerprint
    }

    /// The links that the import left out.
    pub fn broken_links(&self) -> &[BrokenLink] {
        &self.about.broken_links
    }

    /// How many senses it has.
    pub fn sense_count(&self) -> usize {
        self.senses.len()
    }

    /// The index of every sense, in the order of the entries.
    pub fn indexes(&self) -> impl DoubleEndedIterator<Item = SenseIndex> + Clone + use<> {
        (0..self.sense_count()).map(SenseIndex::new)
    }

    /// Every sense, in that order.
    pub fn senses(&self) -> impl Iterator<Item = &Sense> + Clone {
        self.senses.iter()
    }

    /// The index of the sense with this id.
    pub fn index_of(&self, id: &str) -> Option<SenseIndex> {
        self.by_id.get(id).copied()
    }

    /// Like [`Lexicon::index_of`], where finding nothing is an error.
    pub fn require_sense(&self, id: &str) -> Result<SenseIndex> {
        self.index_of(id).ok_or_else(|| {
            let label = self.label();
            Error::Missing(message!(
                "{label} has no sense {id}; find its id with `ciyi wordnet show WORD`",
                "词网里没有义项 {id}，请先查这个词，找到义项的编号",
                "詞網裡沒有義項 {id}，請先查這個詞，找到義項的編號"
            ))
        })
    }

    /// The sense with this id.
    pub fn sense(&self, id: &str) -> Option<&Sense> {
        self.index_of(id).map(|index| &self[index])
    }

    /// Every lemma once, in the order of the entries.
    pub fn lemmas(&self) -> impl Iterator<Item = &str> {
        let firsts = self
            .indexes()
            .filter(|&sense| self.entry(sense)[0] == sense);
        firsts.map(|sense| &*self[sense].lemma)
    }

    /// The senses of the lemma with exactly this spelling, in the order of its entry.
    pub fn senses_of(&self, lemma: &str) -> &[SenseIndex] {
        self.by_lemma.get(lemma).map_or(&[], Vec::as_slice)
    }

    /// Every lemma that `query` may stand for, its exact spelling first.
    ///
    /// 发 gives both 發 and 髮, but neither of those gives the other.
    pub fn lookup(&self, query: &str) -> Vec<&str> {
        let query = query.trim();
        let exact = self.senses_of(query).first().copied();
        let mut others = self.spellings.matching(query);
        let lemma = |sense: SenseIndex| &*self[sense].lemma;
        others.retain(|&sense| {
            Some(sense) != exact && may_stand_for(query, lemma(sense), exact.is_some())
        });
        exact.into_iter().chain(others).map(lemma).collect()
    }

    /// The senses of every lemma that `query` may stand for, in the order of [`Lexicon::lookup`].
    pub fn lookup_senses(&self, query: &str) -> Vec<SenseIndex> {
        let lemmas = self.lookup(query).into_iter();
        let senses = lemmas.flat_map(|lemma| self.senses_of(lemma));
        senses.copied().collect()
    }

    /// Like [`Lexicon::lookup`], where finding nothing is an error.
    pub fn require(&self, query: &str) -> Result<Vec<&str>> {
        let lemmas = self.lookup(query);
        if lemmas.is_empty() {
            let label = self.label();
            return Err(Error::Missing(message!(
                "{label} does not have the word \"{query}\"; check its spelling, or try a part of it",
                "词网里没有“{query}”，请检查写法，或试试它的一部分",
                "詞網裡沒有「{query}」，請檢查寫法，或試試它的一部分"
            )));
        }
        Ok(lemmas)
    }

    /// The senses of a sense's lemma, itself among them.
    pub fn entry(&self, sense: SenseIndex) -> &[SenseIndex] {
        self.senses_of(&self[sense].lemma)
    }

    /// How many senses come before this one in its entry.
    pub fn place_in_entry(&self, sense: SenseIndex) -> usize {
        self.entry(sense).partition_point(|&other| other < sense)
    }
}

impl Index<SenseIndex> for Lexicon {
    type Output = Sense;

    fn index(&self, sense: SenseIndex) -> &Sense {
        &self.senses[sense.position()]
    }
}
