//! What entries record, what a command may replace, and `remove`.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{SMALL, Sandbox, column, corpus};
use crate::wordnet::built;

impl Sandbox {
    /// An entry, as `info` shows it.
    pub fn entry(&self, kind: &str, name: &str) -> Value {
        let info = self.json("info");
        let mut entries = info["entries"].as_array().unwrap().iter();
        let entry = entries.find(|entry| entry["kind"] == kind && entry["name"] == name);
        entry.cloned().unwrap_or_default()
    }

    /// Each entry's kind and name.
    pub fn entries(&self) -> Vec<String> {
        let info = self.json("info");
        let name = |entry: &Value| format!("{} {}", entry["kind"], entry["name"]).replace('"', "");
        info["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(name)
            .collect()
    }

    /// Makes the entry in this folder say that it took ten minutes.
    pub fn took_minutes(&self, folder: &str) {
        let file = format!("workspace/{folder}/current.json");
        let mut manifest: Value = self.text(&file).parse().unwrap();
        manifest["seconds"] = 600.into();
        self.write(&file, manifest.to_string());
    }

    fn train(&self, args: &str) {
        self.ok(&format!("train {args} --pretokenized {SMALL}"));
    }

    fn corpus_generations(&self) -> usize {
        let files = self.files("workspace/corpora");
        files
            .iter()
            .filter(|file| file.ends_with("tokens.bin"))
            .count()
    }
}

/// With `a.txt`, and `b.txt`, which has 红茶 wherever that has 啤酒.
fn two_texts() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", corpus());
    sandbox.write("b.txt", corpus().replace("啤酒", "红茶"));
    sandbox
}

#[test]
fn a_model_keeps_its_corpus() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word");
    sandbox.fails(
        "train b.txt --unit char",
        &["is used by the model \"word\"", "--force", "--name"],
    );
    assert_eq!(sandbox.entries(), ["corpus corpus", "model word"]);

    sandbox.train("b.txt --unit char --force");
    sandbox.ok("concordance 啤酒 -m word");
    sandbox.fails("concordance 红茶 -m word", &["does not have"]);
    sandbox.ok("concordance 红茶 -m char");
    sandbox.ok("concordance 红茶");
    assert_eq!(sandbox.entry("model", "word")["stale"], true);
    assert_eq!(sandbox.entry("model", "char")["stale"], false);

    assert_eq!(sandbox.corpus_generations(), 2);
    sandbox.ok("remove model word");
    assert_eq!(sandbox.corpus_generations(), 1);
}

#[test]
fn the_same_text_is_stored_once_and_serves_every_model() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word");
    sandbox.train("a.txt --unit char");
    assert_eq!(sandbox.corpus_generations(), 1);
    assert_eq!(
        column(&sandbox.json("info")["entries"], "stale"),
        [false; 3]
    );
    sandbox.ok("concordance 啤酒 -m word");
}

#[test]
fn a_model_knows_its_corpus_whatever_its_name() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word");
    sandbox.train("b.txt --unit word --name news");
    let models = sandbox.path("workspace/models");
    fs::rename(models.join("news-word"), models.join("mine")).unwrap();
    sandbox.ok("concordance 红茶 -m mine");
    let source = &sandbox.entry("model", "mine")["sources"][0];
    assert_eq!(source["name"], "news-corpus");
    assert_eq!(
        source["generation"],
        sandbox.entry("corpus", "news-corpus")["generation"]
    );
}

#[cfg(unix)]
#[test]
fn two_pipes_with_one_name_are_not_one_corpus() {
    let sandbox = two_texts();
    let train = |file: &str| {
        let command = sandbox.command(&format!("train /dev/stdin --unit word {SMALL}"));
        let mut command = assert_cmd::Command::from_std(command);
        command.write_stdin(sandbox.read(file)).output().unwrap()
    };
    assert!(train("a.txt").status.success());
    assert!(train("a.txt").status.success());
    let refusal = String::from_utf8(train("b.txt").stderr).unwrap();
    assert!(refusal.contains("--force"), "{refusal}");
    sandbox.ok("concordance 啤酒");
}

