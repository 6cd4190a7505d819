//! The weights, and one window's step of gradient descent on them.
//!
//! A window's contexts share one set of negatives, which turns the step into three tiny matrix
//! products that run from registers.
//!
//! The module is `unsafe` because threads update shared rows without locks (Hogwild). A race can
//! only mix one thread's update of a float with another's, which training tolerates; atomics
//! would forbid vector instructions.
#![allow(unsafe_code)]

use ciyi_base::{Error, Result};
use fearless_simd::prelude::*;
use memmap2::MmapMut;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// Floats in a cache line. Rows are padded to whole lines, so threads never share one by chance.
const LINE: usize = 16;

/// Targets in one step. Two contexts by six targets fill AVX2's sixteen registers.
const GROUP: usize = 6;

/// An input and an output row for each word.
pub(super) struct Weights {
    _memory: MmapMut,
    first: *mut f32,
    words: usize,
    dim: usize,
    stride: usize,
}

// SAFETY: the pointer is into memory that the struct owns; see the module's note on races.
unsafe impl Sync for Weights {}

/// Buffers for one window.
#[derive(Default)]
pub(super) struct Window {
    contexts: Vec<*mut f32>,
    /// For each two contexts, their scores and then their gradients, in lanes 0 and 8 onwards.
    gradients: Vec<[f32; 16]>,
}

impl Weights {
    pub fn new(words: usize, dim: usize) -> Result<Self> {
        let stride = dim.next_multiple_of(LINE);
        let mut memory =
            MmapMut::map_anon(2 * words * stride * size_of::<f32>()).map_err(|_| {
                let advice = "use a higher --min-count or a lower --dim";
                Error::Invalid(format!("{words} vectors do not fit in memory; {advice}"))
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

    /// The input rows and the output rows.
    fn halves(&mut self) -> (&mut [f32], &mut [f32]) {
        let half = self.words * self.stride;
        // SAFETY: this is the whole of the owned memory, and `&mut self` excludes every thread.
        unsafe { std::slice::from_raw_parts_mut(self.first, 2 * half) }.split_at_mut(half)
    }

    /// Small random input rows. Output rows start at zero, and padding stays zero.
    pub fn randomise(&mut self, rng: &mut Xoshiro256PlusPlus) {
        let (dim, stride, seed) = (self.dim, self.stride, rng.random::<u64>());
        let rows = self.halves().0.par_chunks_mut(stride).enumerate();
        rows.for_each(|(word, row)| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ word as u64);
            row[..dim].fill_with(|| (rng.random::<f32>() * 2.0 - 1.0) / dim as f32);
        });
    }

    /// Each word's input row plus its output row, without padding.
    pub fn into_sums(mut self) -> Vec<f32> {
        let (dim, stride) = (self.dim, self.stride);
        let mut sums = vec![0.0; self.words * dim];
        let (inputs, outputs) = self.halves();
        let rows = inputs.par_chunks(stride).zip(outputs.par_chunks(stride));
        sums.par_chunks_mut(dim)
            .zip(rows)
            .for_each(|(sum, (input, output))| {
                (0..dim).for_each(|i| sum[i] = input[i] + output[i]);
            });
        sums
    }

    #[inline(always)]
    fn input(&self, word: u32) -> *mut f32 {
        assert!((word as usize) < self.words);
        self.first.wrapping_add(word as usize * self.stride)
    }

    #[inline(always)]
    fn output(&self, word: u32) -> *mut f32 {
        self.input(word).wrapping_add(self.words * self.stride)
    }

    /// Moves each context towards `targets[0]` and away from the other targets. `next` is the
    /// context and the targets that the next window adds, whose rows are fetched meanwhile.
    #[inline(always)]
    pub fn learn<S: Simd>(
        &self,
        simd: S,
        window: &mut Window,
        contexts: [&[u32]; 2],
        targets: &[u32],
        next: (Option<u32>, &[u32]),
        rate: f32,
    ) {
        window.contexts.clear();
        for side in contexts {
            window
                .contexts
                .extend(side.iter().map(|&word| self.input(word)));
        }
        let pairs = window.contexts.len().div_ceil(2);
        if window.gradients.len() < pairs {
            window.gradients.resize(pairs, [0.0; 16]);
        }
        let next_input = self.input(next.0.unwrap_or(0));
        for (number, (group, next)) in targets.chunks(GROUP).zip(next.1.chunks(GROUP)).enumerate() {
            let step = Step {
                weights: self,
                word: targets[0],
                has_word: number == 0,
                group,
                next,
                next_input,
                rate,
            };
            match group.len() {
                1 => step.run::<S, 1>(simd, window),
                2 => step.run::<S, 2>(simd, window),
                3 => step.run::<S, 3>(simd, window),
                4 => step.run::<S, 4>(simd, window),
                5 => step.run::<S, 5>(simd, window),
                _ => step.run::<S, GROUP>(simd, window),
            }
        }
    }
}

/// A window's contexts against one group of its targets.
struct Step<'a> {
    weights: &'a Weights,
    /// The word in the middle of the window, and whether it heads this group.
    word: u32,
    has_word: bool,
    group: &'a [u32],
    next: &'a [u32],
    next_input: *mut f32,
    rate: f32,
}

