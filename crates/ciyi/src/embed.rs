//! Context vectors for a file of marked sentences.

use std::path::Path;

use ciyi_base::{Error, Job, Output, ReadOptions, Result, Steps, TextReader};
use ciyi_bert::{Encoder, Passage, Precision};
use ciyi_text::{Marked, normalize};
use serde::Serialize;

use crate::Workspace;
use crate::segment::warn_of_invalid;

/// Lines encoded at a time. Their rows take 100 MB, and threads wait for each other only between.
const BATCH: usize = 8192;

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
        let folder = ciyi_fetch::model(&options.model, job)?;
        Encoder::open(
            &folder,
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
        let lines = read_marked(path, read, job)?;
        let encoder = self.encoder(options, job)?;
        for (number, line) in (1..).zip(&lines) {
            if line
                .spans
                .iter()
                .any(|span| !encoder.has_tokens(&line.text[span.clone()]))
            {
                return Err(Error::at_line(
                    path,
                    number,
                    "the mark is empty; put a word in it",
                ));
            }
        }
        let (rows, dim) = (lines.len(), encoder.dim());
        output.put(&npy_header(rows, dim))?;
        let stage = job.stage("Encoding sentences", Steps::Items(rows as u64));
        let zeros = vec![0.0f32; dim];
        for batch in lines.chunks(BATCH) {
            let passages = batch.iter().map(|line| Passage {
                text: &line.text,
                spans: line.spans.clone(),
            });
            let vectors = encoder.embed(&passages.collect::<Vec<_>>(), &stage)?;
            let mut vectors = vectors.chunks_exact(dim);
            for line in batch {
                let row = line.spans.first().and_then(|_| vectors.next());
                output.put(bytemuck::cast_slice(row.unwrap_or(&zeros)))?;
            }
        }
        output.finish()?;
        Ok(Embedded { rows, dim })
    }
}

/// Every line with its first mark alone. All are checked before the long work begins.
fn read_marked(path: &Path, options: ReadOptions, job: &Job) -> Result<Vec<Marked>> {
    let (mut reader, mut lines, mut invalid) = (TextReader::open(path, options)?, Vec::new(), 0);
    while let Some(block) = reader.next_lines()? {
        invalid += block.invalid_lines;
        for (number, line) in block.lines() {
            let mut marked = Marked::parse(line);
            marked.spans.truncate(1);
            if marked.spans.is_empty() && !normalize(line).trim().is_empty() {
                let message = "no word is marked; mark one as in 她在彈<鋼琴>";
                return Err(Error::at_line(path, number, message));
            }
            lines.push(marked);
        }
    }
    warn_of_invalid(path, invalid, job);
    Ok(lines)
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
