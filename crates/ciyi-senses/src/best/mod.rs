//! The learned method: a linear ranker over a word's sense pairs, and a logistic model of whether
//! a sense's best pair is right at all.

pub(crate) mod confidence;
pub(crate) mod features;
pub(crate) mod softmax;

use std::sync::LazyLock;

use ciyi_base::Result;
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::confidence::suggest;
use self::features::{Features, Hidden};
use self::softmax::Choice;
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
            let ranker = weights("ranker", &Features::NAMES);
            Ranker {
                compound: ranker.clone(),
                general: ranker,
                confidence: weights("confidence", &confidence::Signs::NAMES),
            }
        });
        &BUILT_IN
    }

    /// Fits the weights that ship, and returns them as `data/weights.json` has them.
    pub fn fit_built_in(lexicon: &Lexicon, vectors: &SenseVectors, labels: &Gold) -> Result<Value> {
        let pairs: Vec<_> = labels.pairs.iter().collect();
        let choices = choices(lexicon, vectors, &pairs, &|_| false)?;
        let compound = softmax::fit(&choices, &[0.0; Features::NAMES.len()], PRIOR);
        let unfitted = Self {
            general: compound.clone(),
            compound,
            confidence: vec![0.0; confidence::Signs::NAMES.len()],
        };
        let links = Gold::of_wordnet(lexicon);
        let as_used = unfitted.learn(
            lexicon,
            vectors,
            &links.iter().flat_map(|g| &g.pairs).collect::<Vec<_>>(),
            &|_| false,
        )?;
        let confidence = as_used.fit_confidence(lexicon, vectors, labels, &links[0])?;
        Ok(serde_json::json!({
        "ranker": named(&Features::NAMES, &unfitted.compound),
        "confidence": named(&confidence::Signs::NAMES, &confidence),
        }))
    }

    /// Learns from the lexicon's links, starting from the built-in weights.
    pub fn fit(lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Self> {
        let links = Gold::of_wordnet(lexicon);
        let pairs: Vec<_> = links.iter().flat_map(|gold| &gold.pairs).collect();
        Self::built_in().learn(lexicon, vectors, &pairs, &|_| false)
    }

    /// No feature sees a link from a sense that is `hidden`.
    pub(crate) fn learn(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        pairs: &[&GoldPair],
        hidden: Hidden,
    ) -> Result<Self> {
        self.learn_within(PRIOR, lexicon, vectors, pairs, hidden)
    }

    fn learn_within(
        &self,
        precision: f64,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        pairs: &[&GoldPair],
        hidden: Hidden,
    ) -> Result<Self> {
        let (compounds, others): (Vec<_>, Vec<_>) = pairs
            .iter()
            .partition(|pair| pair.word.ends_with(&pair.head));
        let fit = |pairs: Vec<&GoldPair>, prior| -> Result<_> {
            Ok(softmax::fit(
                &choices(lexicon, vectors, &pairs, hidden)?,
                prior,
                precision,
            ))
        };
        Ok(Self {
            compound: fit(compounds, &self.compound)?,
            general: fit(others, &self.general)?,
            confidence: self.confidence.clone(),
        })
    }

    /// The lexicon's links that the ranker doubts, worst first: those whose hyponym and hypernym
    /// are far less likely than another pair of their two lemmas.
    pub fn doubts(&self, lexicon: &Lexicon, vectors: &SenseVectors) -> Result<Vec<(usize, usize)>> {
        /// Twenty times less likely; a link that is nearer the best is seldom wrong.
        const BEHIND: f32 = 0.05;
        let of_lemmas = |gold: &GoldPair| {
            let pairs = gold.candidates(lexicon);
            let probabilities = self.probabilities(lexicon, vectors, &pairs)?;
            let best = probabilities.iter().copied().fold(0.0, f32::max);
            let links = probabilities.iter().map(|p| p / best).zip(pairs);
            Ok(links
                .filter(|(share, pair)| *share < BEHIND && gold.right.contains(pair))
                .collect::<Vec<_>>())
        };
        let links = Gold::of_wordnet(lexicon).map(|gold| gold.pairs).concat();
        let mut doubts = links
            .par_iter()
            .map(of_lemmas)
            .collect::<Result<Vec<_>>>()?
            .concat();
        doubts.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(doubts.into_iter().map(|(_, pair)| pair).collect())
    }

    /// Each pair's features and score.
    fn score(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        pairs: &[(usize, usize)],
        hidden: Hidden,
    ) -> Result<Vec<(Features, f32)>> {
        let lemma = |sense: usize| &lexicon.senses()[sense].lemma;
        let is_compound = pairs.iter().any(|&(a, b)| lemma(a).ends_with(lemma(b)));
        let weights = if is_compound {
            &self.compound
        } else {
            &self.general
        };
        let scored = |features: Features| {
            (
                features,
                ciyi_base::matrix::dot(&features.values(), weights),
            )
        };
        Ok(features::of_pairs(lexicon, vectors, pairs, hidden)?
            .into_iter()
            .map(scored)
            .collect())
    }

    /// The probability of each of two lemmas' sense pairs, given that one is right.
    pub(crate) fn probabilities(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        pairs: &[(usize, usize)],
    ) -> Result<Vec<f32>> {
        self.probabilities_hiding(lexicon, vectors, pairs, &|_| false)
    }

    pub(crate) fn probabilities_hiding(
        &self,
        lexicon: &Lexicon,
        vectors: &SenseVectors,
        pairs: &[(usize, usize)],
        hidden: Hidden,
    ) -> Result<Vec<f32>> {
        let scores: Vec<_> = self
            .score(lexicon, vectors, pairs, hidden)?
            .iter()
            .map(|scored| scored.1)
            .collect();
        let total = softmax::log_sum(scores.iter().copied());
        Ok(scores.iter().map(|score| (score - total).exp()).collect())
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
            rows: features.iter().flat_map(Features::values).collect(),
            right: pairs.iter().map(|pair| gold.right.contains(pair)).collect(),
        })
    };
    pairs
        .par_iter()
        .filter(|gold| !gold.right.is_empty())
        .map(choice)
        .collect()
}
