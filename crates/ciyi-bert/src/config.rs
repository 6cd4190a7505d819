//! The model's sizes, from `config.json`.

use std::path::Path;

use ciyi_base::{Error, IoContext, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

use crate::ops::Activation;

/// The fields that decide what a BERT model computes.
#[derive(Serialize, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    #[serde(default)]
    pub hidden_act: Activation,
    #[serde(default = "default_epsilon")]
    pub layer_norm_eps: f32,
}

fn default_epsilon() -> f32 {
    1e-12
}

/// The error for a model file that cannot be what its publisher wrote.
pub fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    let message = format!("this file is damaged ({reason}); download the model again");
    Error::in_file(path, message)
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("config.json");
        if !path.is_file() {
            let message = "there is no config.json here; name the folder of a BERT model";
            return Err(Error::in_file(folder, message));
        }
        let bytes = std::fs::read(&path).at(&path)?;
        let json: Value = serde_json::from_slice(&bytes).map_err(|error| damaged(&path, error))?;
        let unsupported = |reason: String| {
            let fix = "use a BERT model such as google-bert/bert-base-chinese";
            Error::in_file(
                &path,
                format!("this model is not supported ({reason}); {fix}"),
            )
        };

        // The oldest BERT folders have none of these keys.
        for (key, expected) in [
            ("model_type", Value::from("bert")),
            ("position_embedding_type", Value::from("absolute")),
            ("is_decoder", Value::from(false)),
        ] {
            if let Some(found) = json.get(key).filter(|found| **found != expected) {
                return Err(unsupported(format!("its {key} is {found}")));
            }
        }
        let config = Self::deserialize(json).map_err(|error| unsupported(error.to_string()))?;
        if !config.is_possible() {
            return Err(damaged(&path, "its sizes do not fit together"));
        }
        Ok(config)
    }

    /// Hashes the fields, so that reformatting the file changes nothing.
    pub fn hash(&self, hasher: &mut Xxh3) {
        hasher.update(&serde_json::to_vec(self).expect("plain fields serialise"));
    }

    fn is_possible(&self) -> bool {
        ![
            self.hidden_size,
            self.intermediate_size,
            self.num_hidden_layers,
        ]
        .contains(&0)
            && self.hidden_size.is_multiple_of(self.num_attention_heads)
            && self.max_position_embeddings > 2
            && self.layer_norm_eps >= 0.0
    }
}
