//! Words that mix Roman letters with Han characters, such as T恤 and 卡拉OK.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;

use crate::dictionary::{JIEBA, first, last, log_likelihood};

/// Common lettered words that jieba's dictionary lacks.
const COMMON: &str = "A片 A货 B站 C位 K歌 K线 K粉 P图 Q币 Q弹 T裤 V领 U型 X线 X光片 H型 3D打印 \
    二B 傻B 牛B 装B 大V 卡拉OK 维生素A 维生素B 维生素C 维生素D 维生素E 维C 哆啦A梦 阿Q正传 \
    ATM机 POS机 POLO衫 QQ群 IT业 SUV车 T细胞 B细胞 AB角";

/// The most Han characters that a lettered word has on either side of its letters.
const REACH: usize = 3;

/// How much likelier a word's Han part is beside its letters than any dictionary word would be:
/// enough to win A股/市场 over A/股市/场, and not B超/过 over B/超过.
const LOG_PROBABILITY: f64 = -3.0;

fn is_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());
    WORDS.contains(word) || JIEBA.has_word(word)
}

/// The lettered word around the letters at `letters`, if it reads better than its parts do.
/// Text before `free` is already part of a word.
pub(crate) fn find(text: &str, letters: Range<usize>, free: usize) -> Option<Range<usize>> {
    let (before, after) = (&text[free..letters.start], &text[letters.end..]);
    let lengths = |run: &str| -> Vec<usize> {
        run.char_indices()
            .map(|(at, _)| at)
            .chain([run.len()])
            .collect()
    };
    let (left, right) = (last(before, REACH), first(after, REACH));
    let mut best = None;
    let mut to_beat = None;
    for kept in lengths(left) {
        for taken in lengths(right) {
            let word = letters.start - (left.len() - kept)..letters.end + taken;
            if word == letters || !is_word(&text[word.clone()]) {
                continue;
            }
            let (left, right) = (last(before, 2 * REACH), first(after, 2 * REACH));
            let apart = || log_likelihood(left) + log_likelihood(right);
            let rest = &left[..left.len() - (letters.start - word.start)];
            let score = log_likelihood(rest) + LOG_PROBABILITY + log_likelihood(&right[taken..]);
            if score > *to_beat.get_or_insert_with(apart) {
                (best, to_beat) = (Some(word), Some(score));
            }
        }
    }
    best
}
