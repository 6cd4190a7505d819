//! What a workspace holds.

use std::path::PathBuf;

use ciyi_base::{Error, Job, Result, Slot};
use ciyi_vectors::ModelInfo;
use ciyi_wordnet::{Lexicon, Summary};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::catalogue::{Kind, Status};
use crate::lexicons::{LexiconFolder, lexicon_flag};
use crate::{Dataset, Workspace};

/// What a workspace holds, and what to do next.
#[derive(Clone, Debug, Serialize)]
pub struct Info {
    /// Its folder.
    pub workspace: PathBuf,
    /// Its catalogue.
    pub entries: Vec<Status>,
    /// Its word models.
    pub models: Vec<ModelInfo>,
    /// The name of the lexicon that commands use.
    pub lexicon: Option<String>,
    /// That lexicon.
    pub wordnet: Option<Summary>,
    /// That lexicon's sense vectors.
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
    /// Whether the lexicon or the BERT has changed since.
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

fn summary(lexicon: &LexiconFolder, job: &Job) -> Result<Option<Summary>> {
    let slot = lexicon.wordnet_slot();
    let Some(mut summary) = meta::<Summary>(&slot, job)? else {
        return Ok(None);
    };
    // A manifest of format 1 has no name, which is worked out from the senses.
    if summary.name.is_empty() {
        match Lexicon::load(&slot) {
            Err(damaged @ Error::Corrupt { .. }) => {
                job.warn(damaged.to_string());
                return Ok(None);
            }
            lexicon => summary.name = lexicon?.name().into(),
        }
    }
    Ok(Some(summary))
}

impl Workspace {
    /// What the workspace holds. Anything damaged is left out with a warning.
    pub fn info(&self, job: &Job) -> Result<Info> {
        // With several lexicons and none chosen, the catalogue alone shows them.
        let has_choice = self.lexicon_name().is_ok();
        let lexicon = has_choice.then(|| self.chosen_lexicon()).transpose()?;
        let mut info = Info {
            workspace: self.root().into(),
            entries: self.statuses(job)?,
            models: self.models(&Job::default())?,
            lexicon: None,
            wordnet: None,
            senses: None,
            next: Vec::new(),
        };
        for name in self.lexicon_folders()? {
            self.warn_of_loose_ends(&name, job)?;
        }
        if let Some(lexicon) = lexicon {
            if info.status(Kind::Lexicon, &lexicon.name).is_some() {
                info.wordnet = summary(&lexicon, job)?;
            }
            info.senses = info.status(Kind::Senses, &lexicon.name).map(SensesInfo::of);
            info.lexicon = info.wordnet.is_some().then_some(lexicon.name);
        }
        info.next = vec![self.next_for_words(&info), info.next_for_senses()];
        Ok(info)
    }

    /// Tells what a lexicon's folder has, or has lost, that no entry shows.
    fn warn_of_loose_ends(&self, name: &str, job: &Job) -> Result<()> {
        let folder = self.lexicon_folder(name)?;
        let desk = folder.desk();
        if let Err(lost) = desk.whole_log() {
            job.warn(lost.to_string());
        } else if !folder.wordnet_slot().is_filled() && desk.log_path().exists() {
            job.warn(format!(
                "the lexicon \"{name}\" is not here, but its decisions are, in {}; they apply \
                 when it is imported under that name",
                desk.log_path().display()
            ));
        }
        if self.has_unfinished_senses(name) {
            job.warn(format!(
                "a build of sense vectors is unfinished; go on with `{}`, or free its space with \
                 `ciyi remove senses {name}`",
                folder.senses_slot().rebuild()
            ));
        }
        Ok(())
    }

    fn statuses(&self, job: &Job) -> Result<Vec<Status>> {
        let mut statuses = Vec::new();
        for kind in Kind::ALL {
            for name in self.names(kind)? {
                match self.read_entry(kind, &name) {
                    Ok(Some(entry)) => statuses.push(self.status(entry)?),
                    Ok(None) => {}
                    Err(damaged @ Error::Corrupt { .. }) => job.warn(damaged.to_string()),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(statuses)
    }

    fn next_for_words(&self, info: &Info) -> String {
        match (info.models.first(), self.downloaded(Dataset::Wikipedia)) {
            (Some(model), _) => format!("ciyi near WORD -m {}", model.name),
            (None, Ok(_)) => format!("ciyi train {:?}", self.download_folder(Dataset::Wikipedia)),
            (None, Err(_)) => "ciyi train CORPUS".into(),
        }
    }
}

impl Info {
    fn status(&self, kind: Kind, name: &str) -> Option<&Status> {
        let is_it = |status: &&Status| status.entry.kind == kind && status.entry.name == name;
        self.entries.iter().find(is_it)
    }

    fn next_for_senses(&self) -> String {
        let mut entries = self.entries.iter().map(|status| &status.entry);
        let first = entries.find(|entry| entry.kind == Kind::Lexicon);
        let Some(name) = self.lexicon.as_ref().or(first.map(|entry| &entry.name)) else {
            return "ciyi fetch cwn".into();
        };
        let command = match self.status(Kind::Senses, name) {
            Some(senses) if !senses.stale => "ciyi relations suggest -n 20",
            _ => "ciyi senses build",
        };
        format!("{command}{}", lexicon_flag(name))
    }
}

impl SensesInfo {
    fn of(senses: &Status) -> Self {
        Self {
            model: senses.entry.provenance.encoder().unwrap_or_default().into(),
            vectors: senses.entry.items as usize,
            stale: senses.stale,
        }
    }
}
