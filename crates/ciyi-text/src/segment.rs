//! From a line to its tokens, as Garabík (2021, §2) describes them.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use aho_corasick::{AhoCorasick, MatchKind};
use jieba_rs::Jieba;
use serde::{Deserialize, Serialize};

use crate::boundary::{boundary, may_be_several};
use crate::chars::Class;
use crate::dictionary::{JIEBA, UserWord};
use crate::normal::Normal;
use crate::{is_han, lettered, normalize, pinyin};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// A word (词).
    Word,
    /// A Han character (字); a run of letters and digits is still one token.
    Char,
    /// A word, written as its syllables.
    Pinyin,
}

impl Unit {
    /// All three units.
    pub const ALL: [Self; 3] = [Self::Word, Self::Char, Self::Pinyin];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Word => "word",
            Self::Char => "char",
            Self::Pinyin => "pinyin",
        }
    }
}

impl FromStr for Unit {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let unit = Self::ALL.into_iter().find(|unit| unit.name() == name);
        unit.ok_or("use word, char or pinyin")
    }
}

/// One token of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// The normalised word or character.
    pub text: &'a str,
    /// The same in Simplified, whether or not the script is kept.
    pub simplified: &'a str,
    /// The bytes of the line that it was made from.
    pub source: Range<usize>,
}

impl<'a> Token<'a> {
    /// The token as a model of this unit has it.
    pub fn spelling(&self, unit: Unit) -> Cow<'a, str> {
        match unit {
            Unit::Pinyin => pinyin::spell(self.simplified).into(),
            _ => self.text.into(),
        }
    }
}

/// A token with its place in its line, and its reading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Annotated {
    /// The token.
    pub token: String,
    /// How many Unicode scalar values of the line come before it.
    pub start: usize,
    /// How many come before its end.
    pub end: usize,
    /// One syllable for each Han character.
    pub pinyin: Vec<String>,
}

/// The tokens of a line. Reusing one saves its allocations.
#[derive(Default)]
pub struct Tokens {
    folded: Normal,
    unfolded: Option<Normal>,
    /// Words that cross pieces.
    joined: Vec<Range<usize>>,
    spans: Vec<Range<usize>>,
}

impl Tokens {
    /// The tokens in order.
    pub fn iter(&self) -> impl Iterator<Item = Token<'_>> {
        let (mut shifts, mut shift) = (&self.folded.shifts[..], (0, 0));
        let mut source = move |at: usize| {
            while let [next, rest @ ..] = shifts
                && next.0 <= at
            {
                (shift, shifts) = (*next, rest);
            }
            shift.1 + (at - shift.0)
        };
        let text = &self.unfolded.as_ref().unwrap_or(&self.folded).text;
        self.spans.iter().map(move |span| Token {
            text: &text[span.clone()],
            simplified: &self.folded.text[span.clone()],
            source: source(span.start)..source(span.end),
        })
    }
}

/// Splits text into tokens.
#[derive(Clone)]
pub struct Segmenter {
    /// jieba with the user's words, if there are any.
    jieba: Option<Jieba>,
    user_words: foldhash::HashSet<String>,
    /// The user's words that jieba cannot find, since they hold more than common Han characters.
    mixed: Option<AhoCorasick>,
    keep_script: bool,
}

impl Default for Segmenter {
    fn default() -> Self {
        Self::new(&[], false)
    }
}

impl Segmenter {
    /// A segmenter that also knows the user's words. Tokens are Simplified unless `keep_script`.
    pub fn new(words: &[UserWord], keep_script: bool) -> Self {
        let (mut jieba, mut mixed) = (None, Vec::new());
        for UserWord { word, frequency } in words {
            let word = normalize(word);
            if word.chars().all(|c| matches!(c, '一'..='\u{9FD5}')) {
                jieba
                    .get_or_insert_with(Jieba::new)
                    .add_word(&word, *frequency, None);
            } else {
                mixed.push(word);
            }
        }
        let mut matcher = AhoCorasick::builder();
        matcher.match_kind(MatchKind::LeftmostLongest);
        Self {
            jieba,
            user_words: words.iter().map(|user| normalize(&user.word)).collect(),
            mixed: (!mixed.is_empty())
                .then(|| matcher.build(mixed).expect("fewer than 2^31 states")),
            keep_script,
        }
    }

    /// Its dictionary takes a tenth of a second to load, so that waits until it is needed.
    fn jieba(&self) -> &Jieba {
        self.jieba.as_ref().unwrap_or_else(|| &JIEBA)
    }

    /// The tokens of a line, as strings.
    pub fn segment(&self, line: &str, unit: Unit) -> Vec<String> {
        let mut tokens = Tokens::default();
        self.split(line, unit, &mut tokens);
        tokens
            .iter()
            .map(|token| token.spelling(unit).into())
            .collect()
    }

