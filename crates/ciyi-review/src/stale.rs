//! Decisions that no longer fit the lexicon as they did when they were made.

use std::time::SystemTime;

use ciyi_wordnet::Lexicon;

use crate::event::hash_definitions;
use crate::opinion::EventIndex;
use crate::review::written;
use crate::{Action, Correction, Event, Judgement, Logged, Review, Standing, Wording};

const GONE: &str = "a sense has gone, so it is kept but not applied";

impl Review {
    /// The lexicon with the senses that people had added or corrected by a time.
    pub fn wordings_at(&self, time: SystemTime) -> Lexicon {
        let time = humantime::format_rfc3339_micros(time).to_string();
        let events = self.log().map(|logged| &*logged.event);
        let events =
            events.filter(|event| event.time <= time && !matches!(event.action, Action::Judge(_)));
        Self::new(self.imported(), events.cloned().collect()).base
    }

    /// A line for each standing decision that needs a new look.
    pub fn stale(&self) -> Vec<String> {
        let mut lines = Vec::new();
        // The lexicon as each event found it.
        let mut lexicon = self.imported().clone();
        for (position, logged) in self.log().enumerate() {
            let event = &logged.event;
            if logged.is_undone || event.is_about_a_batch() {
                continue;
            }
            let sense = event.source().find(&lexicon).map(|sense| &lexicon[sense]);
            let fate = match (&event.action, sense) {
                _ if !logged.is_of_this_lexicon => {
                    Some("it belongs to another lexicon, so it is kept but not applied".into())
                }
                (Action::Judge(_), _) => self.verdict_fate(EventIndex(position), logged),
                (Action::Correct(_, correction), Some(sense)) => {
                    overridden(correction, &Wording::of(sense))
                        .or_else(|| self.doubtful_correction(event, correction))
                }
                (Action::Correct(..), None) => Some(GONE.into()),
                _ => None,
            };
            lines.extend(fate.map(|fate| format!("{event} ({}): {fate}", event.reviewer)));
            if let Some(sense) = written(&lexicon, event).filter(|_| logged.stands()) {
                lexicon.define(sense);
            }
        }
        lines
    }

    fn verdict_fate(&self, index: EventIndex, logged: &Logged) -> Option<String> {
        let Some(opinion) = logged.opinion else {
            return Some(GONE.into());
        };
        let judgement = self
            .judgement(opinion.pair)
            .filter(|j| j.current.contains(&index))?;
        let has_changed = hash_definitions(&self.base, opinion.pair) != logged.event.definitions;
        let widened = logged.event.is_migrated.then(|| self.widened(judgement));
        let changed = has_changed.then(|| "a definition has changed; it still applies".into());
        widened.flatten().or(changed)
    }

    /// What verdicts of format 1 come to, if that is more than they did on their senses alone.
    fn widened(&self, judgement: &Judgement) -> Option<String> {
        if !self.verdicts(judgement).all(|event| event.is_migrated) {
            return None;
        }
        let opinions = self.current_opinions(&judgement.question);
        let fate = match judgement.standing {
            Standing::Rejected | Standing::Synonyms => {
                let links = self.imported_links(&judgement.question.sources);
                let retracted = links.filter(|link| judgement.question.is_about(link.pair()));
                let unnamed =
                    retracted.filter(|l| !opinions.iter().any(|o| self.speaks_of(o, l.pair())));
                let more = Some(unnamed.count()).filter(|&more| more > 0)?;
                format!(
                    "retracts more links, between their synonyms: {more}; give it again, or accept the link"
                )
            }
            Standing::Disputed if opinions.iter().any(|o| !self.speaks_of(o, judgement.pair)) => {
                "is disputed by a verdict on their synonyms; see `ciyi relations queue disputed`"
                    .into()
            }
            _ => return None,
        };
        Some(format!(
            "it was given on two senses, and on their synsets it {fate}"
        ))
    }

    /// A correction of format 1 is taken to change each field that differs from the present edition,
    /// though the edition may be what has changed.
    fn doubtful_correction(&self, event: &Event, correction: &Correction) -> Option<String> {
        let changes = correction.changes();
        let fields = [
            changes.pos.is_some(),
            changes.definition.is_some(),
            changes.examples.is_some(),
        ];
        let has_several = fields.into_iter().filter(|&is_changed| is_changed).count() > 1;
        let is_corrected_since = || {
            let mut history = self.history(&event.source().id).into_iter();
            history.any(|l| l.stands() && l.event.is_wording() && !l.event.is_migrated)
        };
        let is_doubtful = event.is_migrated && has_several && !event.source().is_added();
        (is_doubtful && !is_corrected_since()).then(|| {
            format!(
                "it did not record which fields it changed, and may hide a newer edition's text; \
                 if not all of this is meant, correct the sense again: {correction}"
            )
        })
    }
}

/// What a correction replaces that its author never saw.
fn overridden(correction: &Correction, found: &Wording) -> Option<String> {
    let now = correction.changes();
    let was = correction.was.clone().unwrap_or_default();
    let unseen = |name, was: Option<String>, now: Option<String>, found: &String| {
        let is_unseen = now? != *found && was.as_ref() != Some(found);
        is_unseen.then(|| format!("it overrides {name} that its author did not see, \"{found}\""))
    };
    unseen(
        "a definition",
        was.definition,
        now.definition,
        &found.definition,
    )
    .or_else(|| unseen("tags", was.pos, now.pos, &found.pos))
}
