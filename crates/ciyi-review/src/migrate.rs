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
