//! What a build stores, and how it recovers.

use std::assert_matches;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ciyi_base::{Error, Job, Reporter, Result, Stage, StageReporter, Steps};
use ciyi_bert::Passage;
use ciyi_senses::{BuildReport, SenseVectors};
use ciyi_wordnet::{Sense, SenseIndex};

use crate::fixture::{Fixture, TABLE, sense};

impl Fixture {
    fn embed(&self, text: &str, word: &str) -> Vec<f32> {
        let spans = text
            .match_indices(word)
            .map(|(at, _)| at..at + word.len())
            .collect();
        self.encoder
            .embed(&[Passage { text, spans }], &Stage::default())
            .unwrap()
    }

    fn shards(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.slot.dir().join("contexts")).unwrap();
        files.map(|file| file.unwrap().path()).collect()
    }
}

fn assert_close(stored: Result<Option<Vec<f32>>>, expected: &[f32]) {
    let stored = stored.unwrap().unwrap();
    assert_eq!(stored.len(), expected.len());
    assert!(
        stored
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 0.005)
    );
}

#[test]
fn a_sense_vector_is_the_mean_of_its_examples() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(&format!("{TABLE}x,琴,Na,樂器,<\u{200b}>無 | 買<琴>\n"));
    let (report, vectors) = fixture.build(&lexicon);
    let expected = BuildReport {
        senses: 12,
        senses_with_vector: 11,
        examples: 12,
        encoded: 32,
        reused: 0,
    };
    assert_eq!(report, expected);
    let a = fixture.embed("買琴", "琴");
    let b = fixture.embed("搬琴上樓", "琴");
    let mean: Vec<_> = a.iter().zip(&b).map(|(a, b)| (a + b) / 2.0).collect();
    assert_close(vectors.sense(SenseIndex::new(0)), &mean);
    assert_close(vectors.sense(SenseIndex::new(11)), &a);
    assert_close(
        vectors.example(&lexicon[SenseIndex::new(0)].examples[1]),
        &b,
    );
    assert_close(
        vectors.definition(SenseIndex::new(0)),
        &fixture.embed("琴：樂器", "樂器"),
    );
    assert_close(
        vectors.lemma_in_definition(SenseIndex::new(0)),
        &fixture.embed("琴：樂器", "琴"),
    );
    assert_eq!(vectors.sense(SenseIndex::new(2)).unwrap(), None);
    assert_eq!(vectors.definition(SenseIndex::new(2)).unwrap(), None);
    assert_eq!(
        vectors
            .example(&lexicon[SenseIndex::new(11)].examples[0])
            .unwrap(),
        None
    );
}

#[test]
fn a_changed_wordnet_is_stale_until_its_changes_are_encoded() {
    let fixture = Fixture::new();
    let old = fixture.lexicon(TABLE);
    let (_, reader) = fixture.build(&old);
    let new = fixture.lexicon(&TABLE.replace("學<琴>", "他學<琴>"));
    let error = SenseVectors::open(&fixture.slot, &new).err().unwrap();
    assert!(error.to_string().ends_with("run `ciyi senses build`"));

    let (report, vectors) = fixture.build(&new);
    assert_eq!((report.encoded, report.reused), (1, 31));
    assert_close(
        vectors.sense(SenseIndex::new(1)),
        &fixture.embed("他學琴", "琴"),
    );
    assert_eq!(fixture.shards().len(), 2);

    fixture.build(&fixture.lexicon("lemma,definition\n樓,上\n"));
    #[cfg(unix)]
    assert_eq!(fixture.shards().len(), 1);
    assert_close(
        reader.example(&old[SenseIndex::new(1)].examples[0]),
        &fixture.embed("學琴", "琴"),
    );
}

/// Cancels its job as soon as a shard is on disk.
#[derive(Clone)]
struct Interrupter(Arc<OnceLock<Job>>, PathBuf);

impl Reporter for Interrupter {
    fn stage(&self, _: &str, _: Steps) -> Box<dyn StageReporter> {
        Box::new(self.clone())
    }

    fn warn(&self, _: &str) {}
}

impl StageReporter for Interrupter {
    fn advance(&self, _: u64) {
        if fs::read_dir(&self.1).unwrap().next().is_some() {
            self.0.get().unwrap().cancel();
        }
    }
}

#[test]
fn an_interrupted_build_resumes() {
    let fixture = Fixture::new();
    let rows: String = (0..1010).map(|n| format!("琴,{n}\n")).collect();
    let lexicon = fixture.lexicon(&format!("lemma,definition\n{rows}"));
    let interrupter = Interrupter(Arc::default(), fixture.slot.dir().join("contexts"));
    let job = interrupter.0.get_or_init(|| Job::new(interrupter.clone()));
    let stopped = fixture.try_build(&lexicon, job);
    assert_matches!(stopped, Err(Error::Cancelled));
    assert!(SenseVectors::open(&fixture.slot, &lexicon).is_err());

    let (report, vectors) = fixture.build(&lexicon);
    assert_eq!((report.encoded, report.reused), (20, 2000));
    assert_close(
        vectors.definition(SenseIndex::new(999)),
        &fixture.embed("琴：999", "999"),
    );
}

#[test]
fn a_damaged_shard_is_encoded_again() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(TABLE);
    fixture.build(&lexicon);
    let shard = &fixture.shards()[0];
    let sound = fs::read(shard).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped[..], &sound[..sound.len() / 2], &[]] {
        fs::write(shard, damaged).unwrap();
        assert_eq!(fixture.build(&lexicon).0.encoded, 32);
        assert!(fs::read(shard).unwrap() == sound);
    }
}

#[test]
fn an_added_sense_keeps_its_vector_when_others_come_and_go() {
    let fixture = Fixture::new();
    let with_senses = |ids: &[&str]| {
        let mut lexicon = fixture.lexicon(TABLE);
        for &id in ids {
            lexicon.define(Sense {
                id: id.into(),
                lemma: "琴".into(),
                definition: id.into(),
                ..Sense::default()
            });
        }
        lexicon
    };
    fixture.build(&with_senses(&["樂器", "技藝"]));
    let lexicon = with_senses(&["技藝", "氣流"]);
    let vectors = SenseVectors::open(&fixture.slot, &lexicon).unwrap();
    let definition = |id| vectors.definition(sense(&lexicon, id));
    assert_close(definition("技藝"), &fixture.embed("琴：技藝", "技藝"));
    assert_eq!(definition("氣流").unwrap(), None);
}
