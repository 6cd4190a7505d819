//! Scoring the methods.

use ciyi_base::Job;
use ciyi_relations::{Gold, LeftOut, LinkEvaluation, Method, Morphology, Profiles, Ranker};
use ciyi_wordnet::Lexicon;

use crate::fixture::{Fixture, exemplified};
use crate::pair;

fn evaluate(lexicon: &Lexicon, profiles: &Profiles, set: Gold) -> LinkEvaluation {
    let morphology = Morphology::default();
    let scores = ciyi_relations::evaluate(lexicon, profiles, &morphology, &[set], &Job::default());
    scores.unwrap().remove(0)
}

#[test]
fn an_evaluation_counts_its_baselines() {
    let fixture = Fixture::new();
    let lexicon = fixture.lexicon(&exemplified());
    let [head_links, _] = Gold::of_wordnet(&lexicon);
    let scores = evaluate(&lexicon, &fixture.profiles(&lexicon), head_links);
    let [nouns, verbs, overall] = &scores.columns[..] else {
        panic!("three columns")
    };
    assert_eq!((nouns.n, verbs.n, overall.n), (1, 0, 1));
    assert!((overall.random.unwrap().value - 1.0 / 3.0).abs() < 1e-9);
    assert_eq!(overall.first_sense.unwrap().value, 1.0);
}

#[test]
fn a_right_pair_counts_in_the_tops_that_reach_its_rank() {
    let fixture = Fixture::new();
    let mut table = String::from("id,lemma,pos,definition,examples\nword,風琴,Na,樂器,買<風琴>\n");
    for (number, verb) in "買搬學起張吹彈奏演撥弄在".chars().enumerate() {
        table += &format!("qin{number},琴,Na,{verb},{verb}<琴>\n");
    }
    let lexicon = fixture.lexicon(&table);
    let profiles = fixture.profiles(&lexicon);
    for method in [Method::Paper, Method::Best] {
        // With no links to learn from, each fold's ranker is the built-in one.
        let ranking = Ranker::built_in().rank(&lexicon, &profiles, "風琴", "琴", method);
        let ranked = ranking.unwrap().pairs;
        for (misses, expected) in [
            (0, [1.0, 1.0, 1.0]),
            (1, [0.0, 1.0, 1.0]),
            (4, [0.0, 1.0, 1.0]),
            (5, [0.0, 0.0, 1.0]),
            (9, [0.0, 0.0, 1.0]),
            (10, [0.0, 0.0, 0.0]),
        ] {
            let right = pair(&lexicon, "word", &ranked[misses].hypernym);
            let gold = Gold::of_judgements(&lexicon, "", [(right, true)].into_iter());
            let scores = evaluate(&lexicon, &profiles, gold);
            let overall = &scores.columns[2];
            let score = match method {
                Method::Paper => overall.paper,
                Method::Best => overall.best,
            };
            let tops = [score.top1, score.top5, score.top10].map(|top| top.unwrap().value);
            assert_eq!(tops, expected, "{method:?} after {misses} misses");
        }
    }
}

#[test]
fn no_model_is_scored_on_a_word_that_it_was_fitted_on() {
    let fixture = Fixture::new();
    // The labels have 米酒 and 樂器 as kinds of their heads, 上山 as none, and no other of these.
    let lexicon = fixture.lexicon(
        "id,lemma,pos,definition,hypernym
wine,酒,Na,飲料,
tool,器,Na,用具,
hill,山,Na,高地,
kind,米酒,Na,一種酒,
simplified,乐器,Na,一種器,
no_kind,上山,VA,登高,
linked,梅酒,Na,一種酒,wine
new_kind,果酒,Na,一種酒,
new_no_kind,戒酒,VA,不再喝,
",
    );
    let judged = [
        ("kind", "wine", true),
        ("simplified", "tool", true),
        ("no_kind", "hill", false),
        ("linked", "wine", true),
        ("new_kind", "wine", true),
        ("new_no_kind", "wine", false),
    ];
    let judged = judged.map(|(word, head, is_right)| (pair(&lexicon, word, head), is_right));
    let gold = Gold::of_judgements(&lexicon, "", judged.into_iter());
    let scores = evaluate(&lexicon, &fixture.profiles(&lexicon), gold);
    let expected = LeftOut {
        ranker: 2,
        confidence: Some(4),
    };
    assert_eq!(scores.left_out, expected);
    assert_eq!(scores.columns[2].n, 2);
    let offered = scores.all_offered.unwrap();
    assert_eq!(offered.n, 2);
    assert_eq!(offered.right.unwrap().value, 0.5);
}
