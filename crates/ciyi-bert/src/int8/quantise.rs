//! Rotation and rounding of one row to 8 bits, the same for weights and activations.
//!
//! A few of BERT's dimensions are tens of times larger than the rest and would use up the 8 bits.
//! An orthogonal rotation spreads them over their block and leaves dot products as they were.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::BLOCK;

/// The largest magnitude in use. Leaving out -128 keeps the range symmetric.
const LIMIT: f32 = 127.0;

/// The diagonal that precedes the Hadamard transform. Arbitrary signs keep a row's mean, which is
/// far from zero after GELU, from piling up in one coefficient; 1/8 makes the rotation orthonormal.
const DIAGONAL: [f32; BLOCK] = {
    let bits = 0x9e37_79b9_7f4a_7c15_u64;
    let mut diagonal = [0.125; BLOCK];
    let mut i = 0;
    while i < BLOCK {
        if bits >> i & 1 == 1 {
            diagonal[i] = -0.125;
        }
        i += 1;
    }
    diagonal
};

/// What is needed, beside its integers, to multiply a row.
#[derive(Clone, Copy, Default)]
pub struct RowScale {
    /// The value of the integer 1.
    pub scale: f32,
    /// The sum of the integers.
    pub sum: i32,
}

/// Rotates `row`, padded with zeros to the length of the scratch space `rotated`, and rounds it
/// into `blocks`.
#[inline(always)]
pub fn quantise<'a, S: Simd>(
    simd: S,
    row: &[f32],
    rotated: &mut [[f32; BLOCK]],
    blocks: impl Iterator<Item = &'a mut [i8; BLOCK]>,
) -> RowScale {
    let (whole, tail) = row.as_chunks::<BLOCK>();
    let mut last = [0.0; BLOCK];
    last[..tail.len()].copy_from_slice(tail);

    let mut largest = f32x16::splat(simd, 0.0);
    for (i, out) in rotated.iter_mut().enumerate() {
        let [a, b, c, d] = rotate(simd, whole.get(i).unwrap_or(&last));
        largest = largest.max(a.abs().max(b.abs()).max(c.abs().max(d.abs())));
        for (vector, out) in [a, b, c, d].iter().zip(out.as_chunks_mut::<16>().0) {
            vector.store_slice(out);
        }
    }

    // The floor keeps the inverse finite for a row of zeros.
    let scale = (largest.reduce_max() / LIMIT).max(f32::MIN_POSITIVE);
    let inverse = scale.recip();
    let mut sums = i32x16::splat(simd, 0);
    for (values, block) in rotated.iter().zip(blocks) {
        let mut integers = [i32x16::splat(simd, 0); 4];
        for (rounded, values) in integers.iter_mut().zip(values.as_chunks::<16>().0) {
            let scaled = f32x16::from_slice(simd, values) * inverse;
            *rounded = scaled.round_ties_even().to_int();
        }
        let [a, b, c, d] = integers;
        sums += (a + b) + (c + d);
        a.narrow(b).narrow(c.narrow(d)).store_slice(block);
    }
    let sum = sums.reduce_sum();
    RowScale { scale, sum }
}

/// The fast Walsh-Hadamard transform of one block, with its results in an order of its own. Two
/// stages pair whole vectors; the other four all pair even with odd elements.
#[inline(always)]
fn rotate<S: Simd>(simd: S, block: &[f32; BLOCK]) -> [f32x16<S>; 4] {
    let mut v = [f32x16::splat(simd, 0.0); 4];
    for (i, vector) in v.iter_mut().enumerate() {
        *vector = f32x16::from_slice(simd, &block[16 * i..][..16])
            * f32x16::from_slice(simd, &DIAGONAL[16 * i..][..16]);
    }
    for _ in 0..2 {
        v = [v[0] + v[1], v[2] + v[3], v[0] - v[1], v[2] - v[3]];
    }
    for _ in 0..4 {
        let (a, b) = v[0].deinterleave(v[1]);
        let (c, d) = v[2].deinterleave(v[3]);
        v = [a + b, c + d, a - b, c - d];
    }
    v
}
