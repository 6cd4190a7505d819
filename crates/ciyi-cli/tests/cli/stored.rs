//! Workspaces that earlier versions stored, which every later one must open.
//!
//! A fixture is never changed. When a format does, write a new one beside the others with
//! `CIYI_FIXTURE=NAME cargo test -p ciyi-cli stored -- --ignored`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde_json::json;

use crate::faults::full;
use crate::rebuild::edit_a_weight;
use crate::support::{Sandbox, TOPICS, column, corpus};
use crate::wordnet::{TABLE, built};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

#[test]
#[ignore = "it writes a new fixture"]
fn write_a_fixture() {
    let (sandbox, folder) = (
        full(),
        fixtures().join(std::env::var("CIYI_FIXTURE").unwrap()),
    );
    fs::create_dir_all(fixtures()).unwrap();
    fs::create_dir(&folder).unwrap();
    sandbox.write(
        "dict-revised.json",
        r#"[{"title": "鋼", "heteronyms": [{"definitions": [{"type": "形"}]}]}]"#,
    );
    sandbox.ok("wordnet import dict-revised.json");
    sandbox.ok("wordnet define 風琴 --definition 一種琴。 --example 這架風琴 --reviewer 安");
    sandbox.ok("relations undo --reviewer 安");
    sandbox.ok("wordnet define 鋼木琴 --definition 一種琴。 --reviewer 安");
    for command in [
        "relations move 06 02 06 01",
        "wordnet define --sense 05 --pos Nb",
        "relations undo",
        "relations redo",
    ] {
        sandbox.ok(&format!("{command} --reviewer 博"));
    }
    sandbox.ok("senses build --model bert");
    sandbox.write(
        "other.tsv",
        "id\tlemma\tdefinition\n1\t茶\t飲料\n2\t綠茶\t一種茶\n",
    );
    sandbox.ok("wordnet import other.tsv --name other");
    sandbox.ok("relations accept 2 1 --lexicon other --reviewer 安");
    let root = format!("{}/", sandbox.path("").canonicalize().unwrap().display());
    for file in sandbox
        .files("workspace")
        .iter()
        .filter(|file| !file.contains("encoders") && !file.ends_with("lock"))
    {
        let (path, bytes) = (
            folder.join(file.strip_prefix("workspace/").unwrap()),
            sandbox.read(file),
        );
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // A manifest names its inputs by their whole paths.
        fs::write(
            path,
            String::from_utf8(bytes.clone()).map_or(bytes, |text| text.replace(&root, "").into()),
        )
        .unwrap();
    }
}

#[test]
fn every_fixture_opens_whole() {
    let folders: Vec<_> = fs::read_dir(fixtures())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let sandbox = with_old_bert();
        sandbox.copy_workspace(&folder);
        let near = column(&sandbox.json("near 啤酒 -n 4")["neighbours"], "word");
        assert!(TOPICS[0].iter().all(|word| near.contains(&json!(word))));
        assert_eq!(sandbox.vectors("m")["酒"], [3.0, 4.0]);
        assert_eq!(
            sandbox.json("concordance 啤酒 -n 1")["lines"][0]["word"],
            "啤酒"
        );
        let log = column(&sandbox.json_lines("relations log"), "verdict");
        assert_eq!(log[..4], ["accept", "define", "undo", "define"]);
        let has_format_1 = folder.ends_with("0.1.0");
        if has_format_1 {
            assert_eq!(log.len(), 4);
        } else {
            assert_eq!(log[4..], ["reject", "accept", "correct", "undo", "redo"]);
            assert_eq!(sandbox.hypernyms("木琴"), ["06 01"]);
            assert_eq!(sandbox.sense("木")["pos"], json!(["Nb"]));
        }
        assert_eq!(
            sandbox.json("wordnet show 鋼琴")[0]["senses"][0]["relations"][0]["id"],
            "02"
        );
        assert_eq!(
            sandbox.json("wordnet export out.xml")["accepted"],
            if has_format_1 { 1 } else { 2 }
        );
        assert_eq!(
            sandbox.json("relations rank 鋼琴 琴 --method paper")["pairs"][0]["hypernym"],
            "02"
        );
        assert_eq!(
            column(&sandbox.json_lines("relations suggest"), "word"),
            [json!("鋼木琴")]
        );
        sandbox.write("lines.txt", "她從小學<琴>。\n");
        assert_eq!(sandbox.json("senses tag lines.txt")[0]["sense"], "01");
        // Only the newest was built again after 鋼木琴 was defined.
        let stored = if folder.ends_with("catalogue") {
            20
        } else {
            18
        };
        assert_eq!(sandbox.json("senses build --model bert")["reused"], stored);
    }
}

/// With the BERT that made the fixtures, as old as it was then.
fn with_old_bert() -> Sandbox {
    let sandbox = Sandbox::with_bert(TABLE);
    let weights = fs::File::options()
        .write(true)
        .open(sandbox.path("bert/model.safetensors"));
    weights.unwrap().set_modified(UNIX_EPOCH).unwrap();
    sandbox
}

