//! A wordnet as plain data, and all that a workspace shows.

use std::collections::{BTreeMap, BTreeSet};

use ciyi_review::{IdPair, Review, Standing, Tally, Wording};
use ciyi_wordnet::{Lexicon, Relation, SenseIndex, SensePair};

pub type Id = &'static str;
/// Its members, sorted.
pub type Synset = Vec<Id>;

/// An id that can be copied. Those of new senses are few, and are leaked.
pub fn id(text: &str) -> Id {
    let imported = crate::editions::SENSES
        .iter()
        .find(|sense| sense.id == text);
    imported.map_or_else(|| &*String::from(text).leak(), |sense| sense.id)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub source: Id,
    pub target: Id,
}

impl Pair {
    pub fn new(source: Id, target: Id) -> Self {
        Self { source, target }
    }

    pub fn all(sources: &[Id], targets: &[Id]) -> Vec<Self> {
        let from = |&source| targets.iter().map(move |&target| Self::new(source, target));
        let pairs = sources.iter().flat_map(from);
        pairs.filter(|pair| pair.source != pair.target).collect()
    }

    pub fn reversed(self) -> Self {
        Self::new(self.target, self.source)
    }

    pub fn ids(self) -> IdPair {
        IdPair::new(self.source, self.target)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sense {
    pub lemma: String,
    pub pos: String,
    pub definition: String,
    pub examples: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wordnet {
    pub senses: BTreeMap<Id, Sense>,
    /// The synset of each sense.
    pub synsets: BTreeMap<Id, Synset>,
    /// Every pair of senses whose synsets are linked.
    pub links: BTreeSet<Pair>,
}

impl Wordnet {
    pub fn of(lexicon: &Lexicon) -> Self {
        let ids: Vec<_> = lexicon.senses().map(|sense| id(&sense.id)).collect();
        let id_of = |sense: &SenseIndex| ids[sense.position()];
        let mut wordnet = Self::default();
        for index in lexicon.indexes() {
            let id = id_of(&index);
            let wording = Wording::of(&lexicon[index]);
            let sense = Sense {
                lemma: lexicon[index].lemma.clone(),
                pos: wording.pos,
                definition: wording.definition,
                examples: wording.examples.into_iter().collect(),
            };
            wordnet.senses.insert(id, sense);
            let mut synset: Synset = lexicon.synset(index).members().iter().map(id_of).collect();
            synset.sort_unstable();
            wordnet.synsets.insert(id, synset);
            for hypernym in lexicon.related(index, Relation::Hypernym) {
                wordnet.links.insert(Pair::new(id, id_of(&hypernym)));
            }
        }
        wordnet
    }

    pub fn add(&mut self, id: Id, sense: Sense) {
        self.senses.insert(id, sense);
        self.synsets.insert(id, vec![id]);
    }

    pub fn join(&mut self, pair: Pair) {
        let mut synset = [&*self.synsets[pair.source], &*self.synsets[pair.target]].concat();
        synset.sort_unstable();
        for &member in &synset {
            self.synsets.insert(member, synset.clone());
        }
    }

    pub fn link(&mut self, pair: Pair) {
        self.links.extend(self.span(pair));
    }

    pub fn ids(&self) -> Vec<Id> {
        self.senses.keys().copied().collect()
    }

    pub fn pairs(&self) -> Vec<Pair> {
        Pair::all(&self.ids(), &self.ids())
    }

    pub fn has(&self, pair: Pair) -> bool {
        self.senses.contains_key(pair.source) && self.senses.contains_key(pair.target)
    }

    /// The senses of a sense's lemma.
    pub fn entry(&self, id: Id) -> Vec<Id> {
        let mut ids = self.ids();
        ids.retain(|other| self.senses[other].lemma == self.senses[id].lemma);
        ids
    }

    pub fn are_synonyms(&self, pair: Pair) -> bool {
        self.has(pair) && self.synsets[pair.source].contains(&pair.target)
    }

    /// Every pair between the same two synsets.
    pub fn span(&self, pair: Pair) -> Vec<Pair> {
        Pair::all(&self.synsets[pair.source], &self.synsets[pair.target])
    }

    /// Whether one or more links lead from the source up to the target.
    pub fn rises(&self, pair: Pair) -> bool {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![pair.source];
        while let Some(sense) = waiting.pop() {
            let links = self.links.iter().filter(|link| link.source == sense);
            let above = links.map(|link| link.target);
            waiting.extend(above.filter(|&target| reached.insert(target)));
        }
        reached.contains(pair.target)
    }

    pub fn is_on_cycle(&self, sense: Id) -> bool {
        self.rises(Pair::new(sense, sense))
    }

    pub fn has_cycle(&self) -> bool {
        self.senses.keys().any(|sense| self.is_on_cycle(sense))
    }
}

/// What a pair's card says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Card {
    /// It may still be suggested.
    Open,
    /// A verdict on its two words keeps it from being suggested.
    Retired,
    Judged(Standing),
    /// It was chosen in place of a disputed pair.
    Waiting,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub wordnet: Wordnet,
    pub cards: BTreeMap<Pair, Card>,
    pub tallies: Vec<Tally>,
}

impl Shown {
    pub fn of(review: &Review) -> Self {
        let wordnet = Wordnet::of(review.lexicon());
        let card = |pair: SensePair| match review.judgement(pair) {
            Some(judgement) if judgement.waits_for.is_some() => Card::Waiting,
            Some(judgement) => Card::Judged(judgement.standing),
            None if review.is_open(pair) => Card::Open,
            None => Card::Retired,
        };
        let mut cards = BTreeMap::new();
        for pair in wordnet.pairs() {
            cards.insert(pair, card(pair.ids().find(review.base()).unwrap()));
        }
        Self {
            wordnet,
            cards,
            tallies: review.tallies(),
        }
    }

    /// Names the first difference, where `assert_eq!` would print both wholes.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, what: &str) {
        let wordnet = &self.wordnet;
        assert_eq!(wordnet.senses, expected.wordnet.senses, "{what}");
        assert_eq!(wordnet.synsets, expected.wordnet.synsets, "{what}");
        for (pair, card) in &self.cards {
            assert_eq!(*card, expected.cards[pair], "{what}: {pair:?}");
        }
        assert_eq!(wordnet.links, expected.wordnet.links, "{what}");
        assert_eq!(self.tallies, expected.tallies, "{what}");
    }
}
