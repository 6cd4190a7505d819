//! Reading what a build stored.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::OnceLock;

use ciyi_base::matrix::distance;
use ciyi_base::{Error, Generation, Result, Slot, Tensor, once};
use ciyi_wordnet::{Example, Lexicon, SenseIndex, SensePair};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::best::Ranker;
use crate::context::{Role, example_key};
use crate::profile::Profiles;
use crate::rows::Rows;
use crate::shards::{self, Place};

const FORMAT: u32 = 1;

pub(crate) const MOMENTS: &str = "moments.safetensors";

/// The slot for sense vectors in `dir`.
pub fn slot(dir: PathBuf) -> Slot {
    Slot::new(dir, FORMAT, "sense vectors", "ciyi senses build")
}

/// What made the stored vectors. It is the `meta` of the slot's manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The precision of the encoder.
    pub precision: ciyi_bert::Precision,
    /// The ids of the last rows, whose senses people added.
    pub(crate) added: Vec<String>,
    pub(crate) shards: Vec<String>,
    pub(crate) ranker: Ranker,
}

/// Each sense's row. People may have added senses since the build, or taken them back.
pub(crate) struct RowMap {
    imported: usize,
    /// The row of each sense that people have added, if it has one.
    added: Vec<Option<usize>>,
}

impl RowMap {
    pub fn new(meta: &Meta, lexicon: &Lexicon) -> Self {
        let imported = lexicon.imported_count();
        let rows: HashMap<_, _> = meta.added.iter().zip(imported..).collect();
        let row = |sense: SenseIndex| rows.get(&lexicon[sense].id).copied();
        Self {
            imported,
            added: lexicon.added().map(row).collect(),
        }
    }

    pub fn get(&self, sense: SenseIndex) -> Option<usize> {
        match sense.position().checked_sub(self.imported) {
            None => Some(sense.position()),
            Some(among_added) => *self.added.get(among_added)?,
        }
    }
}

/// Opens the current generation, which must have been built from `lexicon`.
pub(crate) fn open_current<T>(
    slot: &Slot,
    lexicon: &Lexicon,
    load: impl Fn(&Generation, Meta) -> Result<T>,
) -> Result<T> {
    slot.open::<Meta, _>(|generation, manifest| {
        if manifest.meta.lexicon_fingerprint != lexicon.fingerprint() {
            let fault = "the wordnet has changed since its sense vectors were built";
            return Err(Error::Missing(format!("{fault}; run `ciyi senses build`")));
        }
        load(generation, manifest.meta)
    })
}

/// Each sense's mean vector in one role.
struct Matrix {
    rows: Rows,
    /// How many vectors each row is the mean of.
    counts: Tensor<u64>,
    /// The means and then the scales that standardise its dimensions.
    moments: Tensor<f32>,
}

/// The vectors of one lexicon. Every file is mapped on opening, so a later build does not disturb
/// them, and little is read, so opening is cheap. Reading a damaged row is an error.
pub struct SenseVectors {
    meta: Meta,
    /// One for each role.
    matrices: Vec<Matrix>,
    row_map: RowMap,
    pub(crate) profiles: Profiles,
    shards: Vec<Rows>,
    /// Made on first use, as most commands read no example's vector.
    places: OnceLock<HashMap<u64, Place>>,
}

impl SenseVectors {
    /// Opens the vectors in `slot`, which must have been built from `lexicon`.
    pub fn open(slot: &Slot, lexicon: &Lexicon) -> Result<Self> {
        open_current(slot, lexicon, |generation, meta| {
            Self::in_generation(slot, generation, meta, lexicon)
        })
    }

    pub(crate) fn in_generation(
        slot: &Slot,
        generation: &Generation,
        meta: Meta,
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let moments = generation.tensors(MOMENTS)?;
        let matrix = |role: Role| {
            let rows = Rows::open(&generation.path(role.file()), slot)?;
            Ok(Matrix {
                counts: rows.labels()?,
                moments: moments.get(role.file())?,
                rows,
            })
        };
        let shards = meta.shards.iter().map(|name| shards::open(slot, name));
        Ok(Self {
            matrices: Role::ALL.into_iter().map(matrix).collect::<Result<_>>()?,
            profiles: Profiles::new(lexicon.sense_count()),
            shards: shards.collect::<Result<_>>()?,
            places: OnceLock::new(),
            row_map: RowMap::new(&meta, lexicon),
            meta,
        })
    }

    /// The ranker that was fitted when they were built.
    pub fn ranker(&self) -> &Ranker {
        &self.meta.ranker
    }

    pub(crate) fn moments(&self, role: Role) -> &[f32] {
        &self.matrices[role as usize].moments
    }

    fn row(&self, role: Role, sense: SenseIndex) -> Option<usize> {
        let counts = &self.matrices[role as usize].counts;
        self.row_map
            .get(sense)
            .filter(|&row| counts.get(row).is_some_and(|&count| count > 0))
    }

    pub(crate) fn mean(&self, role: Role, sense: SenseIndex) -> Result<Option<Vec<f32>>> {
        self.row(role, sense)
            .map(|row| self.matrices[role as usize].rows.get(row))
            .transpose()
    }

    /// The Euclidean distance of each pair's sense vectors. `None` if either sense has none.
    pub(crate) fn distances(&self, pairs: &[SensePair]) -> Result<Vec<Option<f32>>> {
        let mut rows = HashMap::default();
        for sense in pairs.iter().flat_map(|pair| [pair.source, pair.target]) {
            if let Entry::Vacant(entry) = rows.entry(sense) {
                entry.insert(self.sense(sense)?);
            }
        }
        let between = |pair: &SensePair| {
            let source = rows[&pair.source].as_ref()?;
            let target = rows[&pair.target].as_ref()?;
            Some(distance(source, target))
        };
        Ok(pairs.iter().map(between).collect())
    }

    /// What made them.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Whether a sense has a sense vector.
    pub fn has(&self, sense: SenseIndex) -> bool {
        self.row(Role::Example, sense).is_some()
    }

    /// The mean of a sense's examples' vectors. `None` without a usable example.
    pub fn sense(&self, sense: SenseIndex) -> Result<Option<Vec<f32>>> {
        self.mean(Role::Example, sense)
    }

    /// The vector of the definition in `lemma：definition`. `None` without a definition.
    pub fn definition(&self, sense: SenseIndex) -> Result<Option<Vec<f32>>> {
        self.mean(Role::Definition, sense)
    }

    /// The vector of the lemma in `lemma：definition`.
    pub fn lemma_in_definition(&self, sense: SenseIndex) -> Result<Option<Vec<f32>>> {
        self.mean(Role::Lemma, sense)
    }

    /// The vector of the target of one of the lexicon's examples. `None` without a target.
    pub fn example(&self, example: &Example) -> Result<Option<Vec<f32>>> {
        let places = once(&self.places, || {
            let mut places = HashMap::default();
            for (shard, rows) in self.shards.iter().enumerate() {
                places.extend(shards::places(shard, &rows.labels()?));
            }
            Ok(places)
        })?;
        let key = example_key(&self.meta.encoder_fingerprint, example);
        let place = key.and_then(|key| places.get(&key));
        place
            .map(|place| self.shards[place.shard].get(place.row))
            .transpose()
    }
}
