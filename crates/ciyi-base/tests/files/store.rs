use std::fs;
use std::path::Path;

use ciyi_base::{Draft, Job, Manifest, Result, Slot, Tensor, TensorWriter};
use tempfile::tempdir;

use crate::{assert_fails, names};

fn slot(dir: &Path, format: u32) -> Slot {
    Slot::new(dir.into(), format, "thing", "ciyi make")
}

fn draft(slot: &Slot, value: u32) -> Draft {
    let draft = slot.begin(&Job::default()).unwrap();
    TensorWriter::default()
        .add("value", &[1], &[value])
        .write(&draft.path("data"))
        .unwrap();
    draft
}

fn load(slot: &Slot) -> Result<Tensor<u32>> {
    slot.open(|generation, _: Manifest<()>| generation.tensors("data")?.get("value"))
}

#[test]
fn readers_see_only_committed_generations() {
    let dir = tempdir().unwrap();
    let slot = slot(dir.path(), 1);
    assert_fails(load(&slot), "no thing yet; run `ciyi make`");
    draft(&slot, 1).commit(&()).unwrap();
    let before = names(dir.path());

    let failed = draft(&slot, 2);
    assert_eq!(*load(&slot).unwrap(), [1]);
    drop(failed);
    assert_eq!(names(dir.path()), before);

    let reader = load(&slot).unwrap();
    draft(&slot, 3).commit(&()).unwrap();
    assert_eq!((reader[0], load(&slot).unwrap()[0]), (1, 3));
}

#[test]
fn old_generations_and_a_killed_writers_are_swept() {
    let dir = tempdir().unwrap();
    let slot = slot(dir.path(), 1);
    draft(&slot, 1).commit(&()).unwrap();
    for folder in ["gen-killed/half", "cache"] {
        fs::create_dir_all(dir.path().join(folder)).unwrap();
    }
    draft(&slot, 2).commit(&()).unwrap();
    let current = slot.current().unwrap().unwrap();
    assert_eq!(
        names(dir.path()),
        ["cache", "current.json", &current, "lock"]
    );
}

#[test]
fn a_second_writer_waits_until_cancelled() {
    let dir = tempdir().unwrap();
    let (slot, job) = (slot(dir.path(), 1), Job::default());
    let first = draft(&slot, 1);
    job.cancel();
    assert_fails(slot.begin(&job), "stopped");
    first.commit(&()).unwrap();
    assert_eq!(*load(&slot).unwrap(), [1]);
}

#[test]
fn a_newer_format_is_neither_read_nor_replaced() {
    let dir = tempdir().unwrap();
    let (old, new) = (slot(dir.path(), 1), slot(dir.path(), 2));
    draft(&new, 2).commit(&()).unwrap();
    assert_fails(load(&old), "newer ciyi");
    assert_fails(old.begin(&Job::default()), "newer ciyi");
    assert_eq!(*load(&new).unwrap(), [2]);
}

#[test]
fn damage_is_named_and_a_rebuild_mends_it() {
    type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;
    let truncate: Damage = |bytes| Some(bytes[..bytes.len() / 2].into());
    let alter: Damage = |bytes| Some([&bytes[..bytes.len() - 1], b"x"].concat());
    let cases: [(&str, Damage, &str); 4] = [
        ("current.json", truncate, "current.json is damaged"),
        ("data", truncate, "data is damaged"),
        (
            "data",
            alter,
            "data is damaged (the checksum of value is wrong)",
        ),
        ("data", |_| None, "data is damaged (the file is missing)"),
    ];
    for (name, damage, message) in cases {
        let dir = tempdir().unwrap();
        let slot = slot(dir.path(), 1);
        let first = draft(&slot, 1);
        let path = match name {
            "data" => first.path(name),
            _ => dir.path().join(name),
        };
        first.commit(&()).unwrap();
        match damage(fs::read(&path).unwrap()) {
            Some(bytes) => fs::write(&path, bytes).unwrap(),
            None => fs::remove_file(&path).unwrap(),
        }
        assert_fails(load(&slot), message);
        assert_fails(load(&slot), "rebuild it with `ciyi make`");
        draft(&slot, 2).commit(&()).unwrap();
        assert_eq!(*load(&slot).unwrap(), [2]);
    }
}
