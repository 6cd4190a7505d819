//! A review that ciyi 0.1.0 logged comes through whole. `../released/README.md` says what is in it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::reviewing::{assert_says, with_lexicon};
use crate::support::Sandbox;

const BACKUPS: [&str; 2] = ["review-format-1.sqlite", "review.jsonl"];
const UNRELATED: &str = "id,lemma,definition\ntea,茶,一種飲料。\n";

fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    folder.join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn json_lines(name: &str) -> Vec<Value> {
    text(name).lines().map(|l| l.parse().unwrap()).collect()
}

/// The released workspace, which no command has opened yet.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_workspace(&fixture("workspace"));
    sandbox
}

/// A new workspace that has merged the released exported log.
fn merged() -> Sandbox {
    let sandbox = with_lexicon("lexicon.csv", &text("lexicon.csv"));
    sandbox.pipe("relations import -", &text("log.jsonl"));
    sandbox
}

/// One that merged it before it had a lexicon.
fn merged_first() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pipe("relations import -", &text("log.jsonl"));
    sandbox.import_lexicon("lexicon.csv", &text("lexicon.csv"));
    sandbox
}

fn backups(sandbox: &Sandbox) -> Vec<String> {
    let files = sandbox.files("workspace/backups");
    let name = |file: &String| file.rsplit(['/', '\\']).next().unwrap().into();
    files.iter().map(name).collect()
}

#[test]
fn every_key_and_value_of_every_event_is_unchanged() {
    let old = json_lines("log.jsonl");
    assert_eq!(old.len(), 26);
    for sandbox in [released(), merged(), merged_first()] {
        let log = sandbox.log();
        let new = log.as_array().unwrap();
        assert_eq!(new.len(), old.len());
        for (new, old) in new.iter().zip(&old) {
            for (key, value) in old.as_object().unwrap() {
                assert_eq!(new.get(key), Some(value), "{key} of {old}");
            }
        }
    }
}

#[test]
fn links_wordings_and_disputes_are_as_they_were_shown() {
    for sandbox in [released(), merged(), merged_first()] {
        for entries in json_lines("shown.jsonl") {
            let word = entries[0]["lemma"].as_str().unwrap();
            assert_eq!(sandbox.json(&format!("wordnet show {word}")), entries);
        }
        sandbox.fails("wordnet show 網球", &["does not have"]);
        assert_eq!(
            sandbox.events("relations log --unsettled"),
            ["安 accept balloon ball", "博 reject balloon ball"]
        );
        sandbox.ok("wordnet export links.csv");
        assert_eq!(sandbox.text("links.csv"), text("links.csv"));
    }
}

#[test]
fn the_original_is_kept_byte_for_byte_and_migrated_once() {
    let sandbox = released();
    let original = sandbox.read("workspace/review.sqlite");
    let log = sandbox.log();
    let migrated = sandbox.read("workspace/review.sqlite");
    assert!(migrated != original);
    assert_eq!(sandbox.log(), log);
    assert!(sandbox.read("workspace/review.sqlite") == migrated);
    assert_eq!(backups(&sandbox), BACKUPS);
    assert!(sandbox.read("workspace/backups/review-format-1.sqlite") == original);
    assert_eq!(
        sandbox.text("workspace/backups/review.jsonl"),
        sandbox.ok("relations log --export -")
    );
}

#[test]
fn an_original_that_is_put_back_migrates_to_the_same_log() {
    let sandbox = released();
    let original = sandbox.read("workspace/review.sqlite");
    let log = sandbox.log();
    sandbox.write("workspace/review.sqlite", original);
    assert_eq!(sandbox.log(), log);
}

#[test]
fn processes_that_open_it_at_once_migrate_it_once() {
    let sandbox = released();
    let commands = (0..8).map(|n| match n % 2 {
        0 => "relations log".into(),
        _ => format!("relations accept iced water --reviewer {n}"),
    });
    sandbox.all_at_once(commands);
    assert_eq!(sandbox.decision_count(), 26 + 4);
    assert_eq!(backups(&sandbox), BACKUPS);
}

#[test]
fn merging_the_old_log_again_changes_nothing() {
    let expected = released().log();
    for sandbox in [released(), merged()] {
        assert_eq!(
            sandbox.pipe("relations import - --json", &text("log.jsonl")),
            ""
        );
        assert_eq!(sandbox.merge(&released()), 0);
        assert_eq!(sandbox.log(), expected);
    }
}

#[test]
fn a_row_that_the_old_log_took_from_a_sheet_counts_once() {
    let sandbox = released();
    sandbox.write(
        "sheet.csv",
        "verdict,note,hyponym,hypernym\nyes,很冷,iced,water\n",
    );
    assert!(
        sandbox
            .events("relations import sheet.csv --reviewer 晨")
            .is_empty()
    );
}

#[test]
fn a_later_editions_definition_wins_over_an_old_correction_of_the_tag() {
    let edition = text("lexicon.csv").replace("接收影像的機器。", "播放節目的機器。");
    for sandbox in [released(), merged()] {
        assert!(sandbox.import_lexicon("lexicon.csv", &edition).is_empty());
        let sense = sandbox.sense("電視");
        assert_eq!(sense["definition"], "播放節目的機器。");
        assert_eq!(sense["pos"], json!(["Nc"]));
    }
}

