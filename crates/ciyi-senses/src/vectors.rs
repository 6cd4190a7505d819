//! Reading what a build stored.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::OnceLock;

use ciyi_base::matrix::{distance, standardise};
use ciyi_base::{Error, Generation, Result, Slot, Tensor};
use ciyi_wordnet::{Example, Lexicon};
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
    pub(crate) shards: Vec<String>,
    pub(crate) ranker: Ranker,
}

/// The vectors of one lexicon, by index into [`Lexicon::senses`]. Every file is mapped on
/// opening, so a later build does not disturb them. Reading a damaged row is an error.
pub struct SenseVectors {
    meta: Meta,
    /// Each role's rows, and the means and then the scales that standardise their dimensions.
    matrices: Vec<(Rows, Tensor<f32>)>,
    pub(crate) profiles: Profiles,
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
            Ok((
                Rows::open(&generation.path(role.file()), slot)?,
                moments.get(role.file())?,
            ))
        };
        let shards = meta.shards.iter().map(|name| shards::open(slot, name));
        Ok(Self {
            matrices: Role::ALL.into_iter().map(matrix).collect::<Result<_>>()?,
            profiles: Profiles::new(lexicon.senses().len()),
            shards: shards.collect::<Result<_>>()?,
            places: OnceLock::new(),
            meta,
        })
    }

    /// The ranker that was fitted when they were built.
    pub fn ranker(&self) -> &Ranker {
        &self.meta.ranker
    }

    fn rows(&self, role: Role) -> &Rows {
        &self.matrices[role as usize].0
    }

    /// A row with each dimension standardised over the lexicon. Empty if the sense has none.
    pub(crate) fn standardised(&self, role: Role, sense: usize) -> Result<Vec<f32>> {
        let mut row = mean(self.rows(role), sense)?.unwrap_or_default();
        if !row.is_empty() {
            standardise(&mut row, &self.matrices[role as usize].1);
        }
        Ok(row)
    }

    /// The Euclidean distance of each pair's sense vectors. `None` if either sense has none.
    pub(crate) fn distances(&self, pairs: &[(usize, usize)]) -> Result<Vec<Option<f32>>> {
        let mut rows = HashMap::default();
        for sense in pairs.iter().flat_map(|&(a, b)| [a, b]) {
            if let Entry::Vacant(entry) = rows.entry(sense) {
                entry.insert(self.sense(sense)?);
            }
        }
        Ok(pairs
            .iter()
            .map(|(a, b)| Some(distance(rows[a].as_ref()?, rows[b].as_ref()?)))
            .collect())
    }

    /// What made them.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Whether a sense has a sense vector.
    pub fn has(&self, sense: usize) -> bool {
        self.rows(Role::Example)
            .labels
            .get(sense)
            .is_some_and(|&count| count > 0)
    }

    /// The mean of a sense's examples' vectors. `None` without a usable example.
    pub fn sense(&self, sense: usize) -> Result<Option<Vec<f32>>> {
        mean(self.rows(Role::Example), sense)
    }

    /// The vector of the definition in `lemma：definition`. `None` without a definition.
    pub fn definition(&self, sense: usize) -> Result<Option<Vec<f32>>> {
        mean(self.rows(Role::Definition), sense)
    }

    /// The vector of the lemma in `lemma：definition`.
    pub fn lemma_in_definition(&self, sense: usize) -> Result<Option<Vec<f32>>> {
        mean(self.rows(Role::Lemma), sense)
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
