//! A scratch folder to run commands in, and the data that several topics use.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// Words that share paragraphs only with their own topic. No two share a character.
pub const TOPICS: [[&str; 4]; 3] = [
    ["啤酒", "咖啡", "牛奶", "果汁"],
    ["火车", "飞机", "轮船", "地铁"],
    ["钢琴", "吉他", "音乐", "歌曲"],
];

/// Flags that train quickly and exactly on [`corpus`], whose words are all frequent.
pub const SMALL: &str = "--dim 16 --sample 0 --threads 1";

/// 300 different paragraphs of 12 words, each on one of the [`TOPICS`].
pub fn corpus() -> String {
    let paragraph = |n: usize| {
        // An odd multiplier scrambles the low bits without repeating any.
        let bits = n.wrapping_mul(0x9E37_79B1);
        let words: Vec<_> = (0..12)
            .map(|i| TOPICS[n % 3][(bits >> (2 * i)) % 4])
            .collect();
        words.join(" ") + "\n"
    };
    (0..300).map(paragraph).collect()
}

/// A working folder with a workspace and a model cache of its own, and no network.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the model `word`, trained on [`corpus`].
    pub fn trained() -> Self {
        let sandbox = Self::new();
        sandbox.write("corpus.txt", corpus());
        sandbox.ok(&format!(
            "train corpus.txt --unit word --pretokenized {SMALL}"
        ));
        sandbox
    }

    /// With a tiny BERT in the folder `bert`, which knows the characters of `text`.
    pub fn with_bert(text: &str) -> Self {
        let sandbox = Self::new();
        ciyi_bert::testing::write_tiny_model(sandbox.path("bert"), text);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies a folder's files into the workspace.
    pub fn copy_workspace(&self, folder: &Path) {
        let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(folder).unwrap().display();
            self.write(&format!("workspace/{name}"), fs::read(file.path()).unwrap());
        }
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The command, not yet run. `args` is split at spaces.
    pub fn command(&self, args: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ciyi"));
        command
            .current_dir(self.0.path())
            .args(args.split_whitespace())
            .env("CIYI_WORKSPACE", "workspace")
            .env("HF_HUB_CACHE", self.path("hub"))
            .env("HF_ENDPOINT", "http://127.0.0.1:1")
            .env("NO_PROXY", "127.0.0.1")
            .env_remove("CIYI_REVIEWER")
            .env_remove("HF_HUB_OFFLINE")
            .env_remove("HF_TOKEN");
        command
    }

    fn run(&self, args: &str, stdin: &str, status: i32) -> Output {
        let output = Command::from_std(self.command(args))
            .write_stdin(stdin)
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "ciyi {args}: {stderr}");
        output
    }

    /// What a command that must succeed prints, given `stdin`. `args` is split at spaces.
    pub fn pipe(&self, args: &str, stdin: &str) -> String {
        String::from_utf8(self.run(args, stdin, 0).stdout).unwrap()
    }

    pub fn ok(&self, args: &str) -> String {
        self.pipe(args, "")
    }

    /// Starts every command before it waits for any. All must succeed.
    pub fn all_at_once(&self, commands: impl IntoIterator<Item = String>) {
        let start = |args: String| {
            let mut command = self.command(&args);
            command.stdout(Stdio::null()).stderr(Stdio::piped());
            command.spawn().unwrap()
        };
        let children: Vec<_> = commands.into_iter().map(start).collect();
        for child in children {
            let output = child.wait_with_output().unwrap();
            let stderr = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{stderr}");
        }
    }

    pub fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{args} --json"))).unwrap()
    }

    /// A command's lines of JSON, as one array.
    pub fn json_lines(&self, args: &str) -> Value {
        let text = self.ok(&format!("{args} --json"));
        text.lines()
            .map(|line| line.parse::<Value>().unwrap())
            .collect()
    }

    /// Asserts that a command fails with one line that has each of `parts`.
    pub fn fails(&self, args: &str, parts: &[&str]) {
        let stderr = String::from_utf8(self.run(args, "", 1).stderr).unwrap();
        // A slow machine may log progress above it.
        let message = &stderr[stderr.find("ciyi: ").expect("a message")..];
        assert_eq!(message.lines().count(), 1, "ciyi {args}: {message}");
        for part in parts {
            assert!(message.contains(part), "ciyi {args}: {message}");
        }
    }

    /// What a command that must succeed says on standard error.
    pub fn warnings(&self, args: &str) -> String {
        String::from_utf8(self.run(args, "", 0).stderr).unwrap()
    }

    /// Every file under a folder, as a path from the working folder.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(self.0.path())
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    pub fn is_wrong_usage(&self, args: &str) {
        assert!(self.run(args, "", 2).stdout.is_empty(), "ciyi {args}");
    }

    /// A model's vectors, as its text export gives them.
    pub fn vectors(&self, model: &str) -> BTreeMap<String, Vec<f32>> {
        let row = |line: &str| {
            let (word, values) = line.split_once(' ').unwrap();
            (
                word.into(),
                values.split(' ').map(|x| x.parse().unwrap()).collect(),
            )
        };
        let text = self.ok(&format!("vectors export {model} -"));
        text.lines().skip(1).map(row).collect()
    }
}

/// One field of each object in an array. Each must have it, or a lost field would pass for null.
pub fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row.get(key).expect(key).clone())
        .collect()
}

pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&x| f32::from_le_bytes(x))
        .collect()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[track_caller]
pub fn assert_close(value: &Value, expected: f32, tolerance: f32) {
    let error = (value.as_f64().unwrap() as f32 - expected).abs();
    assert!(error <= tolerance, "{value} is not {expected}");
}
