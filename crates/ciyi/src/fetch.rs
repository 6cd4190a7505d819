//! Public data, downloaded into the workspace.

use std::path::PathBuf;

use ciyi_base::{Error, Job, ReadOptions, Result};
use ciyi_fetch::{Dataset, FetchOptions};
use serde::Serialize;

use crate::{Import, Workspace};

/// What a download brought.
#[derive(Clone, Debug, Serialize)]
pub struct Fetched {
    /// Where it is.
    pub folder: PathBuf,
    /// Its files.
    pub files: Vec<PathBuf>,
    /// The lexicon or dictionary, if it is one.
    pub imported: Option<Import>,
}

impl Workspace {
    /// Downloads a data set and makes it usable. The caller shows [`Dataset::terms`] first, and
    /// gets consent where [`Dataset::needs_consent`].
    pub fn fetch(
        &self,
        dataset: Dataset,
        options: &FetchOptions,
        force: bool,
        job: &Job,
    ) -> Result<Fetched> {
        let folder = self.download_folder(dataset);
        let files = ciyi_fetch::fetch(dataset, &folder, options, job)?;
        let import = || self.import_wordnet(&folder, None, ReadOptions::default(), force, job);
        let imported = matches!(dataset, Dataset::Cwn | Dataset::Moedict)
            .then(import)
            .transpose()?;
        Ok(Fetched {
            folder,
            files,
            imported,
        })
    }

    /// Where a data set is downloaded to.
    pub fn download_folder(&self, dataset: Dataset) -> PathBuf {
        self.root().join("downloads").join(dataset.name())
    }

    /// The files of a data set that has been downloaded.
    pub(crate) fn downloaded(&self, dataset: Dataset) -> Result<Vec<PathBuf>> {
        let entries = self
            .download_folder(dataset)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let visible =
            entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut files: Vec<_> = visible.map(|entry| entry.path()).collect();
        files.sort();
        if files.is_empty() {
            return Err(Error::missing(format!(
                "name some files, or run `ciyi fetch {dataset}` first"
            )));
        }
        Ok(files)
    }
}
