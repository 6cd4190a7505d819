//! Generations of several slots that become current together.
//!
//! Each slot is first given a `next.json`, which names a marker file and counts only once that file
//! is gone. Removing the marker so commits them all, and whoever next holds a slot's lock puts its
//! `next.json` in place.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use super::draft::{Draft, Locked, sync_folder};
use super::slot::{CURRENT, Generation, NEXT, Slot};
use crate::{IoContext, Job, Result};

/// Holds each of its slots' locks to the end. Nothing changes unless it is committed.
#[derive(Default)]
pub struct Transaction {
    members: Vec<Member>,
}

struct Member {
    generation: Generation,
    _locked: Arc<Locked>,
}

impl Transaction {
    /// Like [`Slot::begin`]. Writers must begin the slots that they share in the same order, and
    /// all must have the same [folder](Slot::with_transactions).
    pub fn begin(&mut self, slot: &Slot, job: &Job) -> Result<Draft> {
        let mut draft = slot.begin(job)?;
        self.members.push(Member {
            generation: draft.generation.clone(),
            _locked: draft.locked.clone(),
        });
        draft.transaction = Some(self.name());
        Ok(draft)
    }

    /// Makes its drafts current. Each must have been committed.
    pub fn commit(self) -> Result<()> {
        let marker = self.prepare()?;
        fs::remove_file(&marker).at(&marker)?;
        sync_folder(&self.folder())
    }

    /// Does all but remove the marker, whose path it returns.
    fn prepare(&self) -> Result<PathBuf> {
        let marker = self.folder().join(self.name());
        File::create(&marker).at(&marker)?;
        sync_folder(&self.folder())?;
        for Member { generation, .. } in &self.members {
            let manifest = generation.path(CURRENT);
            let dir = generation.slot().dir();
            fs::rename(&manifest, dir.join(NEXT)).at(&manifest)?;
            sync_folder(dir)?;
        }
        Ok(marker)
    }

    fn name(&self) -> String {
        format!(".transaction-{}", self.members[0].generation.name())
    }

    fn folder(&self) -> PathBuf {
        let folder = &self.members[0].generation.slot().transactions;
        folder.clone().expect("a slot that takes transactions")
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn slots(root: &Path) -> [Slot; 2] {
        ["a", "b"].map(|name| Slot::new(root.join(name), 1, name, "").with_transactions(root))
    }

    fn staged(root: &Path, value: u32) -> Transaction {
        let mut transaction = Transaction::default();
        for slot in slots(root) {
            let draft = transaction.begin(&slot, &Job::default()).unwrap();
            draft.commit(&value).unwrap();
        }
        transaction
    }

    fn values(root: &Path) -> [u32; 2] {
        slots(root).map(|slot| {
            let manifest = slot.manifest::<u32>().unwrap().unwrap();
            assert!(slot.dir().join(manifest.generation).is_dir());
            manifest.meta
        })
    }

    /// The disk as a writer that was killed now would leave it.
    fn snapshot(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().flatten() {
            let copy = to.join(entry.file_name());
            match entry.path().is_dir() {
                true => snapshot(&entry.path(), &copy),
                false => drop(fs::copy(entry.path(), copy).unwrap()),
            }
        }
    }

    #[test]
    fn a_writer_that_is_killed_at_any_step_leaves_all_old_or_all_new() {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().join("live");
        staged(&root, 1).commit().unwrap();
        let killed = |name: &str, expected: u32| {
            let copy = dir.path().join(name);
            snapshot(&root, &copy);
            assert_eq!(values(&copy), [expected; 2], "{name}");
            // Each slot's next writer comes at its own time.
            for slot in slots(&copy) {
                drop(slot.begin(&Job::default()).unwrap());
                assert_eq!(values(&copy), [expected; 2], "{name}");
                assert_eq!(slot.generations().len(), 1, "{name}");
            }
        };

        let mut transaction = staged(&root, 2);
        killed("staged", 1);
        let marker = transaction.prepare().unwrap();
        killed("prepared", 1);
        fs::remove_file(marker).unwrap();
        killed("committed", 2);
        transaction.members.pop();
        killed("half in place", 2);
        drop(transaction);
        killed("done", 2);
    }

    #[test]
    fn one_that_is_dropped_changes_nothing() {
        let dir = tempfile::tempdir().unwrap();
        staged(dir.path(), 1).commit().unwrap();
        drop(staged(dir.path(), 2));
        assert_eq!(values(dir.path()), [1, 1]);
    }
}
