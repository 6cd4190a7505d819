//! What a reviewer can ask for, and what would come of it.

use ciyi_base::{Error, Message, Result, message};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::batch::Batch;
use crate::review::Key;
use crate::{Author, Definition, Effect, Event, LinkRef, Proposal, Review, Undo, Verdict};

/// Something that a reviewer asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To answer a card.
    Judge(Proposal),
    /// To add or correct a sense.
    Define(Definition),
    /// To take a batch back.
    Undo(Undo),
    /// To bring back the batch with this id, or else the one that they took back last.
    Redo(Option<String>),
}

impl Request {
    /// The id of its first event, which is the same whenever it is sent again from one form.
    fn id_from(&self, author: &Author) -> Option<String> {
        let form = author.form_id()?;
        let text = format!("{} {self:?}", author.settles);
        Some(format!("{form}{:016x}", xxh3_64(text.as_bytes())))
    }
}

/// What came of a request or an import, or would.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Outcome {
    /// The events that it logged. For an undo or a redo, those that it was about, and for a
    /// repeat, those that said it before.
    pub decisions: Vec<Event>,
    /// Whether it had been done already, so that nothing was logged.
    pub is_repeat: bool,
    /// All that it changed in the lexicon.
    pub effects: Vec<Effect>,
    /// What was left out or needs a look, and why.
    pub warnings: Vec<Message>,
}

/// A request that has been checked.
pub(crate) struct Plan {
    /// The events to log.
    pub events: Vec<Event>,
    pub outcome: Outcome,
}

/// Why one of some verdicts is refused.
pub(crate) struct Refusal {
    /// Its position among them.
    pub position: usize,
    pub reason: Message,
}

impl Review {
    /// What a request would do. It fails as the request would.
    pub fn preview(&self, author: &Author, request: &Request) -> Result<Outcome> {
        Ok(self.plan(author, request)?.outcome)
    }

    pub(crate) fn plan(&self, author: &Author, request: &Request) -> Result<Plan> {
        let repeat = |decisions| Plan {
            events: Vec::new(),
            outcome: Outcome {
                decisions,
                is_repeat: true,
                ..Outcome::default()
            },
        };
        let id = request.id_from(author);
        if let Some(key) = id.as_deref().map(Key::of)
            && let Some(sent) = self.log().rfind(|logged| logged.id == key)
        {
            let events = self.batch(&sent.event.batch);
            return Ok(repeat(events.map(|l| Event::clone(&l.event)).collect()));
        }

        let mut batch = Batch::new(self, author)?;
        let earlier = match request {
            Request::Judge(proposal) => self.answer(&mut batch, proposal)?,
            Request::Define(definition) => self.define(&mut batch, definition)?,
            Request::Undo(which) => self.undo(&mut batch, which)?,
            Request::Redo(id) => self.redo(&mut batch, id.as_deref())?,
        };
        let mut events = batch.events;
        let Some(first) = events.first_mut() else {
            return Ok(repeat(earlier));
        };
        if let Some(id) = id {
            first.id = id;
        }
        let decisions = match request {
            Request::Judge(_) | Request::Define(_) => events.clone(),
            Request::Undo(_) | Request::Redo(_) => earlier,
        };
        // An undo is never refused. A link that it brings back may be held back.
        let verdicts = match request {
            Request::Undo(_) => &[],
            _ => &decisions[..],
        };
        let next = self.checked(events.clone(), verdicts);
        let next = next.map_err(|refusal| Error::Invalid(refusal.reason))?;
        let warnings = verdicts
            .iter()
            .filter_map(|event| next.mixed_classes(event))
            .collect();
        Ok(Plan {
            events,
            outcome: Outcome {
                decisions,
                effects: next.effects_since(self),
                warnings,
                ..Outcome::default()
            },
        })
    }

    /// A warning, if this calls senses of two parts of speech synonyms.
    fn mixed_classes(&self, event: &Event) -> Option<Message> {
        let ruling = event.ruling().filter(|r| r.verdict == Verdict::Synonyms)?;
        let pair = ruling.link.find(&self.base)?;
        (self.base[pair.source].class() != self.base[pair.target].class()).then(|| {
            let LinkRef { source, target, .. } = &ruling.link;
            message!(
                "{source} and {target} are different parts of speech, and a synset has only one",
                "{source} 和 {target} 的词类不同，而一个同义词集只有一个词类",
                "{source} 和 {target} 的詞類不同，而一個同義詞集只有一個詞類"
            )
        })
    }

    /// Whether a verdict is still its reviewer's word.
    pub(crate) fn counts(&self, event: &Event) -> bool {
        let pair = event.link().and_then(|link| link.find(&self.base));
        pair.is_some_and(|pair| self.verdicts_on(pair).iter().any(|own| own.id == event.id))
    }

    /// The review with more events, unless one of `verdicts` then closes a cycle.
    pub(crate) fn checked(&self, events: Vec<Event>, verdicts: &[Event]) -> Result<Self, Refusal> {
        let next = self.with(events);
        // Of several verdicts that close a cycle together, the last is the one to name.
        for (position, event) in verdicts.iter().enumerate().rev() {
            if let Some(ruling) = event.ruling()
                && ruling.verdict.is_positive()
                && let Some(pair) = ruling.link.find(next.base())
                && let Some(reason) = next.cycle_fault(pair, self)
            {
                return Err(Refusal { position, reason });
            }
        }
        Ok(next)
    }
}
