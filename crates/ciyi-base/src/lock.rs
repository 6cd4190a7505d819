//! Locks on files, by which commands take turns.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::{IoContext, Job, Result, Steps};

/// A blocking lock could not be cancelled, so the waiter asks again and again. Each pause is this
/// share of the wait so far: a verdict is not held up, and a wait of minutes costs next to nothing.
const PAUSE_SHARE: f32 = 0.03;
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

const NO_LOCKS: &str = "this file system cannot lock files; keep the workspace (--workspace) and \
                        downloaded models (HF_HUB_CACHE) on one that can, such as a local disk";

/// Locks an open file until it is closed. While another command has it, the job shows `label`.
pub fn wait_for_lock(file: &File, path: &Path, label: &str, job: &Job) -> Result<()> {
    let start = Instant::now();
    let mut waiting = None;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) => {}
            // Each kind of file system has its own error for this.
            Err(TryLockError::Error(_)) => {
                return Err(io::Error::new(io::ErrorKind::Unsupported, NO_LOCKS)).at(path);
            }
        }
        let stage = waiting.get_or_insert_with(|| job.stage(label, Steps::Unknown));
        stage.advance(0)?;
        let pause = start.elapsed().mul_f32(PAUSE_SHARE);
        std::thread::sleep(pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}
