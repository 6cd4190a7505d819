//! Which BERT a job uses, and opening it.

use std::path::{Path, PathBuf};

use ciyi_base::{Job, Result};
use ciyi_bert::{Encoder, Precision};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Workspace;
use crate::catalogue::settings::{Kept, to_map};
use crate::catalogue::{Input, Provenance};

/// Which BERT to use, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EncoderOptions {
    /// A Hugging Face id, or a folder.
    pub model: String,
    /// The precision of its matrix products.
    pub precision: Precision,
}

impl Default for EncoderOptions {
    fn default() -> Self {
        Self {
            model: ciyi_fetch::DEFAULT_MODEL.into(),
            precision: Precision::default(),
        }
    }
}

impl EncoderOptions {
    /// The folder of the model's files, downloaded first if need be.
    pub fn folder(&self, job: &Job) -> Result<PathBuf> {
        ciyi_fetch::model(&self.model, job)
    }

    /// That of an entry which is made with this BERT.
    pub(crate) fn provenance(&self, encoder: &Encoder) -> Provenance {
        let folder = Some(Path::new(&self.model)).filter(|folder| folder.is_dir());
        Provenance {
            settings: to_map(self),
            sources: Vec::new(),
            inputs: folder.map(Input::of).into_iter().collect(),
            weights: Some(encoder.weights_fingerprint().into()),
        }
    }
}

/// How to make an entry with a BERT. Making it again keeps the stored settings that are not given.
#[derive(Clone, Debug, Default, Serialize)]
pub struct BuildOptions {
    /// A Hugging Face id, or a folder.
    pub model: Option<String>,
    /// The precision of its matrix products.
    pub precision: Option<Precision>,
    /// Take the defaults in place of the stored settings.
    pub defaults: bool,
    /// Replace what came from elsewhere, or took minutes to make with another BERT or precision.
    pub force: bool,
}

impl BuildOptions {
    /// The BERT to use. A folder has its whole path, which finds it again from anywhere.
    pub(crate) fn resolve(
        &self,
        stored: Option<&Map<String, Value>>,
        job: &Job,
    ) -> Result<EncoderOptions> {
        let mut kept = Kept::default();
        let mut options: EncoderOptions = kept.resolve(self, stored.filter(|_| !self.defaults))?;
        kept.report(job);
        if Path::new(&options.model).is_dir() {
            options.model = Input::of(Path::new(&options.model)).path;
        }
        Ok(options)
    }
}

impl Workspace {
    /// Opens a BERT, downloading it first if need be.
    pub fn encoder(&self, options: &EncoderOptions, job: &Job) -> Result<Encoder> {
        Encoder::open(
            &options.folder(job)?,
            options.precision,
            &self.encoder_cache(),
            job,
        )
    }

    /// Opens the BERT that made something stored, without the network.
    pub(crate) fn cached_encoder(&self, name: &str, precision: Precision) -> Result<Encoder> {
        let folder = ciyi_fetch::cached_model(name)?;
        Encoder::open(&folder, precision, &self.encoder_cache(), &Job::default())
    }

    fn encoder_cache(&self) -> PathBuf {
        self.root().join("encoders")
    }
}
