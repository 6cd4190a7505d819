//! Fitting the classifier on a lexicon's examples.

use ciyi_base::matrix::{cross, dot, dots, eigenpairs, mean, normalise, ridge, scatter};
use ciyi_base::{Generation, Result, Stage, TensorWriter};
use ciyi_wordnet::{Lexicon, SenseIndex};
use rayon::prelude::*;

use crate::classifier::{POINTS, SPACE, TEMPLATES, whiten};
use crate::context::Role;
use crate::rows::Rows;
use crate::softmax::{self, Choice};
use crate::vectors::{ALL_LAYERS, SenseVectors, fold};

/// The weights of the two cosines, for a lexicon with too few examples to fit its own.
const WEIGHTS: [f32; 2] = [15.0, 30.0];
/// How many times the mean variance is added to each. Whitening fully loses more than it gains.
const SHRINKAGE: f32 = 3.0;
/// Of the regression from definitions to uses. Scores are level from 2 to 20.
const PENALTY: f32 = 10.0;
/// Enough held-out examples to fit two weights.
const HELD_OUT: usize = 6000;
/// Senses whose examples are in memory at a time.
const BATCH: usize = 2048;

/// An example that the weights are fitted on, and that nothing else sees meanwhile.
struct HeldOut {
    sense: SenseIndex,
    point: Vec<f32>,
    /// The mean of the sense's other examples, and one of those.
    rest: Vec<f32>,
    other: Vec<f32>,
}

struct Fit<'a> {
    lexicon: &'a Lexicon,
    vectors: SenseVectors,
    dim: usize,
    stage: &'a Stage,
}

/// Writes the classifier's files. The stage advances twice for each sense.
pub(crate) fn write(
    generation: &Generation,
    lexicon: &Lexicon,
    open: impl Fn() -> Result<SenseVectors>,
    stage: &Stage,
) -> Result<()> {
    let vectors = open()?;
    let dim = vectors.meta().hidden_size;
    let senses: Vec<_> = lexicon.indexes().collect();
    let mut fit = Fit {
        lexicon,
        vectors,
        dim,
        stage,
    };
    let whitening = fit.whitening(&senses)?;
    let (mut means, held) = fit.means(&senses, &whitening)?;

    // Mapped pages count as memory, so the files are opened anew after each part of them is read.
    let mut glosses = vec![0.0; senses.len() * 2 * dim];
    for (part, role) in [Role::Lemma, Role::Definition].into_iter().enumerate() {
        fit.vectors = open()?;
        glosses
            .par_chunks_mut(2 * dim)
            .zip(&senses)
            .try_for_each(|(row, &sense)| {
                fit.vectors
                    .direction(role, sense, ALL_LAYERS)
                    .map(|direction| row[part * dim..][..dim].copy_from_slice(&direction))
            })?;
    }
    fit.vectors = open()?;
    let products = scatter(&glosses, 2 * dim);
    let predict = |means: &[f32]| {
        let weights = ridge(
            &products,
            &cross(means, &glosses, senses.len()),
            2 * dim,
            PENALTY,
        );
        let mut rows = dots(&glosses, &weights, 2 * dim);
        rows.chunks_mut(dim).for_each(|row| _ = normalise(row));
        rows
    };
    let mut without = means.clone();
    for one in &held {
        without[one.sense.position() * dim..][..dim].copy_from_slice(&one.rest);
    }
    let weights = fit.weights(&held, [&without, &predict(&without)]);
    let mut templates = predict(&means);
    templates
        .iter_mut()
        .zip(&means)
        .for_each(|(x, mean)| *x = weights[0] * mean + weights[1] * *x);

    let labels = vec![0; senses.len()];
    means.chunks_mut(dim).for_each(|row| _ = normalise(row));
    Rows::write(&generation.path(POINTS), &labels, dim, &means)?;
    Rows::write(&generation.path(TEMPLATES), &labels, dim, &templates)?;
    TensorWriter::default()
        .add("whitening", &[dim, dim], &whitening)
        .add("numbers", &[2], &fit.thresholds(&held))
        .write(&generation.path(SPACE))
}

