//! No synset becomes a kind of itself.

use std::assert_matches;

use ciyi_base::Result;
use ciyi_review::{Effect, Outcome, Standing};

use crate::workspace::*;

#[track_caller]
fn assert_refused(outcome: Result<Outcome>) {
    let refusal = outcome.unwrap_err().to_string();
    assert!(refusal.contains("would make a cycle"), "{refusal}");
}

#[test]
fn a_merge_holds_back_the_newer_link_until_the_older_goes() {
    let work = Workspace::new();
    let other = Workspace::new();
    work.say(by("A"), ACCEPT, "football", "ball");
    other.say(by("B"), ACCEPT, "ball", "football");
    work.merge_from(&other);
    assert_eq!(work.standing("ball", "football"), Some(Standing::Cyclic));
    assert!(work.links("football", "ball"));

    work.undo("A");
    assert!(work.links("ball", "football"));
}

#[test]
fn ending_a_dispute_may_not_close_a_cycle() {
    let work = Workspace::new();
    work.say(by("A"), ACCEPT, "football", "ball");
    work.say(by("B"), REJECT, "football", "ball");
    work.say(by("C"), ACCEPT, "ball", "football");
    assert_refused(work.try_say(by("B"), ACCEPT, "football", "ball"));
}

#[test]
fn taking_an_imported_link_back_in_may_not_close_a_cycle() {
    let work = Workspace::new();
    work.say(by("A"), REJECT, "car", "cart");
    work.say(by("A"), ACCEPT, "cart", "car");
    assert_refused(work.try_say(by("A"), ACCEPT, "car", "cart"));
}

#[test]
fn a_disagreement_is_logged_though_it_restores_a_link_that_closes_a_cycle() {
    let work = Workspace::new();
    work.say(by("A"), REJECT, "car", "cart");
    work.say(by("A"), ACCEPT, "cart", "car");
    work.say(by("B"), ACCEPT, "car", "cart");
    assert!(work.links("car", "cart"));
    assert_eq!(work.standing("cart", "car"), Some(Standing::Cyclic));
}

#[test]
fn a_dispute_that_gives_way_to_a_cycle_is_told() {
    let work = Workspace::new();
    work.say(by("A"), REJECT, "cart", "car");
    work.say(by("B"), ACCEPT, "cart", "car");
    assert_matches!(work.undo("A").effects[..], [Effect::Cyclic(_)]);
}

#[test]
fn a_join_lets_no_link_into_an_imported_synset() {
    let work = Workspace::new();
    work.say(by("A"), SYNONYMS, "car", "cart");
    assert_refused(work.try_say(by("A"), ACCEPT, "auto", "car"));
}

#[test]
fn a_cycle_of_the_import_holds_back_no_link_into_it() {
    let work = Workspace::new();
    work.import_edition("hen,雞,Na,生蛋的鳥,egg,\negg,蛋,Na,孵雞的卵,hen,\n");
    work.say(by("A"), ACCEPT, "egg", "orb");
    work.say(by("A"), ACCEPT, "egg", "hen");
    assert_eq!(work.standing("egg", "orb"), Some(Standing::Accepted));
    assert_eq!(work.standing("egg", "hen"), Some(Standing::Accepted));
}
