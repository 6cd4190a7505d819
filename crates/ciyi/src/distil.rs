//! Word models that draw on BERT: `bert`, which needs no corpus, and `blend`.

use std::sync::OnceLock;

use ciyi_base::matrix::{dot, dots, eigenpairs, moments, normalise, ridge, scatter, standardise};
use ciyi_base::{Error, Job, Result, Stage, Steps, once};
use ciyi_bert::{Encoder, Passage, Precision};
use ciyi_text::Unit;
use ciyi_vectors::{Estimator, ModelInfo, Origin, Vectors};
use rayon::prelude::*;

use crate::{EncoderOptions, Workspace};

/// About the vocabulary of an educated reader, and quick enough for the first run.
const DISTILLED_WORDS: usize = 20_000;
/// The length of BERT's part of a blend, where the corpus's is 1. More would let words with the
/// same characters crowd out words with the same meaning.
const BERT_WEIGHT: f32 = 0.62;
/// How many dimensions a blend has beyond those of its word model.
const EXTRA_DIMENSIONS: usize = 200;
/// BERT's vectors tell one, two and more characters apart, which would otherwise sort the
/// neighbours. So each of these lengths is standardised by itself.
const LENGTHS: usize = 3;

fn length(word: &str) -> usize {
    word.chars().count().clamp(1, LENGTHS) - 1
}

/// Each word alone through BERT. One that has nothing to encode gets zeros.
fn encode(encoder: &Encoder, words: &[String], stage: &Stage) -> Result<Vec<f32>> {
    // Two thirds of the way up; later layers are given over to guessing the characters.
    let layer = (2 * encoder.layers()).div_ceil(3);
    let passages: Vec<_> = words
        .par_iter()
        .map(|text| Passage {
            text,
            spans: encoder
                .has_tokens(text)
                .then_some(0..text.len())
                .into_iter()
                .collect(),
        })
        .collect();
    let dim = encoder.hidden_size();
    let mut rows = encoder.embed_layers(&passages, layer..layer + 1, stage)?;
    let mut end = rows.len();
    rows.resize(words.len() * dim, 0.0);
    for (row, passage) in passages.iter().enumerate().rev() {
        if passage.spans.is_empty() {
            rows[row * dim..][..dim].fill(0.0);
        } else {
            end -= dim;
            rows.copy_within(end..end + dim, row * dim);
        }
    }
    Ok(rows)
}

/// Standardises a word's row by the moments of its length, and scales it to length 1.
fn settle(row: &mut [f32], word: &str, moments: &[f32]) {
    if row.iter().any(|&x| x != 0.0) {
        standardise(
            row,
            &moments[2 * row.len() * length(word)..][..2 * row.len()],
        );
        normalise(row);
    }
}

/// The words' settled rows, and the moments of each length.
fn encode_all(encoder: &Encoder, words: &[String], job: &Job) -> Result<(Vec<f32>, Vec<f32>)> {
    /// Fewer words than this do not show their length's own mean.
    const FEW: usize = 20;
    let stage = job.stage("Encoding words", Steps::Items(words.len() as u64));
    let dim = encoder.hidden_size();
    let mut rows = encode(encoder, words, &stage)?;
    let of_length = |wanted| {
        let is_few = words.iter().filter(|word| length(word) == wanted).count() < FEW;
        let members = rows
            .chunks(dim)
            .zip(words)
            .filter(|(_, word)| is_few || length(word) == wanted);
        moments(members.map(|(row, _)| row), dim).concat()
    };
    let moments: Vec<f32> = (0..LENGTHS).flat_map(of_length).collect();
    rows.par_chunks_mut(dim)
        .zip(words)
        .for_each(|(row, word)| settle(row, word, &moments));
    Ok((rows, moments))
}

impl Workspace {
    /// Builds the model `bert`, which needs no corpus: each common word alone through BERT.
    /// An imported model of that name is replaced only with `force`.
    pub fn distil(&self, options: &EncoderOptions, force: bool, job: &Job) -> Result<ModelInfo> {
        let draft = self.begin_model(
            "bert",
            |old| force || matches!(old, Origin::Distilled { .. }),
            job,
        )?;
        let encoder = self.encoder(options, job)?;
        let origin = Origin::Distilled {
            encoder: options.name(),
        };
        let words = ciyi_text::common_words(DISTILLED_WORDS);
        let (rows, estimator) = encode_all(&encoder, &words, job)?;
        let vectors = Vectors {
            words,
            dim: encoder.hidden_size(),
            rows,
            estimator,
            ..Vectors::default()
        };
        vectors.save(draft, "bert", Unit::Word, origin)
    }

