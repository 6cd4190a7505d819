//! A word in its sentences, and the words that keep it company.

use ciyi_base::{Error, Result, message};
use ciyi_text::{Marked, normalize, normalize_keeping_script, spellings};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::FILTERS;
use crate::{Corpus, filter};

/// The most characters of a sentence that are given on either side of the word.
const REACH: usize = 40;
/// Collocates stand within this many tokens of the word, in its sentence.
const SPAN: usize = 5;
/// Collocates are counted in at most this many chunks, some four million tokens, and in about this
/// many occurrences at most.
const COUNTED_CHUNKS: usize = 2000;
const COUNTED_OCCURRENCES: u64 = 20_000;
/// The collocates that a page lists.
const COLLOCATES: usize = 20;

/// One occurrence, in the corpus's own spelling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Line {
    /// Its sentence up to the word.
    pub left: String,
    /// The word.
    pub word: String,
    /// The rest of the sentence.
    pub right: String,
}

impl Line {
    /// The sentence with the word marked.
    pub fn marked(&self) -> Marked {
        let Self { left, word, right } = self;
        Marked {
            text: format!("{left}{word}{right}"),
            spans: std::iter::once(left.len()..left.len() + word.len()).collect(),
        }
    }
}

/// A word that occurs near another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Collocate {
    /// The word.
    pub word: String,
    /// How often the two occur together. For a very frequent word it is estimated from a sample.
    pub count: u64,
    /// Rychlý's logDice: 14 for words that occur only together, and 1 less for each halving.
    pub log_dice: f32,
}

/// One page of a word's occurrences.
#[derive(Clone, Debug, Serialize)]
pub struct Concordance {
    /// The word, as the corpus has it.
    pub word: String,
    /// How often it occurs.
    pub count: u64,
    /// The page's lines.
    pub lines: Vec<Line>,
    /// Its strongest collocates.
    pub collocates: Vec<Collocate>,
}

/// A page of `n` lines of a word, and its collocates. Pages count from 1, a varied sample first.
pub fn concordance(corpus: &Corpus, word: &str, page: usize, n: usize) -> Result<Concordance> {
    let skip = page.saturating_sub(1).saturating_mul(n);
    let found = corpus.require(word)?;
    Ok(Concordance {
        word: found.word().into(),
        count: found.count(),
        lines: found.lines(skip, n)?,
        collocates: found.collocates(COLLOCATES)?,
    })
}

/// The occurrences of one word.
pub struct Occurrences<'a> {
    corpus: &'a Corpus,
    word: u32,
    /// The chunks that may have it, shuffled.
    chunks: Vec<usize>,
}

/// A chunk that has the word, and how often.
struct Holder {
    chunk: usize,
    count: usize,
}

impl Corpus {
    /// Like [`Corpus::find`], where finding nothing is an error.
    pub fn require(&self, word: &str) -> Result<Occurrences<'_>> {
        self.find(word)?.ok_or_else(|| {
            Error::Missing(message!(
                "the corpus does not have the word \"{word}\"; see how it is cut with \
                 `ciyi segment`, and try a part of it",
                "语料库里没有“{word}”，可以试试它的一部分",
                "語料庫裡沒有「{word}」，可以試試它的一部分"
            ))
        })
    }

    /// Finds a word in either script and any case or width.
    pub fn find(&self, typed: &str) -> Result<Option<Occurrences<'_>>> {
        let typed = typed.trim();
        let keys = [typed.into(), normalize_keeping_script(typed)].into_iter();
        let later = std::iter::once_with(|| {
            [
                spellings(typed),
                vec![ciyi_text::to_traditional(&normalize(typed))],
            ]
            .concat()
        });
        let exact = |key: String| {
            Some(self.words.partition_point(&key))
                .filter(|&at| at < self.words.len() && self.words.get(at) == key)
        };
        let Some(word) = keys.chain(later.flatten()).find_map(exact) else {
            return Ok(None);
        };
        self.check_filters()?;
        let hash = xxh3_64(self.words.get(word).as_bytes());
        let may_have = |&chunk: &usize| {
            let cells = self.filter(chunk).as_chunks::<8>().0;
            let (cell, bits) = filter::probe(hash, cells.len());
            u64::from_ne_bytes(cells[cell]) & bits == bits
        };
        let mut chunks: Vec<_> = (0..self.chunks().len()).filter(may_have).collect();
        chunks.sort_by_cached_key(|&chunk| xxh3_64(&(hash ^ chunk as u64).to_le_bytes()));
        Ok(Some(Occurrences {
            corpus: self,
            word: word as u32,
            chunks,
        }))
    }

    fn filter(&self, chunk: usize) -> &[u8] {
        let chunk = self.chunks()[chunk];
        let start = chunk.filter_offset as usize;
        self.filters
            .get(start..start + 8 * filter::cells(chunk.tokens))
            .unwrap_or_default()
    }

    /// A damaged filter would lose lines without a word.
    fn check_filters(&self) -> Result<()> {
        if self.filters_are_sound.get().is_none() {
            let chunks = self.chunks().par_iter().enumerate();
            if !chunks.all(|(index, chunk)| xxh3_64(self.filter(index)) == chunk.filter_checksum) {
                return Err(self.generation.corrupt(FILTERS, "a checksum is wrong"));
            }
            let _ = self.filters_are_sound.set(());
        }
        Ok(())
    }
}

