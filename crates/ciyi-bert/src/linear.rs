//! Linear layers in either precision.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use ciyi_base::{Error, Result, simd};
use serde::{Deserialize, Serialize};

use crate::checkpoint::{Checkpoint, Table};
use crate::ops::Activation;
use crate::{float, int8};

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
        let unknown = || Error::invalid(format!("\"{name}\" is not a precision; use int8 or f32"));
        [Self::Int8, Self::F32]
            .into_iter()
            .find(named)
            .ok_or_else(unknown)
    }
}

/// Weights as [`int8::pack`] leaves them, in a file or in memory.
pub type Packed = Box<dyn Deref<Target = [u8]> + Send + Sync>;

/// A linear layer.
pub struct Linear {
    pub inputs: usize,
    /// Matrices with a row for each output, to be stacked.
    pub weights: Vec<Table>,
    pub bias: Vec<f32>,
    /// `None` in f32.
    pub packed: Option<Packed>,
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
