//! A word model. `ciyi.Vectors` gives it gensim's methods.

use std::sync::Arc;

use ciyi::Filter;
use pyo3::prelude::*;

use crate::call::{plain, quick};
use crate::matrix;

#[pyclass(frozen, module = "ciyi")]
pub struct Model(pub Arc<ciyi::Model>);

#[pymethods]
impl Model {
    fn __len__(&self) -> usize {
        self.0.info().words
    }

    fn words(&self) -> Vec<&str> {
        (0..self.0.info().words as u32)
            .map(|id| self.0.word(id))
            .collect()
    }

    fn find(&self, word: &str) -> Option<u32> {
        self.0.find(word)
    }

    fn matrix(&self, py: Python) -> PyResult<Py<PyAny>> {
        matrix::mapped(py, quick(py, || self.0.matrix())?, self.0.info().dim)
    }

    fn direction(&self, py: Python, word: &str) -> PyResult<Py<PyAny>> {
        matrix::owned(py, quick(py, || self.0.direction(word))?, self.0.info().dim)
    }

    fn nearest(
        &self,
        py: Python,
        vector: Vec<f32>,
        n: usize,
        hidden: Vec<u32>,
    ) -> PyResult<Vec<(String, f32)>> {
        let neighbours = quick(py, || self.0.nearest(&vector, n, &hidden))?;
        Ok(neighbours
            .into_iter()
            .map(|neighbour| (neighbour.word, neighbour.cosine))
            .collect())
    }

    fn near(&self, py: Python, query: &str, n: usize) -> PyResult<Py<PyAny>> {
        plain(py, quick(py, || self.0.near(query, n, &Filter::default()))?)
    }

    fn svg(&self, py: Python, query: &str, n: usize, dimensions: usize) -> PyResult<String> {
        quick(py, || {
            ciyi::plot::draw_near(
                &self.0,
                query,
                &self.0.near(query, n, &Filter::default())?,
                dimensions,
            )
        })
    }
}
