//! Everything in a workspace that can be rebuilt: what it was made from, and what depends on it.

mod entry;
mod provenance;
mod remove;
pub(crate) mod settings;
mod stale;

pub(crate) use entry::DICTIONARY;
pub use entry::Entry;
pub(crate) use provenance::are_same_contents;
pub use provenance::{Input, Kind, Provenance, Source};
pub use remove::Removed;
pub use stale::Status;
