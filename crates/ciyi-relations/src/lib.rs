//! Which senses are related, and where does a new word go?
//!
//! [`paper`] links senses as Tseng and Hsieh do, and [`best`] with a learned ranker; [`evaluate`]
//! scores both. A [`Placer`] finds senses and hypernyms for the words that a lexicon lacks.

pub mod best;
mod choice;
mod discover;
mod eval;
mod fitted;
mod folds;
mod gold;
mod links;
mod morphology;
pub mod paper;
mod placement;
mod profile;
mod rank;
mod reviewed;
mod weights;

pub use best::{Doubt, Ranker, StoredRanker, Suggestions};
pub use choice::rival_pairs;
pub use discover::{CandidateSense, Discovery, Hypernym, MissingWord, missing_words};
pub use eval::{
    Accuracy, Column, Confident, LeftOut, LinkEvaluation, MethodScore, Outcome, evaluate,
};
pub use gold::{Gold, GoldPair, read_pairs};
pub use links::{Method, Pair, Ranking, Reason, Suggestion};
pub use morphology::{Classical, Criterion, Morphology, Structure};
pub use placement::Placer;
pub use profile::Profiles;
pub use reviewed::Reviewed;
pub use weights::{BuiltIn, Weights};
