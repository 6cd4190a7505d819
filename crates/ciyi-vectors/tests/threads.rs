//! Queries from several threads that share one pool.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use ciyi_base::{Job, Slot};
use ciyi_text::Unit;
use ciyi_vectors::{Model, Origin, Vectors};

/// Only a deadlock takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[test]
fn first_pinyin_queries_at_once_all_finish() {
    let dir = tempfile::tempdir().unwrap();
    let slot = Slot::new(dir.path().into(), 1, "model", "");
    let mut words: Vec<String> = ('一'..).take(3000).map(|c| format!("{c}们")).collect();
    words.push("啤酒".into());
    let vectors = Vectors {
        rows: vec![1.0; words.len()],
        words,
        dim: 1,
        ..Vectors::default()
    };
    let origin = Origin::Imported {
        file: String::new(),
    };
    let draft = slot.begin(&Job::default()).unwrap();
    vectors.save(draft, "m", Unit::Word, origin).unwrap();

    let (sender, finished) = mpsc::channel();
    thread::spawn(move || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4);
        let pool = pool.build().unwrap();
        for _ in 0..40 {
            let model = Model::open(&slot).unwrap();
            let query = || assert!(model.homophones("pijiu").eq([3000]));
            thread::scope(|scope| {
                for _ in 0..6 {
                    scope.spawn(|| pool.install(query));
                    // The later ones arrive once the first has shared out its work.
                    thread::sleep(Duration::from_millis(1));
                }
            });
        }
        sender.send(()).unwrap();
    });
    finished.recv_timeout(PATIENCE).unwrap();
}
