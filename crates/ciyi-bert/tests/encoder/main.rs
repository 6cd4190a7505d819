//! The encoder as its callers see it, on a tiny model.

// A passage with one span is the usual case, not a mistaken `collect`.
#![allow(clippy::single_range_in_vec_init)]

mod cache;
mod folders;
mod reference;
mod vectors;

use std::ops::Range;
use std::path::PathBuf;

use ciyi_base::{Job, Result, Stage};
use ciyi_bert::{Encoder, Passage, Precision};
use tempfile::TempDir;

const CHARACTERS: &str = "天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏";

/// A tiny model and a cache for it.
struct Fixture(TempDir);

impl Fixture {
    fn new() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        ciyi_bert::testing::write_tiny_model(fixture.file(""), CHARACTERS);
        fixture
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("model").join(name)
    }

    fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    fn open(&self, precision: Precision) -> Result<Encoder> {
        Encoder::open(&self.file(""), precision, &self.cache(), &Job::default())
    }

    fn configure(&self, key: &str, value: impl Into<serde_json::Value>) {
        let path = self.file("config.json");
        let mut config: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        config[key] = value.into();
        std::fs::write(path, config.to_string()).unwrap();
    }
}

/// `len` characters of three bytes and one token each.
fn text(len: usize) -> String {
    let characters: Vec<char> = CHARACTERS.chars().collect();
    (0..len)
        .map(|i| characters[(i * i / 7 + i + len) % characters.len()])
        .collect()
}

fn bytes(characters: &Range<usize>) -> Range<usize> {
    3 * characters.start..3 * characters.end
}

fn embed(encoder: &Encoder, text: &str, span: Range<usize>) -> Vec<f32> {
    let passage = Passage {
        text,
        spans: vec![span],
    };
    encoder.embed(&[passage], &Stage::default()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() < tolerance,
            "{found} is not {expected}"
        );
    }
}
