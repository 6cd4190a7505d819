//! The workspace's lexicons, and which of them a command means.

use ciyi_base::{Result, Slot};
use ciyi_review::Desk;

use crate::Workspace;

impl Workspace {
    pub(crate) fn wordnet_slot(&self) -> Result<Slot> {
        Ok(ciyi_wordnet::slot(self.root().join("wordnet")))
    }

    pub(crate) fn senses_slot(&self) -> Result<Slot> {
        Ok(ciyi_senses::slot(self.root().join("senses")))
    }

    /// The desk at which the lexicon's reviewers work.
    pub fn desk(&self) -> Result<Desk> {
        Ok(Desk::new(self.root(), self.wordnet_slot()?))
    }
}
