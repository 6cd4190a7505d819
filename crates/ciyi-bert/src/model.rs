//! BERT's forward pass, over a batch of sequences laid end to end without padding.

use std::ops::Range;

use ciyi_base::{Job, Result, Stage, simd};
use fearless_simd::dispatch;

use crate::attention::Attention;
use crate::cache::Cache;
use crate::checkpoint::{Checkpoint, Table};
use crate::config::Config;
use crate::int8;
use crate::linear::{self, Linear, Precision};
use crate::ops::{Norm, add, aligned};
use crate::plan::Sequence;

pub struct Model {
    pub config: Config,
    /// Stays mapped for the f32 weights, and the embeddings, of which a short job reads few rows.
    checkpoint: Checkpoint,
    words: Table,
    positions: Table,
    /// The embedding of the first segment, to which every token belongs.
    segment: Vec<f32>,
    embedding_norm: Norm,
    /// For each layer: queries, keys and values in one; attention's output; feed-forward in, out.
    linears: Vec<Linear>,
    /// For each layer: after attention, after the feed-forward.
    norms: Vec<[Norm; 2]>,
}

/// One thread's working memory, reused from batch to batch.
#[derive(Default)]
pub struct Scratch {
    state: Vec<f32>,
    /// Queries, keys and values, then the feed-forward's inner values.
    wide: Vec<f32>,
    context: Vec<f32>,
    update: Vec<f32>,
    linear: linear::Scratch,
}

impl Model {
    pub fn load(
        config: Config,
        checkpoint: Checkpoint,
        precision: Precision,
        cache: &Cache,
        job: &Job,
    ) -> Result<Self> {
        let (hidden, inner) = (config.hidden_size, config.intermediate_size);
        let vector = |name: String, len| checkpoint.read(&[checkpoint.table(&name, &[Some(len)])?]);
        let norm = |prefix: &str| -> Result<Norm> {
            Ok(Norm {
                weight: vector(format!("{prefix}.LayerNorm.weight"), hidden)?,
                bias: vector(format!("{prefix}.LayerNorm.bias"), hidden)?,
                epsilon: config.layer_norm_eps,
            })
        };
        let embeddings = |kind, rows| {
            checkpoint.table(
                &format!("embeddings.{kind}_embeddings.weight"),
                &[rows, Some(hidden)],
            )
        };

        let words = embeddings("word", None)?;
        let positions = embeddings("position", Some(config.max_position_embeddings))?;
        let mut segment = Vec::new();
        checkpoint.read_row(&embeddings("token_type", None)?, 0, &mut segment);
        let embedding_norm = norm("embeddings")?;

        let (mut linears, mut norms) = (Vec::new(), Vec::new());
        for layer in (0..config.num_hidden_layers).map(|index| format!("encoder.layer.{index}")) {
            let qkv = [
                "attention.self.query",
                "attention.self.key",
                "attention.self.value",
            ];
            for (names, outputs, inputs) in [
                (&qkv[..], hidden, hidden),
                (&["attention.output.dense"], hidden, hidden),
                (&["intermediate.dense"], inner, hidden),
                (&["output.dense"], hidden, inner),
            ] {
                let (mut weights, mut bias) = (Vec::new(), Vec::new());
                for name in names {
                    let shape = [Some(outputs), Some(inputs)];
                    weights.push(checkpoint.table(&format!("{layer}.{name}.weight"), &shape)?);
                    bias.extend(vector(format!("{layer}.{name}.bias"), outputs)?);
                }
                linears.push(Linear {
                    inputs,
                    weights,
                    bias,
                    packed: None,
                });
            }
            norms.push([
                norm(&format!("{layer}.attention.output"))?,
                norm(&format!("{layer}.output"))?,
            ]);
        }
        if precision == Precision::Int8 && int8::has_kernel(simd::level()) {
            let packed = cache.int8(&checkpoint, &linears, job)?;
            for (linear, packed) in linears.iter_mut().zip(packed) {
                linear.packed = Some(packed);
            }
        }
        Ok(Self {
            config,
            checkpoint,
            words,
            positions,
            segment,
            embedding_norm,
            linears,
            norms,
        })
    }

    /// How many tokens have an embedding.
    pub fn vocab_size(&self) -> usize {
        self.words.rows
    }

