//! The rules of review, one example at a time.

mod backup;
mod cards;
mod cycles;
mod queue;
mod sheets;
mod verdicts;
mod workspace;
