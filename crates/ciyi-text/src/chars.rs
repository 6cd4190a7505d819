//! What each character is, and how it is written once normalised.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Whether `c` is a Han character, in any plane.
pub fn is_han(c: char) -> bool {
    matches!(c,
        '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '〇'
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// The part that a character plays in a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Han,
    /// A letter or digit. A run of them is one token.
    Alphanumeric,
    Space,
    /// Takes no room on the page, and so none in a token.
    Invisible,
    /// An accent, which joins the character before it.
    Accent,
    /// Punctuation, a symbol or an emoji.
    Other,
}

/// The facts about one character, packed so that they can be cached without a lock.
#[derive(Clone, Copy)]
pub(crate) struct Facts(u64);

impl Facts {
    /// Looking a character up in OpenCC is slow and most are never seen, so the table fills as it
    /// is used and costs nothing at start-up.
    #[inline]
    pub fn of(c: char) -> Self {
        static KNOWN: [AtomicU64; 0x10000] = [const { AtomicU64::new(0) }; 0x10000];
        let slot = KNOWN.get(c as usize);
        match slot.map_or(0, |slot| slot.load(Ordering::Relaxed)) {
            0 => Self::find(c, slot),
            bits => Self(bits),
        }
    }

    #[cold]
    fn find(c: char, slot: Option<&AtomicU64>) -> Self {
        let plain = plain(c);
        let class = class(plain);
        let (folded, script) = match class {
            Class::Han => fold(plain),
            _ => (plain, UsedIn::Both),
        };
        let has_choices = choices(plain).is_some();
        let bits = plain as u64
            | (folded as u64) << 24
            | (class as u64) << 48
            | (script as u64) << 52
            | u64::from(has_choices) << 56
            | 1 << 63;
        if let Some(slot) = slot {
            slot.store(bits, Ordering::Relaxed);
        }
        Self(bits)
    }

    /// The character at half width and in upper case, and in Simplified if `fold` is set.
    #[inline]
    pub fn normal(self, fold: bool) -> char {
        let bits = if fold { self.0 >> 24 } else { self.0 };
        char::from_u32(bits as u32 & 0xFF_FFFF).unwrap_or_default()
    }

    #[inline]
    pub fn class(self) -> Class {
        use Class::*;
        [
            Han,
            Alphanumeric,
            Space,
            Invisible,
            Accent,
            Other,
            Other,
            Other,
        ][(self.0 >> 48 & 7) as usize]
    }

    #[inline]
    pub fn is(self, script: UsedIn) -> bool {
        self.0 >> 52 & 3 == script as u64
    }

    /// Whether its Simplified form depends on the word that it is in.
    #[inline]
    pub fn has_choices(self) -> bool {
        self.0 >> 56 & 1 == 1
    }
}

fn only(mut chars: impl Iterator<Item = char>) -> Option<char> {
    chars.next().filter(|_| chars.next().is_none())
}

/// NFKC applies only to width variants and look-alikes of Han characters. On all text it would
/// also turn `…` into three full stops and `①` into a digit.
fn plain(c: char) -> char {
    let variant = matches!(c,
        '\u{FF00}'..='\u{FFEF}' | '\u{FE10}'..='\u{FE6F}' | '\u{2E80}'..='\u{2FDF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{2F800}'..='\u{2FA1F}');
    let c = variant.then(|| only(c.nfkc())).flatten().unwrap_or(c);
    if c.is_whitespace() || c.is_control() {
        return ' ';
    }
    only(c.to_uppercase()).unwrap_or(c)
}

fn class(c: char) -> Class {
    match c {
        ' ' => Class::Space,
        '\u{AD}'
        | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{2069}'
        | '\u{FE00}'..='\u{FE0F}'
        | '\u{FEFF}'
        | '\u{E0100}'..='\u{E01EF}' => Class::Invisible,
        _ if is_han(c) => Class::Han,
        _ if is_combining_mark(c) => Class::Accent,
        // Unicode counts these as letters, but they are used as symbols.
        'ℹ' | '々' | 'Ⓐ'..='ⓩ' | '\u{1F100}'..='\u{1F1FF}' => Class::Other,
        _ if c.is_alphabetic() || c.is_ascii_digit() => Class::Alphanumeric,
        _ => Class::Other,
    }
}

/// The script that a character belongs to.
#[derive(Clone, Copy)]
pub(crate) enum UsedIn {
    Both,
    Simplified,
    Traditional,
}

pub(crate) fn converter(config: BuiltinConfig) -> OpenCC {
    OpenCC::from_config(config).expect("OpenCC's tables are built in")
}

static TO_SIMPLIFIED: LazyLock<[OpenCC; 3]> =
    LazyLock::new(|| [BuiltinConfig::T2s, BuiltinConfig::Tw2s, BuiltinConfig::Hk2s].map(converter));

/// The Simplified forms of a character that has two, the usual one first: 乾燥 is 干燥, but
/// 乾隆 stays.
pub(crate) fn choices(c: char) -> Option<[char; 2]> {
    Some(match c {
        '著' => ['着', '著'],
        '乾' => ['干', '乾'],
        '徵' => ['征', '徵'],
        '藉' => ['借', '藉'],
        '瞭' => ['了', '瞭'],
        '於' => ['于', '於'],
        '夥' => ['伙', '夥'],
        '祇' => ['只', '祇'],
        '覆' => ['覆', '复'],
        '沈' => ['沈', '沉'],
        '彷' => ['彷', '仿'],
        '牴' => ['抵', '牴'],
        '畫' => ['画', '划'],
        '鍊' => ['炼', '链'],
        _ => return None,
    })
}

/// The Simplified form of a Han character on its own, and the script that it is a sign of.
/// A character that Simplified text also uses is left for its neighbours to settle.
fn fold(c: char) -> (char, UsedIn) {
    // Taiwan's table reads 么 as 幺, which would spoil every 什么.
    if c == '么' || choices(c).is_some_and(|forms| forms.contains(&c)) {
        return (c, UsedIn::Both);
    }
    let text = c.to_string();
    // A form in another plane is one that few fonts have, and it would shift every offset.
    let folded = (TO_SIMPLIFIED.iter())
        .filter_map(|table| table.convert(&text).chars().next())
        .find(|&form| form != c && form.len_utf8() == c.len_utf8());
    match folded {
        Some(form) => (form, UsedIn::Traditional),
        None if encoding_rs::BIG5.encode(&text).2 => (c, UsedIn::Simplified),
        None => (c, UsedIn::Both),
    }
}
