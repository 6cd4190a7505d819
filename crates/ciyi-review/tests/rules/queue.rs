//! The order of a queue, and a reviewer's place in it.

use ciyi_base::Result;
use ciyi_review::{Candidate, Queue, QueueFilter, Ranked, Status};
use ciyi_wordnet::SensePair;

use crate::workspace::*;

struct Suggestions(Vec<Candidate>);

impl Ranked for Suggestions {
    fn suggested(&self) -> Result<&[Candidate]> {
        Ok(&self.0)
    }

    fn doubted(&self) -> Result<&[Candidate]> {
        Ok(&[])
    }

    fn structure(&self, _: SensePair) -> Result<String> {
        Ok("NN".into())
    }
}

fn queue(work: &Workspace, filter: &QueueFilter, after: Option<SensePair>) -> Queue {
    let suggestion = |source, target, confidence| Candidate {
        pair: work.pair(source, target),
        confidence: Some(confidence),
    };
    let ranked = Suggestions(vec![
        suggestion("football", "ball", 0.9),
        suggestion("sedan", "cart", 0.7),
        suggestion("football", "sport", 0.5),
        suggestion("orb", "ball", 0.3),
    ]);
    work.review().queue(&ranked, filter, after).unwrap()
}

fn pairs(queue: &Queue) -> Vec<SensePair> {
    queue.cards.iter().map(|card| card.pair).collect()
}

#[test]
fn a_reviewer_goes_on_from_the_card_that_they_left_whoever_else_is_at_work() {
    let work = Workspace::new();
    let left = Some(work.pair("sedan", "cart"));
    let next = || queue(&work, &QueueFilter::default(), left).next().copied();
    let next_pair = || next().map(|card| card.pair);
    assert_eq!(next_pair(), Some(work.pair("football", "sport")));

    work.say(by("A"), REJECT, "sedan", "cart");
    work.say(by("B"), REJECT, "football", "ball");
    assert_eq!(next_pair(), Some(work.pair("football", "sport")));

    work.say(by("B"), NOT_A_KIND, "football", "ball");
    assert_eq!(next_pair(), Some(work.pair("orb", "ball")));
    work.say(by("B"), SYNONYMS, "orb", "sport");
    assert_eq!(next_pair(), None);
}

#[test]
fn filters_narrow_a_queue_together() {
    let work = Workspace::new();
    let mut filter = QueueFilter {
        head: Some("球".into()),
        structure: Some("nn".into()),
        min_confidence: Some(0.5),
        ..QueueFilter::default()
    };
    let footballs = ["ball", "sport"].map(|head| work.pair("football", head));
    assert_eq!(pairs(&queue(&work, &filter, None)), footballs);
    filter.structure = Some("VN".into());
    assert_eq!(pairs(&queue(&work, &filter, None)), []);
}

#[test]
fn judged_links_come_newest_first_and_a_card_that_leaves_keeps_its_place() {
    let work = Workspace::new();
    let sources = ["football", "orb", "sedan"];
    for source in sources {
        work.say(by("A"), ACCEPT, source, "ball");
    }
    let [oldest, middle, newest] = sources.map(|source| work.pair(source, "ball"));
    let filter = QueueFilter {
        status: Status::Accepted,
        ..QueueFilter::default()
    };
    work.say(by("B"), ACCEPT, "football", "ball");
    let all = queue(&work, &filter, None);
    assert_eq!(pairs(&all), [newest, middle, oldest]);

    work.say(by("A"), REJECT, "orb", "ball");
    let rest = queue(&work, &filter, Some(middle));
    assert_eq!(pairs(&rest), [newest, oldest]);
    assert_eq!(rest.next().unwrap().pair, oldest);
}
