//! Locks on files, by which commands take turns.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use crate::{IoContext, Job, Result, Steps};

/// Locks an open file until it is closed. While another command has it, the job shows `label`.
pub fn wait_for_lock(file: &File, path: &Path, label: &str, job: &Job) -> Result<()> {
    let mut waiting = None;
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {}
            result => return result.at(path),
        }
        let stage = waiting.get_or_insert_with(|| job.stage(label, Steps::Unknown));
        stage.advance(0)?;
        std::thread::sleep(Duration::from_millis(50));
    }
}
