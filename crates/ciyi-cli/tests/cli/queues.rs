//! Queues, their filters, and the figures that verdicts give.

use std::collections::HashMap;

use serde_json::Value;

use crate::reviewing::{LEXICON, assert_says, unreviewed};
use crate::support::{Sandbox, column};

/// Every link but that of 鋼琴 is right.
const INSTRUMENTS: &str = "\
id,lemma,pos,definition,examples,hypernym
instrument,琴,Na,一類樂器。,這架鋼<琴>很重。,
surname,琴,Nb,姓。,他姓<琴>。,
piano,鋼琴,Na,有鍵盤的樂器。,這架<鋼琴>很重。,surname
organ,風琴,Na,用氣流的樂器。,這架<風琴>很重。,instrument
xylophone,木琴,Na,敲打的樂器。,這架<木琴>很重。,instrument
violin,提琴,Na,用弓拉的樂器。,這架<提琴>很重。,instrument
harp,豎琴,Na,撥弦的樂器。,這架<豎琴>很重。,instrument
harmonica,口琴,Na,吹的樂器。,這架<口琴>很重。,instrument
";

fn built(lexicon: &str) -> Sandbox {
    let sandbox = Sandbox::with_bert(lexicon);
    sandbox.import_lexicon("lexicon.csv", lexicon);
    sandbox.ok("senses build --model bert");
    sandbox
}

/// 40 kinds of 球, none of them linked. Their ids are their places.
fn many_balls() -> Sandbox {
    let mut lexicon = String::from("id,lemma,pos,definition,examples\n");
    lexicon += "ball,球,Na,圓形的器材。,他在踢<球>。\n";
    for (id, first) in ('甲'..).take(40).enumerate() {
        lexicon += &format!("{id},{first}球,Na,{first}的球。,他在踢<{first}球>。\n");
    }
    built(&lexicon)
}

/// The confidence of each suggestion, by its hyponym.
fn confidences(sandbox: &Sandbox) -> HashMap<String, f64> {
    let cards = sandbox.json_lines("relations queue");
    let entry = |card: &Value| {
        let id = card["hyponym"].as_str().unwrap();
        (id.into(), card["confidence"].as_f64().unwrap())
    };
    cards.as_array().unwrap().iter().map(entry).collect()
}

/// How many suggestions were reviewed, and how many stand accepted.
fn accuracy(sandbox: &Sandbox) -> [u64; 2] {
    let all = &sandbox.json("relations accuracy")["all"];
    ["n", "accepted"].map(|key| all[key].as_u64().unwrap())
}

fn method_of_first_link(sandbox: &Sandbox) -> String {
    sandbox.ok("wordnet export links.tsv --force");
    let table = sandbox.text("links.tsv");
    let mut lines = table.lines().map(|line| line.split('\t'));
    let mut cells = lines.next().unwrap().zip(lines.next().unwrap());
    cells.find(|(name, _)| *name == "method").unwrap().1.into()
}

#[test]
fn a_retracted_suggestion_still_counts_as_reviewed() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water --confidence 0.9");
    sandbox.ok("relations accept football ball --confidence 0.7");
    sandbox.ok("relations reject salary water --confidence 0.3");
    sandbox.ok("relations accept soccer game");
    assert_eq!(accuracy(&sandbox), [3, 2]);
    sandbox.ok("relations reject football ball");
    assert_eq!(accuracy(&sandbox), [3, 1]);
    let bands = &sandbox.json("relations accuracy")["bands"];
    assert_eq!(column(bands, "n"), [1, 1, 0, 1]);
    assert_eq!(column(bands, "accepted"), [1, 0, 0, 0]);
}

#[test]
fn a_suggestion_keeps_its_origin_through_a_dispute() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water --confidence 0.9 --reviewer 安");
    sandbox.ok("relations reject iced water --reviewer 博");
    assert_eq!(accuracy(&sandbox), [0, 0]);
    sandbox.ok("relations accept iced water --reviewer 晨 --settle");
    assert_eq!(accuracy(&sandbox), [1, 1]);
    assert_eq!(method_of_first_link(&sandbox), "best");
}

#[test]
fn a_suggestion_that_is_undone_and_accepted_again_counts_once() {
    let sandbox = unreviewed();
    let accept = "relations accept iced water --confidence 0.9";
    sandbox.ok(accept);
    sandbox.ok("relations undo");
    assert_eq!(accuracy(&sandbox), [0, 0]);
    assert_says(&sandbox.ok("relations accuracy"), &["No suggestion"]);
    sandbox.ok(accept);
    assert_eq!(accuracy(&sandbox), [1, 1]);
    assert_eq!(method_of_first_link(&sandbox), "best");
}

