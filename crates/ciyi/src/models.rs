//! The workspace's word models.

use std::path::PathBuf;

use ciyi_base::matrix::standardise;
use ciyi_base::{Error, Job, Output, ReadOptions, Result, Steps};
use ciyi_bert::Passage;
use ciyi_text::Unit;
use ciyi_vectors::{Benchmark, ExportFormat, Model, ModelInfo, Origin, Score, Vectors};
use serde::Serialize;

use crate::info::meta;
use crate::{Dataset, EncoderOptions, Workspace};

/// About the vocabulary of an educated reader, and quick enough for the first run.
const DISTILLED_WORDS: usize = 20_000;

/// One model's score on one benchmark.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// The model's name.
    pub model: String,
    /// The benchmark's file name.
    pub benchmark: String,
    /// The score.
    #[serde(flatten)]
    pub score: Score,
}

impl Workspace {
    /// The models: `word`, `char` and `pinyin` first, then the others by name. A damaged one is
    /// left out with a warning.
    pub fn models(&self, job: &Job) -> Result<Vec<ModelInfo>> {
        let mut models = Vec::new();
        for name in self.names_in("models")? {
            let info: Option<ModelInfo> = meta(&self.model_slot(&name)?, job)?;
            models.extend(info.map(|info| ModelInfo { name, ..info }));
        }
        models.sort_by_key(|m| {
            Unit::ALL
                .iter()
                .take_while(|unit| unit.name() != m.name)
                .count()
        });
        Ok(models)
    }

    /// The name of the model to use when none is named: `word`, or else the first one of words.
    pub fn default_model(&self) -> Result<String> {
        if self.model_slot("word")?.dir().exists() {
            return Ok("word".into());
        }
        let mut models = self.models(&Job::default())?;
        models.sort_by_key(|model| model.unit != Unit::Word);
        Ok(models
            .into_iter()
            .next()
            .map_or_else(|| "word".into(), |model| model.name))
    }

    /// Opens the model with this name, or the default one.
    pub fn model(&self, name: Option<&str>) -> Result<Model> {
        let name = name.map_or_else(|| self.default_model(), |name| Ok(name.into()))?;
        let opened = Model::open(&self.model_slot(&name)?);
        let Err(Error::Missing(mut advice)) = opened else {
            return opened;
        };
        let others: Vec<_> = self
            .models(&Job::default())?
            .into_iter()
            .map(|model| model.name)
            .collect();
        if !others.is_empty() {
            advice += &format!(", or choose one of {}", others.join(", "));
        }
        Err(Error::Missing(advice))
    }

    /// Writes a model in a format that other tools read.
    pub fn export_vectors(
        &self,
        name: &str,
        mut output: Output,
        format: ExportFormat,
        job: &Job,
    ) -> Result<ModelInfo> {
        let model = self.model(Some(name))?;

        let stage = job.stage("Writing vectors", Steps::Items(model.info().words as u64));
        model.export(format, &stage, |bytes| output.put(bytes))?;
        output.finish()?;
        Ok(model.info().clone())
    }

    /// Builds the model `bert`, which needs no corpus: each common word alone through BERT.
    pub fn distil(&self, options: &EncoderOptions, job: &Job) -> Result<ModelInfo> {
        let encoder = self.encoder(options, job)?;
        let draft = self.model_slot("bert")?.begin(job)?;
        let stage = job.stage(
            "Encoding common words",
            Steps::Items(DISTILLED_WORDS as u64),
        );
        let words = ciyi_text::common_words(DISTILLED_WORDS);
        let passages: Vec<_> = words
            .iter()
            .map(|text| Passage {
                text,
                spans: std::iter::once(0..text.len()).collect(),
            })
            .collect();
        // Two thirds of the way up; later layers are given over to guessing the characters.
        let layer = (2 * encoder.layers()).div_ceil(3);
        let mut rows = encoder.embed_layers(&passages, layer..layer + 1, &stage)?;
        let dim = encoder.hidden_size();
        // BERT's vectors tell the number of characters, which would otherwise sort the neighbours.
        standardise(&mut rows, dim, |id| words[id].chars().count().min(3));
        let origin = Origin::Distilled {
            encoder: options.model.clone(),
        };
        Vectors {
            words,
            counts: None,
            stands_for: Vec::new(),
            dim,
            rows,
        }
        .save(draft, "bert", Unit::Word, origin)
    }

    /// Scores each model on each file, or on what `fetch benchmarks` brought if there is none.
    pub fn evaluate_vectors(
        &self,
        names: &[String],
        files: &[PathBuf],
        options: ReadOptions,
        job: &Job,
    ) -> Result<Vec<Evaluation>> {
        let models = names.iter().map(|name| self.model(Some(name)));
        let models = models.collect::<Result<Vec<_>>>()?;
        let files = match files {
            [] => &self.downloaded(Dataset::Benchmarks)?,
            _ => files,
        };
        let words = models.iter().map(|model| model.info().words).sum::<usize>();
        let stage = job.stage("Scoring", Steps::Items((words * files.len()) as u64));
        let mut evaluations = Vec::new();
        for path in files {
            let benchmark = Benchmark::read(path, options)?;
            for (model, name) in models.iter().zip(names) {
                evaluations.push(Evaluation {
                    model: name.clone(),
                    benchmark: path
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into(),
                    score: model.evaluate(&benchmark, &stage)?,
                });
            }
        }
        Ok(evaluations)
    }
}
