//! Transposition, which moves tokens into SIMD lanes and back.

use fearless_simd::prelude::*;

/// The lanes of the widest instruction set.
const MAX_LANES: usize = 16;

/// Sets `to[column * stride + row]` to `from(row)[column]`. The slices of `from` must be equally
/// long; padding them to whole vectors keeps the last columns fast.
#[inline(always)]
pub fn transpose<'a, S: Simd>(
    simd: S,
    from: impl Fn(usize) -> &'a [f32],
    (rows, columns): (usize, usize),
    to: &mut [f32],
    stride: usize,
) {
    let lanes = S::f32s::LEN;
    for top in (0..rows).step_by(lanes) {
        for left in (0..columns).step_by(lanes) {
            let (to, width) = (&mut to[left * stride + top..], lanes.min(columns - left));
            if top + lanes <= rows && left + lanes <= from(top).len() {
                let mut square = [S::f32s::splat(simd, 0.0); MAX_LANES];
                for (row, vector) in square[..lanes].iter_mut().enumerate() {
                    *vector = S::f32s::from_slice(simd, &from(top + row)[left..][..lanes]);
                }
                // Each perfect shuffle moves one bit of the row's index into the column's.
                for _ in 0..lanes.ilog2() {
                    let old = square;
                    for i in 0..lanes / 2 {
                        (square[2 * i], square[2 * i + 1]) = old[i].interleave(old[i + lanes / 2]);
                    }
                }
                for (column, vector) in square[..lanes].iter().enumerate() {
                    if column < width {
                        vector.store_slice(&mut to[column * stride..][..lanes]);
                    }
                }
            } else {
                for row in 0..lanes.min(rows - top) {
                    for (column, &x) in from(top + row)[left..][..width].iter().enumerate() {
                        to[column * stride + row] = x;
                    }
                }
            }
        }
    }
}
