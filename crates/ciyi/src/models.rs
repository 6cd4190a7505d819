//! The workspace's word models.

use std::path::{Path, PathBuf};

use ciyi_base::{Draft, Error, Job, Message, Output, ReadOptions, Result, Slot, Steps, message};
use ciyi_text::Unit;
use ciyi_vectors::{Benchmark, ExportFormat, Model, ModelInfo, Origin, Score, Vectors};
use serde::Serialize;

use crate::catalogue::Provenance;
use crate::info::meta;
use crate::workspace::{checked, train_command};
use crate::{Dataset, Workspace};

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

/// The refusal to replace a model that has nothing to do with the new one.
pub(crate) fn from_elsewhere(name: &str) -> Error {
    Error::invalid(format!(
        "the model \"{name}\" came from another corpus or file; replace it with --force, or keep \
         it by using another --name NAME or workspace"
    ))
}

/// The command that would give a model this name.
fn command_for(name: &str) -> String {
    let (prefix, last) = match name.rsplit_once('-') {
        Some((prefix, last)) => (Some(prefix), last),
        None => (None, name),
    };
    match name {
        "bert" => "ciyi vectors distil".into(),
        "blend" => "ciyi vectors blend".into(),
        _ if last.parse::<Unit>().is_ok() => train_command(prefix),
        _ => format!("ciyi vectors import FILE --name {name}"),
    }
}

impl Workspace {
    pub(crate) fn model_slot(&self, name: &str) -> Result<Slot> {
        let dir = self.root().join("models").join(checked(name)?);
        let what = message!("model \"{name}\"", "模型“{name}”", "模型「{name}」");
        let slot = Slot::new(dir, ciyi_vectors::FORMAT, what, command_for(name));
        Ok(slot.with_transactions(self.root()))
    }

    /// The names that have a folder: `word`, `char` and `pinyin` first, then the others in order.
    pub(crate) fn model_folders(&self) -> Result<Vec<String>> {
        let mut names = self.names_in("models")?;
        let place = |name: &String| Unit::ALL.iter().position(|unit| unit.name() == name);
        names.sort_by_key(|name| place(name).unwrap_or(Unit::ALL.len()));
        Ok(names)
    }

    /// The models: `word`, `char` and `pinyin` first, then the others by name. A damaged one is
    /// left out with a warning.
    pub fn models(&self, job: &Job) -> Result<Vec<ModelInfo>> {
        let mut models = Vec::new();
        for name in self.model_folders()? {
            let info: Option<ModelInfo> = meta(&self.model_slot(&name)?, job)?;
            models.extend(info.map(|info| ModelInfo { name, ..info }));
        }
        Ok(models)
    }

    /// The name of the model to use when none is named: `word`, or else the first one of words.
    pub fn default_model(&self) -> Result<String> {
        if self.model_slot("word")?.manifest::<ModelInfo>()?.is_some() {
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
        let advice = match Model::open(&self.model_slot(&name)?) {
            Ok(model) => {
                return Ok(match self.estimator(&name, &model)? {
                    Some(estimator) => model.with_estimator(estimator),
                    None => model,
                });
            }
            Err(Error::Missing(advice)) => advice,
            Err(error) => return Err(error),
        };
        let others: Vec<_> = self
            .models(&Job::default())?
            .into_iter()
            .map(|model| model.name)
            .collect();
        if others.is_empty() {
            return Err(Error::Missing(advice));
        }
        let others = Message::list(&others);
        Err(Error::Missing(message!(
            "{advice}, or choose one of {others}",
            "{advice}，或从 {others} 中选一个",
            "{advice}，或從 {others} 中選一個",
            [advice, others]
        )))
    }

    /// Fails if a model has this name and may not be replaced.
    pub(crate) fn check_replaceable(
        &self,
        name: &str,
        may_replace: impl Fn(&Origin) -> bool,
    ) -> Result<()> {
        match self.model_slot(name)?.sound_manifest::<ModelInfo>()? {
            Some(old) if !may_replace(&old.meta.origin) => Err(from_elsewhere(name)),
            _ => Ok(()),
        }
    }

    pub(crate) fn begin_model(
        &self,
        name: &str,
        may_replace: impl Fn(&Origin) -> bool,
        job: &Job,
    ) -> Result<Draft> {
        let draft = self.model_slot(name)?.begin(job)?;
        self.check_replaceable(name, may_replace).map(|()| draft)
    }

    /// Stores a file of vectors as a model. One from elsewhere is replaced only with `force`.
    pub fn import_vectors(
        &self,
        path: &Path,
        name: &str,
        options: ReadOptions,
        force: bool,
        job: &Job,
    ) -> Result<ModelInfo> {
        let provenance = Provenance::of_input(path);
        let origin = Origin::Imported {
            file: provenance.inputs[0].path.clone(),
        };
        let may_replace = |old: &Origin| force || (*old == origin && path.is_file());
        self.check_replaceable(name, may_replace)?;
        let vectors = Vectors::read(path, options, job)?;
        let mut draft = self.begin_model(name, may_replace, job)?;
        draft.record(&provenance)?;
        let info = vectors.save(draft, name, Unit::Word, origin)?;
        self.release_unused_corpora();
        Ok(info)
    }

    /// Writes a model in a format that other tools read. For the Embedding Projector, the words go
    /// into a second file beside the first, whose name ends in `-metadata.tsv`.
    pub fn export_vectors(
        &self,
        name: &str,
        path: &Path,
        format: ExportFormat,
        force: bool,
        job: &Job,
    ) -> Result<ModelInfo> {
        let (model, mut output) = (self.model(Some(name))?, Output::create(path, force)?);
        let labels = match (format, path.file_stem().filter(|&stem| stem != "-")) {
            (ExportFormat::Projector, None) => {
                return Err(Error::invalid(
                    "the Projector takes two files; name the first",
                ));
            }
            (ExportFormat::Projector, Some(stem)) => Some(Output::create(
                &path.with_file_name(format!("{}-metadata.tsv", stem.display())),
                force,
            )?),
            _ => None,
        };
        let stage = job.stage("Writing vectors", Steps::Items(model.info().words as u64));
        model.export(format, &stage, |bytes| output.put(bytes))?;
        if let Some(mut labels) = labels {
            labels.put(model.labels().as_bytes())?;
            labels.finish()?;
        }
        output.finish().map(|()| model.info().clone())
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
