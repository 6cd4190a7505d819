//! Reviewers who disagree, and links that are moved or reversed.

use crate::reviewing::{assert_says, unreviewed};
use crate::support::{Sandbox, column};

/// 安 accepts a card, and 博 chooses another pair in its place.
fn two_choices() -> Sandbox {
    let sandbox = unreviewed();
    sandbox.ok("relations accept football ball --reviewer 安");
    sandbox.ok("relations move football ball football sphere --reviewer 博");
    sandbox
}

#[test]
fn choosing_another_pair_disputes_the_card_and_holds_both_back() {
    let sandbox = two_choices();
    assert_eq!(
        sandbox.events("relations log --unsettled"),
        [
            "安 accept football ball",
            "博 reject football ball",
            "博 accept football sphere"
        ]
    );
    assert_eq!(sandbox.queue("disputed"), ["football ball"]);
    assert!(sandbox.hypernyms("足球").is_empty());
    assert!(sandbox.read_back().hypernyms("足球").is_empty());
    assert_says(
        &sandbox.warnings("wordnet export links.csv"),
        &["held back"],
    );
}

#[test]
fn settling_for_either_pair_leaves_only_that_link() {
    for winner in ["football ball", "football sphere"] {
        let sandbox = two_choices();
        sandbox.ok(&format!("relations accept {winner} --reviewer 晨 --settle"));
        assert_eq!(sandbox.hypernyms("足球"), [winner]);
        assert_eq!(sandbox.read_back().hypernyms("足球"), [winner]);
        assert!(sandbox.queue("disputed").is_empty());
    }
}

#[test]
fn a_dispute_and_its_settling_are_announced_logged_and_undone() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water --reviewer 安");
    assert_says(
        &sandbox.ok("relations reject iced water --reviewer 博"),
        &["opens a dispute on 冰水 iced → 水 water", "--settle"],
    );
    assert_says(
        &sandbox.ok("relations accept iced water --reviewer 晨 --settle"),
        &["settles 冰水 iced → 水 water"],
    );
    assert_eq!(column(&sandbox.log(), "settles"), [false, false, true]);
    assert_says(&sandbox.ok("relations log"), &["accept (settles)"]);
    sandbox.ok("relations undo --reviewer 晨");
    assert_eq!(sandbox.queue("disputed"), ["iced water"]);
}

#[test]
fn only_the_card_that_was_named_is_rejected_whatever_others_did_meanwhile() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept balloon ball --reviewer 博");
    assert_eq!(
        sandbox.events("relations move balloon ball balloon sphere --reviewer 安"),
        ["安 reject balloon ball", "安 accept balloon sphere"]
    );
    assert_eq!(sandbox.decision_count(), 3);
}

#[test]
fn a_second_link_leaves_the_first() {
    let sandbox = unreviewed();
    for pair in ["football ball", "soccer game", "football sphere"] {
        sandbox.ok(&format!("relations accept {pair}"));
    }
    assert_eq!(
        sandbox.hypernyms("足球"),
        ["football ball", "football sphere", "soccer game"]
    );
    assert_eq!(column(&sandbox.log(), "verdict"), ["accept"; 3]);
}

#[test]
fn a_move_names_the_link_that_it_removes_before_and_after() {
    let sandbox = unreviewed();
    let command = "relations move earth ball earth sphere";
    let changes = [
        "removes the link 地球 earth → 球 ball",
        "adds the link 地球 earth → 球 sphere",
    ];
    assert_says(&sandbox.ok(&format!("{command} --dry-run")), &changes);
    let preview = sandbox.json(&format!("{command} --dry-run"));
    assert_eq!(
        column(&preview["decisions"], "verdict"),
        ["reject", "accept"]
    );
    assert_eq!(
        column(&preview["effects"], "effect"),
        ["unlinked", "linked"]
    );
    assert_eq!(sandbox.decision_count(), 0);

    assert_says(&sandbox.ok(command), &changes);
    assert_eq!(sandbox.hypernyms("地球"), ["earth sphere"]);
    sandbox.ok("relations undo");
    assert_eq!(sandbox.hypernyms("地球"), ["earth ball"]);
}

#[test]
fn a_reversal_turns_a_link_round() {
    let sandbox = unreviewed();
    sandbox.fails("relations accept ball earth", &["cycle"]);
    assert_says(&sandbox.ok("relations reverse earth ball"), &["(reverse)"]);
    assert!(sandbox.hypernyms("地球").is_empty());
    assert_eq!(sandbox.hypernyms("球"), ["ball earth"]);
}

fn assert_disputes_synonymy(command: &str) {
    let sandbox = unreviewed();
    sandbox.ok("relations reject iced water --synonyms --reviewer 安");
    sandbox.ok(&format!("{command} --reviewer 博"));
    assert_eq!(sandbox.queue("disputed"), ["iced water"], "{command}");
    assert!(sandbox.queue("rejected").is_empty(), "{command}");
    assert!(sandbox.queue("accepted").is_empty(), "{command}");
    assert!(sandbox.read_back().related("冰水", "synonym").is_empty());
}

#[test]
fn synonymy_is_disputed_by_every_other_verdict() {
    assert_disputes_synonymy("relations accept iced water");
    assert_disputes_synonymy("relations reject iced water");
    assert_disputes_synonymy("relations reject iced water --not-a-kind");
}

#[test]
fn synonymy_is_disputed_by_a_reversal() {
    let sandbox = unreviewed();
    sandbox.ok("relations reject iced water --synonyms --reviewer 安");
    sandbox.ok("relations reverse iced water --reviewer 博");
    assert_eq!(sandbox.queue("disputed"), ["water iced", "iced water"]);
    sandbox.ok("relations accept iced water --settle --reviewer 陳");
    assert!(sandbox.queue("disputed").is_empty());
    assert_eq!(sandbox.queue("accepted"), ["iced water"]);
}

#[test]
fn a_reviewer_who_changes_their_mind_disputes_nobody() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water --reviewer 安");
    sandbox.ok("relations reject iced water --reviewer 安");
    assert!(sandbox.queue("disputed").is_empty());
    assert_eq!(sandbox.queue("rejected"), ["iced water"]);
}

#[test]
fn two_workspaces_that_merge_find_the_same_dispute() {
    let first = unreviewed();
    let second = unreviewed();
    first.ok("relations accept football ball --reviewer 安");
    second.ok("relations move football ball football sphere --reviewer 博");
    assert_eq!(first.merge(&second), 2);
    assert_eq!(second.merge(&first), 1);
    assert_eq!(first.log(), second.log());
    for sandbox in [first, second] {
        assert_eq!(sandbox.queue("disputed"), ["football ball"]);
    }
}
