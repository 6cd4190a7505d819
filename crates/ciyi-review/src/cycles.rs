//! Keeps reviewers' links and joins from making a synset a kind of itself.
//!
//! A new verdict that would is refused. After a merge, an undo or a new edition, the verdicts are
//! let in oldest first, and one that closes a cycle is held back.

use std::collections::BTreeSet;
use std::mem;

use ciyi_base::{Message, message};
use ciyi_wordnet::{Lexicon, SenseIndex, SensePair, Through};

use crate::apply::Changed;
use crate::opinion::EventIndex;
use crate::{Judgement, Review, SenseRef, Standing};

impl Review {
    /// Judges the questions around these senses again, and decides afresh what to hold back.
    pub(crate) fn update(&mut self, mut senses: Vec<SenseIndex>) {
        let released = mem::take(&mut self.cycles);
        senses.extend(self.sources_of_verdicts(released.into_keys()));
        let changed = self.apply(senses);
        self.hold_all_on_cycles(changed);
        for verdict in self.cycles.keys().copied().collect::<Vec<_>>() {
            let changed = self.let_in(verdict);
            let cycle = self.new_cycles(&changed).next();
            if let Some(cycle) = cycle {
                self.cycles.insert(verdict, cycle);
                self.apply(self.sources_of_verdicts([verdict]));
            }
        }
    }

    fn hold_all_on_cycles(&mut self, mut changed: Changed) {
        // Holding a join back restores the links inside it, which can close other cycles.
        loop {
            let starts = self.new_cycles(&changed).map(|cycle| cycle[0]);
            let synsets = synsets_from(&self.lexicon, starts.collect());
            let judgements = synsets.iter().flat_map(|&s| self.judgements_from(s));
            let is_on_cycle = |j: &&Judgement| self.cycle_of(j, Through::Synsets).is_some();
            let suspects = judgements.filter(is_on_cycle);
            let suspects: Vec<_> = suspects.map(|judgement| judgement.current[0]).collect();
            if suspects.is_empty() {
                return;
            }
            for &suspect in &suspects {
                self.cycles.insert(suspect, Vec::new());
            }
            let more = self.apply(self.sources_of_verdicts(suspects));
            changed.linked.extend(more.linked);
            changed.regrouped.extend(more.regrouped);
        }
    }

    fn let_in(&mut self, verdict: EventIndex) -> Changed {
        self.cycles.remove(&verdict);
        self.apply(self.sources_of_verdicts([verdict]))
    }

    fn sources_of_verdicts(
        &self,
        verdicts: impl IntoIterator<Item = EventIndex>,
    ) -> Vec<SenseIndex> {
        let opinions = verdicts.into_iter().filter_map(|v| self.log[v.0].opinion);
        opinions.map(|opinion| opinion.pair.source).collect()
    }

    /// The cycle that a link or a join of the reviewers' own making is on.
    fn cycle_of(&self, judgement: &Judgement, through: Through) -> Option<Vec<SenseIndex>> {
        let pair = judgement.pair;
        match judgement.standing {
            Standing::Accepted if !self.is_imported(pair) => {
                self.lexicon.cycle_through(pair, through)
            }
            _ if judgement.is_join => cycle_from(&self.lexicon, pair.source, through),
            _ => None,
        }
    }

    /// The cycle that keeps a judgement held back.
    pub fn held_cycle(&self, judgement: &Judgement) -> Option<&[SenseIndex]> {
        let mut verdicts = judgement.current.iter();
        verdicts.find_map(|verdict| self.cycles.get(verdict).map(Vec::as_slice))
    }

    /// Whether the imported lexicon links the two synsets.
    pub fn is_imported(&self, pair: SensePair) -> bool {
        let question = self.question(pair);
        let mut links = self.imported_links(&question.sources);
        links.any(|link| question.is_about(link.pair()))
    }

    fn new_cycles(&self, changed: &Changed) -> impl Iterator<Item = Vec<SenseIndex>> {
        let lexicon = &self.lexicon;
        let by_link = |&pair: &SensePair| lexicon.cycle_through(pair, Through::Synsets);
        let by_join = |&sense: &SenseIndex| cycle_from(lexicon, sense, Through::Synsets);
        let is_first = |&&sense: &&SenseIndex| lexicon.synset(sense).first() == sense;
        let synsets = changed.regrouped.iter().filter(is_first);
        let linked = changed.linked.iter().filter_map(by_link);
        linked.chain(synsets.filter_map(by_join))
    }

    /// The cycle that an agreed link or join closes with one that has only now been held back. That
    /// one gives way to a link that was imported, or that someone accepted before it.
    fn displaced_cycle(&self, judgement: &Judgement, before: &Self) -> Option<Vec<SenseIndex>> {
        let held = self.cycles.keys();
        let mut displaced = held.filter(|verdict| !before.cycles.contains_key(verdict));
        let pair = judgement.pair;
        displaced.find_map(|&verdict| {
            let mut both = self.clone();
            both.let_in(verdict);
            match judgement.standing {
                Standing::Accepted => both.lexicon.cycle_through(pair, Through::Synsets),
                Standing::Synonyms => cycle_from(&both.lexicon, pair.source, Through::Synsets),
                _ => None,
            }
        })
    }

    /// Why a verdict for this link or join, which is new since `before`, must be refused.
    pub(crate) fn cycle_fault(&self, pair: SensePair, before: &Self) -> Option<Message> {
        let judgement = self.judgement(pair)?;
        let held = self.held_cycle(judgement).map(<[_]>::to_vec);
        let cycle = held
            .or_else(|| self.cycle_of(judgement, Through::Equivalents))
            .or_else(|| self.displaced_cycle(judgement, before))?;
        let name = |&sense| SenseRef::new(&self.lexicon, sense).to_string();
        let path: Vec<_> = cycle.iter().map(name).collect();
        let path = path.join(" → ");
        Some(message!(
            "this link would make a cycle of hypernyms and synonyms, {path}; reject one of the \
             others first",
            "这条连接会使上位和同义关系成环（{path}），请先撤回其中的另一条",
            "這條連結會使上位和同義關係成環（{path}），請先撤回其中的另一條"
        ))
    }
}

/// The way up from a sense's synset and back to it.
fn cycle_from(lexicon: &Lexicon, sense: SenseIndex, through: Through) -> Option<Vec<SenseIndex>> {
    lexicon.path_up(sense, through, |other| other == sense)
}

/// The first members of these senses' synsets, and of all above them.
fn synsets_from(lexicon: &Lexicon, mut senses: Vec<SenseIndex>) -> BTreeSet<SenseIndex> {
    let mut synsets = BTreeSet::new();
    while let Some(sense) = senses.pop() {
        if synsets.insert(lexicon.synset(sense).first()) {
            senses.extend(lexicon.hypernym_links(sense).map(|link| link.target));
        }
    }
    synsets
}
