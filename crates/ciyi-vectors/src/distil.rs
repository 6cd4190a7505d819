//! Word vectors from an encoder's rows for words on their own, and estimates for further words.
//!
//! A model's `estimator` holds the moments of each length of word. In a blend they are followed by
//! a row of weights for each dimension.

use ciyi_base::matrix::{dot, moments, normalise, standardise};
use rayon::prelude::*;

use crate::Vectors;

/// BERT's vectors tell one, two and more characters apart, which would otherwise sort the
/// neighbours. So each of these lengths is standardised by itself.
const LENGTHS: usize = 3;
/// Fewer words than this do not show their length's own mean.
const FEW_WORDS: usize = 20;

fn length(word: &str) -> usize {
    word.chars().count().clamp(1, LENGTHS) - 1
}

/// Standardises a word's row by the moments of its length, and scales it to length 1.
fn settle(row: &mut [f32], word: &str, moments: &[f32]) {
    if row.iter().any(|&x| x != 0.0) {
        let len = moments.len() / LENGTHS;
        standardise(row, &moments[len * length(word)..][..len]);
        normalise(row);
    }
}

impl Vectors {
    /// The vectors of words, from an encoder's row of `dim` values for each.
    pub fn distil(words: Vec<String>, mut rows: Vec<f32>, dim: usize) -> Self {
        let moments_of = |wanted| {
            let is_wanted = |word: &String| length(word) == wanted;
            let are_few = words.iter().filter(|word| is_wanted(word)).count() < FEW_WORDS;
            let members = rows.chunks(dim).zip(&words);
            let members = members.filter(|(_, word)| are_few || is_wanted(word));
            moments(members.map(|(row, _)| row), dim).concat()
        };
        let moments: Vec<f32> = (0..LENGTHS).flat_map(moments_of).collect();
        rows.par_chunks_mut(dim)
            .zip(&words)
            .for_each(|(row, word)| settle(row, word, &moments));
        Self {
            words,
            dim,
            rows,
            estimator: moments,
            ..Self::default()
        }
    }
}

/// A word's vector in a distilled or blended model, from the encoder's row for it and the model's
/// [`Vectors::estimator`]. `None` if those do not fit together.
pub fn estimate(word: &str, mut row: Vec<f32>, estimator: &[f32]) -> Option<Vec<f32>> {
    let (moments, weights) = estimator.split_at_checked(2 * LENGTHS * row.len())?;
    settle(&mut row, word, moments);
    if weights.is_empty() {
        return Some(row);
    }
    let dimensions = weights.chunks(row.len());
    Some(dimensions.map(|weights| dot(weights, &row)).collect())
}
