//! The weights that all threads share, and each thread's own copy of the busiest rows.
//!
//! The module is `unsafe` because threads update shared rows without locks (Hogwild). A race can
//! only mix one thread's update of a float with another's, which training tolerates; atomics
//! would forbid vector instructions.
#![allow(unsafe_code)]

use ciyi_base::matrix::dot;
use ciyi_base::{Error, Result};
use memmap2::MmapMut;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// Floats in a cache line. Rows are padded to whole lines, so threads never share one by chance.
pub(super) const LINE: usize = 16;
/// A thread passes on its changes to a word after meeting it this often.
pub(super) const MERGE_AFTER: u32 = 64;

/// An input and an output row for each word.
pub(super) struct Weights {
    _memory: MmapMut,
    first: *mut f32,
    words: usize,
    dim: usize,
    pub stride: usize,
}

// SAFETY: the pointer is into memory that the struct owns; see the module's note on races.
unsafe impl Sync for Weights {}

impl Weights {
    pub fn new(words: usize, dim: usize) -> Result<Self> {
        /// A huge page. Less than a whole one is given as small pages.
        const PAGE: usize = 2 << 20;
        let stride = dim.next_multiple_of(LINE);
        let bytes = (2 * words * stride * size_of::<f32>()).next_multiple_of(PAGE);
        let mut memory = MmapMut::map_anon(bytes).map_err(|_| {
            let advice = "use a higher --min-count or a lower --dim";
            Error::invalid(format!("{words} vectors do not fit in memory; {advice}"))
        })?;
        // Rows are visited at random, so with small pages nearly every visit misses the TLB.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self {
            first: memory.as_mut_ptr().cast(),
            _memory: memory,
            words,
            dim,
            stride,
        })
    }

    /// Each word's input row and then its output row.
    pub fn rows(&mut self) -> &mut [f32] {
        // SAFETY: this is within the owned memory, and `&mut self` excludes every thread.
        unsafe { std::slice::from_raw_parts_mut(self.first, 2 * self.words * self.stride) }
    }

    /// Small random input rows. Output rows start at zero, and padding stays zero.
    pub fn randomise(&mut self, rng: &mut Xoshiro256PlusPlus) {
        let (dim, stride, seed) = (self.dim, self.stride, rng.random::<u64>());
        let rows = self.rows().par_chunks_mut(2 * stride).enumerate();
        rows.for_each(|(word, row)| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ word as u64);
            row[..dim].fill_with(|| (rng.random::<f32>() * 2.0 - 1.0) / dim as f32);
        });
    }

    /// Each word's input row plus a little of its output row, without padding.
    pub fn into_sums(mut self) -> Vec<f32> {
        /// More of it helps analogies and related words, and costs synonyms their places.
        const OUTPUT_SHARE: f32 = 0.2;
        let (dim, stride) = (self.dim, self.stride);
        let mut sums = vec![0.0; self.words * dim];
        let rows = sums
            .par_chunks_mut(dim)
            .zip(self.rows().par_chunks(2 * stride));
        rows.for_each(|(sum, rows)| {
            (0..dim).for_each(|i| sum[i] = rows[i] + OUTPUT_SHARE * rows[stride + i])
        });
        sums
    }

    /// The start of a word's two rows.
    #[inline(always)]
    fn of(&self, word: u32) -> *mut f32 {
        assert!((word as usize) < self.words);
        self.first.wrapping_add(2 * word as usize * self.stride)
    }
}

/// The weights as one thread sees them. It trains on copies of the most frequent words' rows,
/// which would otherwise cross between cores at every use, and merges each now and then.
pub(super) struct Replica<'a> {
    pub shared: &'a Weights,
    own: Weights,
    /// The copies as they were when they were last merged.
    base: Weights,
    /// How often each has been met since.
    uses: Vec<u32>,
}

impl<'a> Replica<'a> {
    /// Copies the first `words` words.
    pub fn new(shared: &'a Weights, words: usize) -> Result<Self> {
        let (mut own, mut base) = (
            Weights::new(words, shared.dim)?,
            Weights::new(words, shared.dim)?,
        );
        assert!(words <= shared.words);
        let rows = own.rows();
        // SAFETY: the shared weights have at least as many rows.
        unsafe {
            shared
                .first
                .copy_to_nonoverlapping(rows.as_mut_ptr(), rows.len())
        };
        base.rows().copy_from_slice(rows);
        Ok(Self {
            shared,
            own,
            base,
            uses: vec![0; words],
        })
    }

    /// A word's input row, which has `stride` floats.
    #[inline(always)]
    pub fn input(&self, word: u32) -> *mut f32 {
        let is_own = (word as usize) < self.own.words;
        let first = std::hint::select_unpredictable(is_own, self.own.first, self.shared.first);
        assert!((word as usize) < self.shared.words);
        first.wrapping_add(2 * word as usize * self.shared.stride)
    }

    /// Its output row.
    #[inline(always)]
    pub fn output(&self, word: u32) -> *mut f32 {
        self.input(word).wrapping_add(self.shared.stride)
    }

    /// Counts a use of each word, and merges those that are due.
    #[inline(always)]
    pub fn note(&mut self, words: &[u32]) {
        for &word in words {
            if let Some(uses) = self.uses.get_mut(word as usize) {
                *uses += 1;
                if *uses == MERGE_AFTER {
                    self.merge(word);
                }
            }
        }
    }

    /// Merges every word.
    #[inline(always)]
    pub fn finish(mut self) {
        for word in 0..self.own.words as u32 {
            self.merge(word);
        }
    }

    /// Joins this thread's change with the others' by Adasum (Maleki et al. 2021): changes at right
    /// angles add up, and equal ones count once, so no number of threads overshoots.
    #[inline(always)]
    fn merge(&mut self, word: u32) {
        self.uses[word as usize] = 0;
        let stride = self.shared.stride;
        for side in [0, stride] {
            let (at, shared) = (
                2 * word as usize * stride + side,
                self.shared.of(word).wrapping_add(side),
            );
            let (own, base) = (
                &mut self.own.rows()[at..][..stride],
                &mut self.base.rows()[at..][..stride],
            );
            // SAFETY: `of` checked the word, and a row has `stride` floats.
            let shared = unsafe { std::slice::from_raw_parts_mut(shared, stride) };
            for ((own, base), shared) in own.iter_mut().zip(base.iter_mut()).zip(&*shared) {
                (*own, *base) = (*own - *base, shared - *base);
            }
            let common = dot(own, base).max(0.0) / 2.0;
            let share = |change: &[f32]| (common / (dot(change, change) + 1e-20)).min(0.5);
            let (keep, undo) = (1.0 - share(own), share(base));
            for ((own, base), shared) in own.iter_mut().zip(base).zip(shared) {
                *shared += keep * *own - undo * *base;
                (*own, *base) = (*shared, *shared);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_changes_add_up_and_equal_ones_count_once() {
        for (second, merged) in [([0.0, 2.0], [1.0, 2.0]), ([1.0, 0.0], [1.0, 0.0])] {
            let mut shared = Weights::new(2, 2).unwrap();
            let replicas = [[1.0, 0.0], second].map(|change| {
                let mut replica = Replica::new(&shared, 1).unwrap();
                replica.own.rows()[..2].copy_from_slice(&change);
                replica
            });
            replicas.into_iter().for_each(Replica::finish);
            assert_eq!(shared.rows()[..2], merged);
        }
    }
}
