//! The settings of a training run, and the defaults that follow the corpus's size.

use ciyi_base::{Error, Result};
use serde::{Deserialize, Serialize};

/// The settings of a training run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The length of a vector.
    pub dim: usize,
    /// The most tokens on either side that count as a token's context.
    pub window: usize,
    /// How many random tokens each window is contrasted with.
    pub negative: usize,
    /// Tokens with more than this share of the corpus are thinned out; 0 keeps all. By default it
    /// suits the corpus's size.
    pub sample: Option<f64>,
    /// How many times to go through the corpus. By default it suits the corpus's size.
    pub epochs: Option<usize>,
    /// Rarer tokens are left out.
    pub min_count: u64,
    /// The first learning rate, which falls to zero in a straight line.
    pub rate: f32,
    /// Predict each token from the mean of its context, in place of skip-gram.
    pub cbow: bool,
    /// With one thread, the same seed gives the same vectors.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dim: 200,
            window: 7,
            negative: 5,
            sample: None,
            epochs: None,
            min_count: 5,
            rate: 0.04,
            cbow: false,
            seed: 1,
        }
    }
}

impl Settings {
    /// These settings with nothing left open, for a corpus of so many tokens.
    pub fn for_corpus(&self, tokens: u64) -> Self {
        Self {
            sample: Some(self.sample_for(tokens)),
            epochs: Some(self.epochs_for(tokens)),
            ..self.clone()
        }
    }

    /// In a small corpus even the frequent words have few occurrences to spare.
    pub(super) fn sample_for(&self, tokens: u64) -> f64 {
        self.sample
            .unwrap_or((100.0 / tokens as f64).clamp(1e-4, 1.0))
    }

    /// 10 from 300,000 tokens to 60 million, where more passes help analogies and harm similarities.
    /// A larger corpus needs fewer, and a tiny one more for its vectors to move at all.
    pub(super) fn epochs_for(&self, tokens: u64) -> usize {
        let tokens = tokens as f64;
        let epochs = (10.0 * (60e6 / tokens).min(1.0).powf(0.25)).max(3e6 / tokens);
        self.epochs
            .unwrap_or(epochs.round().clamp(5.0, 30.0) as usize)
    }

    /// Refuses settings that cannot train, or that are far past any real use.
    pub fn check(&self) -> Result<()> {
        let rules = [
            (
                (1..=4096).contains(&self.dim),
                "--dim must be from 1 to 4096",
            ),
            (
                (1..=100).contains(&self.window),
                "--window must be from 1 to 100",
            ),
            (
                (1..=100).contains(&self.negative),
                "--negative must be from 1 to 100",
            ),
            (
                self.sample.is_none_or(|share| (0.0..=1.0).contains(&share)),
                "--sample must be from 0 to 1",
            ),
            (
                self.epochs.is_none_or(|n| (1..=1000).contains(&n)),
                "--epochs must be from 1 to 1000",
            ),
            (
                self.rate > 0.0 && self.rate <= 1.0,
                "--rate must be above 0 and at most 1",
            ),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, rule)) => Err(Error::invalid(rule)),
            None => Ok(()),
        }
    }
}
