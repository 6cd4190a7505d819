//! Context vectors for lines that each have a `<marked>` word.

use std::path::Path;

use ciyi_base::{Error, Job, Message, Result, Steps, message};
use ciyi_text::{Marked, normalize};
use rayon::prelude::*;

use crate::{Encoder, Passage};

/// Lines encoded at a time. Their rows take 100 MB, and threads wait for each other only between.
const BATCH: usize = 8192;

const NO_MARK: &str = "no word is marked; mark one as in 她在彈<鋼琴>";

/// What is wrong with a mark that has no token in it.
pub fn empty_mark() -> Message {
    message!(
        "the mark is empty; put a word in it",
        "标记是空的，请在里面放一个词",
        "標記是空的，請在裡面放一個詞"
    )
}

/// Lines that are blank or have a mark, each with its first mark alone.
pub struct MarkedLines<'a> {
    lines: Vec<Marked>,
    file: Option<&'a Path>,
}

impl<'a> MarkedLines<'a> {
    /// Checks every line, before the long work begins. Errors name `file`, if there is one.
    pub fn parse(lines: &[&str], file: Option<&'a Path>) -> Result<Self> {
        let parse = |(index, line): (usize, &&str)| {
            let mut marked = Marked::parse(line);
            marked.spans.truncate(1);
            if marked.spans.is_empty() && !normalize(line).trim().is_empty() {
                return Err(fault(file, index, NO_MARK.into()));
            }
            Ok(marked)
        };
        let lines = lines.iter().enumerate().map(parse).collect::<Result<_>>()?;
        Ok(Self { lines, file })
    }
}

fn fault(file: Option<&Path>, index: usize, advice: Message) -> Error {
    let number = index as u64 + 1;
    match file {
        Some(path) => Error::at_line(path, number, advice),
        None => Error::invalid(format!("sentence {number}: {advice}")),
    }
}

impl Encoder {
    /// Passes a row for each line to `put`, in order and many at a time. A blank line gives zeros,
    /// so that rows never shift against lines.
    pub fn embed_marked(
        &self,
        MarkedLines { lines, file }: &MarkedLines,
        job: &Job,
        mut put: impl FnMut(&[f32]) -> Result<()>,
    ) -> Result<()> {
        let has_empty_mark = |line: &Marked| {
            let mut spans = line.spans.iter();
            spans.any(|span| !self.has_tokens(&line.text[span.clone()]))
        };
        if let Some(index) = lines.par_iter().position_first(has_empty_mark) {
            return Err(fault(*file, index, empty_mark()));
        }
        let stage = job.stage("Encoding sentences", Steps::Items(lines.len() as u64));
        for batch in lines.chunks(BATCH) {
            let passages = batch.iter().map(|line| Passage {
                text: &line.text,
                spans: line.spans.clone(),
            });
            let passages: Vec<_> = passages.collect();
            put(&self.embed_or_zeros(&passages, self.context_layers(), &stage)?)?;
        }
        Ok(())
    }
}
