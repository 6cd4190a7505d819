//! Taking a batch back, and bringing it back again.

use ciyi_base::{Error, Result, message};

use crate::batch::Batch;
use crate::review::Key;
use crate::{Action, Event, Logged, Review};

/// Which of a reviewer's batches to take back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undo {
    /// Their last that still stands.
    Last,
    /// Their last that holds only verdicts on links.
    LastVerdict,
    /// The one with this id.
    Batch(String),
}

impl Review {
    fn by_reviewer(&self, reviewer: &str) -> impl DoubleEndedIterator<Item = &Logged> {
        let key = Key::of(reviewer.trim());
        let is_theirs = move |logged: &&Logged| logged.reviewer == key && logged.is_of_this_lexicon;
        self.log().filter(is_theirs)
    }

    /// Whether a batch defines or corrects a sense.
    pub fn has_wording(&self, batch: &str) -> bool {
        self.batch(batch).any(|logged| logged.event.is_wording())
    }

    /// The id of the batch that an undo would take back.
    pub fn to_undo(&self, reviewer: &str, which: &Undo) -> Option<&str> {
        let is_meant = |logged: &&Logged| match which {
            Undo::Last => true,
            Undo::LastVerdict => {
                !logged.event.is_wording() && !self.has_wording(&logged.event.batch)
            }
            Undo::Batch(id) => logged.event.batch == *id,
        };
        let mut standing = self.by_reviewer(reviewer).filter(|logged| logged.stands());
        standing.rfind(is_meant).map(|logged| &*logged.event.batch)
    }

    /// The id of the batch that a redo would bring back: the one that the reviewer took back last,
    /// unless they have done something new since.
    pub fn to_redo(&self, reviewer: &str) -> Option<&str> {
        let latest = self.by_reviewer(reviewer).rev();
        let mut latest = latest.take_while(|logged| logged.event.is_about_a_batch());
        let is_undo = |logged: &&Logged| {
            let mut events = self.batch(&logged.event.batch);
            matches!(logged.event.action, Action::Undo(_)) && events.any(|l| l.is_undone)
        };
        latest.find(is_undo).map(|logged| &*logged.event.batch)
    }

    /// Adds an undo to a batch, and returns the events that it takes back.
    pub(crate) fn undo(&self, batch: &mut Batch, which: &Undo) -> Result<Vec<Event>> {
        let reviewer = batch.reviewer;
        let id = self.to_undo(reviewer, which).ok_or_else(|| {
            Error::Missing(message!(
                "{reviewer} has no decision to undo; see `ciyi relations log`",
                "{reviewer} 没有可撤销的判断",
                "{reviewer} 沒有可復原的判斷"
            ))
        })?;
        self.mark(batch, id, Action::Undo)
    }

    /// Adds a redo to a batch, and returns the events that it brings back.
    pub(crate) fn redo(&self, batch: &mut Batch, id: Option<&str>) -> Result<Vec<Event>> {
        let reviewer = batch.reviewer;
        let is_their_undone = |id: &&str| {
            let mut events = self.batch(id);
            events.any(|logged| logged.is_undone && logged.event.reviewer == reviewer)
        };
        let id = id
            .or_else(|| self.to_redo(reviewer))
            .filter(is_their_undone);
        let id = id.ok_or_else(|| {
            Error::Missing(message!(
                "{reviewer} has nothing to redo; see `ciyi relations log`",
                "{reviewer} 没有可重做的判断",
                "{reviewer} 沒有可重做的判斷"
            ))
        })?;
        self.mark(batch, id, Action::Redo)
    }

    fn mark(
        &self,
        batch: &mut Batch,
        id: &str,
        action: fn(crate::Subject) -> Action,
    ) -> Result<Vec<Event>> {
        let events = self.batch(id).map(|logged| Event::clone(&logged.event));
        let events: Vec<_> = events.collect();
        let first = &events[0];
        let mark = batch.push(action(first.subject()), "")?;
        mark.batch = id.into();
        mark.definitions = first.definitions.clone();
        mark.origin = first.origin.clone();
        Ok(events)
    }
}
