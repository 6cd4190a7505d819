//! Fitted weights by name, so that a change of features cannot pair one with the wrong feature.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// A weight for each feature of one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights(BTreeMap<String, f32>);

impl Weights {
    /// There must be a value for each name.
    pub(crate) fn new(names: &[&str], values: &[f32]) -> Self {
        assert_eq!(names.len(), values.len());
        let names = names.iter().map(ToString::to_string);
        Self(names.zip(values.iter().copied()).collect())
    }

    /// To two decimals, as they ship.
    pub(crate) fn rounded(mut self) -> Self {
        for weight in self.0.values_mut() {
            *weight = ((f64::from(*weight) * 100.0).round() / 100.0) as f32;
        }
        self
    }

    /// The weights of exactly these features, in their order, or else what is wrong.
    pub(crate) fn in_order(&self, names: &[&str]) -> Result<Vec<f32>, String> {
        if let Some(unknown) = self.0.keys().find(|name| !names.contains(&name.as_str())) {
            return Err(format!("{unknown:?} is no feature"));
        }
        let weight = |&name: &&str| {
            let weight = self.0.get(name).copied();
            weight.ok_or_else(|| format!("{name:?} has no weight"))
        };
        names.iter().map(weight).collect()
    }
}

/// The weights that ship, as `data/weights.json` has them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuiltIn {
    /// For ranking a word's sense pairs.
    pub ranker: Weights,
    /// For whether the best pair is right.
    pub confidence: Weights,
    /// For placing a new word under its head.
    pub placement: Weights,
}

/// One set of the weights that ship, in the order of `names`. A mismatch is a fault of the program.
pub(crate) fn built_in(set: fn(&BuiltIn) -> &Weights, names: &[&str]) -> Vec<f32> {
    static ALL: LazyLock<BuiltIn> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../data/weights.json")).expect("tested")
    });
    let weights = set(&ALL).in_order(names);
    weights.expect("data/weights.json fits the features; run the example `fit`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_go_by_name_and_must_be_exactly_the_features() {
        let weights = Weights::new(&["b", "a"], &[2.0, 1.0]);
        assert_eq!(weights.in_order(&["a", "b"]), Ok(vec![1.0, 2.0]));
        assert_eq!(weights.in_order(&["b", "a"]), Ok(vec![2.0, 1.0]));
        let fault = |names| weights.in_order(names).unwrap_err();
        assert_eq!(fault(&["a", "b", "c"]), r#""c" has no weight"#);
        assert_eq!(fault(&["a"]), r#""b" is no feature"#);
    }
}
