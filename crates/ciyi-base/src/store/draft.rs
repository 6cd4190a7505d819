//! Writing a slot's next generation, and emptying a slot.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::slot::{CURRENT, Generation, Manifest, NEXT, PREFIX, RETAINED, Slot};
use crate::{IoContext, Job, Result, wait_for_lock};

const LOCK: &str = "lock";

/// A slot that no other writer has. It is left tidy, however the writing ends.
pub(super) struct Locked {
    slot: Slot,
    _file: File,
}

impl Locked {
    fn new(slot: &Slot, job: &Job) -> Result<Self> {
        fs::create_dir_all(slot.dir()).at(slot.dir())?;
        let path = slot.dir().join(LOCK);
        let file = File::create(&path).at(&path)?;
        let label = format!("Waiting for another command that writes the {}", slot.what);
        wait_for_lock(&file, &path, &label, job)?;
        let locked = Self {
            slot: slot.clone(),
            _file: file,
        };
        locked.tidy().map(|()| locked)
    }

    /// Finishes or undoes what a writer left, and removes every generation that is neither current
    /// nor retained.
    fn tidy(&self) -> Result<()> {
        let next = self.slot.dir().join(NEXT);
        match self.slot.committed_next::<IgnoredAny>() {
            Ok(Some(_)) => make_current(&next, &self.slot)?,
            Ok(None) | Err(crate::Error::Corrupt { .. }) => remove_file(&next)?,
            Err(error) => return Err(error),
        }
        let current = self.slot.current()?;
        for generation in self.slot.generations() {
            let is_current = Some(generation.name()) == current.as_deref();
            if !is_current && !generation.path(RETAINED).exists() {
                // Windows refuses while a reader maps a file; the next writer tries again.
                let _ = fs::remove_dir_all(&generation.dir);
            }
        }
        Ok(())
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        let _ = self.tidy();
    }
}

impl Slot {
    /// Begins a new generation, after waiting for any other writer of this slot.
    pub fn begin(&self, job: &Job) -> Result<Draft> {
        let locked = Locked::new(self, job)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let name = format!("{PREFIX}{:x}", now.unwrap_or_default().as_nanos());
        let generation = self.generation(&name);
        fs::create_dir(&generation.dir).at(&generation.dir)?;
        Ok(Draft {
            generation,
            begun: Instant::now(),
            provenance: Value::Null,
            transaction: None,
            locked: Arc::new(locked),
        })
    }
}

/// A generation being written. It holds the slot's lock, and is discarded unless committed.
pub struct Draft {
    pub(super) generation: Generation,
    begun: Instant,
    provenance: Value,
    pub(super) transaction: Option<String>,
    pub(super) locked: Arc<Locked>,
}

impl std::ops::Deref for Draft {
    type Target = Generation;

    fn deref(&self) -> &Generation {
        &self.generation
    }
}

impl Draft {
    /// Sets what the manifest will say of its settings and sources.
    pub fn record(&mut self, provenance: &impl Serialize) -> Result<()> {
        self.provenance = serde_json::to_value(provenance).at(&self.dir)?;
        Ok(())
    }

    /// Keeps the generation that this one is to replace, until [`Slot::release`].
    pub fn retain_predecessor(&self) -> Result<()> {
        let slot = self.slot();
        let Some(current) = slot.current()? else {
            return Ok(());
        };
        let retained = slot.generation(&current).path(RETAINED);
        match fs::copy(slot.dir().join(CURRENT), &retained) {
            // A generation whose folder is lost has nothing to keep.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            copied => copied.at(&retained).and_then(|_| sync_file(&retained)),
        }
    }

    /// Makes this generation the current one, once its files are safely on disk. In a transaction,
    /// that waits for the transaction's own commit.
    pub fn commit(self, meta: &impl Serialize) -> Result<()> {
        let manifest = Manifest {
            format: self.slot().format,
            generation: self.name().into(),
            transaction: self.transaction.clone(),
            seconds: Some(self.begun.elapsed().as_secs()),
            provenance: self.provenance.clone(),
            meta,
        };
        let path = self.path(CURRENT);
        let json = serde_json::to_vec_pretty(&manifest).at(&path)?;
        fs::write(&path, json).at(&path)?;
        for entry in fs::read_dir(&self.dir).at(&self.dir)? {
            sync_file(&entry.at(&self.dir)?.path())?;
        }
        sync_folder(&self.dir)?;
        match self.transaction {
            Some(_) => Ok(()),
            None => make_current(&path, self.slot()),
        }
    }

    /// Empties the slot, in place of filling it. The lock's file stays, since others may wait on it.
    pub fn empty_slot(self) -> Result<()> {
        let dir = self.slot().dir();
        remove_file(&dir.join(CURRENT))?;
        sync_folder(dir)?;
        for entry in fs::read_dir(dir).at(dir)?.flatten() {
            let path = entry.path();
            if path.is_dir() {
                fs::remove_dir_all(&path).at(&path)?;
            } else if entry.file_name() != LOCK {
                remove_file(&path)?;
            }
        }
        Ok(())
    }
}

fn make_current(manifest: &Path, slot: &Slot) -> Result<()> {
    fs::rename(manifest, slot.dir().join(CURRENT)).at(manifest)?;
    // The rename must reach the disk before the old generation leaves it.
    sync_folder(slot.dir())
}

fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.at(path),
    }
}

pub(super) fn sync_file(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.sync_all()).at(path)
}

/// Windows cannot open a folder as a file.
pub(super) fn sync_folder(dir: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(dir).and_then(|dir| dir.sync_all()).at(dir)?;
    }
    Ok(())
}
