//! Random requests, each with what it must log.

use ciyi_review::{Answer, Definition, Proposal, Request, Undo, Verdict, Wording};

use crate::dice::Dice;
use crate::editions::example;
use crate::judge::{Opinion, Question, agree};
use crate::model::{Act, Change, Deed, Model, Vote, undone_batches};
use crate::wordnet::{Id, Pair, Sense, Wordnet};

/// Stands for the id that the desk gives to a new sense.
pub const NEW_SENSE: Id = "the new sense";
/// The refusal that an edit meets when another has changed the same field.
pub const CLASH: &str = "someone has changed";

const TAGS: [&str; 4] = ["noun", "Na", "Na", "VC"];
const DEFINITIONS: [&str; 3] = ["一種東西", "另一種東西", "別的東西"];
const CONFIDENCES: [Option<f32>; 6] = [None, None, Some(0.1), Some(0.4), Some(0.7), Some(0.9)];
const VERDICTS: [Verdict; 8] = [
    Verdict::Accept,
    Verdict::Accept,
    Verdict::Accept,
    Verdict::Reject,
    Verdict::Reject,
    Verdict::NotAKind,
    Verdict::Synonyms,
    Verdict::Synonyms,
];

/// What a request logs unless it closes a cycle, or else some words of its refusal.
pub type Expected = Result<Vec<Deed>, &'static str>;

pub struct Ask {
    pub request: Request,
    pub expected: Expected,
}

/// A reviewer who is about to act.
pub struct Turn<'a> {
    pub model: &'a Model,
    pub reviewer: &'static str,
    pub settles: bool,
}

