//! The public face of the crate, and the sharing of work among threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use ciyi_base::{Error, Job, Result, Stage};
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::cache::Cache;
use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::model::{Model, Scratch};
use crate::ops::add;
use crate::plan::{self, Sequence};
use crate::tokenizer::Tokenizer;
use crate::{EmbedError, Passage, Precision};

/// How many of the last hidden states make a context vector, as in the BERT paper's best features.
const CONTEXT_STATES: usize = 4;

/// A BERT model with its tokenizer.
pub struct Encoder {
    tokenizer: Tokenizer,
    model: Model,
    fingerprint: String,
    sampled_fingerprint: String,
    precision: Precision,
    short_tokens: usize,
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Encoder").field(&self.fingerprint).finish()
    }
}

impl Encoder {
    /// Opens a folder with `config.json`, `model.safetensors`, and `tokenizer.json` or `vocab.txt`.
    ///
    /// The digest of the weights and their int8 form are kept under `cache_dir`. If that is damaged
    /// or cannot be written, they are made again.
    pub fn open(folder: &Path, precision: Precision, cache_dir: &Path, job: &Job) -> Result<Self> {
        let config = Config::read(folder)?;
        let checkpoint = Checkpoint::open(folder)?;
        let mut hasher = Xxh3::new();
        config.hash(&mut hasher);
        checkpoint.hash_sample(&mut hasher);
        let tokenizer = Tokenizer::open(folder, &mut hasher)?;
        let sampled_fingerprint = format!("{:016x}-{precision}", hasher.digest());
        let cache = Cache::open(cache_dir, &checkpoint);
        hasher.update(cache.digest().as_bytes());
        let fingerprint = format!("{:016x}-{precision}", hasher.digest());

        let model = Model::load(config, checkpoint, precision, &cache, job)?;
        if tokenizer.max_id() as usize >= model.vocab_size() {
            let message =
                "the tokenizer has more tokens than the weights; use the files of one model";
            return Err(Error::in_file(folder, message));
        }
        Ok(Self {
            tokenizer,
            model,
            fingerprint,
            sampled_fingerprint,
            precision,
            short_tokens: plan::SHORT_TOKENS,
        })
    }

    /// Uses int8 for short texts too. That is several times faster on lists of words, and puts a
    /// few of them far from their vectors in f32.
    pub fn roughly(self) -> Self {
        Self {
            short_tokens: 0,
            ..self
        }
    }

    /// The length of a row of [`Encoder::embed`].
    pub fn dim(&self) -> usize {
        self.context_layers().len() * self.hidden_size()
    }

    /// The length of one hidden state.
    pub fn hidden_size(&self) -> usize {
        self.model.config.hidden_size
    }

    /// The number of layers, which is also the index of the last hidden state.
    pub fn layers(&self) -> usize {
        self.model.config.num_hidden_layers
    }

    /// The precision that it was opened with.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// Identifies every byte of the weights, the tokenizer and the precision, wherever the folder is.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The part of the [fingerprint](Self::fingerprint) that is the same at any precision.
    pub fn weights_fingerprint(&self) -> &str {
        self.fingerprint.split('-').next().unwrap_or_default()
    }

    /// The fingerprint that older sense vectors record. It covers only a sample of each tensor, so
    /// it can miss an edit to a few weights.
    pub fn sampled_fingerprint(&self) -> &str {
        &self.sampled_fingerprint
    }

    /// Whether `text` has any token. Spaces and control characters have none.
    pub fn has_tokens(&self, text: &str) -> bool {
        // One character at a time, since the first nearly always settles it.
        let mut characters = text.split_inclusive(|_| true);
        characters.any(|character| !self.tokenizer.tokenize(character).ids.is_empty())
    }

    /// The context vectors: a row of [`Encoder::dim`] values for each span, in order.
    ///
    /// A row is the mean, over the tokens that overlap the span, of the last four hidden states laid
    /// end to end. It depends on nothing but its text and span. The work runs on the current rayon
    /// pool, and `stage` advances by one for each passage.
    pub fn embed(&self, passages: &[Passage], stage: &Stage) -> Result<Vec<f32>, EmbedError> {
        self.embed_layers(passages, self.context_layers(), stage)
    }

