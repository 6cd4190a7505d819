//! A second copy of the log, as an exported one, which grows with it.
//!
//! It is written after the log, so it never has an event that the log lacks, unless the log has
//! lost one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ciyi_base::{IoContext, Job, Result, wait_for_lock};

use crate::Event;

/// Enough of the file's end to hold its last line, unless that is a very long one.
const TAIL_BYTES: u64 = 4096;

#[derive(Clone, Debug)]
pub(crate) struct Backup {
    path: PathBuf,
}

/// A backup that no other writer has.
pub(crate) struct Locked(File);

/// A backup's last whole event.
struct Tail {
    id: String,
    /// The offset at which its line ends.
    end: u64,
}

impl Backup {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The id of its last event.
    pub fn last_id(&self) -> Result<Option<String>> {
        match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => {
                let tail = tail(&mut file.at(&self.path)?).at(&self.path)?;
                Ok(tail.map(|tail| tail.id))
            }
        }
    }

    /// All that can be read of it.
    pub fn events(&self) -> Result<Vec<Event>> {
        let bytes = fs::read(&self.path).at(&self.path)?;
        let lines = bytes.split(|&byte| byte == b'\n');
        Ok(lines.filter_map(parse).collect())
    }

    /// Waits for other writers.
    pub fn lock(&self) -> Result<Locked> {
        let open = || {
            fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
            let mut options = File::options();
            options.read(true).write(true).create(true).open(&self.path)
        };
        let file = open().at(&self.path)?;
        let label = "Waiting for another reviewer";
        wait_for_lock(&file, &self.path, label, &Job::default())?;
        Ok(Locked(file))
    }
}

impl Locked {
    /// Adds the lines that follow the event with the given id, over any that a crash cut short.
    pub fn extend(
        &mut self,
        lines_after: impl FnOnce(Option<&str>) -> io::Result<Vec<String>>,
    ) -> io::Result<()> {
        let tail = tail(&mut self.0)?;
        let lines = lines_after(tail.as_ref().map(|tail| &*tail.id))?;
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        let end = tail.map_or(0, |tail| tail.end);
        self.0.seek(SeekFrom::Start(end))?;
        self.0.write_all(text.as_bytes())?;
        self.0.set_len(end + text.len() as u64)
    }
}

fn parse(line: &[u8]) -> Option<Event> {
    serde_json::from_slice(line).ok()
}

fn tail(file: &mut File) -> io::Result<Option<Tail>> {
    let near_the_end = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    for start in [near_the_end, 0] {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.read_to_end(&mut bytes)?;
        let mut end = start + bytes.len() as u64;
        for line in bytes.split_inclusive(|&byte| byte == b'\n').rev() {
            if let Some(event) = line.strip_suffix(b"\n").and_then(parse) {
                return Ok(Some(Tail { id: event.id, end }));
            }
            end -= line.len() as u64;
        }
    }
    Ok(None)
}
