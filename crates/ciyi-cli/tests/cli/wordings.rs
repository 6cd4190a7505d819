//! What a new sense or a correction may say, and all that it must leave alone.

use serde_json::json;

use crate::reviewing::{LEXICON, assert_says, unreviewed};
use crate::support::column;

const NEW_SENSE: &str = "wordnet define 排球 --definition 隔網對打的球。";

#[test]
fn a_corrected_tag_overrides_nothing_else_of_a_later_edition() {
    let sandbox = unreviewed();
    let logged = sandbox.json("wordnet define --sense know --pos VC");
    assert_eq!(logged["wording"], json!({"pos": "VC"}));
    assert_eq!(logged["was"], json!({"pos": "VK"}));
    let edition = LEXICON.replace("知道得很清楚。,我<了解>他。", "清楚地知道。,他很<了解>我。");
    assert!(sandbox.import_lexicon("lexicon.csv", &edition).is_empty());
    let sense = sandbox.sense("了解");
    assert_eq!(sense["pos"], json!(["VC"]));
    assert_eq!(sense["definition"], "清楚地知道。");
    assert_eq!(sense["examples"], json!(["他很<了解>我。"]));
}

#[test]
fn a_correction_that_overrides_a_later_edition_is_listed() {
    let sandbox = unreviewed();
    sandbox.ok("wordnet define --sense know --definition 很明白。");
    let edition = LEXICON.replace("知道得很清楚。", "清楚地知道。");
    let stale = sandbox.import_lexicon("lexicon.csv", &edition);
    assert_says(&stale.concat(), &["了解 know", "清楚地知道。"]);
}

#[test]
fn an_undone_definition_goes_and_anothers_later_tag_stays() {
    let sandbox = unreviewed();
    sandbox.ok("wordnet define --sense know --definition 很明白。 --reviewer 安");
    sandbox.ok("wordnet define --sense know --pos VC --reviewer 博");
    sandbox.ok("relations undo --reviewer 安");
    let sense = sandbox.sense("了解");
    assert_eq!(sense["definition"], "知道得很清楚。");
    assert_eq!(sense["pos"], json!(["VC"]));
}

#[test]
fn corrections_that_began_from_the_same_wording_both_hold() {
    let first = unreviewed();
    let second = unreviewed();
    first.ok("wordnet define --sense water --definition 透明的液體。 --add-example 水開了。 --reviewer 安");
    second.ok("wordnet define --sense water --add-example 水很冷。 --reviewer 博");
    first.merge(&second);
    let sense = first.sense("水");
    assert_eq!(sense["definition"], "透明的液體。");
    assert_eq!(
        sense["examples"],
        json!(["他在喝<水>。", "<水>開了。", "<水>很冷。"])
    );
}

#[test]
fn a_merge_shows_a_definition_that_overrides_an_unseen_one() {
    let first = unreviewed();
    let second = unreviewed();
    first.ok("wordnet define --sense water --definition 透明的液體。 --reviewer 安");
    second.ok("wordnet define --sense water --definition 能喝的液體。 --reviewer 博");
    first.write("log.jsonl", second.ok("relations log --export -"));
    assert_says(
        &first.warnings("relations import log.jsonl"),
        &["博", "did not see", "透明的液體。"],
    );
}

#[test]
fn replacing_examples_names_those_that_go_and_the_way_to_keep_them() {
    let sandbox = unreviewed();
    assert_says(
        &sandbox.ok("wordnet define --sense tv --example 電視很大。"),
        &[
            "removes the example \"他在看<電視>。\"",
            "removes the example \"<電視>壞了。\"",
            "removes the example \"新的<電視>很薄。\"",
            "--add-example",
        ],
    );
    assert_eq!(sandbox.sense("電視")["examples"], json!(["<電視>很大。"]));
}

