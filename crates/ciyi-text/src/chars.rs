//! What each character is, and how it is written once normalised.

use std::sync::atomic::{AtomicU64, Ordering};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::script::{self, Script};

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
            Class::Han => script::fold(plain),
            _ => (plain, Script::Both),
        };
        let has_choices = script::choices(plain).is_some();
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
    pub fn is(self, script: Script) -> bool {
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
