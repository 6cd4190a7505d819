//! Building and using the vectors of a miniature lexicon, with a tiny encoder.

mod relations;
mod reviews;
mod vectors;

use std::fs;
use std::path::PathBuf;

use ciyi_base::{Job, Slot, Stage};
use ciyi_bert::{Encoder, Passage, Precision};
use ciyi_senses::{BuildReport, SenseVectors};
use ciyi_wordnet::{Lexicon, SenseIndex, SensePair};
use tempfile::TempDir;

const TABLE: &str = "id,lemma,pos,definition,examples,hypernym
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

struct Fixture {
    dir: TempDir,
    slot: Slot,
    encoder: Encoder,
}

impl Fixture {
    fn new() -> Self {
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

    fn lexicon(&self, table: &str) -> Lexicon {
        let path = self.dir.path().join("senses.csv");
        fs::write(&path, table).unwrap();
        ciyi_wordnet::import(&path, Default::default(), &Job::default())
            .unwrap()
            .0
    }

    fn build(&self, lexicon: &Lexicon) -> (BuildReport, SenseVectors) {
        let report =
            ciyi_senses::build(&self.slot, lexicon, &self.encoder, "tiny", &Job::default());
        (
            report.unwrap(),
            SenseVectors::open(&self.slot, lexicon).unwrap(),
        )
    }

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

fn sense(lexicon: &Lexicon, id: &str) -> SenseIndex {
    lexicon.index_of(id).unwrap()
}

fn pair(lexicon: &Lexicon, source: &str, target: &str) -> SensePair {
    SensePair::new(sense(lexicon, source), sense(lexicon, target))
}
