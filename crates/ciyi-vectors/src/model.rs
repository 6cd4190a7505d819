//! A stored model: its words, counts and vectors in one mapped file.

use std::sync::OnceLock;

use ciyi_base::{Draft, Result, Slot, Strings, Tensor, TensorWriter, Tensors};
use ciyi_corpus::CorpusInfo;
use ciyi_text::Unit;
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::sketch::Sketch;
use crate::spellings::Spellings;
use ciyi_base::matrix::normalise;

/// The version of the stored format.
pub const FORMAT: u32 = 1;

const FILE: &str = "model.safetensors";

/// Where a model's vectors came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "origin", rename_all = "lowercase")]
pub enum Origin {
    /// Trained on a corpus.
    Trained {
        /// The corpus.
        corpus: CorpusInfo,
        /// The settings, with nothing left open.
        settings: Settings,
    },
    /// Common words, each alone through BERT.
    Distilled {
        /// The BERT's id or folder.
        encoder: String,
    },
    /// Another model's vectors, joined with BERT's of its words.
    Blended {
        /// The BERT's id or folder.
        encoder: String,
        /// The other model's name.
        model: String,
        /// Whether its words are normalised and Simplified.
        normalised: bool,
    },
    /// Read from a file.
    Imported {
        /// Its path.
        file: String,
    },
}

/// Gives a vector to a word that a model lacks, from the numbers that the model stored for that.
pub type Estimator = Box<dyn Fn(&str, &[f32]) -> Result<Vec<f32>> + Send + Sync>;

/// What a model is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelInfo {
    /// Its name in the workspace.
    pub name: String,
    /// What its tokens are.
    pub unit: Unit,
    /// How many tokens it has.
    pub words: usize,
    /// The length of a vector.
    pub dim: usize,
    /// Where its vectors came from.
    #[serde(flatten)]
    pub origin: Origin,
}

impl ModelInfo {
    /// Whether its words are known to be normalised and Simplified.
    pub fn is_normalised(&self) -> bool {
        match &self.origin {
            Origin::Trained { corpus, .. } => !corpus.keep_script && !corpus.pretokenized,
            Origin::Distilled { .. } => true,
            Origin::Blended { normalised, .. } => *normalised,
            Origin::Imported { .. } => false,
        }
    }
}

/// Word vectors in memory, most frequent word first.
#[derive(Default)]
pub struct Vectors {
    /// The words, all different.
    pub words: Vec<String>,
    /// How often each occurs in the corpus, if that is known.
    pub counts: Option<Vec<u64>>,
    /// For a pinyin model, the words that each token stands for, with spaces between them.
    pub stands_for: Vec<String>,
    /// The length of a vector.
    pub dim: usize,
    /// The vectors, one after another.
    pub rows: Vec<f32>,
    /// What an [`Estimator`] needs to know of them.
    pub estimator: Vec<f32>,
}

impl Vectors {
    /// Stores the vectors as the current model of the draft's slot.
    pub fn save(&self, draft: Draft, name: &str, unit: Unit, origin: Origin) -> Result<ModelInfo> {
        let counts = self.counts.as_deref().unwrap_or_default();
        let (keys, key_ids) = Spellings::build(&self.words);
        let (codes, scales) = Sketch::build(&self.rows, self.dim);
        TensorWriter::default()
            .add("vectors", &[self.words.len(), self.dim], &self.rows)
            .add("counts", &[counts.len()], counts)
            .add_strings("words", &self.words)
            .add_strings("stands_for", &self.stands_for)
            .add_strings("keys", &keys)
            .add("key_ids", &[key_ids.len()], &key_ids)
            .add("estimator", &[self.estimator.len()], &self.estimator)
            .add("codes", &[codes.len()], &codes)
            .add("scales", &[scales.len()], &scales)
            .write(&draft.path(FILE))?;
        let info = ModelInfo {
            name: name.into(),
            unit,
            words: self.words.len(),
            dim: self.dim,
            origin,
        };
        draft.commit(&info)?;
        Ok(info)
    }
}

