//! A linear model of which pair of two words' senses is the link.

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use ciyi_senses::softmax::{self, Choice, log_sum};
use ciyi_wordnet::{Lexicon, SensePair};
use rayon::prelude::*;

use super::features::{self, Hidden, PairFeatures};
use crate::{GoldPair, Profiles};

/// How firmly the built-in weights hold against a wordnet's links, as the precision of a Gaussian
/// prior. Loosely, since each wordnet has its own habits in choosing senses.
pub(super) const PRIOR: f64 = 1.0;

/// A weight for each feature, in the order of the features.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranker {
    /// For a word and a lemma that it ends in.
    pub(super) compound: Vec<f32>,
    /// For any other two lemmas. Their links differ: more follow from the definition alone.
    pub(super) general: Vec<f32>,
    pub(super) confidence: Vec<f32>,
}

/// A pair as the ranker sees it.
pub(super) struct ScoredPair {
    pub pair: SensePair,
    pub features: PairFeatures,
    pub score: f32,
}

/// The log of the sum of the pairs' exponentiated scores.
pub(super) fn log_total(pairs: &[ScoredPair]) -> f32 {
    log_sum(pairs.iter().map(|scored| scored.score))
}

impl Ranker {
    /// No feature sees a link from a sense that is `hidden`.
    pub(crate) fn learn(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        pairs: &[&GoldPair],
        hidden: Hidden,
    ) -> Result<Self> {
        let (compounds, others): (Vec<_>, Vec<_>) =
            pairs.iter().partition(|pair| pair.is_compound());
        let fit = |pairs: &[&GoldPair], prior: &[f32]| -> Result<_> {
            let choices = choices(lexicon, profiles, pairs, hidden)?;
            Ok(softmax::fit(&choices, prior, PRIOR))
        };
        Ok(Self {
            compound: fit(&compounds, &self.compound)?,
            general: fit(&others, &self.general)?,
            confidence: self.confidence.clone(),
        })
    }

    pub(super) fn score(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        pairs: &[SensePair],
        hidden: Hidden,
    ) -> Result<Vec<ScoredPair>> {
        let is_compound = |pair: &SensePair| {
            let word = &lexicon[pair.source].lemma;
            word.ends_with(&lexicon[pair.target].lemma)
        };
        let weights = if pairs.iter().any(is_compound) {
            &self.compound
        } else {
            &self.general
        };
        let features = features::of_pairs(lexicon, profiles, pairs, hidden)?;
        let scored = pairs
            .iter()
            .zip(features)
            .map(|(&pair, features)| ScoredPair {
                pair,
                features,
                score: dot(&features.values(), weights),
            });
        Ok(scored.collect())
    }

    /// The probability of each pair, given that one of them is right.
    pub(crate) fn probabilities(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        pairs: &[SensePair],
        hidden: Hidden,
    ) -> Result<Vec<f32>> {
        let scored = self.score(lexicon, profiles, pairs, hidden)?;
        let total = log_total(&scored);
        Ok(scored
            .iter()
            .map(|pair| (pair.score - total).exp())
            .collect())
    }
}

pub(super) fn choices(
    lexicon: &Lexicon,
    profiles: &Profiles,
    pairs: &[&GoldPair],
    hidden: Hidden,
) -> Result<Vec<Choice>> {
    let choice = |gold: &&GoldPair| {
        let pairs = gold.candidates(lexicon);
        let features = features::of_pairs(lexicon, profiles, &pairs, hidden)?;
        Ok(Choice {
            rows: features.iter().flat_map(PairFeatures::values).collect(),
            right: pairs.iter().map(|pair| gold.right.contains(pair)).collect(),
        })
    };
    pairs
        .par_iter()
        .filter(|gold| !gold.right.is_empty())
        .map(choice)
        .collect()
}
