//! Generations of several slots that become current together.
//!
//! Each slot is first given a `next.json`, which names a marker file and counts only once that file
//! is gone. Removing the marker so commits them all, and whoever next holds a slot's lock puts its
//! `next.json` in place. The marker lists the slots, so that one which a killed writer left can go
//! once it holds nothing back.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::draft::{Draft, Locked, sync_file, sync_folder};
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
        self.sweep_markers();
        let marker = self.prepare()?;
        fs::remove_file(&marker).at(&marker)?;
        sync_folder(&self.folder())
    }

    /// Does all but remove the marker, whose path it returns.
    fn prepare(&self) -> Result<PathBuf> {
        let marker = self.folder().join(self.name());
        let folder = self.folder();
        let line = |member: &Member| {
            let dir = member.generation.slot().dir();
            format!("{}\n", dir.strip_prefix(&folder).unwrap_or(dir).display())
        };
        let slots: String = self.members.iter().map(line).collect();
        fs::write(&marker, slots).at(&marker)?;
        sync_file(&marker)?;
        sync_folder(&folder)?;
        for Member { generation, .. } in &self.members {
            let manifest = generation.path(CURRENT);
            let dir = generation.slot().dir();
            fs::rename(&manifest, dir.join(NEXT)).at(&manifest)?;
            sync_folder(dir)?;
        }
        Ok(marker)
    }

    /// Removes the markers of earlier writers of the first slot, whose lock this one has now.
    fn sweep_markers(&self) {
        let folder = self.folder();
        let prefix = self.prefix();
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let markers =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let waits = |slot: &str| folder.join(slot).join(NEXT).try_exists().unwrap_or(true);
        for marker in markers.map(|entry| entry.path()) {
            if fs::read_to_string(&marker).is_ok_and(|slots| !slots.lines().any(waits)) {
                let _ = fs::remove_file(marker);
            }
        }
    }

    /// How the marker's name begins for any transaction with this first slot.
    fn prefix(&self) -> String {
        let slot = self.members[0].generation.slot().dir().file_name();
        format!(".transaction-{}@", slot.unwrap_or_default().display())
    }

    fn name(&self) -> String {
        self.prefix() + self.members[0].generation.name()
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
    fn a_killed_writers_marker_goes_once_no_slot_waits_for_it() {
        let dir = tempfile::tempdir().unwrap();
        let live = dir.path().join("live");
        staged(&live, 1).commit().unwrap();
        let transaction = staged(&live, 2);
        let name = transaction
            .prepare()
            .unwrap()
            .file_name()
            .unwrap()
            .to_owned();
        let root = dir.path().join("killed");
        snapshot(&live, &root);

        let mut alone = Transaction::default();
        let draft = alone.begin(&slots(&root)[0], &Job::default()).unwrap();
        draft.commit(&3).unwrap();
        alone.commit().unwrap();
        assert_eq!(values(&root), [3, 1]);
        assert!(root.join(&name).exists());

        staged(&root, 4).commit().unwrap();
        assert_eq!(values(&root), [4, 4]);
        assert!(!root.join(&name).exists());
    }

    #[test]
    fn one_that_is_dropped_changes_nothing() {
        let dir = tempfile::tempdir().unwrap();
        staged(dir.path(), 1).commit().unwrap();
        drop(staged(dir.path(), 2));
        assert_eq!(values(dir.path()), [1, 1]);
    }
}
