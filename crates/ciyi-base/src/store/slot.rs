//! Reading what a slot holds.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, IoContext, Message, Result, message};

pub(super) const CURRENT: &str = "current.json";
/// The manifest that a transaction is making current.
pub(super) const NEXT: &str = "next.json";
/// The manifest of a generation that outlives its turn, in that generation's folder.
pub(super) const RETAINED: &str = "retained.json";
pub(super) const PREFIX: &str = "gen-";

/// What a slot holds now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest<M> {
    /// The version of the stored format.
    pub format: u32,
    /// The generation's name, which no other generation has.
    pub generation: String,
    /// The transaction that made it current, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transaction: Option<String>,
    /// How long it took to make. Version 0.1.0 did not record that.
    #[serde(default)]
    pub seconds: Option<u64>,
    /// What its writer recorded of its settings and sources.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub provenance: Value,
    /// What its reader needs to know of it.
    pub meta: M,
}

impl<M> Manifest<M> {
    /// When its generation was begun, which the name says.
    pub fn begun(&self) -> SystemTime {
        let digits = self.generation.trim_start_matches(PREFIX);
        UNIX_EPOCH + Duration::from_nanos(u64::from_str_radix(digits, 16).unwrap_or_default())
    }
}

/// The place of one stored thing, such as a model.
#[derive(Clone, Debug)]
pub struct Slot {
    dir: PathBuf,
    pub(super) format: u32,
    pub(super) what: Message,
    command: String,
    flags: String,
    /// The folder of its transactions, if it takes part in any.
    pub(super) transactions: Option<PathBuf>,
}

impl Slot {
    /// `what` names the thing and `rebuild` is the command that makes it; both are for messages.
    pub fn new(
        dir: PathBuf,
        format: u32,
        what: impl Into<Message>,
        rebuild: impl ToString,
    ) -> Self {
        Self {
            dir,
            format,
            what: what.into(),
            command: rebuild.to_string(),
            flags: String::new(),
            transactions: None,
        }
    }

    /// Lets it take part in the transactions of a folder.
    pub fn with_transactions(self, folder: &Path) -> Self {
        Self {
            transactions: Some(folder.into()),
            ..self
        }
    }

    /// Sets the flags by which a command means this slot and no other, each after a space.
    pub fn with_flags(self, flags: &str) -> Self {
        Self {
            flags: flags.into(),
            ..self
        }
    }

    /// Those flags.
    pub fn flags(&self) -> &str {
        &self.flags
    }

    /// The command that makes it.
    pub fn rebuild(&self) -> String {
        format!("{}{}", self.command, self.flags)
    }

    /// The slot's folder. A writer may keep a cache there that outlives generations.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The error for a damaged file of this slot.
    pub fn corrupt(&self, path: &Path, reason: impl ToString) -> Error {
        Error::Corrupt {
            path: path.into(),
            reason: reason.to_string(),
            rebuild: self.rebuild(),
        }
    }

    /// Whether anything is stored in it, sound or not.
    pub fn is_filled(&self) -> bool {
        !matches!(self.manifest::<IgnoredAny>(), Ok(None))
    }

    /// The current manifest, or `None` if nothing has been stored.
    pub fn manifest<M: DeserializeOwned>(&self) -> Result<Option<Manifest<M>>> {
        match self.committed_next()? {
            None => self.read(&self.dir.join(CURRENT)),
            next => Ok(next),
        }
    }

    /// The manifest of a transaction that has been committed, and has yet to put it in place.
    pub(super) fn committed_next<M: DeserializeOwned>(&self) -> Result<Option<Manifest<M>>> {
        let Some(folder) = &self.transactions else {
            return Ok(None);
        };
        let Some(next) = self.read::<M>(&self.dir.join(NEXT))? else {
            return Ok(None);
        };
        let marker = folder.join(next.transaction.as_deref().unwrap_or_default());
        let is_pending = marker.try_exists().at(&marker)?;
        Ok((!is_pending).then_some(next))
    }

