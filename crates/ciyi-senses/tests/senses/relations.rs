//! Ranking, suggesting and scoring links.

use ciyi_base::Job;
use ciyi_senses::{Doubt, Gold, Method, Morphology, NearestSenses, Reviewed, best, paper};

use crate::{Fixture, TABLE, pair, sense};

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

#[test]
fn chosen_pairs_are_ranked_among_themselves() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(TABLE);
    let (_, vectors) = fixture.build(&lexicon);
    let ranker = vectors.ranker();
    let mut all = ranker
        .rank(&lexicon, &vectors, "風琴", "琴", Method::Best)
        .unwrap()
        .pairs;
    all.retain(|pair| pair.hypernym != "qin1");
    let chosen = ["qin3", "qin2"].map(|head| pair(&lexicon, "fengqin", head));
    let ranked = ranker
        .rank_pairs(&lexicon, &vectors, &chosen, Method::Best)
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
    let (_, vectors) = fixture.build(&lexicon);
    let ranker = best::Ranker::built_in();
    let doubts = ranker.doubts(&lexicon, &vectors).unwrap();
    let ranking = ranker
        .rank(&lexicon, &vectors, "小琴", "琴", Method::Best)
        .unwrap();
    let expected = Doubt {
        pair: pair(&lexicon, "xiao", "qin3"),
        probability: ranking.pairs[2].score.unwrap(),
    };
    assert_eq!(doubts, [expected]);
}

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
        let (_, vectors) = fixture.build(&lexicon);
        let links = paper::suggest(
            &vectors,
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
    let vectors = fixture.build(&lexicon).1;
    let links = best::suggest(
        &lexicon,
        &vectors,
        vectors.ranker(),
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
    let sets = Gold::of_wordnet(&lexicon);
    let morphology = Morphology::default();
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
