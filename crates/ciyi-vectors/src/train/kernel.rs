//! One window's step of gradient descent.
//!
//! A window's contexts share one set of negatives, which turns the step into three tiny matrix
//! products that run from registers.
//!
//! The module is `unsafe` because it reads and writes rows that threads share; see `weights`.
#![allow(unsafe_code)]

use fearless_simd::prelude::*;

use super::weights::{LINE, Replica};

/// Targets in one step. Two contexts by six targets fill AVX2's sixteen registers.
const GROUP: usize = 6;

/// Buffers for one window.
#[derive(Default)]
pub(super) struct Window {
    contexts: Vec<*mut f32>,
    /// For each two contexts, their scores and then their gradients, in lanes 0 and 8 onwards.
    gradients: Vec<[f32; 16]>,
    /// CBOW's mean of the contexts, after the step and before it.
    means: Vec<f32>,
}

/// What one window teaches.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    /// The tokens on either side.
    pub contexts: [&'a [u32]; 2],
    /// The token in the middle, and then its negatives.
    pub targets: &'a [u32],
    /// A context and the targets of a later window, whose rows are fetched meanwhile.
    pub next: (u32, &'a [u32]),
    pub rate: f32,
}

impl Replica<'_> {
    /// Moves each context towards the first target and away from the others.
    #[inline(always)]
    pub fn skip_gram<S: Simd>(&self, simd: S, window: &mut Window, lesson: Lesson) {
        window.contexts.clear();
        for side in lesson.contexts {
            window
                .contexts
                .extend(side.iter().map(|&word| self.input(word)));
        }
        self.step(simd, window, lesson);
    }

    /// The same for the mean of the contexts. As in word2vec, each of them moves as far as it does.
    #[inline(always)]
    pub fn cbow<S: Simd>(&self, simd: S, window: &mut Window, lesson: Lesson) {
        let (stride, words) = (self.shared.stride, lesson.contexts.into_iter().flatten());
        // SAFETY: a row has `stride` floats, and only one is borrowed at a time.
        let row = |word: &u32| unsafe { std::slice::from_raw_parts_mut(self.input(*word), stride) };
        let (mut means, share) = (
            std::mem::take(&mut window.means),
            (words.clone().count() as f32).recip(),
        );
        means.clear();
        means.resize(2 * stride, 0.0);
        let (moved, mean) = means.split_at_mut(stride);
        for word in words.clone() {
            for (mean, x) in mean.iter_mut().zip(row(word)) {
                *mean += share * *x;
            }
        }
        moved.copy_from_slice(mean);
        window.contexts.clear();
        window.contexts.push(moved.as_mut_ptr());
        self.step(simd, window, lesson);
        for word in words {
            for ((x, moved), mean) in row(word).iter_mut().zip(&*moved).zip(&*mean) {
                *x += moved - mean;
            }
        }
        window.means = means;
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        window: &mut Window,
        Lesson {
            targets,
            next,
            rate,
            ..
        }: Lesson,
    ) {
        let pairs = window.contexts.len().div_ceil(2);
        if window.gradients.len() < pairs {
            window.gradients.resize(pairs, [0.0; 16]);
        }
        let next_input = self.input(next.0);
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
    weights: &'a Replica<'a>,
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
        let (lanes, stride) = (S::f32s::LEN, self.weights.shared.stride);
        let zero = S::f32s::splat(simd, 0.0);
        let (mut targets, mut next) = ([self.next_input; T], [self.next_input; T]);
        for t in 0..T {
            targets[t] = self.weights.output(self.group[t]);
            next[t] = self.weights.output(self.next[t]);
        }
        let contexts = &window.contexts[..];
        let gradients = &mut window.gradients[..contexts.len().div_ceil(2)];

        // SAFETY (both blocks): each pointer is to a row of `stride` floats, checked by
        // `Replica::input`, and `at + lanes <= stride` because `lanes` divides `LINE`.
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
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::train::weights::Weights;

    /// The same step, a float at a time. Each bag of contexts learns as its mean.
    fn reference(rows: &mut [f32], stride: usize, bags: &[&[u32]], targets: &[u32], rate: f32) {
        for (number, group) in targets.chunks(GROUP).enumerate() {
            let old = rows.to_vec();
            for (t, &target) in group.iter().enumerate() {
                let is_word = number == 0 && t == 0;
                for bag in bags.iter().filter(|_| is_word || target != targets[0]) {
                    let inputs = || bag.iter().map(|&word| 2 * word as usize * stride);
                    let mean =
                        |d: usize| inputs().map(|i| old[i + d]).sum::<f32>() / bag.len() as f32;
                    let output = (2 * target as usize + 1) * stride;
                    let score: f32 = (0..stride).map(|d| mean(d) * old[output + d]).sum();
                    let gradient = rate * (f32::from(is_word) - 1.0 / (1.0 + (-score).exp()));
                    for d in 0..stride {
                        inputs().for_each(|i| rows[i + d] += gradient * old[output + d]);
                        rows[output + d] += gradient * mean(d);
                    }
                }
            }
        }
    }

    #[test]
    fn every_instruction_set_matches_the_reference() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (name, level) in ciyi_base::simd::available() {
            for cbow in [false, true].repeat(100) {
                let dim = rng.random_range(1..=70);
                let contexts: Vec<u32> = (0..rng.random_range(1..=14)).collect();
                let targets: Vec<u32> = (0..rng.random_range(2..=15))
                    .map(|_| rng.random_range(0..20))
                    .collect();
                let mut weights = Weights::new(20, dim).unwrap();
                let stride = weights.stride;
                for row in weights.rows().chunks_mut(stride) {
                    row[..dim].fill_with(|| rng.random_range(-1.5..1.5));
                }
                let mut plain = weights.rows().to_vec();
                let bags: Vec<_> = contexts
                    .chunks(if cbow { contexts.len() } else { 1 })
                    .collect();
                reference(&mut plain, stride, &bags, &targets, 0.05);

                let contexts = contexts.split_at(contexts.len() / 2).into();
                let lesson = Lesson {
                    contexts,
                    targets: &targets,
                    next: (0, &targets),
                    rate: 0.05,
                };
                let (replica, window) =
                    (Replica::new(&weights, 5).unwrap(), &mut Window::default());
                dispatch!(level, simd => match cbow {
                    true => replica.cbow(simd, window, lesson),
                    false => replica.skip_gram(simd, window, lesson),
                });
                replica.finish();
                let errors = weights.rows().iter().zip(plain).map(|(a, b)| (a - b).abs());
                let worst = errors.fold(0.0, f32::max);
                assert!(worst < 1e-3, "{name}, dimension {dim}: off by {worst}");
            }
        }
    }
}