#[test]
fn a_percentage_is_no_confidence() {
    let sandbox = unreviewed();
    sandbox.is_wrong_usage("relations accept iced water --confidence 90");
    sandbox.is_wrong_usage("relations queue accepted --confidence 90");
}

#[test]
fn twenty_five_verdicts_move_no_confidence_by_more_than_a_twentieth() {
    let sandbox = many_balls();
    let before = confidences(&sandbox);
    let top = sandbox.queue("-n 25");
    assert_eq!(top.len(), 25);
    for (verdict, direction) in [("accept", 1.0), ("reject", -1.0)] {
        let row = |card: &String| format!("{verdict},{}\n", card.replace(' ', ","));
        let rows: String = top.iter().map(row).collect();
        sandbox.pipe(
            "relations import -",
            &format!("verdict,hyponym,hypernym\n{rows}"),
        );
        let after = confidences(&sandbox);
        assert_eq!(after.len(), before.len() - 25);
        let moves = after.iter().map(|(id, now)| (now - before[id]) * direction);
        let moves: Vec<_> = moves.collect();
        assert!(moves.iter().all(|m| (0.0..=0.05).contains(m)), "{moves:?}");
        assert!(moves.iter().any(|&m| m > 0.0), "{moves:?}");
        sandbox.ok("relations undo");
    }
    assert_eq!(confidences(&sandbox), before);
}

#[test]
fn suggestions_are_filtered_by_word_head_and_confidence() {
    let sandbox = built(LEXICON);
    let words = |filter: &str| {
        let mut words = column(
            &sandbox.json_lines(&format!("relations queue {filter}")),
            "word",
        );
        words.sort_by_key(ToString::to_string);
        words
    };
    assert_eq!(words("--head 水"), ["冰水", "薪水"]);
    assert_eq!(words("--word 气球"), ["氣球"]);
    assert!(words("--word 气球 --head 水").is_empty());

    let cards = sandbox.json_lines("relations queue");
    let confidence = |place: usize| cards[place]["confidence"].as_f64().unwrap();
    let between = confidence(1).midpoint(confidence(2));
    assert_eq!(
        sandbox.queue(&format!("--confidence {between}")),
        sandbox.queue("-n 2")
    );
}

#[test]
fn judged_links_are_filtered_like_suggestions() {
    for (verdict, queue) in [("accept", "accepted"), ("reject", "rejected")] {
        let sandbox = unreviewed();
        sandbox.ok(&format!("relations {verdict} iced water --confidence 0.9"));
        sandbox.ok(&format!(
            "relations {verdict} football ball --confidence 0.5"
        ));
        sandbox.ok(&format!("relations {verdict} grasp know"));
        let cards = |filter: &str| sandbox.queue(&format!("{queue} {filter}"));
        assert_eq!(cards(""), ["grasp know", "football ball", "iced water"]);
        assert_eq!(cards("--confidence 0.8"), ["iced water"]);
        assert_eq!(cards("--word 足球"), ["football ball"]);
        assert_eq!(cards("--head 了解"), ["grasp know"]);
        assert_eq!(cards("--structure ?N"), ["football ball", "iced water"]);

        let sheet = sandbox.ok(&format!("relations queue {queue} --head 水 --sheet -"));
        let rows: Vec<_> = sheet.lines().skip(1).collect();
        assert_eq!(rows.len(), 1);
        assert_says(rows[0], &[",,冰水,水,iced,water,0.900,"]);
    }
}

#[test]
fn a_doubted_link_is_on_a_sheet_and_leaves_the_queue_once_it_is_kept() {
    let sandbox = built(INSTRUMENTS);
    assert_eq!(sandbox.queue("doubted"), ["piano surname"]);
    assert_eq!(sandbox.queue("doubted --word 鋼琴"), ["piano surname"]);
    assert!(sandbox.queue("doubted --structure VV").is_empty());
    let sheet = sandbox.ok("relations queue doubted --sheet -");
    sandbox.pipe("relations import -", &sheet.replace("\r\n,", "\r\nyes,"));
    assert!(sandbox.queue("doubted").is_empty());
    assert_eq!(sandbox.hypernyms("鋼琴"), ["piano surname"]);
    assert_eq!(accuracy(&sandbox), [0, 0]);
}

#[test]
fn a_head_that_does_not_exist_is_not_an_empty_queue() {
    let sandbox = unreviewed();
    sandbox.fails(
        "relations queue accepted --head 茶",
        &["does not have", "茶"],
    );
    assert_says(
        &sandbox.ok("relations queue accepted --head 水"),
        &["No card"],
    );
}

#[test]
fn keeping_an_accepted_link_logs_nothing_more() {
    let sandbox = unreviewed();
    sandbox.ok("relations accept iced water");
    assert_says(
        &sandbox.ok("relations accept iced water"),
        &["Logged before"],
    );
    assert_eq!(sandbox.decision_count(), 1);
}
