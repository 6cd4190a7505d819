use crate::support::{Sandbox, assert_close, column, corpus, cosine, dot};

fn closeness(cosine: f32) -> f32 {
    (1.0 - cosine.clamp(0.0, 1.0).powi(2)).sqrt()
}

#[test]
fn answers_equal_a_search_of_every_exported_vector() {
    let (sandbox, corpus) = (Sandbox::trained(), corpus());
    let vectors = sandbox.vectors("word");
    let analogy = [("啤酒", 1.0), ("火车", 1.0), ("咖啡", -1.0)];
    let cases: [(&str, &[(&str, f32)]); 6] = [
        ("啤酒", &analogy[..1]),
        ("啤酒 火车", &analogy[..2]),
        ("啤酒 咖啡", &[("啤酒", 1.0), ("咖啡", 1.0)]),
        ("啤酒 + 火车 - 咖啡", &analogy),
        ("啤酒+火车-咖啡", &analogy),
        ("啤酒＋火車－咖啡", &analogy),
    ];
    for (query, terms) in cases {
        let mut sum = [0.0; 16];
        for &(word, sign) in terms {
            let vector = &vectors[word];
            let scale = sign / dot(vector, vector).sqrt();
            sum.iter_mut()
                .zip(vector)
                .for_each(|(sum, x)| *sum += scale * x);
        }
        let mut expected: Vec<_> = (vectors.iter())
            .filter(|(word, _)| terms.len() == 1 || terms.iter().all(|term| term.0 != *word))
            .map(|(word, vector)| (word.as_str(), cosine(&sum, vector)))
            .collect();
        expected.sort_by(|a, b| b.1.total_cmp(&a.1));
        expected.truncate(8);

        let near = sandbox.json(&format!("near {query} -n 8"));
        let words: Vec<_> = expected.iter().map(|(word, _)| *word).collect();
        assert_eq!(column(&near["neighbours"], "word"), words, "{query}");
        for (row, (word, cosine)) in near["neighbours"].as_array().unwrap().iter().zip(expected) {
            assert_close(&row["cosine"], cosine, 1e-5);
            assert_close(&row["closeness"], closeness(cosine), 2e-3);
            assert_eq!(row["count"], corpus.matches(word).count());
        }
        match terms {
            [(a, _), (b, _), ..] => {
                let pair = closeness(cosine(&vectors[*a], &vectors[*b]));
                assert_close(&near["pair_closeness"], pair, 2e-3);
            }
            _ => assert!(near["pair_closeness"].is_null()),
        }
    }
}

#[test]
fn a_word_in_either_script_heads_its_own_list() {
    let table = Sandbox::trained().ok("near 鋼琴 -n 1");
    let count = corpus().matches("钢琴").count().to_string();
    let cells: Vec<_> = table.split_whitespace().collect();
    assert_eq!(
        cells,
        ["closeness", "word", "count", "0.000", "钢琴", &count]
    );
}

#[test]
fn a_query_without_an_answer_says_why() {
    let sandbox = Sandbox::trained();
    let cases: [(&str, &[&str]); 5] = [
        ("红酒", &["\"红酒\"", "try 啤酒"]),
        ("咖啡牛奶", &["\"咖啡牛奶\"", "try 咖啡 牛奶"]),
        ("火车 - 火車", &["cancel out"]),
        ("火车 +", &["ends with a sign"]),
        ("火车 -m char", &["ciyi train", "choose one of word"]),
    ];
    for (query, parts) in cases {
        sandbox.fails(&format!("near {query}"), parts);
    }
}
