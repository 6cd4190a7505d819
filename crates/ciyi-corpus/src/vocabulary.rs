//! A corpus as one model sees it.

use std::borrow::Cow;

use ciyi_text::{Segmenter, Unit, normalize, pinyin};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::Corpus;

/// The tokens of one unit that a corpus has often enough, most frequent first.
pub struct Vocabulary {
    /// The tokens, by id.
    pub words: Vec<String>,
    /// How often each occurs.
    pub counts: Vec<u64>,
    /// For pinyin tokens, the most frequent words that each stands for, with spaces between them.
    pub stands_for: Vec<String>,
    /// How many tokens each form has, and where they are in `ids`. A single token, as most
    /// forms have, stands in the place of its offset, which saves a cache miss.
    forms: Vec<(u32, u32)>,
    ids: Vec<u32>,
}

impl Vocabulary {
    /// Counts the tokens of `unit`, and keeps those that occur at least `min_count` times.
    pub fn new(corpus: &Corpus, unit: Unit, min_count: u64) -> Self {
        let characters = Segmenter::new(&[], true);
        let simplified = !corpus.info().keep_script && !corpus.info().pretokenized;
        // A word's tokens, separated by spaces, which no token holds.
        let spell = |word| match (corpus.words.get(word), unit) {
            (word, Unit::Word) => Cow::Borrowed(word),
            (word, Unit::Char) => characters.segment(word, unit).join(" ").into(),
            (word, Unit::Pinyin) if simplified => pinyin::spell(word).into(),
            (word, Unit::Pinyin) => pinyin::spell(&normalize(word)).into(),
        };
        let spelt: Vec<Cow<str>> = (0..corpus.words.len()).into_par_iter().map(spell).collect();
        let tokens = |word: usize| spelt[word].split_ascii_whitespace();

        let mut totals = HashMap::<&str, u64>::default();
        for (word, count) in corpus.counts.iter().enumerate() {
            tokens(word).for_each(|token| *totals.entry(token).or_default() += count);
        }
        let mut kept: Vec<_> = totals
            .into_iter()
            .filter(|&(_, n)| n >= min_count)
            .collect();
        kept.par_sort_unstable_by_key(|&(token, count)| (std::cmp::Reverse(count), token));

        let id_of: HashMap<&str, u32> = kept.iter().map(|&(token, _)| token).zip(0..).collect();
        let (mut forms, mut ids) = (Vec::new(), Vec::new());
        for word in 0..spelt.len() {
            let start = ids.len();
            ids.extend(tokens(word).filter_map(|token| id_of.get(token)));
            let len = (ids.len() - start) as u32;
            forms.push((len, ids.pop_if(|_| len == 1).unwrap_or(start as u32)));
        }
        let mut vocabulary = Self {
            stands_for: Vec::new(),
            words: kept.iter().map(|&(token, _)| token.into()).collect(),
            counts: kept.iter().map(|&(_, count)| count).collect(),
            forms,
            ids,
        };
        if unit == Unit::Pinyin {
            vocabulary.stands_for = vocabulary.words_of_tokens(corpus);
        }
        // So far the table has had a row for each word.
        vocabulary.forms = corpus
            .word_of
            .iter()
            .map(|&word| vocabulary.forms[word as usize])
            .collect();
        vocabulary
    }

    fn words_of_tokens(&self, corpus: &Corpus) -> Vec<String> {
        /// As many as fit in a row of a table.
        const SHOWN: usize = 6;
        let mut counts = HashMap::<(u32, &str), u64>::default();
        for (row, (word, count)) in (0..).zip(corpus.words()) {
            for &id in self
                .ids(row)
                .iter()
                .filter(|&&id| self.words[id as usize] != word)
            {
                *counts.entry((id, word)).or_default() += count;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts
            .par_sort_unstable_by_key(|&((id, word), count)| (id, std::cmp::Reverse(count), word));
        let mut lists = vec![String::new(); self.words.len()];
        for token in counts.chunk_by(|a, b| a.0.0 == b.0.0) {
            let words: Vec<_> = token.iter().take(SHOWN).map(|entry| entry.0.1).collect();
            lists[token[0].0.0 as usize] = words.join(" ");
        }
        lists
    }

    /// The ids of the tokens that a form stands for, less the rare ones.
    #[inline]
    pub fn ids(&self, form: u32) -> &[u32] {
        match &self.forms[form as usize] {
            (1, id) => std::slice::from_ref(id),
            &(len, start) => &self.ids[start as usize..][..len as usize],
        }
    }
}
