//! Senses, their examples and their parts of speech.

use std::ops::Range;

use ciyi_text::Marked;
use serde::{Deserialize, Serialize};

/// One meaning of one lemma.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sense {
    /// The lexicon's own id, unchanged.
    pub id: String,
    /// The word, in the lexicon's own spelling.
    pub lemma: String,
    /// Its reading, with a space between syllables.
    pub zhuyin: Option<String>,
    /// Its part-of-speech tags, such as CKIP's `Na` or `VC`.
    pub pos: Vec<String>,
    /// What it means. It may be empty.
    pub definition: String,
    /// Sentences that use it.
    pub examples: Vec<Example>,
}

impl Sense {
    /// The class of its first tag. `nom` only says that a verb can be nominalised, so it counts
    /// when it stands alone.
    pub fn class(&self) -> WordClass {
        let tag = self.pos.iter().find(|tag| !tag.eq_ignore_ascii_case("nom"));
        (tag.or(self.pos.first())).map_or(WordClass::Other, |tag| WordClass::of_tag(tag))
    }

    /// Whether one of its examples has a target.
    pub fn has_usable_example(&self) -> bool {
        self.examples.iter().any(|example| example.target.is_some())
    }
}

/// A sentence that uses a sense.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// The sentence and all of its marks.
    pub sentence: Marked,
    /// The mark that vectors use, as a byte range of the sentence's text: the first that is the
    /// lemma, else the first. `None` if there is no mark.
    pub target: Option<Range<usize>>,
}

/// A coarse part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WordClass {
    /// Common, proper, place and time nouns.
    Noun,
    /// Verbs, stative ones included.
    Verb,
    /// Non-predicative adjectives.
    Adjective,
    /// Adverbs.
    Adverb,
    /// Measures, determiners, pronouns, function words, and unknown tags.
    Other,
}

impl WordClass {
    /// The class of a CKIP tag, or of a plain one such as `n` or `verb`.
    pub fn of_tag(tag: &str) -> Self {
        match tag.to_ascii_lowercase().trim_end_matches('.') {
            "na" | "nb" | "nc" | "ncd" | "nd" | "nv" | "nom" | "n" | "noun" => Self::Noun,
            "a" | "adj" | "adjective" => Self::Adjective,
            "d" | "da" | "dfa" | "dfb" | "dk" | "adv" | "adverb" => Self::Adverb,
            tag if tag.starts_with('v') => Self::Verb,
            _ => Self::Other,
        }
    }
}
