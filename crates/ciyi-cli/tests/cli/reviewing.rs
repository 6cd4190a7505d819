//! A lexicon to review, and ways to read what became of it.

use serde_json::Value;

use crate::support::{Sandbox, column};

/// Its ids are English glosses. 籃球 and, wrongly, 地球 are linked to `ball`.
pub const LEXICON: &str = include_str!("lexicon.csv");

/// With [`LEXICON`], and no decisions.
pub fn unreviewed() -> Sandbox {
    with_lexicon("lexicon.csv", LEXICON)
}

pub fn with_lexicon(file: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import_lexicon(file, text);
    sandbox
}

impl Sandbox {
    /// Returns the decisions that the import calls stale.
    pub fn import_lexicon(&self, file: &str, text: &str) -> Vec<String> {
        self.write(file, text);
        let imported = self.json(&format!("wordnet import {file} --force"));
        serde_json::from_value(imported["stale_decisions"].clone()).unwrap()
    }

    /// Another workspace, which has imported this one's wordnet as WN-LMF.
    pub fn read_back(&self) -> Self {
        self.ok("wordnet export out.xml --force");
        with_lexicon("out.xml", &self.text("out.xml"))
    }

    pub fn senses(&self, word: &str) -> Vec<Value> {
        let entries = self.json(&format!("wordnet show {word}"));
        entries[0]["senses"].as_array().unwrap().clone()
    }

    /// A word's first sense.
    pub fn sense(&self, word: &str) -> Value {
        self.senses(word).remove(0)
    }

    /// The links of one relation from a word's senses, each as two ids, sorted.
    pub fn related(&self, word: &str, relation: &str) -> Vec<String> {
        let mut pairs = Vec::new();
        for sense in self.senses(word) {
            for link in sense["relations"].as_array().unwrap() {
                if link["relation"] == relation {
                    pairs.push(joined([&sense["id"], &link["id"]]));
                }
            }
        }
        pairs.sort();
        pairs
    }

    pub fn hypernyms(&self, word: &str) -> Vec<String> {
        self.related(word, "hypernym")
    }

    pub fn log(&self) -> Value {
        self.json_lines("relations log")
    }

    /// The events that a command prints, each as its reviewer, verdict and ids.
    pub fn events(&self, args: &str) -> Vec<String> {
        let keys = ["reviewer", "verdict", "hyponym", "hypernym"];
        let events = self.json_lines(args);
        let events = events.as_array().unwrap().iter();
        events.map(|e| joined(keys.map(|key| &e[key]))).collect()
    }

    /// The cards of `relations queue`, each as two ids.
    pub fn queue(&self, args: &str) -> Vec<String> {
        let cards = self.json_lines(&format!("relations queue {args}"));
        let cards = cards.as_array().unwrap().iter();
        let ids = |card: &Value| joined([&card["hyponym"], &card["hypernym"]]);
        cards.map(ids).collect()
    }

    pub fn decision_count(&self) -> usize {
        column(&self.log(), "id").len()
    }

    /// Merges another workspace's log, and says how many events were new.
    pub fn merge(&self, other: &Self) -> usize {
        let log = other.ok("relations log --export -");
        self.pipe("relations import - --json", &log).lines().count()
    }
}

fn joined<const N: usize>(texts: [&Value; N]) -> String {
    let texts = texts.map(|text| text.as_str().unwrap());
    texts.join(" ").trim_end().into()
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no \"{part}\" in:\n{text}");
    }
}
