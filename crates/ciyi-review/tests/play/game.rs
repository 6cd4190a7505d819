//! Two workspaces, and the steps that reviewers take in them.

use std::collections::BTreeSet;

use ciyi_base::{ReadOptions, Result};
use ciyi_review::{Action, Author, Effect, Outcome, Request, Standing, Undo};

use crate::checks::assert_effects;
use crate::dice::Dice;
use crate::editions::Edition;
use crate::model::{Act, Deed, Vote};
use crate::requests::{Ask, CLASH, Expected, NEW_SENSE, Turn};
use crate::wordnet::{Card, Shown, id};
use crate::workspace::Workspace;

const REVIEWERS: [&str; 3] = ["安", "白", "陳"];
const CYCLE: &str = "would make a cycle";

pub struct Game {
    editions: Vec<Edition>,
    /// The next step is taken in the first.
    workspaces: [Workspace; 2],
    /// The rows of each reviewer's sheet.
    sheets: [Vec<Vote>; 3],
    /// The number of the next act.
    clock: usize,
    /// What has been done, to be printed if a check fails.
    story: Vec<String>,
    pub milestones: Vec<&'static str>,
}

impl Drop for Game {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}\n", self.story.join("\n"));
        }
    }
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let dice = &mut Dice(seed);
        let is_lmf = dice.one_in(2);
        let editions: Vec<_> = (0..3).map(|_| Edition::new(dice, is_lmf)).collect();
        Self {
            workspaces: [(); 2].map(|()| Workspace::new(&editions[0])),
            story: vec![editions[0].text.clone()],
            editions,
            sheets: Default::default(),
            clock: 0,
            milestones: Vec::new(),
        }
    }

    fn here(&self) -> &Workspace {
        &self.workspaces[0]
    }

    fn turn(&self, reviewer: &'static str, settles: bool) -> Turn<'_> {
        Turn {
            model: &self.here().model,
            reviewer,
            settles,
        }
    }

    pub fn step(&mut self, seed: u64) {
        let dice = &mut Dice(seed);
        self.milestones.push("a step");
        if dice.one_in(6) {
            self.switch();
        }
        let seat = dice.below(REVIEWERS.len());
        let reviewer = REVIEWERS[seat];
        let settles = dice.one_in(5);
        let turn = self.turn(reviewer, settles);
        let ask = match dice.below(100) {
            0..56 => turn.answer(dice),
            56..61 => turn.define(dice),
            61..69 => {
                let opened_on = dice.pick(&self.here().past);
                turn.correct(dice, &opened_on)
            }
            69..79 => self.undo(&turn, dice),
            79..82 => turn.redo(),
            82..87 => return self.import_sheet(dice, seat),
            87..92 => return self.merge(),
            92..94 => return self.import_edition(dice.below(self.editions.len())),
            94..96 => return self.send_again(dice),
            _ => return self.here().assert_exports(),
        };
        let before = self.here().shown.clone();
        let is_new_work = matches!(ask.request, Request::Judge(_) | Request::Define(_));
        if self.send(reviewer, settles, ask) && is_new_work && dice.one_in(8) {
            self.take_back(reviewer, &before);
        }
    }

    /// Two workspaces that have merged each other's logs agree.
    pub fn finish(&mut self) {
        for _ in 0..2 {
            self.import_edition(1);
            self.merge();
            self.switch();
        }
        let [one, other] = &self.workspaces;
        one.shown.assert_is(&other.shown, "the other workspace");
        one.assert_exports();
    }

    fn switch(&mut self) {
        self.story.push("in the other workspace:".into());
        self.workspaces.reverse();
    }

    fn merge(&mut self) {
        self.story.push("merge".into());
        let [here, other] = &mut self.workspaces;
        here.merge_from(other);
        self.note_cards();
    }

    fn import_edition(&mut self, number: usize) {
        let edition = &self.editions[number];
        self.story.push(format!("import\n{}", edition.text));
        self.workspaces[0].import_edition(edition);
        self.note_cards();
    }

    fn undo(&self, turn: &Turn, dice: &mut Dice) -> Ask {
        let acts = &turn.model.acts;
        let has_only_votes = |batch| {
            let mut acts = acts.values().filter(|act| act.stamp.batch == batch);
            acts.all(|act| act.vote().is_some() || act.is_undo_or_redo())
        };
        match dice.below(4) {
            0 => turn.undo(Undo::LastVerdict, has_only_votes),
            // Any batch at all, so that it may be another's or undone already.
            1 | 2 if !acts.is_empty() => {
                let position = dice.below(acts.len());
                let batch = acts.values().nth(position).unwrap().stamp.batch;
                let id = self.here().desk.events().unwrap().remove(position).batch;
                turn.undo(Undo::Batch(id), |other| other == batch)
            }
            _ => turn.undo(Undo::Last, |_| true),
        }
    }

    /// An undo restores the earlier state, and a redo the later.
    fn take_back(&mut self, reviewer: &'static str, before: &Shown) {
        let after = self.here().shown.clone();
        let undo = self.turn(reviewer, false).undo(Undo::Last, |_| true);
        self.send(reviewer, false, undo);
        self.here()
            .shown
            .assert_is(before, "before the undone work");
        let redo = self.turn(reviewer, false).redo();
        self.send(reviewer, false, redo);
        self.here().shown.assert_is(&after, "before the undo");
    }

    /// Says whether the request logged anything.
    fn send(&mut self, reviewer: &'static str, settles: bool, ask: Ask) -> bool {
        let Ask { request, expected } = ask;
        let line = format!("{reviewer}, settles: {settles}: {request:?}");
        self.story.push(line);
        let author = Author {
            settles,
            token: Some(self.story.len().to_string()),
            ..Author::named(reviewer)
        };
        let desk = &self.here().desk;
        let preview = desk.review().unwrap().preview(&author, &request);
        let outcome = desk.act(&author, &request);
        assert_eq!(summary(&preview), summary(&outcome));
        let is_repeat = outcome.as_ref().is_ok_and(|outcome| outcome.is_repeat);
        assert_eq!(is_repeat, expected.as_ref().is_ok_and(Vec::is_empty));
        if is_repeat {
            self.milestones.push("a repeat");
        }
        let is_logged = self.account_for(reviewer, outcome, expected);
        if is_logged {
            self.workspaces[0].sent.push((author, request));
        }
        is_logged
    }

    fn send_again(&mut self, dice: &mut Dice) {
        let here = &self.workspaces[0];
        if !here.sent.is_empty() {
            let (author, request) = dice.pick(&here.sent);
            self.story.push(format!("again: {request:?}"));
            assert!(here.desk.act(&author, &request).unwrap().is_repeat);
            here.assert_unchanged();
            self.milestones.push("a form sent twice");
        }
    }

    fn import_sheet(&mut self, dice: &mut Dice, seat: usize) {
        let reviewer = REVIEWERS[seat];
        let turn = self.turn(reviewer, false);
        let rows = turn.fill_in(dice, &self.sheets[seat]);
        let deeds = turn.new_rows(&rows);
        if deeds.len() < rows.len() {
            self.milestones.push("a row imported before");
        }
        let text = sheet(&rows);
        self.story.push(format!("{reviewer} imports\n{text}"));
        let path = self.here().write("sheet.csv", &text);
        let author = Author::named(reviewer);
        let import = |game: &Self, dry_run| {
            let desk = &game.here().desk;
            desk.import(&path, ReadOptions::default(), &author, dry_run)
        };
        let preview = import(self, true);
        let outcome = import(self, false);
        assert_eq!(summary(&preview), summary(&outcome));
        if self.account_for(reviewer, outcome, Ok(deeds)) {
            self.sheets[seat] = rows;
            assert_eq!(import(self, false).unwrap().effects, []);
            self.here().assert_unchanged();
        }
    }

    /// Holds what came of a batch against what must, and says whether anything was logged.
    fn account_for(
        &mut self,
        reviewer: &'static str,
        outcome: Result<Outcome>,
        expected: Expected,
    ) -> bool {
        let model = &self.workspaces[0].model;
        let expected = expected.and_then(|mut deeds| {
            if let Some(id) = outcome.as_ref().ok().and_then(new_sense) {
                name_new_sense(&mut deeds, id);
            }
            let next = model.with(self.clock, reviewer, &deeds);
            // A redo is refused as its verdicts would be, and an undo never is.
            let asked_for = match deeds[..] {
                [Deed::Redo { batch }] => batch,
                _ => self.clock,
            };
            let acts = next.acts.values().filter(|a| a.stamp.batch == asked_for);
            let votes: Vec<_> = acts.filter_map(Act::vote).collect();
            match model.closes_cycle(&next, &votes) {
                true => Err(CYCLE),
                false => Ok((deeds, next)),
            }
        });
        let (deeds, next) = match expected {
            Ok(expected) => expected,
            Err(words) => {
                let refusal = outcome.expect_err(words).to_string();
                assert!(refusal.contains(words), "{refusal}");
                self.here().assert_unchanged();
                self.note(words == CYCLE, "a refused cycle");
                self.note(words == CLASH, "a clash of corrections");
                return false;
            }
        };
        let effects = outcome.unwrap().effects;
        self.clock += deeds.len();
        let before = self.workspaces[0].expect(next);
        assert_effects(&effects, &before, &self.here().shown);
        self.note_deeds(&deeds, &effects);
        self.note_cards();
        !deeds.is_empty()
    }

    fn note(&mut self, is_reached: bool, milestone: &'static str) {
        self.milestones.extend(is_reached.then_some(milestone));
    }

    fn note_deeds(&mut self, deeds: &[Deed], effects: &[Effect]) {
        let is_settled = effects.iter().any(|e| matches!(e, Effect::Settled(_)));
        match deeds.first() {
            Some(Deed::Vote(vote)) => {
                self.note(vote.instead.is_some(), "a move");
                self.note(vote.settles && is_settled, "a settled dispute");
            }
            Some(Deed::Redo { .. }) => self.milestones.push("a redo"),
            _ => {}
        }
    }

    fn note_cards(&mut self) {
        let cards = self.here().shown.cards.values();
        let milestones = cards.filter_map(|card| match card {
            Card::Judged(Standing::Disputed) => Some("a dispute"),
            Card::Judged(Standing::Cyclic) => Some("a held cycle"),
            Card::Judged(Standing::Synonyms) => Some("a join"),
            Card::Waiting => Some("a move that waits"),
            _ => None,
        });
        let milestones: BTreeSet<_> = milestones.collect();
        self.milestones.extend(milestones);
    }
}

