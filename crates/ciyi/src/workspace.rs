//! A workspace's folder, and the place of each thing in it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ciyi_base::{Error, IoContext, Result, Slot, message};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

/// Well inside every file system's limit, with room for a suffix such as `-pinyin`.
const MAX_NAME_CHARS: usize = 60;

/// A folder of corpora, models, lexicons and their sense vectors. It is made on first use.
#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    /// The name of the lexicon that commands use, once that is settled.
    pub(crate) lexicon: OnceLock<String>,
}

impl Workspace {
    /// The workspace in `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            lexicon: OnceLock::new(),
        }
    }

    /// The same workspace, whose commands use the lexicon with this name, or the default one.
    pub fn with_lexicon(self, name: Option<&str>) -> Self {
        let lexicon = name.map(|name| OnceLock::from(name.to_owned()));
        Self {
            lexicon: lexicon.unwrap_or_default(),
            ..self
        }
    }

    /// The workspace in the platform's per-user data folder.
    pub fn for_user() -> Result<Self> {
        let missing = "there is no home folder; name a workspace with --workspace DIR";
        let folders = choose_native_strategy().map_err(|_| Error::missing(missing))?;
        Ok(Self::new(folders.data_dir().join("ciyi")))
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn dictionary_slot(&self) -> Slot {
        ciyi_wordnet::Dictionary::slot(self.root.join("dictionary"))
    }

    /// The names of the folders in one of the workspace's own, sorted.
    pub(crate) fn names_in(&self, folder: &str) -> Result<Vec<String>> {
        let dir = self.root.join(folder);
        let entries = match fs::read_dir(&dir) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries
                .at(&dir)?
                .flatten()
                .filter(|entry| entry.path().is_dir()),
        };
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| checked(name).is_ok()).collect();
        names.sort();
        Ok(names)
    }
}

/// `word`, or `NAME-word` beside it.
pub(crate) fn prefixed(name: Option<&str>, kind: &str) -> String {
    name.map_or_else(|| kind.into(), |name| format!("{name}-{kind}"))
}

pub(crate) fn train_command(name: Option<&str>) -> String {
    format!(
        "ciyi train CORPUS{}",
        name.map_or_else(String::new, |name| format!(" --name {name}"))
    )
}

/// A name becomes a folder's, so it must not be able to lead anywhere else.
pub(crate) fn checked(name: &str) -> Result<&str> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if name.starts_with(char::is_alphanumeric)
        && name.chars().all(allowed)
        && name.chars().count() <= MAX_NAME_CHARS
    {
        return Ok(name);
    }
    let name = name.escape_debug();
    Err(Error::Invalid(message!(
        "\"{name}\" cannot be a name; use up to {MAX_NAME_CHARS} letters, digits, '-', '_' and '.', \
         beginning with a letter or digit",
        "“{name}”不能用作名称；名称最多 {MAX_NAME_CHARS} 个字符，可用文字、数字、“-”“_”和“.”，以文字或数字开头",
        "「{name}」不能用作名稱；名稱最多 {MAX_NAME_CHARS} 個字元，可用文字、數字、「-」「_」和「.」，以文字或數字開頭"
    )))
}
