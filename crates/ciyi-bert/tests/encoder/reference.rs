//! BERT in f64, as plainly as it can be written.

use std::fs;
use std::ops::Range;

use safetensors::SafeTensors;

use crate::Fixture;

type Rows = Vec<Vec<f64>>;

/// All hidden states of one text, as `[state][position][dimension]`.
pub struct States(Vec<Rows>);

impl States {
    /// Encodes a text in which each character is a token.
    pub fn new(fixture: &Fixture, text: &str) -> Self {
        let read = |name| fs::read_to_string(fixture.file(name)).unwrap();
        let config: serde_json::Value = serde_json::from_str(&read("config.json")).unwrap();
        let size = |key: &str| config[key].as_u64().unwrap() as usize;
        let bytes = fs::read(fixture.file("model.safetensors")).unwrap();
        let weights = Weights(SafeTensors::deserialize(&bytes).unwrap());

        let vocabulary = read("vocab.txt");
        let tokens = ["[CLS]"]
            .into_iter()
            .chain(text.split_inclusive(|_| true))
            .chain(["[SEP]"]);
        let ids = tokens.map(|token| vocabulary.lines().position(|line| line == token).unwrap());
        let [words, positions, segments] = ["word", "position", "token_type"]
            .map(|kind| weights.get(&format!("embeddings.{kind}_embeddings.weight")));
        let words: Rows = ids.map(|id| sum(&words[id], &segments[0])).collect();
        let mut states = vec![weights.norm("embeddings", &words, &positions)];

        for layer in 0..size("num_hidden_layers") {
            let name = |part| format!("encoder.layer.{layer}.{part}");
            let x = &states[layer];
            let [q, k, v] = [
                "attention.self.query",
                "attention.self.key",
                "attention.self.value",
            ]
            .map(|part| weights.linear(&name(part), x));
            let context = attend(&q, &k, &v, size("num_attention_heads"));
            let update = weights.linear(&name("attention.output.dense"), &context);
            let x = weights.norm(&name("attention.output"), x, &update);
            let mut inner = weights.linear(&name("intermediate.dense"), &x);
            inner.iter_mut().flatten().for_each(|x| *x = gelu(*x));
            let update = weights.linear(&name("output.dense"), &inner);
            states.push(weights.norm(&name("output"), &x, &update));
        }
        Self(states)
    }

    /// The means of `states` over a range of characters, end to end.
    pub fn mean(&self, states: Range<usize>, span: &Range<usize>) -> Vec<f32> {
        let mean = |state: &Rows| {
            let rows = state[1..][span.clone()].iter().cloned();
            rows.reduce(|a, b| sum(&a, &b)).unwrap()
        };
        self.0[states]
            .iter()
            .flat_map(mean)
            .map(|x| x as f32 / span.len() as f32)
            .collect()
    }
}

struct Weights<'a>(SafeTensors<'a>);

impl Weights<'_> {
    fn get(&self, name: &str) -> Rows {
        let tensor = self.0.tensor(&format!("bert.{name}")).unwrap();
        let row = |row: &[[u8; 4]]| row.iter().map(|&b| f32::from_le_bytes(b).into()).collect();
        let width = *tensor.shape().last().unwrap();
        tensor.data().as_chunks().0.chunks(width).map(row).collect()
    }

    fn linear(&self, name: &str, x: &Rows) -> Rows {
        let [weight, bias] = ["weight", "bias"].map(|part| self.get(&format!("{name}.{part}")));
        let row = |x: &Vec<f64>| {
            weight
                .iter()
                .zip(&bias[0])
                .map(|(w, b)| dot(w, x) + b)
                .collect()
        };
        x.iter().map(row).collect()
    }

    fn norm(&self, name: &str, x: &Rows, update: &Rows) -> Rows {
        let [weight, bias] =
            ["weight", "bias"].map(|part| self.get(&format!("{name}.LayerNorm.{part}")));
        let row = |(x, update): (&Vec<f64>, &Vec<f64>)| {
            let (x, n) = (sum(x, update), x.len() as f64);
            let mean = x.iter().sum::<f64>() / n;
            let deviation = (dot(&x, &x) / n - mean * mean).sqrt();
            (0..x.len())
                .map(|i| (x[i] - mean) / deviation * weight[0][i] + bias[0][i])
                .collect()
        };
        x.iter().zip(update).map(row).collect()
    }
}

fn attend(queries: &Rows, keys: &Rows, values: &Rows, heads: usize) -> Rows {
    let row = |query: &Vec<f64>| {
        let size = query.len() / heads;
        let mut row = Vec::new();
        for head in (0..heads).map(|head| head * size..(head + 1) * size) {
            let score = |key: &Vec<f64>| dot(&query[head.clone()], &key[head.clone()]);
            let weights: Vec<_> = keys
                .iter()
                .map(|k| (score(k) / (size as f64).sqrt()).exp())
                .collect();
            for i in head {
                let column: Vec<_> = values.iter().map(|value| value[i]).collect();
                row.push(dot(&weights, &column) / weights.iter().sum::<f64>());
            }
        }
        row
    };
    queries.iter().map(row).collect()
}

/// `x` times the normal distribution function, from the latter's Taylor series.
fn gelu(x: f64) -> f64 {
    let (mut term, mut series) = (x, x);
    for n in 1..80 {
        term *= x * x / f64::from(2 * n + 1);
        series += term;
    }
    x * (0.5 + series * (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn sum(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
