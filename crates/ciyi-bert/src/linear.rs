//! Linear layers in either precision, and the cache of their int8 form.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use ciyi_base::{Error, Job, Result, Slot, Steps, Tensor, TensorWriter, simd};
use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{Checkpoint, Table};
use crate::int8;
use crate::ops::Activation;

/// Raise this when the rotation or the packed layout changes.
const CACHE_FORMAT: u32 = 1;
const CACHE_FILE: &str = "int8.safetensors";

/// The arithmetic of the encoder's matrix products.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// 8-bit integers: very close to f32, and several times faster with AVX-512 VNNI.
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

/// A linear layer as the checkpoint has it.
pub struct Source {
    pub inputs: usize,
    /// Matrices with a row for each output, to be stacked.
    pub weights: Vec<Table>,
    pub bias: Vec<f32>,
}

/// A linear layer, ready to multiply.
pub struct Linear {
    inputs: usize,
    weights: Weights,
    bias: Vec<f32>,
}

enum Weights {
    Int8(Tensor<u8>),
    F32(PackedBMatrix<f32>),
}

impl Linear {
    /// Sets each row of `output` to `activation(weights × input row + bias)`.
    pub fn apply(
        &self,
        input: &[f32],
        activation: Option<Activation>,
        output: &mut [f32],
        scratch: &mut int8::Scratch,
    ) {
        let inputs = self.inputs;
        match &self.weights {
            Weights::Int8(packed) => {
                let weights = int8::Weights { inputs, packed };
                weights.apply(
                    simd::level(),
                    input,
                    &self.bias,
                    activation,
                    output,
                    scratch,
                );
            }
            Weights::F32(packed) => {
                let input = Matrix::from_data([input.len() / inputs, inputs], input);
                let options = GemmOptions {
                    bias: Some(BiasVector::Row(&self.bias)),
                    ..GemmOptions::default()
                };
                GemmExecutor::<f32>::new()
                    .gemm(
                        output,
                        GemmInputA::Unpacked(input),
                        GemmInputB::Packed(packed),
                        options,
                    )
                    .expect("the shapes were checked on loading");
                if let Some(activation) = activation {
                    activation.apply(output);
                }
            }
        }
    }
}

/// Packs the weights of `sources`. Int8 weights are kept in the folder `cache`, which must belong
/// to this checkpoint alone.
pub fn prepare(
    checkpoint: &Checkpoint,
    sources: Vec<Source>,
    precision: Precision,
    cache: &Path,
    job: &Job,
) -> Result<Vec<Linear>> {
    let weights = match precision {
        Precision::Int8 => cached_int8(checkpoint, &sources, cache, job)?,
        Precision::F32 => convert(
            checkpoint,
            &sources,
            "Loading the model",
            job,
            |values, inputs| {
                let matrix = Matrix::from_data([values.len() / inputs, inputs], values);
                Weights::F32(GemmExecutor::<f32>::new().prepack_b(matrix.transposed()))
            },
        )?,
    };
    let linear = |(Source { inputs, bias, .. }, weights)| Linear {
        inputs,
        weights,
        bias,
    };
    Ok(sources.into_iter().zip(weights).map(linear).collect())
}

/// Calls `pack` with each source's matrix and its number of inputs, in parallel.
fn convert<T: Send>(
    checkpoint: &Checkpoint,
    sources: &[Source],
    label: &str,
    job: &Job,
    pack: impl Fn(&[f32], usize) -> T + Sync,
) -> Result<Vec<T>> {
    let stage = job.stage(label, Steps::Items(sources.len() as u64));
    let convert = |source: &Source| {
        let packed = pack(&checkpoint.read(&source.weights)?, source.inputs);
        stage.advance(1).map(|()| packed)
    };
    sources.par_iter().map(convert).collect()
}

fn cached_int8(
    checkpoint: &Checkpoint,
    sources: &[Source],
    cache: &Path,
    job: &Job,
) -> Result<Vec<Weights>> {
    // The format is in the folder's name, so that two releases can share a cache.
    let dir = cache.with_extension(format!("v{CACHE_FORMAT}"));
    let slot = Slot::new(dir, CACHE_FORMAT, "int8 model", "ciyi embed");
    if let Ok(weights) = load_int8(&slot, sources) {
        return Ok(weights);
    }
    let draft = slot.begin(job)?;
    // Another process may have done the work while this one waited for the lock.
    if let Ok(weights) = load_int8(&slot, sources) {
        return Ok(weights);
    }

    let pack = |values: &[f32], inputs| int8::pack(simd::level(), values, inputs);
    let packed = convert(checkpoint, sources, "Quantising the model", job, pack)?;
    let mut writer = TensorWriter::default();
    for (index, bytes) in packed.iter().enumerate() {
        writer.add(&index.to_string(), &[bytes.len()], bytes);
    }
    writer.write(&draft.path(CACHE_FILE))?;
    draft.commit(&())?;
    load_int8(&slot, sources)
}

fn load_int8(slot: &Slot, sources: &[Source]) -> Result<Vec<Weights>> {
    slot.open::<(), _>(|generation, _| {
        let tensors = generation.tensors(CACHE_FILE)?;
        let load = |(index, source): (usize, &Source)| {
            let packed = tensors.get::<u8>(&index.to_string())?;
            if packed.len() != int8::packed_len(source.bias.len(), source.inputs) {
                return Err(tensors.corrupt("it belongs to another model"));
            }
            Ok(Weights::Int8(packed))
        };
        sources.par_iter().enumerate().map(load).collect()
    })
}
