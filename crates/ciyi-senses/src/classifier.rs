//! Which sense a word's vector in its sentence stands for.
//!
//! Context vectors are whitened by how examples vary within a sense, so that what tells senses apart
//! counts for more. A sense's score weighs a use's mean cosine with its examples, and its cosine with
//! the use that its definition predicts. That is one dot product with a template.

use ciyi_base::matrix::{dot, dots, mean, normalise};
use ciyi_base::{Manifest, Result, Slot, Tensor};
use ciyi_wordnet::{Lexicon, SenseIndex};
use rayon::prelude::*;

use crate::context::Role;
use crate::meta::{Meta, RowMap};
use crate::rows::Rows;
use crate::scored::{ScoredSense, likeliest_first};
use crate::vectors::{ALL_LAYERS, MOMENTS, fold};

pub(crate) const SPACE: &str = "space.safetensors";
pub(crate) const POINTS: &str = "points.safetensors";
pub(crate) const TEMPLATES: &str = "templates.safetensors";
/// The files of a generation that tagging needs.
pub const TAGGER_FILES: [&str; 4] = [MOMENTS, SPACE, POINTS, TEMPLATES];

/// A word in a sentence, or the mean of several.
#[derive(Clone, Debug)]
pub struct Use {
    /// Its direction, comparable with a sense's usage.
    pub usage: Vec<f32>,
    /// Its whitened direction.
    pub point: Vec<f32>,
}

pub(crate) fn whiten(rows: &[f32], whitening: &[f32], dim: usize) -> Vec<f32> {
    let mut rows = dots(rows, whitening, dim);
    rows.chunks_mut(dim).for_each(|row| _ = normalise(row));
    rows
}

/// What it takes to tell the senses of one lexicon apart.
pub struct Classifier {
    meta: Meta,
    rows: RowMap,
    moments: Tensor<f32>,
    whitening: Tensor<f32>,
    points: Rows,
    templates: Rows,
    /// The command that builds it again.
    pub(crate) rebuild: String,

    /// The cosine with its own sense that 19 held-out examples in 20 reach.
    pub typical: f32,
    /// Two uses of a word are likelier one sense than two if their cosine is above this.
    pub boundary: f32,
}

impl Classifier {
    /// Opens the classifier in `slot`, which must have been built from `lexicon`.
    pub fn open(slot: &Slot, lexicon: &Lexicon) -> Result<Self> {
        slot.open(|generation, Manifest { meta, .. }| {
            let rows = RowMap::new(slot, &meta, lexicon)?;
            let space = generation.tensors(SPACE)?;
            let numbers = space.get::<f32>("numbers")?;
            Ok(Self {
                rows,
                moments: generation.tensors(MOMENTS)?.get(Role::Example.file())?,
                whitening: space.get("whitening")?,
                points: Rows::open(&generation.path(POINTS), slot)?,
                templates: Rows::open(&generation.path(TEMPLATES), slot)?,
                rebuild: slot.rebuild(),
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

    /// The mean direction of some uses. That of none is zero.
    pub fn mean<'a>(&self, uses: impl Iterator<Item = &'a Use> + Clone) -> Use {
        let direction = |part: fn(&Use) -> &Vec<f32>| {
            let mut direction = mean(uses.clone().map(part), self.meta.hidden_size);
            normalise(&mut direction);
            direction
        };
        Use {
            usage: direction(|one| &one.usage),
            point: direction(|one| &one.point),
        }
    }

    /// A sense's whitened direction. It is zero for one that was added since the build.
    pub fn point(&self, sense: SenseIndex) -> Result<Vec<f32>> {
        match self.rows.get(sense) {
            Some(row) => self.points.get(row),
            None => Ok(vec![0.0; self.meta.hidden_size]),
        }
    }

    /// A sense's score for a use, before it is weighed against other senses'.
    pub fn fit_of(&self, sense: SenseIndex, of: &Use) -> Result<f32> {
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
