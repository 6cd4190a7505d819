//! The single characters of Taiwan's Ministry of Education dictionary, for their parts of speech.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ciyi_base::{Draft, Error, ReadOptions, Result, Slot, read_text};
use serde::{Deserialize, Serialize};

use crate::{WordClass, store};

const FORMAT: u32 = 1;

/// One sense of a character.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterSense {
    /// Its part of speech.
    pub class: WordClass,
    /// Whether it quotes anything.
    pub is_quoted: bool,
    /// Whether a quotation opens with a 《title》.
    pub quotes_a_title: bool,
    /// Its modern examples.
    pub examples: Vec<String>,
}

/// The senses of each character.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dictionary(BTreeMap<String, Vec<CharacterSense>>);

/// A dictionary's size. It is the `meta` of the slot's manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DictionarySummary {
    /// How many characters it has.
    pub characters: usize,
}

#[derive(Deserialize)]
struct Entry {
    title: String,
    heteronyms: Vec<Heteronym>,
}

#[derive(Deserialize)]
struct Heteronym {
    #[serde(default)]
    definitions: Vec<Definition>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definition {
    #[serde(rename = "type")]
    class: String,
    quote: Vec<String>,
    example: Vec<String>,
}

impl Definition {
    fn sense(&self) -> Option<CharacterSense> {
        let class = match self.class.as_str() {
            "" => return None,
            "名" => WordClass::Noun,
            "動" => WordClass::Verb,
            "形" => WordClass::Adjective,
            "副" => WordClass::Adverb,
            _ => WordClass::Other,
        };
        let quoted = self
            .example
            .iter()
            .flat_map(|line| line.split('「').skip(1));
        Some(CharacterSense {
            class,
            is_quoted: !self.quote.is_empty(),
            quotes_a_title: self.quote.iter().any(|quote| quote.starts_with('《')),
            examples: quoted
                .filter_map(|rest| Some(rest.split_once('」')?.0.into()))
                .collect(),
        })
    }
}

impl Dictionary {
    /// The slot for a dictionary in `dir`.
    pub fn slot(dir: PathBuf) -> Slot {
        Slot::new(dir, FORMAT, "dictionary", "ciyi fetch moedict")
    }

    /// The file `dict-revised*.json`, perhaps compressed, that `path` is or holds.
    pub fn find(path: &Path) -> Option<PathBuf> {
        let is_it = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("dict-revised")
                && name.contains(".json")
                && !name.ends_with(".partial")
        };
        let inside = path
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        inside.chain([path.into()]).filter(is_it).min()
    }

    /// Reads the dictionary in the JSON form that g0v publishes.
    pub fn read(path: &Path) -> Result<Self> {
        let entries: Vec<Entry> = serde_json::from_str(&read_text(path, ReadOptions::default())?)
            .map_err(|error| {
            Error::in_file(
                path,
                format!("{error}; get it again with `ciyi fetch moedict`"),
            )
        })?;
        let characters = entries
            .into_iter()
            .filter(|entry| entry.title.chars().count() == 1);
        let senses = |entry: Entry| {
            let definitions = entry
                .heteronyms
                .iter()
                .flat_map(|heteronym| &heteronym.definitions);
            let senses = definitions.filter_map(Definition::sense).collect();
            (entry.title, senses)
        };
        Ok(Self(characters.map(senses).collect()))
    }

    /// Makes this the dictionary that the draft's slot holds.
    pub fn save(&self, draft: Draft) -> Result<DictionarySummary> {
        let summary = DictionarySummary {
            characters: self.0.len(),
        };
        store::write(&draft, self)?;
        draft.commit(&summary)?;
        Ok(summary)
    }

    /// Reads the dictionary that `slot` holds. It is empty if there is none.
    pub fn load(slot: &Slot) -> Result<Self> {
        match slot.open::<DictionarySummary, _>(|generation, _| store::read(generation)) {
            Err(Error::Missing(_)) => Ok(Self::default()),
            dictionary => dictionary,
        }
    }

    /// The senses of a character that have a part of speech.
    pub fn senses(&self, character: &str) -> &[CharacterSense] {
        self.0.get(character).map_or(&[], Vec::as_slice)
    }
}
