//! The senses of other words that are nearest to a sense.

use ciyi_base::Result;
use ciyi_base::matrix::dots;
use ciyi_wordnet::{Lexicon, SenseIndex};
use rayon::prelude::*;

use crate::{ScoredSense, SenseVectors};

/// Every sense's direction, with its layers added up so that a search reads a quarter as much.
pub struct NearestSenses {
    /// The senses that have a vector, in order.
    senses: Vec<SenseIndex>,
    rows: Vec<f32>,
    dim: usize,
}

/// A direction to search in, for a word whose own senses are passed over.
pub struct Query<'a> {
    /// The word, in the lexicon's script.
    pub word: &'a str,
    /// Without one, nothing is found.
    pub direction: Option<&'a [f32]>,
}

impl NearestSenses {
    /// Reads every sense vector.
    pub fn new(lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Self> {
        let dim = vectors.meta().hidden_size;
        let senses: Vec<_> = lexicon
            .indexes()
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
    pub fn nearest(
        &self,
        lexicon: &Lexicon,
        senses: &[SenseIndex],
        n: usize,
    ) -> Vec<Vec<SenseIndex>> {
        let query = |&sense: &SenseIndex| Query {
            word: &lexicon[sense].lemma,
            direction: self.direction(sense),
        };
        let queries: Vec<_> = senses.iter().map(query).collect();
        self.search(lexicon, &queries, n)
            .into_iter()
            .map(|found| found.into_iter().map(|near| near.sense).collect())
            .collect()
    }

    fn direction(&self, sense: SenseIndex) -> Option<&[f32]> {
        let row = self.senses.binary_search(&sense).ok()?;
        Some(&self.rows[row * self.dim..][..self.dim])
    }

    /// Like [`NearestSenses::nearest`], for any directions, and with the cosines.
    pub fn search(&self, lexicon: &Lexicon, queries: &[Query], n: usize) -> Vec<Vec<ScoredSense>> {
        let directions: Vec<_> = queries.iter().filter_map(|query| query.direction).collect();
        let cosines = dots(&directions.concat(), &self.rows, self.dim);
        let mut rows = cosines.chunks(self.senses.len().max(1));
        let nearest = |query: &Query| {
            let cosines = query.direction.and_then(|_| rows.next());
            self.best_of_each_lemma(lexicon, query.word, cosines.unwrap_or_default(), n)
        };
        queries.iter().map(nearest).collect()
    }

    fn best_of_each_lemma(
        &self,
        lexicon: &Lexicon,
        word: &str,
        cosines: &[f32],
        n: usize,
    ) -> Vec<ScoredSense> {
        let mut best = Vec::<ScoredSense>::new();
        for (&score, &sense) in cosines.iter().zip(&self.senses) {
            let is_near = best.len() < n || best.last().is_some_and(|last| score > last.score);
            if !is_near || lexicon[sense].lemma == word {
                continue;
            }
            let is_sibling =
                |found: &ScoredSense| lexicon[found.sense].lemma == lexicon[sense].lemma;
            match best.iter().position(is_sibling) {
                Some(sibling) if best[sibling].score >= score => continue,
                Some(sibling) => _ = best.remove(sibling),
                None => {}
            }
            let rank = best.partition_point(|found| found.score >= score);
            best.insert(rank, ScoredSense { sense, score });
            best.truncate(n);
        }
        best
    }
}