#[test]
fn training_that_is_killed_after_its_first_model_changes_nothing() {
    let sandbox = two_texts();
    sandbox.train("a.txt");
    let before = sandbox.json("info")["entries"].clone();
    let mut train = sandbox.command("train b.txt --force --epochs 1000 --sample 0 --threads 1");
    let mut child = train
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let manifests = || {
        let files = sandbox.files("workspace/models/word");
        files
            .iter()
            .filter(|file| file.ends_with("current.json"))
            .count()
    };
    while manifests() < 2 {
        assert!(child.try_wait().unwrap().is_none(), "it was never midway");
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let after = &sandbox.json("info")["entries"];
    assert_eq!(column(after, "generation"), column(&before, "generation"));
    sandbox.ok("concordance 啤酒");
    sandbox.train("b.txt --force");
    assert_eq!(sandbox.corpus_generations(), 1);
}

#[test]
fn training_again_keeps_the_stored_settings() {
    let sandbox = two_texts();
    sandbox.write("words.txt", "啤酒咖啡\n");
    sandbox.ok("train a.txt --unit word --dim 8 --cbow --rate 0.03 --user-dict words.txt");
    let settings = |kind, name| sandbox.entry(kind, name)["settings"].clone();
    let (model, corpus) = (settings("model", "word"), settings("corpus", "corpus"));

    let said = sandbox.warnings("train a.txt --unit word");
    assert!(
        said.contains("words.txt --dim 8 --rate 0.03 --cbow"),
        "{said}"
    );
    assert_eq!(settings("model", "word"), model);
    assert_eq!(settings("corpus", "corpus"), corpus);

    sandbox.ok("train a.txt --unit word --dim 4");
    assert_eq!(sandbox.vectors("word")["咖啡"].len(), 4);
    assert_eq!(settings("model", "word")["cbow"], true);

    fs::remove_file(sandbox.path("words.txt")).unwrap();
    sandbox.fails("train a.txt --unit word", &["words.txt", "--defaults"]);
    sandbox.ok("train a.txt --unit word --defaults");
    assert_eq!(settings("model", "word")["dim"], 200);
    assert_eq!(settings("corpus", "corpus")["user_dict"], Value::Null);
}

#[test]
fn another_corpus_starts_from_the_defaults() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word --cbow");
    sandbox.ok("train b.txt --unit word --force");
    assert_eq!(sandbox.entry("model", "word")["settings"]["cbow"], false);
    assert_eq!(
        sandbox.entry("corpus", "corpus")["settings"]["pretokenized"],
        false
    );
}

#[test]
fn a_model_that_took_minutes_is_rebuilt_but_not_changed_without_force() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word");
    sandbox.took_minutes("models/word");
    for command in [
        "train a.txt --unit word --dim 4",
        "train a.txt --unit word --keep-script",
        "train a.txt --unit word --defaults",
        "remove model word",
    ] {
        sandbox.fails(command, &["\"word\" took minutes", "--force"]);
    }
    sandbox.ok("train a.txt --unit word");
    sandbox.took_minutes("models/word");
    sandbox.ok("train a.txt --unit word --dim 4 --force");
}

#[test]
fn a_missing_corpus_is_answered_with_the_names_of_the_others() {
    let sandbox = two_texts();
    sandbox.fails("concordance 啤酒", &["no corpus yet"]);
    sandbox.train("a.txt --unit word --name news");
    sandbox.train("b.txt --unit word --name wiki");
    for command in [
        "concordance 啤酒",
        "concordance 啤酒 --name nwes",
        "discover",
    ] {
        sandbox.fails(command, &["--name news or --name wiki"]);
    }
}

#[test]
fn info_shows_each_entrys_origin_and_size_and_what_has_changed() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word");
    let path = sandbox
        .path("a.txt")
        .canonicalize()
        .unwrap()
        .display()
        .to_string();
    let entry = sandbox.entry("corpus", "corpus");
    let files = sandbox.files("workspace/corpora/corpus");
    assert_eq!(
        entry["bytes"],
        files
            .iter()
            .map(|file| sandbox.read(file).len())
            .sum::<usize>()
    );
    assert_eq!(entry["inputs"][0]["path"], path);
    assert_eq!(entry["stale"], false);
    let text = sandbox.ok("info");
    assert!(text.contains(&path) && !text.contains("stale"), "{text}");

    sandbox.write("a.txt", corpus() + "啤酒 咖啡\n");
    assert_eq!(
        sandbox.entry("corpus", "corpus")["changes"],
        json!([format!("{path} has changed")])
    );
    assert!(sandbox.ok("info").contains("stale"));
    sandbox.ok("train a.txt --unit word");
    assert_eq!(
        column(&sandbox.json("info")["entries"], "stale"),
        [false; 2]
    );

    // People delete a download once it has been read.
    fs::remove_file(sandbox.path("a.txt")).unwrap();
    assert_eq!(sandbox.entry("corpus", "corpus")["stale"], false);
}

