//! Context vectors for a file of marked sentences.

use std::path::{Path, PathBuf};

use ciyi_base::{Job, Output, ReadOptions, Result, TextReader};
pub(crate) use ciyi_bert::EMPTY_MARK;
use ciyi_bert::{Encoder, MarkedLines, Precision};
use serde::Serialize;

use crate::Workspace;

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
        let mut reader = TextReader::open(path, read)?;
        let mut text = String::new();
        let mut invalid = 0;
        while let Some(block) = reader.next_lines()? {
            text += &block.text;
            invalid += block.invalid_lines;
        }
        TextReader::warn_of_invalid(path, invalid, job);
        let lines: Vec<_> = text.split_terminator('\n').collect();
        let marked = MarkedLines::parse(&lines, Some(path))?;
        let encoder = self.encoder(options, job)?;
        let embedded = Embedded {
            rows: lines.len(),
            dim: encoder.dim(),
        };
        output.put_npy_header(embedded.rows, embedded.dim)?;
        encoder.embed_marked(&marked, job, |rows| output.put(bytemuck::cast_slice(rows)))?;
        output.finish().map(|()| embedded)
    }
}

/// A row for each line's first `<marked>` span, one after another. A blank line gives zeros.
pub fn embed_lines(encoder: &Encoder, lines: &[&str], job: &Job) -> Result<Vec<f32>> {
    let mut all = Vec::with_capacity(lines.len() * encoder.dim());
    encoder.embed_marked(&MarkedLines::parse(lines, None)?, job, |rows| {
        all.extend_from_slice(rows);
        Ok(())
    })?;
    Ok(all)
}
