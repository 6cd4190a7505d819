//! Context vectors for a file of marked sentences.

use std::path::Path;

use ciyi_base::{Job, Output, ReadOptions, Result, TextReader};
use ciyi_bert::{Encoder, MarkedLines};
use serde::Serialize;

use crate::{EncoderOptions, Workspace};

/// The shape of the array that was written.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Embedded {
    /// One for each line.
    pub rows: usize,
    /// The length of a row.
    pub dim: usize,
}

impl Workspace {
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
