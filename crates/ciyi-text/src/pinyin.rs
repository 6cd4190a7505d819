//! Readings: syllables with tone digits 1 to 5, and `v` for ü.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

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

/// Characters that Simplified text, outside the words of the phrase table, mostly reads otherwise
/// than Unicode's first reading has it. The list is model-written.
const USUAL: &str = "为wei2 长chang2 子zi3 似si4 佛fo2 著zhu4 乾qian2 瞭liao4 徵zhi3 什shi2 卜bu3 勒le4 \
    塞sai4 泊bo2 伽jia1 阇she2 纥he2 翟zhai2 缪miao4 覃qin2 焘tao1 枞zong1 蕃fan2 剌la4 曲qu3 \
    卷juan4 尽jin4 帖tie3 媛yuan2 幢zhuang4 阙que4 舍she4 刹cha4 椎zhui1 肋lei4 茸rong2 靓liang4 \
    铤ting3 掺chan1 傀kui3 俟si4 啜chuo4 囤tun2 萎wei3 擘bo4 嬷mo2 蛤ge2 貉he2 鹘hu2 葚shen4 吁yu4 \
    拽zhuai4 柞zuo4 揣chuai3 哗hua2 圜yuan2 坻di3 拚pin1 捱ai2 耙pa2 拗ao4 谩man4 爪zhua3";

fn alone(c: char) -> String {
    static READINGS: LazyLock<HashMap<char, &str>> = LazyLock::new(|| {
        let entry = |text: &'static str| text.chars().next().map(|c| (c, &text[c.len_utf8()..]));
        USUAL.split(' ').filter_map(entry).collect()
    });
    if let Some(&reading) = READINGS.get(&c) {
        return reading.into();
    }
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

/// The syllables of a token such as `Txu4`, each with its tone, and the stretches between them.
fn parts(token: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    token
        .split_inclusive(|c: char| !c.is_ascii_lowercase())
        .map(|part| match part.as_bytes() {
            [_, .., tone @ b'1'..=b'5'] => {
                (&part[..part.len() - 1], Some(usize::from(tone - b'0')))
            }
            _ => (part, None),
        })
}

/// `pi2jiu3` becomes `píjiǔ`.
pub fn with_marks(token: &str) -> String {
    let mut marked = String::new();
    for (letters, tone) in parts(token) {
        let Some(tone) = tone else {
            marked.push_str(letters);
            continue;
        };
        if !marked.is_empty() && letters.starts_with(['a', 'e', 'o']) {
            marked.push('\'');
        }
        let vowel = (letters.find(['a', 'e', 'o']))
            .or_else(|| letters.rfind(['i', 'u', 'v']))
            .unwrap_or(0);
        let (head, tail) = letters.split_at(vowel + 1);
        marked.push_str(&head.replace('v', "ü"));
        marked.extend(TONE_MARKS.get(tone - 1));
        marked.push_str(&tail.replace('v', "ü"));
    }
    marked.nfc().collect()
}

/// A token's letters in lower case, without its tones.
pub fn toneless(token: &str) -> String {
    parts(token)
        .map(|(letters, _)| letters.to_lowercase())
        .collect()
}

/// Pinyin as people type it: `pi2jiu3`, `píjiǔ` or `pijiu`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    /// The letters, in lower case and with `v` for ü.
    pub letters: String,
    /// Each tone that was typed, and how many letters came before it.
    tones: Vec<(usize, usize)>,
    /// How many letters came before each digit or apostrophe.
    breaks: Vec<usize>,
}

impl Typed {
    /// `None` if the text cannot be pinyin.
    pub fn parse(text: &str) -> Option<Self> {
        let text: String = text.to_lowercase().nfkd().collect();
        let (mut letters, mut tones, mut breaks) = (String::new(), Vec::new(), Vec::new());
        for c in text.replace("u\u{308}", "v").replace("u:", "v").chars() {
            match c {
                'a'..='z' => letters.push(c),
                '1'..='5' => {
                    tones.push((letters.len(), c as usize - '0' as usize));
                    breaks.push(letters.len());
                }
                '\'' | '’' => breaks.push(letters.len()),
                _ => tones.push((
                    letters.len(),
                    1 + TONE_MARKS.iter().position(|&mark| mark == c)?,
                )),
            }
        }
        letters
            .contains(['a', 'e', 'i', 'o', 'u', 'v'])
            .then_some(Self {
                letters,
                tones,
                breaks,
            })
    }

    /// Whether a token that begins with these letters has the tones and breaks that were typed.
    /// Dictionaries differ on which syllables are neutral, so a neutral tone fits any.
    pub fn fits(&self, token: &str) -> bool {
        let mut end = 0;
        parts(token).all(|(letters, tone)| {
            let start = end;
            end += letters.len();
            let tone = tone.unwrap_or(5);
            let mut typed = self
                .tones
                .iter()
                .filter(|&&(at, _)| start < at && at <= end);
            typed.all(|&(_, typed)| typed == tone || typed == 5 || tone == 5)
                && !self.breaks.iter().any(|&at| start < at && at < end)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tone_marks_go_on_the_right_vowel() {
        let tokens = [
            "pi2jiu3", "lv4se4", "xi1an1", "gui4de5", "Txu4", "xiao3", "3.5", "lve4",
        ];
        let marked = [
            "píjiǔ", "lǜsè", "xī'ān", "guìde", "Txù", "xiǎo", "3.5", "lüè",
        ];
        assert_eq!(tokens.map(with_marks), marked);
    }

    #[test]
    fn typed_pinyin_fits_its_tones_and_breaks() {
        let cases = [
            ("pi2jiu3", "pi2jiu3", true),
            ("Píjiǔ", "pi2jiu3", true),
            ("pijiu", "pi2jiu3", true),
            ("pijiu4", "pi2jiu3", false),
            ("lǜsè", "lv4se4", true),
            ("xi'an", "xi1an1", true),
            ("xi'an", "xian1", false),
            ("māmā", "ma1ma5", true),
        ];
        for (text, token, fits) in cases {
            let typed = Typed::parse(text).unwrap();
            assert_eq!(
                (typed.fits(token), typed.letters),
                (fits, toneless(token)),
                "{text}"
            );
        }
        assert_eq!(["啤酒", "QQ", "123"].map(Typed::parse), [None, None, None]);
    }
}
