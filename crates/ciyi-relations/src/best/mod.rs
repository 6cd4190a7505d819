//! The learned method: a linear ranker over a word's sense pairs, and a logistic model of whether
//! a sense's best pair is right at all.

mod calibration;
pub(crate) mod confidence;
mod doubts;
pub(crate) mod features;
mod fit;
mod ranker;
mod stored;
mod suggest;

pub use doubts::Doubt;
pub use ranker::Ranker;
pub use stored::StoredRanker;
pub use suggest::{Suggestions, suggest};
