//! Linear layers in either precision, and the cache of their int8 form.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use ciyi_base::{Error, Job, Result, Slot, Steps, Tensor, TensorWriter, simd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{Checkpoint, Table};
use crate::ops::Activation;
use crate::{float, int8};

/// Raise this when the rotation or the packed layout changes.
const CACHE_FORMAT: u32 = 2;
const CACHE_FILE: &str = "int8.safetensors";

/// The arithmetic of the encoder's matrix products.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// 8-bit integers: very close to f32, and several times faster with AVX-512 VNNI. Very short
    /// texts, and processors without AVX2, still use f32.
    #[default]
    Int8,
    /// 32-bit floats, as in PyTorch.
    F32,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Int8 => "int8",
            Self::F32 => "f32",
        })
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = |precision: &Self| precision.to_string().eq_ignore_ascii_case(name);
        let unknown = || Error::Invalid(format!("\"{name}\" is not a precision; use int8 or f32"));
        [Self::Int8, Self::F32]
            .into_iter()
            .find(named)
            .ok_or_else(unknown)
    }
}

/// A linear layer.
pub struct Linear {
    pub inputs: usize,
    /// Matrices with a row for each output, to be stacked.
    pub weights: Vec<Table>,
    pub bias: Vec<f32>,
    /// The weights as [`int8::pack`] leaves them, once [`quantise`] has run.
    pub packed: Option<Tensor<u8>>,
}

/// The working memory of either precision.
#[derive(Default)]
pub struct Scratch {
    float: float::Scratch,
    int8: int8::Scratch,
}

impl Linear {
    /// Sets each row of `output` to `activation(weights × input row + bias)`. Without int8 weights
    /// it uses f32, whatever the `precision`.
    pub fn apply(
        &self,
        checkpoint: &Checkpoint,
        precision: Precision,
        input: &[f32],
        activation: Option<Activation>,
        output: &mut [f32],
        scratch: &mut Scratch,
    ) {
        let (level, inputs, bias) = (simd::level(), self.inputs, &self.bias[..]);
        if let (Precision::Int8, Some(packed)) = (precision, &self.packed) {
            let weights = int8::Weights { inputs, packed };
            return weights.apply(level, input, bias, activation, output, &mut scratch.int8);
        }
        let (mut first, stride, scratch) = (0, bias.len(), &mut scratch.float);
        for table in &self.weights {
            let (weights, bias) = (checkpoint.weights(table), &bias[first..][..table.rows]);
            let output = &mut output[first..];
            float::multiply(level, weights, bias, input, output, stride, scratch);
            first += table.rows;
        }
        if let Some(activation) = activation {
            activation.apply(output);
        }
    }
}

/// Gives `linears` their int8 weights, which are kept in the folder `cache`. It must belong to this
/// checkpoint alone.
pub fn quantise(
    checkpoint: &Checkpoint,
    linears: &mut [Linear],
    cache: &Path,
    job: &Job,
) -> Result<()> {
    let packed = cached_int8(checkpoint, linears, cache, job)?;
    for (linear, packed) in linears.iter_mut().zip(packed) {
        linear.packed = Some(packed);
    }
    Ok(())
}

fn cached_int8(
    checkpoint: &Checkpoint,
    linears: &[Linear],
    cache: &Path,
    job: &Job,
) -> Result<Vec<Tensor<u8>>> {
    // The format is in the folder's name, so that two releases can share a cache.
    let dir = cache.with_extension(format!("v{CACHE_FORMAT}"));
    let slot = Slot::new(dir, CACHE_FORMAT, "int8 model", "ciyi embed");
    if let Ok(weights) = load_int8(&slot, linears) {
        return Ok(weights);
    }
    let draft = slot.begin(job)?;
    // Another process may have done the work while this one waited for the lock.
    if let Ok(weights) = load_int8(&slot, linears) {
        return Ok(weights);
    }

    let stage = job.stage("Quantising the model", Steps::Items(linears.len() as u64));
    let pack = |linear: &Linear| {
        let values = checkpoint.read(&linear.weights)?;
        let packed = int8::pack(simd::level(), &values, linear.inputs);
        stage.advance(1).map(|()| packed)
    };
    let packed: Vec<_> = linears.par_iter().map(pack).collect::<Result<_>>()?;
    let mut writer = TensorWriter::default();
    for (index, bytes) in packed.iter().enumerate() {
        writer.add(&index.to_string(), &[bytes.len()], bytes);
    }
    writer.write(&draft.path(CACHE_FILE))?;
    draft.commit(&())?;
    load_int8(&slot, linears)
}

fn load_int8(slot: &Slot, linears: &[Linear]) -> Result<Vec<Tensor<u8>>> {
    slot.open::<(), _>(|generation, _| {
        let tensors = generation.tensors(CACHE_FILE)?;
        let load = |(index, linear): (usize, &Linear)| {
            let packed = tensors.get::<u8>(&index.to_string())?;
            if packed.len() != int8::packed_len(linear.bias.len(), linear.inputs) {
                return Err(tensors.corrupt("it belongs to another model"));
            }
            Ok(packed)
        };
        linears.par_iter().enumerate().map(load).collect()
    })
}
