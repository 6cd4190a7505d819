//! Several lexicons in one workspace, and what an import may replace.

use serde_json::json;

use crate::support::{Sandbox, column};
use crate::wordnet::{TABLE, built, imported};

fn table(senses: usize) -> String {
    let row = |number| format!("s{number},詞{number},意思{number}\n");
    "id,lemma,definition\n".to_owned() + &(0..senses).map(row).collect::<String>()
}

#[test]
fn each_lexicon_has_its_own_decisions_and_sense_vectors() {
    let sandbox = built();
    // Even a copy of the same lexicon.
    let said = sandbox.ok("wordnet import table.csv --name copy");
    assert!(said.contains("ciyi senses build --lexicon copy"), "{said}");
    sandbox.ok("relations accept 04 02 --lexicon copy");
    sandbox.ok("relations reject 06 02");
    assert_eq!(sandbox.hypernyms("鋼琴 --lexicon copy"), ["04 02"]);
    assert_eq!(sandbox.hypernyms("木琴 --lexicon copy"), ["06 02"]);
    assert_eq!(sandbox.hypernyms("鋼琴"), [""; 0]);
    for (lexicon, verdict) in [("copy", "accept"), ("wordnet", "reject")] {
        let log = sandbox.json_lines(&format!("relations log --lexicon {lexicon}"));
        assert_eq!(column(&log, "verdict"), [verdict]);
    }
    assert_eq!(
        sandbox.json("wordnet export out.xml --lexicon copy")["accepted"],
        1
    );

    sandbox.fails(
        "relations rank 鋼琴 琴 --lexicon copy",
        &["`ciyi senses build --lexicon copy`"],
    );
    sandbox.ok("senses build --model bert --lexicon copy");
    sandbox.ok("relations rank 鋼琴 琴 --lexicon copy");
    assert_eq!(
        sandbox.entries(),
        [
            "lexicon wordnet",
            "lexicon copy",
            "senses wordnet",
            "senses copy"
        ]
    );
    sandbox.ok("remove lexicon copy --force");
    sandbox.ok("relations rank 鋼琴 琴");
}

#[test]
fn the_only_lexicon_needs_no_naming_and_a_choice_is_never_guessed() {
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", TABLE);
    sandbox.write("other.csv", table(3));
    sandbox.ok("wordnet import table.csv --name 琴");
    sandbox.ok("relations accept 04 02");
    // A new edition takes its place, and does not hide it and its decisions.
    assert_eq!(sandbox.json("wordnet import table.csv")["lexicon"], "琴");
    assert_eq!(sandbox.hypernyms("鋼琴"), ["04 02"]);
    sandbox.fails("wordnet import other.csv", &["different lexicon", "--name"]);

    sandbox.ok("wordnet import other.csv --name other");
    for command in [
        "wordnet show 琴",
        "relations accept 04 01",
        "relations log",
        "wordnet import table.csv",
    ] {
        sandbox.fails(command, &["other, 琴", "--lexicon"]);
    }
    assert_eq!(sandbox.json("info").get("lexicon"), Some(&json!(null)));
    assert_eq!(sandbox.json("info --lexicon other")["wordnet"]["senses"], 3);
    assert_eq!(sandbox.hypernyms("鋼琴 --lexicon 琴"), ["04 02"]);
}

#[test]
fn advice_that_changes_something_names_its_lexicon() {
    let sandbox = built();
    sandbox.ok("wordnet import table.csv --name copy");
    sandbox.ok("senses build --model bert --lexicon copy");
    sandbox.ok("relations accept 04 02 --lexicon copy");
    for command in ["relations undo", "relations suggest --sheet sheet.csv"] {
        let said = sandbox.ok(&format!("{command} --lexicon copy"));
        assert!(said.trim_end().ends_with(" --lexicon copy"), "{said}");
    }
    sandbox.fails("serve --lexicon kopy", &["no lexicon \"kopy\""]);
    sandbox.write("table.csv", TABLE.replace("木琴", "鐵琴"));
    sandbox.ok("wordnet import table.csv --name copy");
    sandbox.write("lines.txt", "她從小學<琴>。\n");
    for command in ["relations suggest", "senses tag lines.txt"] {
        let advice = "`ciyi senses build --lexicon copy`";
        sandbox.fails(&format!("{command} --lexicon copy"), &[advice]);
    }
    sandbox.write("workspace/lexicons/copy/review.sqlite", "");
    let advice = "`ciyi relations restore --lexicon copy`";
    sandbox.fails("relations log --lexicon copy", &[advice]);
}

#[test]
fn a_new_sense_stays_out_of_another_lexicon() {
    let sandbox = imported();
    sandbox.ok("wordnet define 風琴 --definition 一種琴。");
    sandbox.ok("relations log --export log.jsonl");
    sandbox.write("other.csv", table(3));
    sandbox.ok("wordnet import other.csv --name other");
    sandbox.ok("relations import log.jsonl --lexicon other");
    sandbox.fails("wordnet show 風琴 --lexicon other", &["does not have"]);

    sandbox.ok("remove lexicon --force");
    assert!(sandbox.warnings("info").contains("its decisions are"));
    sandbox.ok("wordnet import other.csv --name wordnet");
    sandbox.fails("wordnet show 風琴", &["does not have"]);
    sandbox.ok("wordnet import table.csv --force");
    sandbox.ok("wordnet show 風琴");
}

#[test]
fn a_mistyped_name_stores_nothing() {
    let sandbox = imported();
    sandbox.ok("relations accept 04 02");
    sandbox.ok("relations log --export log.jsonl");
    let files = sandbox.files("workspace");
    for command in [
        "relations import log.jsonl",
        "relations log",
        "senses build",
        "info",
    ] {
        sandbox.fails(
            &format!("{command} --lexicon wordent"),
            &["choose one of wordnet"],
        );
    }
    sandbox.fails(
        "wordnet import table.csv --name ../x",
        &["cannot be a name"],
    );
    assert_eq!(sandbox.files("workspace"), files);
}

#[test]
fn an_import_counts_the_senses_that_go_and_drops_many_only_with_force() {
    let sandbox = Sandbox::new();
    sandbox.write("whole.csv", table(200));
    sandbox.write("part.csv", table(1) + "new,新,新的\n");
    sandbox.write("cut.csv", table(150));
    sandbox.write("edition.csv", table(197));
    sandbox.ok("wordnet import whole.csv");
    sandbox.fails(
        "wordnet import part.csv",
        &["199 of its 200 senses", "--force"],
    );
    sandbox.fails(
        "wordnet import cut.csv",
        &["50 of its 200 senses", "--force"],
    );
    assert_eq!(sandbox.json("info")["wordnet"]["senses"], 200);

    assert!(
        sandbox
            .ok("wordnet import edition.csv")
            .contains("are gone: 3.")
    );
    assert_eq!(
        sandbox.json("wordnet import part.csv --force")["removed_senses"],
        196
    );
}
