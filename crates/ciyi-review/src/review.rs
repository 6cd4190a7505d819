//! The imported lexicon with the log's events applied.
//!
//! A new event changes only the senses around it, and a copy shares what it has not changed. So a
//! verdict, and the preview of one, cost the same however long the log is.

use std::collections::BTreeMap;
use std::sync::Arc;

use ciyi_base::SharedVec;
use ciyi_wordnet::{Lexicon, Sense, SenseIndex, keeps_enough_ids};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::opinion::{EventIndex, Opinion};
use crate::{Action, Event, Judgement, SenseRef};

/// More new events than this are applied faster by starting again.
const FEW_EVENTS: usize = 1000;

/// The hash of an id or a name, so that a search of the log reads no strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(u64);

impl Key {
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }
}

/// An event, and what has become of it.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The event.
    pub event: Arc<Event>,
    /// Whether its batch has been taken back.
    pub is_undone: bool,
    /// Whether it was made on this lexicon, or on an edition of it.
    pub is_of_this_lexicon: bool,
    pub(crate) id: Key,
    pub(crate) batch: Key,
    pub(crate) reviewer: Key,
    /// Its verdict, if it is one and the lexicon has its senses.
    pub(crate) opinion: Option<Opinion>,
}

impl Logged {
    /// Whether it is a verdict or a wording that counts.
    pub fn stands(&self) -> bool {
        !self.is_undone && self.is_of_this_lexicon && !self.event.is_about_a_batch()
    }
}

/// A log applied to a lexicon.
#[derive(Clone, Debug)]
pub struct Review {
    imported: Lexicon,
    pub(crate) base: Lexicon,
    pub(crate) lexicon: Lexicon,
    pub(crate) log: SharedVec<Logged>,
    /// For each sense, the opinions on links from it, oldest first. Undone ones are among them.
    pub(crate) outgoing: SharedVec<Vec<Opinion>>,
    /// For each sense, the others that a change to its synset bears on: those on links to it, and
    /// those whose other half names it.
    pub(crate) incoming: SharedVec<Vec<Opinion>>,
    /// For the first member of each synset, the judgements of links from that synset.
    pub(crate) judgements: SharedVec<Vec<Judgement>>,
    /// The verdicts that are held back, each with the cycle that it would close.
    pub(crate) cycles: BTreeMap<EventIndex, Vec<SenseIndex>>,
    wording_version: u64,
}

impl Review {
    /// Applies events, in any order, to the lexicon as it was imported.
    pub fn new(imported: &Lexicon, events: Vec<Event>) -> Self {
        Self::replay(imported, events.into_iter().map(Arc::new).collect())
    }

    fn replay(imported: &Lexicon, mut events: Vec<Arc<Event>>) -> Self {
        events.sort_by(|a, b| a.order().cmp(&b.order()));
        let own_names = own_names(imported, &events);
        let undone = undone_batches(&events);
        let mut review = Self {
            imported: imported.clone(),
            base: imported.clone(),
            lexicon: imported.clone(),
            log: SharedVec::default(),
            outgoing: imported.indexes().map(|_| Vec::new()).collect(),
            incoming: imported.indexes().map(|_| Vec::new()).collect(),
            judgements: imported.indexes().map(|_| Vec::new()).collect(),
            cycles: BTreeMap::new(),
            wording_version: 0,
        };
        for event in &events {
            let is_undone = undone.contains(&*event.batch);
            let is_own = own_names.contains(&*event.lexicon);
            review.push(event.clone(), is_undone, is_own);
        }
        review.lexicon = review.base.clone();
        let opinions = review.log.iter().filter_map(|logged| logged.opinion);
        let senses = opinions.flat_map(|opinion| review.sources_of(&opinion));
        review.update(senses.collect());
        review
    }

