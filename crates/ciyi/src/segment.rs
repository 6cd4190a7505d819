//! Segmenting files, line for line.

use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex};

use ciyi_base::{Block, Error, Job, Output, ReadOptions, Result, Steps, TextReader, read_text};
use ciyi_text::{Segmenter, Tokens, Unit, UserWord};
use rayon::prelude::*;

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
        let (mut tokens, mut out) = (
            Tokens::default(),
            String::with_capacity(2 * block.text.len()),
        );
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
        in_order(reader, render, |block, bytes| {
            invalid += block.invalid_lines;
            output.put(&bytes)?;
            output.flush()?;
            stage.advance(block.file_bytes)?;
            job.check()
        })?;
        warn_of_invalid(path, invalid, job);
    }
    Ok(())
}

pub(crate) fn warn_of_invalid(path: &Path, lines: u64, job: &Job) {
    if lines > 0 {
        job.warn(format!(
            "{}: {lines} lines could not be read, and were left blank",
            path.display()
        ));
    }
}

/// Runs `work` on a file's blocks on every thread, and `finish` on the results in the file's
/// order. Each thread reads and finishes its own blocks, so nothing waits in a queue.
fn in_order<T>(
    reader: TextReader,
    work: impl Fn(&Block) -> T + Sync,
    finish: impl FnMut(&Block, T) -> Result<()> + Send,
) -> Result<()> {
    const UNPOISONED: &str = "no thread panicked";
    let input = Mutex::new((Some(reader), 0u64));
    // Whose turn it is, or `None` after a failure.
    let (output, turn_passed) = (Mutex::new((finish, Some(1u64))), Condvar::new());
    let threads = (0..rayon::current_num_threads())
        .into_par_iter()
        .with_max_len(1);
    threads.try_for_each(|_| {
        loop {
            let (block, turn) = {
                let (reader, turns) = &mut *input.lock().expect(UNPOISONED);
                let Some(block) = reader
                    .as_mut()
                    .and_then(|reader| reader.next_lines().transpose())
                else {
                    return Ok(());
                };
                reader.take_if(|_| block.is_err());
                *turns += 1;
                (block, *turns)
            };
            let done = block.map(|block| (work(&block), block));
            let guard = output.lock().expect(UNPOISONED);
            let guard =
                turn_passed.wait_while(guard, |(_, now)| now.is_some_and(|now| now != turn));
            let (finish, now) = &mut *guard.expect(UNPOISONED);
            if now.is_none() {
                return Ok(());
            }
            let finished = done.and_then(|(result, block)| finish(&block, result));
            *now = finished.is_ok().then_some(turn + 1);
            turn_passed.notify_all();
            finished?;
        }
    })
}
