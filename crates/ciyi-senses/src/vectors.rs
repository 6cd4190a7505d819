//! Reading what a build stored.

use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use ciyi_base::matrix::{distance, normalise, standardise};
use ciyi_base::{Generation, Result, Slot, Tensor, once};
use ciyi_wordnet::{Example, Lexicon, SenseIndex, SensePair};
use foldhash::HashMap;

use crate::context::{Role, example_key};
use crate::meta::{Meta, RowMap};
use crate::rows::Rows;
use crate::shards::{self, Place};

/// As many layers as a vector has.
pub(crate) const ALL_LAYERS: usize = usize::MAX;

pub(crate) const MOMENTS: &str = "moments.safetensors";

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
    shards: Vec<Rows>,
    /// Made on first use, as most commands read no example's vector.
    places: OnceLock<HashMap<u64, Place>>,
}

impl SenseVectors {
    /// Opens the vectors in `slot`, which must have been built from `lexicon`.
    pub fn open(slot: &Slot, lexicon: &Lexicon) -> Result<Self> {
        slot.open(|generation, manifest| {
            Self::in_generation(slot, generation, manifest.meta, lexicon)
        })
    }

    /// Opens those of one generation of `slot`, for a caller that reads the manifest itself.
    pub fn in_generation(
        slot: &Slot,
        generation: &Generation,
        meta: Meta,
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let row_map = RowMap::new(slot, &meta, lexicon)?;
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
            shards: shards.collect::<Result<_>>()?,
            places: OnceLock::new(),
            row_map,
            meta,
        })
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

    fn mean(&self, role: Role, sense: SenseIndex) -> Result<Option<Vec<f32>>> {
        self.row(role, sense)
            .map(|row| self.matrices[role as usize].rows.get(row))
            .transpose()
    }

    /// The Euclidean distance of each pair's sense vectors. `None` if either sense has none.
    pub fn distances(&self, pairs: &[SensePair]) -> Result<Vec<Option<f32>>> {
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

    /// The direction of a sense's examples or, with none, of the lemma in `lemma：definition`.
    pub fn usage(&self, sense: SenseIndex) -> Result<Vec<f32>> {
        if self.has(sense) {
            self.direction(Role::Example, sense, ALL_LAYERS)
        } else {
            self.lemma_direction(sense)
        }
    }

    /// The direction of the definition in the last layer, which alone compares definitions best.
    pub fn definition_direction(&self, sense: SenseIndex) -> Result<Vec<f32>> {
        self.direction(Role::Definition, sense, 1)
    }

    /// The direction of the lemma in `lemma：definition`.
    pub fn lemma_direction(&self, sense: SenseIndex) -> Result<Vec<f32>> {
        self.direction(Role::Lemma, sense, ALL_LAYERS)
    }

    /// A sense's row of one role, folded. It is zero if the sense has none.
    pub(crate) fn direction(
        &self,
        role: Role,
        sense: SenseIndex,
        layers: usize,
    ) -> Result<Vec<f32>> {
        let row = self.mean(role, sense)?.unwrap_or_default();
        Ok(fold(
            &row,
            self.moments(role),
            self.meta.hidden_size,
            layers,
        ))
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

/// Standardises a vector, and gives the sum of its last so many layers at length 1.
pub(crate) fn fold(row: &[f32], moments: &[f32], hidden: usize, layers: usize) -> Vec<f32> {
    let mut row = row.to_vec();
    standardise(&mut row, moments);
    let mut direction = vec![0.0; hidden];
    for layer in row.rchunks_exact(hidden).take(layers) {
        direction
            .iter_mut()
            .zip(layer)
            .for_each(|(sum, x)| *sum += x);
    }
    normalise(&mut direction);
    direction
}
