//! Sentences whose target words are marked, as in `她在彈<鋼琴>`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A sentence without its marks, and where they were.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marked {
    /// The sentence with the marks taken out.
    pub text: String,
    /// The byte range in `text` of what each mark held, less any spaces at its ends.
    /// An empty mark has an empty range.
    pub spans: Vec<Range<usize>>,
}

impl Marked {
    /// Finds `<…>` marks or, in a line with none, the full-width `＜…＞`.
    pub fn parse(line: &str) -> Self {
        let marked = Self::parse_with(line, '<', '>');
        if marked.spans.is_empty() {
            return Self::parse_with(line, '＜', '＞');
        }
        marked
    }

    /// Finds the marks between `open` and `close`. A bracket without a partner is text, and so
    /// is a pair that reads as two comparisons (`a<b 而 c>d`) when the line has a real mark.
    pub fn parse_with(line: &str, open: char, close: char) -> Self {
        let (mut pairs, mut start) = (Vec::new(), None);
        for (at, c) in line.char_indices() {
            if c == open {
                start = Some(at);
            } else if c == close {
                pairs.extend(start.take().map(|start| start..at));
            }
        }
        let compares = |at: usize, bracket: char| {
            let operand = |c: char| c.is_ascii_alphanumeric();
            line[..at].trim_end().ends_with(operand)
                && line[at + bracket.len_utf8()..]
                    .trim_start()
                    .starts_with(operand)
        };
        let is_mark = |pair: &Range<usize>| {
            let one_word = line[pair.start + open.len_utf8()..pair.end]
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric());
            one_word || !(compares(pair.start, open) && compares(pair.end, close))
        };
        if pairs.iter().any(is_mark) {
            pairs.retain(is_mark);
        }

        let (mut text, mut spans, mut done) = (String::new(), Vec::new(), 0);
        for pair in pairs {
            text.push_str(&line[done..pair.start]);
            let inner = &line[pair.start + open.len_utf8()..pair.end];
            let start = text.len() + inner.len() - inner.trim_start().len();
            spans.push(start..start + inner.trim().len());
            text.push_str(inner);
            done = pair.end + close.len_utf8();
        }
        text.push_str(&line[done..]);
        Self { text, spans }
    }

    /// The sentence in order, as stretches of text and whether each is marked.
    pub fn parts(&self) -> Vec<(&str, bool)> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for span in &self.spans {
            parts.push((&self.text[done..span.start], false));
            parts.push((&self.text[span.clone()], true));
            done = span.end;
        }
        parts.push((&self.text[done..], false));
        parts
    }
}

impl std::fmt::Display for Marked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.parts().into_iter().try_for_each(|part| match part {
            (text, true) => write!(f, "<{text}>"),
            (text, false) => f.write_str(text),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_marked_words() {
        let cases: [(&str, &str, &[&str]); 9] = [
            ("她彈<鋼琴>。", "她彈鋼琴。", &["鋼琴"]),
            ("<化>了<妝>", "化了妝", &["化", "妝"]),
            ("她彈＜鋼琴＞", "她彈鋼琴", &["鋼琴"]),
            ("< 琴 >聲", " 琴 聲", &["琴"]),
            ("若a<b就<停>", "若a<b就停", &["停"]),
            ("a<b 而 c>d 就<停>", "a<b 而 c>d 就停", &["停"]),
            ("a <cat> sat <here>", "a cat sat here", &["cat", "here"]),
            ("空<>的", "空的", &[""]),
            ("沒有>記號<", "沒有>記號<", &[]),
        ];
        for (line, text, words) in cases {
            let marked = Marked::parse(line);
            let found: Vec<_> = marked
                .spans
                .iter()
                .map(|s| &marked.text[s.clone()])
                .collect();
            assert_eq!((&*marked.text, &*found), (text, words), "{line}");
        }
    }
}
