//! Rust's matrices as NumPy arrays, without a copy.

use std::ops::Deref;

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Owns the numbers for as long as an array refers to them.
#[pyclass(frozen)]
struct Matrix {
    _owner: Box<dyn Send + Sync>,
    address: usize,
    shape: (usize, usize),
    is_read_only: bool,
}

#[pymethods]
impl Matrix {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "=f4")?;
        interface.set_item("shape", self.shape)?;
        interface.set_item("data", (self.address, self.is_read_only))?;
        Ok(interface)
    }
}

fn array(py: Python, matrix: Matrix) -> PyResult<Py<PyAny>> {
    Ok(py
        .import("numpy")?
        .call_method1("asarray", (matrix,))?
        .unbind())
}

/// An array that Python may change.
pub fn owned(py: Python, mut values: Vec<f32>, dim: usize) -> PyResult<Py<PyAny>> {
    let (address, shape) = (
        values.as_mut_ptr().expose_provenance(),
        (values.len() / dim, dim),
    );
    array(
        py,
        Matrix {
            _owner: Box::new(values),
            address,
            shape,
            is_read_only: false,
        },
    )
}

/// A view of a mapped file.
pub fn mapped(
    py: Python,
    values: impl Deref<Target = [f32]> + Send + Sync + 'static,
    dim: usize,
) -> PyResult<Py<PyAny>> {
    let values = Box::new(values);
    let (address, shape) = (
        values.as_ptr().expose_provenance(),
        (values.len() / dim, dim),
    );
    array(
        py,
        Matrix {
            _owner: values,
            address,
            shape,
            is_read_only: true,
        },
    )
}