    /// The review with more events.
    pub fn with(&self, events: Vec<Event>) -> Self {
        let events: Vec<_> = events.into_iter().map(Arc::new).collect();
        if !self.can_append(&events) {
            let known = self.log.iter().map(|logged| logged.event.clone());
            return Self::replay(&self.imported, known.chain(events).collect());
        }
        let mut next = self.clone();
        next.append(&events);
        next
    }

    /// Whether these events only add to what is known: they come last, are of this lexicon, and
    /// take back no wording.
    fn can_append(&self, events: &[Arc<Event>]) -> bool {
        let last = self.log.iter().next_back().map(|logged| &logged.event);
        let from_last = last.into_iter().chain(events).map(|event| event.order());
        let is_own = |event: &Arc<Event>| event.lexicon == self.imported.name();
        let is_about_wording = |mark: &Arc<Event>| {
            let known = self.batch(&mark.batch).map(|logged| &logged.event);
            let new = events.iter().filter(|new| new.batch == mark.batch);
            known.chain(new).any(|event| event.is_wording())
        };
        let mut marks = events.iter().filter(|event| event.is_about_a_batch());
        events.len() <= FEW_EVENTS
            && from_last.is_sorted()
            && events.iter().all(is_own)
            && !marks.any(is_about_wording)
    }

    fn append(&mut self, events: &[Arc<Event>]) {
        let mut senses = Vec::new();
        for event in events {
            let (index, reworded) = self.push(event.clone(), false, true);
            if let Some(sense) = reworded {
                self.lexicon.define(self.base[sense].clone());
            }
            let affected = match event.action {
                Action::Undo(_) => self.set_undone(&event.batch, true),
                Action::Redo(_) => self.set_undone(&event.batch, false),
                _ => self.log[index.0].opinion.into_iter().collect(),
            };
            senses.extend(affected.iter().flat_map(|opinion| self.sources_of(opinion)));
        }
        self.update(senses);
    }

    /// Marks a batch, and returns its opinions.
    fn set_undone(&mut self, batch: &str, is_undone: bool) -> Vec<Opinion> {
        let key = Key::of(batch);
        let positions = self.log.iter().enumerate();
        let positions = positions.filter(|(_, logged)| logged.batch == key);
        let positions: Vec<_> = positions.map(|(position, _)| position).collect();
        let mut opinions = Vec::new();
        for position in positions {
            self.log[position].is_undone = is_undone;
            opinions.extend(self.log[position].opinion);
        }
        opinions
    }

    /// Adds an event to the log. Returns its place, and the sense of the base that it wrote.
    fn push(
        &mut self,
        event: Arc<Event>,
        is_undone: bool,
        is_of_this_lexicon: bool,
    ) -> (EventIndex, Option<SenseIndex>) {
        let index = EventIndex(self.log.len());
        let opinion = event.ruling().filter(|_| is_of_this_lexicon);
        let opinion = opinion.and_then(|ruling| self.place(index, ruling));
        let logged = Logged {
            id: Key::of(&event.id),
            batch: Key::of(&event.batch),
            reviewer: Key::of(&event.reviewer),
            event,
            is_undone,
            is_of_this_lexicon,
            opinion,
        };
        let written = logged.stands().then(|| written(&self.base, &logged.event));
        let reworded = written.flatten().map(|sense| {
            let id = logged.event.id.as_bytes();
            self.wording_version = xxh3_64_with_seed(id, self.wording_version);
            self.base.define(sense)
        });
        if self.outgoing.len() < self.base.sense_count() {
            self.outgoing.push(Vec::new());
            self.incoming.push(Vec::new());
            self.judgements.push(Vec::new());
        }
        self.log.push(logged);
        (index, reworded)
    }

    /// The lexicon with all that reviewers agree on.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The imported lexicon with the senses that reviewers wrote, but without their links. A sense
    /// has the same index in both.
    pub fn base(&self) -> &Lexicon {
        &self.base
    }

    pub(crate) fn imported(&self) -> &Lexicon {
        &self.imported
    }

    /// A number that changes whenever the base does.
    pub fn wording_version(&self) -> u64 {
        self.wording_version
    }

