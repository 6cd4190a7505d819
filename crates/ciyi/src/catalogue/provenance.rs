//! What an entry records of how it was made.

use std::path::Path;
use std::time::UNIX_EPOCH;

use ciyi_base::Manifest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use walkdir::WalkDir;

/// A kind of entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A segmented corpus.
    Corpus,
    /// A word model.
    Model,
    /// A wordnet.
    Lexicon,
    /// A lexicon's sense vectors, which have its name.
    Senses,
    /// The Ministry of Education's characters.
    Dictionary,
}

impl Kind {
    /// Every kind, with sources before what is made from them.
    pub const ALL: [Self; 5] = [
        Self::Corpus,
        Self::Model,
        Self::Lexicon,
        Self::Senses,
        Self::Dictionary,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Corpus => "corpus",
            Self::Model => "model",
            Self::Lexicon => "lexicon",
            Self::Senses => "senses",
            Self::Dictionary => "dictionary",
        }
    }

    /// An entry of this kind, as a sentence names it.
    pub fn describe(self, name: &str) -> String {
        match self {
            Self::Senses => format!("the sense vectors of \"{name}\""),
            Self::Dictionary => "the dictionary".into(),
            _ => format!("the {} \"{name}\"", self.name()),
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == name);
        kind.ok_or("use corpus, model, lexicon, senses or dictionary")
    }
}

/// How an entry was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// Its settings, by the names of their flags. A rebuild keeps them.
    pub settings: Map<String, Value>,
    /// The entries that it was made from.
    pub sources: Vec<Source>,
    /// The files and folders that it was made from.
    pub inputs: Vec<Input>,
    /// The fingerprint of the BERT that it was made with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<String>,
}

impl Provenance {
    /// That of an entry which is read from one file or folder.
    pub(crate) fn of_input(path: &Path) -> Self {
        Self {
            inputs: vec![Input::of(path)],
            ..Self::default()
        }
    }

    /// What a manifest records. Those of version 0.1.0 record nothing.
    pub(crate) fn recorded<M>(manifest: &Manifest<M>) -> Option<Self> {
        Self::deserialize(&manifest.provenance).ok()
    }

    /// The id or folder of the BERT that it was made with.
    pub fn encoder(&self) -> Option<&str> {
        self.settings.get("model")?.as_str()
    }

    /// The entries, files and BERT that it was made from, for people.
    pub fn origins(&self) -> Vec<String> {
        let sources = self
            .sources
            .iter()
            .map(|source| source.kind.describe(&source.name));
        let paths = self.inputs.iter().map(|input| input.path.clone());
        let mut origins: Vec<_> = sources.chain(paths).collect();
        origins.extend(self.encoder().map(String::from));
        // A BERT in a folder is an input too.
        origins.dedup();
        origins
    }

    /// The source of this kind.
    pub fn source(&self, kind: Kind) -> Option<&Source> {
        self.sources.iter().find(|source| source.kind == kind)
    }
}

/// Whether an entry holds what a [`Source`] recorded. What follows a slash is a finer check, which
/// version 0.1.0 did not record.
pub(crate) fn are_same_contents(held: &str, recorded: &str) -> bool {
    held == recorded
        || held
            .split_once('/')
            .is_some_and(|(coarse, _)| coarse == recorded)
}

/// One generation of an entry, from which another entry was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The entry's kind.
    pub kind: Kind,
    /// Its name.
    pub name: String,
    /// The generation.
    pub generation: String,
    /// What it held. A later generation with the same contents serves as well.
    pub contents: String,
}

/// A file or folder outside the catalogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its whole path.
    pub path: String,
    /// Its size and time when it was read. A pipe has none.
    pub stamp: Option<String>,
}

impl Input {
    /// The file or folder as it is now.
    pub(crate) fn of(path: &Path) -> Self {
        let whole = path.canonicalize().unwrap_or_else(|_| path.into());
        Self {
            path: whole.display().to_string(),
            stamp: stamp(path),
        }
    }

    /// One of which only the path is known.
    pub(crate) fn named(path: &str) -> Self {
        Self {
            path: path.into(),
            stamp: None,
        }
    }

    /// Whether it is still there, and has been written to since.
    pub(crate) fn has_changed(&self) -> bool {
        self.stamp.is_some()
            && stamp(Path::new(&self.path)).is_some_and(|now| Some(now) != self.stamp)
    }
}

/// The bytes in a file or a folder's visible files, and the time of the newest.
fn stamp(path: &Path) -> Option<String> {
    if path == Path::new("-") || !(path.is_file() || path.is_dir()) {
        return None;
    }
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    let entries = entries.filter_entry(is_visible).flatten();
    let mut bytes = 0;
    let mut newest = UNIX_EPOCH;
    for file in entries.filter_map(|entry| entry.metadata().ok()) {
        if file.is_file() {
            bytes += file.len();
            newest = newest.max(file.modified().unwrap_or(UNIX_EPOCH));
        }
    }
    let time = newest.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some(format!("{bytes}@{}", time.as_millis()))
}
