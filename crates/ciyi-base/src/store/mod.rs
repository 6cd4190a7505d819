//! Things that can be rebuilt, stored as generations.
//!
//! A slot is a folder with `current.json`, which names the generation folder in use. A writer
//! fills a new folder under a lock and then replaces `current.json` by one rename, so a reader
//! sees the old thing or the new one and never waits.

mod draft;
mod slot;
mod transaction;

pub use draft::Draft;
pub use slot::{Generation, Manifest, Slot};
pub use transaction::Transaction;
