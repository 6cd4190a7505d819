//! Matrix products in 8 bits: one packed layout, and a kernel chosen at run time.

mod kernels;
mod quantise;

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};

use crate::ops::Activation;
pub use kernels::has_kernel;
use kernels::{InputBlock, WeightBlock};
use quantise::{RowScale, quantise};

/// The size of a rotation and the width of a panel. Smaller rotations lose accuracy, and 64 sums
/// are four AVX-512 registers.
const BLOCK: usize = 64;
/// With four registers of sums a row, six rows leave enough of the 32 for weights and inputs.
const TILE_ROWS: usize = 6;
/// Added to the weights, because the VNNI instruction wants one operand unsigned.
const WEIGHT_OFFSET: i32 = 128;

/// Rotated and quantised weights, in panels of [`BLOCK`] outputs.
#[derive(Clone, Copy)]
pub struct Weights<'a> {
    /// The number of inputs.
    pub inputs: usize,
    /// What [`pack`] returned, aligned to at least four bytes; to 64 for full speed.
    pub packed: &'a [u8],
}

/// A panel's bytes: one scale for each output, then its blocks.
fn panel_len(inputs: usize) -> usize {
    size_of::<[f32; BLOCK]>() + inputs.div_ceil(BLOCK) * size_of::<WeightBlock>()
}

/// The length of what [`pack`] returns, always a multiple of 64.
pub fn packed_len(outputs: usize, inputs: usize) -> usize {
    outputs.div_ceil(BLOCK) * panel_len(inputs)
}

/// Rotates, quantises and packs a matrix that has a row of `inputs` weights for each output.
pub fn pack(level: Level, weights: &[f32], inputs: usize) -> Vec<u8> {
    let mut packed = vec![0; packed_len(weights.len() / inputs, inputs)];
    let mut rotated = vec![[0.0; BLOCK]; inputs.div_ceil(BLOCK)];
    let mut integers = vec![[0; BLOCK]; rotated.len()];
    let panels = packed.chunks_mut(panel_len(inputs));
    for (panel, rows) in panels.zip(weights.chunks(BLOCK * inputs)) {
        let (scales, quads) = panel.split_at_mut(size_of::<[f32; BLOCK]>());
        let quads: &mut [[[u8; 4]; BLOCK]] = bytemuck::cast_slice_mut(quads);
        for (output, row) in rows.chunks(inputs).enumerate() {
            let RowScale { scale, .. } =
                dispatch!(level, simd => quantise(simd, row, &mut rotated, integers.iter_mut()));
            scales.as_chunks_mut().0[output] = scale.to_ne_bytes();
            for (quads, quad) in quads.iter_mut().zip(integers.as_flattened().as_chunks().0) {
                quads[output] = quad.map(|w| (i32::from(w) + WEIGHT_OFFSET) as u8);
            }
        }
    }
    packed
}

/// Quantised activations. Kept between products only to reuse the memory.
#[derive(Default)]
pub struct Scratch {
    /// As `[tile][block]`, so that a kernel reads one run of memory.
    blocks: Vec<InputBlock>,
    scales: Vec<RowScale>,
    rotated: Vec<[f32; BLOCK]>,
}

/// Starts on a cache line, so that no vector straddles two.
#[repr(align(64))]
struct Aligned<T>(T);

