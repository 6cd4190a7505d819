//! From raw text to word, character and pinyin models.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ciyi_base::{Draft, Error, Job, ReadOptions, Result, Transaction};
use ciyi_corpus::{Corpus, CorpusInfo, CorpusOptions};
use ciyi_text::Unit;
use ciyi_vectors::{ModelInfo, Origin, Settings};
use serde::{Deserialize, Serialize};

use crate::catalogue::settings::{Kept, to_map};
use crate::catalogue::{Entry, Input, Kind, Provenance, Source};
use crate::corpora::{contents_of, corpus_name};
use crate::workspace::prefixed;
use crate::{Workspace, read_user_dictionary};

/// What to train, and how.
#[derive(Clone, Debug)]
pub struct TrainOptions {
    /// The models to train.
    pub units: Vec<Unit>,
    /// Call them `NAME-word` and so on, beside the others.
    pub name: Option<String>,
    /// How to read the files.
    pub read: ReadOptions,
    /// The settings that are given. Training on the same files again keeps the others.
    pub settings: TrainSettings,
    /// Take the defaults for those others instead.
    pub defaults: bool,
    /// Replace what came from another corpus, or took minutes to make with other settings.
    pub force: bool,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            units: Unit::ALL.into(),
            name: None,
            read: ReadOptions::default(),
            settings: TrainSettings::default(),
            defaults: false,
            force: false,
        }
    }
}

/// The settings that a run is given: those of [`Settings`], and then those of [`CorpusOptions`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "those two types describe them")]
pub struct TrainSettings {
    pub dim: Option<usize>,
    pub window: Option<usize>,
    pub negative: Option<usize>,
    pub sample: Option<f64>,
    pub epochs: Option<usize>,
    pub min_count: Option<u64>,
    pub rate: Option<f32>,
    pub cbow: Option<bool>,
    pub seed: Option<u64>,
    pub pretokenized: Option<bool>,
    pub keep_script: Option<bool>,
    pub keep_duplicates: Option<bool>,
    pub no_new_words: Option<bool>,
    /// A file of words for the segmenter, in jieba's format.
    pub user_dict: Option<PathBuf>,
}

impl TrainSettings {
    /// Refuses those that cannot train.
    pub fn check(&self) -> Result<()> {
        // JSON would take a number that is not finite for one that was not given.
        let given = Settings {
            rate: self.rate.unwrap_or(Settings::default().rate),
            sample: self.sample,
            ..Kept::default().resolve(self, None)?
        };
        given.check()
    }
}

/// What a corpus records of how it was cut. The encoding is left out: it describes the files, and
/// would garble them once they were converted.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct CorpusSettings {
    pretokenized: bool,
    keep_script: bool,
    keep_duplicates: bool,
    no_new_words: bool,
    user_dict: Option<PathBuf>,
}

impl CorpusSettings {
    fn options(&self, read: ReadOptions) -> Result<CorpusOptions> {
        let words = self
            .user_dict
            .as_ref()
            .map(|path| read_user_dictionary(path, read));
        Ok(CorpusOptions {
            read,
            pretokenized: self.pretokenized,
            keep_script: self.keep_script,
            keep_duplicates: self.keep_duplicates,
            no_new_words: self.no_new_words,
            user_words: words.transpose()?.unwrap_or_default(),
        })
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

/// A model that is about to be trained.
struct Target {
    unit: Unit,
    name: String,
    draft: Draft,
    settings: Settings,
    /// The model that has its name now.
    old: Option<OldModel>,
}

struct OldModel {
    entry: Entry,
    /// What it was trained on, if it was.
    corpus: Option<CorpusInfo>,
}

/// One run of `train`.
struct Run<'a> {
    workspace: &'a Workspace,
    options: &'a TrainOptions,
    corpus_name: String,
    inputs: Vec<Input>,
    kept: Kept,
}

impl Workspace {
    /// Reads files, folders or `-` once, and trains a model for each unit. The corpus and the models
    /// replace their predecessors together, once all are complete.
    pub fn train(&self, paths: &[PathBuf], options: &TrainOptions, job: &Job) -> Result<Trained> {
        options.settings.check()?;
        let run = Run {
            workspace: self,
            options,
            corpus_name: corpus_name(options.name.as_deref()),
            inputs: paths.iter().map(|path| Input::of(path)).collect(),
            kept: Kept::default(),
        };
        let trained = run.train(paths, job);
        self.release_unused_corpora();
        trained
    }
}

impl Run<'_> {
    fn train(mut self, paths: &[PathBuf], job: &Job) -> Result<Trained> {
        let mut transaction = Transaction::default();
        let slot = self.workspace.corpus_slot(&self.corpus_name)?;
        let mut draft = transaction.begin(&slot, job)?;
        let old = slot.sound_manifest::<CorpusInfo>()?.map(|old| old.meta);
        let old_entry = self.workspace.entry(Kind::Corpus, &self.corpus_name)?;
        let settings = self.corpus_settings(old.as_ref(), old_entry.as_ref())?;
        let mut targets = Vec::new();
        for unit in Unit::ALL
            .into_iter()
            .filter(|unit| self.options.units.contains(unit))
        {
            targets.push(self.begin_target(unit, &mut transaction, job)?);
        }
        self.kept.report(job);

        let mut inputs = self.inputs.clone();
        inputs.extend(settings.user_dict.as_deref().map(Input::of));
        let info = ciyi_corpus::ingest(paths, &settings.options(self.options.read)?, &draft, job)?;
        if !self.options.force {
            let is_cut_alike = old_entry
                .as_ref()
                .is_none_or(|old| old.has_settings(&settings));
            for target in &targets {
                self.check_model(target, &info, is_cut_alike)?;
            }
            if old.is_some_and(|old| !self.is_same_corpus(&old, &info)) {
                self.check_corpus()?;
            }
        }
        let corpus = Corpus::open(&draft, info.clone())?;
        let source = Source {
            kind: Kind::Corpus,
            name: self.corpus_name.clone(),
            generation: draft.name().into(),
            contents: contents_of(&info),
        };
        // The models that are not trained now keep the text that they were trained on.
        draft.retain_predecessor()?;
        draft.record(&Provenance {
            settings: to_map(&settings),
            inputs,
            ..Provenance::default()
        })?;
        draft.commit(&info)?;

        let train = |target: Target| target.train(&corpus, &source, job);
        let models = targets.into_iter().map(train).collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(Trained {
            learned_words: corpus.learned_words().map(String::from).collect(),
            corpus: info,
            models,
        })
    }

