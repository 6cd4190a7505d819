//! Skip-gram with negative sampling, on every thread without locks.

mod kernel;
mod sampling;

use std::sync::atomic::{AtomicUsize, Ordering};

use ciyi_base::{Error, Job, Result, Stage, Steps, matrix};
use ciyi_corpus::{Corpus, Vocabulary};
use ciyi_text::Unit;
use fearless_simd::{Simd, dispatch};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::kernel::{Weights, Window};
use self::sampling::Sampler;
use crate::Vectors;

/// A set of negatives serves this many windows, so that its rows come from memory once and then
/// from the core's own cache. Scores are level from 1 to 16.
const REUSE: usize = 8;

/// The windows that share a set are this far apart: too far to share a context, and near enough
/// that the rows of the sets between them fit in a quarter of a megabyte.
const SPACING: usize = 64;

/// The settings of a training run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The length of a vector.
    pub dim: usize,
    /// The most tokens on either side that count as a token's context.
    pub window: usize,
    /// How many random tokens each window is contrasted with.
    pub negative: usize,
    /// Tokens with more than this share of the corpus are thinned out; 0 keeps all.
    pub sample: f64,
    /// How many times to go through the corpus.
    pub epochs: usize,
    /// Rarer tokens are left out.
    pub min_count: u64,
    /// The first learning rate, which falls to zero in a straight line.
    pub rate: f32,
    /// With one thread, the same seed gives the same vectors.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dim: 200,
            window: 7,
            negative: 5,
            sample: 1e-3,
            epochs: 5,
            min_count: 5,
            rate: 0.025,
            seed: 1,
        }
    }
}

impl Settings {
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
                (0.0..=1.0).contains(&self.sample),
                "--sample must be from 0 to 1",
            ),
            (
                (1..=1000).contains(&self.epochs),
                "--epochs must be from 1 to 1000",
            ),
            (
                self.rate > 0.0 && self.rate <= 1.0,
                "--rate must be above 0 and at most 1",
            ),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, rule)) => Err(Error::Invalid(rule.into())),
            None => Ok(()),
        }
    }
}

/// Trains a vector for each token of `unit`: the sum of its input and output vectors, centred.
pub fn train(corpus: &Corpus, unit: Unit, settings: &Settings, job: &Job) -> Result<Vectors> {
    settings.check()?;
    let steps = Steps::Items(corpus.info().counts.tokens * settings.epochs as u64);
    let stage = job.stage(&format!("Training the {} model", unit.name()), steps);
    let vocabulary = Vocabulary::new(corpus, unit, settings.min_count);
    if vocabulary.words.len() < 2 {
        return Err(Error::Invalid(format!(
            "fewer than two {} tokens occur {} times; use more text, or a lower --min-count",
            unit.name(),
            settings.min_count
        )));
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
    let mut weights = Weights::new(vocabulary.words.len(), settings.dim)?;
    weights.randomise(&mut rng);
    let trainer = Trainer {
        corpus,
        sampler: Sampler::new(&vocabulary.counts, settings.sample),
        vocabulary: &vocabulary,
        settings,
        weights: &weights,
    };
    for epoch in 0..settings.epochs {
        trainer.epoch(epoch, &mut rng, &stage)?;
    }
    let mut rows = weights.into_sums();
    if !rows.par_iter().all(|x| x.is_finite()) {
        return Err(Error::Invalid(
            "training diverged; use a lower --rate".into(),
        ));
    }
    matrix::centre(&mut rows, settings.dim);
    Ok(Vectors {
        words: vocabulary.words,
        counts: Some(vocabulary.counts),
        stands_for: vocabulary.stands_for,
        dim: settings.dim,
        rows,
    })
}

struct Trainer<'a> {
    corpus: &'a Corpus,
    vocabulary: &'a Vocabulary,
    sampler: Sampler,
    settings: &'a Settings,
    weights: &'a Weights,
}

