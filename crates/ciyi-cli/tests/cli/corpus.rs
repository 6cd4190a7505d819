//! What the stored corpus gives: new words, the concordance, and with a wordnet, senses.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{SMALL, Sandbox, TOPICS, column, corpus};
use crate::wordnet::built;

#[test]
fn a_word_that_the_dictionary_lacks_is_learned_from_its_varied_contexts() {
    let (sandbox, words) = (Sandbox::new(), TOPICS.as_flattened());
    let varied = (0..24).map(|n| format!("{}熵焓{}，{n}\n", words[n % 12], words[n * 5 % 12]));
    let one_story = (0..24).map(|n| format!("啤酒氩氪咖啡，{n}\n"));
    let apart = "熵 焓\n";
    sandbox.write(
        "corpus.txt",
        corpus() + apart + &varied.chain(one_story).collect::<String>(),
    );
    let train = format!("train corpus.txt --unit word --min-count 1 {SMALL}");
    assert_eq!(sandbox.ok("segment corpus.txt").matches("熵焓").count(), 0);
    assert_eq!(sandbox.json(&train)["learned_words"], json!(["熵焓"]));
    assert_eq!(
        ["熵焓", "熵"].map(|word| sandbox.json(&format!("concordance {word}"))["count"].clone()),
        [24, 1]
    );
    assert_eq!(
        sandbox.json(&format!("{train} --no-new-words"))["learned_words"],
        json!([])
    );
}

#[test]
fn pages_give_every_line_once_as_it_was_written() {
    let sandbox = Sandbox::new();
    let sentences: Vec<_> = (0..50)
        .map(|n| format!("第{n}家書店，Ｂook store 開門。"))
        .collect();
    let filler = corpus().replace(' ', "");
    let filler: Vec<_> = filler.lines().take(20).collect();
    let paragraph = |(n, sentence)| format!("{n}前一句。{sentence}後一句。{}\n", filler.concat());
    sandbox.write(
        "corpus.txt",
        sentences
            .iter()
            .enumerate()
            .map(paragraph)
            .collect::<String>(),
    );
    sandbox.ok(&format!("train corpus.txt --unit word --epochs 1 {SMALL}"));
    let whole = |line: &Value| {
        ["left", "word", "right"]
            .map(|part| line[part].as_str().unwrap())
            .concat()
    };
    let page = |page| {
        sandbox.json(&format!("concordance 书店 -n 7 --page {page}"))["lines"]
            .as_array()
            .unwrap()
            .clone()
    };
    let lines: Vec<_> = (1..=9).flat_map(page).map(|line| whole(&line)).collect();
    assert_eq!(lines.len(), 50);
    assert_eq!(BTreeSet::from_iter(&lines), BTreeSet::from_iter(&sentences));
    assert_ne!(lines[..7], sentences[..7]);

    let collocates = &sandbox.json("concordance 書店")["collocates"];
    assert_eq!(
        collocates[0],
        json!({"word": "BOOK", "count": 50, "log_dice": 14.0})
    );
    assert!(!column(collocates, "word").contains(&json!("啤酒")));
    sandbox.fails("concordance 银行", &["does not have"]);
}

#[test]
fn tagging_keeps_lines_and_offsets_in_either_script() {
    let sandbox = built();
    sandbox.write("in.txt", "𠮷她从小学<琴>，<茶>。\n\n這架鋼琴很重，木。\n");
    let lines = sandbox.json_lines("senses tag in.txt");
    let fields = |line: usize, key| column(&lines[line], key);
    assert_eq!(
        (fields(0, "start"), fields(0, "end")),
        (vec![json!(6), json!(10)], vec![json!(7), json!(11)])
    );
    assert_eq!(fields(0, "sense"), [json!("01"), json!(null)]);
    assert_eq!(column(&lines[0][0]["runners_up"], "sense"), ["02"]);
    assert_eq!(lines[1], json!([]));
    assert_eq!(fields(2, "sense"), ["04", "05"]);
    sandbox.write("in.txt", "<琴>\n空<>的\n");
    sandbox.fails("senses tag in.txt", &["line 2", "empty"]);
}

#[test]
fn discover_lists_missing_words_and_places_them() {
    let sandbox = built();
    sandbox.write(
        "corpus.txt",
        (0..8)
            .map(|n| format!("{n}：北京的三个人这是弹钢琴，他在敲风琴，钢琴很重。\n"))
            .collect::<String>(),
    );
    sandbox.ok(&format!("train corpus.txt --unit word {SMALL}"));
    let words = |flags| {
        column(
            &sandbox.json_lines(&format!("discover --list {flags}")),
            "word",
        )
    };
    assert!(words("").contains(&json!("风琴")));
    assert!(
        !["北京", "钢琴", "这是", "三个"]
            .iter()
            .any(|word| words("").contains(&json!(word)))
    );
    assert_eq!(words("--names"), ["北京"]);
    let found = &sandbox.json_lines("discover 风琴")[0];
    assert_eq!(found["lemma"], "風琴");
    assert!(
        found["senses"][0]["examples"][0]
            .as_str()
            .unwrap()
            .contains("<风琴>")
    );
    assert_eq!(
        column(&found["senses"][0]["hypernyms"], "lemma")[..2],
        ["琴", "琴"]
    );
    let groups = sandbox.json_lines("concordance 钢琴 --by-sense");
    assert_eq!(column(&groups, "share"), [1.0]);
}
