//! Telling names from common words, and both from numbers and a segmenter's slips.

use crate::boundary::{is_function_word, is_numeral};
use crate::chars::is_han;
use crate::dictionary::{Kind, kind};

const SURNAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾";
/// Characters that mostly spell the sounds of foreign names.
const OF_FOREIGN_NAMES: &str = "斯尔克姆兹茨娜迪莱伊逊基卡诺尼奥萨洛";

/// Whether a Simplified token is a name. `None` if it is one character, a number or debris.
pub fn is_name(word: &str) -> Option<bool> {
    let first = word.chars().next()?;
    let last = word.chars().skip(1).last()?;
    let is_ordinal = first == '第' && word.contains(is_numeral);
    if !word.chars().all(is_han) || word.chars().all(is_numeral) || is_ordinal {
        return None;
    }
    let is_glued = is_function_word(first) || is_function_word(last) || is_numeral(first);
    match kind(word) {
        Some(Kind::Number) => None,
        Some(Kind::Name) => Some(true),
        Some(Kind::Noun | Kind::Verb | Kind::Idiom) => Some(false),
        _ if is_glued => None,
        Some(Kind::Other) => Some(false),
        None => Some(SURNAMES.contains(first) || word.contains(|c| OF_FOREIGN_NAMES.contains(c))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_words_and_debris_are_told_apart() {
        let cases = [
            ("北京", Some(true)),
            ("王翾翯", Some(true)),
            ("翾翯斯", Some(true)),
            ("书店", Some(false)),
            ("翾翯", Some(false)),
            ("书", None),
            ("三十", None),
            ("第三届", None),
            ("的翾", None),
            ("QQ", None),
        ];
        for (word, expected) in cases {
            assert_eq!(is_name(word), expected, "{word}");
        }
    }
}
