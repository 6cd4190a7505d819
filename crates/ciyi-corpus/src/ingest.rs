//! Reading, deduplicating, segmenting and storing a corpus, on every thread.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ciyi_base::{
    Block, Error, Generation, IoContext, Job, ReadOptions, Result, Stage, Steps, TensorWriter,
};
use ciyi_text::{Segmenter, Tokens, Unit, UserWord};
use dashmap::DashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::{Chunk, CorpusInfo, Counts, INDEX, TOKENS, encode_chunk};
use crate::forms::{Form, Forms, ThreadForms};
use crate::source::{self, Source};

/// Training takes chunks in random order and lowers its rate between them, so they are short;
/// at this length reading one still costs under a hundredth of training on it.
const CHUNK_TOKENS: usize = 2048;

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
    let path = generation.path(TOKENS);
    let ingest = Ingest {
        options,
        segmenter: Segmenter::new(&options.user_words, options.keep_script),
        seen: DashSet::default(),
        forms: Forms::default(),
        thread_forms: (0..rayon::current_num_threads())
            .map(|_| Mutex::default())
            .collect(),
        stored: Mutex::new(Stored {
            file: File::create(&path).at(&path)?,
            bytes: 0,
            chunks: Vec::new(),
            counts: Counts::default(),
        }),
        failed: AtomicBool::new(false),
        stage: job.stage(
            "Reading the corpus",
            bytes.map_or(Steps::Unknown, Steps::Bytes),
        ),
        path,
    };
    let numbered = files.par_iter().enumerate().with_max_len(1);
    numbered.try_for_each(|(number, path)| ingest.file(number, path))?;

    let Ingest {
        stored,
        forms,
        thread_forms,
        ..
    } = ingest;
    thread_forms
        .par_iter()
        .for_each(|own| forms.take_counts(&mut own.lock().expect("no thread panicked")));
    let Stored {
        mut chunks, counts, ..
    } = stored.into_inner().expect("no thread panicked");
    if counts.tokens == 0 {
        let names: Vec<_> = paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        return Err(Error::Invalid(format!(
            "there is no text in {}; give `ciyi train` files of Chinese text, or run `ciyi fetch wikipedia`",
            names.join(", ")
        )));
    }
    chunks.sort_by_key(|(place, _)| *place);
    let chunks: Vec<Chunk> = chunks.into_iter().map(|(_, chunk)| chunk).collect();
    let forms = forms.into_vec();
    let form_counts: Vec<_> = forms.iter().map(|form| form.count).collect();
    TensorWriter::default()
        .add::<u64>("chunks", &[chunks.len(), 4], bytemuck::cast_slice(&chunks))
        .add("counts", &[forms.len()], &form_counts)
        .add_strings("written", forms.iter().map(|form| &form.written))
        .add_strings("words", forms.iter().map(Form::word))
        .write(&generation.path(INDEX))?;
    let absolute = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    Ok(CorpusInfo {
        sources: paths
            .iter()
            .map(|path| absolute(path).display().to_string())
            .collect(),
        pretokenized: options.pretokenized,
        keep_script: options.keep_script,
        counts,
    })
}

/// A block's file and its number in that file, by which chunks are put back in order.
type Place = (usize, usize);

struct Stored {
    file: File,
    bytes: u64,
    chunks: Vec<(Place, Chunk)>,
    counts: Counts,
}

struct Ingest<'a> {
    options: &'a CorpusOptions,
    segmenter: Segmenter,
    seen: DashSet<u64, foldhash::fast::RandomState>,
    forms: Forms,
    thread_forms: Vec<Mutex<ThreadForms>>,
    path: PathBuf,
    stored: Mutex<Stored>,
    failed: AtomicBool,
    stage: Stage,
}

impl Ingest<'_> {
    /// Threads that have no file of their own help with this one, a block at a time.
    fn file(&self, number: usize, path: &Path) -> Result<()> {
        let source = Mutex::new((Source::open(path, self.options.read)?, 0));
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
        let (mut tokens, mut stream) = Default::default();
        let forms = &self.thread_forms[rayon::current_thread_index().unwrap_or(0)];
        let mut forms = forms.lock().expect("no thread panicked");
        let paragraphs = block.text.lines().map(str::trim).enumerate();
        for (index, paragraph) in paragraphs.filter(|(_, p)| !p.is_empty()) {
            let hash = xxh3_64(paragraph.as_bytes());
            let rest_of_line = index == 0 && block.continues_line;
            let whole = !rest_of_line && paragraph.len() <= MAX_DUPLICATE_BYTES;
            if !self.options.keep_duplicates && whole && !self.seen.insert(hash) {
                counts.duplicates += 1;
                continue;
            }
            counts.tokens += self.paragraph(paragraph, &mut tokens, &mut forms, &mut stream);
            counts.paragraphs += 1;
            counts.characters += paragraph.chars().count() as u64;
            counts.checksum = counts.checksum.wrapping_add(hash);
        }

        let (mut bytes, mut chunks, mut rest) = (Vec::new(), Vec::new(), &stream[..]);
        while !rest.is_empty() {
            let mut later = rest.iter().skip(CHUNK_TOKENS).take(4 * CHUNK_TOKENS);
            let end = later
                .position(Option::is_none)
                .map_or(5 * CHUNK_TOKENS, |i| CHUNK_TOKENS + i + 1);
            let chunk = rest.split_off(..end.min(rest.len())).unwrap_or_default();
            chunks.push(encode_chunk(chunk, &mut bytes));
        }

        let stored = &mut *self.stored.lock().expect("no thread panicked");
        stored.file.write_all(&bytes).at(&self.path)?;
        for mut chunk in chunks {
            chunk.offset += stored.bytes;
            stored.chunks.push((place, chunk));
        }
        stored.bytes += bytes.len() as u64;
        stored.counts += counts;
        Ok(())
    }

    /// Appends a paragraph's forms and then `None` to `stream`. Returns how many tokens it has.
    fn paragraph(
        &self,
        text: &str,
        tokens: &mut Tokens,
        own: &mut ThreadForms,
        stream: &mut Vec<Option<u32>>,
    ) -> u64 {
        let before = stream.len();
        if self.options.pretokenized {
            stream.extend(
                text.split_whitespace()
                    .map(|word| Some(self.forms.add(own, word, word))),
            );
        } else {
            self.segmenter.split(text, Unit::Word, tokens);
            let mut tokens = tokens.iter().peekable();
            while let Some(token) = tokens.next() {
                let end = tokens.peek().map_or(text.len(), |next| next.source.start);
                stream.push(Some(self.forms.add(
                    own,
                    &text[token.source.start..end],
                    token.text,
                )));
            }
        }
        stream.push(None);
        (stream.len() - before - 1) as u64
    }
}
