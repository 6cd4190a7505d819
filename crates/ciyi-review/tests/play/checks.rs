//! What must hold of a log, an export and a list of effects.

use std::collections::BTreeSet;
use std::path::Path;

use ciyi_base::{Job, Output, ReadOptions};
use ciyi_review::{Action, Effect, Event, LinkRef, Review, Span, Standing};
use ciyi_wordnet::Format;

use crate::model::{Act, Acts, Change, Deed};
use crate::wordnet::{Card, Id, Pair, Shown, Wordnet, id};

/// The log has an event for each thing that someone did, and no other.
pub fn assert_logged(events: &[Event], acts: &Acts) {
    assert_eq!(events.len(), acts.len(), "the length of the log");
    let batch_id = |number| {
        let position = acts.keys().position(|&other| other == number);
        &events[position.unwrap()].batch
    };
    for (event, Act { stamp, deed }) in events.iter().zip(acts.values()) {
        assert_eq!(event.reviewer, stamp.reviewer);
        assert_eq!(event.batch, *batch_id(stamp.batch));
        assert!(records(event, deed), "{event:?} is not {deed:?}");
    }
}

fn records(event: &Event, deed: &Deed) -> bool {
    let pair = |link: &LinkRef| Pair::new(id(&link.source.id), id(&link.target.id));
    let texts = |texts: Vec<&str>| texts.into_iter().map(String::from).collect();
    match (&event.action, deed) {
        (Action::Judge(ruling), Deed::Vote(vote)) => {
            ruling.verdict == vote.verdict
                && pair(&ruling.link) == vote.pair
                && ruling.instead.as_ref().map(pair) == vote.instead
                && event.settles == vote.settles
                && event.origin.confidence == vote.confidence
        }
        (Action::Define(name, wording), Deed::Define(id, sense)) => {
            name.id == *id && name.lemma == sense.lemma && wording.definition == sense.definition
        }
        (Action::Correct(name, correction), Deed::Correct(id, change)) => {
            let logged = Change {
                pos: correction.now.pos.clone(),
                definition: correction.now.definition.clone(),
                added: texts(correction.added_examples()),
                removed: texts(correction.removed_examples()),
            };
            name.id == *id && logged == *change
        }
        (Action::Undo(_), Deed::Undo { .. }) | (Action::Redo(_), Deed::Redo { .. }) => true,
        _ => false,
    }
}

pub fn assert_exports(review: &Review, shown: &Wordnet, folder: &Path) {
    for name in ["export.xml", "export.pyobj"] {
        let path = folder.join(name);
        let output = Output::create(&path, true).unwrap();
        let format = Format::of(&path).unwrap();
        let base = review.base();
        base.export(&review.edits(), format, output).unwrap();
        let imported = ciyi_wordnet::import(&path, ReadOptions::default(), &Job::default());
        let read_back = Wordnet::of(&imported.unwrap().0);
        assert_eq!(read_back.senses, shown.senses, "{name}");
        assert_eq!(read_back.synsets, shown.synsets, "{name}");
        assert_eq!(read_back.links, shown.links, "{name}");
    }
}

/// What some effects say of one direction of a change: what is gained, or what is lost.
#[derive(Default)]
struct Told {
    senses: BTreeSet<Id>,
    links: Vec<Pair>,
    joins: Vec<Pair>,
    holds: Vec<Pair>,
}

/// Each effect is real, and each real difference is told.
pub fn assert_effects(effects: &[Effect], before: &Shown, after: &Shown) {
    let pair = |span: &Span| Pair::new(id(&span.source.sense.id), id(&span.target.sense.id));
    let mut gained = Told::default();
    let mut lost = Told::default();
    let mut reworded = BTreeSet::new();
    for effect in effects {
        match effect {
            Effect::Added(sense) => assert!(gained.senses.insert(id(&sense.id))),
            Effect::Removed(sense) => assert!(lost.senses.insert(id(&sense.id))),
            Effect::Reworded { sense, correction } => {
                // The model does not know the order of examples.
                if correction.to_string() != "reorders the examples" {
                    assert!(reworded.insert(id(&sense.id)));
                }
            }
            Effect::Linked(span) => gained.links.push(pair(span)),
            Effect::Unlinked(span) => lost.links.push(pair(span)),
            Effect::Joined(span) => gained.joins.push(pair(span)),
            Effect::Parted(span) => lost.joins.push(pair(span)),
            Effect::Disputed(span) | Effect::Cyclic(span) => gained.holds.push(pair(span)),
            Effect::Settled(span) => lost.holds.push(pair(span)),
        }
    }
    let is_reworded = |id: &Id| {
        let old = before.wordnet.senses.get(id);
        old.is_some_and(|old| *old != after.wordnet.senses[id])
    };
    let ids = after.wordnet.ids().into_iter();
    assert_eq!(reworded, ids.filter(is_reworded).collect());
    gained.assert_lexicon(&after.wordnet, &before.wordnet);
    lost.assert_lexicon(&before.wordnet, &after.wordnet);

    let hold = |shown: &Shown, pair: &Pair| match shown.cards.get(pair) {
        Some(&Card::Judged(standing @ (Standing::Disputed | Standing::Cyclic))) => Some(standing),
        _ => None,
    };
    let is_new = |pair: &Pair| hold(after, pair).is_some_and(|s| hold(before, pair) != Some(s));
    let is_settled = |pair: &Pair| hold(before, pair).is_some() && hold(after, pair).is_none();
    assert_told(&gained.holds, &after.wordnet, is_new, "a hold");
    assert_told(&lost.holds, &before.wordnet, is_settled, "a settling");
}

impl Told {
    fn assert_lexicon(&self, own: &Wordnet, other: &Wordnet) {
        let ids = own.ids().into_iter();
        let only_here = ids.filter(|id| !other.senses.contains_key(id));
        assert_eq!(self.senses, only_here.collect());

        let is_linked = |pair: &Pair| own.links.contains(pair) && !other.links.contains(pair);
        assert_told(&self.links, own, is_linked, "a link");
        let is_joined = |&pair: &Pair| own.are_synonyms(pair) && !other.are_synonyms(pair);
        assert!(self.joins.iter().all(is_joined), "a join is not real");
        for pair in own.pairs().into_iter().filter(is_joined) {
            let is_told = own.span(pair).iter().any(|pair| self.joins.contains(pair));
            assert!(is_told, "a join is not told: {pair:?}");
        }
    }
}

/// Each pair that is told differs, and one pair is told for any two synsets that differ throughout.
/// Where they differ in part, synsets were joined or parted, and that is what is told.
fn assert_told(told: &[Pair], wordnet: &Wordnet, differs: impl Fn(&Pair) -> bool, what: &str) {
    for pair in told {
        assert!(differs(pair), "{what} is not real: {pair:?}");
    }
    for pair in wordnet.pairs().into_iter().filter(&differs) {
        let span = wordnet.span(pair);
        let is_told = span.iter().any(|pair| told.contains(pair));
        let is_whole = span.iter().all(&differs);
        assert!(is_told || !is_whole, "{what} is not told: {pair:?}");
    }
}
