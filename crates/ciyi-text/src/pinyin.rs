//! Readings: syllables with tone digits 1 to 5, and `v` for ü.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;
use pinyin::ToPinyin;
use pinyin_phrases::Converter;
use unicode_normalization::UnicodeNormalization;

use crate::is_han;

/// Enough for nearly every token of running text, in a few megabytes for each thread.
const REMEMBERED_WORDS: usize = 100_000;

/// One syllable for each Han character of a Simplified word. A character with no known reading
/// stands for itself.
pub fn syllables(word: &str) -> Arc<[String]> {
    thread_local! {
        static REMEMBERED: RefCell<HashMap<Box<str>, Arc<[String]>>> = RefCell::default();
    }
    REMEMBERED.with_borrow_mut(|remembered| {
        if let Some(syllables) = remembered.get(word) {
            return syllables.clone();
        }
        if remembered.len() == REMEMBERED_WORDS {
            remembered.clear();
        }
        let syllables = Arc::<[String]>::from(look_up(word));
        remembered.insert(word.into(), syllables.clone());
        syllables
    })
}

fn look_up(word: &str) -> Vec<String> {
    let mut syllables = Vec::new();
    for run in word.split(|c| !is_han(c)) {
        // The phrase table takes most of a second to load, which one character does not need.
        if run.chars().nth(1).is_none() {
            syllables.extend(run.chars().map(alone));
            continue;
        }
        for phrase in Converter::new(run).raw_words().convert() {
            let marked: Vec<_> = phrase.pinyin.split(' ').collect();
            if marked.len() > 1 && marked.len() == phrase.text.chars().count() {
                syllables.extend(phrase.text.chars().zip(marked).map(in_phrase));
            } else {
                syllables.extend(phrase.text.chars().map(alone));
            }
        }
    }
    syllables
}

/// A Simplified word as a token of the pinyin model: its syllables joined, and whatever is not
/// a Han character left in place.
pub fn spell(word: &str) -> String {
    let (syllables, mut spelt) = (syllables(word), String::new());
    let mut syllables = syllables.iter();
    for c in word.chars() {
        match is_han(c).then(|| syllables.next()).flatten() {
            Some(syllable) => spelt.push_str(syllable),
            None => spelt.push(c),
        }
    }
    spelt
}

fn alone(c: char) -> String {
    c.to_pinyin()
        .map_or_else(|| c.into(), |reading| with_digit(reading.with_tone()))
}

/// The phrase table writes the tone sandhi of 一 and 不, which dictionaries do not.
fn in_phrase((c, marked): (char, &str)) -> String {
    match (c, marked) {
        ('一', _) => "yi1".into(),
        ('不', "bú") => "bu4".into(),
        _ => with_digit(marked),
    }
}

const TONE_MARKS: [char; 4] = ['\u{304}', '\u{301}', '\u{30C}', '\u{300}'];

/// `lǜ` becomes `lv4`.
fn with_digit(marked: &str) -> String {
    let letters: String = marked.nfd().collect();
    let tone = TONE_MARKS
        .iter()
        .position(|&mark| letters.contains(mark))
        .unwrap_or(4);
    let mut syllable = letters.replace("u\u{308}", "v");
    syllable.retain(|c| c.is_ascii());
    syllable.push(char::from(b'1' + tone as u8));
    syllable
}
