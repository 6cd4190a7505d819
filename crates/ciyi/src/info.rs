//! What a workspace holds.

use std::path::PathBuf;

use ciyi_base::{Error, Job, Result, Slot};
use ciyi_vectors::ModelInfo;
use ciyi_wordnet::Summary;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Dataset, Workspace};

/// What a workspace holds, and what to do next.
#[derive(Clone, Debug, Serialize)]
pub struct Info {
    /// Its folder.
    pub workspace: PathBuf,
    /// Its word models.
    pub models: Vec<ModelInfo>,
    /// Its lexicon.
    pub wordnet: Option<Summary>,
    /// Its sense vectors.
    pub senses: Option<SensesInfo>,
    /// Useful commands.
    pub next: Vec<String>,
}

/// The state of the sense vectors.
#[derive(Clone, Debug, Serialize)]
pub struct SensesInfo {
    /// The BERT that made them.
    pub model: String,
    /// How many there are.
    pub vectors: usize,
    /// Whether the lexicon has changed since.
    pub stale: bool,
}

/// What a slot says of itself. A damaged one says nothing, with a warning.
pub(crate) fn meta<M: DeserializeOwned>(slot: &Slot, job: &Job) -> Result<Option<M>> {
    match slot.manifest() {
        Err(damaged @ Error::Corrupt { .. }) => {
            job.warn(damaged.to_string());
            Ok(None)
        }
        manifest => Ok(manifest?.map(|manifest| manifest.meta)),
    }
}

impl Workspace {
    fn wordnet_summary(&self, job: &Job) -> Result<Option<Summary>> {
        let Some(mut summary) = meta::<Summary>(&self.wordnet_slot()?, job)? else {
            return Ok(None);
        };
        // A manifest of format 1 has no name, which is worked out from the senses.
        if summary.name.is_empty() {
            match self.imported_lexicon() {
                Err(damaged @ Error::Corrupt { .. }) => {
                    job.warn(damaged.to_string());
                    return Ok(None);
                }
                lexicon => summary.name = lexicon?.name().into(),
            }
        }
        Ok(Some(summary))
    }

    /// What the workspace holds. Anything damaged is left out with a warning.
    pub fn info(&self, job: &Job) -> Result<Info> {
        let models = self.models(job)?;
        let wordnet = self.wordnet_summary(job)?;
        if let Err(lost) = self.desk()?.whole_log() {
            job.warn(lost.to_string());
        }
        let senses = meta(&self.senses_slot()?, job)?.map(|meta: ciyi_senses::Meta| SensesInfo {
            stale: wordnet
                .as_ref()
                .is_none_or(|w| w.fingerprint != meta.lexicon_fingerprint),
            vectors: meta.senses_with_vector,
            model: meta.model,
        });
        let for_words = match (models.first(), self.downloaded(Dataset::Wikipedia)) {
            (Some(model), _) => format!("ciyi near WORD -m {}", model.name),
            (None, Ok(_)) => format!("ciyi train {:?}", self.download_folder(Dataset::Wikipedia)),
            (None, Err(_)) => "ciyi train CORPUS".into(),
        };
        let for_senses = match (&wordnet, &senses) {
            (None, _) => "ciyi fetch cwn",
            (_, None | Some(SensesInfo { stale: true, .. })) => "ciyi senses build",
            _ => "ciyi relations suggest -n 20",
        };
        Ok(Info {
            workspace: self.root().into(),
            models,
            wordnet,
            senses,
            next: vec![for_words, for_senses.into()],
        })
    }
}
