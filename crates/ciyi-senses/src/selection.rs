//! The words that Tseng and Hsieh study.

use ciyi_wordnet::{Lexicon, SenseIndex};

/// A word of two characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SelectedWord<'a> {
    /// The word.
    pub word: &'a str,
    /// Its first character.
    pub modifier: &'a str,
    /// Its last.
    pub head: &'a str,
}

impl<'a> SelectedWord<'a> {
    fn split(word: &'a str) -> Option<Self> {
        let (middle, _) = word.char_indices().nth(1)?;
        let (modifier, head) = word.split_at(middle);
        (head.chars().count() == 1).then_some(Self {
            word,
            modifier,
            head,
        })
    }

    /// The word and its two characters.
    pub fn lemmas(&self) -> [&'a str; 3] {
        [self.word, self.modifier, self.head]
    }
}

/// The words of §3.1: each is a lemma, as its two characters are, and every sense of all three
/// has two examples or more. Homonyms are one lemma here, as they are there.
pub fn selected_words(lexicon: &Lexicon) -> Vec<SelectedWord<'_>> {
    let has_two_examples = |&sense: &SenseIndex| {
        let examples = lexicon[sense].examples.iter();
        examples.filter(|example| example.target.is_some()).count() >= 2
    };
    let is_exemplified = |lemma: &str| {
        let senses = lexicon.senses_of(lemma);
        !senses.is_empty() && senses.iter().all(has_two_examples)
    };
    lexicon
        .lemmas()
        .filter_map(SelectedWord::split)
        .filter(|word| word.lemmas().into_iter().all(is_exemplified))
        .collect()
}
