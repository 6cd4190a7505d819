//! Word models that draw on BERT: `bert`, which needs no corpus, and `blend`.

use std::sync::OnceLock;

use ciyi_base::{Error, Job, Result, Stage, Steps, once};
use ciyi_bert::{Encoder, Precision};
use ciyi_text::Unit;
use ciyi_vectors::{Estimator, ModelInfo, Origin, Vectors, estimate};

use crate::{EncoderOptions, Workspace};

/// About the vocabulary of an educated reader, and quick enough for the first run.
const DISTILLED_WORDS: usize = 20_000;

fn distil(encoder: &Encoder, words: Vec<String>, job: &Job) -> Result<Vectors> {
    let stage = job.stage("Encoding words", Steps::Items(words.len() as u64));
    let rows = encoder.embed_words(&words, &stage)?;
    Ok(Vectors::distil(words, rows, encoder.hidden_size()))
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
        distil(&encoder, words, job)?.save(draft, "bert", Unit::Word, origin)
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
        // A damaged model is refused before the long work.
        model.matrix()?;
        let bert = distil(&encoder, model.words().map(String::from).collect(), job)?;
        let blend = model.blend(bert, job)?;
        blend.save(draft, "blend", info.unit, origin)
    }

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
            let row = encoder.embed_words(&[word.into()], &Stage::default())?;
            estimate(word, row, stored).ok_or_else(|| {
                Error::Missing(format!(
                    "{name} has changed since this model was built; build it again"
                ))
            })
        }))
    }
}
