//! Whether a word is a kind of its head at all, which the paper left to people.

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use ciyi_senses::softmax::{self, Choice};
use ciyi_wordnet::{Lexicon, SenseIndex, SensePair, WordClass};

use super::features::{
    NOTHING_HIDDEN, PairFeatures, damped, feature_set, is_function_word, likeness,
};
use super::ranker::{Ranker, ScoredPair, log_total};
use crate::{Gold, GoldPair, Profiles, Reviewed};

/// Endings that are grammar, so that nothing is a kind of them.
pub(crate) const SUFFIXES: [&str; 14] = [
    "子", "兒", "儿", "們", "们", "然", "的", "了", "著", "着", "得", "麼", "么", "於",
];

/// Enough to keep a rare feature's weight finite.
const PRIOR: f64 = 0.3;

feature_set! {
    /// Of one sense of a word, and the head's sense that ranks first for it.
    ConfidenceFeatures {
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

/// A sense's best pair with one head.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub pair: SensePair,
    /// The model's own, which no review has moved.
    pub confidence: f32,
    pub(super) pair_features: PairFeatures,
    features: ConfidenceFeatures,
}

/// A word and a head, with every pair of their senses scored.
pub(super) struct Compound<'a> {
    ranker: &'a Ranker,
    lexicon: &'a Lexicon,
    profiles: &'a Profiles,
    word: &'a str,
    head: &'a str,
    pairs: Vec<ScoredPair>,
    log_total: f32,
}

impl Compound<'_> {
    /// The best open pair of each of the word's senses that could be a kind of the head.
    /// Reviews only choose among the pairs: no feature sees them.
    pub fn candidates(&self, reviewed: &Reviewed) -> Result<Vec<Candidate>> {
        let head_senses = self.lexicon.senses_of(self.head);
        let mut candidates = Vec::new();
        for of_sense in self.pairs.chunk_by(|a, b| a.pair.source == b.pair.source) {
            let mut synonyms = reviewed.lexicon.equivalents(of_sense[0].pair.source);
            if synonyms.any(|synonym| head_senses.contains(&synonym)) {
                continue;
            }
            let open = of_sense
                .iter()
                .filter(|scored| (reviewed.is_open)(scored.pair));
            // Reversed, so that the earliest of equals wins.
            let Some(best) = open.rev().max_by(|a, b| a.score.total_cmp(&b.score)) else {
                continue;
            };
            let features = self.features(best, of_sense)?;
            let log_odds = dot(&features.values(), &self.ranker.confidence);
            candidates.push(Candidate {
                pair: best.pair,
                confidence: 1.0 / (1.0 + (-log_odds).exp()),
                pair_features: best.features,
                features,
            });
        }
        Ok(candidates)
    }

    /// `of_sense` has all the pairs of the lower sense of `scored`.
    fn features(&self, scored: &ScoredPair, of_sense: &[ScoredPair]) -> Result<ConfidenceFeatures> {
        let Self {
            lexicon,
            profiles,
            word,
            head,
            ..
        } = *self;
        let SensePair { source, target } = scored.pair;
        let lower = &lexicon[source];
        let upper = &lexicon[target];
        let lower_profile = profiles.get(lexicon, source)?;
        let upper_profile = profiles.get(lexicon, target)?;
        let modifier = word.strip_suffix(head).unwrap_or_default();
        let modifier_senses = lexicon.senses_of(modifier);
        let shares_class = |sense: &&SenseIndex| lexicon[**sense].class() == lower.class();
        let sharing_class = modifier_senses.iter().filter(shares_class).count();
        let is_short = |sense: SenseIndex| lexicon[sense].lemma.chars().count() == 1;
        let log_length = |definition: &str| (definition.chars().count() as f32 + 1.0).ln();
        Ok(ConfidenceFeatures {
            bias: 1.0,
            score: scored.score,
            lead_in_sense: scored.score - log_total(of_sense),
            lead_in_word: scored.score - self.log_total,
            same_class: scored.features.same_class,
            same_tag: scored.features.same_tag,
            lower_is_noun: (lower.class() == WordClass::Noun).into(),
            lower_is_stative: lower.pos.iter().any(|tag| tag == "VH").into(),
            lower_position: damped(lexicon.place_in_entry(source)),
            upper_is_name: scored.features.upper_is_name,
            upper_is_function_word: is_function_word(upper).into(),
            upper_is_bound: scored.features.upper_is_bound,
            definition_inherited: scored.features.definition_inherited,
            definition_adds_nothing: lower_profile.share_in(upper_profile),
            word_in_upper_definition: upper.definition.contains(word).into(),
            lower_synonyms: damped(lexicon.equivalents(source).count()),
            modifier_likeness: likeness(lexicon, profiles, target, modifier_senses)?,
            modifier_means_word: likeness(lexicon, profiles, source, modifier_senses)?,
            modifier_shares_class: sharing_class as f32 / modifier_senses.len().max(1) as f32,
            modifier_in_definition: lower.definition.contains(modifier).into(),
            head_is_genus: scored.features.head_is_genus,
            same_genus: scored.features.same_genus,
            hyponyms: scored.features.hyponyms,
            upper_examples: scored.features.upper_examples,
            definition_length: log_length(&lower.definition) - log_length(&upper.definition),
            word_senses: (lexicon.senses_of(word).len() as f32).ln(),
            short_synonyms: lexicon.equivalents(source).any(is_short).into(),
            head_in_upper_definition: upper.definition.contains(head).into(),
        })
    }
}

impl Ranker {
    /// Scores the pairs of a word and a head. A head that is a suffix has none.
    pub(super) fn compound<'a>(
        &'a self,
        lexicon: &'a Lexicon,
        profiles: &'a Profiles,
        word: &'a str,
        head: &'a str,
    ) -> Result<Compound<'a>> {
        let pairs = if SUFFIXES.contains(&head) {
            Vec::new()
        } else {
            SensePair::all(lexicon.senses_of(word), lexicon.senses_of(head))
        };
        let pairs = self.score(lexicon, profiles, &pairs, NOTHING_HIDDEN)?;
        Ok(Compound {
            ranker: self,
            lexicon,
            profiles,
            word,
            head,
            log_total: log_total(&pairs),
            pairs,
        })
    }

    /// The candidates of two judged lemmas, as they would be offered before any review.
    pub(crate) fn candidates(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        gold: &GoldPair,
    ) -> Result<Vec<Candidate>> {
        self.compound(lexicon, profiles, &gold.word, &gold.head)?
            .candidates(&Reviewed::nothing(lexicon))
    }

    /// Fits on labelled words and on the wordnet's own compounds. Those are all kinds of their
    /// heads, so they get a bias of their own, and calibration rests on the labels alone.
    pub(super) fn fit_confidence(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        labels: &Gold,
        links: &Gold,
    ) -> Result<Vec<f32>> {
        let mut choices = Vec::new();
        for (set, own_bias) in [(labels, 0.0), (links, 1.0)] {
            for gold in &set.pairs {
                for candidate in self.candidates(lexicon, profiles, gold)? {
                    let row = [&candidate.features.values()[..], &[own_bias]].concat();
                    let is_right = gold.right.contains(&candidate.pair);
                    choices.push(Choice::yes_or_no(&row, is_right));
                }
            }
        }
        let zeros = [0.0; ConfidenceFeatures::NAMES.len() + 1];
        let mut weights = softmax::fit(&choices, &zeros, PRIOR);
        weights.pop();
        Ok(weights)
    }
}
