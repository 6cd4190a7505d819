//! Self-attention in f32.
//!
//! Each SIMD lane holds one query, so softmax needs no sums across lanes, keys and values are read
//! where they lie, and a query's result does not depend on its neighbours. A general matrix product
//! would spend longer packing these small matrices than multiplying them.

use fearless_simd::prelude::*;
use rten_simd::SimdUnaryOp;

use crate::transpose::transpose;

/// Independent sums in flight: two multiply-add units with a latency of four cycles need eight.
const CHAINS: usize = 8;

/// The shape of a model's attention, and working memory.
pub struct Attention {
    hidden: usize,
    head_size: usize,
    /// One head of the queries, then of their results, as `[dimension][lane]`.
    transposed: Vec<f32>,
    /// As `[key][lane]`.
    scores: Vec<f32>,
}

impl Attention {
    pub fn new(hidden: usize, heads: usize) -> Self {
        Self {
            hidden,
            head_size: hidden / heads,
            transposed: Vec::new(),
            scores: Vec::new(),
        }
    }

    /// Attends within one sequence, each of whose rows in `qkv` is a query, a key and a value.
    /// Writes a row of `output` for each of the token positions in `queries`.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, qkv: &[f32], queries: &[usize], output: &mut [f32]) {
        let (hidden, size, lanes) = (self.hidden, self.head_size, S::f32s::LEN);
        let stride = 3 * hidden;
        let tokens = qkv.len() / stride;
        let scale = (size as f32).sqrt().recip();
        let transposed = crate::ops::aligned(&mut self.transposed, size * lanes);
        let scores = crate::ops::aligned(&mut self.scores, tokens * lanes);

        // Heads read with a stride that the hardware does not prefetch. Touching each cache line in
        // order first brings the sequence in at full speed.
        let lines = qkv.iter().step_by(64 / size_of::<f32>());
        std::hint::black_box(lines.fold(0, |bits, x| bits | x.to_bits()));

        for head in (0..hidden).step_by(size) {
            let (keys, values) = (&qkv[hidden + head..], &qkv[2 * hidden + head..]);
            for (queries, output) in queries.chunks(lanes).zip(output.chunks_mut(lanes * hidden)) {
                // Spare lanes repeat the last query.
                let token = |lane: usize| queries[lane.min(queries.len() - 1)];
                let query = |lane| &qkv[token(lane) * stride + head..][..size];
                transpose(simd, query, (lanes, size), transposed, lanes);

                score(simd, transposed, keys, stride, scores);
                let total = exponentiate(simd, scores, scale);
                mix(simd, scores, values, stride, total.recip(), transposed);

                let dimension = |index: usize| &transposed[index * lanes..][..lanes];
                transpose(
                    simd,
                    dimension,
                    (size, queries.len()),
                    &mut output[head..],
                    hidden,
                );
            }
        }
    }
}

/// Sets `scores` to the dot products of the queries with each key.
#[inline(always)]
fn score<S: Simd>(simd: S, queries: &[f32], keys: &[f32], stride: usize, scores: &mut [f32]) {
    let lanes = S::f32s::LEN;
    let (size, last) = (queries.len() / lanes, scores.len() / lanes - 1);
    for (group, scores) in scores.chunks_mut(CHAINS * lanes).enumerate() {
        // A short group repeats the last key, which is cheaper than a loop of its own.
        let mut rows = [&keys[..size]; CHAINS];
        for (i, row) in rows.iter_mut().enumerate() {
            *row = &keys[(group * CHAINS + i).min(last) * stride..][..size];
        }
        let mut sums = [S::f32s::splat(simd, 0.0); CHAINS];
        for (dimension, query) in (0..size).zip(queries.chunks_exact(lanes)) {
            let query = S::f32s::from_slice(simd, query);
            for (sum, key) in sums.iter_mut().zip(rows) {
                *sum = query.mul_add(key[dimension], *sum);
            }
        }
        for (sum, score) in sums.iter().zip(scores.chunks_exact_mut(lanes)) {
            sum.store_slice(score);
        }
    }
}

/// Turns `scores` into the numerators of the softmax of `scale × scores`; returns the denominators.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [f32], scale: f32) -> S::f32s {
    /// Weights below e^-60 change no f32 sum, and their subnormal products are slow on many CPUs.
    const FLOOR: f32 = -60.0;

    let lanes = S::f32s::LEN;
    let mut largest = S::f32s::splat(simd, f32::MIN);
    for score in scores.chunks_exact(lanes) {
        largest = largest.max(S::f32s::from_slice(simd, score));
    }
    for score in scores.chunks_exact_mut(lanes) {
        let exponent = (S::f32s::from_slice(simd, score) - largest) * scale;
        exponent.max(FLOOR).store_slice(score);
    }
    rten_vecmath::Exp {}.map_mut(scores);
    let mut total = S::f32s::splat(simd, 0.0);
    for score in scores.chunks_exact(lanes) {
        total += S::f32s::from_slice(simd, score);
    }
    total
}

/// Sets `mixed` to `factor` times the sum of the values under `weights`.
#[inline(always)]
fn mix<S: Simd>(
    simd: S,
    weights: &[f32],
    values: &[f32],
    stride: usize,
    factor: S::f32s,
    mixed: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let size = mixed.len() / lanes;
    let whole = size - size % CHAINS;
    for first in (0..whole).step_by(CHAINS) {
        let mixed = &mut mixed[first * lanes..];
        mix_dimensions::<S, CHAINS>(simd, weights, &values[first..], stride, factor, mixed);
    }
    for first in whole..size {
        let mixed = &mut mixed[first * lanes..];
        mix_dimensions::<S, 1>(simd, weights, &values[first..], stride, factor, mixed);
    }
}

/// [`mix`] for the first `N` dimensions.
#[inline(always)]
fn mix_dimensions<S: Simd, const N: usize>(
    simd: S,
    weights: &[f32],
    values: &[f32],
    stride: usize,
    factor: S::f32s,
    mixed: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let mut sums = [S::f32s::splat(simd, 0.0); N];
    for (token, weight) in weights.chunks_exact(lanes).enumerate() {
        let weight = S::f32s::from_slice(simd, weight);
        for (sum, &value) in sums.iter_mut().zip(&values[token * stride..][..N]) {
            *sum = weight.mul_add(value, *sum);
        }
    }
    for (i, sum) in sums.iter().enumerate() {
        (*sum * factor).store_slice(&mut mixed[i * lanes..][..lanes]);
    }
}