impl Occurrences<'_> {
    /// The word as the corpus has it, normalised.
    pub fn word(&self) -> &str {
        self.corpus.words.get(self.word as usize)
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.corpus.counts[self.word as usize]
    }

    fn word_of(&self, form: u32) -> u32 {
        self.corpus.word_of[form as usize]
    }

    /// A chunk's forms, and where the word is among them.
    fn read(&self, chunk: usize) -> Result<(Vec<Option<u32>>, Vec<usize>)> {
        let mut forms = Vec::new();
        self.corpus.read_chunk(chunk, &mut forms)?;
        let is_it = |&at: &usize| forms[at].is_some_and(|form| self.word_of(form) == self.word);
        let places = (0..forms.len()).filter(is_it).collect();
        Ok((forms, places))
    }

    /// The forms of the sentence at `at`, going outwards on each side.
    fn sides<'a>(
        &'a self,
        forms: &'a [Option<u32>],
        at: usize,
    ) -> (
        impl Iterator<Item = u32> + 'a,
        impl Iterator<Item = u32> + 'a,
    ) {
        let is_stop = |form: u32| {
            matches!(
                self.corpus.words.get(self.word_of(form) as usize),
                "。" | "!" | "?" | "！" | "？"
            )
        };
        let left = forms[..at]
            .iter()
            .rev()
            .map_while(move |form| form.filter(|&form| !is_stop(form)));
        let right = forms[at + 1..].iter().scan(false, move |ended, &form| {
            form.filter(|&form| !std::mem::replace(ended, is_stop(form)))
        });
        (left, right)
    }

    fn line(&self, forms: &[Option<u32>], at: usize) -> Line {
        let gap = if self.corpus.info().pretokenized {
            " "
        } else {
            ""
        };
        let written = |form| format!("{}{gap}", self.corpus.written(form));
        let within_reach = |side: &mut dyn Iterator<Item = u32>| -> Vec<String> {
            let mut length = 0;
            side.map(written)
                .take_while(|text| {
                    length += text.chars().count();
                    length <= REACH
                })
                .collect()
        };
        let (mut left, mut right) = self.sides(forms, at);
        let token = forms[at].map(written).unwrap_or_default();
        let (word, space) = token.split_at(token.trim_end().len());
        let left: String = within_reach(&mut left).into_iter().rev().collect();
        Line {
            // A closing mark after a full stop belongs to the sentence before.
            left: left
                .trim_start_matches(['”', '’', '」', '』', '）', ')'])
                .trim_start()
                .into(),
            word: word.into(),
            right: (space.to_owned() + &within_reach(&mut right).concat())
                .trim_end()
                .into(),
        }
    }

    /// Up to `n` lines after the first `skip`. Each stretch of the corpus gives its first line
    /// before any gives its second, so the first pages are a varied sample.
    pub fn lines(&self, skip: usize, n: usize) -> Result<Vec<Line>> {
        /// Chunks that are read at once: a page's worth.
        const BATCH: usize = 32;
        let holder = |&chunk: &usize| {
            let (_, places) = self.read(chunk)?;
            let count = places.len();
            Ok(Holder { chunk, count })
        };
        let mut holders = Vec::new();
        for batch in self.chunks.chunks(BATCH) {
            let read: Vec<_> = batch.par_iter().map(holder).collect::<Result<_>>()?;
            holders.extend(read.into_iter().filter(|holder| holder.count > 0));
            if holders.len() >= skip.saturating_add(n) {
                break;
            }
        }
        let rounds = 0..holders.iter().map(|holder| holder.count).max().unwrap_or(0);
        let order = rounds.flat_map(|round| {
            let left = holders.iter().filter(move |holder| round < holder.count);
            left.map(move |holder| (holder.chunk, round))
        });
        let line = |(chunk, round): (usize, usize)| {
            let (forms, places) = self.read(chunk)?;
            Ok(self.line(&forms, places[round]))
        };
        order.skip(skip).take(n).map(line).collect()
    }

    /// The `n` strongest collocates. Punctuation and numbers are left out.
    pub fn collocates(&self, n: usize) -> Result<Vec<Collocate>> {
        let company = |&chunk: &usize| {
            let (forms, places) = self.read(chunk)?;
            let mut words = Vec::new();
            for &at in &places {
                let (left, right) = self.sides(&forms, at);
                let mut near: Vec<_> = left
                    .take(SPAN)
                    .chain(right.take(SPAN))
                    .map(|form| self.word_of(form))
                    .collect();
                near.sort_unstable();
                near.dedup();
                words.append(&mut near);
            }
            Ok((places.len(), words))
        };
        let enough =
            (COUNTED_OCCURRENCES * self.chunks.len() as u64).div_ceil(self.count()) as usize;
        let counted = &self.chunks[..self.chunks.len().min(COUNTED_CHUNKS).min(enough)];
        let by_chunk: Vec<_> = counted.par_iter().map(company).collect::<Result<_>>()?;
        let mut seen = 0;
        let mut counts = HashMap::<u32, u32>::default();
        for (occurrences, words) in by_chunk {
            seen += occurrences;
            for word in words {
                *counts.entry(word).or_default() += 1;
            }
        }
        let scale = self.count() as f32 / seen as f32;
        let text = |word: u32| self.corpus.words.get(word as usize);
        let is_word = |word: u32| word != self.word && text(word).contains(char::is_alphabetic);
        let collocate = |(word, count): (u32, u32)| {
            let together = count as f32 * scale;
            let apart = self.count() + self.corpus.counts[word as usize];
            Collocate {
                word: text(word).into(),
                count: together.round() as u64,
                log_dice: 14.0 + (2.0 * together / apart as f32).min(1.0).log2(),
            }
        };
        // One meeting is chance.
        let mut all: Vec<_> = counts
            .into_iter()
            .filter(|&(word, count)| count > 1 && is_word(word))
            .map(collocate)
            .collect();
        all.sort_unstable_by(|a, b| {
            b.log_dice
                .total_cmp(&a.log_dice)
                .then_with(|| a.word.cmp(&b.word))
        });
        all.truncate(n);
        Ok(all)
    }
}
