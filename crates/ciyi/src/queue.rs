//! What there is to review.

use ciyi_base::Result;
use ciyi_review::{Standing, Verdict};
use ciyi_senses::{Accuracy, Suggestion};
use serde::{Deserialize, Serialize};

use crate::Explorer;

/// Which links a queue holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Suggestions that nobody has judged, most confident first.
    #[default]
    Open,
    /// Links of the wordnet, those that the ranker doubts most first.
    Doubted,
    /// Links that are held back until reviewers settle them.
    Disputed,
    /// Links that reviewers accepted, newest first.
    Accepted,
    /// Those that they did not.
    Rejected,
}

/// A part of the queue.
#[derive(Clone, Debug, Default)]
pub struct QueueFilter {
    /// Which links.
    pub status: Status,
    /// Only those to this head, in either script.
    pub head: Option<String>,
    /// Only suggestions of this structure, such as `NN`.
    pub structure: Option<String>,
    /// Only suggestions that are at least this confident.
    pub min_confidence: Option<f32>,
}

/// A link to be judged.
#[derive(Clone, Debug)]
pub struct Card {
    /// Its hyponym and hypernym, as indexes of senses.
    pub pair: (usize, usize),
    /// The suggestion, if it is one.
    pub suggestion: Option<Suggestion>,
}

impl Explorer {
    /// The links that pass the filter, in the order in which to judge them.
    pub fn queue(&self, filter: &QueueFilter) -> Result<Vec<Card>> {
        let review = self.review()?;
        let (lexicon, judgements) = (review.lexicon(), review.judgements());
        let plain = |&pair: &(usize, usize)| Card {
            pair,
            suggestion: None,
        };
        let judged = |wanted: &[Standing]| {
            let mut pairs: Vec<_> = judgements
                .iter()
                .filter(|(_, j)| wanted.contains(&j.standing))
                .collect();
            pairs.sort_by_key(|(_, judgement)| {
                std::cmp::Reverse(judgement.opinions.last().map(|last| &last.time))
            });
            pairs.into_iter().map(|(pair, _)| plain(pair)).collect()
        };
        let mut cards: Vec<Card> = match filter.status {
            Status::Open => {
                let passes = |link: &&Suggestion| {
                    link.confidence >= filter.min_confidence
                        && filter
                            .structure
                            .as_ref()
                            .is_none_or(|s| s.eq_ignore_ascii_case(&link.structure.structure))
                };
                let card = |link: &Suggestion| {
                    let pair = (
                        lexicon.index_of(&link.hyponym)?,
                        lexicon.index_of(&link.hypernym)?,
                    );
                    let is_open =
                        review.is_right(pair).is_none() && !judgements.contains_key(&pair);
                    is_open.then(|| Card {
                        pair,
                        suggestion: Some(link.clone()),
                    })
                };
                self.suggestions()?
                    .iter()
                    .filter(passes)
                    .filter_map(card)
                    .collect()
            }
            Status::Doubted => self
                .doubts()?
                .iter()
                .filter(|pair| !judgements.contains_key(pair))
                .map(plain)
                .collect(),
            Status::Disputed => judged(&[Standing::Disputed, Standing::Cyclic]),
            Status::Accepted => judged(&[Standing::Accepted]),
            Status::Rejected => judged(&[Standing::Rejected, Standing::Synonyms]),
        };
        if let Some(heads) = filter.head.as_ref().map(|head| lexicon.lookup(head)) {
            cards.retain(|card| heads.contains(&&*lexicon.senses()[card.pair.1].lemma));
        }
        Ok(cards)
    }

    /// How the suggestions that were reviewed have fared, in bands of confidence and then in all.
    pub fn reviewed_accuracy(&self) -> Result<Vec<Band>> {
        let review = self.review()?;
        let reviewed = review.judgements().iter().filter_map(|(&pair, judgement)| {
            let names_it = |opinion: &&ciyi_review::Decision| {
                opinion.verdict != Verdict::Undo
                    && review.lexicon().index_of(&opinion.hypernym) == Some(pair.1)
            };
            Some((
                judgement
                    .opinions
                    .iter()
                    .filter(names_it)
                    .find_map(|opinion| opinion.confidence)?,
                review.is_right(pair)?,
            ))
        });
        let reviewed: Vec<_> = reviewed.collect();
        let band = |(low, high): (f32, f32)| {
            let within: Vec<_> = reviewed
                .iter()
                .filter(|link| link.0 >= low && (link.0 < high || high == 1.0))
                .collect();
            let right = within.iter().filter(|link| link.1).count();
            Band {
                low,
                high,
                n: within.len(),
                right: Accuracy::of(right as f64, within.len()),
            }
        };
        Ok([(0.8, 1.0), (0.6, 0.8), (0.4, 0.6), (0.0, 0.4), (0.0, 1.0)]
            .map(band)
            .into())
    }
}

/// The reviewed suggestions in one range of confidence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    /// The range's lower end.
    pub low: f32,
    /// Its upper end.
    pub high: f32,
    /// How many there are.
    pub n: usize,
    /// The share that reviewers accepted.
    pub right: Option<Accuracy>,
}