fn released() -> Sandbox {
    let sandbox = with_old_bert();
    sandbox.copy_workspace(&fixtures().join("0.1.0"));
    sandbox
}

#[test]
fn the_released_workspace_has_a_catalogue_without_being_written_to() {
    let sandbox = released();
    let manifests = |sandbox: &Sandbox| {
        let files = sandbox.files("workspace").into_iter();
        let manifests = files.filter(|file| file.ends_with(".json"));
        manifests
            .map(|file| sandbox.text(&file))
            .collect::<Vec<_>>()
    };
    let before = manifests(&sandbox);
    assert_eq!(
        sandbox.entries(),
        [
            "corpus corpus",
            "model word",
            "model m",
            "lexicon wordnet",
            "senses wordnet",
            "dictionary moedict"
        ]
    );
    let word = sandbox.entry("model", "word");
    assert_eq!(
        word["sources"][0]["generation"],
        sandbox.entry("corpus", "corpus")["generation"]
    );
    assert_eq!(word["settings"]["dim"], 16);
    assert_eq!(word["stale"], false);
    // 鋼木琴 was defined after the build, and 風琴 was taken back.
    assert_eq!(
        sandbox.entry("senses", "wordnet")["changes"],
        json!(["senses added or reworded since: 1"])
    );
    assert_eq!(manifests(&sandbox), before);

    assert_eq!(sandbox.json("senses build")["reused"], 18);
    assert_eq!(sandbox.json("senses build")["encoded"], 0);
    assert_eq!(sandbox.entry("senses", "wordnet")["stale"], false);
}

#[test]
fn released_sense_vectors_are_not_taken_for_those_of_an_edited_bert() {
    let sandbox = released();
    edit_a_weight(&sandbox);
    let changes = sandbox.entry("senses", "wordnet")["changes"].to_string();
    assert!(changes.contains("may have changed"), "{changes}");
    assert_eq!(sandbox.json("senses build")["reused"], 0);
    assert_eq!(sandbox.entry("senses", "wordnet")["stale"], false);
}

#[test]
fn a_released_model_keeps_its_corpus() {
    let sandbox = released();
    sandbox.write("b.txt", corpus().replace("啤酒", "红茶"));
    sandbox.fails("train b.txt --unit char", &["used by the model \"word\""]);
    sandbox.ok("train b.txt --unit char --force");
    sandbox.ok("concordance 啤酒 -m word");
    let changes = sandbox.entry("model", "word")["changes"].to_string();
    assert!(
        changes.contains("keeps the earlier one, from corpus.txt"),
        "{changes}"
    );
    sandbox.ok("concordance 红茶 -m char");
}

#[test]
fn a_stored_catalogue_keeps_its_sources_and_lexicons() {
    let sandbox = with_old_bert();
    sandbox.copy_workspace(&fixtures().join("catalogue"));
    let senses = sandbox.entry("senses", "wordnet");
    assert_eq!(
        senses["sources"][0]["generation"],
        sandbox.entry("lexicon", "wordnet")["generation"]
    );
    assert_eq!(sandbox.entry("model", "word")["settings"]["dim"], 16);
    let log = sandbox.json_lines("relations log --lexicon other");
    assert_eq!(column(&log, "verdict"), ["accept"]);
    let shown = sandbox.json("wordnet show 綠茶 --lexicon other");
    assert_eq!(shown[0]["senses"][0]["relations"][0]["id"], "1");
}

#[test]
fn a_stored_backup_restores_its_log() {
    let sandbox = Sandbox::new();
    sandbox.copy_workspace(&fixtures().join("format-2"));
    let log = sandbox.log();
    fs::remove_file(sandbox.path("workspace/review.sqlite")).unwrap();
    assert_eq!(sandbox.json_lines("relations restore"), log);
    assert_eq!(sandbox.log(), log);
}

#[test]
fn the_files_that_a_tagger_needs_open_as_their_workspace_does() {
    let sandbox = built();
    sandbox.ok("wordnet define 風琴 --definition 一種琴。 --example 這架風琴很重。 --hypernym 02");
    sandbox.ok("senses build --model bert");
    let root = sandbox.path("workspace");
    let (files, _) = ciyi::Workspace::new(&root).tagger_files().unwrap();
    for file in files {
        let name = file.strip_prefix(&root).unwrap().display();
        sandbox.write(&format!("copy/{name}"), fs::read(&file).unwrap());
    }
    sandbox.write("lines.txt", "她從小學<琴>。\n這架<風琴>很重。\n");
    for command in ["senses tag lines.txt", "wordnet show 風琴", "relations log"] {
        assert_eq!(
            sandbox.json_lines(&format!("{command} -w copy")),
            sandbox.json_lines(command),
        );
    }
}
