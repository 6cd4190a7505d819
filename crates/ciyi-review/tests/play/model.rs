//! What people did in one workspace, and what it must therefore show.

use std::collections::{BTreeMap, BTreeSet};

use ciyi_review::{Standing, Tally, Verdict};

use crate::judge::{Judged, Opinion};
use crate::wordnet::{Card, Id, Pair, Sense, Shown, Wordnet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// Its place among the acts of both workspaces.
    pub number: usize,
    /// The number of the first act that was made with it, or of the batch that it undoes or redoes.
    pub batch: usize,
    pub reviewer: &'static str,
}

#[derive(Clone, Debug)]
pub struct Vote {
    pub verdict: Verdict,
    pub pair: Pair,
    /// The other half of a move.
    pub instead: Option<Pair>,
    /// The senses that the source's lemma had.
    pub word: Vec<Id>,
    /// Those that the target's had.
    pub head: Vec<Id>,
    pub settles: bool,
    /// The numbers of the verdicts that it overrides.
    pub overrides: Vec<usize>,
    pub confidence: Option<f32>,
    pub is_from_sheet: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub pos: Option<String>,
    pub definition: Option<String>,
    pub added: BTreeSet<String>,
    pub removed: BTreeSet<String>,
}

impl Change {
    pub fn between(old: &Sense, new: &Sense) -> Self {
        Self {
            pos: (new.pos != old.pos).then(|| new.pos.clone()),
            definition: (new.definition != old.definition).then(|| new.definition.clone()),
            added: &new.examples - &old.examples,
            removed: &old.examples - &new.examples,
        }
    }

    pub fn applied_to(&self, old: &Sense) -> Sense {
        Sense {
            lemma: old.lemma.clone(),
            pos: self.pos.as_ref().unwrap_or(&old.pos).clone(),
            definition: self.definition.as_ref().unwrap_or(&old.definition).clone(),
            examples: &(&old.examples - &self.removed) | &self.added,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Deed {
    Vote(Vote),
    Define(Id, Sense),
    Correct(Id, Change),
    Undo { batch: usize },
    Redo { batch: usize },
}

#[derive(Clone, Debug)]
pub struct Act {
    pub stamp: Stamp,
    pub deed: Deed,
}

impl Act {
    pub fn vote(&self) -> Option<&Vote> {
        match &self.deed {
            Deed::Vote(vote) => Some(vote),
            _ => None,
        }
    }

    pub fn is_undo_or_redo(&self) -> bool {
        matches!(self.deed, Deed::Undo { .. } | Deed::Redo { .. })
    }
}

/// By number.
pub type Acts = BTreeMap<usize, Act>;

#[derive(Clone)]
pub struct Model {
    pub edition: Wordnet,
    pub acts: Acts,
    pub judged: Judged,
}

pub fn undone_batches(acts: &Acts) -> BTreeSet<usize> {
    let mut undone = BTreeSet::new();
    for act in acts.values() {
        match act.deed {
            Deed::Undo { batch } => undone.insert(batch),
            Deed::Redo { batch } => undone.remove(&batch),
            _ => false,
        };
    }
    undone
}

impl Model {
    pub fn new(edition: Wordnet, acts: Acts) -> Self {
        let undone = undone_batches(&acts);
        let mut base = edition.clone();
        let mut opinions = Vec::new();
        for Act { stamp, deed } in acts.values() {
            match deed {
                _ if undone.contains(&stamp.batch) => {}
                Deed::Define(id, sense) => base.add(id, sense.clone()),
                Deed::Correct(id, change) => {
                    if let Some(sense) = base.senses.get_mut(id) {
                        *sense = change.applied_to(sense);
                    }
                }
                Deed::Vote(vote) if base.has(vote.pair) => opinions.push(Opinion {
                    stamp: *stamp,
                    vote: Vote {
                        instead: vote.instead.filter(|&pair| base.has(pair)),
                        ..vote.clone()
                    },
                }),
                _ => {}
            }
        }
        Self {
            edition,
            acts,
            judged: Judged::new(base, opinions),
        }
    }

    /// The model after one batch of a reviewer's, whose first act has this number.
    pub fn with(&self, first: usize, reviewer: &'static str, deeds: &[Deed]) -> Self {
        let mut acts = self.acts.clone();
        for (number, deed) in (first..).zip(deeds.iter().cloned()) {
            let batch = match deed {
                Deed::Undo { batch } | Deed::Redo { batch } => batch,
                _ => first,
            };
            let stamp = Stamp {
                number,
                batch,
                reviewer,
            };
            acts.insert(number, Act { stamp, deed });
        }
        Self::new(self.edition.clone(), acts)
    }

    /// Whether a link or a join that one of these votes asks for closes a cycle in `next`.
    pub fn closes_cycle(&self, next: &Self, votes: &[&Vote]) -> bool {
        let next = &next.judged;
        let newly_held = &next.held - &self.judged.held;
        let is_positive =
            |vote: &&&Vote| matches!(vote.verdict, Verdict::Accept | Verdict::Synonyms);
        let votes = votes.iter().filter(is_positive);
        let mut findings = votes.filter_map(|vote| next.finding(vote.pair));
        findings.any(|finding| {
            let displaces = |&held: &usize| next.letting_in(held).is_on_cycle(finding);
            let verdicts = next.current(&finding.question);
            let is_held = verdicts.iter().any(|o| next.held.contains(&o.stamp.number));
            is_held || newly_held.iter().any(displaces)
        })
    }

    pub fn shown(&self) -> Shown {
        let wordnet = self.judged.wordnet.clone();
        let pairs = wordnet.pairs().into_iter();
        Shown {
            cards: pairs.map(|pair| (pair, self.judged.card(pair))).collect(),
            wordnet,
            tallies: self.recount(),
        }
    }

    /// Each suggestion once, at the confidence that it was first judged with, unless it is held.
    fn recount(&self) -> Vec<Tally> {
        let mut suggestions = BTreeMap::new();
        for Opinion { vote, .. } in &self.judged.opinions {
            if let Some(confidence) = vote.confidence {
                suggestions.entry(vote.pair).or_insert(confidence);
            }
        }
        let tally = |&[high, low]: &[f32; 2]| {
            let count = |wanted: &[Standing]| {
                let counts = |&(&pair, confidence): &(&Pair, &f32)| {
                    let card = self.judged.card(pair);
                    (low..high).contains(confidence)
                        && wanted
                            .iter()
                            .any(|&standing| card == Card::Judged(standing))
                };
                suggestions.iter().filter(counts).count()
            };
            Tally {
                low,
                high,
                reviewed: count(&[Standing::Accepted, Standing::Rejected, Standing::Synonyms]),
                accepted: count(&[Standing::Accepted]),
            }
        };
        let bands = [[1.0, 0.8], [0.8, 0.6], [0.6, 0.4], [0.4, 0.0]];
        bands.iter().map(tally).collect()
    }
}
