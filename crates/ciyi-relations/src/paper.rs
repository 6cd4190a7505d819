//! Tseng and Hsieh's method: of all pairs of a word's sense and its head's, the likeliest
//! hypernym link is the one whose vectors are nearest (§4.2).

use ciyi_base::Result;
use ciyi_senses::{SelectedWord, SenseVectors, selected_words};
use ciyi_wordnet::{Relation, SensePair};
use rayon::prelude::*;

use crate::links::best_first;
use crate::{Morphology, Reason, Reviewed, Suggestion};

pub(crate) fn scores(distances: &[Option<f32>]) -> Vec<Option<f32>> {
    // Negation would make a distance of 0 a score of -0.
    let score = |distance: f32| 0.0 - distance;
    distances.iter().map(|known| known.map(score)).collect()
}

/// The best open pair of each selected NN or VV word that has no hypernym link to its last
/// character, nearest first.
pub fn suggest(
    vectors: &SenseVectors,
    morphology: &Morphology,
    reviewed: &Reviewed,
) -> Result<Vec<Suggestion>> {
    let mut suggestions: Vec<_> = selected_words(reviewed.lexicon)
        .into_par_iter()
        .filter_map(|word| suggestion(word, vectors, morphology, reviewed).transpose())
        .collect::<Result<_>>()?;
    let distance = |link: &Suggestion| link.distance.unwrap_or(f32::INFINITY);
    suggestions.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    Ok(suggestions)
}

fn suggestion(
    SelectedWord { word, head, .. }: SelectedWord,
    vectors: &SenseVectors,
    morphology: &Morphology,
    reviewed: &Reviewed,
) -> Result<Option<Suggestion>> {
    let lexicon = reviewed.lexicon;
    let structure = morphology.structure(lexicon, word, head);
    let word_senses = lexicon.senses_of(word);
    let head_senses = lexicon.senses_of(head);
    let is_linked = word_senses
        .iter()
        .flat_map(|&sense| lexicon.stated(sense, Relation::Hypernym))
        .any(|hypernym| head_senses.contains(&hypernym));
    if is_linked || !matches!(&*structure.structure, "NN" | "VV") {
        return Ok(None);
    }
    let mut pairs = SensePair::all(word_senses, head_senses);
    pairs.retain(|&pair| (reviewed.is_open)(pair));
    let distances = vectors.distances(&pairs)?;
    let ranks = best_first(&scores(&distances));
    Ok(ranks.first().map(|&best| Suggestion {
        word: word.into(),
        head: head.into(),
        hyponym: lexicon[pairs[best].source].id.clone(),
        hypernym: lexicon[pairs[best].target].id.clone(),
        confidence: None,
        distance: distances[best],
        structure,
        reason: Reason::SimilarUse,
    }))
}
