//! Whether a word is a kind of its head at all, which the paper left to people.

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use ciyi_wordnet::{Lexicon, Relation, WordClass};
use rayon::prelude::*;

use super::Ranker;
use super::features::{self, Features, feature_set};
use super::softmax::{self, Choice, log_sum};
use crate::links::sense_pairs;
use crate::{Gold, GoldPair, Morphology, Reason, SenseVectors, Suggestion};

/// Endings that are grammar, so that nothing is a kind of them.
pub(crate) const SUFFIXES: [&str; 14] = [
    "子", "兒", "儿", "們", "们", "然", "的", "了", "著", "着", "得", "麼", "么", "於",
];

/// Enough to keep a rare feature's weight finite.
const PRIOR: f64 = 0.3;

/// The built-in weights rest on thousands of words, so it takes hundreds of verdicts to move them far.
const REVIEW_PRIOR: f64 = 30.0;

feature_set! {
    /// Of one sense of a word, and the head's sense that ranks first for it.
    Signs {
        bias,
        score,
        /// The log of the pair's probability among this sense's pairs, and among the word's.
        lead_in_sense,
        lead_in_word,
        same_class,
        same_tag,
        lower_is_noun,
        lower_is_stative,
        lower_position,
        upper_is_name,
        upper_is_function_word,
        upper_is_bound,
        /// A hyponym's definition has its hypernym's and more. One that adds nothing is a synonym's.
        definition_inherited,
        definition_adds_nothing,
        /// A head that is defined with the word is no more general than it.
        word_in_upper_definition,
        /// Words with many synonyms are mostly two synonyms joined, such as 購買.
        lower_synonyms,
        modifier_likeness,
        /// In a coordinate compound the modifier means what the word does, and is of its class.
        modifier_means_word,
        modifier_shares_class,
        modifier_in_definition,
        head_is_genus,
        same_genus,
        hyponyms,
        upper_examples,
        definition_length,
        word_senses,
        /// How many of the word's synonyms are single characters, as the head is.
        short_synonyms,
        head_in_upper_definition,
    }
}

/// A sense's best pair.
struct Candidate {
    pair: (usize, usize),
    features: Features,
    signs: Signs,
}

