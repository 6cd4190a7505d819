//! Word models that draw on BERT: `bert`, which needs no corpus, and `blend`.

use std::sync::OnceLock;

use ciyi_base::{Draft, Error, Job, Result, Stage, Steps, message, once};
use ciyi_bert::{Encoder, Precision};
use ciyi_text::Unit;
use ciyi_vectors::{Estimator, Model, ModelInfo, Origin, Vectors, estimate};

use crate::catalogue::{Entry, Kind, Provenance, Source};
use crate::{BuildOptions, Workspace};

/// About the vocabulary of an educated reader, and quick enough for the first run.
const DISTILLED_WORDS: usize = 20_000;

fn distil(encoder: &Encoder, words: Vec<String>, job: &Job) -> Result<Vectors> {
    let stage = job.stage("Encoding words", Steps::Items(words.len() as u64));
    let rows = encoder.embed_words(&words, &stage)?;
    Ok(Vectors::distil(words, rows, encoder.hidden_size()))
}

/// A model that is about to be made with a BERT.
struct Begun {
    draft: Draft,
    encoder: Encoder,
    /// The BERT's id or folder.
    name: String,
}

impl Workspace {
    /// Builds the model `bert`, which needs no corpus: each common word alone through BERT.
    /// An imported model of that name is replaced only with `force`.
    pub fn distil(&self, options: &BuildOptions, job: &Job) -> Result<ModelInfo> {
        let is_same = |old: &Origin| matches!(old, Origin::Distilled { .. });
        let begun = self.begin_with_encoder("bert", is_same, Vec::new(), options, job)?;
        let origin = Origin::Distilled {
            encoder: begun.name,
        };
        let words = ciyi_text::common_words(DISTILLED_WORDS);
        distil(&begun.encoder, words, job)?.save(begun.draft, "bert", Unit::Word, origin)
    }

    /// Builds the model `blend`: each word's vector in `model`, joined with BERT's and reduced to
    /// the principal components. A blend of another model is replaced only with `force`.
    pub fn blend(
        &self,
        model: Option<&str>,
        options: &BuildOptions,
        job: &Job,
    ) -> Result<ModelInfo> {
        let name = self.model_to_blend(model, options)?;
        let entry = self.entry(Kind::Model, &name)?;
        let model = self.model(Some(&name))?;
        let info = model.info();
        if info.unit == Unit::Pinyin {
            return Err(Error::invalid(
                "BERT does not read pinyin; blend a model of words or characters",
            ));
        }
        let is_same = |old: &Origin| matches!(old, Origin::Blended { model, .. } if *model == name);
        let sources = entry
            .as_ref()
            .map(Entry::with_its_corpus)
            .unwrap_or_default();
        let begun = self.begin_with_encoder("blend", is_same, sources, options, job)?;
        let origin = Origin::Blended {
            encoder: begun.name,
            model: name.clone(),
            normalised: info.is_normalised(),
        };
        // A damaged model is refused before the long work.
        model.matrix()?;
        let words = model.words().map(String::from).collect();
        let bert = distil(&begun.encoder.roughly(), words, job)?;
        let info = model
            .blend(bert, job)?
            .save(begun.draft, "blend", info.unit, origin)?;
        self.release_unused_corpora();
        Ok(info)
    }

    /// The given model or, to make a blend again, the one that it was made from.
    fn model_to_blend(&self, given: Option<&str>, options: &BuildOptions) -> Result<String> {
        let old = self.entry(Kind::Model, "blend")?;
        let old = old.as_ref().filter(|_| !options.defaults);
        let blended = old.and_then(|old| old.provenance.source(Kind::Model));
        let name = given.or(blended.map(|source| source.name.as_str()));
        name.map_or_else(|| self.default_model(), |name| Ok(name.into()))
    }

    /// `is_same` tells whether an old model of this name is the one that is made again.
    fn begin_with_encoder(
        &self,
        name: &str,
        is_same: impl Fn(&Origin) -> bool,
        sources: Vec<Source>,
        options: &BuildOptions,
        job: &Job,
    ) -> Result<Begun> {
        let mut draft = self.begin_model(name, |old| options.force || is_same(old), job)?;
        let old = self.entry(Kind::Model, name)?;
        let settings = options.resolve(old.as_ref().map(|old| &old.provenance.settings), job)?;
        if let Some(old) = old.filter(|old| !options.force && !old.has_settings(&settings)) {
            old.require_cheap()?;
        }
        let encoder = self.encoder(&settings, job)?;
        draft.record(&Provenance {
            sources,
            ..settings.provenance(&encoder)
        })?;
        Ok(Begun {
            draft,
            encoder,
            name: settings.model,
        })
    }

    /// What answers for the words that a model lacks, if it drew on BERT. It opens that on first use.
    pub(crate) fn estimator(&self, name: &str, model: &Model) -> Result<Option<Estimator>> {
        let (Origin::Distilled { encoder: bert } | Origin::Blended { encoder: bert, .. }) =
            model.info().origin.clone()
        else {
            return Ok(None);
        };
        let entry = self.entry(Kind::Model, name)?;
        let entry = entry.filter(|entry| entry.generation == model.generation());
        let weights = entry.and_then(|entry| entry.provenance.weights);
        let workspace = self.clone();
        let opened = OnceLock::new();
        Ok(Some(Box::new(move |word, stored| {
            let encoder = once(&opened, || workspace.cached_encoder(&bert, Precision::F32))?;
            let is_same = weights
                .as_ref()
                .is_none_or(|weights| weights == encoder.weights_fingerprint());
            let row = encoder.embed_words(&[word.into()], &Stage::default())?;
            estimate(word, row, stored)
                .filter(|_| is_same)
                .ok_or_else(|| {
                    Error::Missing(message!(
                        "{bert} has changed since this model was built; build it again",
                        "这个模型建好后 {bert} 有改动，请重建模型",
                        "這個模型建好後 {bert} 有更動，請重建模型"
                    ))
                })
        })))
    }
}
