//! The integer products of one tile. Every kernel gives exactly the same sums.

use fearless_simd::Level;

use super::{BLOCK, TILE_ROWS};

/// [`BLOCK`] inputs of each of a tile's rows.
pub type InputBlock = [[i8; BLOCK]; TILE_ROWS];
/// The weights from [`BLOCK`] inputs to [`BLOCK`] outputs, plus 128, as `[input / 4][output][4]`.
pub type WeightBlock = [[[u8; 4]; BLOCK]; BLOCK / 4];
/// The dot products of a tile, as `[row][output]`.
pub type Sums = [[i32; BLOCK]; TILE_ROWS];

/// Whether [`multiply`] can run. Without these instructions f32 is faster than int8.
pub fn has_kernel(level: Level) -> bool {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) | Level::Avx2(_) => true,
        _ => false,
    }
}

/// Multiplies a tile's rows by a panel of weights. `upcoming` is memory that will be needed soon,
/// which a kernel fast enough to wait for it fetches meanwhile.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn multiply(
    level: Level,
    inputs: &[InputBlock],
    panel: &[WeightBlock],
    upcoming: &[u8],
    sums: &mut Sums,
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = level.as_avx512() {
        return x86::vnni(avx512, inputs, panel, upcoming, sums);
    } else if let Some(avx2) = level.as_avx2() {
        return x86::widening(avx2, inputs, panel, sums);
    }
    unreachable!("int8 weights are prepared only where there is a kernel");
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_ref};
    use fearless_simd::{i32x16, prelude::*, u8x64};

    use super::{BLOCK, InputBlock, Sums, TILE_ROWS, WeightBlock};

    fearless_simd::kernel!(
        /// Keeps the whole tile in 24 registers.
        #[inline(never)]
        pub fn vnni(
            avx512: Avx512,
            inputs: &[InputBlock],
            panel: &[WeightBlock],
            upcoming: &[u8],
            sums: &mut Sums,
        ) {
            let mut tile = [[_mm512_setzero_si512(); 4]; TILE_ROWS];
            // Spread over every step, the fetches need no branch and never queue.
            let pace = upcoming.len().div_ceil(panel.len() * BLOCK / 4).min(64);
            let mut upcoming = upcoming.as_ptr();
            for (inputs, weights) in inputs.iter().zip(panel) {
                let inputs: &[[[i8; 4]; BLOCK / 4]; TILE_ROWS] = cast_ref(inputs);
                for (step, quads) in weights.iter().enumerate() {
                    _mm_prefetch::<_MM_HINT_T1>(upcoming.cast());
                    upcoming = upcoming.wrapping_add(pace);
                    let quads = quads.as_flattened();
                    let load = |i: usize| u8x64::from_slice(avx512, &quads[64 * i..][..64]).into();
                    let weights: [__m512i; 4] = [load(0), load(1), load(2), load(3)];
                    for (tile, row) in tile.iter_mut().zip(inputs) {
                        let x = _mm512_set1_epi32(cast(row[step]));
                        for (sum, w) in tile.iter_mut().zip(weights) {
                            *sum = _mm512_dpbusd_epi32(*sum, w, x);
                        }
                    }
                }
            }
            let sums = sums.as_flattened_mut().as_chunks_mut::<16>().0;
            for (sums, &vector) in sums.iter_mut().zip(tile.as_flattened()) {
                i32x16::simd_from(avx512, vector).store_slice(sums);
            }
        }
    );

    fearless_simd::kernel!(
        /// Widens to 16 bits, because AVX2's 8-bit product saturates. Sixteen registers hold eight
        /// outputs of each row, each output as two partial sums.
        #[inline(never)]
        pub fn widening(
            _avx2: Avx2,
            inputs: &[InputBlock],
            panel: &[WeightBlock],
            sums: &mut Sums,
        ) {
            let mut strips = [[[_mm256_setzero_si256(); 2]; TILE_ROWS]; BLOCK / 8];
            let mut wide = [[0_i16; BLOCK]; TILE_ROWS];
            for (inputs, weights) in inputs.iter().zip(panel) {
                let narrow = inputs.as_flattened();
                for (wide, &x) in wide.as_flattened_mut().iter_mut().zip(narrow) {
                    *wide = x.into();
                }
                let wide: &[[[i16; 4]; BLOCK / 4]; TILE_ROWS] = cast_ref(&wide);
                for (index, stored) in strips.iter_mut().enumerate() {
                    let mut strip = *stored;
                    for (step, quads) in weights.iter().enumerate() {
                        let [low, high]: [__m128i; 2] = cast(quads.as_chunks::<8>().0[index]);
                        let weights = [_mm256_cvtepu8_epi16(low), _mm256_cvtepu8_epi16(high)];
                        for (strip, row) in strip.iter_mut().zip(wide) {
                            let x = _mm256_set1_epi64x(cast(row[step]));
                            for (sum, w) in strip.iter_mut().zip(weights) {
                                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(w, x));
                            }
                        }
                    }
                    *stored = strip;
                }
            }
            for (index, strip) in strips.iter().enumerate() {
                for (sums, &[low, high]) in sums.iter_mut().zip(strip) {
                    // The horizontal add works within halves; the permutation restores the order.
                    let pairs = _mm256_hadd_epi32(low, high);
                    sums.as_chunks_mut::<8>().0[index] =
                        cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(pairs));
                }
            }
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn every_kernel_gives_the_exact_sums() {
        let mut random = Random::new(1);
        // The extremes are where a saturating instruction would show.
        let extremes = [None, Some((127, 255)), Some((-127, 255))];
        for (blocks, extreme) in [1, 2, 3, 12, 48]
            .into_iter()
            .flat_map(|n| extremes.map(|e| (n, e)))
        {
            let mut inputs = vec![[[0; BLOCK]; TILE_ROWS]; blocks];
            let mut panel = vec![[[[0; 4]; BLOCK]; BLOCK / 4]; blocks];
            bytemuck::cast_slice_mut::<InputBlock, i8>(&mut inputs)
                .fill_with(|| extreme.map_or(random.bits() as i8, |e| e.0));
            bytemuck::cast_slice_mut::<WeightBlock, u8>(&mut panel)
                .fill_with(|| extreme.map_or(random.bits() as u8, |e| e.1));

            let mut expected = [[0; BLOCK]; TILE_ROWS];
            for (inputs, weights) in inputs.iter().zip(&panel) {
                for (row, sums) in inputs.iter().zip(&mut expected) {
                    for (i, &x) in row.iter().enumerate() {
                        for (sum, quad) in sums.iter_mut().zip(&weights[i / 4]) {
                            *sum += i32::from(x) * i32::from(quad[i % 4]);
                        }
                    }
                }
            }
            let levels = ciyi_base::simd::available().into_iter();
            for (name, level) in levels.filter(|l| has_kernel(l.1)) {
                let mut sums = [[-1; BLOCK]; TILE_ROWS];
                multiply(level, &inputs, &panel, &[0; 200], &mut sums);
                assert_eq!(sums, expected, "{name}, {blocks} blocks");
            }
        }
    }
}
