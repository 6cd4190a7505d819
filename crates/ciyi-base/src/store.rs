//! Things that can be rebuilt, stored as generations.
//!
//! A slot is a folder with `current.json`, which names the generation folder in use. A writer
//! fills a new folder under a lock and then replaces `current.json` by one rename, so a reader
//! sees the old thing or the new one and never waits.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{Error, IoContext, Job, Result, Tensors, wait_for_lock};

const CURRENT: &str = "current.json";
const PREFIX: &str = "gen-";

/// What a slot holds now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest<M> {
    /// The version of the stored format.
    pub format: u32,
    /// The generation's name, which no other generation has.
    pub generation: String,
    /// The settings and inputs that made it.
    pub meta: M,
}

/// The place of one stored thing, such as a model.
#[derive(Clone, Debug)]
pub struct Slot {
    dir: PathBuf,
    format: u32,
    what: String,
    rebuild: String,
}

impl Slot {
    /// `what` names the thing and `rebuild` is the command that makes it; both are for messages.
    pub fn new(dir: PathBuf, format: u32, what: impl ToString, rebuild: impl ToString) -> Self {
        Self {
            dir,
            format,
            what: what.to_string(),
            rebuild: rebuild.to_string(),
        }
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
            rebuild: self.rebuild.clone(),
        }
    }

    /// The current manifest, or `None` if nothing has been stored.
    pub fn manifest<M: DeserializeOwned>(&self) -> Result<Option<Manifest<M>>> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = self.dir.join(CURRENT);
        let json = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            json => json.at(&path)?,
        };
        let corrupt = |error| self.corrupt(&path, error);
        let Version { format } = serde_json::from_slice(&json).map_err(corrupt)?;
        if format > self.format {
            let message = "this was written by a newer ciyi; upgrade, or use another workspace";
            return Err(Error::in_file(&path, message));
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
                let Self { what, rebuild, .. } = self;
                return Err(Error::Missing(format!(
                    "this workspace has no {what} yet; run `{rebuild}`"
                )));
            };
            let name = manifest.generation.clone();
            match load(&self.generation(&name), manifest) {
                // A writer may have replaced the generation since its name was read.
                Err(_) if self.current()?.is_some_and(|now| now != name) => {}
                Err(Error::Io { path, source }) if source.kind() == ErrorKind::NotFound => {
                    return Err(self.corrupt(&path, "the file is missing"));
                }
                result => return result,
            }
        }
    }

    /// The name of the current generation.
    pub fn current(&self) -> Result<Option<String>> {
        Ok(self.sound_manifest::<IgnoredAny>()?.map(|m| m.generation))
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

    /// Begins a new generation, after waiting for any other writer of this slot.
    pub fn begin(&self, job: &Job) -> Result<Draft> {
        fs::create_dir_all(&self.dir).at(&self.dir)?;
        let lock = self.lock(job)?;
        self.sweep()?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let name = format!("{PREFIX}{:x}", now.unwrap_or_default().as_nanos());
        let generation = self.generation(&name);
        fs::create_dir(&generation.dir).at(&generation.dir)?;
        Ok(Draft {
            generation,
            _lock: lock,
        })
    }

    fn generation(&self, name: &str) -> Generation {
        Generation {
            slot: self.clone(),
            name: name.into(),
            dir: self.dir.join(name),
        }
    }

    fn lock(&self, job: &Job) -> Result<File> {
        let path = self.dir.join("lock");
        let file = File::create(&path).at(&path)?;
        let label = format!("Waiting for another command that writes the {}", self.what);
        wait_for_lock(&file, &path, &label, job).map(|()| file)
    }

    /// Removes every generation but the current one: older ones, and those of killed writers.
    fn sweep(&self) -> Result<()> {
        let current = self.current()?;
        for entry in fs::read_dir(&self.dir).at(&self.dir)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(PREFIX) && Some(name) != current {
                // Windows refuses while a reader maps a file; the next sweep tries again.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(())
    }
}

/// The files of one generation.
#[derive(Clone, Debug)]
pub struct Generation {
    slot: Slot,
    name: String,
    dir: PathBuf,
}

impl Generation {
    /// Its name, which no other generation has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path of one of its files.
    pub fn path(&self, file: &str) -> PathBuf {
        self.dir.join(file)
    }

    /// Maps one of its safetensors files.
    pub fn tensors(&self, file: &str) -> Result<Tensors> {
        Tensors::open(&self.path(file), &self.slot)
    }

    /// The error for one of its files that is damaged.
    pub fn corrupt(&self, file: &str, reason: impl ToString) -> Error {
        self.slot.corrupt(&self.path(file), reason)
    }
}

/// A generation being written. It holds the slot's lock, and is discarded unless committed.
pub struct Draft {
    generation: Generation,
    _lock: File,
}

impl std::ops::Deref for Draft {
    type Target = Generation;

    fn deref(&self) -> &Generation {
        &self.generation
    }
}

impl Draft {
    /// Makes this generation the current one, once its files are safely on disk.
    pub fn commit(mut self, meta: &impl Serialize) -> Result<()> {
        self.publish(meta)
    }

    /// Like [`Draft::commit`], but keeps the lock.
    pub fn publish(&mut self, meta: &impl Serialize) -> Result<()> {
        let manifest = Manifest {
            format: self.slot.format,
            generation: self.name.clone(),
            meta,
        };
        let path = self.path(CURRENT);
        let json = serde_json::to_vec_pretty(&manifest).at(&path)?;
        let write = File::create(&path).and_then(|mut file| file.write_all(&json));
        write.at(&path)?;
        for entry in fs::read_dir(&self.dir).at(&self.dir)? {
            let path = entry.at(&self.dir)?.path();
            let file = File::options().write(true).open(&path);
            file.and_then(|file| file.sync_all()).at(&path)?;
        }
        fs::rename(&path, self.slot.dir.join(CURRENT)).at(&path)?;
        // The rename must reach the disk before the old generation leaves it.
        #[cfg(unix)]
        for dir in [&self.dir, &self.slot.dir] {
            File::open(dir).and_then(|dir| dir.sync_all()).at(dir)?;
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = self.slot.sweep();
    }
}