    /// Whether a corpus was read from the files that are read now. A pipe's name says nothing.
    fn has_same_files(&self, old: &CorpusInfo) -> bool {
        let paths: BTreeSet<_> = self.inputs.iter().map(|input| &input.path).collect();
        let are_files = self.inputs.iter().all(|input| input.stamp.is_some());
        are_files && paths == old.sources.iter().collect()
    }

    /// Whether the two are one corpus: the same text, or the same files, perhaps since edited.
    fn is_same_corpus(&self, old: &CorpusInfo, new: &CorpusInfo) -> bool {
        old.counts.checksum == new.counts.checksum || self.has_same_files(old)
    }

    /// Whether what was made from this corpus hands on its settings.
    fn keeps_settings(&self, old: Option<&CorpusInfo>) -> bool {
        !self.options.defaults && old.is_some_and(|old| self.has_same_files(old))
    }

    fn corpus_settings(
        &mut self,
        old: Option<&CorpusInfo>,
        entry: Option<&Entry>,
    ) -> Result<CorpusSettings> {
        let mut given = self.options.settings.clone();
        given.user_dict = given
            .user_dict
            .map(|path| path.canonicalize().unwrap_or(path));
        let entry = entry.filter(|_| self.keeps_settings(old));
        let mut stored = entry
            .map(|entry| entry.provenance.settings.clone())
            .unwrap_or_default();
        // These two exclude each other, so the one that is given puts out the other.
        if given.user_dict.is_some() {
            stored.remove("pretokenized");
        } else if given.pretokenized == Some(true) {
            stored.remove("user_dict");
        }
        let settings: CorpusSettings = self.kept.resolve(&given, Some(&stored))?;
        match &settings.user_dict {
            Some(path) if given.user_dict.is_none() && !path.is_file() => Err(Error::in_file(
                path,
                "the corpus was cut with this user dictionary, which is gone; give --user-dict FILE, \
                 or --defaults to do without",
            )),
            _ => Ok(settings),
        }
    }

    fn begin_target(
        &mut self,
        unit: Unit,
        transaction: &mut Transaction,
        job: &Job,
    ) -> Result<Target> {
        let name = prefixed(self.options.name.as_deref(), unit.name());
        let slot = self.workspace.model_slot(&name)?;
        let draft = transaction.begin(&slot, job)?;
        let corpus = match slot
            .sound_manifest::<ModelInfo>()?
            .map(|old| old.meta.origin)
        {
            Some(Origin::Trained { corpus, .. }) => Some(corpus),
            _ => None,
        };
        let entry = self.workspace.entry(Kind::Model, &name)?;
        let stored = entry
            .as_ref()
            .filter(|_| self.keeps_settings(corpus.as_ref()));
        let stored = stored.map(|entry| &entry.provenance.settings);
        Ok(Target {
            settings: self.kept.resolve(&self.options.settings, stored)?,
            old: entry.map(|entry| OldModel { entry, corpus }),
            unit,
            name,
            draft,
        })
    }

    fn check_model(&self, target: &Target, new: &CorpusInfo, is_cut_alike: bool) -> Result<()> {
        let Some(OldModel { entry, corpus }) = &target.old else {
            return Ok(());
        };
        let Some(old) = corpus.as_ref().filter(|old| self.is_same_corpus(old, new)) else {
            return Err(crate::models::from_elsewhere(&target.name));
        };
        // A file that has lost so much was as likely overwritten as edited.
        if new.counts.characters < old.counts.characters / 2 {
            return entry.require_cheap_to_lose("from over twice as much text");
        }
        match is_cut_alike && entry.has_settings(&target.settings) {
            true => Ok(()),
            false => entry.require_cheap(),
        }
    }

    /// Refuses to let the corpus make way for another text, if it is in use or took minutes to make.
    fn check_corpus(&self) -> Result<()> {
        let Some(reason) = self
            .workspace
            .reason_to_keep(Kind::Corpus, &self.corpus_name)?
        else {
            return Ok(());
        };
        Err(Error::invalid(format!(
            "{} has another text, and {reason}; replace it with --force, or keep it by using \
             another --name NAME",
            Kind::Corpus.describe(&self.corpus_name)
        )))
    }
}

impl Target {
    fn train(mut self, corpus: &Corpus, source: &Source, job: &Job) -> Result<ModelInfo> {
        let vectors = ciyi_vectors::train(corpus, self.unit, &self.settings, job)?;
        self.draft.record(&Provenance {
            settings: to_map(&self.settings),
            sources: vec![source.clone()],
            ..Provenance::default()
        })?;
        let origin = Origin::Trained {
            corpus: corpus.info().clone(),
            settings: self.settings.for_corpus(corpus.info().counts.tokens),
        };
        vectors.save(self.draft, &self.name, self.unit, origin)
    }
}
