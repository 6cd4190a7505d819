//! The log's second copy.

use std::fs;

use ciyi_review::{IdPair, Proposal, Request};

use crate::workspace::*;

const LOG: &str = "review.sqlite";
const BACKUP: &str = "backups/review.jsonl";

fn with_two_verdicts() -> Workspace {
    let work = Workspace::new();
    work.say(by("A"), ACCEPT, "football", "ball");
    work.say(by("A"), ACCEPT, "orb", "ball");
    work
}

#[test]
fn a_log_that_is_emptied_or_overwritten_is_noticed_and_restored() {
    for contents in ["", "this is no database, however long it may be"] {
        let work = with_two_verdicts();
        let events = work.desk.events().unwrap();
        fs::write(work.path(LOG), contents).unwrap();
        let refusal = work.desk.review().unwrap_err().to_string();
        assert!(refusal.contains("ciyi relations restore"), "{refusal}");
        assert_eq!(work.desk.restore().unwrap(), events);
        assert!(work.links("orb", "ball"));
    }
}

#[test]
fn the_next_verdict_mends_a_torn_last_line() {
    let work = with_two_verdicts();
    let whole = fs::read(work.path(BACKUP)).unwrap();
    fs::write(work.path(BACKUP), &whole[..whole.len() - 30]).unwrap();
    work.say(by("A"), ACCEPT, "sedan", "car");

    let events = work.desk.events().unwrap();
    assert_eq!(events.len(), 3);
    fs::remove_file(work.path(LOG)).unwrap();
    assert_eq!(work.desk.restore().unwrap(), events);
}

#[test]
fn a_last_line_of_any_length_guards_the_log() {
    let work = with_two_verdicts();
    let older = fs::read(work.path(LOG)).unwrap();
    let proposal = Proposal {
        note: "長".repeat(2000),
        ..Proposal::new(IdPair::new("sedan", "car"), ACCEPT)
    };
    let request = Request::Judge(proposal);
    let logged = work.desk.act(&by("A"), &request).unwrap().decisions;
    fs::write(work.path(LOG), older).unwrap();
    assert!(work.desk.review().is_err());
    assert_eq!(work.desk.restore().unwrap(), logged);
}

#[test]
fn restoring_keeps_what_only_the_log_has_and_guards_it_at_once() {
    let work = with_two_verdicts();
    let other = Workspace::new();
    other.say(by("B"), ACCEPT, "sedan", "car");
    for _ in 0..2 {
        fs::copy(other.path(LOG), work.path(LOG)).unwrap();
        assert!(work.desk.events().is_err());
        assert_eq!(work.desk.restore().unwrap().len(), 2);
    }
    fs::remove_file(work.path(LOG)).unwrap();
    assert_eq!(work.desk.restore().unwrap().len(), 3);
}
