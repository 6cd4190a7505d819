//! Verdicts that come from a spreadsheet, which is often imported more than once.

use crate::reviewing::{assert_says, unreviewed};
use crate::support::{Sandbox, column};

const IMPORT: &str = "relations import sheet.csv --reviewer 安";

fn write_sheet(sandbox: &Sandbox, rows: &[&str]) {
    let rows = rows.join("\n");
    sandbox.write("sheet.csv", format!("verdict,hyponym,hypernym\n{rows}\n"));
}

#[test]
fn a_row_does_not_bring_back_a_verdict_that_was_changed_or_undone() {
    for change in ["reject iced water", "undo"] {
        let sandbox = unreviewed();
        write_sheet(&sandbox, &["accept,iced,water"]);
        sandbox.ok(IMPORT);
        sandbox.ok(&format!("relations {change} --reviewer 安"));
        assert_says(&sandbox.warnings(IMPORT), &["left out: 2"]);
        assert_eq!(sandbox.decision_count(), 2, "{change}");
        assert!(sandbox.hypernyms("冰水").is_empty(), "{change}");
    }
}

#[test]
fn rows_that_contradict_each_other_are_refused_with_their_lines() {
    let sandbox = unreviewed();
    write_sheet(
        &sandbox,
        &[
            "accept,football,ball",
            "accept,iced,water",
            "not-a-kind,soccer,game",
        ],
    );
    for _ in 0..2 {
        sandbox.fails(IMPORT, &["line 4", "contradicts line 2", "足球 → 球"]);
    }
    assert_eq!(sandbox.decision_count(), 0);
}

#[test]
fn a_new_row_is_taken_after_an_old_rows_link_was_reversed() {
    let sandbox = unreviewed();
    write_sheet(&sandbox, &["accept,water,iced"]);
    sandbox.ok(IMPORT);
    sandbox.ok("relations reverse water iced --reviewer 安");
    write_sheet(&sandbox, &["accept,water,iced", "accept,football,ball"]);
    assert_eq!(sandbox.events(IMPORT), ["安 accept football ball"]);
    assert_eq!(sandbox.hypernyms("冰水"), ["iced water"]);
}

#[test]
fn a_row_that_closes_a_cycle_is_named_by_its_line() {
    let sandbox = unreviewed();
    write_sheet(&sandbox, &["accept,iced,water", "accept,ball,earth"]);
    sandbox.fails(IMPORT, &["line 3", "cycle"]);
    assert_eq!(sandbox.decision_count(), 0);
}

#[test]
fn a_row_that_is_there_twice_counts_once() {
    let sandbox = unreviewed();
    write_sheet(&sandbox, &["accept,iced,water", "是,iced,water"]);
    assert_eq!(sandbox.events(IMPORT), ["安 accept iced water"]);
}

#[test]
fn a_verdict_that_was_changed_on_the_sheet_is_taken() {
    let sandbox = unreviewed();
    write_sheet(&sandbox, &["accept,iced,water", "accept,football,ball"]);
    sandbox.ok(IMPORT);
    write_sheet(&sandbox, &["reject,iced,water", "accept,football,ball"]);
    assert_eq!(sandbox.events(IMPORT), ["安 reject iced water"]);
    assert!(sandbox.events(IMPORT).is_empty());
}

#[test]
fn a_dry_run_of_a_sheet_logs_nothing() {
    let sandbox = unreviewed();
    write_sheet(&sandbox, &["accept,iced,water", "reject,earth,ball"]);
    let preview = sandbox.json(&format!("{IMPORT} --dry-run"));
    assert_eq!(
        column(&preview["effects"], "effect"),
        ["unlinked", "linked"]
    );
    assert_eq!(sandbox.decision_count(), 0);
}

#[test]
fn a_sheet_of_disputes_settles_them() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water --reviewer 博");
    sandbox.ok("relations reject iced water --reviewer 晨");
    sandbox.ok("relations queue disputed --sheet sheet.csv");
    let sheet = sandbox.text("sheet.csv");
    assert_says(&sheet, &["博: accept; 晨: reject"]);
    sandbox.write("sheet.csv", sheet.replace("\r\n,", "\r\nyes,"));
    sandbox.ok(&format!("{IMPORT} --settle"));
    assert_eq!(sandbox.hypernyms("冰水"), ["iced water"]);
}

#[test]
fn a_sheet_keeps_its_columns_and_says_when_it_has_no_rows() {
    let sandbox = unreviewed();
    let said = sandbox.ok("relations queue accepted --sheet sheet.csv");
    assert_says(&said, &["No card"]);
    assert_eq!(
        sandbox.text("sheet.csv"),
        "\u{FEFF}verdict,note,word,head,hyponym,hypernym,confidence,\
         word's definition,head's definition,structure,reason\r\n"
    );
}

#[test]
fn a_confidence_is_read_as_a_spreadsheet_shows_it() {
    for (cell, confidence) in [
        ("0,5", Some(0.5)),
        ("50%", Some(0.5)),
        ("０.５", Some(0.5)),
        ("n/a", None),
        ("50", None),
    ] {
        let sandbox = unreviewed();
        let sheet = format!("verdict\thyponym\thypernym\tconfidence\nyes\ticed\twater\t{cell}\n");
        sandbox.write("sheet.csv", sheet);
        let is_warned = sandbox.warnings(IMPORT).contains("line 2");
        assert_eq!(is_warned, confidence.is_none(), "{cell}");
        let log = sandbox.json_lines("relations log");
        assert_eq!(log[0]["confidence"].as_f64(), confidence, "{cell}");
    }
}

#[test]
fn a_rejection_on_a_sheet_keeps_the_pair_that_was_chosen_instead() {
    let sandbox = unreviewed();
    sandbox.ok("relations move football sphere football ball --reviewer 安");
    write_sheet(&sandbox, &["reject,football,sphere"]);
    sandbox.ok(IMPORT);
    assert_eq!(sandbox.queue("accepted"), ["football ball"]);
}
