//! The senses of other words that are nearest to a sense.

use ciyi_base::Result;
use ciyi_base::matrix::dots;
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;

use crate::SenseVectors;

/// Every sense's direction, with its layers added up so that a search reads a quarter as much.
pub struct SenseIndex {
    senses: Vec<usize>,
    rows: Vec<f32>,
    dim: usize,
}

impl SenseIndex {
    /// Reads every sense vector.
    pub fn new(lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Self> {
        let dim = vectors.meta().hidden_size;
        let senses: Vec<_> = (0..lexicon.senses().len())
            .filter(|&sense| vectors.has(sense))
            .collect();
        let mut rows = vec![0.0; senses.len() * dim];
        rows.par_chunks_mut(dim)
            .zip(&senses)
            .try_for_each(|(row, &sense)| {
                vectors
                    .usage(sense)
                    .map(|usage| row.copy_from_slice(&usage))
            })?;
        Ok(Self { senses, rows, dim })
    }

    /// For each of `senses`, the nearest sense of each of the `n` nearest other lemmas.
    pub fn nearest(&self, lexicon: &Lexicon, senses: &[usize], n: usize) -> Vec<Vec<usize>> {
        let query = |&sense: &usize| {
            let row = self
                .senses
                .binary_search(&sense)
                .ok()
                .map(|place| &self.rows[place * self.dim..][..self.dim]);
            (&*lexicon.senses()[sense].lemma, row.unwrap_or_default())
        };
        let found = self.search(lexicon, &senses.iter().map(query).collect::<Vec<_>>(), n);
        found
            .into_iter()
            .map(|best| best.into_iter().map(|(_, sense)| sense).collect())
            .collect()
    }

    /// The same with cosines, for a word and its direction. An empty direction finds nothing.
    pub(crate) fn search(
        &self,
        lexicon: &Lexicon,
        queries: &[(&str, &[f32])],
        n: usize,
    ) -> Vec<Vec<(f32, usize)>> {
        let rows: Vec<f32> = queries.iter().flat_map(|query| query.1).copied().collect();
        let cosines = dots(&rows, &self.rows, self.dim);
        let mut cosines = cosines.chunks(self.senses.len().max(1));
        let lemma = |sense: usize| &lexicon.senses()[sense].lemma;
        let nearest = |&(word, direction): &(&str, &[f32])| {
            let mut best: Vec<(f32, usize)> = Vec::new();
            let cosines = direction
                .first()
                .and_then(|_| cosines.next())
                .unwrap_or_default();
            for (&cosine, &other) in cosines.iter().zip(&self.senses) {
                let is_near = best.len() < n || best.last().is_some_and(|last| cosine > last.0);
                let same_lemma = |found: &(f32, usize)| lemma(found.1) == lemma(other);
                if is_near
                    && lemma(other) != word
                    && !best.iter().any(|f| same_lemma(f) && f.0 >= cosine)
                {
                    best.retain(|found| !same_lemma(found));
                    best.insert(
                        best.partition_point(|found| found.0 >= cosine),
                        (cosine, other),
                    );
                    best.truncate(n);
                }
            }
            best
        };
        queries.iter().map(nearest).collect()
    }
}