#[test]
fn an_added_example_leaves_the_others_and_is_added_once() {
    let sandbox = unreviewed();
    for _ in 0..2 {
        sandbox.ok("wordnet define --sense water --add-example 水很冷。");
    }
    assert_eq!(
        sandbox.sense("水")["examples"],
        json!(["他在喝<水>。", "<水>很冷。"])
    );
    assert_eq!(sandbox.decision_count(), 1);
}

#[test]
fn a_sense_that_is_defined_twice_is_one_sense() {
    let sandbox = unreviewed();
    let command = format!("{NEW_SENSE} --example 這顆排球很輕。 --hypernym ball");
    sandbox.ok(&command);
    assert_says(&sandbox.ok(&command), &["nothing was logged"]);
    assert_eq!(sandbox.senses("排球").len(), 1);
    assert_eq!(column(&sandbox.log(), "verdict"), ["define", "accept"]);
}

#[test]
fn the_tag_that_is_given_is_saved_and_an_unknown_one_is_refused() {
    let sandbox = unreviewed();
    for tag in ["Foo", "名词"] {
        sandbox.fails(&format!("{NEW_SENSE} --pos {tag}"), &[tag, "Na"]);
        sandbox.fails(&format!("wordnet define --sense tv --pos {tag}"), &[tag]);
    }
    sandbox.fails(
        &format!("{NEW_SENSE} --pos Na --hypernym know"),
        &["part of speech"],
    );
    sandbox.ok(&format!("{NEW_SENSE} --pos nb --hypernym ball"));
    assert_eq!(sandbox.sense("排球")["pos"], json!(["Nb"]));
}

#[test]
fn an_example_is_converted_to_the_lexicons_script() {
    let sandbox = unreviewed();
    sandbox.ok("wordnet define 面包 --definition 一种早点。 --example 我早上吃面包。");
    let sense = &sandbox.senses("麵包")[1];
    assert_eq!(sense["definition"], "一種早點。");
    assert_eq!(sense["examples"], json!(["我早上吃<麵包>。"]));
}

#[test]
fn an_example_that_has_the_word_twice_must_say_which() {
    let sandbox = unreviewed();
    let command = "wordnet define --sense media --example";
    sandbox.fails(
        &format!("{command} 媒体批评媒体。"),
        &["<媒体>批评媒体。", "媒体批评<媒体>。"],
    );
    sandbox.ok(&format!("{command} 媒体批评<媒体>。"));
    assert_eq!(
        sandbox.sense("媒體")["examples"],
        json!(["媒體批評<媒體>。"])
    );
}

#[test]
fn an_example_that_marks_another_word_is_refused() {
    unreviewed().fails(
        "wordnet define 视频 --definition 影片。 --example 他在看<电视>。",
        &["marks another word", "<視頻>"],
    );
}

#[test]
fn a_word_that_may_be_two_lemmas_must_say_which() {
    let sandbox = unreviewed();
    sandbox.fails("wordnet define 发 --definition 像毛的東西。", &["發", "髮"]);
    sandbox.ok("wordnet define 髮 --definition 像毛的東西。");
    assert_eq!(sandbox.senses("髮").len(), 2);
    assert_eq!(sandbox.senses("發").len(), 1);
}

#[test]
fn decisions_stay_with_their_lexicon_when_an_unrelated_one_is_forced_in() {
    let sandbox = unreviewed();
    sandbox.ok(NEW_SENSE);
    let written = sandbox.sense("排球");
    let stale = sandbox.import_lexicon("other.csv", "id,lemma,definition\ntea,茶,一種飲料。\n");
    assert_says(&stale.concat(), &["排球", "another lexicon"]);
    sandbox.fails("wordnet show 排球", &["does not have"]);
    assert!(!sandbox.ok("wordnet export -").contains("排球"));

    sandbox.ok("wordnet define 綠茶 --definition 不發酵的茶。");
    sandbox.import_lexicon("lexicon.csv", LEXICON);
    assert_eq!(sandbox.sense("排球"), written);
    sandbox.fails("wordnet show 綠茶", &["does not have"]);
}
