//! Storing tokens as chunks, from many threads at once.

use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, MutexGuard};

use ciyi_base::{Generation, IoContext, Result, TensorWriter};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::{Chunk, Counts, FILTERS, INDEX, TOKENS, encode_chunk};
use crate::filter;
use crate::forms::{Forms, ThreadForms};

/// Training takes chunks in random order and lowers its rate between them, so they are short;
/// at this length reading one still costs under a hundredth of training on it.
const CHUNK_TOKENS: usize = 2048;
const UNPOISONED: &str = "no thread panicked";

/// A block's file and its number in that file, by which chunks are put back in order.
pub(crate) type Place = (usize, usize);

pub(crate) struct Writer<'a> {
    generation: &'a Generation,
    forms: Forms,
    thread_forms: Vec<Mutex<ThreadForms>>,
    stored: Mutex<Stored>,
}

struct Stored {
    /// The tokens and the filters, and how long each is.
    files: [(File, u64); 2],
    chunks: Vec<(Place, Chunk)>,
    counts: Counts,
}

/// One thread's tokens on their way to the disk.
pub(crate) struct Stream<'a> {
    writer: &'a Writer<'a>,
    own: MutexGuard<'a, ThreadForms>,
    /// Each form and its word's hash, with `None` after each paragraph.
    tokens: Vec<Option<(u32, u64)>>,
}

/// The files take their names at the end, since a corpus may be read while it is written again.
fn partial(name: &str) -> String {
    format!("{name}.partial")
}

impl<'a> Writer<'a> {
    pub fn new(generation: &'a Generation) -> Result<Self> {
        let [tokens, filters] = [TOKENS, FILTERS].map(|name| {
            let path = generation.path(&partial(name));
            File::create(&path).at(&path)
        });
        let files = [(tokens?, 0), (filters?, 0)];
        Ok(Self {
            generation,
            forms: Forms::default(),
            thread_forms: (0..rayon::current_num_threads())
                .map(|_| Mutex::default())
                .collect(),
            stored: Mutex::new(Stored {
                files,
                chunks: Vec::new(),
                counts: Counts::default(),
            }),
        })
    }

    pub fn stream(&self) -> Stream<'_> {
        let own = &self.thread_forms[rayon::current_thread_index().unwrap_or(0)];
        Stream {
            writer: self,
            own: own.lock().expect(UNPOISONED),
            tokens: Vec::new(),
        }
    }

    /// Writes the index, and returns the sum of the streams' counts.
    pub fn finish(self, learned: &[String]) -> Result<Counts> {
        let Self {
            generation,
            forms,
            thread_forms,
            stored,
        } = self;
        thread_forms
            .par_iter()
            .for_each(|own| forms.take_counts(&mut own.lock().expect(UNPOISONED)));
        let Stored {
            mut chunks, counts, ..
        } = stored.into_inner().expect(UNPOISONED);
        chunks.sort_by_key(|(place, _)| *place);
        let chunks: Vec<Chunk> = chunks.into_iter().map(|(_, chunk)| chunk).collect();
        let chunks: &[u64] = bytemuck::cast_slice(&chunks);

        let forms = forms.into_vec();
        let mut sorted: Vec<_> = forms.iter().map(|form| (form.word(), form)).collect();
        sorted.par_sort_unstable_by_key(|(word, _)| *word);
        let (mut words, mut totals, mut word_of) =
            (Vec::new(), Vec::<u64>::new(), vec![0; forms.len()]);
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            same.iter()
                .for_each(|(_, form)| word_of[form.id as usize] = words.len() as u32);
            totals.push(same.iter().map(|(_, form)| form.count).sum());
            words.push(same[0].0);
        }
        TensorWriter::default()
            .add("chunks", &[chunks.len()], chunks)
            .add("word_of", &[forms.len()], &word_of)
            .add("counts", &[words.len()], &totals)
            .add_strings("written", forms.iter().map(|form| &form.written))
            .add_strings("words", words)
            .add_strings("learned", learned)
            .write(&generation.path(INDEX))?;
        for name in [TOKENS, FILTERS] {
            let path = generation.path(name);
            std::fs::rename(generation.path(&partial(name)), &path).at(&path)?;
        }
        Ok(counts)
    }
}

impl Stream<'_> {
    /// Adds a token: as it was written, with any space after it, and as its normalised word.
    #[inline]
    pub fn push(&mut self, written: &str, word: &str) {
        let hash = xxh3_64(word.as_bytes());
        self.tokens.push(Some((
            self.writer.forms.add(&mut self.own, written, word, hash),
            hash,
        )));
    }

    pub fn end_paragraph(&mut self) {
        self.tokens.push(None);
    }

    /// Stores the tokens, and adds their number and checksum to `counts`.
    pub fn store(self, place: Place, mut counts: Counts) -> Result<()> {
        let (mut bytes, mut filters, mut chunks) = (Vec::new(), Vec::new(), Vec::new());
        let mut rest = &self.tokens[..];
        while !rest.is_empty() {
            let mut later = rest.iter().skip(CHUNK_TOKENS).take(4 * CHUNK_TOKENS);
            let end = later
                .position(Option::is_none)
                .map_or(5 * CHUNK_TOKENS, |i| CHUNK_TOKENS + i + 1);
            let tokens = rest.split_off(..end.min(rest.len())).unwrap_or_default();
            let mut chunk = encode_chunk(
                tokens.iter().map(|token| token.map(|(form, _)| form)),
                &mut bytes,
            );
            let mut cells = vec![0u64; filter::cells(chunk.tokens)];
            for &(_, hash) in tokens.iter().flatten() {
                let (cell, bits) = filter::probe(hash, cells.len());
                cells[cell] |= bits;
                counts.words_checksum = counts.words_checksum.wrapping_add(hash);
            }
            chunk.filter_offset = filters.len() as u64;
            chunk.filter_checksum = xxh3_64(bytemuck::cast_slice(&cells));
            filters.extend_from_slice(bytemuck::cast_slice(&cells));
            counts.tokens += chunk.tokens;
            chunks.push(chunk);
        }
        let stored = &mut *self.writer.stored.lock().expect(UNPOISONED);
        for mut chunk in chunks {
            chunk.offset += stored.files[0].1;
            chunk.filter_offset += stored.files[1].1;
            stored.chunks.push((place, chunk));
        }
        for ((file, length), (name, bytes)) in stored
            .files
            .iter_mut()
            .zip([(TOKENS, bytes), (FILTERS, filters)])
        {
            file.write_all(&bytes)
                .at(&self.writer.generation.path(name))?;
            *length += bytes.len() as u64;
        }
        stored.counts += counts;
        Ok(())
    }
}
