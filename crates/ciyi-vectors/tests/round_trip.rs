//! What is exported can be imported again, whatever its words and numbers.

use ciyi_base::{Job, Slot, Stage};
use ciyi_text::Unit;
use ciyi_vectors::{ExportFormat, Model, Origin, Vectors};
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn both_formats_come_back(
        words in prop::collection::btree_set("[茶𠮷a1#\"\u{3000}+-]{1,3}( [酒B]{1,2})?", 1..6),
        dim in 1..40usize,
        numbers in prop::collection::vec(prop_oneof![-2.0f32..2.0, -1e-30f32..1e-30, Just(0.0)], 200),
    ) {
        let (dir, job) = (tempfile::tempdir().unwrap(), Job::default());
        let (slot, path) = (Slot::new(dir.path().into(), 1, "model", ""), dir.path().join("out"));
        let rows = numbers[..words.len() * dim].into();
        let vectors = Vectors { words: Vec::from_iter(words), dim, rows, ..Vectors::default() };
        let origin = Origin::Imported { file: String::new() };
        vectors.save(slot.begin(&job).unwrap(), "m", Unit::Word, origin).unwrap();
        for format in [ExportFormat::Text, ExportFormat::Binary] {
            let mut file = Vec::new();
            let write = |bytes: &[u8]| {
                file.extend_from_slice(bytes);
                Ok(())
            };
            Model::open(&slot).unwrap().export(format, &Stage::default(), write).unwrap();
            std::fs::write(&path, file).unwrap();
            let back = Vectors::read(&path, Default::default(), &job).unwrap();
            prop_assert_eq!((&back.words, &back.rows), (&vectors.words, &vectors.rows));
        }
    }
}
