//! From raw text to word, character and pinyin models.

use std::path::PathBuf;

use ciyi_base::{Job, Result};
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
    /// The words that it had and the dictionary lacked, most frequent first.
    pub learned_words: Vec<String>,
    /// The models.
    pub models: Vec<ModelInfo>,
}

impl Workspace {
    /// Opens the corpus that was stored by training, or by training with this name.
    pub fn corpus(&self, name: Option<&str>) -> Result<Corpus> {
        self.corpus_slot(name)?
            .open(|generation, manifest| Corpus::open(generation, manifest.meta))
    }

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
            self.model_slot(&name)?;
            targets.push((unit, name));
        }

        // Its lock is held to the end, so that two runs do not mix their corpora and models.
        let corpus_slot = self.corpus_slot(name)?;
        let mut corpus_draft = corpus_slot.begin(job)?;
        let info = ciyi_corpus::ingest(paths, &options.corpus, &corpus_draft, job)?;
        let may_replace = |old: &Origin| {
            options.force
                || matches!(old, Origin::Trained { corpus, .. } if corpus.is_same_corpus(&info))
        };
        targets
            .iter()
            .try_for_each(|(_, name)| self.check_replaceable(name, may_replace))?;
        let corpus = Corpus::open(&corpus_draft, info.clone())?;
        let mut models = Vec::new();
        for (unit, name) in &targets {
            let vectors = ciyi_vectors::train(&corpus, *unit, &options.settings, job)?;
            let origin = Origin::Trained {
                corpus: info.clone(),
                settings: options.settings.for_corpus(info.counts.tokens),
            };
            models.push(vectors.save(
                self.begin_model(name, may_replace, job)?,
                name,
                *unit,
                origin,
            )?);
            if models.len() == 1 {
                corpus_draft.publish(&info)?;
            }
        }
        Ok(Trained {
            learned_words: corpus.learned_words().map(String::from).collect(),
            corpus: info,
            models,
        })
    }
}
