//! What a card offers, and a card that is sent twice.

use ciyi_review::{Answer, Author, IdPair, Proposal, Request, Status};

use crate::workspace::*;

#[test]
fn another_sense_of_the_head_is_a_rival_and_another_of_the_word_is_not() {
    let work = Workspace::new();
    let review = work.review();
    let offered = |card: [&str; 2], picked: [&str; 2], queue| {
        let card = work.pair(card[0], card[1]);
        let picked = work.pair(picked[0], picked[1]);
        let answers = review.acceptances(card, picked, queue);
        answers.iter().map(Answer::name).collect::<Vec<_>>()
    };
    let open = Some(Status::Open);
    let card = ["football", "ball"];
    assert_eq!(offered(card, card, open), ["accept"]);
    assert_eq!(offered(card, ["football", "sport"], open), ["move", "both"]);

    let card = ["ball", "orb"];
    let picked = ["sport", "orb"];
    assert_eq!(offered(card, picked, open), ["accept", "move", "both"]);
    assert_eq!(
        offered(card, picked, Some(Status::Disputed)),
        ["move", "both"]
    );

    // By hand, only a link that exists can be moved.
    assert_eq!(offered(card, picked, None), ["accept"]);
    assert_eq!(
        offered(["car", "cart"], ["car", "orb"], None),
        ["accept", "move"]
    );
}

#[test]
fn a_form_that_is_sent_again_is_outdated_once_its_verdict_is_replaced() {
    let work = Workspace::new();
    let form = Author {
        token: Some("once".into()),
        ..by("A")
    };
    let request = Request::Judge(Proposal::new(IdPair::new("football", "ball"), ACCEPT));
    let is_outdated = || {
        let outcome = work.desk.act(&form, &request).unwrap();
        work.desk.is_outdated(&request, &outcome).unwrap()
    };
    assert_eq!([is_outdated(), is_outdated()], [false, false]);
    work.say(by("A"), REJECT, "football", "ball");
    assert!(is_outdated());
}
