//! How the suggestions that were reviewed have fared.

use foldhash::HashSet;

use crate::{Review, Standing};

/// Where each band of confidence begins, from the top.
const BANDS: [f32; 4] = [0.8, 0.6, 0.4, 0.0];

/// The reviewed suggestions in one band of confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// The band's lower end.
    pub low: f32,
    /// Its upper end.
    pub high: f32,
    /// How many were reviewed.
    pub reviewed: usize,
    /// How many of those stand accepted.
    pub accepted: usize,
}

impl Tally {
    /// All the bands as one.
    pub fn total(tallies: &[Self]) -> Self {
        Self {
            low: 0.0,
            high: 1.0,
            reviewed: tallies.iter().map(|tally| tally.reviewed).sum(),
            accepted: tallies.iter().map(|tally| tally.accepted).sum(),
        }
    }
}

impl Review {
    /// Counts each suggestion once, at the confidence with which it was first judged, by where it
    /// stands now. One that is held back is not counted.
    pub fn tallies(&self) -> Vec<Tally> {
        let highs = std::iter::once(1.0).chain(BANDS);
        let empty = |(low, high)| Tally {
            low,
            high,
            reviewed: 0,
            accepted: 0,
        };
        let mut tallies: Vec<_> = BANDS.into_iter().zip(highs).map(empty).collect();
        let mut counted = HashSet::default();
        for logged in self.log().filter(|logged| logged.stands()) {
            if let Some(confidence) = logged.event.origin.confidence
                && let Some(opinion) = logged.opinion
                && counted.insert(opinion.pair)
                && let Some(judgement) = self.judgement(opinion.pair)
                && !judgement.standing.is_held_back()
                && let Some(tally) = tallies.iter_mut().find(|tally| confidence >= tally.low)
            {
                tally.reviewed += 1;
                tally.accepted += usize::from(judgement.standing == Standing::Accepted);
            }
        }
        tallies
    }
}
