//! ISOMAP (Tenenbaum et al. 2000): a neighbour graph, its geodesic distances, classical scaling.

use ciyi_base::simd::level;
use faer::{Mat, Side};
use fearless_simd::dispatch;

/// The Euclidean distance between each two rows, as a square matrix.
pub(crate) fn distances(rows: &[f32], dim: usize) -> Vec<f64> {
    let rows: Vec<_> = rows.chunks_exact(dim).collect();
    let n = rows.len();
    let mut distances = vec![0.0; n * n];
    dispatch!(level(), _ => for i in 0..n {
        for j in 0..i {
            let distance = f64::from(ciyi_base::matrix::distance(rows[i], rows[j]));
            (distances[i * n + j], distances[j * n + i]) = (distance, distance);
        }
    });
    distances
}

/// Coordinates in `dimensions` for each of `n` points. Axes that the points do not need are zero.
pub(crate) fn isomap(
    distances: &[f64],
    n: usize,
    neighbours: usize,
    dimensions: usize,
) -> Vec<Vec<f32>> {
    let mut paths = vec![f64::INFINITY; n * n];
    let link = |paths: &mut [f64], i: usize, j: usize| {
        (paths[i * n + j], paths[j * n + i]) = (distances[i * n + j], distances[i * n + j]);
    };
    for (i, row) in distances.chunks_exact(n).enumerate() {
        let mut others: Vec<_> = (0..n).filter(|&j| j != i).collect();
        if neighbours < others.len() {
            others.select_nth_unstable_by(neighbours, |&a, &b| {
                row[a].total_cmp(&row[b]).then(a.cmp(&b))
            });
        }
        others
            .into_iter()
            .take(neighbours)
            .chain([i])
            .for_each(|j| link(&mut paths, i, j));
    }
    dispatch!(level(), _ => shorten(&mut paths, n));

    // As in scikit-learn, each two parts of a broken graph are joined where they are nearest.
    let part = |row: &[f64]| row.iter().position(|length| length.is_finite());
    let parts: Vec<_> = paths.chunks_exact(n).map(part).collect();
    let pairs = (0..n).flat_map(|i| (0..n).map(move |j| (i, j)));
    let mut gaps: Vec<_> = pairs.filter(|&(i, j)| parts[i] < parts[j]).collect();
    if !gaps.is_empty() {
        // The bits of a distance sort as it does, since it is not negative.
        gaps.sort_by_key(|&(i, j)| (parts[i], parts[j], distances[i * n + j].to_bits()));
        gaps.dedup_by_key(|&mut (i, j)| (parts[i], parts[j]));
        gaps.into_iter().for_each(|(i, j)| link(&mut paths, i, j));
        dispatch!(level(), _ => shorten(&mut paths, n));
    }
    scale(&paths, n, dimensions)
}

/// Floyd and Warshall's shortest paths. For a few hundred points its plain loops beat Dijkstra's.
#[inline(always)]
fn shorten(paths: &mut [f64], n: usize) {
    for via in 0..n {
        let onward = paths[via * n..][..n].to_vec();
        for row in paths.chunks_exact_mut(n) {
            let there = row[via];
            for (length, onward) in row.iter_mut().zip(&onward) {
                *length = if there + onward < *length {
                    there + onward
                } else {
                    *length
                };
            }
        }
    }
}

/// Classical scaling: the leading eigenvectors of the doubly centred squared distances.
fn scale(paths: &[f64], n: usize, dimensions: usize) -> Vec<Vec<f32>> {
    let mean_square = |row: &[f64]| row.iter().map(|d| d * d).sum::<f64>() / row.len() as f64;
    let (means, mean): (Vec<_>, _) = (
        paths.chunks_exact(n).map(mean_square).collect(),
        mean_square(paths),
    );
    let gram = Mat::from_fn(n, n, |i, j| {
        (means[i] + means[j] - mean - paths[i * n + j].powi(2)) / 2.0
    });
    let eigen = gram
        .self_adjoint_eigen(Side::Lower)
        .expect("the matrix is finite and symmetric");
    let mut points = vec![vec![0.0; dimensions]; n];
    for (axis, column) in (0..n).rev().take(dimensions).enumerate() {
        let (value, vector) = (eigen.S()[column], eigen.U().col(column));
        // An eigenvector's sign is arbitrary, so the farthest point is put on the positive side.
        let farthest = vector.iter().fold(
            0.0,
            |far: f64, &x| if x.abs() > far.abs() { x } else { far },
        );
        let length = if value > 1e-10 {
            value.sqrt().copysign(farthest)
        } else {
            0.0
        };
        points
            .iter_mut()
            .zip(vector.iter())
            .for_each(|(point, x)| point[axis] = (x * length) as f32);
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project(points: &[[f32; 2]], neighbours: usize) -> Vec<Vec<f32>> {
        isomap(
            &distances(points.as_flattened(), 2),
            points.len(),
            neighbours,
            3,
        )
    }

    fn assert_on_a_line(points: &[[f32; 2]], neighbours: usize, places: &[f32]) {
        let projected = project(points, neighbours);
        for (point, place) in projected.iter().zip(places) {
            let along = (point[0] - projected[0][0]).abs();
            assert!(
                (along - place).abs() < 1e-3 && point[1].abs() < 1e-2,
                "{projected:?}"
            );
        }
    }

    #[test]
    fn unrolls_a_bent_line() {
        let hook = [
            [0.0, 0.0],
            [1.0, 0.0],
            [2.1, 0.0],
            [2.1, 1.2],
            [2.1, 2.5],
            [0.7, 2.5],
        ];
        assert_on_a_line(&hook, 1, &[0.0, 1.0, 2.1, 3.3, 4.6, 6.0]);
    }

    #[test]
    fn joins_a_broken_graph_where_it_is_nearest() {
        let two_pairs = [[0.0, 0.0], [1.0, 0.0], [5.0, 3.0], [5.0, 4.0]];
        assert_on_a_line(&two_pairs, 1, &[0.0, 1.0, 6.0, 7.0]);
    }

    #[test]
    fn copes_with_few_points_and_equal_ones() {
        assert_eq!(project(&[[1.0, 2.0]], 5), [[0.0; 3]]);
        assert_eq!(project(&[[1.0, 2.0]; 4], 2), [[0.0; 3]; 4]);
        assert_on_a_line(&[[0.0, 0.0], [3.0, 4.0]], 5, &[0.0, 5.0]);
        assert_on_a_line(&[[0.0, 0.0], [0.0, 0.0], [2.0, 0.0]], 1, &[0.0, 0.0, 2.0]);
    }
}
