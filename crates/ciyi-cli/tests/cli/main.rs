//! The `ciyi` command, run as a user runs it. One binary for all topics, since linking is slow.

mod embed;
mod formats;
mod near;
mod review;
mod segment;
mod serve;
mod support;
mod train;
mod vectors;
mod wordnet;
mod workspace;
