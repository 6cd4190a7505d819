//! The words that the segmenter knows: jieba's, and the user's.

use std::str::FromStr;
use std::sync::LazyLock;

use jieba_rs::Jieba;
use rayon::prelude::*;

use crate::is_han;

pub(crate) static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// The sum of the frequencies in jieba's dictionary, which it does not expose.
const TOTAL_FREQUENCY: f64 = 60e6;

/// What jieba's dictionary takes a word for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A common noun.
    Noun,
    /// A verb or an adjective.
    Verb,
    /// A set phrase.
    Idiom,
    /// The name of a person, a place or an organisation.
    Name,
    /// A number or a measure.
    Number,
    /// Anything else.
    Other,
}

/// The kind of a Simplified word, if jieba's dictionary has it.
pub fn kind(word: &str) -> Option<Kind> {
    let tags = JIEBA.has_word(word).then(|| JIEBA.tag(word, false))?;
    Some(match tags[0].tag {
        // The dictionary itself reads it as several words.
        _ if tags.len() > 1 => Kind::Other,
        "nr" | "nrt" | "nrfg" | "ns" | "nt" | "nz" => Kind::Name,
        "i" => Kind::Idiom,
        "m" | "mq" | "q" => Kind::Number,
        tag if tag.starts_with(['n', 's', 't']) => Kind::Noun,
        tag if tag.starts_with(['v', 'a']) => Kind::Verb,
        _ => Kind::Other,
    })
}

pub(crate) fn frequency(word: &str) -> Option<usize> {
    JIEBA.has_word(word).then(|| JIEBA.suggest_freq(word))
}

/// How likely the text is as a string of dictionary words.
pub(crate) fn log_likelihood(text: &str) -> f64 {
    let log_probability = |word| (JIEBA.suggest_freq(word) as f64 / TOTAL_FREQUENCY).ln();
    JIEBA
        .cut(text, false)
        .iter()
        .map(|token| log_probability(token.word))
        .sum()
}

/// Whether, in the likeliest cut, a word of two or more characters covers the character at `index`.
pub(crate) fn has_word_at(text: &str, index: usize) -> bool {
    let words = JIEBA.cut(text, false);
    words
        .iter()
        .any(|word| word.end - word.start > 1 && (word.start..word.end).contains(&index))
}

/// Up to `n` Han characters from the start of `text`.
pub(crate) fn first(text: &str, n: usize) -> &str {
    let run = text.chars().take(n).take_while(|&c| is_han(c));
    &text[..run.map(char::len_utf8).sum()]
}

/// Up to `n` Han characters from the end of `text`.
pub(crate) fn last(text: &str, n: usize) -> &str {
    let run = text.chars().rev().take(n).take_while(|&c| is_han(c));
    &text[text.len() - run.map(char::len_utf8).sum::<usize>()..]
}

/// A line of a user dictionary in jieba's format: a word, then perhaps a frequency and a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserWord {
    /// The word, in either script.
    pub word: String,
    /// Its frequency among some 60 million words. If absent, just enough to keep it whole.
    pub frequency: Option<usize>,
}

impl FromStr for UserWord {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let fields: Vec<_> = line.split_whitespace().collect();
        let is_tag = |field: &str| field.bytes().all(|byte| byte.is_ascii_lowercase());
        let (word, frequency) = match fields[..] {
            [word] => (word, None),
            [word, tag] if is_tag(tag) => (word, None),
            [word, frequency] | [word, frequency, _] => (word, Some(frequency.parse())),
            _ => ("", None),
        };
        match frequency.transpose() {
            Ok(frequency) if !word.is_empty() => Ok(Self {
                word: word.into(),
                frequency,
            }),
            _ => Err(
                "write one word on each line, without spaces, then perhaps a frequency and a tag",
            ),
        }
    }
}

/// The `n` most frequent words of jieba's dictionary that are made of common characters.
///
/// The dictionary can be asked about a word but not listed, so this asks about every pair of
/// characters, and then about longer words built from the frequent shorter ones.
pub fn common_words(n: usize) -> Vec<String> {
    // The first level of GB 2312: the 3,755 characters of everyday text.
    let codes = (0xB0..=0xD7).flat_map(|row| (0xA1..=0xFE).flat_map(move |cell| [row, cell]));
    let codes: Vec<u8> = codes.collect();
    let (characters, ..) = encoding_rs::GBK.decode(&codes);
    let ones = by_frequency(
        characters
            .chars()
            .filter(|&c| is_han(c))
            .map(String::from)
            .collect(),
    );
    let twos = join(&ones, &ones);
    let stems = &twos[..n.min(twos.len())];
    let (threes, prefixed) = (join(&twos, &ones[..n / 40]), join(&ones[..n / 20], stems));
    let suffixed = join(stems, &ones);
    let fours = join(&twos[..n / 4], &twos[..n / 4]);
    let mut words = by_frequency([ones, twos, threes, prefixed, suffixed, fours].concat());
    words.dedup();
    words.truncate(n);
    words
}

fn join(left: &[String], right: &[String]) -> Vec<String> {
    let words = left.par_iter().flat_map_iter(|left| {
        let mut word = left.clone();
        right.iter().filter_map(move |right| {
            word.truncate(left.len());
            word.push_str(right);
            JIEBA.has_word(&word).then(|| word.clone())
        })
    });
    by_frequency(words.collect())
}

fn by_frequency(mut words: Vec<String>) -> Vec<String> {
    words
        .par_sort_by_cached_key(|word| (std::cmp::Reverse(JIEBA.suggest_freq(word)), word.clone()));
    words
}
