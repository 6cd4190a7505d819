//! Decisions that no longer fit the lexicon as they did when they were made.

use crate::event::hash_definitions;
use crate::review::{EventIndex, written};
use crate::{Action, Correction, Logged, Review, Wording};

const GONE: &str = "a sense has gone, so it is kept but not applied";

impl Review {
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
        let counts = self.judgement(opinion.pair)?.current.contains(&index);
        let has_changed = hash_definitions(&self.base, opinion.pair) != logged.event.definitions;
        (counts && has_changed).then(|| "a definition has changed; it still applies".into())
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
