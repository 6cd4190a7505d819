//! The spans of a lexicon that are encoded, and their keys.

use std::borrow::Cow;
use std::ops::Range;

use ciyi_bert::Encoder;
use ciyi_wordnet::{Example, Lexicon, SenseIndex};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// What a span is to its sense. Each role has a matrix with a row for every sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The target of an example.
    Example,
    /// The definition in `lemma：definition`.
    Definition,
    /// The lemma in `lemma：definition`.
    Lemma,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Example, Self::Definition, Self::Lemma];

    /// The file of its matrix.
    pub fn file(self) -> &'static str {
        match self {
            Self::Example => "senses.safetensors",
            Self::Definition => "definitions.safetensors",
            Self::Lemma => "lemmas.safetensors",
        }
    }
}

/// A span in its text.
pub(crate) struct Context<'a> {
    pub sense: SenseIndex,
    pub role: Role,
    pub text: Cow<'a, str>,
    pub span: Range<usize>,
    pub key: u64,
}

/// Identifies a vector by all that it depends on. Among a million keys, two collide once in
/// some 40 million lexicons.
fn key(encoder_fingerprint: &str, text: &str, span: &Range<usize>) -> u64 {
    let parts = [
        xxh3_64(encoder_fingerprint.as_bytes()),
        span.start as u64,
        span.end as u64,
    ];
    xxh3_64_with_seed(
        text.as_bytes(),
        xxh3_64(parts.map(u64::to_le_bytes).as_flattened()),
    )
}

/// The key of an example's vector, if it has a target.
pub(crate) fn example_key(encoder_fingerprint: &str, example: &Example) -> Option<u64> {
    Some(key(
        encoder_fingerprint,
        &example.sentence.text,
        example.target.as_ref()?,
    ))
}

/// Every span of `lexicon` that `encoder` can give a vector.
pub(crate) fn contexts<'a>(
    lexicon: &'a Lexicon,
    encoder: &Encoder,
    encoder_fingerprint: &str,
) -> Vec<Context<'a>> {
    let mut contexts = Vec::new();
    for index in lexicon.indexes() {
        let sense = &lexicon[index];
        let mut add = |role, text: Cow<'a, str>, span: Range<usize>| {
            if encoder.has_tokens(&text[span.clone()]) {
                let key = key(encoder_fingerprint, &text, &span);
                contexts.push(Context {
                    sense: index,
                    role,
                    text,
                    span,
                    key,
                });
            }
        };
        for Example { sentence, target } in &sense.examples {
            if let Some(target) = target {
                add(Role::Example, (&sentence.text).into(), target.clone());
            }
        }
        let gloss = format!("{}：{}", sense.lemma, sense.definition);
        let definition = gloss.len() - sense.definition.len()..gloss.len();
        add(Role::Definition, gloss.clone().into(), definition);
        add(Role::Lemma, gloss.into(), 0..sense.lemma.len());
    }
    contexts
}
