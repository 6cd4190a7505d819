//! A miniature lexicon and a tiny encoder. The tests of `ciyi-relations` use this file too.

use std::fs;

use ciyi_base::{Job, Result, Slot};
use ciyi_bert::{Encoder, Precision};
use ciyi_senses::{BuildReport, SenseVectors};
use ciyi_wordnet::{Lexicon, SenseIndex};
use tempfile::TempDir;

pub const TABLE: &str = "id,lemma,pos,definition,examples,hypernym
qin1,琴,Na,樂器,買<琴> | 搬<琴>上樓
qin2,琴,Na,技藝,學<琴>
qin3,琴,VA,,
feng,風,Na,氣流,起<風>了
kou,口,Na,嘴,張<口>
tan,彈,VC,撥弄,<彈>一曲
zou,奏,VC,演出,<奏>樂
fengqin,風琴,Na,鍵盤樂器,買<風琴>
kouqin,口琴,Na,小樂器,吹<口琴>,qin1
tanqin,彈琴,VA,奏樂,他在<彈琴>
tanzou,彈奏,VC,演奏,他在<彈奏>
";

pub struct Fixture {
    dir: TempDir,
    pub slot: Slot,
    pub encoder: Encoder,
}

impl Fixture {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let model = dir.path().join("model");
        let cache = dir.path().join("cache");
        ciyi_bert::testing::write_tiny_model(&model, &format!("{TABLE}："));
        Self {
            encoder: Encoder::open(&model, Precision::F32, &cache, &Job::default()).unwrap(),
            slot: ciyi_senses::slot(dir.path().join("senses")),
            dir,
        }
    }

    pub fn lexicon(&self, table: &str) -> Lexicon {
        let path = self.dir.path().join("senses.csv");
        fs::write(&path, table).unwrap();
        ciyi_wordnet::import(&path, Default::default(), &Job::default())
            .unwrap()
            .0
    }

    pub fn try_build(&self, lexicon: &Lexicon, job: &Job) -> Result<BuildReport> {
        let draft = self.slot.begin(job)?;
        let built = ciyi_senses::build(&self.slot, &draft, lexicon, &self.encoder, "tiny", job)?;
        let meta = built.vectors.meta().clone();
        drop(built.vectors);
        draft.commit(&meta)?;
        ciyi_senses::remove_unused_shards(&self.slot, job);
        Ok(built.report)
    }

    pub fn build(&self, lexicon: &Lexicon) -> (BuildReport, SenseVectors) {
        let report = self.try_build(lexicon, &Job::default()).unwrap();
        (report, SenseVectors::open(&self.slot, lexicon).unwrap())
    }
}

pub fn sense(lexicon: &Lexicon, id: &str) -> SenseIndex {
    lexicon.index_of(id).unwrap()
}

/// [`TABLE`] with two examples for every sense, as the paper's selection asks.
pub fn exemplified() -> String {
    let row = |(number, line): (usize, &str)| {
        let mut cells: Vec<_> = line.split(',').map(String::from).collect();
        if number > 0 {
            cells[4] = format!("{1}<{0}> | <{0}>{1}了", cells[1], cells[3]);
        }
        cells.join(",") + "\n"
    };
    TABLE.lines().enumerate().map(row).collect()
}
