//! Feeds the review queues with what the models find, and describes their cards.

use std::sync::{Arc, OnceLock};

use ciyi_base::{Result, once};
use ciyi_relations::{Morphology, Suggestion};
use ciyi_review::{Candidate, Event, IdPair, Queue, QueueFilter, Ranked, Review, Standing, Status};
use ciyi_wordnet::{Lexicon, Relation, SensePair};
use serde::Serialize;

use crate::explorer::{Explorer, Shortlist};

/// The queues of one review. Each model is asked only if a queue needs it.
pub struct Queues<'a> {
    explorer: &'a Explorer,
    review: Arc<Review>,
    shortlist: OnceLock<Arc<Shortlist>>,
    doubts: OnceLock<Arc<Vec<Candidate>>>,
    morphology: OnceLock<Arc<Morphology>>,
}

/// A link to be judged, as programs get it.
#[derive(Clone, Debug, Serialize)]
pub struct Card {
    /// The lower lemma.
    pub word: String,
    /// The upper lemma.
    pub head: String,
    /// The id of the lower sense.
    pub hyponym: String,
    /// The id of the upper sense.
    pub hypernym: String,
    /// What the card asks about.
    pub relation: Relation,
    /// The confidence with which it is or was suggested.
    pub confidence: Option<f32>,
    /// For a doubted link, its probability among the pairs of its two words.
    pub probability: Option<f32>,
    /// The parts of speech of the word's two parts.
    pub structure: String,
    /// The plainest evidence for a suggestion.
    pub reason: Option<String>,
    /// Where it stands, if anyone has judged it.
    pub standing: Option<Standing>,
    /// The verdicts on it that count.
    pub verdicts: Vec<Event>,
}

impl Explorer {
    /// The queues as they are now.
    pub fn queues(&self) -> Result<Queues<'_>> {
        Ok(Queues {
            explorer: self,
            review: self.review()?,
            shortlist: OnceLock::new(),
            doubts: OnceLock::new(),
            morphology: OnceLock::new(),
        })
    }
}

impl Queues<'_> {
    /// The review that they are of.
    pub fn review(&self) -> &Arc<Review> {
        &self.review
    }

    /// A queue, for a reviewer who has just left the card `after`.
    pub fn queue(&self, filter: &QueueFilter, after: Option<SensePair>) -> Result<Queue> {
        self.review.queue(self, filter, after)
    }

    /// The suggestion of this pair, if a queue of suggestions has been asked for and has it.
    pub fn suggestion(&self, pair: SensePair) -> Option<&Suggestion> {
        self.shortlist.get()?.get(pair)
    }

    /// The first `n` cards of a queue.
    pub fn cards(&self, filter: &QueueFilter, n: Option<usize>) -> Result<Vec<Card>> {
        let lexicon = self.review.lexicon();
        let is_doubted = filter.status == Status::Doubted;
        let card = |candidate: &Candidate| {
            let pair = candidate.pair;
            let ids = IdPair::of(lexicon, pair);
            Ok(Card {
                word: lexicon[pair.source].lemma.clone(),
                head: lexicon[pair.target].lemma.clone(),
                hyponym: ids.source,
                hypernym: ids.target,
                relation: Relation::Hypernym,
                // A doubted link was never suggested, and must not be counted as if it had been.
                confidence: candidate.confidence.filter(|_| !is_doubted),
                probability: candidate.confidence.filter(|_| is_doubted),
                structure: self.structure(pair)?,
                reason: self.suggestion(pair).map(|link| link.reason.to_string()),
                standing: self
                    .review
                    .judgement(pair)
                    .map(|judgement| judgement.standing),
                verdicts: self.review.verdicts_on(pair).into_iter().cloned().collect(),
            })
        };
        let queue = self.queue(filter, None)?;
        queue
            .cards
            .iter()
            .take(n.unwrap_or(usize::MAX))
            .map(card)
            .collect()
    }
}

impl Ranked for Queues<'_> {
    fn suggested(&self) -> Result<&[Candidate]> {
        let shortlist = once(&self.shortlist, || self.explorer.shortlist(&self.review))?;
        Ok(&shortlist.candidates)
    }

    fn doubted(&self) -> Result<&[Candidate]> {
        Ok(once(&self.doubts, || self.explorer.doubts())?)
    }

    fn structure(&self, pair: SensePair) -> Result<String> {
        if let Some(link) = self.suggestion(pair) {
            return Ok(link.structure.structure.clone());
        }
        let morphology = once(&self.morphology, || self.explorer.morphology())?;
        let lexicon = self.review.base();
        let word = &lexicon[pair.source].lemma;
        let head = &lexicon[pair.target].lemma;
        Ok(morphology.structure(lexicon, word, head).structure)
    }
}

impl From<Suggestion> for Card {
    fn from(link: Suggestion) -> Self {
        Self {
            word: link.word,
            head: link.head,
            hyponym: link.hyponym,
            hypernym: link.hypernym,
            relation: Relation::Hypernym,
            confidence: link.confidence,
            probability: None,
            structure: link.structure.structure,
            reason: Some(link.reason.to_string()),
            standing: None,
            verdicts: Vec::new(),
        }
    }
}

/// Cards as CSV for Excel, with an empty column for verdicts.
pub fn review_sheet(lexicon: &Lexicon, cards: &[Card]) -> Vec<u8> {
    let mut sheet = Queue::sheet(lexicon);
    for card in cards {
        sheet.add(
            &IdPair::new(&card.hyponym, &card.hypernym),
            card.confidence,
            &card.structure,
            card.reason.as_deref(),
            &card.verdicts,
        );
    }
    sheet.finish()
}
