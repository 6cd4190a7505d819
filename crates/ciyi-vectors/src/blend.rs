//! A model's vectors joined with BERT's, and reduced to the principal components.

use ciyi_base::matrix::{dots, eigenpairs, ridge, scatter};
use ciyi_base::{Job, Result, Steps};

use crate::{Model, Vectors};

/// The length of BERT's part of a joined row, where the corpus's is 1. More would let words with
/// the same characters crowd out words with the same meaning.
const BERT_WEIGHT: f32 = 0.62;
/// How many dimensions a blend has beyond those of its word model.
const EXTRA_DIMENSIONS: usize = 200;
/// Words that are joined at a time.
const BATCH: usize = 8192;

impl Model {
    /// Its words, most frequent first.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.info().words as u32).map(|id| self.word(id))
    }

    /// Blends this model with the [distilled](Vectors::distil) vectors of its [`Model::words`].
    pub fn blend(&self, bert: Vectors, job: &Job) -> Result<Vectors> {
        let words = self.info().words;
        let own_dim = self.info().dim;
        let width = own_dim + bert.dim;
        let dim = width.min(own_dim + EXTRA_DIMENSIONS);

        let stage = job.stage("Blending", Steps::Items(2 * words as u64));
        let joined_batch = |first: usize| -> Result<Vec<f32>> {
            let ids = first..words.min(first + BATCH);
            stage.advance(ids.len() as u64)?;
            let mut rows = Vec::with_capacity(ids.len() * width);
            for id in ids {
                let of_bert = &bert.rows[id * bert.dim..][..bert.dim];
                rows.extend(self.directions([id as u32]));
                rows.extend(of_bert.iter().map(|x| BERT_WEIGHT * x));
            }
            Ok(rows)
        };

        let mut products = vec![0.0; width * width];
        for first in (0..words).step_by(BATCH) {
            let of_batch = scatter(&joined_batch(first)?, width);
            for (sum, product) in products.iter_mut().zip(of_batch) {
                *sum += product;
            }
        }
        let components = eigenpairs(&products, width).into_iter().take(dim);
        let axes: Vec<f32> = components.flat_map(|(_, axis)| axis).collect();
        let mut rows = Vec::with_capacity(words * dim);
        for first in (0..words).step_by(BATCH) {
            rows.extend(dots(&joined_batch(first)?, &axes, width));
        }
        Ok(Vectors {
            words: bert.words,
            counts: (0..words as u32).map(|id| self.count(id)).collect(),
            dim,
            rows,
            estimator: [bert.estimator, regress(&products, &axes, own_dim, width)].concat(),
            ..Vectors::default()
        })
    }
}

/// For each axis, the weights on BERT's part of a joined row that best predict the whole row's
/// coordinate, by ridge regression. That part starts at `first`, and `products` is the rows' scatter.
fn regress(products: &[f32], axes: &[f32], first: usize, width: usize) -> Vec<f32> {
    let of_bert = &products[first * width..];
    let within_bert = of_bert.chunks(width).flat_map(|row| &row[first..]);
    let within_bert: Vec<f32> = within_bert.copied().collect();
    ridge(
        &within_bert,
        &dots(axes, of_bert, width),
        width - first,
        1.0,
    )
}
