//! Each direction in 8 bits, with the size of its rounding error.

use ciyi_base::matrix::{dot, normalise};
use ciyi_base::{Result, Tensor, Tensors};
use rayon::prelude::*;

/// Rows whose codes are interleaved, so that each vector lane adds up one row.
pub(crate) const ROWS: usize = 64;

/// Covers f32 rounding in both the bound and the exact cosine.
const SLACK: f32 = 1e-4;

/// The 8-bit copy of a model's directions, in blocks of [`ROWS`].
pub(crate) struct Sketch {
    /// For each block and each dimension, a code for each row.
    pub codes: Tensor<i8>,
    /// For each block, its rows' scales and then their errors.
    pub scales: Tensor<f32>,
}

impl Sketch {
    pub fn build(rows: &[f32], dim: usize) -> (Vec<i8>, Vec<f32>) {
        let blocks = (rows.len() / dim).div_ceil(ROWS);
        let (mut codes, mut scales) = (vec![0; blocks * ROWS * dim], vec![0.0; blocks * ROWS * 2]);
        let outputs = codes
            .par_chunks_mut(ROWS * dim)
            .zip(scales.par_chunks_mut(ROWS * 2));
        outputs
            .zip(rows.par_chunks(ROWS * dim))
            .for_each(|((codes, scales), rows)| {
                for (r, row) in rows.to_vec().chunks_exact_mut(dim).enumerate() {
                    normalise(row);
                    let scale = row
                        .iter()
                        .fold(f32::MIN_POSITIVE, |top, x| top.max(x.abs()))
                        / 127.0;
                    for (x, codes) in row.iter_mut().zip(codes.as_chunks_mut::<ROWS>().0) {
                        codes[r] = (*x / scale + 0.5f32.copysign(*x)) as i8;
                        *x -= f32::from(codes[r]) * scale;
                    }
                    (scales[r], scales[ROWS + r]) = (scale, dot(row, row).sqrt() + SLACK);
                }
            });
        (codes, scales)
    }

    pub fn open(tensors: &Tensors) -> Result<Self> {
        Ok(Self {
            codes: tensors.get("codes")?,
            scales: tensors.get("scales")?,
        })
    }
}
