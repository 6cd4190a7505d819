//! Boundaries that jieba leaves out.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::dictionary::{JIEBA, Kind, frequency, kind};

const FUNCTION_WORDS: &str = "我你您他她它这该此其各每某的了着吗呢啊是在与及或而但并则也就又还却已很较最被把将对从给让以为因等个";
const NUMERALS: &str = "一二三四五六七八九十百千万亿两几";
const CLASSIFIERS: &str = "个种位名条座件次年天部项家场届张只支批所首间颗份篇本台辆岁";

const FUNCTION_WORD: u8 = 1;
const NUMERAL: u8 = 1 << 1;
const CLASSIFIER: u8 = 1 << 2;

/// For each character of three bytes, by [`slot`], a bit for each of those lists that it is in.
static LISTS: [u8; 1 << 16] = {
    let all = [FUNCTION_WORDS, NUMERALS, CLASSIFIERS];
    let bits = [FUNCTION_WORD, NUMERAL, CLASSIFIER];
    let mut lists = [0; 1 << 16];
    let mut list = 0;
    while list < all.len() {
        let mut rest = all[list].as_bytes();
        while let Some((&bytes, later)) = rest.split_first_chunk() {
            lists[slot(bytes)] |= bits[list];
            rest = later;
        }
        list += 1;
    }
    lists
};

/// The code point of three bytes of UTF-8.
const fn slot([a, b, c]: [u8; 3]) -> usize {
    (a as usize & 0xF) << 12 | (b as usize & 0x3F) << 6 | c as usize & 0x3F
}

fn is_in(list: u8, c: char) -> bool {
    LISTS.get(c as usize).is_some_and(|lists| lists & list != 0)
}

/// Whether [`boundary`] could cut a word. Few can, and this finds those without a branch.
#[inline]
pub(crate) fn may_be_several(word: &[u8]) -> bool {
    let [first, last] = [word.first_chunk(), word.last_chunk()]
        .map(|bytes| bytes.map_or(0, |&bytes| LISTS[slot(bytes)]));
    let has_function_word = (first | last) & FUNCTION_WORD != 0;
    let is_count = (first & NUMERAL != 0) & (last & CLASSIFIER != 0);
    let has_two_characters = word.len() > 3;
    let may_be_phrase = word.len() >= 12;
    (has_two_characters & (has_function_word | is_count)) | may_be_phrase
}

/// Where to cut one of jieba's words, if it is several.
pub(crate) fn boundary(word: &str) -> Option<usize> {
    let mut chars = word.chars();
    let (first, last) = (chars.next()?, chars.next_back()?);
    let before_last = word.len() - last.len_utf8();
    // 三个 is a number and its classifier, as 3个 is.
    if is_numeral(first) && is_classifier(last) && chars.clone().all(is_numeral) {
        return Some(before_last);
    }
    // jieba guesses unknown words from the odds of their characters, and so glues function words
    // to their neighbours (我用, 他是).
    if (is_function_word(first) || is_function_word(last)) && !JIEBA.has_word(word) {
        return Some(if is_function_word(first) {
            first.len_utf8()
        } else {
            before_last
        });
    }
    chars.nth(1).and_then(|_| in_phrase(word))
}

/// jieba's dictionary has many phrases, such as 经济发展. They are far rarer than their two words,
/// and are neither idioms nor names.
fn in_phrase(word: &str) -> Option<usize> {
    thread_local! {
        /// Bounded by the dictionary, since no other word is remembered.
        static CUTS: RefCell<HashMap<Box<str>, Option<usize>>> = RefCell::default();
    }
    CUTS.with_borrow_mut(|cuts| {
        if let Some(&cut) = cuts.get(word) {
            return cut;
        }
        let least = 10 * frequency(word)?.max(10);
        let is_common = |part| frequency(part).is_some_and(|n| n >= least);
        let places = word
            .char_indices()
            .map(|(at, _)| at)
            .take(word.chars().count() - 1);
        let cut = places
            .skip(2)
            .find(|&at| is_common(&word[..at]) && is_common(&word[at..]));
        let cut = cut.filter(|_| !matches!(kind(word), Some(Kind::Idiom | Kind::Name)));
        cuts.insert(word.into(), cut);
        cut
    })
}

/// Whether `c` is nearly always a word of its own, and seldom part of a name.
pub fn is_function_word(c: char) -> bool {
    is_in(FUNCTION_WORD, c)
}

/// Whether `c` is a Han numeral.
pub fn is_numeral(c: char) -> bool {
    is_in(NUMERAL, c)
}

fn is_classifier(c: char) -> bool {
    is_in(CLASSIFIER, c)
}
