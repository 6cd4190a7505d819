use std::fs;
use std::path::Path;

use ciyi_base::{Output, Result};
use tempfile::tempdir;

use crate::{assert_fails, names};

fn begin(path: &Path, force: bool) -> Result<Output> {
    let mut output = Output::create(path, force)?;
    output.put(b"new")?;
    output.flush()?;
    Ok(output)
}

#[test]
fn a_file_changes_only_when_finished() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("out");
    drop(begin(&path, false).unwrap());
    assert!(names(dir.path()).is_empty());

    fs::write(&path, "old").unwrap();
    let output = begin(&path, true).unwrap();
    assert_fails(begin(&path, true), "another command is writing");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    output.finish().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(names(dir.path()), ["out"]);
}

#[test]
fn only_an_empty_file_is_replaced_without_force() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("out");
    fs::write(&path, "").unwrap();
    begin(&path, false).unwrap().finish().unwrap();
    assert_fails(begin(&path, false), "--force");
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn what_a_killed_writer_left_is_taken_over() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("out");
    fs::write(dir.path().join(".out.partial"), "longer than the new text").unwrap();
    begin(&path, false).unwrap().finish().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(names(dir.path()), ["out"]);
}
