//! Rust's matrices as NumPy arrays, without a copy.

use std::ops::Deref;

use numpy::ndarray::ArrayView1;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

pub type Matrix<'py> = Bound<'py, PyArray2<f32>>;

/// An array that Python may change.
pub fn owned(py: Python<'_>, values: Vec<f32>, dim: usize) -> PyResult<Matrix<'_>> {
    let rows = values.len() / dim;
    PyArray1::from_vec(py, values).reshape([rows, dim])
}

/// Keeps a file mapped for as long as an array refers to it.
#[pyclass(frozen)]
struct Mapping(Box<dyn Deref<Target = [f32]> + Send + Sync>);

/// A read-only view of a mapped file.
#[allow(unsafe_code)]
pub fn mapped(
    py: Python<'_>,
    values: impl Deref<Target = [f32]> + Send + Sync + 'static,
    dim: usize,
) -> PyResult<Matrix<'_>> {
    let mapping = Bound::new(py, Mapping(Box::new(values)))?;
    let values: &[f32] = &mapping.get().0;
    let owner = mapping.clone().into_any();
    // SAFETY: the array holds `mapping`, which is frozen, so the values neither move nor go.
    let array = unsafe { PyArray1::borrow_from_array(&ArrayView1::from(values), owner) };
    array.readwrite().make_nonwriteable();
    array.reshape([values.len() / dim, dim])
}
