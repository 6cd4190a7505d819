//! What the log comes to on one lexicon.

use std::collections::BTreeMap;

use ciyi_base::{Error, Result};
use ciyi_wordnet::{Change, Edit, Lexicon, Relation};
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::decision::hash_definitions;
use crate::define::{amended, applies};
use crate::{Decision, Verdict};

/// Where a pair of senses stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Everyone who judged it accepts it.
    Accepted,
    /// Nobody does.
    Rejected,
    /// The two are synonyms.
    Synonyms,
    /// Reviewers disagree, so the lexicon is left as it was imported.
    Disputed,
    /// It is agreed, but held back: after a merge or an import it would close a cycle.
    Cyclic,
}

/// The verdicts on one pair of senses.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// What they come to.
    pub standing: Standing,
    /// Each reviewer's last word on the pair or on its two lemmas, oldest first.
    pub opinions: Vec<Decision>,
}

/// A log applied to a lexicon.
pub struct Review {
    base: Lexicon,
    lexicon: Lexicon,
    decisions: Vec<Decision>,
    judgements: BTreeMap<(usize, usize), Judgement>,
    edits: Vec<Edit>,
}

pub(crate) fn not_undone(decisions: &[Decision]) -> impl Iterator<Item = &Decision> {
    let undos = decisions
        .iter()
        .filter(|decision| decision.verdict == Verdict::Undo);
    let undone: HashSet<_> = undos.map(|undo| &undo.batch).collect();
    decisions
        .iter()
        .filter(move |decision| !undone.contains(&decision.batch))
}

/// A decision's senses, if their ids still belong to the same lemmas.
fn pair_of(lexicon: &Lexicon, decision: &Decision) -> Option<(usize, usize)> {
    let find = |id, lemma: &str| {
        lexicon
            .index_of(id)
            .filter(|&sense| lexicon.senses()[sense].lemma == lemma)
    };
    Some((
        find(&decision.hyponym, &decision.word)?,
        find(&decision.hypernym, &decision.head)?,
    ))
}

impl Review {
    /// Applies decisions, oldest first, to the lexicon as it was imported.
    pub fn new(imported: &Lexicon, decisions: Vec<Decision>) -> Self {
        let base = amended(imported, &decisions);
        let imported = &base;
        // A verdict on a word is its reviewer's opinion of every pair of the two lemmas.
        let mut opinions = HashMap::<(usize, usize), Vec<(&Decision, Verdict)>>::default();
        let mut named = HashSet::default();
        for decision in not_undone(&decisions) {
            let Some(pair) = pair_of(imported, decision) else {
                continue;
            };
            named.insert(pair);
            let (lower, upper) = match decision.verdict {
                Verdict::NotAKind | Verdict::Synonyms => (
                    imported.senses_of(&decision.word),
                    imported.senses_of(&decision.head),
                ),
                _ => (&[pair.0][..], &[pair.1][..]),
            };
            for other in lower
                .iter()
                .flat_map(|&a| upper.iter().map(move |&b| (a, b)))
            {
                let held = opinions.entry(other).or_default();
                // That two senses are synonyms says nothing against a link that others have.
                let is_linked = imported.has_hypernym(other.0, other.1)
                    || held.iter().any(|o| o.1 == Verdict::Accept);
                if other == pair || decision.verdict == Verdict::NotAKind || !is_linked {
                    held.retain(|(earlier, _)| {
                        !decision.settles && earlier.reviewer != decision.reviewer
                    });
                    held.push((
                        decision,
                        if other == pair {
                            decision.verdict
                        } else {
                            Verdict::Reject
                        },
                    ));
                }
            }
        }

        let (mut lexicon, mut judgements, mut edits) =
            (imported.clone(), BTreeMap::new(), Vec::new());
        for (pair, held) in opinions.into_iter().filter(|(_, held)| !held.is_empty()) {
            let count = |verdict| held.iter().filter(|opinion| opinion.1 == verdict).count();
            let standing = match (count(Verdict::Accept), count(Verdict::Synonyms)) {
                (0, 0) => Standing::Rejected,
                (0, _) => Standing::Synonyms,
                (accepts, _) if accepts == held.len() => Standing::Accepted,
                _ => Standing::Disputed,
            };
            let judgement = || Judgement {
                standing,
                opinions: held.iter().map(|o| o.0.clone()).collect(),
            };
            let is_imported = imported.has_hypernym(pair.0, pair.1);
            match standing {
                Standing::Accepted => {}
                Standing::Disputed if is_imported => {}
                _ if is_imported => {
                    edits.push(edit(
                        pair,
                        Relation::Hypernym,
                        Change::Retracted,
                        &judgement(),
                    ));
                    lexicon.close(pair.0, pair.1);
                }
                _ => lexicon.close(pair.0, pair.1),
            }
            if named.contains(&pair) || is_imported {
                judgements.insert(pair, judgement());
            }
        }
        edits.sort_by_key(|edit| (edit.source, edit.target));

        // Links go in after every retraction and in the order of their making, so that the link
        // that closes a cycle is the one held back.
        let mut agreed: Vec<_> = judgements.iter_mut().collect();
        agreed.sort_by(|a, b| a.1.opinions[0].time.cmp(&b.1.opinions[0].time));
        for (&(a, b), judgement) in agreed {
            let relation = match judgement.standing {
                Standing::Accepted => Relation::Hypernym,
                Standing::Synonyms => Relation::Synonym,
                _ => continue,
            };
            if lexicon.neighbours(a).contains(&(relation, b)) {
                continue;
            }
            if lexicon.cycle_from(a, relation, b).is_some() {
                judgement.standing = Standing::Cyclic;
                continue;
            }
            lexicon.link(a, relation, b);
            edits.push(edit((a, b), relation, Change::Accepted, judgement));
        }
        Self {
            base,
            lexicon,
            decisions,
            judgements,
            edits,
        }
    }

