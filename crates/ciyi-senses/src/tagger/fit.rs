//! Fitting the tagger on a lexicon's examples.

use ciyi_base::matrix::{cross, dot, dots, eigenpairs, normalise, ridge, scatter};
use ciyi_base::{Generation, Result, Stage, TensorWriter};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;

use super::{POINTS, SPACE, TEMPLATES, sum, whiten};
use crate::SenseVectors;
use crate::best::softmax::{self, Choice};
use crate::context::Role;
use crate::profile::fold;
use crate::rows::Rows;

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
    sense: usize,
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

/// Writes the tagger's files. The stage advances twice for each sense.
pub(crate) fn write(
    generation: &Generation,
    lexicon: &Lexicon,
    open: impl Fn() -> Result<SenseVectors>,
    stage: &Stage,
) -> Result<()> {
    let vectors = open()?;
    let (dim, senses) = (
        vectors.meta().hidden_size,
        Vec::from_iter(0..lexicon.senses().len()),
    );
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
            .enumerate()
            .try_for_each(|(sense, row)| {
                fit.vectors
                    .direction(role, sense, usize::MAX)
                    .map(|direction| row[part * dim..][..dim].copy_from_slice(&direction))
            })?;
    }
    fit.vectors = open()?;
    let products = scatter(&glosses, 2 * dim);
    let predict = |means: &[f32]| {
        let mut rows = dots(
            &glosses,
            &ridge(
                &products,
                &cross(means, &glosses, senses.len()),
                2 * dim,
                PENALTY,
            ),
            2 * dim,
        );
        rows.chunks_mut(dim).for_each(|row| _ = normalise(row));
        rows
    };
    let mut without = means.clone();
    held.iter()
        .for_each(|one| without[one.sense * dim..][..dim].copy_from_slice(&one.rest));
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
    fn siblings(&self, sense: usize) -> &[usize] {
        self.lexicon.senses_of(&self.lexicon.senses()[sense].lemma)
    }

    /// The directions of each sense's examples. A sense with none has that of its lemma.
    fn usages(&self, senses: &[usize]) -> Result<Vec<Vec<Vec<f32>>>> {
        let of_sense = |&sense: &usize| {
            let rows = self.lexicon.senses()[sense]
                .examples
                .iter()
                .filter_map(|example| self.vectors.example(example).transpose());
            let rows: Vec<_> = rows
                .map(|row| {
                    Ok(fold(
                        &row?,
                        self.vectors.moments(Role::Example),
                        self.dim,
                        usize::MAX,
                    ))
                })
                .collect::<Result<_>>()?;
            Ok(if rows.is_empty() {
                vec![self.vectors.usage(sense)?]
            } else {
                rows
            })
        };
        self.stage.advance(senses.len() as u64)?;
        senses.par_iter().map(of_sense).collect()
    }

    /// The matrix that evens out how examples vary about their sense.
    fn whitening(&self, senses: &[usize]) -> Result<Vec<f32>> {
        let (dim, mut examples) = (self.dim, 0);
        let mut within = vec![0.0; dim * dim];
        for batch in senses.chunks(BATCH) {
            let mut deviations = Vec::new();
            for rows in self.usages(batch)?.iter().filter(|rows| rows.len() > 1) {
                let (total, n) = (sum(rows.iter()), rows.len() as f32);
                deviations.extend(
                    rows.iter()
                        .flat_map(|row| row.iter().zip(&total).map(|(x, total)| x - total / n)),
                );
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
        let floor = shrinkage * pairs.iter().map(|pair| pair.0).sum::<f32>() / dim as f32 + 1e-6;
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
    fn means(&self, senses: &[usize], whitening: &[f32]) -> Result<(Vec<f32>, Vec<HeldOut>)> {
        let (mut means, mut held, step) = (Vec::new(), Vec::new(), senses.len().div_ceil(HELD_OUT));
        let mean = |rows: &[Vec<f32>]| {
            sum(rows.iter())
                .iter()
                .map(|x| x / rows.len() as f32)
                .collect::<Vec<_>>()
        };
        for batch in senses.chunks(BATCH) {
            let usages = self.usages(batch)?;
            let points = whiten(&usages.concat().concat(), whitening, self.dim);
            let mut points = points.chunks(self.dim).map(<[f32]>::to_vec);
            for (&sense, usages) in batch.iter().zip(&usages) {
                let mut rows: Vec<_> = points.by_ref().take(usages.len()).collect();
                means.extend(mean(&rows));
                if sense % step == 0 && rows.len() > 1 && self.siblings(sense).len() > 1 {
                    let point = rows.remove(sense / step % rows.len());
                    held.push(HeldOut {
                        sense,
                        point,
                        rest: mean(&rows),
                        other: rows.remove(0),
                    });
                }
            }
        }
        Ok((means, held))
    }

    fn weights(&self, held: &[HeldOut], parts: [&[f32]; 2]) -> Vec<f32> {
        let choice = |one: &HeldOut| {
            let (siblings, cosines) = (self.siblings(one.sense), |&sense: &usize| {
                parts.map(|part| dot(&one.point, &part[sense * self.dim..][..self.dim]))
            });
            Choice {
                rows: siblings.iter().flat_map(cosines).collect(),
                right: siblings.iter().map(|&sense| sense == one.sense).collect(),
            }
        };
        softmax::fit(&held.iter().map(choice).collect::<Vec<_>>(), &WEIGHTS, 0.5)
    }

    /// The tagger's `typical` and `boundary`.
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
            .filter(|[a, b]| self.siblings(a.sense).contains(&b.sense));
        let different = siblings.map(|[a, b]| dot(&a.point, &b.point));
        [
            quantile(own.collect(), 0.05),
            quantile(same.collect(), 0.5).midpoint(quantile(different.collect(), 0.5)),
        ]
    }
}
