//! How many models may be downloaded at once.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::access::Role;
use crate::failure::Failure;

/// Each model being sent holds a thread and some megabytes.
const AT_ONCE: usize = 4;

/// Each role has turns of its own, so that none can use up another's.
pub(crate) struct Turns {
    owner: Arc<Semaphore>,
    reviewers: Arc<Semaphore>,
    visitors: Arc<Semaphore>,
}

impl Default for Turns {
    fn default() -> Self {
        let turns = || Arc::new(Semaphore::new(AT_ONCE));
        Self {
            owner: turns(),
            reviewers: turns(),
            visitors: turns(),
        }
    }
}

impl Turns {
    pub fn take(&self, role: &Role) -> Result<OwnedSemaphorePermit, Failure> {
        let turns = match role {
            Role::Owner => &self.owner,
            Role::Reviewer(_) => &self.reviewers,
            Role::Visitor(_) => &self.visitors,
        };
        let turn = turns.clone().try_acquire_owned();
        turn.map_err(|_| Failure::DownloadsBusy)
    }
}