    /// The whole log, oldest first.
    pub fn log(&self) -> impl DoubleEndedIterator<Item = &Logged> {
        self.log.iter()
    }

    /// The events of one batch, without its undos and redos.
    pub fn batch(&self, batch: &str) -> impl Iterator<Item = &Logged> {
        let key = Key::of(batch);
        self.log()
            .filter(move |logged| logged.batch == key && !logged.event.is_about_a_batch())
    }

    /// The events that name the sense with this id, or that judge its whole word, oldest first.
    pub fn history(&self, id: &str) -> Vec<&Logged> {
        let opinions = self.base.index_of(id).into_iter().flat_map(|sense| {
            let outgoing = &self.outgoing[sense.position()];
            outgoing.iter().chain(&self.incoming[sense.position()])
        });
        let on_its_word = opinions.filter(|opinion| opinion.covers_lemmas());
        let on_its_word: Vec<_> = on_its_word.map(|o| self.log[o.event.0].batch).collect();
        let is_about_it = |logged: &&Logged| {
            let is_named = logged.event.senses().any(|sense| sense.id == id);
            let is_on_word = logged.opinion.is_some_and(|o| o.covers_lemmas());
            let may_cover = is_on_word || logged.event.is_about_a_batch();
            logged.is_of_this_lexicon
                && (is_named || (may_cover && on_its_word.contains(&logged.batch)))
        };
        self.log().filter(is_about_it).collect()
    }

    pub(crate) fn event(&self, index: EventIndex) -> &Event {
        &self.log[index.0].event
    }
}

/// The sense as an event leaves it, if the event is a wording that fits the lexicon.
pub(crate) fn written(lexicon: &Lexicon, event: &Event) -> Option<Sense> {
    match &event.action {
        // An edition that was exported from this workspace has the sense already.
        Action::Define(sense, wording) => {
            let is_new = sense.is_added() && lexicon.index_of(&sense.id).is_none();
            is_new.then(|| wording.sense(sense))
        }
        Action::Correct(sense, correction) => {
            Some(correction.corrected(&lexicon[sense.find(lexicon)?]))
        }
        _ => None,
    }
}

/// The batches that are taken back, by events in order.
fn undone_batches(events: &[Arc<Event>]) -> HashSet<&str> {
    let mut undone = HashSet::default();
    for event in events {
        match event.action {
            Action::Undo(_) => undone.insert(&*event.batch),
            Action::Redo(_) => undone.remove(&*event.batch),
            _ => false,
        };
    }
    undone
}

/// The names in the log that mean this lexicon. Two workspaces that began with different editions
/// call it by different names.
fn own_names<'a>(imported: &'a Lexicon, events: &'a [Arc<Event>]) -> HashSet<&'a str> {
    let mut others = HashMap::<&str, Vec<&SenseRef>>::default();
    for event in events.iter().filter(|e| e.lexicon != imported.name()) {
        let senses = others.entry(&event.lexicon).or_default();
        senses.extend(event.senses());
    }
    others.retain(|name, senses| is_edition(imported, name, senses.iter().copied()));
    others.into_keys().chain([imported.name()]).collect()
}

/// Whether the lexicon that has this name and these senses is an edition of the imported one.
pub(crate) fn is_edition<'a>(
    imported: &Lexicon,
    name: &str,
    senses: impl Iterator<Item = &'a SenseRef>,
) -> bool {
    let named: HashSet<_> = senses.filter(|sense| !sense.is_added()).collect();
    if named.is_empty() {
        // New senses show nothing of their lexicon, and only Chinese Wordnet's name says which it is.
        let are_both_cwn = imported.identity() == "cwn" && name.starts_with("cwn");
        return (name.is_empty() || are_both_cwn) && imported.replaced().is_none();
    }
    let kept = named.iter().filter(|sense| sense.find(imported).is_some());
    imported.replaced() != Some(name) && keeps_enough_ids(kept.count(), named.len())
}
