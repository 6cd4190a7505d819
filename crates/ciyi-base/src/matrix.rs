//! Small operations on vectors, and on matrices stored row by row.

use std::collections::BTreeSet;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;

/// The dot product.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| a * b)
}

/// The Euclidean distance.
#[inline(always)]
pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| (a - b) * (a - b)).sqrt()
}

/// Sixteen separate sums, which the compiler can keep in vector registers.
#[inline(always)]
fn sum_over(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        (0..16).for_each(|i| sums[i] += term(a[i], b[i]));
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b));
    sums.into_iter().chain(rest).sum()
}

/// Scales a vector to length 1, and returns the length that it had. Zero stays zero.
pub fn normalise(vector: &mut [f32]) -> f32 {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|x| *x /= length);
    }
    length
}

/// The dot product of each row of `a` with each row of `b`, a row for each of `a`'s.
pub fn dots(a: &[f32], b: &[f32], dim: usize) -> Vec<f32> {
    let (rows, columns) = (a.len() / dim, b.len() / dim);
    let (a, b) = (
        Matrix::from_data([rows, dim], a),
        Matrix::from_data([columns, dim], b),
    );
    let (a, b) = (
        GemmInputA::Unpacked(a),
        GemmInputB::Unpacked(b.transposed()),
    );
    let mut out = vec![0.0; rows * columns];
    let product = GemmExecutor::<f32>::new().gemm(&mut out, a, b, GemmOptions::default());
    product.expect("the shapes agree");
    out
}

/// Each dimension's mean over the rows, and what scales its standard deviation to 1.
pub fn moments<'a>(rows: impl Iterator<Item = &'a [f32]>, dim: usize) -> [Vec<f32>; 2] {
    let (mut sums, mut squares, mut n) = (vec![0.0; dim], vec![0.0; dim], f64::MIN_POSITIVE);
    for row in rows {
        for ((sum, square), &x) in sums.iter_mut().zip(&mut squares).zip(row) {
            *sum += f64::from(x);
            *square += f64::from(x).powi(2);
        }
        n += 1.0;
    }
    let scale = |(sum, square): (&f64, &f64)| {
        (square / n - (sum / n).powi(2)).max(1e-12).sqrt().recip() as f32
    };
    [
        sums.iter().map(|sum| (sum / n) as f32).collect(),
        sums.iter().zip(&squares).map(scale).collect(),
    ]
}

/// Subtracts the mean row from every row.
pub fn centre(rows: &mut [f32], dim: usize) {
    let [means, _] = moments(rows.chunks_exact(dim), dim);
    for row in rows.chunks_exact_mut(dim) {
        row.iter_mut().zip(&means).for_each(|(x, mean)| *x -= mean);
    }
}

/// Gives each dimension mean 0 and variance 1, within each group of rows that `group` numbers.
pub fn standardise(rows: &mut [f32], dim: usize, group: impl Fn(usize) -> usize) {
    let groups: BTreeSet<_> = (0..rows.len() / dim).map(&group).collect();
    for number in groups {
        let members = rows
            .chunks_exact(dim)
            .enumerate()
            .filter(|(i, _)| group(*i) == number);
        let [means, scales] = moments(members.map(|(_, row)| row), dim);
        for (_, row) in rows
            .chunks_exact_mut(dim)
            .enumerate()
            .filter(|(i, _)| group(*i) == number)
        {
            row.iter_mut()
                .zip(&means)
                .zip(&scales)
                .for_each(|((x, mean), scale)| *x = (*x - mean) * scale);
        }
    }
}
