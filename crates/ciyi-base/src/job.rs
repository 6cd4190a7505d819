//! Progress, warnings and cancellation, without saying how they are shown.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// How much work a stage has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steps {
    /// So many bytes.
    Bytes(u64),
    /// So many tokens, sentences or other items.
    Items(u64),
    /// An amount that cannot be known beforehand.
    Unknown,
}

/// A front end's way of showing what a job is doing.
pub trait Reporter: Send + Sync {
    /// A stage begins. It ends when the returned value is dropped.
    fn stage(&self, label: &str, steps: Steps) -> Box<dyn StageReporter>;
    /// Something that the user should know, which does not stop the job.
    fn warn(&self, message: &str);
}

/// A front end's view of one stage.
pub trait StageReporter: Send + Sync {
    /// So many more steps are done.
    fn advance(&self, steps: u64);
}

/// The handle through which long work reports and is stopped. The default one is silent.
#[derive(Clone, Default)]
pub struct Job {
    reporter: Option<Arc<dyn Reporter>>,
    cancelled: Arc<AtomicBool>,
}

impl Job {
    /// A job that reports to `reporter`.
    pub fn new(reporter: impl Reporter + 'static) -> Self {
        Self {
            reporter: Some(Arc::new(reporter)),
            cancelled: Arc::default(),
        }
    }

    /// Asks the work to stop at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails if the job has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Tells the user something that does not stop the job.
    pub fn warn(&self, message: impl AsRef<str>) {
        if let Some(reporter) = &self.reporter {
            reporter.warn(message.as_ref());
        }
    }

    /// A stage that shows nothing, and still stops when the job is cancelled.
    pub fn silent_stage(&self) -> Stage {
        Stage {
            job: self.clone(),
            reporter: None,
        }
    }

    /// Begins a stage, which lasts until the result is dropped.
    pub fn stage(&self, label: &str, steps: Steps) -> Stage {
        Stage {
            job: self.clone(),
            reporter: self.reporter.as_ref().map(|r| r.stage(label, steps)),
        }
    }
}

/// One stretch of a job, with its own progress. The default one is silent.
#[derive(Default)]
pub struct Stage {
    job: Job,
    reporter: Option<Box<dyn StageReporter>>,
}

impl Stage {
    /// Records progress, and fails if the job has been cancelled.
    pub fn advance(&self, steps: u64) -> Result<()> {
        if let Some(reporter) = &self.reporter {
            reporter.advance(steps);
        }
        self.job.check()
    }
}
