//! A stored corpus: `tokens.bin` holds chunks of form ids, and the index says what they mean.

use std::fs::File;

use bytemuck::{Pod, Zeroable};
use ciyi_base::{Generation, IoContext, Result, Strings, Tensor};
use positioned_io::ReadAt;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The version of the stored format.
pub const FORMAT: u32 = 1;

pub(crate) const TOKENS: &str = "tokens.bin";
pub(crate) const FILTERS: &str = "filters.bin";
pub(crate) const INDEX: &str = "index.safetensors";

/// How much a corpus holds, duplicates aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Unicode scalar values.
    pub characters: u64,
    /// Word tokens.
    pub tokens: u64,
    /// Lines that have text.
    pub paragraphs: u64,
    /// Paragraphs dropped because they repeat another.
    pub duplicates: u64,
    /// Lines passed over because they could not be read.
    pub invalid_lines: u64,
    /// The same for any two corpora with the same paragraphs, in any order.
    pub checksum: u64,
    /// The same for any two with the same word tokens. It is 0 in a corpus of version 0.1.0.
    #[serde(default)]
    pub words_checksum: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.characters += other.characters;
        self.tokens += other.tokens;
        self.paragraphs += other.paragraphs;
        self.duplicates += other.duplicates;
        self.invalid_lines += other.invalid_lines;
        self.checksum = self.checksum.wrapping_add(other.checksum);
        self.words_checksum = self.words_checksum.wrapping_add(other.words_checksum);
    }
}

/// Where a corpus came from, and what it holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorpusInfo {
    /// The files and folders that it was read from.
    pub sources: Vec<String>,
    /// Whether its tokens are the user's own.
    pub pretokenized: bool,
    /// Whether Traditional words were left Traditional.
    pub keep_script: bool,
    /// How many words it taught the segmenter.
    pub learned_words: usize,
    /// How much it holds.
    #[serde(flatten)]
    pub counts: Counts,
}

/// A stretch of `tokens.bin`: LEB128 numbers, each a form id plus one, or 0 after a paragraph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Chunk {
    pub offset: u64,
    bytes: u64,
    pub tokens: u64,
    checksum: u64,
    /// Where its [`crate::filter`] is in `filters.bin`, and that one's checksum.
    pub filter_offset: u64,
    pub filter_checksum: u64,
}

pub(crate) fn encode_chunk(forms: impl Iterator<Item = Option<u32>>, out: &mut Vec<u8>) -> Chunk {
    let (start, mut tokens) = (out.len(), 0);
    for form in forms {
        tokens += u64::from(form.is_some());
        let mut number = form.map_or(0, |id| id + 1);
        while number >= 0x80 {
            out.push(number as u8 | 0x80);
            number >>= 7;
        }
        out.push(number as u8);
    }
    Chunk {
        offset: start as u64,
        bytes: (out.len() - start) as u64,
        tokens,
        checksum: xxh3_64(&out[start..]),
        ..Chunk::zeroed()
    }
}

/// A stored corpus. Its tokens stay on disk and are read a chunk at a time.
pub struct Corpus {
    info: CorpusInfo,
    pub(crate) generation: Generation,
    file: File,
    pub(crate) filters: memmap2::Mmap,
    chunks: Tensor<u64>,
    written: Strings,
    /// Each form's word.
    pub(crate) word_of: Tensor<u32>,
    /// The distinct normalised words, sorted, and how often each occurs.
    pub(crate) words: Strings,
    pub(crate) counts: Tensor<u64>,
    learned: Strings,
    pub(crate) filters_are_sound: std::sync::OnceLock<()>,
}

impl Corpus {
    /// Opens what [`crate::ingest`] wrote.
    pub fn open(generation: &Generation, info: CorpusInfo) -> Result<Self> {
        let (index, path) = (generation.tensors(INDEX)?, generation.path(TOKENS));
        Ok(Self {
            info,
            generation: generation.clone(),
            file: File::open(&path).at(&path)?,
            chunks: index.get("chunks")?,
            written: index.strings("written")?,
            word_of: index.get("word_of")?,
            filters_are_sound: Default::default(),
            learned: index.strings("learned")?,
            filters: ciyi_base::map_file(&generation.path(FILTERS))?,
            words: index.strings("words")?,
            counts: index.get("counts")?,
        })
    }

    /// Where it came from, and what it holds.
    pub fn info(&self) -> &CorpusInfo {
        &self.info
    }

    /// Each word and how often it occurs.
    pub fn words(&self) -> impl Iterator<Item = (&str, u64)> {
        self.words.iter().zip(self.counts.iter().copied())
    }

    /// The words that the segmenter's dictionary lacked and the corpus showed, most frequent first.
    pub fn learned_words(&self) -> impl Iterator<Item = &str> {
        self.learned.iter()
    }

    pub(crate) fn chunks(&self) -> &[Chunk] {
        bytemuck::cast_slice(&self.chunks)
    }

    /// How many tokens each chunk has.
    pub fn chunk_sizes(&self) -> impl ExactSizeIterator<Item = u64> {
        self.chunks().iter().map(|chunk| chunk.tokens)
    }

    /// Fills `forms` with a chunk's form ids, with `None` after each paragraph.
    pub fn read_chunk(&self, index: usize, forms: &mut Vec<Option<u32>>) -> Result<()> {
        let chunk = self.chunks()[index];
        let mut bytes = vec![0; chunk.bytes as usize];
        let read = self.file.read_exact_at(chunk.offset, &mut bytes);
        if read.is_err() || xxh3_64(&bytes) != chunk.checksum {
            return Err(self
                .generation
                .corrupt(TOKENS, "a chunk cannot be read back"));
        }
        // Without branches, since the lengths of the numbers cannot be predicted.
        forms.clear();
        forms.resize(bytes.len(), None);
        let (mut len, mut number, mut shift) = (0, 0u32, 0);
        for byte in bytes {
            number |= u32::from(byte & 0x7F) << shift;
            forms[len] = number.checked_sub(1);
            let more = u32::from(byte >> 7);
            len += 1 - more as usize;
            (number, shift) = (number * more, (shift + 7) * more);
        }
        forms.truncate(len);
        Ok(())
    }

    /// A form as it was written, with any space after it.
    pub fn written(&self, form: u32) -> &str {
        self.written.get(form as usize)
    }
}