    /// Fails, with the path, if one of these decisions proposes a link that closes a cycle.
    pub(crate) fn refuse_cycles(&self, decisions: &[Decision]) -> Result<()> {
        for decision in decisions {
            let relation = match decision.verdict {
                Verdict::Accept => Relation::Hypernym,
                Verdict::Synonyms => Relation::Synonym,
                _ => continue,
            };
            let is_new =
                |&(a, b): &(usize, usize)| !self.lexicon.neighbours(a).contains(&(relation, b));
            let pair = pair_of(&self.lexicon, decision).filter(is_new);
            if let Some(cycle) = pair.and_then(|(a, b)| self.lexicon.cycle_from(a, relation, b)) {
                let senses = cycle.iter().map(|&sense| &self.lexicon.senses()[sense]);
                let path: Vec<_> = senses
                    .map(|sense| format!("{} {}", sense.lemma, sense.id))
                    .collect();
                return Err(Error::Invalid(format!(
                    "this link would make a cycle of hypernyms and synonyms, {}; reject one of the others first",
                    path.join(" → ")
                )));
            }
        }
        Ok(())
    }

    /// The lexicon with the agreed decisions applied.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The imported lexicon with the senses that reviewers wrote, but without their links.
    pub fn base(&self) -> &Lexicon {
        &self.base
    }

    /// The standing decisions that define or correct a sense.
    pub fn definitions(&self) -> impl Iterator<Item = &Decision> {
        not_undone(&self.decisions).filter(|decision| decision.wording.is_some())
    }

    /// The whole log, oldest first.
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    /// Each pair that a standing decision names, and each imported link that one retracts.
    pub fn judgements(&self) -> &BTreeMap<(usize, usize), Judgement> {
        &self.judgements
    }

    /// The judgements that are held back until reviewers settle them.
    pub fn unsettled(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements
            .values()
            .filter(|j| matches!(j.standing, Standing::Disputed | Standing::Cyclic))
    }

    /// How the lexicon differs from the imported one.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Whether people hold a link to be right. A sense that is a kind of one of the head's senses
    /// is taken to be no kind of the others.
    pub fn is_right(&self, (a, b): (usize, usize)) -> Option<bool> {
        let standing = |b| {
            self.judgements
                .get(&(a, b))
                .map(|judgement| judgement.standing)
        };
        let mut siblings = self
            .lexicon
            .senses_of(&self.lexicon.senses()[b].lemma)
            .iter();
        match standing(b) {
            Some(Standing::Accepted) => Some(true),
            Some(Standing::Disputed | Standing::Cyclic) => None,
            _ if !self.lexicon.is_open(a, b) => Some(false),
            _ => siblings
                .any(|&other| standing(other) == Some(Standing::Accepted))
                .then_some(false),
        }
    }

    /// A line for each standing decision whose senses have gone or changed since it was made.
    pub fn stale(&self) -> Vec<String> {
        let describe = |decision: &Decision| {
            let Decision {
                word,
                hyponym,
                head,
                hypernym,
                reviewer,
                ..
            } = decision;
            let fate = match pair_of(&self.lexicon, decision) {
                None if decision.wording.is_some() && applies(&self.lexicon, decision) => {
                    return None;
                }
                None => "a sense has gone, so it is kept but not applied",
                Some((a, b)) => {
                    let is_changed =
                        hash_definitions(&self.lexicon.senses()[a], &self.lexicon.senses()[b])
                            != decision.definitions;
                    let is_last = self.judgements.get(&(a, b))?.opinions.contains(decision);
                    (is_changed && is_last)
                        .then_some("a definition has changed; it still applies")?
                }
            };
            Some(format!(
                "{} {word} {hyponym} → {head} {hypernym} ({reviewer}): {fate}",
                decision.verdict.name()
            ))
        };
        not_undone(&self.decisions).filter_map(describe).collect()
    }
}

fn edit(
    (source, target): (usize, usize),
    relation: Relation,
    change: Change,
    judgement: &Judgement,
) -> Edit {
    let Judgement { opinions, .. } = judgement;
    let all = |part: fn(&Decision) -> &str, between| {
        opinions
            .iter()
            .map(part)
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(between)
    };
    Edit {
        source,
        relation,
        target,
        change,
        reviewers: all(|opinion| &opinion.reviewer, ", "),
        time: opinions[opinions.len() - 1].time.clone(),
        method: opinions[0].method.clone(),
        confidence: opinions[0].confidence,
        note: all(|opinion| &opinion.note, "; "),
    }
}
