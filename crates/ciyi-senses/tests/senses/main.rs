//! Building and using the vectors of a miniature lexicon, with a tiny encoder.

mod fixture;
mod queries;
mod vectors;