    /// Like [`Encoder::embed`], for other hidden states: 0 is the embeddings and `n` the output of
    /// layer `n`. A row has `layers.len() * hidden_size()` values. No later layer is run.
    pub fn embed_layers(
        &self,
        passages: &[Passage],
        layers: Range<usize>,
        stage: &Stage,
    ) -> Result<Vec<f32>, EmbedError> {
        let last = self.layers();
        if layers.is_empty() || layers.end > last + 1 {
            let message = format!("this model has no such layers; choose from 0 to {last}");
            return Err(Error::invalid(message).into());
        }
        stage.advance(passages.iter().filter(|p| p.spans.is_empty()).count() as u64)?;
        let capacity = self.model.config.max_position_embeddings - 2;
        let sequences = plan::sequences(&self.tokenizer, passages, capacity, self.short_tokens)?;

        let spans: usize = passages.iter().map(|passage| passage.spans.len()).sum();
        let rows = Mutex::new(Rows::new(spans, layers.len() * self.hidden_size()));
        let threads = rayon::current_num_threads();
        let batches = plan::batches(&sequences, threads);

        // Each thread takes whole batches through every layer, so none waits for another, and
        // memory is one scratch space a thread.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut scratch = Scratch::default();
            while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                let pieces = self.model.encode(batch, &layers, &mut scratch, stage)?;
                rows.lock().expect("no holder panics").store(batch, &pieces);
                stage.advance(batch.iter().map(|sequence| sequence.passages as u64).sum())?;
            }
            Ok::<_, Error>(())
        };
        (0..threads).into_par_iter().try_for_each(work)?;
        Ok(rows.into_inner().expect("no holder panics").finish())
    }

    /// A row of [`Encoder::hidden_size`] values for each word on its own. One that has nothing to
    /// encode gets zeros.
    pub fn embed_words(&self, words: &[String], stage: &Stage) -> Result<Vec<f32>> {
        // Two thirds of the way up; later layers are given over to guessing the characters.
        let layer = (2 * self.layers()).div_ceil(3);
        let passages = words.par_iter().map(|text| Passage {
            text,
            spans: Vec::from_iter(self.has_tokens(text).then_some(0..text.len())),
        });
        self.embed_or_zeros(&passages.collect::<Vec<_>>(), layer..layer + 1, stage)
    }

    /// A row for each passage, which has one span or none. Without one it gets zeros.
    pub(crate) fn embed_or_zeros(
        &self,
        passages: &[Passage],
        layers: Range<usize>,
        stage: &Stage,
    ) -> Result<Vec<f32>> {
        let dim = layers.len() * self.hidden_size();
        let mut rows = self.embed_layers(passages, layers, stage)?;
        // The rows are spread out in place, from the last.
        let mut end = rows.len();
        rows.reserve_exact(passages.len() * dim - end);
        rows.resize(passages.len() * dim, 0.0);
        for (row, passage) in passages.iter().enumerate().rev() {
            if passage.spans.is_empty() {
                rows[row * dim..][..dim].fill(0.0);
            } else {
                end -= dim;
                rows.copy_within(end..end + dim, row * dim);
            }
        }
        Ok(rows)
    }

    pub(crate) fn context_layers(&self) -> Range<usize> {
        let states = self.layers() + 1;
        states.saturating_sub(CONTEXT_STATES)..states
    }
}

/// The result, as it fills.
struct Rows {
    dim: usize,
    values: Vec<f32>,
    /// The later parts of spans longer than a window, by row and part. They are added last and in
    /// order, because a floating-point sum must not depend on which thread finished first.
    parts: BTreeMap<(usize, usize), Vec<f32>>,
}

impl Rows {
    fn new(count: usize, dim: usize) -> Self {
        Self {
            dim,
            values: vec![0.0; count * dim],
            parts: BTreeMap::new(),
        }
    }

    fn store(&mut self, batch: &[Sequence], values: &[f32]) {
        let pieces = batch.iter().flat_map(|sequence| &sequence.pieces);
        for (piece, values) in pieces.zip(values.chunks(self.dim)) {
            if piece.part == 0 {
                self.values[piece.row * self.dim..][..self.dim].copy_from_slice(values);
            } else {
                self.parts.insert((piece.row, piece.part), values.into());
            }
        }
    }

    fn finish(mut self) -> Vec<f32> {
        for ((row, _), part) in &self.parts {
            add(&mut self.values[row * self.dim..][..self.dim], part);
        }
        self.values
    }
}