impl Turn<'_> {
    fn wordnet(&self) -> &Wordnet {
        &self.model.judged.wordnet
    }

    /// Most often one that somebody has judged, since that is where reviewers meet.
    fn pair(&self, dice: &mut Dice) -> Pair {
        let judged = &self.model.judged;
        let named: Vec<_> = judged.opinions.iter().map(|o| o.vote.pair).collect();
        let recent = &named[named.len().saturating_sub(8)..];
        let imported = Vec::from_iter(judged.base.links.clone());
        let pair = match dice.below(10) {
            0..4 if !recent.is_empty() => dice.pick(recent),
            4 if !named.is_empty() => dice.pick(&named),
            5 if !named.is_empty() => dice.pick(&named).reversed(),
            6 if !imported.is_empty() => dice.pick(&imported),
            _ => dice.pick(&self.wordnet().pairs()),
        };
        match dice.one_in(3) {
            true => dice.pick(&self.wordnet().span(pair)),
            false => pair,
        }
    }

    fn vote(&self, verdict: Verdict, pair: Pair) -> Vote {
        let mut vote = Vote {
            verdict,
            pair,
            instead: None,
            word: self.wordnet().entry(pair.source),
            head: self.wordnet().entry(pair.target),
            settles: self.settles,
            overrides: Vec::new(),
            confidence: None,
            is_from_sheet: false,
        };
        if self.settles {
            for question in self.questions(&vote) {
                let opinions = self.model.judged.all_on(&question).into_iter();
                vote.overrides.extend(opinions.map(|o| o.stamp.number));
            }
        }
        vote
    }

    fn questions(&self, vote: &Vote) -> Vec<Question> {
        let pairs = pairs_of(vote).into_iter();
        pairs.map(|pair| self.model.judged.question(pair)).collect()
    }

    fn own_word(&self, question: &Question) -> Option<&Vote> {
        let mut current = self.model.judged.current(question).into_iter();
        let own = current.find(|opinion| opinion.stamp.reviewer == self.reviewer);
        own.map(|opinion| &opinion.vote)
    }

    /// Whether the reviewer says this already and, if they settle, everyone else does too.
    fn is_said(&self, vote: &Vote) -> bool {
        let choice = |vote: &Vote| {
            let synsets = &self.wordnet().synsets;
            let choice = vote.instead;
            choice.map(|pair| [&synsets[pair.source], &synsets[pair.target]])
        };
        let is_plain_rejection = vote.verdict == Verdict::Reject && vote.instead.is_none();
        self.questions(vote).iter().all(|question| {
            let Some(own) = self.own_word(question) else {
                return false;
            };
            let echoes = |other: &&Opinion| {
                other.vote.verdict == own.verdict && choice(&other.vote) == choice(own)
            };
            own.verdict == vote.verdict
                && (is_plain_rejection || choice(own) == choice(vote))
                && (!self.settles || self.model.judged.current(question).iter().all(echoes))
        })
    }

    fn exchange(&self, old: Pair, new: Pair) -> Result<Vec<Vote>, &'static str> {
        if self.model.judged.question(old) == self.model.judged.question(new) {
            return Err("the same two synsets");
        }
        let mut rejection = self.vote(Verdict::Reject, old);
        rejection.instead = Some(new);
        let mut acceptance = self.vote(Verdict::Accept, new);
        if self.is_said(&acceptance) {
            return Ok(vec![rejection]);
        }
        let own = self.own_word(&self.model.judged.question(new));
        if !own.is_some_and(|own| own.verdict == Verdict::Accept && own.instead.is_none()) {
            acceptance.instead = Some(old);
        }
        Ok(vec![rejection, acceptance])
    }

    /// A second rejection keeps the pair that the first chose.
    fn deed(&self, mut vote: Vote) -> Deed {
        if vote.verdict == Verdict::Reject
            && let Some(own) = self.own_word(&self.model.judged.question(vote.pair))
            && own.verdict == Verdict::Reject
        {
            vote.instead = vote.instead.or(own.instead);
        }
        Deed::Vote(vote)
    }

    pub fn answer(&self, dice: &mut Dice) -> Ask {
        let card = self.pair(dice);
        let other = match dice.one_in(2) {
            true => self.pair(dice),
            false => {
                let others = Pair::all(&[card.source], &self.wordnet().ids());
                dice.pick(&others)
            }
        };
        let answer = match dice.below(10) {
            0 => Answer::Reverse,
            1 | 2 => Answer::Instead(other.ids()),
            3 => Answer::AsWell(other.ids()),
            _ => Answer::Verdict(dice.pick(&VERDICTS)),
        };
        let accept = |pair| self.vote(Verdict::Accept, pair);
        let waits_for = self.model.judged.finding(card).and_then(|f| f.waits_for);
        let votes = match (&answer, waits_for) {
            (Answer::Verdict(Verdict::Accept), Some(disputed)) if self.settles => {
                self.exchange(disputed, card)
            }
            (Answer::Verdict(verdict), _) => Ok(vec![self.vote(*verdict, card)]),
            (Answer::Reverse, _) => self.exchange(card, card.reversed()),
            (Answer::Instead(_), _) => self.exchange(card, other),
            _ if self.wordnet().span(card).contains(&other) => Ok(vec![accept(card)]),
            _ => Ok(vec![accept(card), accept(other)]),
        };
        let confidence = dice.pick(&CONFIDENCES);
        let deed = |vote: Vote| {
            let confidence = confidence.filter(|_| vote.pair == card);
            self.deed(Vote { confidence, ..vote })
        };
        let deeds = |votes: Vec<Vote>| match votes.iter().all(|vote| self.is_said(vote)) {
            true => Vec::new(),
            false => votes.into_iter().map(deed).collect(),
        };
        Ask {
            request: Request::Judge(Proposal {
                confidence,
                ..Proposal::new(card.ids(), answer)
            }),
            expected: votes.map(deeds),
        }
    }

    pub fn define(&self, dice: &mut Dice) -> Ask {
        let lemma = dice.pick(&["球", "足球", "籃球"]);
        let sense = Sense {
            lemma: lemma.into(),
            pos: dice.pick(&TAGS).into(),
            definition: dice.pick(&DEFINITIONS).into(),
            examples: [example(lemma, dice.below(2))].into(),
        };
        let hypernym = dice.one_in(2).then(|| dice.pick(&self.wordnet().ids()));
        let definition = Definition {
            word: lemma.into(),
            pos: Some(sense.pos.clone()),
            definition: Some(sense.definition.clone()),
            examples: Some(Vec::from_iter(sense.examples.clone())),
            hypernym: hypernym.map(String::from),
            ..Definition::default()
        };
        let is_twin = |id: &Id| {
            let other = &self.wordnet().senses[id];
            other.lemma == lemma && other.pos == sense.pos && other.definition == sense.definition
        };
        // Of twins, which a merge can bring, the first in the entry is meant.
        let added = self.model.acts.values().filter_map(|act| match act.deed {
            Deed::Define(id, _) => Some(id),
            _ => None,
        });
        let ids = self.model.edition.ids().into_iter().chain(added);
        let mut ids = ids.filter(|id| self.wordnet().senses.contains_key(id));
        let twin = ids.find(is_twin);
        let id = twin.unwrap_or(NEW_SENSE);
        let is_verb = sense.pos == "VC";
        let mut deeds = match twin {
            Some(twin) => {
                let change = Change {
                    added: sense.examples,
                    ..Change::default()
                };
                self.correction(twin, &change)
            }
            None => vec![Deed::Define(id, sense)],
        };
        let expected = match hypernym {
            None => Ok(deeds),
            Some(hypernym) if hypernym == id => Err("a kind of itself"),
            Some(hypernym) if (self.wordnet().senses[hypernym].pos == "VC") != is_verb => {
                Err("another part of speech")
            }
            Some(hypernym) => {
                let model = &self.model.with(usize::MAX / 2, self.reviewer, &deeds);
                let written = Turn { model, ..*self };
                let vote = written.vote(Verdict::Accept, Pair::new(id, hypernym));
                deeds.extend((!written.is_said(&vote)).then_some(Deed::Vote(vote)));
                Ok(deeds)
            }
        };
        Ask {
            request: Request::Define(definition),
            expected,
        }
    }

    /// Only as much of a change as is news.
    fn correction(&self, id: Id, change: &Change) -> Vec<Deed> {
        let present = &self.wordnet().senses[id];
        let news = Change::between(present, &change.applied_to(present));
        Vec::from_iter((news != Change::default()).then_some(Deed::Correct(id, news)))
    }

    /// Saves a form that was opened on an `earlier` wordnet.
    pub fn correct(&self, dice: &mut Dice, earlier: &Wordnet) -> Ask {
        let id = match dice.one_in(4) {
            true => dice.pick(&self.wordnet().ids()),
            false => "ball1",
        };
        let present = &self.wordnet().senses[id];
        let seen = earlier.senses.get(id).unwrap_or(present);
        let mut meant = seen.clone();
        if dice.one_in(3) {
            meant.pos = dice.pick(&TAGS).into();
        }
        if dice.one_in(2) {
            meant.definition = dice.pick(&DEFINITIONS).into();
        }
        meant.examples.retain(|_| !dice.one_in(4));
        let mut definition = Definition {
            sense: Some(id.into()),
            pos: Some(meant.pos.clone()),
            definition: Some(meant.definition.clone()),
            examples: Some(Vec::from_iter(meant.examples.clone())),
            seen: Some(Wording {
                pos: seen.pos.clone(),
                definition: seen.definition.clone(),
                examples: Vec::from_iter(seen.examples.clone()),
            }),
            ..Definition::default()
        };
        let more = example(&seen.lemma, dice.below(6));
        if dice.one_in(2) && !seen.examples.contains(&more) {
            meant.examples.insert(more.clone());
            definition.add_examples.push(more);
        }
        let own = Change::between(seen, &meant);
        let others = Change::between(seen, present);
        let clash = |own: &Option<String>, others: &Option<String>| {
            own.is_some() && others.is_some() && own != others
        };
        let clashes = clash(&own.pos, &others.pos) || clash(&own.definition, &others.definition);
        Ask {
            request: Request::Define(definition),
            expected: match clashes {
                true => Err(CLASH),
                false => Ok(self.correction(id, &own)),
            },
        }
    }

    pub fn own_acts(&self) -> impl DoubleEndedIterator<Item = &Act> {
        let acts = self.model.acts.values();
        acts.filter(|act| act.stamp.reviewer == self.reviewer)
    }

    /// Takes back the reviewer's last batch that stands and that `is_meant`.
    pub fn undo(&self, which: Undo, is_meant: impl Fn(usize) -> bool) -> Ask {
        let undone = undone_batches(&self.model.acts);
        let acts = self.own_acts().filter(|act| !act.is_undo_or_redo());
        let mut batches = acts.map(|act| act.stamp.batch);
        let batch = batches.rfind(|&batch| !undone.contains(&batch) && is_meant(batch));
        let deeds = batch.map(|batch| vec![Deed::Undo { batch }]);
        Ask {
            request: Request::Undo(which),
            expected: deeds.ok_or("no decision to undo"),
        }
    }

    /// Brings back what the reviewer undid last, unless they have done something new since.
    pub fn redo(&self) -> Ask {
        let undone = undone_batches(&self.model.acts);
        let mut latest = self.own_acts().rev().take_while(|a| a.is_undo_or_redo());
        let redo = latest.find_map(|act| match act.deed {
            Deed::Undo { batch } if undone.contains(&batch) => Some(vec![Deed::Redo { batch }]),
            _ => None,
        });
        Ask {
            request: Request::Redo(None),
            expected: redo.ok_or("nothing to redo"),
        }
    }

    /// Fills in a few more rows of a sheet, and clears those that no longer make sense.
    pub fn fill_in(&self, dice: &mut Dice, old: &[Vote]) -> Vec<Vote> {
        let mut rows = old.to_vec();
        for _ in 0..=dice.below(3) {
            rows.push(Vote {
                confidence: dice.pick(&CONFIDENCES),
                ..self.vote(dice.pick(&VERDICTS), self.pair(dice))
            });
        }
        let mut kept = Vec::<Vote>::new();
        for row in rows.iter().filter(|row| self.wordnet().has(row.pair)) {
            let row = Vote {
                confidence: row.confidence,
                is_from_sheet: true,
                ..self.vote(row.verdict, row.pair)
            };
            let pairs = pairs_of(&row).into_iter();
            let covered: Vec<_> = pairs.flat_map(|pair| self.wordnet().span(pair)).collect();
            let rules_out = |other: &Vote| {
                let meets = pairs_of(other).iter().any(|pair| covered.contains(pair));
                is_same_row(other, &row) || (meets && !agree(other.verdict, row.verdict))
            };
            // No sheet pairs a word with itself.
            if row.word != row.head && !kept.iter().any(rules_out) {
                kept.push(row);
            }
        }
        kept
    }

    /// The rows that the reviewer has never imported, whatever became of the others.
    pub fn new_rows(&self, rows: &[Vote]) -> Vec<Deed> {
        let is_new = |row: &&Vote| {
            let mut votes = self.own_acts().filter_map(Act::vote);
            !votes.any(|vote| vote.is_from_sheet && is_same_row(vote, row))
        };
        rows.iter()
            .filter(is_new)
            .cloned()
            .map(|row| self.deed(row))
            .collect()
    }
}

fn is_same_row(one: &Vote, other: &Vote) -> bool {
    one.pair == other.pair && one.verdict == other.verdict
}

/// The pairs that a vote is an opinion on.
fn pairs_of(vote: &Vote) -> Vec<Pair> {
    match vote.verdict {
        Verdict::Accept | Verdict::Reject => vec![vote.pair],
        Verdict::Synonyms => vec![vote.pair, vote.pair.reversed()],
        Verdict::NotAKind => Pair::all(&vote.word, &vote.head),
    }
}
