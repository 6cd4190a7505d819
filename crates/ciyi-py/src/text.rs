//! Calls on lists of sentences: segmenting, encoding and tagging.

use std::path::PathBuf;

use ciyi::{BuildOptions, EncoderOptions, Segmenter, Steps, Tokens, Unit, UserWord};
use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};
use rayon::prelude::*;

use crate::call::{long, open, parse, plain, quick};
use crate::matrix::{self, Matrix};

fn borrowed(lines: &[PyBackedStr]) -> Vec<&str> {
    lines.iter().map(|line| &**line).collect()
}

#[pyfunction]
pub fn segment_lines<'py>(
    py: Python<'py>,
    lines: Vec<PyBackedStr>,
    unit: &str,
    keep_script: bool,
    user_words: Vec<PyBackedStr>,
) -> PyResult<Vec<Bound<'py, PyList>>> {
    /// Lines between looks for Ctrl-C.
    const BATCH: usize = 20_000;
    let (unit, user_words): (Unit, Vec<UserWord>) = (
        parse(unit)?,
        user_words
            .iter()
            .map(|line| parse(line))
            .collect::<PyResult<_>>()?,
    );
    let segmenter = quick(py, || Ok(Segmenter::new(&user_words, keep_script)))?;
    let split = |lines: &[PyBackedStr]| Part::new(&segmenter, unit, lines);
    let (mut strings, mut lists) = (HashMap::<Box<str>, Bound<PyString>>::default(), Vec::new());
    for batch in lines.chunks(BATCH) {
        let parts: Vec<Part> = match batch {
            [_] => vec![py.detach(|| split(batch))],
            _ => quick(py, || Ok(batch.par_chunks(BATCH / 16).map(split).collect()))?,
        };
        for Part { tokens, lines } in parts {
            let string = |token| {
                strings
                    .entry(token)
                    .or_insert_with_key(|token| PyString::new(py, token))
                    .clone()
            };
            let tokens: Vec<_> = tokens.into_iter().map(string).collect();
            for line in lines {
                lists.push(PyList::new(
                    py,
                    line.iter().map(|&id| &tokens[id as usize]),
                )?);
            }
        }
        py.check_signals()?;
    }
    Ok(lists)
}

/// Some lines, as numbers of their distinct tokens. Only one thread can make Python's strings, so
/// the others leave it as few to look up as they can.
struct Part {
    tokens: Vec<Box<str>>,
    lines: Vec<Vec<u32>>,
}

impl Part {
    fn new(segmenter: &Segmenter, unit: Unit, lines: &[PyBackedStr]) -> Self {
        let (mut scratch, mut text, mut ends) = (Tokens::default(), String::new(), vec![0]);
        for line in lines {
            segmenter.write(line, unit, &mut scratch, &mut text);
            ends.push(text.len());
        }
        let (mut ids, mut tokens) = (HashMap::default(), Vec::new());
        let mut id = |token| {
            *ids.entry(token).or_insert_with(|| {
                tokens.push(Box::from(token));
                tokens.len() as u32 - 1
            })
        };
        let lines = ends
            .array_windows()
            .map(|&[start, end]| {
                text[start..end]
                    .split_ascii_whitespace()
                    .map(&mut id)
                    .collect()
            })
            .collect();
        Self { tokens, lines }
    }
}

/// A BERT that gives a marked word a vector in its sentence.
#[pyclass(frozen, module = "ciyi")]
pub struct Encoder(ciyi::Encoder);

#[pymethods]
impl Encoder {
    #[new]
    #[pyo3(signature = (model = None, precision = "int8", *, workspace = None))]
    fn new(
        py: Python,
        model: Option<PathBuf>,
        precision: &str,
        workspace: Option<PathBuf>,
    ) -> PyResult<Self> {
        let (options, workspace) = (encoder_options(model, precision)?, open(workspace)?);
        long(py, |job| workspace.encoder(&options, job)).map(Self)
    }

    /// A row for each sentence's first <marked> word. A blank sentence gives zeros.
    fn embed<'py>(&self, py: Python<'py>, sentences: Vec<PyBackedStr>) -> PyResult<Matrix<'py>> {
        let sentences = borrowed(&sentences);
        let rows = long(py, |job| ciyi::embed_lines(&self.0, &sentences, job))?;
        matrix::owned(py, rows, self.0.dim())
    }
}

pub fn encoder_options(model: Option<PathBuf>, precision: &str) -> PyResult<EncoderOptions> {
    let model = model.map_or_else(
        || ciyi::DEFAULT_MODEL.into(),
        |model| model.display().to_string(),
    );
    Ok(EncoderOptions {
        model,
        precision: parse(precision)?,
    })
}

pub fn build_options(
    model: Option<PathBuf>,
    precision: Option<&str>,
    defaults: bool,
    force: bool,
) -> PyResult<BuildOptions> {
    Ok(BuildOptions {
        model: model.map(|model| model.display().to_string()),
        precision: precision.map(parse).transpose()?,
        defaults,
        force,
    })
}

/// A workspace's tagger by itself, which needs only `Workspace.tagger_files()`.
#[pyclass(frozen, module = "ciyi")]
pub struct Tagger(ciyi::Tagger);

#[pymethods]
impl Tagger {
    #[new]
    fn new(py: Python, workspace: PathBuf, model: &str) -> PyResult<Self> {
        long(py, |job| {
            ciyi::Workspace::new(workspace).tagger(Some(model), job)
        })
        .map(Self)
    }

    /// Like `Workspace.tag`.
    fn tag(&self, py: Python, sentences: Vec<PyBackedStr>) -> PyResult<Py<PyAny>> {
        plain(py, long(py, |job| tag(&self.0, &sentences, job))?)
    }
}

pub fn tag(
    tagger: &ciyi::Tagger,
    sentences: &[PyBackedStr],
    job: &ciyi::Job,
) -> ciyi::Result<Vec<Vec<ciyi::Tagged>>> {
    tagger.tag(
        &borrowed(sentences),
        &job.stage("Tagging", Steps::Items(sentences.len() as u64)),
    )
}
