//! A verdict is about two synsets, in the workspace as in the export.

use crate::reviewing::{assert_says, unreviewed, with_lexicon};
use crate::support::Sandbox;

/// A synset of these words, each of which is its own sense's id, with one hypernym or none.
fn synset(id: &str, words: &[String], hypernym: Option<&str>) -> (String, String) {
    let entry = |word: &String| {
        format!(
            r#"<LexicalEntry id="e-{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/><Sense id="{word}" synset="{id}"/></LexicalEntry>"#
        )
    };
    let link = hypernym.map(|to| format!(r#"<SynsetRelation relType="hypernym" target="{to}"/>"#));
    let link = link.unwrap_or_default();
    let synset = format!(
        r#"<Synset id="{id}" ili="" partOfSpeech="n"><Definition>{id}</Definition>{link}</Synset>"#
    );
    (words.iter().map(entry).collect(), synset)
}

/// Two synsets, of which the first is a kind of the second.
fn two_synsets(lower: &[String], upper: &[String]) -> Sandbox {
    let (lower_entries, lower) = synset("lower", lower, Some("upper"));
    let (upper_entries, upper) = synset("upper", upper, None);
    let xml = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Test" language="zh" email="" license="none" version="1">
{lower_entries}{upper_entries}{lower}{upper}
</Lexicon></LexicalResource>"#
    );
    with_lexicon("in.xml", &xml)
}

fn dogs_and_beasts() -> Sandbox {
    two_synsets(
        &["狗", "犬"].map(String::from),
        &["獸", "走獸"].map(String::from),
    )
}

#[test]
fn a_rejection_retracts_the_link_of_the_synsets_in_workspace_and_export() {
    let sandbox = dogs_and_beasts();
    assert_eq!(sandbox.hypernyms("犬"), ["犬 獸", "犬 走獸"]);
    sandbox.ok("relations reject 狗 獸");
    let exported = sandbox.read_back();
    for word in ["狗", "犬", "獸", "走獸"] {
        assert!(sandbox.hypernyms(word).is_empty(), "{word}");
        assert_eq!(exported.sense(word), sandbox.sense(word));
    }
}

#[test]
fn a_reviewer_is_told_first_what_a_verdict_on_synsets_covers() {
    assert_says(
        &dogs_and_beasts().ok("relations reject 狗 獸 --dry-run"),
        &["{狗, 犬} → {獸, 走獸}", "4 pairs"],
    );
}

#[test]
fn verdicts_on_other_members_of_the_same_synsets_are_a_dispute() {
    let sandbox = dogs_and_beasts();
    sandbox.ok("relations accept 狗 獸 --reviewer 安");
    sandbox.ok("relations reject 犬 走獸 --reviewer 博");
    assert_eq!(sandbox.queue("disputed").len(), 1);
    assert_eq!(sandbox.hypernyms("犬"), ["犬 獸", "犬 走獸"]);
}

#[test]
fn a_verdict_on_two_words_counts_the_links_that_it_would_retract() {
    let sandbox = unreviewed();
    for pair in ["football ball", "football sphere", "soccer game"] {
        sandbox.ok(&format!("relations accept {pair}"));
    }
    let sandbox = sandbox.read_back();
    let command = "relations reject football ball --not-a-kind";
    assert_says(
        &sandbox.ok(&format!("{command} --dry-run")),
        &["would make: 3", "removes the link 足球 soccer → 球 game"],
    );
    assert_eq!(sandbox.hypernyms("足球").len(), 3);
    sandbox.ok(command);
    assert!(sandbox.hypernyms("足球").is_empty());
}

#[test]
fn accepted_synonyms_are_exported_as_one_synset_until_undone() {
    for sandbox in [unreviewed(), unreviewed().read_back()] {
        let synsets = || sandbox.ok("wordnet export -").matches("<Synset ").count();
        let before = synsets();
        sandbox.ok("relations reject grasp know --synonyms");
        assert_eq!(synsets(), before - 1);
        assert_eq!(sandbox.queue("accepted"), ["grasp know"]);
        assert_eq!(
            sandbox.read_back().related("了解", "synonym"),
            ["know grasp"]
        );
        sandbox.ok("relations undo");
        assert_eq!(synsets(), before);
    }
}

#[test]
fn synonyms_share_their_hypernyms() {
    let sandbox = unreviewed();
    sandbox.ok("relations reject football basketball --synonyms");
    assert_eq!(sandbox.hypernyms("足球"), ["football ball"]);
    assert_eq!(sandbox.read_back().hypernyms("足球"), ["football ball"]);
}

#[test]
fn synsets_of_thousands_are_linked_once() {
    let words = |stem: &str| -> Vec<_> { (0..2000).map(|n| format!("{stem}{n}")).collect() };
    let sandbox = two_synsets(&words("狗"), &words("獸"));
    assert_eq!(sandbox.json("info")["wordnet"]["links"], 1);
    let said = sandbox.ok("relations reject 狗7 獸9");
    assert_says(&said, &["4000000 pairs"]);
    assert!(said.len() < 1000, "{said}");
    assert!(sandbox.read_back().hypernyms("狗0").is_empty());
}

#[test]
fn synonyms_of_two_parts_of_speech_are_warned_of() {
    let sandbox = unreviewed();
    let warnings = sandbox.warnings("relations reject grasp ball --synonyms");
    assert_says(&warnings, &["different parts of speech"]);
}
