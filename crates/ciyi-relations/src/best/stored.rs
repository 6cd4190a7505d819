//! The ranker in the manifest of the sense vectors that it was fitted on.

use ciyi_base::{Error, Result, message};
use serde::{Deserialize, Serialize};

use super::Ranker;
use super::confidence::ConfidenceFeatures;
use super::features::PairFeatures;
use crate::Weights;

/// What the positions of format 1 stand for. These lists never change, whatever the features do.
const FORMAT_1_PAIR: [&str; 19] = [
    "usage_cosine",
    "definition_cosine",
    "lemma_cosine",
    "synset_likeness",
    "hyponym_likeness",
    "hyponyms",
    "same_class",
    "same_tag",
    "lower_is_first",
    "upper_position",
    "upper_is_name",
    "upper_examples",
    "upper_is_bound",
    "definition_inherited",
    "same_genus",
    "head_is_genus",
    "head_in_definition",
    "synonym_in_definition",
    "are_synonyms",
];
const FORMAT_1_CONFIDENCE: [&str; 28] = [
    "bias",
    "score",
    "lead_in_sense",
    "lead_in_word",
    "same_class",
    "same_tag",
    "lower_is_noun",
    "lower_is_stative",
    "lower_position",
    "upper_is_name",
    "upper_is_function_word",
    "upper_is_bound",
    "definition_inherited",
    "definition_adds_nothing",
    "word_in_upper_definition",
    "lower_synonyms",
    "modifier_likeness",
    "modifier_means_word",
    "modifier_shares_class",
    "modifier_in_definition",
    "head_is_genus",
    "same_genus",
    "hyponyms",
    "upper_examples",
    "definition_length",
    "word_senses",
    "short_synonyms",
    "head_in_upper_definition",
];

/// A ranker as it is stored. Its features may be those of another version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredRanker {
    compound: StoredWeights,
    general: StoredWeights,
    confidence: StoredWeights,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a set of the ranker's weights cannot be read")]
enum StoredWeights {
    ByName(Weights),
    /// As format 1 has them.
    ByPosition(Vec<f32>),
}

impl StoredWeights {
    fn in_order(&self, names: &[&str], positions: &[&str]) -> Result<Vec<f32>> {
        let weights = match self {
            Self::ByName(weights) => weights.in_order(names),
            Self::ByPosition(values) if values.len() == positions.len() => {
                Weights::new(positions, values).in_order(names)
            }
            Self::ByPosition(values) => Err(format!(
                "{} weights for {} features",
                values.len(),
                positions.len()
            )),
        };
        weights.map_err(|fault| {
            Error::Missing(message!(
                "the stored ranker does not fit this version of ciyi ({fault}); \
                 run `ciyi senses build`",
                "已保存的排序模型不适用于这个版本的 ciyi，请运行 `ciyi senses build`",
                "已儲存的排序模型不適用於這個版本的 ciyi，請執行 `ciyi senses build`"
            ))
        })
    }
}

impl Ranker {
    /// Its weights by name.
    pub fn to_stored(&self) -> StoredRanker {
        let by_name = |names, values| StoredWeights::ByName(Weights::new(names, values));
        StoredRanker {
            compound: by_name(&PairFeatures::NAMES, &self.compound),
            general: by_name(&PairFeatures::NAMES, &self.general),
            confidence: by_name(&ConfidenceFeatures::NAMES, &self.confidence),
        }
    }

    /// Fails unless there is a weight for each feature, and no other.
    pub fn from_stored(stored: &StoredRanker) -> Result<Self> {
        let StoredRanker {
            compound,
            general,
            confidence,
        } = stored;
        Ok(Self {
            compound: compound.in_order(&PairFeatures::NAMES, &FORMAT_1_PAIR)?,
            general: general.in_order(&PairFeatures::NAMES, &FORMAT_1_PAIR)?,
            confidence: confidence.in_order(&ConfidenceFeatures::NAMES, &FORMAT_1_CONFIDENCE)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// The built-in weights as a build of version 0.1.0 stored them, if it had no links to learn.
    fn format_1() -> Value {
        let pair = json!([
            6.01, 1.53, 2.93, 4.35, 2.76, 0.36, 2.78, 1.21, 1.54, -0.7, -1.18, 1.24, 0.51, 1.55,
            0.41, 1.95, 0.17, 1.03, -3.77
        ]);
        let confidence = json!([
            -6.15, 0.28, 1.44, 0.3, 2.62, 0.43, 0.26, -1.75, -0.56, -2.37, -3.13, -0.91, 0.58,
            -3.12, -1.15, -1.08, -2.66, 1.8, -0.08, 0.18, 0.2, 0.09, 0.14, 0.16, -0.22, -0.18,
            0.41, -0.55
        ]);
        json!({"compound": pair, "general": pair, "confidence": confidence})
    }

    fn read(stored: &Value) -> Result<Ranker> {
        Ranker::from_stored(&serde_json::from_str(&stored.to_string()).unwrap())
    }

    #[test]
    fn each_position_of_format_1_goes_to_its_feature() {
        let ranker = read(&format_1()).unwrap();
        let stored = json!(ranker.to_stored());
        let cases = [
            ("compound", "usage_cosine", 6.01f32),
            ("compound", "upper_position", -0.7),
            ("general", "are_synonyms", -3.77),
            ("confidence", "bias", -6.15),
            ("confidence", "lower_synonyms", -1.08),
            ("confidence", "head_in_upper_definition", -0.55),
        ];
        for (set, name, weight) in cases {
            assert_eq!(stored[set][name], json!(weight), "{name}");
        }
    }

    #[test]
    fn a_ranker_comes_back_exactly() {
        let mut ranker = Ranker::built_in();
        ranker.general.iter_mut().for_each(|weight| *weight /= 7.0);
        let json = serde_json::to_string(&ranker.to_stored()).unwrap();
        let stored = serde_json::from_str(&json).unwrap();
        assert_eq!(Ranker::from_stored(&stored).unwrap(), ranker);
    }

    #[test]
    fn a_ranker_of_other_features_asks_for_a_build() {
        let assert_refused = |stored: &Value, fault: &str| {
            let error = read(stored).unwrap_err().to_string();
            assert!(error.contains(fault), "{error}");
            assert!(error.ends_with("run `ciyi senses build`"), "{error}");
        };
        for set in ["compound", "general", "confidence"] {
            let mut missing = json!(Ranker::built_in().to_stored());
            let mut unknown = missing.clone();
            missing[set].as_object_mut().unwrap().remove("hyponyms");
            assert_refused(&missing, r#""hyponyms" has no weight"#);
            unknown[set]["rhyme"] = json!(1.0);
            assert_refused(&unknown, r#""rhyme" is no feature"#);

            let mut short = format_1();
            let mut long = format_1();
            short[set].as_array_mut().unwrap().pop();
            assert_refused(&short, "weights for");
            long[set].as_array_mut().unwrap().push(json!(1.0));
            assert_refused(&long, "weights for");
        }
    }
}
