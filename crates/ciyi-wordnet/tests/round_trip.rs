//! A lexicon comes back from each format, whatever its ids, text and links.

use std::path::Path;

use ciyi_base::{Job, Output};
use ciyi_wordnet::{Format, Lexicon};
use proptest::prelude::*;

fn import(path: &Path) -> Lexicon {
    ciyi_wordnet::import(path, Default::default(), &Job::default())
        .unwrap()
        .0
}

/// Each sense with its links, in no format's own order.
fn contents(lexicon: &Lexicon) -> Vec<String> {
    let describe = |(index, sense)| {
        let links = lexicon.neighbours(index).iter();
        let mut links: Vec<_> = links
            .map(|&(relation, other)| (relation, &lexicon.senses()[other].id))
            .collect();
        links.sort();
        format!("{sense:?} {links:?}")
    };
    let mut senses: Vec<_> = lexicon.senses().iter().enumerate().map(describe).collect();
    senses.sort();
    senses
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn senses_and_links_come_back(
        prefix in "[0a琴'&\\[.-]{0,3}",
        senses in prop::collection::vec(("[琴茶𠮷]{1,2}", "Na|VC|nom,VC|", "[a义&<>\"',;]{0,6}", 0..8usize, 6..9usize), 1..8),
    ) {
        let dir = tempfile::tempdir().unwrap();
        let mut table = csv::Writer::from_path(dir.path().join("t.csv")).unwrap();
        table.write_record(["id", "lemma", "pos", "definition", "examples", "hypernym", "synonym", "antonym", ""]).unwrap();
        for (number, (lemma, pos, text, target, column)) in senses.iter().enumerate() {
            let mut row = vec![format!("{prefix}{number}"), lemma.clone(), pos.clone(), text.clone(), format!("&<{lemma}>\"")];
            // Links lead to earlier senses, since an image holds one link between any two.
            row.extend((6..10).map(|at| if at == *column && *target < number { format!("{prefix}{target}") } else { String::new() }));
            table.write_record(row).unwrap();
        }
        table.flush().unwrap();
        let lexicon = import(&dir.path().join("t.csv"));
        for path in ["out.xml", "out.pyobj"].map(|name| dir.path().join(name)) {
            lexicon.export(&[], Format::of(&path).unwrap(), Output::create(&path, false).unwrap()).unwrap();
            prop_assert_eq!(contents(&import(&path)), contents(&lexicon));
        }
    }
}
