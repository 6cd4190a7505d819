//! Keeps reviewers' links and joins from making a synset a kind of itself.
//!
//! A new verdict that would is refused. After a merge, an undo or a new edition, the verdicts are
//! let in oldest first, and one that closes a cycle is held back.

use ciyi_wordnet::{Lexicon, SenseIndex, SensePair, Through};

use crate::apply::Changed;
use crate::review::EventIndex;
use crate::{Judgement, Review, SenseRef, Standing};

impl Review {
    pub(crate) fn hold_back_cycles(&mut self) {
        // Holding a join back restores the links inside it, which can close other cycles.
        loop {
            let is_on_cycle = |j: &&Judgement| self.cycle_of(j, Through::Synsets).is_some();
            let suspects = self.judgements().filter(is_on_cycle);
            let suspects: Vec<_> = suspects.map(|j| j.current[0]).collect();
            if suspects.is_empty() {
                break;
            }
            for suspect in suspects {
                self.hold(suspect, Some(Vec::new()));
            }
        }
        for suspect in self.cycles.keys().copied().collect::<Vec<_>>() {
            let changed = self.hold(suspect, None);
            if let Some(cycle) = self.new_cycle(&changed) {
                self.hold(suspect, Some(cycle));
            }
        }
    }

    /// Holds a verdict back because of a cycle or, given none, lets it in.
    fn hold(&mut self, verdict: EventIndex, cycle: Option<Vec<SenseIndex>>) -> Changed {
        match cycle {
            Some(cycle) => self.cycles.insert(verdict, cycle),
            None => self.cycles.remove(&verdict),
        };
        let opinion = self.log[verdict.0].opinion;
        self.apply(opinion.iter().map(|o| o.pair.source).collect())
    }

    /// The cycle that a judgement's link or join is on, or would be if it were not held back.
    pub(crate) fn cycle_of(
        &self,
        judgement: &Judgement,
        through: Through,
    ) -> Option<Vec<SenseIndex>> {
        let pair = judgement.pair;
        match judgement.standing {
            Standing::Accepted if !self.is_imported(pair) => {
                self.lexicon.cycle_through(pair, through)
            }
            Standing::Synonyms if judgement.joined.is_some() => {
                cycle_from(&self.lexicon, pair.source, through)
            }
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
        let mut links = self.imported_links(self.lexicon.synset(pair.source));
        links.any(|link| self.lexicon.share_a_synset(link.target, pair.target))
    }

    fn new_cycle(&self, changed: &Changed) -> Option<Vec<SenseIndex>> {
        let lexicon = &self.lexicon;
        let by_link = |&pair: &SensePair| lexicon.cycle_through(pair, Through::Synsets);
        let regrouped = changed.regrouped.iter().copied();
        let mut synsets = regrouped.filter(|&sense| lexicon.synset(sense).first() == sense);
        let by_join = || synsets.find_map(|sense| cycle_from(lexicon, sense, Through::Synsets));
        changed.linked.iter().find_map(by_link).or_else(by_join)
    }

    pub(crate) fn has_new_cycle(&self, changed: &Changed) -> bool {
        self.new_cycle(changed).is_some()
    }

    /// Whether a change may have broken a cycle that a verdict is held back for.
    pub(crate) fn affects_held_cycles(&self, changed: &Changed) -> bool {
        let mut senses = self.cycles.values().flatten();
        senses.any(|sense| changed.region.contains(sense))
    }

    /// Why a new verdict for this link or join must be refused, if it must.
    pub(crate) fn cycle_fault(&self, pair: SensePair) -> Option<String> {
        let judgement = self.judgement(pair)?;
        let cycle = match self.held_cycle(judgement) {
            Some(cycle) => cycle.to_vec(),
            None => self.cycle_of(judgement, Through::Equivalents)?,
        };
        let name = |&sense| SenseRef::new(&self.lexicon, sense).to_string();
        let path: Vec<_> = cycle.iter().map(name).collect();
        Some(format!(
            "this link would make a cycle of hypernyms and synonyms, {}; reject one of the others first",
            path.join(" → ")
        ))
    }
}

/// The way up from a sense's synset and back to it.
fn cycle_from(lexicon: &Lexicon, sense: SenseIndex, through: Through) -> Option<Vec<SenseIndex>> {
    lexicon.path_up(sense, through, |other| other == sense)
}
