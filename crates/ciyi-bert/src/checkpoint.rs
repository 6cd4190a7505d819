//! The tensors of `model.safetensors`, under any of the names and types that BERT models use.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use ciyi_base::{Error, IoContext, Result, map_file};
use half::{bf16, f16};
use memmap2::Mmap;
use rayon::prelude::*;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::config::damaged;
use crate::float::Weight;
use crate::stamp::Stamp;

/// A mapped `model.safetensors`.
pub struct Checkpoint {
    path: PathBuf,
    stamp: Stamp,
    map: Mmap,
    /// Where the header ends.
    start: usize,
    metadata: Metadata,
}

/// A tensor of the checkpoint, whose shape and type have been checked.
pub struct Table {
    pub rows: usize,
    dtype: Dtype,
    bytes: Range<usize>,
    /// The values of a 16-bit tensor, once they have been asked for as f32.
    widened: OnceLock<Vec<Weight>>,
}

/// Whether the weights in a model's folder were written after this time. A hub's id is no folder.
pub fn written_after(folder: &Path, time: SystemTime) -> bool {
    let file = folder.join("model.safetensors").metadata();
    file.and_then(|file| file.modified())
        .is_ok_and(|written| written > time)
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("model.safetensors");
        if !path.is_file() {
            let others = ["pytorch_model.bin", "model.safetensors.index.json"];
            let message = match others.iter().find(|name| folder.join(name).exists()) {
                Some(name) => format!(
                    "this model has {name} but no model.safetensors; convert it with \
                     `save_pretrained` in Python's transformers"
                ),
                None => "there is no model.safetensors here; download the model again".into(),
            };
            return Err(Error::in_file(folder, message));
        }
        let stamp = Stamp::of(&path).at(&path)?;
        let map = map_file(&path)?;
        let (header, metadata) = SafeTensors::read_metadata(&map).map_err(|e| damaged(&path, e))?;
        let start = size_of::<u64>() + header;
        Ok(Self {
            path,
            stamp,
            map,
            start,
            metadata,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's stamp from just before it was mapped.
    pub fn stamp(&self) -> &Stamp {
        &self.stamp
    }

    /// A hash of every byte of the file, which takes longer than encoding a sentence.
    pub fn digest(&self) -> String {
        /// What one thread hashes at a time. Stored fingerprints depend on it.
        const PART: usize = 4 << 20;

        let hash = |part| xxh3_128(part).to_le_bytes();
        let parts: Vec<_> = self.map.par_chunks(PART).map(hash).collect();
        format!("{:032x}", xxh3_128(parts.as_flattened()))
    }

    /// Hashes the header and a sample from the middle of every tensor.
    pub fn hash_sample(&self, hasher: &mut Xxh3) {
        /// One page, and all of a bias in BERT-base.
        const SAMPLE: usize = 4096;

        hasher.update(&self.map[..self.start]);
        let mut ranges: Vec<_> = self
            .metadata
            .tensors()
            .values()
            .map(|t| t.data_offsets)
            .collect();
        ranges.sort_unstable();
        for (start, end) in ranges {
            let len = SAMPLE.min(end - start);
            hasher.update(&self.map[self.start + start.midpoint(end - len)..][..len]);
        }
    }

    /// Finds a tensor. A size of `None` in `shape` stands for any but zero.
    pub fn table(&self, name: &str, shape: &[Option<usize>]) -> Result<Table> {
        let old_name = name
            .replace("LayerNorm.weight", "LayerNorm.gamma")
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let find =
            |name| (self.metadata.info(name)).or(self.metadata.info(&format!("bert.{name}")));
        let misfit = |reason| {
            let fix = "use the weights and config.json of one BERT model";
            Error::in_file(&self.path, format!("the tensor {name} {reason}; {fix}"))
        };
        let info = find(name)
            .or(find(&old_name))
            .ok_or_else(|| misfit("is missing".into()))?;

        let fits =
            |(&size, wanted): (&usize, &Option<usize>)| size > 0 && size == wanted.unwrap_or(size);
        if info.shape.len() != shape.len() || !info.shape.iter().zip(shape).all(fits) {
            return Err(misfit(format!("has the unexpected shape {:?}", info.shape)));
        }
        if !matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            let message = format!(
                "{name} is stored as {}; use f32, f16 or bf16 weights",
                info.dtype
            );
            return Err(Error::in_file(&self.path, message));
        }
        Ok(Table {
            rows: info.shape[0],
            dtype: info.dtype,
            bytes: self.start + info.data_offsets.0..self.start + info.data_offsets.1,
            widened: OnceLock::new(),
        })
    }

    /// Appends one row of a table to `values`.
    pub fn read_row(&self, table: &Table, row: usize, values: &mut Vec<f32>) {
        let len = table.bytes.len() / table.rows;
        decode(
            table.dtype,
            &self.map[table.bytes.start + row * len..][..len],
            values,
        );
    }

    /// All of a table, without a copy if it is stored as f32.
    pub fn weights<'a>(&'a self, table: &'a Table) -> &'a [Weight] {
        let bytes = &self.map[table.bytes.clone()];
        if table.dtype == Dtype::F32 {
            return bytes.as_chunks().0;
        }
        table.widened.get_or_init(|| {
            let mut values = Vec::new();
            decode(table.dtype, bytes, &mut values);
            values.into_iter().map(f32::to_le_bytes).collect()
        })
    }

    /// Tables laid end to end.
    pub fn read(&self, tables: &[Table]) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        for table in tables {
            decode(table.dtype, &self.map[table.bytes.clone()], &mut values);
        }
        // A fold vectorises where `all` would not.
        if values.iter().fold(true, |finite, x| finite & x.is_finite()) {
            Ok(values)
        } else {
            Err(self.not_finite())
        }
    }

    /// The error for weights that are, or lead to, infinities or NaN.
    pub fn not_finite(&self) -> Error {
        damaged(&self.path, "its weights are not all usable numbers")
    }
}

fn decode(dtype: Dtype, bytes: &[u8], values: &mut Vec<f32>) {
    let halves = bytes.as_chunks().0.iter();
    match dtype {
        Dtype::F16 => values.extend(halves.map(|&b| f16::from_le_bytes(b).to_f32())),
        Dtype::BF16 => values.extend(halves.map(|&b| bf16::from_le_bytes(b).to_f32())),
        _ => values.extend(bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b))),
    }
}
