//! The `ciyi` command, run as a user runs it. One binary for all topics, since linking is slow.

mod blend;
mod corpus;
mod define;
mod embed;
mod faults;
mod files;
mod formats;
mod import;
mod near;
mod review;
mod segment;
mod serve;
mod stored;
mod support;
mod train;
mod vectors;
mod wordnet;
mod workspace;