    /// Builds the model `blend`: each word's vector in `model`, joined with BERT's and reduced to
    /// the principal components. A blend of another model is replaced only with `force`.
    pub fn blend(
        &self,
        model: Option<&str>,
        options: &EncoderOptions,
        force: bool,
        job: &Job,
    ) -> Result<ModelInfo> {
        /// Words that are joined at a time.
        const BATCH: usize = 8192;
        let model = self.model(model)?;
        let info = model.info();
        if info.unit == Unit::Pinyin {
            return Err(Error::Invalid(
                "BERT does not read pinyin; blend a model of words or characters".into(),
            ));
        }
        let draft = self.begin_model(
            "blend",
            |old| force || matches!(old, Origin::Blended { model, .. } if *model == info.name),
            job,
        )?;
        let encoder = self.encoder(options, job)?.roughly();
        let origin = Origin::Blended {
            encoder: options.name(),
            model: info.name.clone(),
            normalised: info.is_normalised(),
        };
        model.matrix()?;
        let words: Vec<String> = (0..info.words as u32)
            .map(|id| model.word(id).into())
            .collect();
        let (bert, moments) = encode_all(&encoder, &words, job)?;

        let stage = job.stage("Blending", Steps::Items(2 * words.len() as u64));
        let hidden = encoder.hidden_size();
        let width = info.dim + hidden;
        let joined = || {
            bert.chunks(BATCH * hidden)
                .enumerate()
                .map(|(batch, rows)| {
                    let row = |(id, row): (usize, &[f32])| {
                        [
                            model.directions([id as u32]),
                            row.iter().map(|x| BERT_WEIGHT * x).collect(),
                        ]
                        .concat()
                    };
                    stage.advance((rows.len() / hidden) as u64)?;
                    Ok((batch * BATCH..)
                        .zip(rows.chunks(hidden))
                        .flat_map(row)
                        .collect::<Vec<f32>>())
                })
        };
        let mut products = vec![0.0; width * width];
        for rows in joined() {
            let rows: Result<Vec<f32>> = rows;
            products
                .iter_mut()
                .zip(scatter(&rows?, width))
                .for_each(|(sum, x)| *sum += x);
        }
        let dim = width.min(info.dim + EXTRA_DIMENSIONS);
        let axes: Vec<f32> = eigenpairs(&products, width)
            .into_iter()
            .take(dim)
            .flat_map(|(_, axis)| axis)
            .collect();
        let mut rows = Vec::with_capacity(words.len() * dim);
        for batch in joined() {
            rows.extend(dots(&batch?, &axes, width));
        }
        let counts = (0..info.words as u32).map(|id| model.count(id)).collect();
        let estimator = [moments, regress(&products, &axes, info.dim, width)].concat();
        Vectors {
            words,
            counts,
            dim,
            rows,
            estimator,
            ..Vectors::default()
        }
        .save(draft, "blend", info.unit, origin)
    }
}

/// For each axis, the weights on BERT's part of a joined row that best predict the whole row's
/// coordinate, by ridge regression. `products` is the scatter of those rows.
fn regress(products: &[f32], axes: &[f32], first: usize, width: usize) -> Vec<f32> {
    let hidden = width - first;
    let of_bert = &products[first * width..];
    let inner: Vec<f32> = of_bert
        .chunks(width)
        .flat_map(|row| &row[first..])
        .copied()
        .collect();
    ridge(&inner, &dots(axes, of_bert, width), hidden, 1.0)
}

impl Workspace {
    /// What answers for the words that a model of this origin lacks. It opens BERT on first use.
    pub(crate) fn estimator(&self, origin: &Origin) -> Option<Estimator> {
        let (Origin::Distilled { encoder: name } | Origin::Blended { encoder: name, .. }) =
            origin.clone()
        else {
            return None;
        };
        let workspace = self.clone();
        let opened = OnceLock::new();
        Some(Box::new(move |word, stored| {
            let encoder = once(&opened, || workspace.cached_encoder(&name, Precision::F32))?;
            let mut row = encode(encoder, &[word.into()], &Stage::default())?;
            let changed = || {
                Error::Missing(format!(
                    "{name} has changed since this model was built; build it again"
                ))
            };
            let (moments, weights) = stored
                .split_at_checked(2 * LENGTHS * row.len())
                .ok_or_else(changed)?;
            settle(&mut row, word, moments);
            Ok(if weights.is_empty() {
                row
            } else {
                weights
                    .chunks(row.len())
                    .map(|axis| dot(axis, &row))
                    .collect()
            })
        }))
    }
}
