//! Entries that are made with a BERT: the settings that they keep, and when they are stale.

use std::fs;

use serde_json::json;

use crate::support::{SMALL, Sandbox, corpus};
use crate::wordnet::{TABLE, built, imported};

fn senses_are_stale(sandbox: &Sandbox) -> bool {
    let is_stale = sandbox.json("info")["senses"]["stale"] == true;
    assert_eq!(sandbox.entry("senses", "wordnet")["stale"], is_stale);
    is_stale
}

/// Changes one weight, where a sample from the middle of each tensor does not look.
pub fn edit_a_weight(sandbox: &Sandbox) {
    let mut bytes = sandbox.read("bert/model.safetensors");
    let header = u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let tensors: serde_json::Value = serde_json::from_slice(&bytes[8..][..header]).unwrap();
    let ranges = tensors.as_object().unwrap().values().filter_map(|tensor| {
        let offset = |end: usize| Some(tensor["data_offsets"][end].as_u64()? as usize);
        Some(offset(0)?..offset(1)?)
    });
    let longest = ranges.max_by_key(|range| range.len()).unwrap();
    assert!(longest.len() > 2 * 4096);
    bytes[8 + header + longest.start] ^= 1;
    sandbox.write("bert/model.safetensors", bytes);
}

#[test]
fn building_again_keeps_the_bert_and_its_precision() {
    let sandbox = imported();
    sandbox.ok("senses build --model bert --precision f32");
    assert_eq!(sandbox.json("senses build")["encoded"], 0);
    assert!(sandbox.warnings("senses build").contains("--precision f32"));
    assert_eq!(
        sandbox.entry("senses", "wordnet")["settings"]["precision"],
        "f32"
    );
    // The sandbox has no network, so the default BERT cannot be had.
    sandbox.fails("senses build --defaults", &["cannot reach"]);
    assert_eq!(sandbox.json("senses build")["encoded"], 0);
}

#[test]
fn a_first_build_that_stopped_resumes_with_its_settings() {
    let sandbox = imported();
    // A file in the place of the shards' folder stops it once it has begun.
    sandbox.write("workspace/senses/contexts", "");
    sandbox.fails("senses build --model bert --precision f32", &["contexts"]);
    fs::remove_file(sandbox.path("workspace/senses/contexts")).unwrap();
    sandbox.ok("senses build");
    assert_eq!(
        sandbox.entry("senses", "wordnet")["settings"]["precision"],
        "f32"
    );
}

#[test]
fn vectors_that_took_minutes_make_way_for_another_bert_only_with_force() {
    let sandbox = built();
    sandbox.took_minutes("senses");
    sandbox.fails("senses build --precision f32", &["took minutes", "--force"]);
    sandbox.fails("remove senses", &["took minutes", "--force"]);
    // The same BERT in another place is no other.
    fs::rename(sandbox.path("bert"), sandbox.path("moved")).unwrap();
    assert_eq!(sandbox.json("senses build --model moved")["encoded"], 0);
    sandbox.took_minutes("senses");
    assert_eq!(
        sandbox.json("senses build --precision f32 --force")["reused"],
        0
    );
}

#[test]
fn vectors_are_stale_from_a_change_of_wording_to_the_next_build() {
    let sandbox = built();
    sandbox.write("lines.txt", "她從小學<琴>。\n");
    sandbox.ok("relations accept 04 02");
    sandbox.ok("wordnet define --sense 01 --pos Nb");
    assert!(
        !senses_are_stale(&sandbox),
        "nothing that is encoded has changed"
    );

    sandbox.ok("wordnet define --sense 01 --example 他在學琴。");
    assert!(senses_are_stale(&sandbox));
    assert_eq!(sandbox.json("info")["next"][1], "ciyi senses build");
    for command in [
        "senses tag lines.txt",
        "relations rank 鋼琴 琴",
        "relations suggest",
    ] {
        let warning = sandbox.warnings(command);
        assert!(
            warning.contains(": 1; run `ciyi senses build`"),
            "{command}: {warning}"
        );
    }
    assert_eq!(sandbox.json("senses build")["encoded"], 1);
    assert!(!senses_are_stale(&sandbox));
    assert_eq!(sandbox.warnings("senses tag lines.txt"), "");

    sandbox.ok("relations undo");
    assert!(
        senses_are_stale(&sandbox),
        "the vectors are of the correction"
    );
    sandbox.ok("relations redo");
    assert!(!senses_are_stale(&sandbox));
    sandbox.ok("wordnet define 風琴 --definition 一種琴。");
    assert!(senses_are_stale(&sandbox));
}

