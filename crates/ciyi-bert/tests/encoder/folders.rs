//! The kinds of model folder that open, and the kinds that do not.

use std::fs;
use std::path::Path;

use ciyi_bert::Precision;
use half::{bf16, f16};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::{Fixture, assert_close, embed};

pub fn row(fixture: &Fixture, precision: Precision) -> Vec<f32> {
    embed(
        &fixture.open(precision).unwrap(),
        "天地 Ab 玄黄宇宙洪荒",
        3..9,
    )
}

/// Stores the weights again, with other names or values.
fn rewrite(
    fixture: &Fixture,
    dtype: Dtype,
    rename: fn(&str) -> String,
    encode: fn(f32) -> Vec<u8>,
) {
    let path = fixture.file("model.safetensors");
    let bytes = fs::read(&path).unwrap();
    let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    let data = |view: &TensorView| -> Vec<u8> {
        view.data()
            .as_chunks()
            .0
            .iter()
            .flat_map(|&b| encode(f32::from_le_bytes(b)))
            .collect()
    };
    let data: Vec<_> = tensors.iter().map(|(_, view)| data(view)).collect();
    let views = tensors.iter().zip(&data).map(|((name, view), data)| {
        (
            rename(name),
            TensorView::new(dtype, view.shape().into(), data).unwrap(),
        )
    });
    fs::write(path, safetensors::serialize(views, None).unwrap()).unwrap();
}

pub fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn other_names_and_types_open() {
    let expected = row(&Fixture::new(), Precision::F32);
    let changes: [fn(&Fixture); 3] = [
        |f| {
            let old = |name: &str| {
                name.replace("Norm.weight", "Norm.gamma")
                    .replace("Norm.bias", "Norm.beta")
            };
            rewrite(f, Dtype::F32, old, |x| x.to_le_bytes().into());
        },
        |f| {
            rewrite(
                f,
                Dtype::F16,
                |name| name.replace("bert.", ""),
                |x| f16::from_f32(x).to_le_bytes().into(),
            )
        },
        |f| {
            rewrite(f, Dtype::BF16, str::to_owned, |x| {
                bf16::from_f32(x).to_le_bytes().into()
            })
        },
    ];
    for change in changes {
        let fixture = Fixture::new();
        change(&fixture);
        assert_close(&row(&fixture, Precision::F32), &expected, 0.05);
    }
}

#[test]
fn tokenizer_json_is_used_without_its_truncation() {
    let fixture = Fixture::new();
    let expected = row(&fixture, Precision::F32);
    let vocabulary = fs::read_to_string(fixture.file("vocab.txt")).unwrap();
    let vocabulary: serde_json::Value = vocabulary.lines().zip(0..).collect();
    let json = serde_json::json!({
        "truncation": {"max_length": 1, "strategy": "LongestFirst", "stride": 0},
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": false},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocabulary},
    });
    fs::write(fixture.file("tokenizer.json"), json.to_string()).unwrap();
    fs::remove_file(fixture.file("vocab.txt")).unwrap();
    assert_eq!(row(&fixture, Precision::F32), expected);
}

#[test]
fn a_bad_folder_is_explained() {
    type Case = (&'static str, fn(&Fixture));
    const WEIGHTS: &str = "model.safetensors";
    let cases: [Case; 14] = [
        ("no config.json", |f| {
            fs::remove_dir_all(f.file("")).unwrap()
        }),
        ("damaged", |f| {
            edit(&f.file("config.json"), |b| b.truncate(9))
        }),
        ("model_type is \"gpt2\"", |f| {
            f.configure("model_type", "gpt2")
        }),
        ("swish", |f| f.configure("hidden_act", "swish")),
        ("sizes", |f| f.configure("num_attention_heads", 0)),
        ("shape", |f| f.configure("hidden_size", 1_u64 << 60)),
        ("missing", |f| f.configure("num_hidden_layers", u64::MAX)),
        ("convert it", |f| {
            fs::rename(f.file(WEIGHTS), f.file("pytorch_model.bin")).unwrap()
        }),
        ("damaged", |f| {
            edit(&f.file(WEIGHTS), |b| b.truncate(100_000))
        }),
        ("damaged", |f| edit(&f.file(WEIGHTS), Vec::clear)),
        ("numbers", |f| {
            rewrite(f, Dtype::F32, str::to_owned, |_| vec![0xff; 4])
        }),
        ("no tokenizer.json", |f| {
            fs::remove_file(f.file("vocab.txt")).unwrap()
        }),
        ("lacks [UNK]", |f| edit(&f.file("vocab.txt"), Vec::clear)),
        ("more tokens", |f| {
            edit(&f.file("vocab.txt"), |b| b.extend(b"extra\n"))
        }),
    ];
    for (expected, change) in cases {
        let fixture = Fixture::new();
        change(&fixture);
        let message = fixture.open(Precision::Int8).unwrap_err().to_string();
        assert!(
            message.contains(expected) && message.contains("; "),
            "{message}"
        );
    }
}

#[test]
fn the_fingerprint_follows_the_contents() {
    let fingerprint = |change: fn(&Fixture), precision| {
        let fixture = Fixture::new();
        change(&fixture);
        fixture.open(precision).unwrap().fingerprint().to_owned()
    };
    let original = fingerprint(|_| (), Precision::F32);
    assert_eq!(fingerprint(|_| (), Precision::F32), original);
    assert_ne!(fingerprint(|_| (), Precision::Int8), original);
    let changes: [fn(&Fixture); 3] = [
        |f| f.configure("num_attention_heads", 2),
        |f| edit(&f.file("vocab.txt"), |bytes| bytes[1] = b'B'),
        |f| {
            rewrite(f, Dtype::F32, str::to_owned, |x| {
                (x * 1.01).to_le_bytes().into()
            })
        },
    ];
    for change in changes {
        assert_ne!(fingerprint(change, Precision::F32), original);
    }
}
