//! What is kept between runs, and how it follows the weights.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ciyi_base::Job;
use ciyi_bert::{Encoder, Precision};
use safetensors::SafeTensors;

use crate::Fixture;
use crate::folders::{edit, row};

const WEIGHTS: &str = "model.safetensors";
const LONG_AGO: SystemTime = SystemTime::UNIX_EPOCH;

fn entries(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Without an int8 kernel, no int8 weights are made.
fn has_kernel() -> bool {
    let fixture = Fixture::new();
    row(&fixture, Precision::Int8) != row(&fixture, Precision::F32)
}

impl Fixture {
    fn fingerprint(&self) -> String {
        self.open(Precision::Int8).unwrap().fingerprint().into()
    }

    fn int8_folders(&self) -> Vec<PathBuf> {
        let mut folders = entries(&self.cache());
        folders.retain(|folder| !folder.ends_with("digests"));
        folders
    }

    fn set_modified(&self, time: SystemTime) {
        let file = File::options().write(true).open(self.file(WEIGHTS));
        file.unwrap().set_modified(time).unwrap();
    }

    /// Sets the first weight of one matrix, which is far from the middle that a sample takes.
    fn set_one_weight(&self, value: f32) {
        edit(&self.file(WEIGHTS), |bytes| {
            let (header, metadata) = SafeTensors::read_metadata(bytes).unwrap();
            let matrix = metadata.info("bert.encoder.layer.0.output.dense.weight");
            let start = 8 + header + matrix.unwrap().data_offsets.0;
            bytes[start..][..4].copy_from_slice(&value.to_le_bytes());
        });
    }

    /// Puts a wrong digest in the cache, by which a test can tell whether the file is read again.
    fn falsify_digest(&self) {
        let path = &entries(&self.cache().join("digests"))[0];
        let mut record: serde_json::Value = fs::read_to_string(path).unwrap().parse().unwrap();
        record["digest"] = "0".into();
        fs::write(path, record.to_string()).unwrap();
    }
}

#[test]
fn the_sampled_fingerprint_is_the_one_that_stored_vectors_have() {
    let encoder = Fixture::new().open(Precision::Int8).unwrap();
    assert_eq!(encoder.sampled_fingerprint(), "19d24c1b697da2f0-int8");
}

#[test]
fn one_edited_weight_is_noticed_and_leaves_one_copy() {
    let fixture = Fixture::new();
    fixture.set_modified(LONG_AGO);
    for value in [5.0, -5.0] {
        let old = fixture.open(Precision::Int8).unwrap();
        let old_row = row(&fixture, Precision::Int8);
        fixture.set_one_weight(value);
        let new = fixture.open(Precision::Int8).unwrap();
        assert_eq!(new.sampled_fingerprint(), old.sampled_fingerprint());
        assert_ne!(new.fingerprint(), old.fingerprint());

        let without_history = Fixture::new();
        without_history.set_one_weight(value);
        let new_row = row(&fixture, Precision::Int8);
        assert_ne!(new_row, old_row);
        assert_eq!(new_row, row(&without_history, Precision::Int8));
        assert_eq!(fixture.int8_folders().len(), usize::from(has_kernel()));
    }
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_the_modification_time_is_noticed() {
    let fixture = Fixture::new();
    fixture.set_modified(LONG_AGO);
    let before = fixture.fingerprint();
    // Lets the kernel's clock move on.
    std::thread::sleep(Duration::from_millis(20));
    fixture.set_one_weight(5.0);
    fixture.set_modified(LONG_AGO);
    assert_ne!(fixture.fingerprint(), before);
}

#[test]
fn an_unchanged_file_is_not_read_again() {
    let fixture = Fixture::new();
    fixture.set_modified(LONG_AGO);
    let hashed = fixture.fingerprint();
    assert_eq!(fixture.fingerprint(), hashed);
    fixture.falsify_digest();
    assert_ne!(fixture.fingerprint(), hashed);
}

#[test]
fn a_file_that_was_just_written_is_read_again() {
    let fixture = Fixture::new();
    // Ahead of the clock, so that it stays recent on a slow machine.
    fixture.set_modified(SystemTime::now() + Duration::from_secs(2));
    let hashed = fixture.fingerprint();
    fixture.falsify_digest();
    assert_eq!(fixture.fingerprint(), hashed);
}

#[test]
fn int8_weights_stay_while_a_file_has_their_digest() {
    if !has_kernel() {
        return;
    }
    let fixture = Fixture::new();
    let other = Fixture::new();
    other.set_one_weight(5.0);
    let open = |folder: &Path| {
        Encoder::open(folder, Precision::Int8, &fixture.cache(), &Job::default()).unwrap()
    };
    fs::create_dir_all(fixture.cache().join("19d24c1b697da2f0-int8.v2/gen-1")).unwrap();
    open(&fixture.file(""));
    let [own] = &fixture.int8_folders()[..] else {
        panic!("the folder of an earlier format stays");
    };
    let generation = entries(own);

    open(&other.file(""));
    assert_eq!(fixture.int8_folders().len(), 2);

    drop(other);
    let moved = fixture.cache().with_file_name("moved");
    fs::rename(fixture.file(""), &moved).unwrap();
    open(&moved);
    assert_eq!(fixture.int8_folders().len(), 1);
    assert_eq!(entries(own), generation);
    assert_eq!(entries(&fixture.cache().join("digests")).len(), 1);
}

#[test]
fn a_cache_that_cannot_be_written_changes_no_result() {
    let writable = Fixture::new();
    let fixture = Fixture::new();
    // Unlike permissions, a file in the folder's place stops root too.
    fs::write(fixture.cache(), "").unwrap();
    assert_eq!(fixture.fingerprint(), writable.fingerprint());
    assert_eq!(
        row(&fixture, Precision::Int8),
        row(&writable, Precision::Int8)
    );
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    if !has_kernel() {
        return;
    }
    let fixture = Fixture::new();
    let expected = row(&fixture, Precision::Int8);
    let slot = &fixture.int8_folders()[0];
    let file = || {
        let generation = entries(slot).into_iter().find(|path| path.is_dir());
        generation.unwrap().join("int8.safetensors")
    };

    let first = file();
    assert_eq!(row(&fixture, Precision::Int8), expected);
    assert_eq!(file(), first, "a sound cache is kept");

    let damages: [&dyn Fn(); 5] = [
        &|| edit(&file(), |bytes| bytes[50_000..60_000].fill(0)),
        &|| edit(&file(), |bytes| bytes.truncate(50_000)),
        &|| fs::remove_file(file()).unwrap(),
        &|| edit(&slot.join("current.json"), Vec::clear),
        &|| edit(&entries(&fixture.cache().join("digests"))[0], Vec::clear),
    ];
    for damage in damages {
        damage();
        assert_eq!(row(&fixture, Precision::Int8), expected);
        assert!(file().exists());
    }
}
