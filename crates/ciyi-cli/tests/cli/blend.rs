//! `vectors blend`, and CBOW.

use crate::support::{SMALL, Sandbox, TOPICS, column, corpus};

fn nearest(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let rows = &sandbox.json(&format!("near {query} -n 4"))["neighbours"];
    let mut words: Vec<_> = column(rows, "word")
        .iter()
        .map(|word| word.as_str().unwrap().into())
        .collect();
    words.sort_by_key(|word| TOPICS.as_flattened().iter().position(|other| other == word));
    words
}

#[test]
fn cbow_finds_the_planted_topics() {
    let sandbox = Sandbox::new();
    sandbox.write("corpus.txt", corpus());
    sandbox.ok(&format!("train corpus.txt --unit word --cbow {SMALL}"));
    assert_eq!(nearest(&sandbox, "火车"), TOPICS[1]);
}

#[test]
fn a_blend_keeps_the_corpus_and_estimates_what_it_lacks() {
    let sandbox = Sandbox::trained();
    ciyi_bert::testing::write_tiny_model(sandbox.path("bert"), &(corpus() + "红"));
    assert_eq!(sandbox.json("vectors blend --model bert")["words"], 12);
    assert_eq!(nearest(&sandbox, "啤酒 -m blend"), TOPICS[0]);
    let (known, new) = (
        sandbox.json("near 啤酒 -m blend"),
        sandbox.json("near 紅啤酒 -m blend"),
    );
    assert_eq!(
        [
            &known["terms"][0]["estimated"],
            &new["terms"][0]["estimated"]
        ],
        [false, true]
    );
    assert_eq!(
        known["neighbours"][0]["count"],
        sandbox.json("near 啤酒")["neighbours"][0]["count"]
    );
    assert!(
        TOPICS[0].contains(&new["neighbours"][0]["word"].as_str().unwrap()),
        "{new}"
    );
    sandbox.fails("near 紅啤酒", &["does not have"]);
}
