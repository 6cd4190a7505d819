//! Which sense a word has in its sentence.
//!
//! Context vectors are whitened by how examples vary within a sense, so that what tells senses apart
//! counts for more. A sense's score weighs a use's mean cosine with its examples, and its cosine with
//! the use that its definition predicts. That is one dot product with a template.

mod fit;

use ciyi_base::matrix::{dot, dots, normalise};
use ciyi_base::{Result, Slot, Tensor};
use ciyi_wordnet::{Lexicon, SenseIndex};
use rayon::prelude::*;

pub(crate) use self::fit::write;
use crate::context::Role;
use crate::profile::{ALL_LAYERS, fold};
use crate::rows::Rows;
use crate::scored::likeliest_first;
use crate::vectors::{MOMENTS, RowMap, open_current};
use crate::{Meta, ScoredSense};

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
            .map(|row| fold(row, &self.moments, dim, ALL_LAYERS))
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
    pub fn point(&self, sense: SenseIndex) -> Result<Vec<f32>> {
        match self.rows.get(sense) {
            Some(row) => self.points.get(row),
            None => Ok(vec![0.0; self.meta.hidden_size]),
        }
    }

    pub(crate) fn fit_of(&self, sense: SenseIndex, of: &Use) -> Result<f32> {
        match self.rows.get(sense) {
            Some(row) => Ok(dot(&self.templates.get(row)?, &of.point)),
            None => Ok(0.0),
        }
    }

    /// The senses with their probabilities, given that one is right, likeliest first.
    pub fn choose(&self, senses: &[SenseIndex], of: &Use) -> Result<Vec<ScoredSense>> {
        let scored = |&sense: &SenseIndex| {
            let score = self.fit_of(sense, of)?;
            Ok(ScoredSense { sense, score })
        };
        senses
            .iter()
            .map(scored)
            .collect::<Result<_>>()
            .map(likeliest_first)
    }
}