impl Step<'_> {
    // Index loops, because closures would be compiled without the chosen vector instructions.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn run<S: Simd, const T: usize>(&self, simd: S, window: &mut Window) {
        let (lanes, stride) = (S::f32s::LEN, self.weights.stride);
        let zero = S::f32s::splat(simd, 0.0);
        let (mut targets, mut next) = ([self.next_input; T], [self.next_input; T]);
        for t in 0..T {
            targets[t] = self.weights.output(self.group[t]);
            next[t] = self.weights.output(self.next[t]);
        }
        let contexts = &window.contexts[..];
        let gradients = &mut window.gradients[..contexts.len().div_ceil(2)];

        // SAFETY (both blocks): each pointer is to a row of `stride` floats, checked by
        // `Weights::input`, and `at + lanes <= stride` because `lanes` divides `LINE`.
        for (pair, scores) in contexts.chunks(2).zip(gradients.iter_mut()) {
            let mut sums = [zero; 16];
            for at in (0..stride).step_by(lanes) {
                unsafe {
                    let (a, b) = (
                        load(simd, pair[0], at),
                        load(simd, pair[pair.len() - 1], at),
                    );
                    for t in 0..T {
                        let target = load(simd, targets[t], at);
                        sums[t] = a.mul_add(target, sums[t]);
                        sums[8 + t] = b.mul_add(target, sums[8 + t]);
                    }
                }
            }
            store_totals::<S>(sums, scores);
        }

        let labels: &[f32; 16] = if self.has_word { &FIRST } else { &[0.0; 16] };
        for at in (0..16).step_by(lanes) {
            let label = S::f32s::from_slice(simd, &labels[at..at + lanes]);
            for pair in gradients.iter_mut() {
                let score = S::f32s::from_slice(simd, &pair[at..at + lanes]);
                ((label - sigmoid(simd, score)) * self.rate).store_slice(&mut pair[at..at + lanes]);
            }
        }
        let gradients = gradients.as_flattened_mut().as_chunks_mut::<8>().0;
        for t in usize::from(self.has_word)..T {
            // A negative that happens to be the word itself teaches nothing.
            if self.group[t] == self.word {
                gradients.iter_mut().for_each(|context| context[t] = 0.0);
            }
        }

        for at in (0..stride).step_by(lanes) {
            if at % LINE == 0 {
                prefetch(self.next_input.wrapping_add(at));
                for row in next {
                    prefetch(row.wrapping_add(at));
                }
            }
            let (mut values, mut changes) = ([zero; T], [zero; T]);
            unsafe {
                for t in 0..T {
                    values[t] = load(simd, targets[t], at);
                }
                for (&row, gradient) in contexts.iter().zip(gradients.iter()) {
                    let context = load(simd, row, at);
                    let mut moved = context;
                    for t in 0..T {
                        let gradient = S::f32s::splat(simd, gradient[t]);
                        moved = gradient.mul_add(values[t], moved);
                        changes[t] = gradient.mul_add(context, changes[t]);
                    }
                    store::<S>(moved, row, at);
                }
                for t in 0..T {
                    // Loaded afresh, since two negatives may be the same row.
                    store::<S>(load(simd, targets[t], at) + changes[t], targets[t], at);
                }
            }
        }
    }
}

/// The labels of two contexts when the first target is the true word.
const FIRST: [f32; 16] = [
    1., 0., 0., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0.,
];

#[inline(always)]
unsafe fn load<S: Simd>(simd: S, row: *const f32, at: usize) -> S::f32s {
    S::f32s::from_slice(simd, unsafe {
        std::slice::from_raw_parts(row.add(at), S::f32s::LEN)
    })
}

