//! Workspaces that earlier versions stored, which every later one must open.
//!
//! A fixture is never changed. When a format does, write a new one beside the others with
//! `CIYI_FIXTURE=NAME cargo test -p ciyi-cli stored -- --ignored`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::faults::full;
use crate::support::{Sandbox, TOPICS, column};
use crate::wordnet::TABLE;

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
        let sandbox = Sandbox::with_bert(TABLE);
        for file in walkdir::WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let name = format!(
                "workspace/{}",
                file.path().strip_prefix(&folder).unwrap().display()
            );
            sandbox.write(&name, fs::read(file.path()).unwrap());
        }
        assert!(
            column(&sandbox.json("near 啤酒 -n 4")["neighbours"], "word")
                .iter()
                .all(|word| TOPICS[0].contains(&word.as_str().unwrap()))
        );
        assert_eq!(sandbox.vectors("m")["酒"], [3.0, 4.0]);
        assert_eq!(
            sandbox.json("concordance 啤酒 -n 1")["lines"][0]["word"],
            "啤酒"
        );
        assert_eq!(
            column(&sandbox.json_lines("relations log"), "verdict"),
            ["accept", "define", "undo", "define"]
        );
        assert_eq!(
            sandbox.json("wordnet show 鋼琴")[0]["senses"][0]["relations"][0]["id"],
            "02"
        );
        assert_eq!(sandbox.json("wordnet export out.xml")["accepted"], 1);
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
        assert_eq!(sandbox.json("senses build --model bert")["reused"], 18);
    }
}
