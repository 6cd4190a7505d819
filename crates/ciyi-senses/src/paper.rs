//! Tseng and Hsieh's method: of all pairs of a word's sense and its head's, the likeliest
//! hypernym link is the one whose vectors are nearest (§4.2).

use ciyi_base::Result;
use ciyi_wordnet::{Lexicon, Relation, SenseIndex, SensePair};
use rayon::prelude::*;

use crate::links::best_first;
use crate::{Morphology, Reason, Reviewed, SenseVectors, Suggestion};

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