impl Ranker {
    /// The best pair of each of the word's senses that could be a kind of the head.
    fn candidates(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        word: &str,
        head: &str,
    ) -> Result<Vec<Candidate>> {
        let (upper, modifier) = (
            lexicon.senses_of(head),
            word.strip_suffix(head).unwrap_or_default(),
        );
        let modifiers = lexicon.senses_of(modifier);
        let pairs = sense_pairs(lexicon.senses_of(word), upper);
        let scored: Vec<_> = pairs
            .iter()
            .zip(self.score(lexicon, vectors, &pairs, &|_| false)?)
            .collect();
        let total = log_sum(scored.iter().map(|(_, scored)| scored.1));
        let mut candidates = Vec::new();
        for of_sense in scored.chunk_by(|x, y| x.0.0 == y.0.0) {
            let open = of_sense
                .iter()
                .rev()
                .filter(|((a, b), _)| lexicon.is_open(*a, *b));
            let Some(&(&(a, b), (features, score))) = open.max_by(|x, y| x.1.1.total_cmp(&y.1.1))
            else {
                continue;
            };
            if SUFFIXES.contains(&head)
                || lexicon.equivalents(a).any(|other| upper.contains(&other))
            {
                continue;
            }
            let (lower, upper) = (&lexicon.senses()[a], &lexicon.senses()[b]);
            let signs = Signs {
                bias: 1.0,
                score,
                lead_in_sense: score - log_sum(of_sense.iter().map(|(_, scored)| scored.1)),
                lead_in_word: score - total,
                same_class: features.same_class,
                same_tag: features.same_tag,
                lower_is_noun: (lower.class() == WordClass::Noun).into(),
                lower_is_stative: lower.pos.iter().any(|tag| tag == "VH").into(),
                lower_position: features::position(lexicon, a).ln_1p(),
                upper_is_name: features.upper_is_name,
                upper_is_function_word: (!matches!(
                    upper.class(),
                    WordClass::Noun | WordClass::Verb
                ))
                .into(),
                upper_is_bound: features.upper_is_bound,
                definition_inherited: features.definition_inherited,
                definition_adds_nothing: vectors
                    .profile(lexicon, a)?
                    .share_in(vectors.profile(lexicon, b)?),
                word_in_upper_definition: upper.definition.contains(word).into(),
                lower_synonyms: (lexicon.equivalents(a).count() as f32).ln_1p(),
                modifier_likeness: features::likest(
                    lexicon,
                    vectors,
                    b,
                    modifiers.iter().copied(),
                )?
                .0,
                modifier_means_word: features::likest(
                    lexicon,
                    vectors,
                    a,
                    modifiers.iter().copied(),
                )?
                .0,
                modifier_shares_class: modifiers
                    .iter()
                    .filter(|&&m| lexicon.senses()[m].class() == lower.class())
                    .count() as f32
                    / modifiers.len().max(1) as f32,
                modifier_in_definition: lower.definition.contains(modifier).into(),
                head_is_genus: features.head_is_genus,
                same_genus: features.same_genus,
                hyponyms: features.hyponyms,
                upper_examples: features.upper_examples,
                definition_length: (lower.definition.chars().count() as f32 + 1.0).ln()
                    - (upper.definition.chars().count() as f32 + 1.0).ln(),
                word_senses: (lexicon.senses_of(word).len() as f32).ln(),
                short_synonyms: lexicon
                    .equivalents(a)
                    .any(|other| lexicon.senses()[other].lemma.chars().count() == 1)
                    .into(),
                head_in_upper_definition: upper.definition.contains(head).into(),
            };
            candidates.push(Candidate {
                pair: (a, b),
                features,
                signs,
            });
        }
        Ok(candidates)
    }

    fn confidence(&self, candidate: &Candidate) -> f32 {
        1.0 / (1.0 + (-dot(&candidate.signs.values(), &self.confidence)).exp())
    }

    /// The word's most confident link to the head, if it would be offered one.
    pub(crate) fn most_confident(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        gold: &GoldPair,
    ) -> Result<Option<(f32, (usize, usize))>> {
        let candidates = self.candidates(lexicon, vectors, &gold.word, &gold.head)?;
        Ok(candidates
            .iter()
            .map(|c| (self.confidence(c), c.pair))
            .max_by(|a, b| a.0.total_cmp(&b.0)))
    }

    /// Moves the weights towards what reviewers decided. `is_right` gives their verdict on a pair
    /// of `reviewed`, if they have one; `imported` is the lexicon without those verdicts.
    pub fn with_reviews(
        &self,
        imported: &Lexicon,
        vectors: &SenseVectors,
        reviewed: &Gold,
        is_right: impl Fn((usize, usize)) -> Option<bool>,
    ) -> Result<Self> {
        let mut ranker = self.learn_within(
            REVIEW_PRIOR,
            imported,
            vectors,
            &reviewed.pairs.iter().collect::<Vec<_>>(),
            &|_| false,
        )?;
        let mut choices = Vec::new();
        for pair in reviewed
            .pairs
            .iter()
            .filter(|pair| pair.word.ends_with(&pair.head))
        {
            for candidate in ranker.candidates(imported, vectors, &pair.word, &pair.head)? {
                choices.extend(
                    is_right(candidate.pair)
                        .map(|yes| Choice::yes_or_no(&candidate.signs.values(), yes)),
                );
            }
        }
        ranker.confidence = softmax::fit(&choices, &self.confidence, REVIEW_PRIOR);
        Ok(ranker)
    }

