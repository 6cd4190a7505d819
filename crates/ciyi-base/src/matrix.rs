//! Small operations on vectors, and on matrices stored row by row.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::{Layout, Matrix};

/// The dot product of two vectors of one length.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| a * b)
}

/// The Euclidean distance of two vectors of one length.
#[inline(always)]
pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| (a - b) * (a - b)).sqrt()
}

/// Sixteen separate sums, which the compiler can keep in vector registers.
#[inline(always)]
fn sum_over(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    assert!(a.len() == b.len(), "the vectors differ in length");
    let (a, a_rest) = a.as_chunks::<16>();
    let (b, b_rest) = b.as_chunks::<16>();
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        (0..16).for_each(|i| sums[i] += term(a[i], b[i]));
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b));
    sums.into_iter().chain(rest).sum()
}

/// The mean of rows of `dim` values. That of no rows is zero.
pub fn mean(rows: impl IntoIterator<Item = impl AsRef<[f32]>>, dim: usize) -> Vec<f32> {
    let mut sums = vec![0.0; dim];
    let mut count = 0usize;
    for row in rows {
        let row = row.as_ref();
        assert!(row.len() == dim, "the rows differ in length");
        sums.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
        count += 1;
    }
    sums.iter_mut().for_each(|sum| *sum /= count.max(1) as f32);
    sums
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
    let [a, b] = [a, b].map(|rows| Matrix::from_data([rows.len() / dim, dim], rows));
    product(a, b.transposed())
}

fn product(a: Matrix, b: Matrix) -> Vec<f32> {
    let mut out = vec![0.0; a.shape()[0] * b.shape()[1]];
    let a = GemmInputA::Unpacked(a);
    let b = GemmInputB::Unpacked(b);
    let product = GemmExecutor::<f32>::new().gemm(&mut out, a, b, GemmOptions::default());
    product.expect("the shapes agree");
    out
}

/// Each dimension's mean over the rows, and what scales its standard deviation to 1.
pub fn moments<'a>(rows: impl Iterator<Item = &'a [f32]>, dim: usize) -> [Vec<f32>; 2] {
    let mut sums = vec![0.0; dim];
    let mut squares = vec![0.0; dim];
    let mut n = f64::MIN_POSITIVE;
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

/// Subtracts the means and applies the scales that [`moments`] gave, laid end to end.
pub fn standardise(row: &mut [f32], moments: &[f32]) {
    let (means, scales) = moments.split_at(row.len());
    row.iter_mut()
        .zip(means)
        .zip(scales)
        .for_each(|((x, mean), scale)| *x = (*x - mean) * scale);
}

/// The sum of the outer products of each row of `a` with the same row of `b`.
pub fn cross(a: &[f32], b: &[f32], rows: usize) -> Vec<f32> {
    let [a, b] = [a, b].map(|values| Matrix::from_data([rows, values.len() / rows], values));
    product(a.transposed(), b)
}

/// The sum of each row's outer product with itself.
pub fn scatter(rows: &[f32], dim: usize) -> Vec<f32> {
    let rows = Matrix::from_data([rows.len() / dim, dim], rows);
    product(rows.transposed(), rows)
}

/// Ridge regression: a row of `dim` weights for each output, from the [`scatter`] of the inputs and
/// the [`cross`] of the outputs with them.
pub fn ridge(scatter: &[f32], cross: &[f32], dim: usize, penalty: f32) -> Vec<f32> {
    use faer::linalg::solvers::Solve;
    let matrix = faer::Mat::from_fn(dim, dim, |i, j| {
        scatter[i * dim + j] + if i == j { penalty } else { 0.0 }
    });
    let weights = matrix
        .partial_piv_lu()
        .solve(faer::MatRef::from_column_major_slice(
            cross,
            dim,
            cross.len() / dim,
        ));
    weights
        .col_iter()
        .flat_map(|output| output.iter().copied())
        .collect()
}

/// The eigenvalues of a symmetric matrix, largest first, each with its unit eigenvector.
pub fn eigenpairs(matrix: &[f32], dim: usize) -> Vec<(f32, Vec<f32>)> {
    let matrix = faer::Mat::from_fn(dim, dim, |i, j| f64::from(matrix[i * dim + j]));
    let eigen = matrix
        .self_adjoint_eigen(faer::Side::Lower)
        .expect("the matrix is finite");
    let pair = |i| {
        (
            eigen.S()[i] as f32,
            eigen.U().col(i).iter().map(|&x| x as f32).collect(),
        )
    };
    (0..dim).rev().map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "differ in length"]
    fn a_dot_product_refuses_unequal_lengths() {
        dot(&[1.0, 2.0], &[1.0]);
    }

    #[test]
    fn the_mean_is_of_each_dimension_and_zero_without_rows() {
        assert_eq!(mean([[1.0, -2.0], [2.0, 0.0], [6.0, 8.0]], 2), [3.0, 2.0]);
        assert_eq!(mean(Vec::<Vec<f32>>::new(), 2), [0.0, 0.0]);
    }
}
