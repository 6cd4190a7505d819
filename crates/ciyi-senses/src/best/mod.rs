//! The learned method: a linear ranker over a word's sense pairs, and a logistic model of whether
//! a sense's best pair is right at all.

mod calibration;
pub(crate) mod confidence;
mod doubts;
pub(crate) mod features;
pub(crate) mod softmax;
mod suggest;

use std::sync::LazyLock;

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use ciyi_wordnet::{Lexicon, SensePair};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::confidence::ConfidenceFeatures;
pub use self::doubts::Doubt;
use self::features::{Hidden, NOTHING_HIDDEN, PairFeatures};
use self::softmax::{Choice, log_sum};
pub use self::suggest::{Suggestions, suggest};
use crate::{Gold, GoldPair, SenseVectors};

/// How firmly the built-in weights hold against a wordnet's links, as the precision of a Gaussian
/// prior. Loosely, since each wordnet has its own habits in choosing senses.
const PRIOR: f64 = 1.0;

/// A coefficient for each feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranker {
    /// For a word and a lemma that it ends in.
    compound: Vec<f32>,
    /// For any other two lemmas. Their links differ: more follow from the definition alone.
    general: Vec<f32>,
    confidence: Vec<f32>,
}

/// A pair as the ranker sees it.
struct ScoredPair {
    pair: SensePair,
    features: PairFeatures,
    score: f32,
}

/// The log of the sum of the pairs' exponentiated scores.
fn log_total(pairs: &[ScoredPair]) -> f32 {
    log_sum(pairs.iter().map(|scored| scored.score))
}

/// One set of the coefficients that ship, in the order of `names`.
pub(crate) fn weights(set: &str, names: &[&str]) -> Vec<f32> {
    static ALL: LazyLock<Value> = LazyLock::new(|| {
        include_str!("../../data/weights.json")
            .parse()
            .expect("tested")
    });
    names
        .iter()
        .map(|name| ALL[set][name].as_f64().unwrap_or(0.0) as f32)
        .collect()
}

/// Coefficients by name, as `data/weights.json` has them.
pub(crate) fn named(names: &[&str], weights: &[f32]) -> Value {
    let round = |&weight: &f32| (f64::from(weight) * 100.0).round() / 100.0;
    names
        .iter()
        .copied()
        .zip(weights.iter().map(round))
        .collect()
}

impl Ranker {
    /// The weights that ship, which were fitted on model-labelled compounds.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Ranker> = LazyLock::new(|| {
            let ranker = weights("ranker", &PairFeatures::NAMES);
            Ranker {
                compound: ranker.clone(),
                general: ranker,
                confidence: weights("confidence", &ConfidenceFeatures::NAMES),
            }
        });
        &BUILT_IN
    }

    /// Fits the weights that ship, and returns them as `data/weights.json` has them.
    pub fn fit_built_in(lexicon: &Lexicon, vectors: &SenseVectors, labels: &Gold) -> Result<Value> {
        let labelled: Vec<_> = labels.pairs.iter().collect();
        let choices = choices(lexicon, vectors, &labelled, NOTHING_HIDDEN)?;
        let ranker = softmax::fit(&choices, &[0.0; PairFeatures::NAMES.len()], PRIOR);
        let built_in = Self {
            compound: ranker.clone(),
            general: ranker.clone(),
            confidence: vec![0.0; ConfidenceFeatures::NAMES.len()],
        };
        // The confidence model will see the scores of a ranker that a build has fitted.
        let as_used = built_in.learn_wordnet(lexicon, vectors)?;
        let [head_links, _] = Gold::of_wordnet(lexicon);
        let confidence = as_used.fit_confidence(lexicon, vectors, labels, &head_links)?;
        Ok(serde_json::json!({
            "ranker": named(&PairFeatures::NAMES, &ranker),
            "confidence": named(&ConfidenceFeatures::NAMES, &confidence),
        }))
    }

    /// Learns from the lexicon's links, starting from the built-in weights.
    pub fn fit(lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Self> {
        Self::built_in().learn_wordnet(lexicon, vectors)
    }

    fn learn_wordnet(&self, lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Self> {
        let links = Gold::of_wordnet(lexicon);
        let pairs: Vec<_> = links.iter().flat_map(|gold| &gold.pairs).collect();
        self.learn(lexicon, vectors, &pairs, NOTHING_HIDDEN)
    }

    /// No feature sees a link from a sense that is `hidden`.
    pub(crate) fn learn(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        pairs: &[&GoldPair],
        hidden: Hidden,
    ) -> Result<Self> {
        let (compounds, others): (Vec<_>, Vec<_>) =
            pairs.iter().partition(|pair| pair.is_compound());
        let fit = |pairs: &[&GoldPair], prior: &[f32]| -> Result<_> {
            let choices = choices(lexicon, vectors, pairs, hidden)?;
            Ok(softmax::fit(&choices, prior, PRIOR))
        };
        Ok(Self {
            compound: fit(&compounds, &self.compound)?,
            general: fit(&others, &self.general)?,
            confidence: self.confidence.clone(),
        })
    }

    fn score(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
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
        let features = features::of_pairs(lexicon, vectors, pairs, hidden)?;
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
        vectors: &SenseVectors,
        pairs: &[SensePair],
        hidden: Hidden,
    ) -> Result<Vec<f32>> {
        let scored = self.score(lexicon, vectors, pairs, hidden)?;
        let total = log_total(&scored);
        Ok(scored
            .iter()
            .map(|pair| (pair.score - total).exp())
            .collect())
    }
}

fn choices(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    pairs: &[&GoldPair],
    hidden: Hidden,
) -> Result<Vec<Choice>> {
    let choice = |gold: &&GoldPair| {
        let pairs = gold.candidates(lexicon);
        let features = features::of_pairs(lexicon, vectors, &pairs, hidden)?;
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