#[test]
fn what_is_in_use_is_removed_only_with_force() {
    let sandbox = two_texts();
    sandbox.train("a.txt --unit word --name news");
    sandbox.fails("remove corpus", &["choose one of news-corpus"]);
    sandbox.fails("remove model ../corpora", &["choose one of news-word"]);
    sandbox.is_wrong_usage("remove model");
    sandbox.fails(
        "remove corpus news",
        &["the model \"news-word\"", "--force"],
    );
    assert_eq!(
        sandbox.json("remove corpus news --force")[0]["name"],
        "news-corpus"
    );
    sandbox.fails("concordance 啤酒 -m news-word", &["is gone", "--name news"]);
    assert_eq!(sandbox.entry("model", "news-word")["stale"], true);
    sandbox.ok("near 啤酒");

    sandbox.ok("remove model news-word");
    sandbox.fails("remove model news-word", &["does not have"]);
    assert!(
        sandbox
            .files("workspace")
            .iter()
            .all(|file| file.ends_with("lock"))
    );
}

#[test]
fn a_damaged_entry_can_be_removed() {
    let sandbox = Sandbox::trained();
    sandbox.write("workspace/models/word/current.json", "{");
    assert!(sandbox.warnings("info").contains("damaged"));
    sandbox.ok("remove model word");
    assert_eq!(sandbox.warnings("info"), "");
}

#[test]
fn removing_a_lexicon_takes_its_sense_vectors_and_leaves_its_decisions() {
    let sandbox = built();
    sandbox.fails("remove lexicon", &["sense vectors", "--force"]);
    sandbox.ok("relations accept 04 02 --reviewer 安");
    sandbox.ok("remove senses");
    sandbox.fails("remove lexicon", &["decisions", "--force"]);
    sandbox.ok("senses build --model bert");
    assert_eq!(
        column(&sandbox.json("remove lexicon --force"), "kind"),
        ["senses", "lexicon"]
    );
    assert_eq!(sandbox.entries(), [""; 0]);
    sandbox.ok("wordnet import table.csv");
    assert_eq!(sandbox.hypernyms("鋼琴"), ["04 02"]);
}

#[test]
fn a_model_keeps_its_cut_when_another_has_as_many_tokens() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", corpus() + "研究生命\n");
    sandbox.write("first.dict", "研究生 100000000\n");
    sandbox.write("second.dict", "生命 100000000\n");
    let train = |args: &str| sandbox.json(&format!("train a.txt --no-new-words {args} {SMALL}"));
    let first = train("--unit word --user-dict first.dict");
    let second = train("--unit char --user-dict second.dict");
    let tokens = |trained: &Value| trained["corpus"]["tokens"].as_u64().unwrap();
    assert_eq!(tokens(&first), tokens(&second));
    assert_eq!(sandbox.entry("model", "word")["stale"], true);
    sandbox.ok("concordance 研究生 -m word");
    sandbox.ok("concordance 生命 -m char");
}

#[test]
fn the_order_of_the_files_does_not_matter_to_the_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", corpus());
    sandbox.write("b.txt", corpus().replace("啤酒", "红茶"));
    sandbox.train("a.txt b.txt --unit word");
    let settings = sandbox.entry("model", "word")["settings"].clone();
    sandbox.ok("train b.txt a.txt --unit word");
    assert_eq!(sandbox.entry("model", "word")["settings"], settings);
}

#[test]
fn a_costly_model_outlasts_the_overwriting_of_its_file() {
    let sandbox = Sandbox::new();
    let text = corpus();
    sandbox.write("a.txt", &text);
    sandbox.train("a.txt --unit word");
    sandbox.took_minutes("models/word");
    let lines: Vec<_> = text.lines().collect();
    sandbox.write("a.txt", lines[..lines.len() / 4].join("\n"));
    sandbox.fails(
        "train a.txt --unit word",
        &["twice as much text", "--force"],
    );
    sandbox.ok("train a.txt --unit word --force");
}
