//! Tseng and Hsieh's method: of all pairs of a word's sense and its head's, the likeliest
//! hypernym link is the one whose vectors are nearest (§4.2).

use ciyi_base::Result;
use ciyi_wordnet::{Lexicon, Relation};
use rayon::prelude::*;

use crate::links::{best_first, sense_pairs};
use crate::{Morphology, Reason, SenseVectors, Suggestion};

/// The words of §3.1, each with its two characters: all three are lemmas, and all of their senses
/// have two examples or more. Homonyms are one lemma here, as they are there.
pub fn selected_words(lexicon: &Lexicon) -> Vec<[&str; 3]> {
    let is_exemplified = |lemma: &&str| {
        let senses = lexicon.senses_of(lemma);
        let examples = |&sense: &usize| {
            lexicon.senses()[sense]
                .examples
                .iter()
                .filter(|e| e.target.is_some())
                .count()
        };
        !senses.is_empty() && senses.iter().all(|sense| examples(sense) >= 2)
    };
    let words = lexicon.lemmas().filter_map(|word| {
        match word.split_inclusive(|_| true).collect::<Vec<_>>()[..] {
            [first, head] => Some([word, first, head]),
            _ => None,
        }
    });
    words
        .filter(|lemmas| lemmas.iter().all(is_exemplified))
        .collect()
}

pub(crate) fn scores(distances: &[Option<f32>]) -> Vec<Option<f32>> {
    distances
        .iter()
        .map(|distance| distance.map(|distance| 0.0 - distance))
        .collect()
}

/// The best pair of each selected NN or VV word that has no hypernym link to its last character,
/// nearest first.
pub fn suggest(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    morphology: &Morphology,
) -> Result<Vec<Suggestion>> {
    let suggest = |&[word, _, head]: &[&str; 3]| {
        let structure = morphology.structure(lexicon, word, head);
        let (lower, upper) = (lexicon.senses_of(word), lexicon.senses_of(head));
        let mut hypernyms = lower
            .iter()
            .flat_map(|&sense| lexicon.related(sense, Relation::Hypernym));
        if !matches!(&*structure.structure, "NN" | "VV")
            || hypernyms.any(|sense| upper.contains(&sense))
        {
            return Ok(None);
        }
        let mut pairs = sense_pairs(lower, upper);
        pairs.retain(|&(a, b)| lexicon.is_open(a, b));
        let distances = vectors.distances(&pairs)?;
        Ok(best_first(&scores(&distances))
            .first()
            .map(|&best| Suggestion {
                word: word.into(),
                head: head.into(),
                hyponym: lexicon.senses()[pairs[best].0].id.clone(),
                hypernym: lexicon.senses()[pairs[best].1].id.clone(),
                confidence: None,
                distance: distances[best],
                structure,
                reason: Reason::SimilarUse,
            }))
    };
    let words = selected_words(lexicon);
    let mut found: Vec<_> = words
        .par_iter()
        .filter_map(|word| suggest(word).transpose())
        .collect::<Result<_>>()?;
    let distance = |link: &Suggestion| link.distance.unwrap_or(f32::INFINITY);
    found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    Ok(found)
}
