use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{SMALL, Sandbox, TOPICS, column, corpus};

/// Skips the segmenter, whose dictionary is slow to load in a debug build.
const WORDS: &str = "--unit word --pretokenized --min-count 1";

fn counts(trained: &Value) -> [u64; 3] {
    ["paragraphs", "tokens", "duplicates"].map(|key| trained["corpus"][key].as_u64().unwrap())
}

#[test]
fn all_three_models_find_the_planted_topics() {
    let sandbox = Sandbox::new();
    sandbox.write("corpus.txt", corpus().replace(' ', ""));
    let trained = sandbox.json("train corpus.txt --dim 16 --sample 0 --threads 2");
    assert_eq!(counts(&trained), [300, 3600, 0]);
    assert_eq!(trained["corpus"]["characters"], 7200);
    assert_eq!(column(&trained["models"], "words"), [12, 24, 12]);

    let by_word = TOPICS.map(|topic| ("word", topic.join(" ")));
    let others = [
        ("char", "啤 酒 咖 啡 牛 奶 果 汁".into()),
        ("pinyin", "pi2jiu3 ka1fei1 niu2nai3 guo3zhi1".into()),
    ];
    for (model, topic) in by_word.into_iter().chain(others) {
        let topic: Vec<_> = topic.split(' ').collect();
        let near = sandbox.json(&format!("near {} -m {model} -n {}", topic[0], topic.len()));
        let found = column(&near["neighbours"], "word");
        assert!(
            topic.iter().all(|word| found.contains(&json!(word))),
            "{near}"
        );
    }
}

#[test]
fn every_kind_of_source_gives_the_same_corpus() {
    let (sandbox, text) = (Sandbox::new(), corpus());
    let mut gzip = GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(text.as_bytes()).unwrap();
    let records = text
        .lines()
        .map(|text| format!("{}\n", json!({"id": 1, "text": text})));
    let (first, rest) = text.split_once('\n').unwrap();
    sandbox.write("plain.txt", &text);
    sandbox.write("packed.txt.gz", gzip.finish().unwrap());
    sandbox.write("records.jsonl", records.collect::<String>());
    sandbox.write("folder/a.txt", first);
    sandbox.write("folder/deeper/b.txt", rest);
    sandbox.write("folder/.DS_Store", b"\xFF");

    let sources = ["plain.txt", "packed.txt.gz", "records.jsonl", "folder", "-"];
    let checksums = sources.map(|source| {
        let args = format!("train {source} {WORDS} {SMALL} --json");
        let trained: Value = sandbox.pipe(&args, &text).parse().unwrap();
        assert_eq!(counts(&trained), [300, 3600, 0], "{source}");
        trained["corpus"]["checksum"].as_u64().unwrap()
    });
    assert_eq!(checksums, [checksums[0]; 5]);
}

#[test]
fn repeated_paragraphs_are_dropped_and_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "茶 酒\n\n 茶 酒\n水\n");
    sandbox.write("b.txt", "水\n");
    for (flag, expected) in [("", [2, 3, 2]), ("--keep-duplicates", [4, 6, 0])] {
        let trained = sandbox.json(&format!("train a.txt b.txt {WORDS} {flag}"));
        assert_eq!(counts(&trained), expected);
    }
}

#[test]
fn the_end_of_a_long_line_is_no_duplicate() {
    let sandbox = Sandbox::new();
    // The reader cuts after the last space of its first two blocks, which leaves 茶 on its own.
    let word = "A".repeat((256 << 10) - 3) + " ";
    sandbox.write("long.txt", format!("茶\n{word}{word}茶\n"));
    let trained = sandbox.json(&format!("train long.txt {WORDS} {SMALL}"));
    assert_eq!(counts(&trained)[1..], [4, 0]);
}

#[test]
fn a_bad_record_is_named_or_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", "{\"text\": \"茶 酒\"}\n{\"body\": \"水\"}\n");
    let command = format!("train a.jsonl {WORDS}");
    sandbox.fails(&command, &["a.jsonl, line 2", "--skip-invalid"]);
    let trained = sandbox.json(&format!("{command} --skip-invalid"));
    assert_eq!(trained["corpus"]["invalid_lines"], 1);
}

#[test]
fn flags_decide_how_tokens_are_spelt() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "頭髮 头发 qq聊天\n");
    let cases = [
        ("", "QQ 头发 聊天"),
        ("--keep-script", "QQ 头发 聊天 頭髮"),
        ("--pretokenized", "qq聊天 头发 頭髮"),
    ];
    for (flag, words) in cases {
        sandbox.ok(&format!("train a.txt --unit word --min-count 1 {flag}"));
        assert_eq!(
            Vec::from_iter(sandbox.vectors("word").into_keys()).join(" "),
            words
        );
    }
}

#[test]
fn another_corpus_needs_a_name_or_force() {
    let sandbox = Sandbox::trained();
    let before = sandbox.vectors("word");
    sandbox.write("other.txt", "茶 酒\n");
    let command = format!("train other.txt {WORDS}");
    sandbox.fails(&command, &["--name", "--force"]);
    sandbox.ok(&format!("{command} --name tea"));
    assert_eq!(sandbox.vectors("word"), before);
    assert_eq!(sandbox.vectors("tea-word").len(), 2);
    sandbox.ok(&format!("{command} --force"));
    assert_eq!(sandbox.vectors("word").len(), 2);
}

#[test]
fn one_thread_and_a_seed_repeat_exactly() {
    let sandbox = Sandbox::trained();
    let [first, other, again] = [7, 8, 7].map(|seed| {
        sandbox.ok(&format!("train corpus.txt {WORDS} {SMALL} --seed {seed}"));
        sandbox.vectors("word")
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}
