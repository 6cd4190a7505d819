//! Senses that reviewers write.

use serde_json::{Value, json};

use crate::formats::LMF;
use crate::support::{Sandbox, column};
use crate::wordnet::{TABLE, built};

fn sense(sandbox: &Sandbox, word: &str) -> Value {
    sandbox.json(&format!("wordnet show {word}"))[0]["senses"][0].clone()
}

fn assert_exported(sandbox: &Sandbox, file: &str, words: &[&str]) {
    let other = Sandbox::new();
    sandbox.ok(&format!("wordnet export {file}"));
    other.write(file, sandbox.read(file));
    other.ok(&format!("wordnet import {file}"));
    for word in words {
        assert_eq!(sense(&other, word), sense(sandbox, word), "{file}");
    }
}

#[test]
fn a_new_sense_is_kept_exported_encoded_and_undone() {
    let sandbox = built();
    sandbox.ok(
        "wordnet define 风琴 --definition 靠气流发声的琴。 --example 这架风琴很重。 --hypernym 02",
    );
    let new = sense(&sandbox, "風琴");
    assert_eq!(
        [
            &new["definition"],
            &new["examples"][0],
            &new["pos"][0],
            &new["relations"][0]["id"]
        ],
        ["靠氣流發聲的琴。", "這架<風琴>很重。", "Na", "02"]
    );
    sandbox.write(
        "table.csv",
        format!("{TABLE}07,橋,Na,過河的路。,<橋>是鋼做的。,\n"),
    );
    assert_eq!(
        sandbox.json("wordnet import table.csv")["stale_decisions"],
        json!([])
    );
    assert_eq!(sense(&sandbox, "風琴"), new);
    for file in ["out.xml", "out.pyobj"] {
        assert_exported(&sandbox, file, &["風琴"]);
    }
    sandbox.ok("senses build --model bert");
    let distance =
        |word| sandbox.json(&format!("relations rank {word} 木"))["pairs"][0]["distance"].clone();
    assert!(distance("風琴").is_number());
    sandbox.ok("relations undo");
    sandbox.fails("wordnet show 風琴", &["does not have"]);
    // The next new sense takes its index, and must not take its vector.
    sandbox.ok("wordnet define 口琴 --definition 吹的琴。");
    assert!(distance("口琴").is_null());
    assert_eq!(
        column(&sandbox.json_lines("relations suggest"), "word").len(),
        2
    );
}

#[test]
fn a_correction_changes_only_what_is_given() {
    let sandbox = built();
    let before = sense(&sandbox, "鋼琴");
    sandbox.fails(
        "wordnet define --sense 04 --example 沒有這個詞",
        &["mark it as <鋼琴>"],
    );
    sandbox.ok("wordnet define --sense 04 --definition 鍵盤樂器。");
    let after = sense(&sandbox, "鋼琴");
    assert_eq!(
        [&after["definition"], &after["examples"]],
        [&json!("鍵盤樂器。"), &before["examples"]]
    );
    sandbox.ok("relations undo");
    assert_eq!(sense(&sandbox, "鋼琴"), before);
}

#[test]
fn both_go_into_a_file_that_came_as_wn_lmf() {
    let sandbox = Sandbox::new();
    sandbox.write("in.xml", LMF);
    sandbox.ok("wordnet import in.xml");
    sandbox.ok("wordnet define 綠茶 --definition 不發酵的茶 --example 他愛喝綠茶 --hypernym s1");
    sandbox.ok("wordnet define --sense s1 --definition 茶叶泡的饮料 --example 请喝茶");
    assert_eq!(sense(&sandbox, "绿茶")["examples"], json!(["他爱喝<绿茶>"]));
    assert_exported(&sandbox, "out.xml", &["绿茶", "茶", "红茶"]);
}