    /// Appends the tokens of a line to `out`, with spaces between them. `tokens` is working memory.
    pub fn write(&self, line: &str, unit: Unit, tokens: &mut Tokens, out: &mut String) {
        self.split(line, unit, tokens);
        let Tokens {
            folded,
            unfolded,
            spans,
            ..
        } = tokens;
        let text = &unfolded
            .as_ref()
            .filter(|_| unit != Unit::Pinyin)
            .unwrap_or(folded)
            .text;
        for span in spans.iter() {
            match unit {
                Unit::Pinyin => out.push_str(&pinyin::spell(&text[span.clone()])),
                _ => out.push_str(&text[span.clone()]),
            }
            out.push(' ');
        }
        out.truncate(out.len() - usize::from(!spans.is_empty()));
    }

    /// The tokens of a line, with their places and readings. Characters are read as their word is.
    pub fn annotate(&self, line: &str, unit: Unit) -> Vec<Annotated> {
        let mut tokens = Tokens::default();
        self.split(line, Unit::Word, &mut tokens);
        let syllables: Vec<_> = tokens
            .iter()
            .map(|word| pinyin::syllables(word.simplified))
            .collect();
        let mut syllables = syllables.iter().flat_map(|word| word.iter().cloned());
        if unit == Unit::Char {
            self.split(line, unit, &mut tokens);
        }
        let (mut bytes, mut chars) = (0, 0);
        let mut position = |byte: usize| {
            chars += line[std::mem::replace(&mut bytes, byte)..byte]
                .chars()
                .count();
            chars
        };
        let annotate = |token: Token| Annotated {
            token: token.spelling(unit).into(),
            start: position(token.source.start),
            end: position(token.source.end),
            pinyin: syllables
                .by_ref()
                .take(token.simplified.matches(is_han).count())
                .collect(),
        };
        tokens.iter().map(annotate).collect()
    }

    /// Finds the characters of a line for [`Unit::Char`], and otherwise its words.
    pub fn split(&self, line: &str, unit: Unit, tokens: &mut Tokens) {
        tokens.folded.read(line, true);
        if self.keep_script {
            tokens.unfolded.get_or_insert_default().read(line, false);
        } else {
            tokens.unfolded = None;
        }
        tokens.joined.clear();
        if unit != Unit::Char {
            self.join(&tokens.folded, &mut tokens.joined);
        }

        let (text, spans) = (&tokens.folded.text, &mut tokens.spans);
        spans.clear();
        let cut = |class, range: Range<usize>, spans: &mut Vec<_>| {
            let (run, at) = (&text[range.clone()], range.start);
            match (class, unit) {
                _ if run.is_empty() => {}
                (Class::Han, Unit::Char) => {
                    spans.extend(
                        run.char_indices()
                            .map(|(i, c)| at + i..at + i + c.len_utf8()),
                    );
                }
                (Class::Han, _) => {
                    for word in self.jieba().cut(run, true) {
                        let (start, word) = (at + word.byte_start, word.word);
                        if may_be_several(word.as_bytes()) {
                            self.refine(word, start, spans)
                        } else {
                            spans.push(start..start + word.len())
                        }
                    }
                }
                _ => spans.push(range),
            }
        };
        let (mut joined, mut done) = (tokens.joined.iter().peekable(), 0);
        for piece in &tokens.folded.pieces {
            while let Some(word) = joined.next_if(|word| word.start < piece.range.end) {
                cut(piece.class, done.max(piece.range.start)..word.start, spans);
                spans.push(word.clone());
                done = word.end;
            }
            if done < piece.range.end {
                cut(
                    piece.class,
                    done.max(piece.range.start)..piece.range.end,
                    spans,
                );
            }
        }
    }

    /// Adds one of jieba's words, in parts if it is several.
    fn refine(&self, word: &str, at: usize, spans: &mut Vec<Range<usize>>) {
        match boundary(word).filter(|_| !self.user_words.contains(word)) {
            None => spans.push(at..at + word.len()),
            Some(cut) => {
                self.refine(&word[..cut], at, spans);
                self.refine(&word[cut..], at + cut, spans);
            }
        }
    }

    /// Finds the words that are more than a run of Han characters, in order. The user's win.
    fn join(&self, normal: &Normal, joined: &mut Vec<Range<usize>>) {
        let text = &normal.text;
        let splits_piece = |at: usize| {
            let piece = normal
                .pieces
                .get(normal.pieces.partition_point(|p| p.range.end <= at));
            piece.is_some_and(|p| p.range.start < at && p.class != Class::Han)
        };
        let matches = self.mixed.iter().flat_map(|words| words.find_iter(text));
        let mut users = matches
            .map(|found| found.range())
            .filter(|word| !splits_piece(word.start) && !splits_piece(word.end))
            .peekable();
        for piece in normal
            .pieces
            .iter()
            .filter(|p| p.class == Class::Alphanumeric)
        {
            let letters = piece.range.clone();
            while let Some(word) = users.next_if(|word| word.start <= letters.start) {
                joined.push(word);
            }
            let free = joined.last().map_or(0, |word| word.end);
            let limit = users.peek().map_or(text.len(), |word| word.start);
            if free <= letters.start && text[letters.clone()].contains(char::is_alphabetic) {
                joined.extend(lettered::find(&text[..limit], letters, free));
            }
        }
        joined.extend(users);
    }
}
