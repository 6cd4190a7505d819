//! Building and using the vectors of a miniature lexicon, with a tiny encoder.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ciyi_base::{Error, Job, Reporter, Result, Slot, Stage, StageReporter, Steps};
use ciyi_bert::{Encoder, Passage, Precision};
use ciyi_senses::{BuildReport, Gold, Method, Morphology, SenseVectors, best, paper};
use ciyi_wordnet::Lexicon;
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
        let (model, cache) = (dir.path().join("model"), dir.path().join("cache"));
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
    let (a, b) = (fixture.embed("買琴", "琴"), fixture.embed("搬琴上樓", "琴"));
    let mean: Vec<_> = a.iter().zip(&b).map(|(a, b)| (a + b) / 2.0).collect();
    assert_close(vectors.sense(0), &mean);
    assert_close(vectors.sense(11), &a);
    assert_close(vectors.example(&lexicon.senses()[0].examples[1]), &b);
    assert_close(vectors.definition(0), &fixture.embed("琴：樂器", "樂器"));
    assert_close(
        vectors.lemma_in_definition(0),
        &fixture.embed("琴：樂器", "琴"),
    );
    assert_eq!(vectors.sense(2).unwrap(), None);
    assert_eq!(vectors.definition(2).unwrap(), None);
    assert_eq!(
        vectors.example(&lexicon.senses()[11].examples[0]).unwrap(),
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
    assert_close(vectors.sense(1), &fixture.embed("他學琴", "琴"));
    assert_eq!(fixture.shards().len(), 2);

    fixture.build(&fixture.lexicon("lemma,definition\n樓,上\n"));
    #[cfg(unix)]
    assert_eq!(fixture.shards().len(), 1);
    assert_close(
        reader.example(&old.senses()[1].examples[0]),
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
    let stopped = ciyi_senses::build(&fixture.slot, &lexicon, &fixture.encoder, "tiny", job);
    assert!(matches!(stopped, Err(Error::Cancelled)));
    assert!(SenseVectors::open(&fixture.slot, &lexicon).is_err());

    let (report, vectors) = fixture.build(&lexicon);
    assert_eq!((report.encoded, report.reused), (20, 2000));
    assert_close(vectors.definition(999), &fixture.embed("琴：999", "999"));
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
fn ranks_sense_pairs_by_distance() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(TABLE);
    let (_, vectors) = fixture.build(&lexicon);
    let rank = |word, head| {
        let ranking = vectors
            .ranker()
            .rank(&lexicon, &vectors, word, head, Method::Paper);
        ranking.map(|ranking| ranking.pairs)
    };
    let pairs = rank("風琴", "琴").unwrap();
    assert!(pairs[0].score > pairs[1].score);
    assert_eq!((&*pairs[2].hypernym, pairs[2].score), ("qin3", None));
    let vector = |id| {
        vectors
            .sense(lexicon.index_of(id).unwrap())
            .unwrap()
            .unwrap()
    };
    let both = vector("fengqin")
        .into_iter()
        .zip(vector(&pairs[0].hypernym));
    let distance = both.map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
    assert!((pairs[0].score.unwrap() + distance).abs() < 1e-3);
    assert_eq!(rank("风琴", "琴").unwrap(), pairs);
    assert_eq!(rank("琴", "琴").unwrap().len(), 6);
    assert!(rank("鋼琴", "琴").unwrap_err().to_string().contains("鋼琴"));
}

/// [`TABLE`] with two examples for every sense, as the paper's selection asks.
fn exemplified() -> String {
    let row = |(number, line): (usize, &str)| {
        let mut cells: Vec<_> = line.split(',').map(String::from).collect();
        if number > 0 {
            cells[4] = format!("{1}<{0}> | <{0}>{1}了", cells[1], cells[3]);
        }
        cells.join(",") + "\n"
    };
    TABLE.lines().enumerate().map(row).collect()
}

#[test]
fn the_papers_candidates_are_unlinked_words_of_two_nouns_or_two_verbs() {
    let fixture = Fixture::new();
    let found = |table: &str| {
        let lexicon = fixture.lexicon(table);
        let links =
            paper::suggest(&lexicon, &fixture.build(&lexicon).1, &Morphology::default()).unwrap();
        assert!(links.is_sorted_by_key(|link| link.distance));
        let mut found: Vec<_> = links
            .iter()
            .map(|s| format!("{}{}", s.word, s.structure.structure))
            .collect();
        found.sort();
        found
    };
    assert_eq!(found(&exemplified()), ["彈奏VV", "風琴NN"]);
    assert_eq!(found(TABLE), [""; 0]);
}

#[test]
fn no_link_is_offered_that_exists_follows_or_closes_a_cycle() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(
        "id,lemma,pos,definition,examples,hypernym,synonym
qin,琴,Na,樂器,買<琴>,wider,
zi,子,Na,孩子,生<子>,,
open,大風琴,Na,一種琴,,,
linked,口琴,Na,一種琴,吹<口琴>,qin,
follows,小琴,Na,一種琴,吹<小琴>,linked,
wider,樂琴,Na,一種琴,買<樂琴>,,
same,琴琴,Na,一種琴,買<琴琴>,,qin
suffix,琴子,Na,一種子,買<琴子>,,
",
    );
    let vectors = fixture.build(&lexicon).1;
    let links =
        best::suggest(&lexicon, &vectors, vectors.ranker(), &Morphology::default()).unwrap();
    let found: Vec<_> = links
        .iter()
        .map(|link| (&*link.hyponym, &*link.hypernym))
        .collect();
    assert_eq!(found, [("open", "qin")]);
    assert!(links[0].confidence.is_some_and(|c| c > 0.0 && c < 1.0));
}

#[test]
fn the_study_repeats_with_its_seed() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(&format!(
        "{}feng2,風,Na,習俗,民<風> | 學<風>\n",
        exemplified()
    ));
    let vectors = fixture.build(&lexicon).1;
    let study = |seed| ciyi_senses::study(&lexicon, &vectors, seed, &Job::default()).unwrap();
    assert_eq!((study(1).lemmas, study(1).selected_words), (2, 4));
    assert_eq!(study(1), study(1));
    assert_eq!(study(1).actual, study(2).actual);
    assert_ne!(study(1).random, study(2).random);
}

#[test]
fn an_evaluation_counts_its_baselines() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(&exemplified());
    let vectors = fixture.build(&lexicon).1;
    let (sets, morphology) = (Gold::of_wordnet(&lexicon), Morphology::default());
    let scores =
        ciyi_senses::evaluate(&lexicon, &vectors, &morphology, &sets, &Job::default()).unwrap();
    let [nouns, verbs, overall] = &scores[0].columns[..] else {
        panic!("three columns")
    };
    assert_eq!((nouns.n, verbs.n, overall.n), (1, 0, 1));
    assert!((overall.random.unwrap().value - 1.0 / 3.0).abs() < 1e-9);
    assert_eq!(overall.first_sense.unwrap().value, 1.0);
    assert_eq!(overall.best.top5.unwrap().value, 1.0);
}
