//! Context vectors for a file of marked sentences.

use std::path::{Path, PathBuf};

use ciyi_base::{Error, Job, Output, ReadOptions, Result, Steps, TextReader};
use ciyi_bert::{Encoder, Passage, Precision};
use ciyi_text::{Marked, normalize};
use rayon::prelude::*;
use serde::Serialize;

use crate::Workspace;
use crate::segment::warn_of_invalid;

/// Lines encoded at a time. Their rows take 100 MB, and threads wait for each other only between.
const BATCH: usize = 8192;
pub(crate) const EMPTY_MARK: &str = "the mark is empty; put a word in it";

/// Which BERT to use, and how.
#[derive(Clone, Debug)]
pub struct EncoderOptions {
    /// A Hugging Face id, or a folder.
    pub model: String,
    /// The precision of its matrix products.
    pub precision: Precision,
}

impl Default for EncoderOptions {
    fn default() -> Self {
        Self {
            model: ciyi_fetch::DEFAULT_MODEL.into(),
            precision: Precision::default(),
        }
    }
}

impl EncoderOptions {
    /// The folder of the model's files, downloaded first if need be.
    pub fn folder(&self, job: &Job) -> Result<PathBuf> {
        ciyi_fetch::model(&self.model, job)
    }

    /// The id, or the folder's whole path, which finds it again from anywhere.
    pub(crate) fn name(&self) -> String {
        let folder = Path::new(&self.model)
            .canonicalize()
            .ok()
            .filter(|folder| folder.is_dir());
        folder.map_or_else(|| self.model.clone(), |folder| folder.display().to_string())
    }
}

/// The shape of the array that was written.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Embedded {
    /// One for each line.
    pub rows: usize,
    /// The length of a row.
    pub dim: usize,
}

impl Workspace {
    /// Opens a BERT, downloading it first if need be.
    pub fn encoder(&self, options: &EncoderOptions, job: &Job) -> Result<Encoder> {
        Encoder::open(
            &options.folder(job)?,
            options.precision,
            &self.root().join("encoders"),
            job,
        )
    }

    /// Opens the BERT that made something stored, without the network.
    pub(crate) fn cached_encoder(&self, name: &str, precision: Precision) -> Result<Encoder> {
        Encoder::open(
            &ciyi_fetch::cached_model(name)?,
            precision,
            &self.root().join("encoders"),
            &Job::default(),
        )
    }

    /// Writes a NumPy array with a row for each line's first `<marked>` span. A blank line gives
    /// a row of zeros, so that rows never shift against lines.
    pub fn embed_file(
        &self,
        path: &Path,
        read: ReadOptions,
        options: &EncoderOptions,
        mut output: Output,
        job: &Job,
    ) -> Result<Embedded> {
        let (mut reader, mut text, mut invalid) = (TextReader::open(path, read)?, String::new(), 0);
        while let Some(block) = reader.next_lines()? {
            text += &block.text;
            invalid += block.invalid_lines;
        }
        warn_of_invalid(path, invalid, job);
        let fault = |line, advice: &str| Error::at_line(path, line, advice);
        let lines = marked(text.split_terminator('\n'), fault)?;
        let encoder = self.encoder(options, job)?;
        let (rows, dim) = (lines.len(), encoder.dim());
        output.put(&npy_header(rows, dim))?;
        embed(
            &encoder,
            &lines,
            fault,
            |row| output.put(bytemuck::cast_slice(row)),
            job,
        )?;
        output.finish().map(|()| Embedded { rows, dim })
    }
}

/// A row for each line's first `<marked>` span, one after another. A blank line gives zeros.
pub fn embed_lines(encoder: &Encoder, lines: &[&str], job: &Job) -> Result<Vec<f32>> {
    let fault = |line, advice: &str| Error::Invalid(format!("sentence {line}: {advice}"));
    let mut rows = Vec::with_capacity(lines.len() * encoder.dim());
    embed(
        encoder,
        &marked(lines.iter().copied(), fault)?,
        fault,
        |row| {
            rows.extend_from_slice(row);
            Ok(())
        },
        job,
    )?;
    Ok(rows)
}

/// Every line with its first mark alone. All are checked before the long work begins.
fn marked<'a>(
    lines: impl Iterator<Item = &'a str>,
    fault: impl Fn(u64, &str) -> Error,
) -> Result<Vec<Marked>> {
    let parse = |(number, line)| {
        let mut marked = Marked::parse(line);
        marked.spans.truncate(1);
        if marked.spans.is_empty() && !normalize(line).trim().is_empty() {
            return Err(fault(
                number,
                "no word is marked; mark one as in 她在彈<鋼琴>",
            ));
        }
        Ok(marked)
    };
    (1..).zip(lines).map(parse).collect()
}

fn embed(
    encoder: &Encoder,
    lines: &[Marked],
    fault: impl Fn(u64, &str) -> Error,
    mut put: impl FnMut(&[f32]) -> Result<()>,
    job: &Job,
) -> Result<()> {
    let is_empty = |line: &Marked| {
        line.spans
            .iter()
            .any(|span| !encoder.has_tokens(&line.text[span.clone()]))
    };
    if let Some(at) = lines.par_iter().position_first(is_empty) {
        return Err(fault(at as u64 + 1, EMPTY_MARK));
    }
    let (stage, zeros) = (
        job.stage("Encoding sentences", Steps::Items(lines.len() as u64)),
        vec![0.0; encoder.dim()],
    );
    for batch in lines.chunks(BATCH) {
        let passages = batch.iter().map(|line| Passage {
            text: &line.text,
            spans: line.spans.clone(),
        });
        let vectors = encoder.embed(&passages.collect::<Vec<_>>(), &stage)?;
        let mut vectors = vectors.chunks_exact(encoder.dim());
        batch.iter().try_for_each(|line| {
            put(line
                .spans
                .first()
                .and_then(|_| vectors.next())
                .unwrap_or(&zeros))
        })?;
    }
    Ok(())
}

/// The header of version 1.0 of NumPy's format, padded so that the data starts at byte 128.
fn npy_header(rows: usize, dim: usize) -> Vec<u8> {
    let fields = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {dim}), }}");
    [
        b"\x93NUMPY\x01\x00\x76\x00",
        format!("{fields:117}\n").as_bytes(),
    ]
    .concat()
}