/// A thread's buffers for one chunk.
#[derive(Default)]
struct Scratch {
    forms: Vec<Option<u32>>,
    tokens: Vec<u32>,
    paragraph_ends: Vec<usize>,
    /// For each token, itself and then its negatives.
    targets: Vec<u32>,
    window: Window,
}

impl Trainer<'_> {
    /// Chunks come in a new order each time, so that a corpus sorted by topic trains evenly.
    fn epoch(&self, epoch: usize, rng: &mut Xoshiro256PlusPlus, stage: &Stage) -> Result<()> {
        let mut chunks: Vec<_> = self.corpus.chunk_sizes().enumerate().collect();
        chunks.shuffle(rng);
        let (next, seed) = (AtomicUsize::new(0), rng.random::<u64>());
        let threads = (0..rayon::current_num_threads())
            .into_par_iter()
            .with_max_len(1);
        threads.try_for_each(|thread| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ thread as u64);
            let mut scratch = Scratch::default();
            loop {
                let turn = next.fetch_add(1, Ordering::Relaxed);
                let Some(&(chunk, tokens)) = chunks.get(turn) else {
                    return Ok(());
                };
                let epochs_done = epoch as f32 + turn as f32 / chunks.len() as f32;
                let rate = self.settings.rate * (1.0 - epochs_done / self.settings.epochs as f32);
                self.corpus.read_chunk(chunk, &mut scratch.forms)?;
                self.draw(&mut scratch, &mut rng);
                let level = ciyi_base::simd::level();
                dispatch!(level, simd => self.learn(simd, &mut scratch, rate, &mut rng));
                stage.advance(tokens)?;
            }
        })
    }

    /// Draws a whole chunk's tokens and negatives first, so that their rows can be prefetched.
    fn draw(&self, scratch: &mut Scratch, rng: &mut Xoshiro256PlusPlus) {
        let Scratch {
            forms,
            tokens,
            paragraph_ends,
            targets,
            ..
        } = scratch;
        tokens.clear();
        paragraph_ends.clear();
        for form in forms.iter() {
            let Some(form) = *form else {
                paragraph_ends.push(tokens.len());
                continue;
            };
            for &id in self.vocabulary.ids(form) {
                tokens.push(id);
                tokens.truncate(tokens.len() - usize::from(!self.sampler.keeps(id, rng)));
            }
        }
        paragraph_ends.push(tokens.len());
        let group = 1 + self.settings.negative;
        targets.resize(tokens.len() * group, 0);
        for run in targets.chunks_mut(REUSE * SPACING * group) {
            let fresh = run.len().min(SPACING * group);
            for targets in run[..fresh].chunks_exact_mut(group) {
                targets[1..].fill_with(|| self.sampler.negative(rng));
            }
            for start in (fresh..run.len()).step_by(fresh) {
                run.copy_within(..fresh.min(run.len() - start), start);
            }
        }
        for (targets, &token) in targets.chunks_exact_mut(group).zip(&*tokens) {
            targets[0] = token;
        }
    }

    #[inline(always)]
    fn learn<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        rate: f32,
        rng: &mut Xoshiro256PlusPlus,
    ) {
        let Scratch {
            tokens,
            paragraph_ends,
            targets,
            window,
            ..
        } = scratch;
        let (width, group) = (self.settings.window, 1 + self.settings.negative);
        let mut start = 0;
        for &end in paragraph_ends.iter() {
            for at in start..end {
                // As in word2vec, a random reach gives near tokens more weight than far ones.
                let reach = rng.random_range(1..=width as u32) as usize;
                let before = &tokens[at.saturating_sub(reach).max(start)..at];
                let after = &tokens[at + 1..end.min(at + 1 + reach)];
                let (now, later) = targets[at * group..].split_at(group);
                let next = (
                    tokens.get(at + width + 1).copied(),
                    later.get(..group).unwrap_or(now),
                );
                self.weights
                    .learn(simd, window, [before, after], now, next, rate);
            }
            start = end;
        }
    }
}
