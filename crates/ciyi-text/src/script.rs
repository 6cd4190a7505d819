//! Traditional and Simplified text, where a character's form may depend on its neighbours.

use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;

use crate::chars::{Facts, UsedIn, converter, is_han};
use crate::dictionary;

/// Picks between a character's two forms by which makes the likelier words with its neighbours.
pub(crate) fn choose(before: &str, [usual, other]: [char; 2], after: &str) -> char {
    /// A lead of some seven times: more than chance neighbours give, and less than a word does.
    const MARGIN: f64 = 2.0;
    let (before, after) = (dictionary::last(before, 3), dictionary::first(after, 3));
    let text = |form| format!("{before}{form}{after}");
    // After a verb, 著 only seems to begin a word such as 著書, so what follows counts only at a start.
    let in_word = |form| {
        dictionary::has_word_at(
            &format!(
                "{before}{form}{}",
                if before.is_empty() { after } else { "" }
            ),
            before.chars().count(),
        )
    };
    // The usual form has the lead, unless only the other one makes a word here.
    let lead = if in_word(other) && !in_word(usual) {
        -MARGIN
    } else {
        MARGIN
    };
    let score = |form| dictionary::log_likelihood(&text(form));
    if score(other) > score(usual) + lead {
        other
    } else {
        usual
    }
}

/// The text in Traditional characters, as Taiwan writes them.
pub fn to_traditional(text: &str) -> String {
    static TO_TRADITIONAL: LazyLock<OpenCC> = LazyLock::new(|| converter(BuiltinConfig::S2tw));
    TO_TRADITIONAL.convert(text)
}

/// Whether the text has more characters that only Traditional uses than that only Simplified does.
pub fn is_traditional(text: &str) -> bool {
    lead(text) > 0
}

fn lead(text: &str) -> i64 {
    let sign = |facts: Facts| {
        i64::from(facts.is(UsedIn::Traditional)) - i64::from(facts.is(UsedIn::Simplified))
    };
    text.chars().map(Facts::of).map(sign).sum()
}

/// The text in Traditional or in Simplified, unless it is so already. Every byte offset holds.
pub fn in_script(text: &str, traditional: bool) -> String {
    let converted: String = match (traditional, lead(text)) {
        (true, ..0) => to_traditional(text),
        // 面包 has no character that is Simplified alone, and is still not Traditional.
        (true, 0) if text.chars().count() <= 4 => to_traditional(text),
        (false, 1..) => text
            .chars()
            .map(|c| {
                if is_han(c) {
                    Facts::of(c).normal(true)
                } else {
                    c
                }
            })
            .collect(),
        _ => return text.into(),
    };
    if converted.chars().count() != text.chars().count() {
        return text.into();
    }
    let pairs = text.chars().zip(converted.chars());
    pairs
        .map(|(old, new)| {
            if old.len_utf8() == new.len_utf8() {
                new
            } else {
                old
            }
        })
        .collect()
}
