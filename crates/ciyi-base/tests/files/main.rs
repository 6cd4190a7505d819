//! Reading, writing and storing files.

mod input;
mod output;
mod store;

use std::fs;
use std::path::Path;

#[track_caller]
fn assert_fails<T>(result: ciyi_base::Result<T>, part: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(part), "{message}");
}

/// The names in a folder, sorted.
fn names(dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(dir).unwrap().flatten();
    let mut names: Vec<_> = entries
        .map(|e| e.file_name().display().to_string())
        .collect();
    names.sort();
    names
}
