//! Ranking and suggesting links.

use ciyi_relations::{Doubt, Method, Morphology, Ranker, Reviewed, best, paper};

use crate::fixture::{Fixture, TABLE, exemplified};
use crate::pair;

#[test]
fn ranks_sense_pairs_by_distance() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(TABLE);
    let profiles = fixture.profiles(&lexicon);
    let rank = |word, head| {
        let ranking = Ranker::built_in().rank(&lexicon, &profiles, word, head, Method::Paper);
        ranking.map(|ranking| ranking.pairs)
    };
    let pairs = rank("風琴", "琴").unwrap();
    assert!(pairs[0].score > pairs[1].score);
    assert_eq!((&*pairs[2].hypernym, pairs[2].score), ("qin3", None));
    let vector = |id| {
        profiles
            .vectors()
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

#[test]
fn chosen_pairs_are_ranked_among_themselves() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(TABLE);
    let profiles = fixture.profiles(&lexicon);
    let ranker = Ranker::fit(&lexicon, &profiles).unwrap();
    let mut all = ranker
        .rank(&lexicon, &profiles, "風琴", "琴", Method::Best)
        .unwrap()
        .pairs;
    all.retain(|pair| pair.hypernym != "qin1");
    let chosen = ["qin3", "qin2"].map(|head| pair(&lexicon, "fengqin", head));
    let ranked = ranker
        .rank_pairs(&lexicon, &profiles, &chosen, Method::Best)
        .unwrap();
    assert!(
        ranked
            .iter()
            .map(|pair| &pair.hypernym)
            .eq(all.iter().map(|pair| &pair.hypernym))
    );
    let total: f32 = ranked.iter().filter_map(|pair| pair.score).sum();
    assert!((total - 1.0).abs() < 1e-5);
}

#[test]
fn a_link_to_an_unlikely_sense_is_doubted() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(&format!("{TABLE}xiao,小琴,Na,小樂器,買<小琴>,qin3\n"));
    let profiles = fixture.profiles(&lexicon);
    let ranker = Ranker::built_in();
    let doubts = ranker.doubts(&lexicon, &profiles).unwrap();
    let ranking = ranker
        .rank(&lexicon, &profiles, "小琴", "琴", Method::Best)
        .unwrap();
    let expected = Doubt {
        pair: pair(&lexicon, "xiao", "qin3"),
        probability: ranking.pairs[2].score.unwrap(),
    };
    assert_eq!(doubts, [expected]);
}

#[test]
fn the_papers_candidates_are_unlinked_words_of_two_nouns_or_two_verbs() {
    let fixture = Fixture::new();
    let found = |table: &str| {
        let lexicon = fixture.lexicon(table);
        let profiles = fixture.profiles(&lexicon);
        let links = paper::suggest(
            profiles.vectors(),
            &Morphology::default(),
            &Reviewed::nothing(&lexicon),
        )
        .unwrap();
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
    let profiles = fixture.profiles(&lexicon);
    let links = best::suggest(
        &lexicon,
        &profiles,
        &Ranker::fit(&lexicon, &profiles).unwrap(),
        &Morphology::default(),
        &Reviewed::nothing(&lexicon),
    )
    .unwrap()
    .open;
    let found: Vec<_> = links
        .iter()
        .map(|link| (&*link.hyponym, &*link.hypernym))
        .collect();
    assert_eq!(found, [("open", "qin")]);
    assert!(links[0].confidence.is_some_and(|c| c > 0.0 && c < 1.0));
}
