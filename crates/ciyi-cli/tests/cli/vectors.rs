use serde_json::json;

use crate::support::{Sandbox, assert_close, column, cosine, floats};

#[test]
fn list_shows_each_model() {
    assert_eq!(Sandbox::new().json("vectors list"), json!([]));
    let models = Sandbox::trained().json("vectors list");
    for (key, value) in [
        ("name", json!("word")),
        ("words", json!(12)),
        ("dim", json!(16)),
    ] {
        assert_eq!(column(&models, key), [value]);
    }
}

#[test]
fn the_binary_export_holds_the_same_numbers_as_the_text() {
    let sandbox = Sandbox::trained();
    sandbox.ok("vectors export word out");
    assert!(sandbox.read("out").starts_with(b"12 16\n"));
    sandbox.fails("vectors export word out --binary", &["--force"]);
    sandbox.ok("vectors export word out --binary --force");

    let bytes = sandbox.read("out");
    // Each word has two characters of three bytes; a space follows it, and a line feed its values.
    let rows = bytes
        .strip_prefix(b"12 16\n")
        .unwrap()
        .chunks(7 + 4 * 16 + 1);
    let rows = rows.map(|row| (str::from_utf8(&row[..6]).unwrap().into(), floats(&row[7..])));
    assert_eq!(sandbox.vectors("word"), rows.collect());
}

#[test]
fn eval_correlates_the_pairs_that_the_model_has() {
    let sandbox = Sandbox::trained();
    let vectors = sandbox.vectors("word");
    let mut words = ["咖啡", "火车", "钢琴"];
    let similarity = |word: &str| cosine(&vectors["啤酒"], &vectors[word]);
    words.sort_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    let [far, middle, near] = words;
    for ([a, b, c], spearman) in [([1, 2, 9], 1.0), ([9, 2, 1], -1.0), ([2, 1, 9], 0.5)] {
        let pairs = format!("啤酒 {far} {a}\n啤酒 {middle} {b}\n啤酒 {near} {c}\n啤酒 茶 5\n");
        sandbox.write("pairs.txt", pairs);
        let scores = sandbox.json("vectors eval word pairs.txt");
        assert_close(&scores[0]["spearman"], spearman, 1e-6);
        assert_eq!([&scores[0]["covered"], &scores[0]["total"]], [3, 4]);
    }
}

#[test]
fn eval_answers_analogies_as_near_does() {
    let sandbox = Sandbox::trained();
    let near = sandbox.json("near 咖啡 - 啤酒 + 火车 -n 1");
    let answer = near["neighbours"][0]["word"].as_str().unwrap();
    let questions = [answer, "钢琴", "茶"].map(|d| format!("啤酒 咖啡 火车 {d}\n"));
    sandbox.write("analogies.txt", format!(": topics\n{}", questions.concat()));
    let scores = sandbox.json("vectors eval word analogies.txt");
    assert_eq!(scores[0]["cos_add"], 0.5);
    assert_eq!([&scores[0]["covered"], &scores[0]["total"]], [2, 3]);
}
