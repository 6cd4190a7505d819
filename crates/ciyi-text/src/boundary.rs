//! Boundaries that jieba leaves out.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::dictionary::{JIEBA, Kind, frequency, kind};

/// Where to cut one of jieba's words, if it is several.
#[inline]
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

/// Whether `c` is a Han numeral.
#[rustfmt::skip]
pub fn is_numeral(c: char) -> bool {
    matches!(c, '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十' | '百' | '千' | '万' | '亿' | '两' | '几')
}

fn is_classifier(c: char) -> bool {
    "个种位名条座件次年天部项家场届张只支批所首间颗份篇本台辆岁".contains(c)
}

/// Whether `c` is nearly always a word of its own, and seldom part of a name.
#[rustfmt::skip]
pub fn is_function_word(c: char) -> bool {
    matches!(c,
        '我' | '你' | '您' | '他' | '她' | '它' | '这' | '该' | '此' | '其' | '各' | '每' | '某'
        | '的' | '了' | '着' | '吗' | '呢' | '啊' | '是' | '在' | '与' | '及' | '或' | '而' | '但'
        | '并' | '则' | '也' | '就' | '又' | '还' | '却' | '已' | '很' | '较' | '最' | '被' | '把'
        | '将' | '对' | '从' | '给' | '让' | '以' | '为' | '因' | '等' | '个')
}