impl Fit<'_> {
    /// The directions of each sense's examples. A sense with none has that of its lemma.
    fn usages(&self, senses: &[SenseIndex]) -> Result<Vec<Vec<Vec<f32>>>> {
        let moments = self.vectors.moments(Role::Example);
        let of_sense = |&sense: &SenseIndex| {
            let mut rows = Vec::new();
            for example in &self.lexicon[sense].examples {
                if let Some(row) = self.vectors.example(example)? {
                    rows.push(fold(&row, moments, self.dim, ALL_LAYERS));
                }
            }
            if rows.is_empty() {
                rows.push(self.vectors.usage(sense)?);
            }
            Ok(rows)
        };
        self.stage.advance(senses.len() as u64)?;
        senses.par_iter().map(of_sense).collect()
    }

    /// The matrix that evens out how examples vary about their sense.
    fn whitening(&self, senses: &[SenseIndex]) -> Result<Vec<f32>> {
        let dim = self.dim;
        let mut examples = 0;
        let mut within = vec![0.0; dim * dim];
        for batch in senses.chunks(BATCH) {
            let mut deviations = Vec::new();
            for rows in self.usages(batch)?.iter().filter(|rows| rows.len() > 1) {
                let centre = mean(rows, dim);
                for row in rows {
                    deviations.extend(row.iter().zip(&centre).map(|(x, centre)| x - centre));
                }
            }
            within
                .iter_mut()
                .zip(scatter(&deviations, dim))
                .for_each(|(sum, x)| *sum += x);
            examples += deviations.len() / dim;
        }
        let pairs = eigenpairs(&within, dim);
        // With few examples for each dimension, most of what they show is chance.
        let shrinkage = SHRINKAGE + 20.0 * dim as f32 / (examples + 1) as f32;
        let variance: f32 = pairs.iter().map(|(value, _)| value).sum();
        let floor = shrinkage * variance / dim as f32 + 1e-6;
        Ok(pairs
            .iter()
            .flat_map(|(value, axis)| {
                axis.iter()
                    .map(move |x| x / (value.max(0.0) + floor).sqrt())
            })
            .collect())
    }

    /// The mean of each sense's whitened examples. It is not scaled to length 1, which would favour
    /// the senses that have more of them.
    fn means(&self, senses: &[SenseIndex], whitening: &[f32]) -> Result<(Vec<f32>, Vec<HeldOut>)> {
        let mut means = Vec::new();
        let mut held = Vec::new();
        let step = senses.len().div_ceil(HELD_OUT);
        for batch in senses.chunks(BATCH) {
            let usages = self.usages(batch)?;
            let points = whiten(&usages.concat().concat(), whitening, self.dim);
            let mut points = points.chunks(self.dim).map(<[f32]>::to_vec);
            for (&sense, usages) in batch.iter().zip(&usages) {
                let mut rows: Vec<_> = points.by_ref().take(usages.len()).collect();
                means.extend(mean(&rows, self.dim));
                let is_sampled = sense.position().is_multiple_of(step);
                if is_sampled && rows.len() > 1 && self.lexicon.entry(sense).len() > 1 {
                    let point = rows.remove(sense.position() / step % rows.len());
                    held.push(HeldOut {
                        sense,
                        point,
                        rest: mean(&rows, self.dim),
                        other: rows.remove(0),
                    });
                }
            }
        }
        Ok((means, held))
    }

    fn weights(&self, held: &[HeldOut], parts: [&[f32]; 2]) -> Vec<f32> {
        let choice = |one: &HeldOut| {
            let siblings = self.lexicon.entry(one.sense);
            let cosines = |sense: &SenseIndex| {
                let start = sense.position() * self.dim;
                parts.map(|part| dot(&one.point, &part[start..][..self.dim]))
            };
            Choice {
                rows: siblings.iter().flat_map(cosines).collect(),
                right: siblings.iter().map(|&sense| sense == one.sense).collect(),
            }
        };
        softmax::fit(&held.iter().map(choice).collect::<Vec<_>>(), &WEIGHTS, 0.5)
    }

    /// The classifier's `typical` and `boundary`.
    fn thresholds(&self, held: &[HeldOut]) -> [f32; 2] {
        let quantile = |mut values: Vec<f32>, share: f32| {
            values.sort_by(f32::total_cmp);
            values
                .get((values.len() as f32 * share) as usize)
                .copied()
                .unwrap_or(0.0)
        };
        let own = held
            .iter()
            .map(|one| dot(&one.point, &one.rest) / dot(&one.rest, &one.rest).sqrt().max(1e-9));
        let same = held.iter().map(|one| dot(&one.point, &one.other));
        let siblings = held
            .array_windows()
            .filter(|[a, b]| self.lexicon.entry(a.sense).contains(&b.sense));
        let different = siblings.map(|[a, b]| dot(&a.point, &b.point));
        [
            quantile(own.collect(), 0.05),
            quantile(same.collect(), 0.5).midpoint(quantile(different.collect(), 0.5)),
        ]
    }
}
