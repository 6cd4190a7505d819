//! A word model. `ciyi.Vectors` gives it gensim's methods.

use std::sync::Arc;

use ciyi::Filter;
use ciyi_vectors::Operand;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::call::{plain, quick};
use crate::matrix::{self, Matrix};

#[derive(FromPyObject)]
enum Term {
    Word(String),
    Vector(Vec<f32>),
}

fn operands(terms: Vec<Term>) -> Vec<Operand> {
    let operand = |term| match term {
        Term::Word(word) => Operand::Word(word),
        Term::Vector(vector) => Operand::Vector(vector),
    };
    terms.into_iter().map(operand).collect()
}

#[pyclass(frozen, module = "ciyi")]
pub struct Model(pub Arc<ciyi::Model>);

#[pymethods]
impl Model {
    fn __len__(&self) -> usize {
        self.0.info().words
    }

    fn words(&self) -> Vec<&str> {
        self.0.words().collect()
    }

    fn find(&self, word: &str) -> Option<u32> {
        self.0.find(word)
    }

    fn matrix<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        matrix::mapped(py, quick(py, || self.0.matrix())?, self.0.info().dim)
    }

    fn direction<'py>(&self, py: Python<'py>, word: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let direction = quick(py, || self.0.direction(word))?;
        Ok(PyArray1::from_vec(py, direction))
    }

    fn similarity(&self, py: Python, first: &str, second: &str) -> PyResult<f32> {
        quick(py, || self.0.similarity(first, second))
    }

    fn doesnt_match(&self, py: Python, words: Vec<String>) -> PyResult<String> {
        quick(py, || self.0.doesnt_match(&words).map(String::from))
    }

    fn most_similar(
        &self,
        py: Python,
        positive: Vec<Term>,
        negative: Vec<Term>,
        n: usize,
    ) -> PyResult<Vec<(String, f32)>> {
        let positive = operands(positive);
        let negative = operands(negative);
        let neighbours = quick(py, || self.0.most_similar(&positive, &negative, n))?;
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
