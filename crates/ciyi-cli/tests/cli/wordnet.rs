//! `wordnet`, `senses` and `relations`.

use serde_json::{Value, json};

use crate::support::{Sandbox, column};

/// The tiny model knows no meanings, so 鋼琴's example resembles that of its hypernym, 02.
pub const TABLE: &str = "\
id,lemma,pos,definition,examples,hypernym
01,琴,Na,彈奏的技藝。,她從小學<琴>。,
02,琴,Na,一類樂器。,這架鋼<琴>很重。,
03,鋼,Na,一種金屬。,橋是<鋼>做的。,
04,鋼琴,Na,有鍵盤的琴。,這架<鋼琴>很重。,
05,木,Na,樹的材料。,屋是<木>蓋的。,
06,木琴,Na,敲打的琴。,他在敲<木琴>。,02
";

pub fn imported() -> Sandbox {
    let sandbox = Sandbox::with_bert(TABLE);
    sandbox.write("table.csv", TABLE);
    let imported = sandbox.json("wordnet import table.csv");
    let counts = ["lemmas", "senses", "examples", "links"].map(|key| &imported[key]);
    assert_eq!(counts, [5, 6, 6, 1]);
    sandbox
}

pub fn built() -> Sandbox {
    let sandbox = imported();
    assert_eq!(
        sandbox.json("senses build --model bert")["senses_with_vector"],
        6
    );
    sandbox
}

#[test]
fn show_takes_either_script_and_gives_links_from_both_ends() {
    let sandbox = imported();
    assert_eq!(
        column(&sandbox.json("wordnet show 钢琴"), "lemma"),
        ["鋼琴"]
    );
    let senses = &sandbox.json("wordnet show 琴")[0]["senses"];
    assert_eq!(column(senses, "id"), ["01", "02"]);
    assert_eq!(senses[0]["examples"], json!(["她從小學<琴>。"]));
    let link = json!({"relation": "hyponym", "lemma": "木琴", "id": "06"});
    assert_eq!(senses[1]["relations"], json!([link]));
    sandbox.fails("wordnet show 茶", &["茶"]);
}

#[test]
fn a_different_lexicon_needs_force() {
    let sandbox = imported();
    sandbox.write("other.csv", "lemma,definition\n茶,一種飲料。\n");
    sandbox.fails("wordnet import other.csv", &["--force"]);
    sandbox.ok("wordnet show 琴");
    sandbox.ok("wordnet import other.csv --force");
    sandbox.ok("wordnet show 茶");
}

#[test]
fn an_edit_makes_vectors_stale_and_costs_only_its_sentence() {
    let sandbox = built();
    assert_eq!(sandbox.json("senses build --model bert")["encoded"], 0);
    sandbox.write("table.csv", TABLE.replace("她從小", "他從小"));
    sandbox.ok("wordnet import table.csv");
    assert_eq!(sandbox.json("info")["senses"]["stale"], true);
    sandbox.fails("relations suggest", &["ciyi senses build"]);
    assert_eq!(sandbox.json("senses build --model bert")["encoded"], 1);
    assert_eq!(sandbox.json("info")["senses"]["stale"], false);
}

#[test]
fn rank_puts_the_nearest_pair_first_and_keeps_a_lists_lines() {
    let sandbox = built();
    let ranking = sandbox.json("relations rank 鋼琴 琴 --method paper");
    let pairs = &ranking["pairs"];
    assert_eq!(column(pairs, "hyponym"), ["04", "04"]);
    assert_eq!(column(pairs, "hypernym"), ["02", "01"]);
    assert!(pairs[0]["score"].as_f64() > pairs[1]["score"].as_f64());

    sandbox.write("pairs.tsv", "紅茶\t茶\n鋼琴\t琴\n");
    let unknown = json!({"word": "紅茶", "head": "茶", "pairs": []});
    let rankings = sandbox.json_lines("relations rank --pairs pairs.tsv --method paper");
    assert_eq!(rankings, json!([unknown, ranking]));
}

#[test]
fn suggest_offers_only_unlinked_compounds() {
    let sandbox = built();
    assert_eq!(
        column(&sandbox.json_lines("relations suggest"), "word"),
        ["鋼琴"]
    );
    // The paper takes only lemmas with two examples of each sense.
    assert_eq!(
        sandbox.json_lines("relations suggest --method paper"),
        json!([])
    );
    sandbox.write(
        "table.csv",
        TABLE
            .replace("重。,", "重。 | 琴很重。,")
            .replace("學<琴>。", "學<琴>。 | 學<琴>。吧")
            .replace("做的。", "做的。 | <鋼>橋")
            .replace("<鋼琴>很重。 | 琴", "<鋼琴>很重。 | <鋼琴>"),
    );
    sandbox.ok("wordnet import table.csv");
    sandbox.ok("senses build --model bert");
    let links = sandbox.json_lines("relations suggest --method paper");
    for (key, value) in [
        ("word", "鋼琴"),
        ("head", "琴"),
        ("hyponym", "04"),
        ("hypernym", "02"),
    ] {
        assert_eq!(column(&links, key), [value]);
    }
    assert_eq!(links[0].get("confidence"), Some(&Value::Null));
    assert_eq!(sandbox.json_lines("relations suggest -n 0"), json!([]));
}

#[test]
fn relations_name_the_step_that_is_missing() {
    let sandbox = imported();
    sandbox.fails("relations rank 鋼琴 琴", &["ciyi senses build"]);
    assert_eq!(sandbox.json("info")["next"][1], "ciyi senses build");
}
