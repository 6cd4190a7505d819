//! A tiny model for tests that run offline.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use safetensors::{Dtype, tensor::TensorView};

/// Neither width is a multiple of 64, nor the head size of 8, so tests meet every ragged edge.
const HIDDEN: usize = 72;
const INTERMEDIATE: usize = 100;
const HEADS: usize = 4;
/// One more than a context vector takes.
const LAYERS: usize = 5;
/// Short enough for a test's text to need windows.
const POSITIONS: usize = 64;

/// Writes a BERT folder with seeded random weights into `dir`, creating it if need be.
///
/// The vocabulary holds `characters` and printable ASCII without the capitals. The model has 5
/// layers of width 72 and takes 64 tokens. The same arguments always give the same files.
///
/// # Panics
///
/// If the files cannot be written.
pub fn write_tiny_model(dir: impl AsRef<Path>, characters: &str) {
    let dir = dir.as_ref();
    let ascii = ('!'..='~').filter(|c| !c.is_ascii_uppercase());
    let characters = characters
        .chars()
        .filter(|c| !c.is_whitespace() && !c.is_ascii());
    let mut vocabulary = String::from("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n");
    for character in ascii.chain(characters).collect::<BTreeSet<_>>() {
        vocabulary += &format!("{character}\n##{character}\n");
    }
    let vocab_size = vocabulary.lines().count();
    let config = serde_json::json!({
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": HIDDEN,
        "intermediate_size": INTERMEDIATE,
        "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS,
        "max_position_embeddings": POSITIONS,
        "type_vocab_size": 2,
        "vocab_size": vocab_size,
    });

    fs::create_dir_all(dir).expect("create the model's folder");
    for (name, bytes) in [
        ("config.json", config.to_string().into_bytes()),
        ("vocab.txt", vocabulary.into_bytes()),
        ("model.safetensors", weights(vocab_size)),
    ] {
        fs::write(dir.join(name), bytes).expect("write the model");
    }
}

fn weights(vocab_size: usize) -> Vec<u8> {
    let mut random = Random::new(0);
    let mut tensors = Vec::new();
    let mut add = |name: String, shape: Vec<usize>, centre: f32, spread: f32| {
        let values = random.values(shape.iter().product(), spread);
        let bytes: Vec<u8> = values
            .iter()
            .flat_map(|x| (centre + x).to_le_bytes())
            .collect();
        tensors.push((format!("bert.{name}"), shape, bytes));
    };

    // Words outweigh positions, so that texts which share characters get similar vectors.
    for (name, rows, spread) in [
        ("word", vocab_size, 1.0),
        ("position", POSITIONS, 0.2),
        ("token_type", 2, 0.1),
    ] {
        add(
            format!("embeddings.{name}_embeddings.weight"),
            vec![rows, HIDDEN],
            0.0,
            spread,
        );
    }
    let mut norms = vec!["embeddings".to_owned()];
    for layer in (0..LAYERS).map(|index| format!("encoder.layer.{index}")) {
        for (name, outputs, inputs) in [
            ("attention.self.query", HIDDEN, HIDDEN),
            ("attention.self.key", HIDDEN, HIDDEN),
            ("attention.self.value", HIDDEN, HIDDEN),
            ("attention.output.dense", HIDDEN, HIDDEN),
            ("intermediate.dense", INTERMEDIATE, HIDDEN),
            ("output.dense", HIDDEN, INTERMEDIATE),
        ] {
            add(
                format!("{layer}.{name}.weight"),
                vec![outputs, inputs],
                0.0,
                0.15,
            );
            add(format!("{layer}.{name}.bias"), vec![outputs], 0.0, 0.05);
        }
        norms.extend([
            format!("{layer}.attention.output"),
            format!("{layer}.output"),
        ]);
    }
    for norm in norms {
        add(format!("{norm}.LayerNorm.weight"), vec![HIDDEN], 1.0, 0.1);
        add(format!("{norm}.LayerNorm.bias"), vec![HIDDEN], 0.0, 0.05);
    }

    let views = tensors.iter().map(|(name, shape, bytes)| {
        let view = TensorView::new(Dtype::F32, shape.clone(), bytes);
        (name, view.expect("the bytes match the shape"))
    });
    safetensors::serialize(views, None).expect("serialise the weights")
}

/// Hashes of a counter. Unlike a library's generator, they stay the same in every release.
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u32) -> Self {
        Self(u64::from(seed) << 32)
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 += 1;
        xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes())
    }

    /// Uniform between `-spread` and `spread`.
    pub(crate) fn values(&mut self, count: usize, spread: f32) -> Vec<f32> {
        let value = |_| self.bits() as i32 as f32 / i32::MAX as f32 * spread;
        (0..count).map(value).collect()
    }
}