/// Each word's pinyin without tones and with them, sorted. It takes a second to build, so that
/// waits until someone types pinyin.
pub(crate) struct Readings(pub Vec<(Box<str>, u32, Box<str>)>);

/// A model that can be searched. Words are numbered from 0, most frequent first.
pub struct Model {
    info: ModelInfo,
    generation: String,
    tensors: Tensors,
    vectors: Tensor<f32>,
    counts: Tensor<u64>,
    words: Strings,
    stands_for: Strings,
    pub(crate) readings: OnceLock<Readings>,
    pub(crate) spellings: Spellings,
    pub(crate) sketch: Sketch,
    estimator: Option<Estimator>,
}

impl Model {
    /// Maps the model that a slot holds.
    pub fn open(slot: &Slot) -> Result<Self> {
        slot.open(|generation, manifest| {
            let (info, tensors): (ModelInfo, _) = (manifest.meta, generation.tensors(FILE)?);
            let vectors = tensors.get_unverified("vectors")?;
            if vectors.shape() != [info.words, info.dim] {
                return Err(tensors.corrupt("it does not match its manifest"));
            }
            Ok(Self {
                info,
                generation: manifest.generation,
                vectors,
                counts: tensors.get("counts")?,
                words: tensors.strings("words")?,
                stands_for: tensors.strings("stands_for")?,
                readings: OnceLock::new(),
                estimator: None,
                spellings: Spellings::open(&tensors)?,
                sketch: Sketch::open(&tensors)?,
                tensors,
            })
        })
    }

    /// Lets the model answer for words that it lacks.
    pub fn with_estimator(self, estimator: Estimator) -> Self {
        Self {
            estimator: Some(estimator),
            ..self
        }
    }

    /// What estimates this word, if the model lacks it and anything does.
    pub(crate) fn estimator_of(&self, word: &str) -> Option<&Estimator> {
        /// Anything longer is a phrase, for which its words are the better answer.
        const MAX_CHARS: usize = 8;
        let is_word = word.contains(ciyi_text::is_han) && word.chars().count() <= MAX_CHARS;
        self.estimator.as_ref().filter(|_| is_word)
    }

    /// The direction of a word that the model lacks, if it can estimate one.
    pub(crate) fn estimate(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let Some(estimator) = self.estimator_of(word) else {
            return Ok(None);
        };
        let mut vector = estimator(word, &self.tensors.get("estimator")?)?;
        normalise(&mut vector);
        Ok(Some(vector))
    }

    /// What the model is.
    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    /// The generation that it was opened from.
    pub fn generation(&self) -> &str {
        &self.generation
    }

    /// The word with this number.
    pub fn word(&self, id: u32) -> &str {
        self.words.get(id as usize)
    }

    /// How often the word occurs in the corpus, if that is known.
    pub fn count(&self, id: u32) -> Option<u64> {
        self.counts.get(id as usize).copied()
    }

    /// The most frequent words that a token of a pinyin model stands for.
    pub fn stands_for(&self, id: u32) -> impl Iterator<Item = &str> {
        let words = (!self.stands_for.is_empty()).then(|| self.stands_for.get(id as usize));
        words.unwrap_or_default().split_ascii_whitespace()
    }

    /// The word's vector.
    pub fn vector(&self, id: u32) -> &[f32] {
        &self.vectors[id as usize * self.info.dim..][..self.info.dim]
    }

    /// The vectors of these words, each scaled to length 1, one after another.
    pub fn directions(&self, ids: impl IntoIterator<Item = u32>) -> Vec<f32> {
        let mut rows = Vec::new();
        for id in ids {
            let start = rows.len();
            rows.extend_from_slice(self.vector(id));
            normalise(&mut rows[start..]);
        }
        rows
    }

    /// Every vector, one after another, checked against the file's checksum.
    pub fn matrix(&self) -> Result<Tensor<f32>> {
        self.tensors.get("vectors")
    }

    pub(crate) fn corrupt(&self, reason: &str) -> ciyi_base::Error {
        self.tensors.corrupt(reason)
    }
}
