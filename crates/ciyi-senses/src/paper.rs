//! Tseng and Hsieh's method (§4.2): of all pairs of a word's sense and its head's, the likeliest
//! hypernym link is the one whose vectors are nearest.

use ciyi_base::Result;
use ciyi_wordnet::{Lexicon, Relation, WordClass};
use rayon::prelude::*;
use serde::Serialize;

use crate::SenseVectors;

/// All sense pairs of a word and a head.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranking {
    /// The word, as it was asked for.
    pub word: String,
    /// The head, as it was asked for.
    pub head: String,
    /// The pairs, best first. Those without a score come last, in the order of the entries.
    pub pairs: Vec<Pair>,
}

/// A possible hypernym link.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pair {
    /// The id of the word's sense.
    pub hyponym: String,
    /// The id of the head's sense.
    pub hypernym: String,
    /// Minus the distance, so that higher is better.
    pub score: Option<f32>,
    /// The Euclidean distance of the sense vectors. `None` if either sense has none.
    pub distance: Option<f32>,
}

/// The parts of speech of a word's two characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Structure {
    /// Two nouns.
    NN,
    /// Two verbs.
    VV,
}

/// A link that the wordnet lacks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suggestion {
    /// A lemma of two characters.
    pub word: String,
    /// Its last character.
    pub head: String,
    /// The id of the word's sense.
    pub hyponym: String,
    /// The id of the head's sense.
    pub hypernym: String,
    /// Always `None`: this method does not judge whether the word is a kind of its head at all.
    pub confidence: Option<f32>,
    /// The Euclidean distance of the sense vectors.
    pub distance: f32,
    /// The word's structure.
    pub structure: Structure,
}

/// Ranks every pair of a sense of `word` and another sense of `head`.
///
/// Two lemmas are taken as spelled. Otherwise each word stands for all that
/// [`Lexicon::lookup`] finds, so that 面 after 拉面 includes 麵.
pub fn rank(lexicon: &Lexicon, vectors: &SenseVectors, word: &str, head: &str) -> Result<Ranking> {
    let (word, head) = (word.trim(), head.trim());
    let (mut lower, mut upper) = (
        lexicon.senses_of(word).to_vec(),
        lexicon.senses_of(head).to_vec(),
    );
    if lower.is_empty() || upper.is_empty() {
        (lower, upper) = (look_up(lexicon, word)?, look_up(lexicon, head)?);
    }
    Ok(Ranking {
        word: word.into(),
        head: head.into(),
        pairs: rank_senses(lexicon, vectors, &lower, &upper)?,
    })
}

/// The best pair of each NN or VV word of two characters that has no hypernym link to its last
/// character, nearest first.
pub fn suggest(lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Vec<Suggestion>> {
    let lemmas: Vec<_> = lexicon.lemmas().collect();
    let found = lemmas
        .par_iter()
        .filter_map(|word| suggest_for(lexicon, vectors, word).transpose());
    let mut suggestions: Vec<_> = found.collect::<Result<_>>()?;
    suggestions.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    Ok(suggestions)
}

fn look_up(lexicon: &Lexicon, query: &str) -> Result<Vec<usize>> {
    let lemmas = lexicon.require(query)?.into_iter();
    Ok(lemmas
        .flat_map(|lemma| lexicon.senses_of(lemma))
        .copied()
        .collect())
}

fn suggest_for(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    word: &str,
) -> Result<Option<Suggestion>> {
    let characters: Vec<_> = word.split_inclusive(|_| true).collect();
    let [first, head] = characters[..] else {
        return Ok(None);
    };
    let structure = match (usual_class(lexicon, first), usual_class(lexicon, head)) {
        (Some(WordClass::Noun), Some(WordClass::Noun)) => Structure::NN,
        (Some(WordClass::Verb), Some(WordClass::Verb)) => Structure::VV,
        _ => return Ok(None),
    };
    let (lower, upper) = (lexicon.senses_of(word), lexicon.senses_of(head));
    let mut hypernyms = lower
        .iter()
        .flat_map(|&sense| lexicon.related(sense, Relation::Hypernym));
    if hypernyms.any(|sense| upper.contains(&sense)) {
        return Ok(None);
    }
    let best = rank_senses(lexicon, vectors, lower, upper)?
        .into_iter()
        .next();
    Ok(best.and_then(|pair| {
        Some(Suggestion {
            word: word.into(),
            head: head.into(),
            hyponym: pair.hyponym,
            hypernym: pair.hypernym,
            confidence: None,
            distance: pair.distance?,
            structure,
        })
    }))
}

/// The class that most of a lemma's senses have; in a tie, that of the earliest sense.
fn usual_class(lexicon: &Lexicon, lemma: &str) -> Option<WordClass> {
    let senses = lexicon.senses_of(lemma).iter();
    let classes: Vec<_> = senses
        .map(|&sense| lexicon.senses()[sense].class())
        .collect();
    let count = |class: &WordClass| classes.iter().filter(|&other| other == class).count();
    // `max_by_key` takes the last of equals.
    classes.iter().copied().rev().max_by_key(count)
}

fn rank_senses(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    lower: &[usize],
    upper: &[usize],
) -> Result<Vec<Pair>> {
    let upper_vectors = upper.iter().map(|&sense| vectors.sense(sense));
    let upper_vectors: Vec<_> = upper_vectors.collect::<Result<_>>()?;
    let mut pairs = Vec::new();
    for &hyponym in lower {
        let vector = vectors.sense(hyponym)?;
        for (&hypernym, other) in upper.iter().zip(&upper_vectors) {
            if hyponym != hypernym {
                let distance = vector
                    .as_ref()
                    .zip(other.as_ref())
                    .map(|(a, b)| ciyi_base::matrix::distance(a, b));
                pairs.push(Pair {
                    hyponym: lexicon.senses()[hyponym].id.clone(),
                    hypernym: lexicon.senses()[hypernym].id.clone(),
                    score: distance.map(|distance| 0.0 - distance),
                    distance,
                });
            }
        }
    }
    let order = |pair: &Pair| pair.distance.unwrap_or(f32::INFINITY);
    pairs.sort_by(|a, b| order(a).total_cmp(&order(b)));
    Ok(pairs)
}
