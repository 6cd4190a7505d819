//! Events of format 1, which named no lexicon, and whose corrections held a sense's whole wording.

use ciyi_wordnet::Lexicon;
use foldhash::HashMap;

use crate::review::is_edition;
use crate::{Action, Correction, Event, Wording};

/// Gives the events that name no lexicon this one's name, if they fit it, and works out what each
/// of their corrections changed. Nothing that they said is altered.
pub(crate) fn upgrade(events: &mut [Event], imported: &Lexicon) {
    let old = events.iter_mut().filter(|event| event.lexicon.is_empty());
    let mut old: Vec<_> = old.collect();
    if !is_edition(imported, "", old.iter().flat_map(|event| event.senses())) {
        return;
    }
    old.sort_by(|a, b| a.order().cmp(&b.order()));

    // For each sense, the wordings that stood at the time, of which the last held.
    let mut wordings = HashMap::<String, Vec<Written>>::default();
    for event in old {
        event.lexicon = imported.name().into();
        let stood = wordings.entry(event.source().id.clone()).or_default();
        let wording = match &mut event.action {
            Action::Define(_, wording) => wording.clone(),
            Action::Correct(sense, correction) => {
                let as_imported = sense.find(imported).map(|s| Wording::of(&imported[s]));
                let found = stood.last().map(|last| last.wording.clone());
                let wording = correction.now.clone().into();
                if let Some(found) = found.or(as_imported) {
                    correction.was = Correction::between(&found, &wording).was;
                }
                wording
            }
            // An undo names the same sense as the wording of its batch.
            Action::Undo(_) => {
                stood.retain(|written| written.batch != event.batch);
                continue;
            }
            Action::Judge(_) | Action::Redo(_) => continue,
        };
        let batch = event.batch.clone();
        stood.push(Written { batch, wording });
    }
}

struct Written {
    batch: String,
    wording: Wording,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Revision;

    /// An event of format 1 about a sense of the sample, made at this second.
    fn old(second: u32, batch: &str, verdict: &str, wording: Option<&Wording>) -> Event {
        let line = json!({
            "id": second.to_string(),
            "batch": batch,
            "time": format!("2026-01-01T00:00:{second:02}.000000Z"),
            "reviewer": "安",
            "verdict": verdict,
            "word": "足球",
            "head": "",
            "hyponym": "s119",
            "hypernym": "",
            "definitions": "",
            "method": "manual",
            "confidence": null,
            "note": "",
            "settles": false,
            "wording": wording,
        });
        serde_json::from_value(line).unwrap()
    }

    fn changes(event: &Event) -> Revision {
        match &event.action {
            Action::Correct(_, correction) => correction.changes(),
            other => panic!("{other:?} is no correction"),
        }
    }

    #[test]
    fn a_correction_changes_only_what_differed_from_the_wording_that_stood() {
        let lexicon = ciyi_wordnet::sample();
        let imported = Wording::of(lexicon.sense("s119").unwrap());
        let retagged = Wording {
            pos: "Nb".into(),
            ..imported
        };
        let redefined = Wording {
            definition: "一種球".into(),
            ..retagged.clone()
        };
        let mut events = [
            old(1, "tag", "correct", Some(&retagged)),
            old(2, "definition", "correct", Some(&redefined)),
            old(3, "definition", "undo", None),
            old(4, "again", "correct", Some(&redefined)),
        ];
        upgrade(&mut events, &lexicon);

        let tag = Revision {
            pos: Some(retagged.pos),
            ..Revision::default()
        };
        let definition = Revision {
            definition: Some(redefined.definition),
            ..Revision::default()
        };
        assert_eq!(changes(&events[0]), tag);
        assert_eq!(changes(&events[1]), definition);
        assert_eq!(changes(&events[3]), definition);
        assert!(events.iter().all(|event| event.lexicon == lexicon.name()));
    }

    #[test]
    fn events_about_another_lexicon_are_left_as_they_are() {
        let mut event = old(1, "tag", "correct", Some(&Wording::default()));
        if let Action::Correct(sense, _) = &mut event.action {
            sense.lemma = "別的".into();
        }
        let mut events = [event.clone()];
        upgrade(&mut events, &ciyi_wordnet::sample());
        assert_eq!(events, [event]);
    }
}