impl Weights<'_> {
    /// Sets each row of `output` to `activation(weights × input row + bias)`.
    pub fn apply(
        self,
        level: Level,
        input: &[f32],
        bias: &[f32],
        activation: Option<Activation>,
        output: &mut [f32],
        scratch: &mut Scratch,
    ) {
        dispatch!(level, simd => scratch.fill(simd, input, self.inputs));
        dispatch!(level, simd => self.multiply(simd, scratch, bias, activation, output));
    }

    /// Panels are the outer loop, so the weights come from main memory once, and each tile fetches
    /// its share of the next panel.
    #[inline(always)]
    fn multiply<S: Simd>(
        self,
        simd: S,
        input: &Scratch,
        bias: &[f32],
        activation: Option<Activation>,
        output: &mut [f32],
    ) {
        let (outputs, panel_len) = (bias.len(), panel_len(self.inputs));
        let tiles = input.blocks.chunks(self.inputs.div_ceil(BLOCK));
        let share = panel_len.div_ceil(tiles.len().max(1)).next_multiple_of(64);
        let mut sums = Aligned([[0; BLOCK]; TILE_ROWS]);
        let mut ragged = [0.0; BLOCK];

        for (index, bias) in bias.chunks(BLOCK).enumerate() {
            let (panel, rest) = self.packed[index * panel_len..].split_at(panel_len);
            let mut upcoming = rest[..panel_len.min(rest.len())].chunks(share);
            let (scales, panel) = panel.split_at(size_of::<[f32; BLOCK]>());
            let scales: [f32; BLOCK] = bytemuck::pod_read_unaligned(scales);
            let mut biases = [0.0; BLOCK];
            biases[..bias.len()].copy_from_slice(bias);

            let rows = input.scales.chunks(TILE_ROWS);
            let outs = output.chunks_mut(TILE_ROWS * outputs);
            for ((tile, rows), out) in tiles.clone().zip(rows).zip(outs) {
                let upcoming = upcoming.next().unwrap_or_default();
                let panel = bytemuck::cast_slice(panel);
                kernels::multiply(simd.level(), tile, panel, upcoming, &mut sums.0);

                for (i, (row, sums)) in rows.iter().zip(&sums.0).enumerate() {
                    let out = &mut out[i * outputs + index * BLOCK..][..bias.len()];
                    let values = out.first_chunk_mut().unwrap_or(&mut ragged);
                    for first in (0..BLOCK).step_by(16) {
                        let lanes = first..first + 16;
                        let sums = i32x16::from_slice(simd, &sums[lanes.clone()]);
                        let product: f32x16<S> = (sums - WEIGHT_OFFSET * row.sum).to_float();
                        let scale = f32x16::from_slice(simd, &scales[lanes.clone()]) * row.scale;
                        let bias = f32x16::from_slice(simd, &biases[lanes.clone()]);
                        let mut value = product.mul_add(scale, bias);
                        if let Some(activation) = activation {
                            value = activation.apply_roughly(simd, value);
                        }
                        value.store_slice(&mut values[lanes]);
                    }
                    if bias.len() < BLOCK {
                        out.copy_from_slice(&ragged[..bias.len()]);
                    }
                }
            }
        }
    }
}

impl Scratch {
    /// Quantises every row. Spare rows of the last tile keep old integers, whose sums are ignored.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, input: &[f32], width: usize) {
        let depth = width.div_ceil(BLOCK);
        let len = (input.len() / width).div_ceil(TILE_ROWS) * depth;
        self.blocks.resize(len, [[0; BLOCK]; TILE_ROWS]);
        self.rotated.resize(depth, [0.0; BLOCK]);
        self.scales.clear();
        for (index, row) in input.chunks_exact(width).enumerate() {
            let tile = &mut self.blocks[index / TILE_ROWS * depth..][..depth];
            let blocks = tile.iter_mut().map(|block| &mut block[index % TILE_ROWS]);
            let scale = quantise(simd, row, &mut self.rotated, blocks);
            self.scales.push(scale);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn products_are_close_to_f32_and_the_same_at_every_level() {
        let mut random = Random::new(2);
        let mut scratch = Scratch::default();
        for rows in [1, 5, 6, 7, 20] {
            for (inputs, outputs) in [(1, 1), (63, 65), (64, 64), (65, 63), (200, 130), (768, 7)] {
                let weights = random.values(outputs * inputs, 1.0);
                let bias = random.values(outputs, 1.0);
                let mut input = random.values(rows * inputs, 1.0);
                input[..inputs].fill(0.0);

                let levels = ciyi_base::simd::available().into_iter();
                let results = levels.filter(|l| has_kernel(l.1)).map(|(_, level)| {
                    let packed = &pack(level, &weights, inputs);
                    let mut output = vec![f32::NAN; rows * outputs];
                    let weights = Weights { inputs, packed };
                    weights.apply(level, &input, &bias, None, &mut output, &mut scratch);
                    output
                });
                let results: Vec<_> = results.collect();
                assert!(results.iter().all(|result| *result == results[0]));

                for (i, found) in results.iter().take(1).flatten().enumerate() {
                    let x = &input[i / outputs * inputs..][..inputs];
                    let w = &weights[i % outputs * inputs..][..inputs];
                    let dot: f32 = x.iter().zip(w).map(|(x, w)| x * w).sum();
                    let error = (found - dot - bias[i % outputs]).abs();
                    assert!(
                        error < 0.02 * (inputs as f32).sqrt(),
                        "{rows}×{inputs}×{outputs}"
                    );
                }
            }
        }
    }
}
