//! Verdicts from a spreadsheet.

use crate::workspace::*;

#[test]
fn a_row_that_was_undone_is_named_and_left_out() {
    let work = Workspace::new();
    let rows = "accept,football,ball\n";
    work.import_sheet(by("A"), rows).unwrap();
    work.undo("A");
    let outcome = work.import_sheet(by("A"), rows).unwrap();
    assert!(outcome.warnings[0].english.contains("left out: 2;"));
    assert!(!work.links("football", "ball"));
}

#[test]
fn rows_that_contradict_each_other_are_refused_with_their_lines() {
    let work = Workspace::new();
    for rows in [
        "accept,football,ball\nreject,football,ball\n",
        "accept,football,ball\nnot-a-kind,football,sport\n",
        "synonyms,orb,ball\nreject,ball,orb\n",
    ] {
        let refusal = work.import_sheet(by("A"), rows).unwrap_err().to_string();
        assert!(refusal.contains("contradicts line 2"), "{refusal}");
    }
    assert_eq!(work.desk.events().unwrap(), []);
}

#[test]
fn rows_that_clash_only_through_a_synset_are_left_out() {
    let work = Workspace::new();
    let rows = "accept,sedan,car\nreject,sedan,auto\naccept,football,ball\n";
    let outcome = work.import_sheet(by("A"), rows).unwrap();
    assert!(
        outcome.warnings[0]
            .english
            .starts_with("lines 2 and 3 are left out")
    );
    assert_eq!(outcome.decisions.len(), 1);
}

#[test]
fn a_known_row_settles_once() {
    let work = Workspace::new();
    let rows = "accept,football,ball\n";
    work.import_sheet(by("A"), rows).unwrap();
    work.say(by("B"), REJECT, "football", "ball");
    work.import_sheet(settled_by("A"), rows).unwrap();
    assert!(work.links("football", "ball"));

    work.say(by("C"), REJECT, "football", "ball");
    let again = work.import_sheet(settled_by("A"), rows).unwrap();
    assert_eq!(again.decisions, []);
}
