//! Writing word2vec's text and binary formats, and the Embedding Projector's.

use ciyi_base::{Result, Stage};
use rayon::prelude::*;

use crate::Model;

/// Rows that one thread formats at a time: about a megabyte of text.
const BATCH: usize = 512;

/// A format that other tools read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// A header line, then a word and its numbers on each line.
    Text,
    /// The same, with the numbers as little-endian f32.
    Binary,
    /// The numbers alone, with tabs between them. [`Model::labels`] gives the words.
    Projector,
}

impl Model {
    /// The Embedding Projector's metadata: a line for each word, in one column without a header.
    pub fn labels(&self) -> String {
        // It passes over a line that looks blank, which would shift every later label.
        let line = |word: &str| match word {
            word if word.trim().is_empty() => format!("{word:?}\n"),
            word => word.replace('\t', " ") + "\n",
        };
        self.words().map(line).collect()
    }

    /// Passes the model's file to `write`, piece by piece. The stage advances by words.
    pub fn export(
        &self,
        format: ExportFormat,
        stage: &Stage,
        mut write: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (words, dim, matrix) = (self.info().words, self.info().dim, self.matrix()?);
        if format != ExportFormat::Projector {
            write(format!("{words} {dim}\n").as_bytes())?;
        }
        let batches: Vec<_> = matrix.chunks(BATCH * dim).enumerate().collect();
        let render = |&(batch, rows): &(usize, &[f32])| {
            let (mut out, mut digits) = (Vec::new(), ryu::Buffer::new());
            for (id, row) in (batch * BATCH..).zip(rows.chunks_exact(dim)) {
                if format != ExportFormat::Projector {
                    // Other readers take the first plain space for the end of the word.
                    out.extend(
                        self.word(id as u32)
                            .replace([' ', '\t'], "\u{A0}")
                            .as_bytes(),
                    );
                    out.push(b' ');
                }
                if format == ExportFormat::Binary {
                    out.extend(row.iter().flat_map(|x| x.to_le_bytes()));
                } else {
                    for &x in row {
                        out.extend(digits.format(x).as_bytes());
                        out.push(if format == ExportFormat::Text {
                            b' '
                        } else {
                            b'\t'
                        });
                    }
                    out.pop();
                }
                out.push(b'\n');
            }
            (out, rows.len() / dim)
        };
        for round in batches.chunks(4 * rayon::current_num_threads()) {
            for (bytes, rows) in round.par_iter().map(render).collect::<Vec<_>>() {
                write(&bytes)?;
                stage.advance(rows as u64)?;
            }
        }
        Ok(())
    }
}
