//! Decisions: making, undoing, merging, and keeping them.

use serde_json::{Value, json};

use crate::support::{Sandbox, column};
use crate::wordnet::{TABLE, built, imported};

/// The ids that 鋼琴 is linked to.
fn links(sandbox: &Sandbox) -> Vec<Value> {
    column(
        &sandbox.json("wordnet show 鋼琴")[0]["senses"][0]["relations"],
        "id",
    )
}

#[test]
fn a_decision_applies_until_it_is_undone() {
    let sandbox = imported();
    sandbox.ok("relations accept 04 02 --reviewer 安 --note 好");
    assert_eq!(links(&sandbox), ["02"]);
    sandbox.fails("relations undo --reviewer 博", &["no decision to undo"]);
    sandbox.ok("relations undo --reviewer 安");
    assert!(links(&sandbox).is_empty());
    let log = sandbox.json_lines("relations log");
    assert_eq!(column(&log, "verdict"), ["accept", "undo"]);
    assert_eq!(
        (&log[0]["reviewer"], &log[0]["note"]),
        (&json!("安"), &json!("好"))
    );
}

#[test]
fn a_rejected_link_does_not_come_back() {
    let sandbox = built();
    let offered = || column(&sandbox.json_lines("relations suggest"), "hypernym");
    let first = offered()[0].as_str().unwrap().to_owned();
    sandbox.ok(&format!("relations reject 04 {first}"));
    assert_eq!(offered(), [if first == "01" { "02" } else { "01" }]);
    sandbox.ok(&format!("relations reject 04 {first} --not-a-kind"));
    assert!(offered().is_empty());
}

#[test]
fn a_cycle_is_refused_with_its_path() {
    let sandbox = imported();
    sandbox.ok("relations accept 04 06");
    sandbox.fails(
        "relations accept 02 04",
        &["琴 02 → 鋼琴 04 → 木琴 06 → 琴 02"],
    );
    sandbox.ok("relations reject 03 04 --synonyms");
    sandbox.fails("relations accept 02 03", &["cycle"]);
    assert_eq!(
        column(&sandbox.json_lines("relations log"), "verdict"),
        ["accept", "synonyms"]
    );
}

#[test]
fn a_disagreement_is_held_back_until_it_is_settled() {
    let sandbox = imported();
    let accepted = || sandbox.json("wordnet export links.csv --force")["accepted"].clone();
    sandbox.ok("relations accept 04 02 --reviewer 安");
    sandbox.ok("relations reject 04 02 --reviewer 博");
    assert_eq!(
        column(&sandbox.json_lines("relations log --unsettled"), "reviewer"),
        ["安", "博"]
    );
    assert_eq!(accepted(), 0);
    sandbox.ok("relations accept 04 02 --reviewer 安 --settle");
    assert_eq!(accepted(), 1);
}

#[test]
fn a_log_merges_once_into_another_workspace() {
    let (first, second) = (imported(), imported());
    first.ok("relations accept 04 02");
    first.ok("relations reject 06 02 --note 不對");
    first.ok("relations log --export log.jsonl");
    second.write("log.jsonl", first.read("log.jsonl"));
    for new in [2, 0] {
        assert_eq!(
            column(&second.json_lines("relations import log.jsonl"), "id").len(),
            new
        );
    }
    assert_eq!(
        second.json_lines("relations log"),
        first.json_lines("relations log")
    );
    assert_eq!(links(&second), ["02"]);
}

#[test]
fn a_sheet_comes_back_from_excel() {
    let sandbox = built();
    sandbox.ok("relations suggest --sheet sheet.csv");
    let sheet = String::from_utf8(sandbox.read("sheet.csv")).unwrap();
    let filled = sheet.replace("\r\n,", "\r\nYes,").replace(",04,0", ",4,");
    assert_ne!(filled, sheet.replace("\r\n,", "\r\nYes,"));
    sandbox.write("sheet.csv", filled.replace("Yes", "perhaps"));
    sandbox.fails("relations import sheet.csv", &["line 2", "accept"]);
    sandbox.write("sheet.csv", filled);
    assert_eq!(
        column(&sandbox.json_lines("relations import sheet.csv"), "hyponym"),
        ["04"]
    );
    assert_eq!(sandbox.json_lines("relations import sheet.csv"), json!([]));
}

#[test]
fn a_newer_wordnet_keeps_decisions_and_lists_the_stale_ones() {
    let sandbox = imported();
    sandbox.ok("relations accept 04 02");
    sandbox.ok("relations accept 03 05");
    sandbox.write(
        "table.csv",
        TABLE
            .replace("一類樂器", "一種樂器")
            .replace("05,木,", "07,木,"),
    );
    let stale = sandbox.json("wordnet import table.csv")["stale_decisions"].to_string();
    assert!(
        stale.contains("has changed") && stale.contains("has gone"),
        "{stale}"
    );
    assert_eq!(links(&sandbox), ["02"]);
    assert_eq!(
        column(&sandbox.json_lines("relations log"), "hyponym"),
        ["04", "03"]
    );
}
