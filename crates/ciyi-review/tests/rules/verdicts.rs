//! Moves, joins, settling, and verdicts on two words.

use std::assert_matches;

use ciyi_review::{Effect, IdPair, Proposal, Request, Standing};

use crate::workspace::*;

#[test]
fn a_move_waits_while_its_card_is_disputed_and_falls_when_it_loses() {
    let work = Workspace::new();
    work.say(by("A"), ACCEPT, "football", "ball");
    work.say(by("B"), instead("football", "sport"), "football", "ball");
    assert!(!work.links("football", "ball"));
    assert!(!work.links("football", "sport"));

    work.say(settled_by("C"), ACCEPT, "football", "ball");
    assert!(work.links("football", "ball"));
    assert_eq!(work.standing("football", "sport"), None);
}

#[test]
fn a_move_falls_when_its_card_is_settled_through_a_synonym() {
    let work = Workspace::new();
    work.say(by("A"), SYNONYMS, "orb", "ball");
    work.say(by("B"), instead("football", "sport"), "football", "ball");
    work.say(settled_by("C"), ACCEPT, "football", "orb");
    assert!(work.links("football", "ball"));
    assert!(!work.links("football", "sport"));
}

#[test]
fn choosing_a_pair_that_one_had_accepted_is_still_a_choice() {
    let work = Workspace::new();
    work.say(by("A"), instead("football", "orb"), "football", "ball");
    work.say(by("B"), ACCEPT, "football", "sport");
    work.say(by("B"), instead("football", "sport"), "football", "ball");
    assert_eq!(work.standing("football", "ball"), Some(Standing::Disputed));
    assert!(!work.links("football", "orb"));
    assert!(work.links("football", "sport"));
}

#[test]
fn an_acceptance_of_ones_own_never_comes_to_ride_on_a_move() {
    let work = Workspace::new();
    work.say(by("A"), ACCEPT, "football", "sport");
    work.say(by("B"), REJECT, "football", "sport");
    let choice = instead("football", "sport");
    work.say(settled_by("A"), choice, "football", "ball");
    work.say(by("A"), ACCEPT, "football", "ball");
    assert!(work.links("football", "sport"));
}

#[test]
fn rejecting_a_pair_that_waits_opens_a_dispute_of_its_own() {
    let work = Workspace::new();
    work.say(by("A"), ACCEPT, "football", "ball");
    work.say(by("B"), instead("football", "sport"), "football", "ball");
    let outcome = work.say(by("A"), REJECT, "football", "sport");
    assert_matches!(outcome.effects[..], [Effect::Disputed(_)]);
}

#[test]
fn not_a_kind_says_nothing_of_a_sense_that_an_edition_adds() {
    let work = Workspace::new();
    work.say(by("A"), NOT_A_KIND, "football", "ball");
    work.import_edition("soccer,足球,Na,踢球的運動,sport,\n");
    assert!(work.links("soccer", "sport"));
    assert!(!work.review().is_open(work.pair("football", "sport")));

    let again = work.say(by("A"), NOT_A_KIND, "football", "ball");
    assert!(!again.is_repeat);
    assert!(!work.links("soccer", "sport"));
}

#[test]
fn not_a_kind_is_a_repeat_on_any_pair_of_the_two_words() {
    let work = Workspace::new();
    work.say(by("A"), NOT_A_KIND, "football", "ball");
    assert!(work.say(by("A"), NOT_A_KIND, "football", "sport").is_repeat);
}

#[test]
fn not_a_kind_settles_a_synonymy_that_was_given_the_other_way_round() {
    let work = Workspace::new();
    work.say(by("A"), SYNONYMS, "sport", "football");
    work.say(by("B"), NOT_A_KIND, "football", "ball");
    assert_eq!(work.review().unsettled().count(), 1);
    work.say(settled_by("C"), NOT_A_KIND, "football", "ball");
    assert_eq!(work.review().unsettled().count(), 0);
}

#[test]
fn a_join_is_no_opinion_on_a_pair_inside_an_imported_synset() {
    let work = Workspace::new();
    work.say(by("A"), SYNONYMS, "sedan", "car");
    work.say(by("B"), REJECT, "auto", "car");
    assert_eq!(work.standing("auto", "car"), Some(Standing::Rejected));
    assert_eq!(work.standing("sedan", "auto"), Some(Standing::Synonyms));
}

#[test]
fn settling_overrides_nothing_that_came_after_the_card_was_shown() {
    let work = Workspace::new();
    work.say(by("A"), REJECT, "football", "ball");
    let proposal = Proposal {
        seen: Some(work.review().seen(work.pair("football", "ball"))),
        ..Proposal::new(IdPair::new("football", "ball"), ACCEPT)
    };
    work.say(by("B"), REJECT, "football", "ball");
    let request = Request::Judge(proposal);
    work.desk.act(&settled_by("C"), &request).unwrap();

    let review = work.review();
    let verdicts = review.verdicts_on(work.pair("football", "ball"));
    let reviewers: Vec<_> = verdicts.iter().map(|event| &event.reviewer).collect();
    assert_eq!(reviewers, ["B", "C"]);
}