    /// A row for each piece of `batch`: its share of its span's mean in each of the hidden `states`.
    /// The sequences must be all short or all not.
    pub fn encode(
        &self,
        batch: &[Sequence],
        states: &Range<usize>,
        scratch: &mut Scratch,
        stage: &Stage,
    ) -> Result<Vec<f32>> {
        let hidden = self.config.hidden_size;
        let pieces: usize = batch.iter().map(|sequence| sequence.pieces.len()).sum();
        let mut rows = vec![0.0; pieces * states.len() * hidden];
        // The positions, in each sequence, of the tokens whose state is computed.
        let mut kept: Vec<Vec<_>> = batch.iter().map(|s| (0..s.ids.len()).collect()).collect();

        self.embed(batch, scratch);
        for index in 0..states.end {
            stage.advance(0)?;
            if index > 0 {
                // Nothing attends to the last state, so only the spans need it.
                if index + 1 == states.end {
                    kept = batch.iter().map(Sequence::positions_in_spans).collect();
                }
                self.layer(index - 1, batch, &kept, scratch);
            }
            if let Some(slot) = index.checked_sub(states.start) {
                let tokens: usize = kept.iter().map(Vec::len).sum();
                let means = rows.chunks_mut(hidden).skip(slot).step_by(states.len());
                pool(
                    batch,
                    &kept,
                    aligned(&mut scratch.state, tokens * hidden),
                    hidden,
                    means,
                );
            }
        }
        match rows.iter().all(|x| x.is_finite()) {
            true => Ok(rows),
            false => Err(self.checkpoint.not_finite()),
        }
    }

    /// Sets the state to hidden state 0.
    fn embed(&self, batch: &[Sequence], scratch: &mut Scratch) {
        let tokens: usize = batch.iter().map(|sequence| sequence.ids.len()).sum();
        let hidden = self.config.hidden_size;
        let state = aligned(&mut scratch.state, tokens * hidden);
        let ids = batch
            .iter()
            .flat_map(|sequence| sequence.ids.iter().enumerate());
        let mut both = Vec::new();
        for ((position, &id), row) in ids.zip(state.chunks_mut(hidden)) {
            both.clear();
            self.checkpoint
                .read_row(&self.words, id as usize, &mut both);
            self.checkpoint
                .read_row(&self.positions, position, &mut both);
            row.copy_from_slice(&self.segment);
            add(row, &both[..hidden]);
            self.embedding_norm
                .add_and_apply(simd::level(), row, &both[hidden..]);
        }
    }

    /// Takes the state of every token through one layer, leaving only the rows of `kept` tokens.
    fn layer(&self, index: usize, batch: &[Sequence], kept: &[Vec<usize>], scratch: &mut Scratch) {
        let (config, level) = (&self.config, simd::level());
        let hidden = config.hidden_size;
        let [to_qkv, from_context, to_inner, from_inner] = &self.linears.as_chunks().0[index];
        let [attention_norm, output_norm] = &self.norms[index];
        let tokens: usize = batch.iter().map(|sequence| sequence.ids.len()).sum();
        let rows: usize = kept.iter().map(Vec::len).sum();

        let precision = match batch[0].is_short {
            true => Precision::F32,
            false => Precision::Int8,
        };
        let mut apply = |linear: &Linear, input: &[f32], activation, output: &mut [f32]| {
            let (checkpoint, scratch) = (&self.checkpoint, &mut scratch.linear);
            linear.apply(checkpoint, precision, input, activation, output, scratch);
        };

        let state = aligned(&mut scratch.state, tokens * hidden);
        let qkv = aligned(&mut scratch.wide, tokens * 3 * hidden);
        apply(to_qkv, state, None, qkv);

        let context = aligned(&mut scratch.context, rows * hidden);
        let mut attention = Attention::new(hidden, config.num_attention_heads);
        let (mut first, mut row) = (0, 0);
        for (sequence, kept) in batch.iter().zip(kept) {
            let qkv = &qkv[first * 3 * hidden..][..sequence.ids.len() * 3 * hidden];
            let context = &mut context[row * hidden..][..kept.len() * hidden];
            dispatch!(level, simd => attention.apply(simd, qkv, kept, context));
            for token in kept.iter().map(|position| first + position) {
                if token != row {
                    state.copy_within(token * hidden..(token + 1) * hidden, row * hidden);
                }
                row += 1;
            }
            first += sequence.ids.len();
        }

        let state = &mut state[..rows * hidden];
        let update = aligned(&mut scratch.update, rows * hidden);
        apply(from_context, context, None, update);
        attention_norm.add_and_apply(level, state, update);

        let inner = aligned(&mut scratch.wide, rows * config.intermediate_size);
        apply(to_inner, state, Some(config.hidden_act), inner);
        apply(from_inner, inner, None, update);
        output_norm.add_and_apply(level, state, update);
    }
}

/// Adds the states of each piece's tokens, times its weight, to the next of `means`.
fn pool<'a>(
    batch: &[Sequence],
    kept: &[Vec<usize>],
    mut state: &[f32],
    hidden: usize,
    mut means: impl Iterator<Item = &'a mut [f32]>,
) {
    for (sequence, kept) in batch.iter().zip(kept) {
        for (piece, mean) in sequence.pieces.iter().zip(&mut means) {
            let first = kept.partition_point(|&position| position < piece.tokens.start);
            for row in state.chunks(hidden).skip(first).take(piece.tokens.len()) {
                add(mean, row);
            }
            mean.iter_mut().for_each(|sum| *sum *= piece.weight);
        }
        state = &state[kept.len() * hidden..];
    }
}
