//! Small operations on vectors, and on matrices stored row by row.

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

fn column_means(rows: &[f32], dim: usize, value: impl Fn(f32) -> f32) -> Vec<f32> {
    let mut sums = vec![0.0; dim];
    for row in rows.chunks_exact(dim) {
        sums.iter_mut()
            .zip(row)
            .for_each(|(sum, &x)| *sum += f64::from(value(x)));
    }
    sums.iter()
        .map(|sum| (sum / (rows.len() / dim) as f64) as f32)
        .collect()
}

/// Subtracts the mean row from every row.
pub fn centre(rows: &mut [f32], dim: usize) {
    let means = column_means(rows, dim, |x| x);
    for row in rows.chunks_exact_mut(dim) {
        row.iter_mut().zip(&means).for_each(|(x, mean)| *x -= mean);
    }
}

/// Gives each dimension mean 0 and variance 1.
pub fn standardise(rows: &mut [f32], dim: usize) {
    centre(rows, dim);
    let variances = column_means(rows, dim, |x| x * x);
    let scales: Vec<_> = variances
        .iter()
        .map(|v| v.max(1e-12).sqrt().recip())
        .collect();
    for row in rows.chunks_exact_mut(dim) {
        row.iter_mut()
            .zip(&scales)
            .for_each(|(x, scale)| *x *= scale);
    }
}
