//! Where a reviewer is. It is all in the address, and names cards by their senses.

use ciyi::{IdPair, QueueFilter, Status};
use serde::{Deserialize, Serialize};

use crate::language::Language;
use crate::view::address;

/// A place in a queue, or two words to link by hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Place {
    pub status: Option<Status>,
    /// With `head`, the word to link by hand; alone, a filter.
    pub word: Option<String>,
    /// Likewise.
    pub head: Option<String>,
    pub structure: Option<String>,
    pub confidence: Option<f32>,
    /// The card that was left last. The queue goes on after it.
    after_hyponym: Option<String>,
    after_hypernym: Option<String>,
    /// The card to show, in place of the queue's next.
    card_hyponym: Option<String>,
    card_hypernym: Option<String>,
    /// A pair that was picked on that card.
    hyponym: Option<String>,
    hypernym: Option<String>,
    /// Whether a verdict on that card is to settle it.
    pub settle: Option<bool>,
    /// The batch that was just logged, undone or redone.
    pub done: Option<String>,
    pub lang: Option<Language>,
}

fn pair(source: &Option<String>, target: &Option<String>) -> Option<IdPair> {
    Some(IdPair::new(source.as_ref()?, target.as_ref()?))
}

impl Place {
    /// The two words of a link, to be worked on by hand.
    pub fn by_hand(word: &str, head: &str) -> Self {
        Self {
            word: Some(word.into()),
            head: Some(head.into()),
            ..Self::default()
        }
    }

    pub fn is_by_hand(&self) -> bool {
        self.word.is_some() && self.head.is_some()
    }

    /// The queue that it is in, unless it is by hand.
    pub fn queue(&self) -> Option<Status> {
        (!self.is_by_hand()).then(|| self.status.unwrap_or_default())
    }

    pub fn after(&self) -> Option<IdPair> {
        pair(&self.after_hyponym, &self.after_hypernym)
    }

    pub fn card(&self) -> Option<IdPair> {
        pair(&self.card_hyponym, &self.card_hypernym)
    }

    pub fn picked(&self) -> Option<IdPair> {
        pair(&self.hyponym, &self.hypernym)
    }

    /// The start of the same queue.
    pub fn start(&self) -> Self {
        Self {
            status: self.status,
            word: self.word.clone(),
            head: self.head.clone(),
            structure: self.structure.clone(),
            confidence: self.confidence,
            lang: self.lang,
            ..Self::default()
        }
    }

    /// The card that follows this one.
    pub fn leaving(&self, card: &IdPair) -> Self {
        Self {
            after_hyponym: Some(card.source.clone()),
            after_hypernym: Some(card.target.clone()),
            ..self.start()
        }
    }

    /// This card, with its own pair.
    pub fn at(&self, card: &IdPair) -> Self {
        Self {
            card_hyponym: Some(card.source.clone()),
            card_hypernym: Some(card.target.clone()),
            ..self.start()
        }
    }

    /// The same card, with this pair.
    pub fn picking(&self, pair: &IdPair) -> Self {
        Self {
            hyponym: Some(pair.source.clone()),
            hypernym: Some(pair.target.clone()),
            done: None,
            ..self.clone()
        }
    }

    pub fn url(&self) -> String {
        address("/review", self)
    }

    pub fn filter(&self) -> QueueFilter {
        QueueFilter {
            status: self.status.unwrap_or_default(),
            word: self.word.clone(),
            head: self.head.clone(),
            structure: self.structure.clone(),
            min_confidence: self.confidence,
        }
    }
}
