//! The pages. `maud` escapes every value that it is given.

mod answer;
mod explore;
mod layout;
mod lexicon;
pub(crate) mod review;
mod search;
mod senses;
mod sentences;
pub(crate) mod tag;
pub(crate) mod trouble;
mod welcome;

pub(crate) use answer::Answer;
pub(crate) use explore::explore;
