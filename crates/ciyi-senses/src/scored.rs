//! Senses with a number to rank them by.

use ciyi_wordnet::SenseIndex;

use crate::softmax::log_sum;

/// A sense, and how well it fits. Higher is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredSense {
    /// The sense.
    pub sense: SenseIndex,
    /// A probability or a cosine, as the function that gives it says.
    pub score: f32,
}

/// Turns scores into probabilities, and sorts by them.
pub fn likeliest_first(mut senses: Vec<ScoredSense>) -> Vec<ScoredSense> {
    let total = log_sum(senses.iter().map(|scored| scored.score));
    for scored in &mut senses {
        scored.score = (scored.score - total).exp();
    }
    senses.sort_by(|a, b| b.score.total_cmp(&a.score));
    senses
}
