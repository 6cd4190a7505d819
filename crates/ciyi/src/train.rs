//! From raw text to word, character and pinyin models.

use std::path::PathBuf;

use ciyi_base::{Error, Job, Result};
use ciyi_corpus::{Corpus, CorpusInfo, CorpusOptions};
use ciyi_text::Unit;
use ciyi_vectors::{ModelInfo, Origin, Settings};
use serde::Serialize;

use crate::Workspace;
use crate::workspace::prefixed;

/// What to train, and how.
#[derive(Clone, Debug)]
pub struct TrainOptions {
    /// The models to train.
    pub units: Vec<Unit>,
    /// Call them `NAME-word` and so on, beside the others.
    pub name: Option<String>,
    /// How the text is read.
    pub corpus: CorpusOptions,
    /// How the vectors are trained.
    pub settings: Settings,
    /// Replace models that came from another corpus.
    pub force: bool,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            units: Unit::ALL.into(),
            name: None,
            corpus: CorpusOptions::default(),
            settings: Settings::default(),
            force: false,
        }
    }
}

/// What training read and made.
#[derive(Clone, Debug, Serialize)]
pub struct Trained {
    /// The corpus.
    pub corpus: CorpusInfo,
    /// The models.
    pub models: Vec<ModelInfo>,
}

impl Workspace {
    /// Reads files, folders or `-` once, and trains a model for each unit. Each replaces its
    /// predecessor only when it is complete.
    pub fn train(&self, paths: &[PathBuf], options: &TrainOptions, job: &Job) -> Result<Trained> {
        options.settings.check()?;
        let name = options.name.as_deref();
        let units = Unit::ALL
            .into_iter()
            .filter(|unit| options.units.contains(unit));
        let mut targets = Vec::new();
        for (unit, name) in units.map(|unit| (unit, prefixed(name, unit.name()))) {
            targets.push((unit, self.model_slot(&name)?, name));
        }

        // Its lock is held to the end, so that two runs do not mix their corpora and models.
        let corpus_slot = self.corpus_slot(name)?;
        let mut corpus_draft = corpus_slot.begin(job)?;
        let info = ciyi_corpus::ingest(paths, &options.corpus, &corpus_draft, job)?;
        for (_, slot, name) in targets.iter().filter(|_| !options.force) {
            match slot
                .sound_manifest::<ModelInfo>()?
                .map(|old| old.meta.origin)
            {
                None => {}
                Some(Origin::Trained { corpus, .. }) if corpus.is_same_corpus(&info) => {}
                Some(_) => {
                    return Err(Error::Invalid(format!(
                        "the model \"{name}\" came from another corpus; keep both with \
                         --name NAME, or replace it with --force"
                    )));
                }
            }
        }

        let corpus = Corpus::open(&corpus_draft, info.clone())?;
        let mut models = Vec::new();
        for (unit, slot, name) in &targets {
            let vectors = ciyi_vectors::train(&corpus, *unit, &options.settings, job)?;
            let origin = Origin::Trained {
                corpus: info.clone(),
                settings: options.settings.clone(),
            };
            models.push(vectors.save(slot.begin(job)?, name, *unit, origin)?);
            if models.len() == 1 {
                corpus_draft.publish(&info)?;
            }
        }
        Ok(Trained {
            corpus: info,
            models,
        })
    }
}
