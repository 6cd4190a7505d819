//! What a manifest says of the stored vectors, and which lexicon they fit.

use std::path::PathBuf;

use ciyi_base::{Error, Result, Slot, message};
use ciyi_bert::Encoder;
use ciyi_wordnet::{Lexicon, SenseIndex};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::edits::Edits;

/// The manifest of format 1 has the ranker's weights by position, and lacks the optional fields.
const FORMAT: u32 = 2;

/// The slot for sense vectors in `dir`.
pub fn slot(dir: PathBuf) -> Slot {
    let what = message!("sense vectors", "义项向量", "義項向量");
    Slot::new(dir, FORMAT, what, "ciyi senses build")
}

/// What made the stored vectors. The `meta` of the slot's manifest has these fields, and may
/// have others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    /// The encoder's name for people.
    pub model: String,
    /// Part of every vector's key. Vectors that began in format 1 keep a sampled fingerprint here.
    pub encoder_fingerprint: String,
    /// Identifies every weight of the encoder, its tokenizer and its precision.
    pub(crate) whole_fingerprint: Option<String>,
    /// Identifies the lexicon's contents.
    pub lexicon_fingerprint: String,
    /// What people had added to that lexicon, or reworded.
    pub edits: Option<Edits>,
    /// The length of a vector.
    pub dim: usize,
    /// The length of each layer's part of a vector. The last layer comes last.
    pub hidden_size: usize,
    /// How many senses have a sense vector.
    pub senses_with_vector: usize,
    /// The precision of the encoder.
    pub precision: ciyi_bert::Precision,
    /// The ids of the last rows, whose senses people added.
    pub(crate) added: Vec<String>,
    pub(crate) shards: Vec<String>,
}

impl Meta {
    /// Whether this is the encoder that made them.
    pub fn is_of(&self, encoder: &Encoder) -> bool {
        match &self.whole_fingerprint {
            Some(whole) => whole == encoder.fingerprint(),
            None => self.encoder_fingerprint == encoder.sampled_fingerprint(),
        }
    }
}

/// Each sense's row. People may have added senses since the build, or taken them back.
pub(crate) struct RowMap {
    imported: usize,
    /// The row of each sense that people have added, if it has one.
    added: Vec<Option<usize>>,
}

impl RowMap {
    /// Fails unless the vectors were built from `lexicon`.
    pub fn new(slot: &Slot, meta: &Meta, lexicon: &Lexicon) -> Result<Self> {
        if meta.lexicon_fingerprint != lexicon.fingerprint() {
            let rebuild = slot.rebuild();
            return Err(Error::Missing(message!(
                "the wordnet has changed since its sense vectors were built; run `{rebuild}`",
                "义项向量建好后词网有改动，请运行 `{rebuild}`",
                "義項向量建好後詞網有更動，請執行 `{rebuild}`"
            )));
        }
        let imported = lexicon.imported_count();
        let rows: HashMap<_, _> = meta.added.iter().zip(imported..).collect();
        let row = |sense: SenseIndex| rows.get(&lexicon[sense].id).copied();
        Ok(Self {
            imported,
            added: lexicon.added().map(row).collect(),
        })
    }

    pub fn get(&self, sense: SenseIndex) -> Option<usize> {
        match sense.position().checked_sub(self.imported) {
            None => Some(sense.position()),
            Some(among_added) => *self.added.get(among_added)?,
        }
    }
}