#[inline(always)]
unsafe fn store<S: Simd>(value: S::f32s, row: *mut f32, at: usize) {
    value.store_slice(unsafe { std::slice::from_raw_parts_mut(row.add(at), S::f32s::LEN) });
}

/// Adds up the lanes of each of sixteen vectors, as one tree that they all share.
#[inline(always)]
fn store_totals<S: Simd>(mut sums: [S::f32s; 16], totals: &mut [f32; 16]) {
    let lanes = S::f32s::LEN;
    for pairs in [8, 4, 2, 1] {
        if pairs * lanes >= 16 {
            for i in 0..pairs {
                let (even, odd) = sums[2 * i].deinterleave(sums[2 * i + 1]);
                sums[i] = even + odd;
            }
        }
    }
    for (sum, totals) in sums.iter().zip(totals.chunks_exact_mut(lanes)) {
        sum.store_slice(totals);
    }
}

/// ½ + ½ tanh(x/2), by a Padé approximant that is within 0.0004 of it everywhere.
#[inline(always)]
fn sigmoid<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let z = (x * 0.5)
        .max(S::f32s::splat(simd, -4.9))
        .min(S::f32s::splat(simd, 4.9));
    let square = z * z;
    let above = (square + 378.0)
        .mul_add(square, 17325.0)
        .mul_add(square, 135135.0);
    let below = square
        .mul_add(28.0, 3150.0)
        .mul_add(square, 62370.0)
        .mul_add(square, 135135.0);
    (z * above / below).mul_add(0.5, 0.5)
}

/// Asks for a cache line in order to write to it, so another core gives up its copy early.
#[inline(always)]
fn prefetch(line: *const f32) {
    // SAFETY: a prefetch reads and writes nothing that the program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
    }
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    /// The same step, a float at a time.
    fn reference(weights: &mut Weights, contexts: &[u32], targets: &[u32], rate: f32) {
        let (stride, dim) = (weights.stride, weights.dim);
        let (inputs, outputs) = weights.halves();
        for (number, group) in targets.chunks(GROUP).enumerate() {
            let (old_inputs, old_outputs) = (inputs.to_vec(), outputs.to_vec());
            for (t, &target) in group.iter().enumerate() {
                let is_word = number == 0 && t == 0;
                for &context in contexts.iter().filter(|_| is_word || target != targets[0]) {
                    let (i, o) = (context as usize * stride, target as usize * stride);
                    let score: f32 = (0..dim)
                        .map(|d| old_inputs[i + d] * old_outputs[o + d])
                        .sum();
                    let gradient = rate * (f32::from(is_word) - 1.0 / (1.0 + (-score).exp()));
                    for d in 0..dim {
                        inputs[i + d] += gradient * old_outputs[o + d];
                        outputs[o + d] += gradient * old_inputs[i + d];
                    }
                }
            }
        }
    }

    #[test]
    fn every_instruction_set_matches_the_reference() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (name, level) in ciyi_base::simd::available() {
            for _ in 0..200 {
                let dim = rng.random_range(1..=70);
                let contexts: Vec<u32> = (0..rng.random_range(0..=14)).collect();
                let targets = (0..rng.random_range(2..=15)).map(|_| rng.random_range(0..20));
                let targets: Vec<u32> = targets.collect();
                let [mut fast, mut plain] = [(); 2].map(|()| Weights::new(20, dim).unwrap());
                let stride = fast.stride;
                for i in (0..20 * stride).filter(|i| i % stride < dim) {
                    let (x, y) = (rng.random_range(-1.5..1.5), rng.random_range(-1.5..1.5));
                    for (inputs, outputs) in [fast.halves(), plain.halves()] {
                        (inputs[i], outputs[i]) = (x, y);
                    }
                }
                let (before, after) = contexts.split_at(contexts.len() / 2);
                let (window, next) = (&mut Window::default(), (None, &targets[..]));
                dispatch!(level, simd => fast.learn(simd, window, [before, after], &targets, next, 0.05));
                reference(&mut plain, &contexts, &targets, 0.05);
                let (fast, plain) = (fast.halves(), plain.halves());
                let pairs = fast
                    .0
                    .iter()
                    .chain(&*fast.1)
                    .zip(plain.0.iter().chain(&*plain.1));
                let worst = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
                assert!(worst < 1e-3, "{name}, dimension {dim}: off by {worst}");
            }
        }
    }
}