#[test]
fn an_old_correction_is_undone_without_the_one_that_followed_it() {
    let sandbox = released();
    let log = sandbox.log();
    let is_it = |event: &&Value| event["hyponym"] == "media" && event["reviewer"] == "博";
    let correction = log.as_array().unwrap().iter().find(is_it).unwrap();
    let batch = correction["batch"].as_str().unwrap();
    sandbox.ok(&format!("relations undo --batch {batch} --reviewer 博"));
    let sense = sandbox.sense("媒體");
    assert_eq!(sense["definition"], "傳播消息的機構。");
    assert_eq!(sense["examples"], json!(["他在<媒體>工作。"]));
}

#[test]
fn an_unrelated_lexicon_that_is_forced_in_at_once_gets_no_old_sense() {
    let sandbox = released();
    let stale = sandbox.import_lexicon("other.csv", UNRELATED);
    assert_says(&stale.concat(), &["排球", "another lexicon"]);
    sandbox.fails("wordnet show 排球", &["does not have"]);
    sandbox.import_lexicon("lexicon.csv", &text("lexicon.csv"));
    assert_eq!(sandbox.hypernyms("排球").len(), 1);
}

#[test]
fn an_old_log_that_is_merged_into_an_unrelated_lexicon_adds_no_sense() {
    let sandbox = with_lexicon("other.csv", UNRELATED);
    sandbox.write("log.jsonl", text("log.jsonl"));
    assert_says(
        &sandbox.warnings("relations import log.jsonl"),
        &["another lexicon"],
    );
    sandbox.fails("wordnet show 排球", &["does not have"]);
}

#[test]
fn info_gives_an_old_lexicon_the_name_that_its_log_has() {
    let sandbox = released();
    let name = &sandbox.json("info")["wordnet"]["name"];
    assert_ne!(name.as_str().unwrap(), "");
    assert_eq!(*name, sandbox.log()[0]["lexicon"]);
}

#[test]
fn an_old_log_that_was_emptied_is_not_begun_again_unnoticed() {
    let sandbox = released();
    sandbox.write("workspace/review.sqlite", "");
    sandbox.fails("relations accept iced water", &["no backup"]);
    sandbox.pipe("relations import -", &text("log.jsonl"));
    assert_eq!(sandbox.decision_count(), 26);
}

/// Two synsets, with a link from each member of one to `car`.
const SYNONYMS: &str = "id,lemma,pos,definition,hypernym,synonym
taxi,計程車,Na,載客的車。,car,cab
cab,的士,Na,載客的車。,car,
car,汽車,Na,一種車。,,
";

/// A workspace with [`SYNONYMS`] that has merged 安's verdicts of format 1 on links to `car`.
fn with_old_verdicts(verdicts: &[[&str; 3]]) -> Sandbox {
    let sandbox = with_lexicon("lexicon.csv", SYNONYMS);
    let line = |(number, [verdict, id, lemma]): (usize, &[&str; 3])| {
        let mut event = json_lines("log.jsonl").remove(0);
        let own = json!({
            "id": format!("{number}"), "batch": format!("{number}"), "verdict": verdict,
            "word": lemma, "hyponym": id, "head": "汽車", "hypernym": "car",
        });
        let fields = event.as_object_mut().unwrap();
        fields.extend(own.as_object().unwrap().clone());
        format!("{event}\n")
    };
    let log: String = verdicts.iter().enumerate().map(line).collect();
    sandbox.pipe("relations import -", &log);
    sandbox
}

#[test]
fn an_old_rejection_that_now_covers_more_is_listed_until_it_is_confirmed() {
    let sandbox = with_old_verdicts(&[["reject", "cab", "的士"]]);
    assert_says(&sandbox.ok("relations stale"), &["的士 cab", "synonyms: 1"]);
    sandbox.ok("relations reject cab car --reviewer 安");
    assert_eq!(sandbox.json_lines("relations stale"), json!([]));
}

#[test]
fn old_verdicts_that_differ_on_synonyms_dispute_and_do_not_replace_each_other() {
    let sandbox = with_old_verdicts(&[["accept", "taxi", "計程車"], ["reject", "cab", "的士"]]);
    assert_eq!(sandbox.hypernyms("計程車"), ["taxi car"]);
    assert_eq!(sandbox.queue("disputed"), ["taxi car"]);
    assert_says(&sandbox.ok("relations stale"), &["is disputed"]);
    sandbox.ok("relations accept taxi car --reviewer 安");
    assert_eq!(sandbox.queue("accepted"), ["taxi car"]);
}

#[test]
fn an_old_correction_that_hides_a_newer_edition_is_listed_and_warned_of() {
    let definition = released().sense("電視")["definition"].clone();
    let edition = text("lexicon.csv").replace(definition.as_str().unwrap(), "更好的釋義。");
    let sandbox = with_lexicon("lexicon.csv", &edition);
    let log = fs::read(fixture("workspace/review.sqlite")).unwrap();
    sandbox.write("workspace/review.sqlite", log);
    assert_says(&sandbox.warnings("wordnet show 電視"), &["relations stale"]);
    assert_says(&sandbox.ok("relations stale"), &["電視 tv", "更好的釋義。"]);
    sandbox.ok("wordnet define --sense tv --definition 更好的釋義。");
    assert!(!sandbox.ok("relations stale").contains("電視 tv"));
}
