//! Which sense a word has in its sentence.
//!
//! Context vectors are whitened by how examples vary within a sense, so that what tells senses apart
//! counts for more. A sense's score weighs a use's mean cosine with its examples, and its cosine with
//! the use that its definition predicts. That is one dot product with a template.

mod fit;

use ciyi_base::matrix::{dot, dots, normalise};
use ciyi_base::{Result, Slot, Tensor};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;

pub(crate) use self::fit::write;
use crate::Meta;
use crate::best::softmax::log_sum;
use crate::context::Role;
use crate::profile::fold;
use crate::rows::Rows;
use crate::vectors::{MOMENTS, RowMap, open_current};

const SPACE: &str = "space.safetensors";
const POINTS: &str = "points.safetensors";
const TEMPLATES: &str = "templates.safetensors";
/// The files of a generation that tagging needs.
pub const TAGGER_FILES: [&str; 4] = [MOMENTS, SPACE, POINTS, TEMPLATES];

/// A word in a sentence, or the mean of several.
#[derive(Clone, Debug)]
pub struct Use {
    /// Its direction, comparable with a sense's usage.
    pub(crate) usage: Vec<f32>,
    /// Its whitened direction.
    pub point: Vec<f32>,
}

impl Use {
    /// The mean direction.
    pub fn mean<'a>(uses: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let mean = |part: fn(&Self) -> &Vec<f32>| {
            let mut mean = sum(uses.clone().map(part));
            normalise(&mut mean);
            mean
        };
        Self {
            usage: mean(|one| &one.usage),
            point: mean(|one| &one.point),
        }
    }
}

fn sum<'a>(rows: impl Iterator<Item = &'a Vec<f32>>) -> Vec<f32> {
    let mut sum = Vec::new();
    for row in rows {
        sum.resize(row.len(), 0.0);
        sum.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
    }
    sum
}

fn whiten(rows: &[f32], whitening: &[f32], dim: usize) -> Vec<f32> {
    let mut rows = dots(rows, whitening, dim);
    rows.chunks_mut(dim).for_each(|row| _ = normalise(row));
    rows
}

/// What it takes to tell the senses of one lexicon apart.
pub struct Tagger {
    meta: Meta,
    rows: RowMap,
    moments: Tensor<f32>,
    whitening: Tensor<f32>,
    points: Rows,
    templates: Rows,

    /// The cosine with its own sense that 19 held-out examples in 20 reach.
    pub typical: f32,
    /// Two uses of a word are likelier one sense than two if their cosine is above this.
    pub boundary: f32,
}

impl Tagger {
    /// Opens the tagger in `slot`, which must have been built from `lexicon`.
    pub fn open(slot: &Slot, lexicon: &Lexicon) -> Result<Self> {
        open_current(slot, lexicon, |generation, meta| {
            let space = generation.tensors(SPACE)?;
            let numbers = space.get::<f32>("numbers")?;
            Ok(Self {
                rows: RowMap::new(&meta, lexicon),
                moments: generation.tensors(MOMENTS)?.get(Role::Example.file())?,
                whitening: space.get("whitening")?,
                points: Rows::open(&generation.path(POINTS), slot)?,
                templates: Rows::open(&generation.path(TEMPLATES), slot)?,
                typical: numbers[0],
                boundary: numbers[1],
                meta,
            })
        })
    }

    /// What made it.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Takes the encoder's rows.
    pub fn uses(&self, rows: &[f32]) -> Vec<Use> {
        let dim = self.meta.hidden_size;
        let usages: Vec<_> = rows
            .par_chunks(self.meta.dim)
            .map(|row| fold(row, &self.moments, dim, usize::MAX))
            .collect();
        let points = whiten(&usages.concat(), &self.whitening, dim);
        usages
            .into_iter()
            .zip(points.chunks(dim))
            .map(|(usage, point)| Use {
                usage,
                point: point.into(),
            })
            .collect()
    }

    /// A sense's whitened direction. It is zero for one that was added since the build.
    pub fn point(&self, sense: usize) -> Result<Vec<f32>> {
        self.rows
            .get(sense)
            .map_or(Ok(vec![0.0; self.meta.hidden_size]), |row| {
                self.points.get(row)
            })
    }

    pub(crate) fn fit_of(&self, sense: usize, of: &Use) -> Result<f32> {
        self.rows
            .get(sense)
            .map_or(Ok(0.0), |row| Ok(dot(&self.templates.get(row)?, &of.point)))
    }

    /// The senses with their probabilities, given that one is right, likeliest first.
    pub fn choose(&self, senses: &[usize], of: &Use) -> Result<Vec<(usize, f32)>> {
        let score = |&sense: &usize| Ok((sense, self.fit_of(sense, of)?));
        Ok(likeliest_first(
            senses.iter().map(score).collect::<Result<_>>()?,
        ))
    }
}

/// Turns scores into probabilities.
pub(crate) fn likeliest_first(mut scored: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    let total = log_sum(scored.iter().map(|entry| entry.1));
    scored
        .iter_mut()
        .for_each(|entry| entry.1 = (entry.1 - total).exp());
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}
