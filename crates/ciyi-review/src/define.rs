//! New senses, and corrections to old ones.

use ciyi_base::{Error, Result};
use ciyi_wordnet::{Lexicon, Sense, WordClass};
use serde::Deserialize;

use crate::review::not_undone;
use crate::{Decision, Verdict, Wording};

/// Far above any dictionary's entry.
const MAX_SENSE_CHARS: usize = 10_000;

/// A sense to add or to correct, in either script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Definition {
    /// The id of the sense to correct. What is left out below then stays as it is.
    pub sense: Option<String>,
    /// The word to give a new sense.
    pub word: String,
    /// Its tags. A new sense has its hypernym's by default.
    pub pos: Option<String>,
    /// What it means.
    pub definition: Option<String>,
    /// Sentences that use it. A word that is not marked is found.
    pub examples: Option<Vec<String>>,
    /// The id of a sense that it is a kind of.
    pub hypernym: Option<String>,
}

impl Definition {
    /// The lemma and what its sense is to say, in the lexicon's script.
    pub(crate) fn resolve(&self, lexicon: &Lexicon) -> Result<(String, Wording)> {
        let invalid = |advice: String| Err(Error::Invalid(advice));
        let find = |id: &Option<String>| {
            id.as_ref()
                .map(|id| {
                    lexicon
                        .require_sense(id)
                        .map(|index| &lexicon.senses()[index])
                })
                .transpose()
        };
        let (old, hypernym, word) = (find(&self.sense)?, find(&self.hypernym)?, self.word.trim());
        let lemma = match (old, &lexicon.lookup(word)[..]) {
            (Some(old), _) => old.lemma.clone(),
            (None, []) => lexicon.in_own_script(word),
            (None, [first, others @ ..]) if *first == word || others.is_empty() => {
                first.to_string()
            }
            (None, lemmas) => {
                return invalid(format!(
                    "{word} may be {}; give one of those",
                    lemmas.join(" or ")
                ));
            }
        };
        let own = |text: &String| lexicon.in_own_script(text.trim());
        let kept = old
            .iter()
            .flat_map(|old| &old.examples)
            .map(|example| example.sentence.to_string());
        let wording = Wording {
            pos: self
                .pos
                .clone()
                .or(old.or(hypernym).map(|sense| sense.pos.join(",")))
                .unwrap_or_default(),
            definition: self
                .definition
                .as_ref()
                .map(own)
                .or(old.map(|old| old.definition.clone()))
                .unwrap_or_default(),
            examples: self.examples.as_ref().map_or_else(
                || kept.collect(),
                |examples| examples.iter().map(own).collect(),
            ),
        };
        let sense = wording.sense("", &lemma);
        let length = [&lemma, &wording.pos, &wording.definition]
            .into_iter()
            .chain(&wording.examples)
            .map(|text| text.chars().count());
        if lemma.is_empty()
            || lemma.contains(char::is_control)
            || sense.definition.is_empty()
            || length.sum::<usize>() > MAX_SENSE_CHARS
        {
            return invalid(format!(
                "a sense needs a word and a definition, and at most {MAX_SENSE_CHARS} characters in all; give those"
            ));
        }
        let is_new = |example: &&ciyi_wordnet::Example| {
            old.is_none_or(|old| !old.examples.contains(example))
        };
        if let Some(example) = sense
            .examples
            .iter()
            .filter(is_new)
            .find(|example| example.target.is_none())
        {
            return invalid(format!(
                "the word cannot be found in \"{}\"; mark it as <{lemma}>",
                example.sentence
            ));
        }
        if let Some(upper) =
            hypernym.filter(|upper| ![upper.class(), WordClass::Other].contains(&sense.class()))
        {
            return invalid(format!(
                "{} {} is another part of speech; change the tag or the hypernym",
                upper.lemma, upper.id
            ));
        }
        let examples = sense
            .examples
            .iter()
            .map(|example| example.sentence.to_string())
            .collect();
        Ok((
            lemma,
            Wording {
                examples,
                ..wording
            },
        ))
    }
}

impl Wording {
    fn sense(&self, id: &str, lemma: &str) -> Sense {
        Sense::typed(id, lemma, &self.pos, &self.definition, &self.examples)
    }
}

/// Whether a definition or correction still fits the lexicon.
pub(crate) fn applies(lexicon: &Lexicon, decision: &Decision) -> bool {
    let is_own_id = |id: &str| {
        id.strip_prefix("ciyi-")
            .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    match lexicon.sense(&decision.hyponym) {
        Some(sense) => sense.lemma == decision.word,
        None => decision.verdict == Verdict::Define && is_own_id(&decision.hyponym),
    }
}

/// The imported lexicon with the senses that reviewers have written. The last word on each holds.
pub(crate) fn amended(imported: &Lexicon, decisions: &[Decision]) -> Lexicon {
    let mut lexicon = imported.clone();
    for decision in not_undone(decisions) {
        if let Some(wording) = decision
            .wording
            .as_ref()
            .filter(|_| applies(&lexicon, decision))
        {
            lexicon.define(wording.sense(&decision.hyponym, &decision.word));
        }
    }
    lexicon
}
