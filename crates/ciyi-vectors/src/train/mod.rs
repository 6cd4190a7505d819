//! Skip-gram or CBOW with negative sampling, on every thread without locks.

mod kernel;
mod sampling;
mod settings;
mod weights;

use std::sync::atomic::{AtomicUsize, Ordering};

use ciyi_base::{Error, Job, Result, Stage, Steps, matrix};
use ciyi_corpus::{Corpus, Vocabulary};
use ciyi_text::Unit;
use fearless_simd::{Simd, dispatch};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::kernel::{Lesson, Window};
use self::sampling::Sampler;
pub use self::settings::Settings;
use self::weights::{MERGE_AFTER, Replica, Weights};
use crate::Vectors;

/// A set of negatives serves this many windows, so that its rows come from memory once and then
/// from the core's own cache. Scores are level from 1 to 16.
const REUSE: usize = 8;

/// The windows that share a set are this far apart: too far to share a context, and near enough
/// that the rows of the sets between them fit in a quarter of a megabyte.
const SPACING: usize = 64;

/// The most words that a thread keeps its own copy of. They are some nine tenths of any text.
const OWN_WORDS: usize = 8192;
/// How many windows ahead rows are fetched: about as long as main memory takes to answer.
const AHEAD: usize = 2;

/// Trains a vector for each token of `unit`: its input vector and some of its output one, centred.
pub fn train(corpus: &Corpus, unit: Unit, settings: &Settings, job: &Job) -> Result<Vectors> {
    settings.check()?;
    let tokens = corpus.info().counts.tokens;
    let epochs = settings.epochs_for(tokens);
    let steps = Steps::Items(tokens * epochs as u64);
    let stage = job.stage(&format!("Training the {} model", unit.name()), steps);
    let vocabulary = Vocabulary::new(corpus, unit, settings.min_count);
    if vocabulary.words.len() < 2 {
        return Err(Error::invalid(format!(
            "fewer than two {} tokens occur {} times; use more text, or a lower --min-count",
            unit.name(),
            settings.min_count
        )));
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
    let mut weights = Weights::new(vocabulary.words.len(), settings.dim)?;
    weights.randomise(&mut rng);
    // A copy pays only if each thread meets its word often enough to merge it.
    let threads = rayon::current_num_threads() as u64;
    let is_busy = |&count: &u64| threads > 1 && count / threads >= u64::from(MERGE_AFTER);
    let trainer = Trainer {
        corpus,
        epochs,
        own_words: vocabulary.counts.partition_point(is_busy).min(OWN_WORDS),

        sampler: Sampler::new(&vocabulary.counts, settings.sample_for(tokens)),
        vocabulary: &vocabulary,
        settings,
        weights: &weights,
    };
    for epoch in 0..epochs {
        trainer.epoch(epoch, &mut rng, &stage)?;
    }
    let mut rows = weights.into_sums();
    if !rows.par_iter().all(|x| x.is_finite()) {
        return Err(Error::invalid("training diverged; use a lower --rate"));
    }
    matrix::centre(&mut rows, settings.dim);
    Ok(Vectors {
        words: vocabulary.words,
        counts: Some(vocabulary.counts),
        stands_for: vocabulary.stands_for,
        estimator: Vec::new(),
        dim: settings.dim,
        rows,
    })
}

struct Trainer<'a> {
    corpus: &'a Corpus,
    vocabulary: &'a Vocabulary,
    epochs: usize,
    own_words: usize,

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
            let (mut scratch, level) = (Scratch::default(), ciyi_base::simd::level());
let mut replica = Replica::new(self.weights, self.own_words)?;
            loop {
                let turn = next.fetch_add(1, Ordering::Relaxed);
                let Some(&(chunk, tokens)) = chunks.get(turn) else { dispatch!(level, _ => replica.finish()); return Ok(()); };
                let epochs_done = epoch as f32 + turn as f32 / chunks.len() as f32;
                let rate = self.settings.rate * (1.0 - epochs_done / self.epochs as f32);
                self.corpus.read_chunk(chunk, &mut scratch.forms)?;
                self.draw(&mut scratch, &mut rng);
                dispatch!(level, simd => self.learn(simd, &mut replica, &mut scratch, rate, &mut rng));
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
        replica: &mut Replica,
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
                let now = &targets[at * group..][..group];
                let later = targets.get((at + AHEAD) * group..(at + AHEAD + 1) * group);
                let lesson = Lesson {
                    contexts: [before, after],
                    targets: now,
                    next: (
                        *tokens.get(at + width + AHEAD).unwrap_or(&now[0]),
                        later.unwrap_or(now),
                    ),
                    rate,
                };
                if !self.settings.cbow {
                    replica.skip_gram(simd, window, lesson);
                } else if end - start > 1 {
                    replica.cbow(simd, window, lesson);
                }
            }
            start = end;
        }
        replica.note(tokens);
    }
}
