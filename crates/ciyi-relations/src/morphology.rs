//! A word's structure: the parts of speech of its two parts (§4.1).

use std::str::FromStr;

use ciyi_wordnet::{CharacterSense, Dictionary, Lexicon, WordClass};
use serde::Serialize;

/// Which of the dictionary's senses count as classical. The paper does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Classical {
    /// Those with a quotation and no modern example.
    #[default]
    Unattested,
    /// Those with a quotation that opens with a 《title》, as in the script of the paper's authors.
    Titled,
}

impl FromStr for Classical {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "unattested" => Ok(Self::Unattested),
            "titled" => Ok(Self::Titled),
            _ => Err("use unattested or titled"),
        }
    }
}

/// What settles a part of speech. Each is tried on the ties that the one before leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Criterion {
    /// The number of the dictionary's senses that are not classical.
    Dictionary,
    /// The corpus frequency of those senses' example words.
    Corpus,
    /// The number of the wordnet's senses.
    Wordnet,
    /// The wordnet's first sense. The paper settled these by hand.
    Order,
}

/// The parts of speech of a word's modifier and head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Structure {
    /// A letter for each: Noun, Verb, Adjective, aDverb, X for any other, or ? if it is unknown.
    pub structure: String,
    /// The last criterion that either part needed.
    pub criterion: Criterion,
}

/// How often a word occurs in a corpus.
type Frequency = Box<dyn Fn(&str) -> u64 + Send + Sync>;

/// The sources of parts of speech. An empty one leaves the choice to the next.
pub struct Morphology {
    /// The Ministry of Education's dictionary.
    pub dictionary: Dictionary,
    /// Which of its senses to pass over.
    pub classical: Classical,
    /// How often a word occurs in a corpus.
    pub frequency: Frequency,
}

impl Default for Morphology {
    fn default() -> Self {
        Self {
            dictionary: Dictionary::default(),
            classical: Classical::default(),
            frequency: Box::new(|_| 0),
        }
    }
}

impl Morphology {
    /// The structure of a word that ends in `head`. Any other word is cut before its last character.
    pub fn structure(&self, lexicon: &Lexicon, word: &str, head: &str) -> Structure {
        let last = word.char_indices().last().map_or(0, |(at, _)| at);
        let (modifier, head) = word.split_at(word.strip_suffix(head).map_or(last, str::len));
        let (modifier_letter, modifier_criterion) = self.class(lexicon, modifier);
        let (head_letter, head_criterion) = self.class(lexicon, head);
        Structure {
            structure: format!("{modifier_letter}{head_letter}"),
            criterion: modifier_criterion.max(head_criterion),
        }
    }

    fn class(&self, lexicon: &Lexicon, part: &str) -> (char, Criterion) {
        let is_modern = |sense: &&CharacterSense| match self.classical {
            Classical::Unattested => !sense.is_quoted || !sense.examples.is_empty(),
            Classical::Titled => !sense.quotes_a_title,
        };
        let modern = |class| {
            self.dictionary
                .senses(part)
                .iter()
                .filter(is_modern)
                .filter(move |s| s.class == class)
        };
        let in_wordnet = || {
            lexicon
                .senses_of(part)
                .iter()
                .map(|&sense| lexicon[sense].class())
        };
        let weight = |criterion, class| match criterion {
            Criterion::Dictionary => modern(class).count() as u64,
            Criterion::Corpus => modern(class)
                .flat_map(|s| &s.examples)
                .map(|word| (self.frequency)(word))
                .sum(),
            Criterion::Wordnet => in_wordnet().filter(|&other| other == class).count() as u64,
            Criterion::Order => in_wordnet()
                .position(|other| other == class)
                .map_or(0, |at| u64::MAX - at as u64),
        };
        use WordClass::*;
        let mut tied = vec![
            (Noun, 'N'),
            (Verb, 'V'),
            (Adjective, 'A'),
            (Adverb, 'D'),
            (Other, 'X'),
        ];
        for criterion in [
            Criterion::Dictionary,
            Criterion::Corpus,
            Criterion::Wordnet,
            Criterion::Order,
        ] {
            let most = tied
                .iter()
                .map(|&(class, _)| weight(criterion, class))
                .max();
            tied.retain(|&(class, _)| Some(weight(criterion, class)) == most);
            if let [(_, letter)] = tied[..] {
                return (letter, criterion);
            }
        }
        ('?', Criterion::Order)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_criterion_settles_what_the_last_left_tied() {
        let json = r#"[
            {"title": "甲", "heteronyms": [{"definitions": [{"type": "名"},
                {"type": "動", "quote": ["某人．某詩"]}, {"type": "動", "quote": ["某人．某文"]}]}]},
            {"title": "乙", "heteronyms": [{"definitions": [
                {"type": "名", "example": ["如：「罕見」。"]}, {"type": "動", "example": ["如：「常見」。"]}]}]}
        ]"#;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, json).unwrap();
        let mut morphology = Morphology {
            dictionary: Dictionary::read(file.path()).unwrap(),
            classical: Classical::Unattested,
            frequency: Box::new(|word| if word == "常見" { 9 } else { 1 }),
        };
        let lexicon = ciyi_wordnet::sample();
        assert_eq!(
            morphology.class(&lexicon, "甲"),
            ('N', Criterion::Dictionary)
        );
        assert_eq!(morphology.class(&lexicon, "乙"), ('V', Criterion::Corpus));
        assert_eq!(
            morphology.class(&lexicon, "樂器"),
            ('N', Criterion::Wordnet)
        );
        assert_eq!(morphology.class(&lexicon, "丙"), ('?', Criterion::Order));
        morphology.classical = Classical::Titled;
        assert_eq!(
            morphology.class(&lexicon, "甲"),
            ('V', Criterion::Dictionary)
        );
    }
}
