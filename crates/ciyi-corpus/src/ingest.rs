//! Reading, deduplicating, segmenting and storing a corpus, on every thread.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ciyi_base::{Block, Error, Generation, Job, ReadOptions, Result, Stage, Steps};
use ciyi_text::{Segmenter, Tokens, Unit, UserWord};
use dashmap::DashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::{Corpus, CorpusInfo, Counts};
use crate::learn::learn_words;
use crate::source::{self, Source};
use crate::writer::{Place, Stream, Writer};

/// Anything longer may be a piece of a long line, and no part of a line is dropped.
const MAX_DUPLICATE_BYTES: usize = 100_000;

/// How raw text becomes a corpus.
#[derive(Clone, Debug, Default)]
pub struct CorpusOptions {
    /// How to read the files.
    pub read: ReadOptions,
    /// The text is already split at spaces, and its tokens are taken as they are.
    pub pretokenized: bool,
    /// Leave Traditional words Traditional.
    pub keep_script: bool,
    /// Keep paragraphs that repeat an earlier one.
    pub keep_duplicates: bool,
    /// Do not join the segmenter's tokens into the new words that the corpus shows.
    pub no_new_words: bool,
    /// Words to add to the segmenter's dictionary.
    pub user_words: Vec<UserWord>,
}

/// Reads files, folders or `-` into `generation`, and returns what to commit it with.
pub fn ingest(
    paths: &[PathBuf],
    options: &CorpusOptions,
    generation: &Generation,
    job: &Job,
) -> Result<CorpusInfo> {
    let (files, bytes) = source::list(paths)?;
    let ingest = Ingest {
        options,
        segmenter: Segmenter::new(&options.user_words, options.keep_script),
        seen: DashSet::default(),
        writer: Writer::new(generation)?,
        failed: AtomicBool::new(false),
        stage: job.stage(
            "Reading the corpus",
            bytes.map_or(Steps::Unknown, Steps::Bytes),
        ),
    };
    let numbered = files.par_iter().enumerate().with_max_len(1);
    numbered.try_for_each(|(number, path)| ingest.file(number, path))?;
    let counts = { ingest }.writer.finish(&[])?;
    if counts.tokens == 0 {
        let names: Vec<_> = paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        return Err(Error::invalid(format!(
            "there is no text in {}; give `ciyi train` files of Chinese text, or run `ciyi fetch wikipedia`",
            names.join(", ")
        )));
    }
    let absolute = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    let info = CorpusInfo {
        sources: paths
            .iter()
            .map(|path| absolute(path).display().to_string())
            .collect(),
        pretokenized: options.pretokenized,
        keep_script: options.keep_script,
        learned_words: 0,
        counts,
    };
    if options.pretokenized || options.no_new_words {
        return Ok(info);
    }
    learn_words(
        Corpus::open(generation, info)?,
        &options.user_words,
        generation,
        job,
    )
}

struct Ingest<'a> {
    options: &'a CorpusOptions,
    segmenter: Segmenter,
    seen: DashSet<u64, foldhash::fast::RandomState>,
    writer: Writer<'a>,
    failed: AtomicBool,
    stage: Stage,
}

impl Ingest<'_> {
    /// Threads that have no file of their own help with this one, a block at a time.
    fn file(&self, number: usize, path: &Path) -> Result<()> {
        let source = Mutex::new((
            Source::open(path, self.options.read, self.options.pretokenized)?,
            0,
        ));
        let next = || {
            let (source, blocks) = &mut *source.lock().expect("no thread panicked");
            *blocks += 1;
            source
                .next(path)
                .map(|block| block.map(|block| (*blocks, block)))
        };
        let work = || {
            while !self.failed.load(Ordering::Relaxed)
                && let Some((index, (mut block, is_json))) = next()?
            {
                if is_json {
                    source::texts_of_records(&mut block, path, self.options.read)?;
                }
                self.block((number, index), &block)?;
                self.stage.advance(block.file_bytes)?;
            }
            Ok(())
        };
        let helpers = (0..rayon::current_num_threads())
            .into_par_iter()
            .with_max_len(1);
        helpers.try_for_each(|_| work().inspect_err(|_| self.failed.store(true, Ordering::Relaxed)))
    }

    fn block(&self, place: Place, block: &Block) -> Result<()> {
        let mut counts = Counts {
            invalid_lines: block.invalid_lines,
            ..Counts::default()
        };
        let (mut tokens, mut stream) = (Tokens::default(), self.writer.stream());
        let paragraphs = block.text.lines().map(str::trim).enumerate();
        for (index, paragraph) in paragraphs.filter(|(_, p)| !p.is_empty()) {
            let hash = xxh3_64(paragraph.as_bytes());
            let rest_of_line = index == 0 && block.continues_line;
            let whole = !rest_of_line && paragraph.len() <= MAX_DUPLICATE_BYTES;
            if !self.options.keep_duplicates && whole && !self.seen.insert(hash) {
                counts.duplicates += 1;
                continue;
            }
            self.paragraph(paragraph, &mut tokens, &mut stream);
            counts.paragraphs += 1;
            counts.characters += paragraph.chars().count() as u64;
            counts.checksum = counts.checksum.wrapping_add(hash);
        }

        stream.store(place, counts)
    }

    fn paragraph(&self, text: &str, tokens: &mut Tokens, stream: &mut Stream) {
        if self.options.pretokenized {
            text.split_whitespace()
                .for_each(|word| stream.push(word, word));
        } else {
            self.segmenter.split(text, Unit::Word, tokens);
            let mut tokens = tokens.iter().peekable();
            while let Some(token) = tokens.next() {
                let end = tokens.peek().map_or(text.len(), |next| next.source.start);
                stream.push(&text[token.source.start..end], token.text);
            }
        }
        stream.end_paragraph();
    }
}
