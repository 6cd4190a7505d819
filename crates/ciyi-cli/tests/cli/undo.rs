//! Taking decisions back, and bringing them back again.

use crate::reviewing::{assert_says, unreviewed};
use crate::support::column;

#[test]
fn a_verdict_after_an_undo_touches_only_its_own_card() {
    let sandbox = unreviewed();
    sandbox.ok("relations reject earth ball --reviewer 安");
    sandbox.ok("relations undo --reviewer 安");
    assert_eq!(
        sandbox.events("relations accept earth ball --reviewer 安"),
        ["安 accept earth ball"]
    );
    assert_eq!(column(&sandbox.log(), "hyponym"), ["earth"; 3]);
    assert_eq!(
        sandbox.related("球", "hyponym"),
        ["ball basketball", "ball earth"]
    );
}

#[test]
fn an_undo_says_what_it_took_back_and_a_redo_brings_it_back() {
    let sandbox = unreviewed();
    sandbox.ok("wordnet define 排球 --definition 隔網對打的球。 --hypernym ball");
    let written = sandbox.sense("排球");
    assert_says(
        &sandbox.ok("relations undo"),
        &[
            "removes the sense 排球",
            "removes the link 排球",
            "ciyi relations redo",
        ],
    );
    sandbox.fails("wordnet show 排球", &["does not have"]);
    assert_says(&sandbox.ok("relations redo"), &["adds the sense 排球"]);
    assert_eq!(sandbox.sense("排球"), written);
    sandbox.fails("relations redo", &["nothing to redo"]);
}

#[test]
fn a_dry_run_names_what_an_undo_would_take_and_leaves_it() {
    let sandbox = unreviewed();
    sandbox.ok("wordnet define --sense water --definition 透明的液體。");
    assert_says(
        &sandbox.ok("relations undo --dry-run"),
        &["Would undo", "\"透明的液體。\" → \"無色的液體。\""],
    );
    assert_eq!(sandbox.sense("水")["definition"], "透明的液體。");
}

#[test]
fn an_earlier_batch_is_undone_alone_and_only_by_its_reviewer() {
    let sandbox = unreviewed();
    let first = sandbox.json("relations accept iced water --reviewer 安");
    sandbox.ok("relations accept football ball --reviewer 安");
    let batch = format!("--batch {}", first["batch"].as_str().unwrap());
    sandbox.fails(&format!("relations undo {batch} --reviewer 博"), &["博"]);
    sandbox.ok(&format!("relations undo {batch} --reviewer 安"));
    assert_eq!(sandbox.queue("accepted"), ["football ball"]);
    sandbox.ok(&format!("relations redo {batch} --reviewer 安"));
    assert_eq!(sandbox.hypernyms("冰水"), ["iced water"]);
}

#[test]
fn an_undone_verdict_does_not_return_with_an_older_log() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water");
    sandbox.ok("relations log --export log.jsonl");
    sandbox.ok("relations undo");
    assert!(sandbox.events("relations import log.jsonl").is_empty());
    assert!(sandbox.hypernyms("冰水").is_empty());
}

#[test]
fn a_senses_history_has_all_that_was_done_to_it_and_nothing_else() {
    let sandbox = unreviewed();
    sandbox.ok("wordnet define --sense water --pos Nb --reviewer 安");
    sandbox.ok("relations accept football ball --reviewer 博");
    sandbox.ok("relations accept iced water --reviewer 博");
    sandbox.ok("relations undo --reviewer 安");
    assert_eq!(
        sandbox.events("relations log --sense water"),
        ["安 correct water", "博 accept iced water", "安 undo water"]
    );
    sandbox.fails("relations log --sense tea", &["no sense tea"]);
}
