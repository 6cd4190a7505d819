//! The nearest senses, and the study.

use ciyi_base::Job;
use ciyi_senses::NearestSenses;

use crate::fixture::{Fixture, TABLE, exemplified, sense};

#[test]
fn the_nearest_senses_are_one_for_each_other_lemma() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(TABLE);
    let nearest = NearestSenses::new(&lexicon, &fixture.build(&lexicon).1).unwrap();
    let without_examples = sense(&lexicon, "qin3");
    let found = nearest.nearest(&lexicon, &[without_examples, sense(&lexicon, "feng")], 20);
    assert_eq!(found[0], []);
    let mut lemmas: Vec<_> = found[1].iter().map(|&near| &*lexicon[near].lemma).collect();
    let mut others: Vec<_> = lexicon.lemmas().filter(|&lemma| lemma != "風").collect();
    lemmas.sort_unstable();
    others.sort_unstable();
    assert_eq!(lemmas, others);
}

#[test]
fn the_nearest_sense_is_the_one_that_is_used_alike() {
    let fixture = Fixture::new();
    // Only the second sense of 箏 has the example of 口.
    let rows = "zheng1,箏,Na,樂器,買<琴>了\nzheng2,箏,Na,嘴,張<口>\n";
    let lexicon = fixture.lexicon(&format!("{TABLE}{rows}"));
    let nearest = NearestSenses::new(&lexicon, &fixture.build(&lexicon).1).unwrap();
    let [mouth, twin] = ["kou", "zheng2"].map(|id| sense(&lexicon, id));
    assert_eq!(
        nearest.nearest(&lexicon, &[mouth, twin], 1),
        [[twin], [mouth]]
    );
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
