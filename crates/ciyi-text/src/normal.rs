//! The one normalisation of text, for training and for queries alike.

use std::ops::Range;

use unicode_normalization::char::compose;
use unicode_segmentation::UnicodeSegmentation;

use crate::chars::{Class, Facts, UsedIn, choices};
use crate::script;

/// The text at half width, in upper case and in Simplified, without invisible characters.
pub fn normalize(text: &str) -> String {
    Normal::of(text, true).text
}

/// Like [`normalize`], but every Han character stays in its script.
pub fn normalize_keeping_script(text: &str) -> String {
    Normal::of(text, false).text
}

/// The normalised forms that a word may have, the likeliest first. There are several when the
/// word alone does not settle a character: 乾 may be 干 or 乾.
pub fn spellings(word: &str) -> Vec<String> {
    let Normal {
        text, unsettled, ..
    } = Normal::of(word, true);
    let mut all = vec![text.clone()];
    for (at, forms) in unsettled {
        let others = forms
            .into_iter()
            .filter(|&form| !text[at..].starts_with(form));
        all.extend(
            others.map(|form| format!("{}{form}{}", &text[..at], &text[at + form.len_utf8()..])),
        );
    }
    all
}

/// A stretch that no token boundary of the character model falls in, or a run of Han characters.
pub(crate) struct Piece {
    pub class: Class,
    pub range: Range<usize>,
}

/// A normalised line, cut into pieces, with the way back to the line as it was written.
#[derive(Default)]
pub(crate) struct Normal {
    pub text: String,
    pub pieces: Vec<Piece>,
    /// Pairs of equal places in `text` and in the line, after each change of length.
    pub shifts: Vec<(usize, usize)>,
    unsettled: Vec<(usize, [char; 2])>,
}

impl Normal {
    fn of(line: &str, fold: bool) -> Self {
        let mut normal = Self::default();
        normal.read(line, fold);
        normal
    }

    /// Folding never changes a length, so the pieces are the same with and without it.
    pub fn read(&mut self, line: &str, fold: bool) {
        self.text.clear();
        self.pieces.clear();
        self.shifts.clear();
        self.unsettled.clear();
        let (mut at, mut simplified_lead) = (0, 0);
        while let Some(c) = line[at..].chars().next() {
            let (facts, start) = (Facts::of(c), self.text.len());
            let (mut class, normal) = (facts.class(), facts.normal(fold));
            let mut read = c.len_utf8();
            match class {
                Class::Han => read = self.read_han(&line[at..], fold, &mut simplified_lead),
                Class::Invisible => {}
                Class::Accent => class = self.add_accent(c),
                Class::Other if self.continues_number(line, at, normal) => {
                    self.text.push(normal);
                    class = Class::Alphanumeric;
                }
                Class::Other if may_be_emoji(c) => {
                    let cluster = line[at..].graphemes(true).next().unwrap_or_default();
                    let cluster = cluster.trim_end_matches(['\u{200C}', '\u{200D}']);
                    self.text.push_str(cluster);
                    read = cluster.len();
                }
                _ => self.text.push(normal),
            }
            at += read;
            let end = self.text.len();
            if end != start + read {
                self.shifts.push((end, at));
            }
            match (self.pieces.last_mut(), class) {
                (_, Class::Space | Class::Invisible) => {}
                (Some(last), _) if last.range.end == start && joins(last.class, class) => {
                    last.range.end = end;
                }
                _ => self.pieces.push(Piece {
                    class,
                    range: start..end,
                }),
            }
        }
        // In Simplified text 著 and 乾 are already what the writer meant.
        if fold && simplified_lead <= 0 {
            for &(at, forms) in &self.unsettled {
                let end = at + forms[0].len_utf8();
                let form = script::choose(&self.text[..at], forms, &self.text[end..]);
                self.text
                    .replace_range(at..end, form.encode_utf8(&mut [0; 4]));
            }
        }
    }

    /// Reads a run of Han characters, copying the unchanged ones at once. Returns its length.
    #[inline]
    fn read_han(&mut self, rest: &str, fold: bool, simplified_lead: &mut i64) -> usize {
        let (mut copied, mut end) = (0, 0);
        for c in rest.chars() {
            let facts = Facts::of(c);
            if facts.class() != Class::Han {
                break;
            }
            *simplified_lead +=
                i64::from(facts.is(UsedIn::Simplified)) - i64::from(facts.is(UsedIn::Traditional));
            if facts.has_choices() {
                let at = self.text.len() + end - copied;
                self.unsettled
                    .extend(choices(facts.normal(false)).map(|forms| (at, forms)));
            }
            let normal = facts.normal(fold);
            if normal != c {
                self.text.push_str(&rest[copied..end]);
                self.text.push(normal);
                copied = end + c.len_utf8();
                if normal.len_utf8() != c.len_utf8() {
                    return copied;
                }
            }
            end += c.len_utf8();
        }
        self.text.push_str(&rest[copied..end]);
        end
    }

    /// Joins an accent to its letter, so that `é` is the same however it was typed.
    fn add_accent(&mut self, accent: char) -> Class {
        let after_letter = self.ends_with_alphanumeric();
        let last = self.text.chars().next_back().filter(|_| after_letter);
        match last.and_then(|letter| compose(letter, accent)) {
            Some(composed) => {
                self.text.pop();
                self.text.push(composed);
            }
            None => self.text.push(accent),
        }
        if after_letter {
            Class::Alphanumeric
        } else {
            Class::Other
        }
    }

    fn ends_with_alphanumeric(&self) -> bool {
        let last = self.pieces.last();
        last.is_some_and(|p| p.class == Class::Alphanumeric && p.range.end == self.text.len())
    }

    /// Whether the mark at `at` is the point of `3.5` or the comma of `1,200`.
    fn continues_number(&self, line: &str, at: usize, mark: char) -> bool {
        if !matches!(mark, '.' | ',') || !self.text.ends_with(|c: char| c.is_ascii_digit()) {
            return false;
        }
        let digit = |c: &char| Facts::of(*c).normal(false).is_ascii_digit();
        let after = line[at..].chars().skip(1).take_while(digit).take(4).count();
        let before = self.text.chars().rev().take_while(digit).take(4).count();
        // A full-width comma between half-width numbers is the one that Chinese prose uses.
        let same_width = line.as_bytes()[at].is_ascii() == line.as_bytes()[at - 1].is_ascii();
        match mark {
            '.' => after > 0,
            _ => after == 3 && before <= 3 && same_width,
        }
    }
}

fn joins(last: Class, next: Class) -> bool {
    last == next && next != Class::Other
}

fn may_be_emoji(c: char) -> bool {
    matches!(c, '©' | '®' | '‼' | '⁉' | '\u{2100}'..='\u{2BFF}' | '〰' | '〽' | '㊗' | '㊙' | '\u{1F000}'..)
}