#[test]
fn vectors_are_stale_after_another_edition_and_not_after_the_same() {
    let sandbox = built();
    sandbox.ok("wordnet import table.csv");
    assert!(!senses_are_stale(&sandbox));
    sandbox.write("table.csv", TABLE.replace("一種金屬", "一種合金"));
    assert_eq!(sandbox.entry("lexicon", "wordnet")["stale"], true);
    sandbox.ok("wordnet import table.csv");
    assert_eq!(
        sandbox.entry("senses", "wordnet")["changes"],
        json!(["the lexicon \"wordnet\" has changed"])
    );
}

#[test]
fn one_edited_weight_is_noticed_by_all_that_was_made_with_it() {
    let sandbox = built();
    sandbox.write("lines.txt", "她從小學<琴>。\n");
    sandbox.write("corpus.txt", corpus());
    sandbox.ok(&format!("train corpus.txt --unit word {SMALL}"));
    sandbox.ok("vectors blend --model bert");
    sandbox.ok("near 木琴 -m blend");

    edit_a_weight(&sandbox);
    assert!(senses_are_stale(&sandbox));
    assert_eq!(sandbox.entry("model", "blend")["stale"], true);
    sandbox.fails("senses tag lines.txt", &["is not the BERT", "senses build"]);
    sandbox.fails("near 木琴 -m blend", &["has changed"]);
    assert_eq!(sandbox.json("senses build")["reused"], 0);
    sandbox.ok("senses tag lines.txt");
    sandbox.ok("vectors blend");
    sandbox.ok("near 木琴 -m blend");
}

#[test]
fn a_first_build_that_was_stopped_is_shown_and_can_be_removed() {
    for removal in ["remove senses", "remove lexicon --force"] {
        let sandbox = built();
        fs::remove_file(sandbox.path("workspace/senses/current.json")).unwrap();
        sandbox.write(
            "workspace/senses/unfinished.json",
            r#"{"precision": "f32"}"#,
        );
        assert!(sandbox.warnings("info").contains("unfinished"));
        sandbox.ok(removal);
        assert_eq!(sandbox.files("workspace/senses"), ["workspace/senses/lock"]);
        assert!(!sandbox.warnings("info").contains("unfinished"));
    }
}

#[test]
fn a_blend_keeps_its_model_and_that_ones_corpus() {
    let sandbox = Sandbox::with_bert(&corpus());
    sandbox.write("a.txt", corpus());
    sandbox.write("b.txt", corpus().replace("啤酒", "红茶"));
    sandbox.ok(&format!("train b.txt --unit word {SMALL}"));
    sandbox.ok(&format!("train a.txt --unit word --name news {SMALL}"));
    sandbox.ok("vectors blend news-word --model bert");
    assert_eq!(sandbox.json("vectors blend")["model"], "news-word");
    assert_eq!(sandbox.json("vectors blend --force")["model"], "news-word");
    sandbox.ok("concordance 啤酒 -m blend");
    sandbox.fails("remove model news-word", &["used by the model \"blend\""]);
    sandbox.took_minutes("models/blend");
    sandbox.fails(
        "vectors blend --precision f32",
        &["took minutes", "--force"],
    );

    sandbox.ok(&format!(
        "train b.txt --unit word --name news --force {SMALL}"
    ));
    assert_eq!(sandbox.entry("model", "blend")["stale"], true);
    sandbox.ok("concordance 啤酒 -m blend");
    sandbox.ok("vectors blend");
    sandbox.ok("concordance 红茶 -m blend");
    assert_eq!(sandbox.entry("model", "blend")["stale"], false);
}