    /// Fits on labelled words and on the wordnet's own compounds. Those are all kinds of their
    /// heads, so they get a bias of their own, and calibration rests on the labels alone.
    pub(super) fn fit_confidence(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        labels: &Gold,
        links: &Gold,
    ) -> Result<Vec<f32>> {
        let mut choices = Vec::new();
        for (gold, is_link) in [(labels, 0.0), (links, 1.0)] {
            for pair in &gold.pairs {
                for candidate in self.candidates(lexicon, vectors, &pair.word, &pair.head)? {
                    let row = [&candidate.signs.values()[..], &[is_link]].concat();
                    choices.push(Choice::yes_or_no(
                        &row,
                        pair.right.contains(&candidate.pair),
                    ));
                }
            }
        }
        let mut weights = softmax::fit(&choices, &[0.0; Signs::NAMES.len() + 1], PRIOR);
        weights.pop();
        Ok(weights)
    }
}

/// For each sense of each word that ends in a lemma, its likeliest link to a sense of such a
/// head, most confident first. Links that exist or follow, and those that close a cycle, are left out.
pub fn suggest(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    ranker: &Ranker,
    morphology: &Morphology,
) -> Result<Vec<Suggestion>> {
    let of_word = |word: &&str| {
        let mut found = Vec::new();
        for head in lexicon.heads(word) {
            let candidates = ranker.candidates(lexicon, vectors, word, head)?;
            found.extend(
                candidates
                    .into_iter()
                    .map(|c| (ranker.confidence(&c), head, c)),
            );
        }
        let is_head = |sense: usize| {
            word.ends_with(&lexicon.senses()[sense].lemma) && lexicon.senses()[sense].lemma != *word
        };
        found.retain(|(_, _, Candidate { pair: (a, b), .. })| {
            lexicon.path_up(*a, is_head).is_none()
                && lexicon.path_up(*b, |sense| sense == *a).is_none()
        });
        found.sort_by(|x, y| x.2.pair.0.cmp(&y.2.pair.0).then(y.0.total_cmp(&x.0)));
        found.dedup_by_key(|(_, _, candidate)| candidate.pair.0);
        let suggestion = |(confidence, head, candidate): (f32, &str, Candidate)| {
            Ok(Suggestion {
                word: word.to_string(),
                head: head.into(),
                hyponym: lexicon.senses()[candidate.pair.0].id.clone(),
                hypernym: lexicon.senses()[candidate.pair.1].id.clone(),
                confidence: Some(confidence),
                distance: vectors.distances(&[candidate.pair])?[0],
                structure: morphology.structure(lexicon, word, head),
                reason: reason(lexicon, vectors, &candidate)?,
            })
        };
        found
            .into_iter()
            .map(suggestion)
            .collect::<Result<Vec<_>>>()
    };
    let words: Vec<_> = lexicon.lemmas().collect();
    let mut suggestions = words
        .par_iter()
        .map(of_word)
        .collect::<Result<Vec<_>>>()?
        .concat();
    suggestions.sort_by(|a, b| {
        b.confidence
            .unwrap_or(0.0)
            .total_cmp(&a.confidence.unwrap_or(0.0))
    });
    Ok(suggestions)
}

fn reason(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    Candidate {
        pair: (a, b),
        features,
        ..
    }: &Candidate,
) -> Result<Reason> {
    /// Likeness and overlap are seldom this high by chance.
    const TELLING: f32 = 0.45;
    let (likeness, hyponym) =
        features::likest(lexicon, vectors, *a, lexicon.related(*b, Relation::Hyponym))?;
    Ok(match features::synonym_in(lexicon, *a, *b) {
        _ if features.head_is_genus > 0.0 => Reason::DefinedAsHead,
        Some(synonym) => Reason::DefinedAsSynonym(synonym.into()),
        _ if likeness > TELLING => Reason::LikeHyponym(lexicon.senses()[hyponym].lemma.clone()),
        _ if features.definition_inherited > TELLING => Reason::SharedDefinition,
        _ if features.head_in_definition > 0.0 => Reason::DefinedAsHead,
        _ => Reason::SimilarUse,
    })
}
