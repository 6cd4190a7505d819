//! Exact search by cosine, at a quarter of the memory traffic.
//!
//! Each direction is also stored in 8 bits with the size of its rounding error. That bounds its
//! cosine from above, so only the few rows that could be among the best are read in full.

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use crate::Model;
use crate::sketch::{ROWS, Sketch};

/// Fewer blocks than this take less time than waking a thread does.
const MIN_BLOCKS: usize = 256;

/// A word and its cosine with the query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub id: u32,
    pub cosine: f32,
}

fn keep_best(hits: &mut Vec<Hit>, n: usize) {
    hits.sort_unstable_by(|a, b| b.cosine.total_cmp(&a.cosine).then(a.id.cmp(&b.id)));
    hits.truncate(n);
}

struct Search<'a, F> {
    model: &'a Model,
    query: &'a [f32],
    n: usize,
    words: usize,
    allows: F,
}

impl Model {
    /// The `n` words nearest to a unit vector, among the first `words` that `allows` lets through.
    pub(crate) fn search(
        &self,
        query: &[f32],
        n: usize,
        words: usize,
        allows: impl Fn(u32) -> bool + Sync,
    ) -> Result<Vec<Hit>> {
        let search = Search {
            model: self,
            query,
            n,
            words,
            allows,
        };
        let blocks = if n == 0 { 0 } else { words.div_ceil(ROWS) };
        let share = blocks
            .div_ceil(rayon::current_num_threads())
            .max(MIN_BLOCKS);
        let parts = (0..blocks).into_par_iter().step_by(share).map(|start| {
            let blocks = start..blocks.min(start + share);
            dispatch!(ciyi_base::simd::level(), simd => search.scan(simd, blocks))
        });
        let mut hits = parts.collect::<Result<Vec<_>>>()?.concat();
        keep_best(&mut hits, n);
        Ok(hits)
    }
}

impl<F: Fn(u32) -> bool> Search<'_, F> {
    #[inline(always)]
    fn scan<S: Simd>(&self, _: S, blocks: std::ops::Range<usize>) -> Result<Vec<Hit>> {
        let (Sketch { codes, scales }, dim) = (&self.model.sketch, self.query.len());
        let (codes, scales) = (codes.as_chunks::<ROWS>().0, scales.as_chunks::<ROWS>().0);
        let (mut hits, mut to_beat) = (Vec::new(), f32::NEG_INFINITY);
        for block in blocks {
            let mut estimates = [0.0f32; ROWS];
            for (codes, q) in codes[block * dim..][..dim].iter().zip(self.query) {
                for r in 0..ROWS {
                    estimates[r] += q * f32::from(codes[r]);
                }
            }
            let (scales, errors) = (&scales[2 * block], &scales[2 * block + 1]);
            for r in 0..ROWS.min(self.words - block * ROWS) {
                let (id, estimate) = ((block * ROWS + r) as u32, estimates[r] * scales[r]);
                if estimate + errors[r] < to_beat || !(self.allows)(id) {
                    continue;
                }
                let vector = self.model.vector(id);
                let length = dot(vector, vector).sqrt();
                if length == 0.0 && estimate == 0.0 {
                    continue;
                }
                // The vectors are too large to checksum on opening, but the sketch is not.
                let cosine = dot(vector, self.query) / length;
                if cosine.is_nan() || (cosine - estimate).abs() > errors[r] {
                    return Err(self.model.corrupt("a vector has changed"));
                }
                hits.push(Hit {
                    id,
                    cosine: cosine.clamp(-1.0, 1.0),
                });
                if hits.len() == 2 * self.n {
                    keep_best(&mut hits, self.n);
                    to_beat = hits[self.n - 1].cosine;
                }
            }
        }
        Ok(hits)
    }
}
