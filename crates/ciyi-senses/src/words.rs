//! A lexicon's words in a line. Its idea of a word is not always the segmenter's: it has 化石燃料
//! whole, and 弹钢琴 as two.

use std::ops::Range;

use ciyi_text::{Kind, Segmenter, Tokens, Unit, is_han, is_traditional, kind, normalize};
use ciyi_wordnet::{Lexicon, SenseIndex};

/// A stretch of a line, and the senses that it may have.
pub(crate) struct Found {
    pub span: Range<usize>,
    pub senses: Vec<SenseIndex>,
}

/// A line without marks, as a lexicon reads it. Its two forms have the same byte offsets.
pub(crate) struct Reading<'a> {
    lexicon: &'a Lexicon,
    written: &'a str,
    /// In the lexicon's script.
    pub own: String,
    /// Whether it is Traditional already, for a Traditional lexicon.
    is_own: bool,
}

impl<'a> Reading<'a> {
    pub fn new(lexicon: &'a Lexicon, written: &'a str) -> Self {
        let own = lexicon.in_own_script(written);
        Self {
            lexicon,
            written,
            is_own: own == written && is_traditional(written),
            own,
        }
    }

    /// The senses of every lemma that a stretch may stand for. In a line that is in the lexicon's
    /// script already, a lemma stands for itself alone: 面 is not 麵 there.
    pub fn found(&self, span: Range<usize>) -> Found {
        let word = &self.written[span.clone()];
        let exact = self.lexicon.senses_of(word);
        let senses = if self.is_own && !exact.is_empty() {
            exact.into()
        } else {
            self.lexicon.lookup_senses(word)
        };
        Found { span, senses }
    }

    fn is_lemma(&self, word: &str) -> bool {
        !self.lexicon.senses_of(word).is_empty()
    }

    /// The segmenter's tokens that the lexicon has, joined or halved where that makes lemmas.
    pub fn known_words(&self, segmenter: &Segmenter) -> Vec<Found> {
        /// The most tokens that are joined into one lemma.
        const MAX_JOINED: usize = 3;
        let mut tokens = Tokens::default();
        segmenter.split(self.written, Unit::Word, &mut tokens);
        let spans: Vec<_> = tokens.iter().map(|token| token.source).collect();
        let mut rest = &spans[..];
        let mut words = Vec::new();
        while !rest.is_empty() {
            let span_of = |tokens: usize| rest[0].start..rest[tokens - 1].end;
            let is_long_lemma = |&tokens: &usize| {
                let word = &self.own[span_of(tokens)];
                word.chars().count() > 2 && self.is_lemma(word)
            };
            let joined = (2..=rest.len().min(MAX_JOINED))
                .rfind(is_long_lemma)
                .unwrap_or(1);
            let span = span_of(joined);
            rest = &rest[joined..];
            if !self.written[span.clone()].contains(char::is_alphabetic) {
                continue;
            }
            let whole = self.found(span.clone());
            if !whole.senses.is_empty() {
                words.push(whole);
            } else if let Some(halves) = self.halves(span) {
                words.extend(halves.map(|half| self.found(half)));
            }
        }
        words
    }

    /// The two lemmas that a long common word is made of.
    fn halves(&self, span: Range<usize>) -> Option<[Range<usize>; 2]> {
        let word = &self.written[span.clone()];
        let may_be_split = word.chars().count() > 2
            && word.chars().all(is_han)
            && kind(&normalize(word)).is_some_and(|kind| kind != Kind::Name);
        if !may_be_split {
            return None;
        }
        let cuts = word.char_indices().skip(1).map(|(at, _)| span.start + at);
        cuts.map(|cut| [span.start..cut, cut..span.end])
            .find(|halves| {
                halves
                    .iter()
                    .all(|half| self.is_lemma(&self.own[half.clone()]))
            })
    }
}
