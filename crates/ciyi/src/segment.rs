//! Segmenting files, line for line.

use std::path::{Path, PathBuf};

use ciyi_base::{Block, Error, Job, Output, ReadOptions, Result, Steps, TextReader, read_text};
use ciyi_text::{Segmenter, Tokens, Unit, UserWord};

/// Reads a user dictionary in jieba's format.
pub fn read_user_dictionary(path: &Path, options: ReadOptions) -> Result<Vec<UserWord>> {
    let text = ciyi_base::without_invisible(&read_text(path, options)?);
    let lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with("# "));
    lines
        .map(|(number, line)| line.parse().map_err(|e| Error::at_line(path, number, e)))
        .collect()
}

/// What [`segment_files`] writes.
#[derive(Clone, Copy, Debug)]
pub struct SegmentOptions {
    /// What a token is.
    pub unit: Unit,
    /// A JSON list of [`crate::Annotated`] tokens for each line, instead of tokens and spaces.
    pub json: bool,
    /// How to read the files.
    pub read: ReadOptions,
}

/// Writes a line of tokens for each line of the files.
pub fn segment_files(
    segmenter: &Segmenter,
    paths: &[PathBuf],
    options: SegmentOptions,
    output: &mut Output,
    job: &Job,
) -> Result<()> {
    let render = |block: &Block| {
        let mut tokens = Tokens::default();
        let mut out = String::with_capacity(2 * block.text.len());
        for (_, line) in block.lines() {
            if options.json {
                out += &serde_json::to_string(&segmenter.annotate(line, options.unit))
                    .expect("plain data");
            } else {
                segmenter.write(line, options.unit, &mut tokens, &mut out);
            }
            out.push('\n');
        }
        out.into_bytes()
    };
    for path in paths {
        let reader = TextReader::open(path, options.read)?;
        // A bar would break into the lines of someone who is typing them.
        let size = path.metadata().ok().map(|file| Steps::Bytes(file.len()));
        let stage = size
            .map(|size| job.stage("Segmenting", size))
            .unwrap_or_default();
        let mut invalid = 0;
        reader.in_order(rayon::current_num_threads(), render, |block, bytes| {
            invalid += block.invalid_lines;
            output.put(&bytes)?;
            output.flush()?;
            stage.advance(block.file_bytes)?;
            job.check()
        })?;
        TextReader::warn_of_invalid(path, invalid, job);
    }
    Ok(())
}