    fn read<M: DeserializeOwned>(&self, path: &Path) -> Result<Option<Manifest<M>>> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let json = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            json => json.at(path)?,
        };
        let corrupt = |error| self.corrupt(path, error);
        let Version { format } = serde_json::from_slice(&json).map_err(corrupt)?;
        if format > self.format {
            let message = message!(
                "this was written by a newer ciyi; upgrade, or use another workspace",
                "这是较新版本的 ciyi 写入的，请升级或换一个工作区",
                "這是較新版本的 ciyi 寫入的，請升級或換一個工作區"
            );
            return Err(Error::in_file(path, message));
        }
        serde_json::from_slice(&json).map(Some).map_err(corrupt)
    }

    /// Like [`Slot::manifest`], for a writer: a damaged manifest is as good as none.
    pub fn sound_manifest<M: DeserializeOwned>(&self) -> Result<Option<Manifest<M>>> {
        match self.manifest() {
            Err(Error::Corrupt { .. }) => Ok(None),
            other => other,
        }
    }

    /// Opens the current generation with `load`, which must open every file that it needs later.
    pub fn open<M: DeserializeOwned, T>(
        &self,
        load: impl Fn(&Generation, Manifest<M>) -> Result<T>,
    ) -> Result<T> {
        loop {
            let Some(manifest) = self.manifest::<M>()? else {
                let what = &self.what;
                let rebuild = self.rebuild();
                return Err(Error::Missing(message!(
                    "this workspace has no {what} yet; run `{rebuild}`",
                    "工作区里还没有{what}，请运行 `{rebuild}`",
                    "工作區裡還沒有{what}，請執行 `{rebuild}`",
                    [what]
                )));
            };
            let name = manifest.generation.clone();
            match self.open_generation(manifest, &load) {
                // A writer may have replaced or removed the generation since its name was read.
                Err(_) if self.current()?.as_ref() != Some(&name) => {}
                result => return result,
            }
        }
    }

    /// Opens the generation that a manifest names, which may be a retained one.
    pub fn open_generation<M, T>(
        &self,
        manifest: Manifest<M>,
        load: impl Fn(&Generation, Manifest<M>) -> Result<T>,
    ) -> Result<T> {
        match load(&self.generation(&manifest.generation), manifest) {
            Err(Error::Io { path, source }) if source.kind() == ErrorKind::NotFound => {
                Err(self.corrupt(&path, "the file is missing"))
            }
            result => result,
        }
    }

    /// The name of the current generation.
    pub fn current(&self) -> Result<Option<String>> {
        Ok(self.sound_manifest::<IgnoredAny>()?.map(|m| m.generation))
    }

    /// The manifests of the earlier generations that a writer has retained.
    pub fn retained<M: DeserializeOwned>(&self) -> Result<Vec<Manifest<M>>> {
        let current = self.current()?;
        let generations = self.generations().into_iter();
        let earlier = generations.filter(|generation| Some(&generation.name) != current.as_ref());
        let read = |generation: Generation| self.read(&generation.path(RETAINED)).ok()?;
        Ok(earlier.filter_map(read).collect())
    }

    /// Removes a retained generation.
    pub fn release(&self, generation: &str) {
        let generation = self.generation(generation);
        // If Windows refuses the folder while a reader maps a file, the next writer sweeps it.
        let _ = fs::remove_file(generation.path(RETAINED));
        let _ = fs::remove_dir_all(&generation.dir);
    }

    /// The manifest and these files of the current generation, which make a copy of the slot.
    pub fn files(&self, names: &[&str]) -> Result<Vec<PathBuf>> {
        self.open::<IgnoredAny, _>(|generation, _| {
            Ok(names
                .iter()
                .map(|name| generation.path(name))
                .chain([self.dir.join(CURRENT)])
                .collect())
        })
    }

    pub(super) fn generation(&self, name: &str) -> Generation {
        Generation {
            slot: self.clone(),
            name: name.into(),
            dir: self.dir.join(name),
        }
    }

    /// Every generation that has a folder.
    pub(super) fn generations(&self) -> Vec<Generation> {
        let entries = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.starts_with(PREFIX))
            .map(|name| self.generation(&name))
            .collect()
    }
}

/// The files of one generation.
#[derive(Clone, Debug)]
pub struct Generation {
    slot: Slot,
    name: String,
    pub(super) dir: PathBuf,
}

impl Generation {
    /// Its name, which no other generation has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The slot that it is in.
    pub fn slot(&self) -> &Slot {
        &self.slot
    }

    /// The path of one of its files.
    pub fn path(&self, file: &str) -> PathBuf {
        self.dir.join(file)
    }

    /// The error for one of its files that is damaged.
    pub fn corrupt(&self, file: &str, reason: impl ToString) -> Error {
        self.slot.corrupt(&self.path(file), reason)
    }
}
