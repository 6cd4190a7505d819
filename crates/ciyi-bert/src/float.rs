//! Matrix products in f32, on weights as the checkpoint has them.
//!
//! Each SIMD lane holds one token and each weight is broadcast, so the weights need no packing:
//! f32 costs no time or memory until it is used. A token's sums do not depend on its neighbours.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::ops::aligned;
use crate::transpose::transpose;

/// Tokens that share one reading of the weights: four AVX-512 vectors. More would not stay in a
/// 1 MB cache at BERT-base's 3,072 inputs.
const GROUP: usize = 64;
/// Six outputs leave registers for the operands, with either two vectors of 16 or four of 32.
const TILE_OUTPUTS: usize = 6;
/// Outputs that are transposed back together: whole tiles, and whole vectors of any width.
const BAND: usize = 48;

/// A little-endian f32, which in a file may lie at any address.
pub type Weight = [u8; 4];

/// Kept between products only to reuse the memory.
#[derive(Default)]
pub struct Scratch {
    /// A group's inputs, as `[strip][input][token]`. A strip is the tokens of one tile.
    inputs: Vec<f32>,
    /// A band's results, as `[output][token]`.
    sums: Vec<f32>,
}

/// Sets the start of each row of `output` to `weights × input row + bias`. `weights` has a row for
/// each bias, and the rows of `output` are `stride` apart.
pub fn multiply(
    level: Level,
    weights: &[Weight],
    bias: &[f32],
    input: &[f32],
    output: &mut [f32],
    stride: usize,
    scratch: &mut Scratch,
) {
    let groups = input.chunks(GROUP * weights.len() / bias.len());
    for (input, output) in groups.zip(output.chunks_mut(GROUP * stride)) {
        dispatch!(level, simd => group(simd, weights, bias, input, output, stride, scratch));
    }
}

/// [`multiply`] for at most [`GROUP`] tokens.
#[inline(always)]
fn group<S: Simd>(
    simd: S,
    weights: &[Weight],
    bias: &[f32],
    input: &[f32],
    output: &mut [f32],
    stride: usize,
    scratch: &mut Scratch,
) {
    let (lanes, depth) = (S::f32s::LEN, weights.len() / bias.len());
    let has_32_registers = lanes == 16 || cfg!(target_arch = "aarch64");
    let strip = lanes * if has_32_registers { 4 } else { 2 };
    let tokens = input.len() / depth;
    let inputs = aligned(&mut scratch.inputs, tokens.next_multiple_of(lanes) * depth);
    let sums = aligned(&mut scratch.sums, BAND * GROUP);

    for (index, inputs) in inputs.chunks_mut(strip * depth).enumerate() {
        // Spare lanes repeat the last token.
        let token = |lane: usize| &input[(index * strip + lane).min(tokens - 1) * depth..][..depth];
        let width = inputs.len() / depth;
        transpose(simd, token, (width, depth), inputs, width);
    }

    for (band, bias) in bias.chunks(BAND).enumerate() {
        for (index, bias) in bias.chunks(TILE_OUTPUTS).enumerate() {
            let weights = &weights[(band * BAND + index * TILE_OUTPUTS) * depth..];
            let sums = &mut sums[index * TILE_OUTPUTS * GROUP..];
            for (index, inputs) in inputs.chunks(strip * depth).enumerate() {
                let sums = &mut sums[index * strip..];
                match inputs.len() / depth / lanes {
                    1 => tile::<S, 1>(simd, weights, bias, inputs, sums),
                    2 => tile::<S, 2>(simd, weights, bias, inputs, sums),
                    3 => tile::<S, 3>(simd, weights, bias, inputs, sums),
                    _ => tile::<S, 4>(simd, weights, bias, inputs, sums),
                }
            }
        }
        let row = |index: usize| &sums[index * GROUP..][..GROUP];
        let output = &mut output[band * BAND..];
        transpose(simd, row, (bias.len(), tokens), output, stride);
    }
}

/// Multiplies a strip of `N` vectors by the first rows of `weights`, one for each bias.
// Inlined, its loop would share registers with the caller and spill a sum.
#[inline(never)]
fn tile<S: Simd, const N: usize>(
    simd: S,
    weights: &[Weight],
    bias: &[f32],
    inputs: &[f32],
    sums: &mut [f32],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let lanes = S::f32s::LEN;
            let depth = inputs.len() / (N * lanes);
            let upcoming = weights.as_ptr().wrapping_add(TILE_OUTPUTS * depth);
            let mut rows = [&weights[..depth]; TILE_OUTPUTS];
            let mut tile = [[S::f32s::splat(simd, 0.0); N]; TILE_OUTPUTS];
            for (index, (row, sums)) in rows.iter_mut().zip(&mut tile).enumerate() {
                // A short tile repeats the last output, which is cheaper than a loop of its own.
                let index = index.min(bias.len() - 1);
                *row = &weights[index * depth..][..depth];
                *sums = [S::f32s::splat(simd, bias[index]); N];
            }
            let mut steps = inputs.chunks_exact(N * lanes);
            for step in 0..depth {
                let Some(inputs) = steps.next() else { break };
                prefetch(simd, upcoming.wrapping_add(TILE_OUTPUTS * step));
                let mut vectors = [S::f32s::splat(simd, 0.0); N];
                for (i, vector) in vectors.iter_mut().enumerate() {
                    *vector = S::f32s::from_slice(simd, &inputs[i * lanes..][..lanes]);
                }
                for (sums, row) in tile.iter_mut().zip(rows) {
                    let weight = f32::from_le_bytes(row[step]);
                    for (sum, vector) in sums.iter_mut().zip(vectors) {
                        *sum = vector.mul_add(weight, *sum);
                    }
                }
            }
            for (row, vectors) in tile.iter().enumerate() {
                for (i, vector) in vectors.iter().enumerate() {
                    vector.store_slice(&mut sums[row * GROUP + i * lanes..][..lanes]);
                }
            }
        },
    );
}

/// Asks for a cache line, at any address. A row of weights ends before the hardware learns to.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch<S: Simd>(simd: S, address: *const Weight) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch(_avx2: Avx2, address: *const Weight) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        fetch(avx2, address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn products_are_right_at_every_level() {
        let mut random = Random::new(3);
        let mut scratch = Scratch::default();
        for rows in [1, 16, 17, 40, 64, 131] {
            for (inputs, outputs) in [(1, 1), (16, 48), (35, 101)] {
                let weights = random.values(outputs * inputs, 1.0);
                let bytes: Vec<_> = weights.iter().map(|w| w.to_le_bytes()).collect();
                let bias = random.values(outputs, 1.0);
                let input = random.values(rows * inputs, 1.0);
                for (name, level) in ciyi_base::simd::available() {
                    let stride = outputs + 1;
                    let mut output = vec![9.0; rows * stride];
                    multiply(
                        level,
                        &bytes,
                        &bias,
                        &input,
                        &mut output,
                        stride,
                        &mut scratch,
                    );
                    for (x, found) in input.chunks(inputs).zip(output.chunks(stride)) {
                        for ((w, bias), found) in weights.chunks(inputs).zip(&bias).zip(found) {
                            let dot: f32 = x.iter().zip(w).map(|(x, w)| x * w).sum();
                            let error = (found - dot - bias).abs();
                            assert!(error < 1e-4, "{name}, {rows}×{inputs}×{outputs}");
                        }
                        assert_eq!(found[outputs], 9.0);
                    }
                }
            }
        }
    }
}
