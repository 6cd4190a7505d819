//! The operations that work on one row at a time.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Sum, SumSquareSub};
use serde::{Deserialize, Serialize};

/// The feed-forward layer's non-linearity, by its names in `config.json`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// The exact GELU.
    #[default]
    Gelu,
    /// GELU by way of tanh.
    #[serde(alias = "gelu_fast", alias = "gelu_pytorch_tanh")]
    GeluNew,
    /// The positive part.
    Relu,
}

impl Activation {
    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Gelu => Gelu {}.map_mut(values),
            Self::GeluNew => ApproxGelu {}.map_mut(values),
            Self::Relu => values.iter_mut().for_each(|x| *x = x.max(0.0)),
        }
    }

    /// For values that are about to be rounded to 8 bits, whose step dwarfs the error.
    #[inline(always)]
    pub fn apply_roughly<S: Simd>(self, simd: S, x: f32x16<S>) -> f32x16<S> {
        /// Beyond this the normal distribution function is taken to be 0 or 1.
        const EDGE: f32 = 4.0;
        /// A minimax fit of `(Φ(x) - 1/2) / x` in `x²`, highest power first, exact at the edge.
        /// It is within 0.0002 of GELU, and 0.0007 of the tanh form.
        const FIT: [f32; 7] = [
            2.259031e-8,
            -1.5889336e-6,
            4.7765978e-5,
            -8.1220747e-4,
            8.763786e-3,
            -6.455462e-2,
            0.39787042,
        ];

        if let Self::Relu = self {
            return x.max(0.0);
        }
        let clamped = x.max(-EDGE).min(EDGE);
        let square = clamped * clamped;
        let mut sum = f32x16::splat(simd, FIT[0]);
        for &coefficient in &FIT[1..] {
            sum = sum.mul_add(square, coefficient);
        }
        x * sum.mul_add(clamped, 0.5)
    }
}

/// Layer normalisation.
pub struct Norm {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    /// Adds `update` to `state` and normalises each row.
    pub fn add_and_apply(&self, level: Level, state: &mut [f32], update: &[f32]) {
        dispatch!(level, _ => self.rows(state, update));
    }

    #[inline(always)]
    fn rows(&self, state: &mut [f32], update: &[f32]) {
        let width = self.weight.len();
        for (row, update) in state
            .chunks_exact_mut(width)
            .zip(update.chunks_exact(width))
        {
            add(row, update);
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let scale = (variance + self.epsilon).sqrt().recip();
            for ((x, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias) {
                *x = (*x - mean) * scale * weight + bias;
            }
        }
    }
}

/// Adds `values` to `sums`.
#[inline(always)]
pub fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

/// Lends `len` values of `buffer`, of any content, that start on a cache line. Vectors that
/// straddle two lines load and store at half speed.
pub fn aligned(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    const LINE: usize = 64;
    let needed = len + LINE / size_of::<f32>();
    if buffer.len() < needed {
        *buffer = vec![0.0; needed];
    }
    let start = buffer.as_ptr().addr().wrapping_neg() % LINE / size_of::<f32>();
    &mut buffer[start..start + len]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rough_activations_are_close() {
        for activation in [Activation::Gelu, Activation::GeluNew, Activation::Relu] {
            for x in (-5000..5000).map(|i| i as f32 / 100.0) {
                let mut exact = [x];
                activation.apply(&mut exact);
                let rough = dispatch!(ciyi_base::simd::level(), simd => {
                    activation.apply_roughly(simd, f32x16::splat(simd, x))[0]
                });
                assert!((rough - exact[0]).abs() < 7e-4, "{x}");
            }
        }
    }
}
