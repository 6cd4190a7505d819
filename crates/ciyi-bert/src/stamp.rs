//! Telling that a file has not changed, without reading it.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// The coarsest clock of any file system, FAT's.
const TICK: Duration = Duration::from_secs(2);

/// What the file system says of a file, some of which any write changes.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// From the root, and without links.
    pub path: String,
    bytes: u64,
    modified: SystemTime,
    inode: Option<Inode>,
}

/// Tells of a new or changed file even if its modification time was put back, as by `cp -p`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Inode {
    number: u64,
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize()?;
        let metadata = fs::metadata(&path)?;
        Ok(Self {
            path: path.to_string_lossy().into(),
            bytes: metadata.len(),
            modified: metadata.modified()?,
            inode: inode(&metadata),
        })
    }

    /// Whether the file has this stamp still.
    pub fn holds(&self) -> bool {
        Self::of(Path::new(&self.path)).is_ok_and(|now| now == *self)
    }

    /// Whether the file was written so lately that another write could leave the same stamp.
    pub fn is_recent(&self) -> bool {
        let distance = self.modified.elapsed();
        distance.unwrap_or_else(|ahead| ahead.duration()) <= TICK
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<Inode> {
    use std::os::unix::fs::MetadataExt;
    Some(Inode {
        number: metadata.ino(),
        changed_seconds: metadata.ctime(),
        changed_nanoseconds: metadata.ctime_nsec(),
    })
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Inode> {
    None
}