fn sheet(rows: &[Vote]) -> String {
    let mut text = String::from("verdict,hyponym,hypernym,confidence\n");
    for row in rows {
        let verdict = row.verdict.name();
        let confidence = row.confidence.map(|c| c.to_string()).unwrap_or_default();
        let pair = row.pair;
        text += &format!("{verdict},{},{},{confidence}\n", pair.source, pair.target);
    }
    text
}

/// The id of the sense that the first of an outcome's events defines.
fn new_sense(outcome: &Outcome) -> Option<&str> {
    match &outcome.decisions.first()?.action {
        Action::Define(sense, _) => Some(&sense.id),
        _ => None,
    }
}

fn name_new_sense(deeds: &mut [Deed], name: &str) {
    for deed in deeds {
        match deed {
            Deed::Define(sense, _) => *sense = id(name),
            Deed::Vote(vote) if vote.pair.source == NEW_SENSE => vote.pair.source = id(name),
            _ => {}
        }
    }
}

/// All that a reviewer is told, without the ids and times that are made anew on each try.
fn summary(outcome: &Result<Outcome>) -> String {
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(refusal) => return refusal.to_string(),
    };
    let mut lines = vec![format!("{} {:?}", outcome.is_repeat, outcome.warnings)];
    lines.extend(outcome.decisions.iter().map(ToString::to_string));
    lines.extend(outcome.effects.iter().map(ToString::to_string));
    let summary = lines.join("\n");
    new_sense(outcome).map_or(summary.clone(), |id| summary.replace(id, NEW_SENSE))
}
