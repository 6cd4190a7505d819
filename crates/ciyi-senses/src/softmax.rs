//! Fitting a linear model of a choice among alternatives. A yes or no is a choice between one row
//! and a row of zeros, so this fits logistic models too.

use ciyi_base::matrix::dot;
use faer::linalg::solvers::Solve;
use faer::{Mat, Side};
use rayon::prelude::*;

/// Alternatives, of which at least one is right.
pub struct Choice {
    /// Their features, one row after another.
    pub rows: Vec<f32>,
    /// Whether each is right.
    pub right: Vec<bool>,
}

/// What some weights make of a choice.
struct Scores {
    rows: Vec<f32>,
    /// The log of the summed exponentials of all rows' scores, and of the right ones'.
    all: f32,
    right: f32,
}

impl Choice {
    /// The choice of a logistic model.
    pub fn yes_or_no(features: &[f32], yes: bool) -> Self {
        Self {
            rows: [features, &vec![0.0; features.len()]].concat(),
            right: vec![yes, !yes],
        }
    }

    fn scores(&self, weights: &[f32]) -> Scores {
        let scores: Vec<_> = self
            .rows
            .chunks_exact(weights.len())
            .map(|row| dot(row, weights))
            .collect();
        let right = scores
            .iter()
            .zip(&self.right)
            .filter(|(_, right)| **right)
            .map(|(score, _)| *score);
        Scores {
            all: log_sum(scores.iter().copied()),
            right: log_sum(right),
            rows: scores,
        }
    }

    /// Minus the log of the probability of choosing right.
    fn loss(&self, weights: &[f32]) -> f64 {
        let scores = self.scores(weights);
        f64::from(scores.all - scores.right)
    }

    /// Adds its Fisher information to the first rows of `sums`, and its gradient to the last.
    fn add_slopes(&self, weights: &[f32], sums: &mut [f32]) {
        let n = weights.len();
        let Scores {
            rows: scores,
            all,
            right,
        } = self.scores(weights);
        let rows = || self.rows.chunks_exact(n).zip(&scores);
        let mut mean = vec![0.0; n];
        for (row, score) in rows() {
            let probability = (score - all).exp();
            mean.iter_mut()
                .zip(row)
                .for_each(|(mean, x)| *mean += probability * x);
        }
        for ((row, score), &is_right) in rows().zip(&self.right) {
            let probability = (score - all).exp();
            let share = if is_right { (score - right).exp() } else { 0.0 };
            let centred: Vec<_> = row.iter().zip(&mean).map(|(x, mean)| x - mean).collect();
            let factors = centred.iter().map(|x| probability * x).chain([share]);
            for (sums, factor) in sums.chunks_exact_mut(n).zip(factors) {
                sums.iter_mut()
                    .zip(&centred)
                    .for_each(|(sum, x)| *sum += factor * x);
            }
        }
    }
}

/// ln Σ eˣ, without overflow.
pub fn log_sum(scores: impl Iterator<Item = f32> + Clone) -> f32 {
    let top = scores.clone().fold(f32::NEG_INFINITY, f32::max);
    top + scores.map(|score| (score - top).exp()).sum::<f32>().ln()
}

/// The likeliest weights under a Gaussian prior, by Newton's method with halved steps.
pub fn fit(choices: &[Choice], prior: &[f32], precision: f64) -> Vec<f32> {
    /// Newton's method is done in ten or so.
    const MAX_STEPS: usize = 40;
    /// A step that is a millionth of Newton's and still no better means that it is done.
    const MAX_HALVINGS: i32 = 20;
    let n = prior.len();
    // Fixed parts, added in order, so that the result does not depend on the number of threads.
    let parts = || choices.par_chunks(64);
    let loss = |weights: &[f32]| {
        let parts: Vec<f64> = parts()
            .map(|part| part.iter().map(|choice| choice.loss(weights)).sum())
            .collect();
        let drift: f32 = weights
            .iter()
            .zip(prior)
            .map(|(w, p)| (w - p).powi(2))
            .sum();
        parts.iter().sum::<f64>() + precision * f64::from(drift) / 2.0
    };
    let mut weights = prior.to_vec();
    let mut current = loss(prior);
    for _ in 0..MAX_STEPS {
        let slopes = |part: &[Choice]| {
            let mut sums = vec![0.0; (n + 1) * n];
            part.iter()
                .for_each(|choice| choice.add_slopes(&weights, &mut sums));
            sums
        };
        let parts: Vec<_> = parts().map(slopes).collect();
        let sum = |i: usize, j: usize| {
            parts
                .iter()
                .map(|sums| f64::from(sums[i * n + j]))
                .sum::<f64>()
        };
        let information = Mat::from_fn(n, n, |i, j| {
            sum(i, j) + if i == j { precision } else { 0.0 }
        });
        let gradient = Mat::from_fn(n, 1, |j, _| {
            sum(n, j) - precision * f64::from(weights[j] - prior[j])
        });
        let Ok(step) = information
            .llt(Side::Lower)
            .map(|factor| factor.solve(gradient))
        else {
            break;
        };
        let mut tries = (0..MAX_HALVINGS).map(|halvings| {
            let moved: Vec<_> = (0..n)
                .map(|j| weights[j] + step[(j, 0)] as f32 / 2f32.powi(halvings))
                .collect();
            (loss(&moved), moved)
        });
        let Some((loss, moved)) = tries.find(|(loss, _)| *loss < current) else {
            break;
        };
        let gain = current - loss;
        current = loss;
        weights = moved;
        if gain < 1e-2 {
            break;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_log_odds_and_keeps_the_prior_without_evidence() {
        let mut choices: Vec<_> = (0..400)
            .map(|i| Choice::yes_or_no(&[1.0, 0.0, 0.0], i % 4 == 0))
            .collect();
        choices.extend((0..400).map(|i| Choice::yes_or_no(&[1.0, 1.0, 0.0], i % 4 != 0)));
        let weights = fit(&choices, &[5.0, -5.0, 0.7], 1e-3);
        let expected = [-3f32.ln(), 2.0 * 3f32.ln(), 0.7];
        assert!(
            weights
                .iter()
                .zip(expected)
                .all(|(w, e)| (w - e).abs() < 0.02),
            "{weights:?}"
        );
    }
}
