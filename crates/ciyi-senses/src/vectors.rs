//! Reading what a build stored.

use std::path::PathBuf;
use std::sync::OnceLock;

use ciyi_base::{Error, Result, Slot};
use ciyi_wordnet::{Example, Lexicon};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::context::{Role, example_key};
use crate::rows::Rows;
use crate::shards::{self, Place};

const FORMAT: u32 = 1;

/// The slot for sense vectors in `dir`.
pub fn slot(dir: PathBuf) -> Slot {
    Slot::new(dir, FORMAT, "sense vectors", "ciyi senses build")
}

/// What made the stored vectors. It is the `meta` of the slot's manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meta {
    /// The encoder's name for people.
    pub model: String,
    /// Identifies its weights, tokenizer and precision.
    pub encoder_fingerprint: String,
    /// Identifies the lexicon's contents.
    pub lexicon_fingerprint: String,
    /// The length of a vector.
    pub dim: usize,
    /// The length of each layer's part of a vector. The last layer comes last.
    pub hidden_size: usize,
    /// How many senses have a sense vector.
    pub senses_with_vector: usize,
    pub(crate) shards: Vec<String>,
}

/// The vectors of one lexicon, by index into [`Lexicon::senses`]. Every file is mapped on
/// opening, so a later build does not disturb them. Reading a damaged row is an error.
pub struct SenseVectors {
    meta: Meta,
    senses: Rows,
    definitions: Rows,
    lemmas: Rows,
    shards: Vec<Rows>,
    /// Made on first use, as most commands read no example's vector.
    places: OnceLock<HashMap<u64, Place>>,
}

impl SenseVectors {
    /// Opens the vectors in `slot`, which must have been built from `lexicon`.
    pub fn open(slot: &Slot, lexicon: &Lexicon) -> Result<Self> {
        slot.open::<Meta, _>(|generation, manifest| {
            let meta = manifest.meta;
            if meta.lexicon_fingerprint != lexicon.fingerprint() {
                return Err(Error::Missing(
                    "the wordnet has changed since its sense vectors were built; \
                     run `ciyi senses build`"
                        .into(),
                ));
            }
            let matrix = |role: Role| Rows::open(&generation.path(role.file()), slot);
            let shards = meta.shards.iter().map(|name| shards::open(slot, name));
            Ok(Self {
                senses: matrix(Role::Example)?,
                definitions: matrix(Role::Definition)?,
                lemmas: matrix(Role::Lemma)?,
                shards: shards.collect::<Result<_>>()?,
                places: OnceLock::new(),
                meta,
            })
        })
    }

    /// What made them.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Whether a sense has a sense vector.
    pub fn has(&self, sense: usize) -> bool {
        self.senses
            .labels
            .get(sense)
            .is_some_and(|&count| count > 0)
    }

    /// The mean of a sense's examples' vectors. `None` without a usable example.
    pub fn sense(&self, sense: usize) -> Result<Option<Vec<f32>>> {
        mean(&self.senses, sense)
    }

    /// The vector of the definition in `lemma：definition`. `None` without a definition.
    pub fn definition(&self, sense: usize) -> Result<Option<Vec<f32>>> {
        mean(&self.definitions, sense)
    }

    /// The vector of the lemma in `lemma：definition`.
    pub fn lemma_in_definition(&self, sense: usize) -> Result<Option<Vec<f32>>> {
        mean(&self.lemmas, sense)
    }

    /// The vector of the target of one of the lexicon's examples. `None` without a target.
    pub fn example(&self, example: &Example) -> Result<Option<Vec<f32>>> {
        let places = self.places.get_or_init(|| {
            let shards = self.shards.iter().enumerate();
            shards
                .flat_map(|(shard, rows)| shards::places(shard, &rows.labels))
                .collect()
        });
        let key = example_key(&self.meta.encoder_fingerprint, example);
        let place = key.and_then(|key| places.get(&key));
        place
            .map(|place| self.shards[place.shard].get(place.row))
            .transpose()
    }
}

fn mean(matrix: &Rows, sense: usize) -> Result<Option<Vec<f32>>> {
    let has_vector = matrix.labels.get(sense).is_some_and(|&count| count > 0);
    has_vector.then(|| matrix.get(sense)).transpose()
}
