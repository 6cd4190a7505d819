//! `vectors import`, on files as they are found.

use serde_json::json;

use crate::support::{Sandbox, column};

const IMPORT: &str = "vectors import in --name m --force";

fn binary(rows: &[(&[u8], [f32; 2])], end: &[u8]) -> Vec<u8> {
    let row = |(word, row): &(&[u8], [f32; 2])| {
        [
            word,
            &b" "[..],
            row.map(f32::to_le_bytes).as_flattened(),
            end,
        ]
        .concat()
    };
    format!("{} 2\n", rows.len())
        .into_bytes()
        .into_iter()
        .chain(rows.iter().flat_map(row))
        .collect()
}

#[test]
fn every_format_gives_the_same_model() {
    let (sandbox, text) = (Sandbox::new(), "2 2\n貓 1.0 -0.5\niphone 0.25 2.0\n");
    let rows = [("貓".as_bytes(), [1.0, -0.5]), (b"iphone", [0.25, 2.0])];
    for file in [
        text.into(),
        text.replace('\n', " \n").into(),
        text[4..].into(),
        "貓\t1\t-5e-1\n\niphone  .25 +2".into(),
        binary(&rows, b"\n"),
        binary(&rows, b""),
    ] {
        sandbox.write("in", file);
        sandbox.ok(IMPORT);
        assert_eq!(sandbox.ok("vectors export m -"), text);
    }
    for (query, word) in [("貓", "貓"), ("猫", "貓"), ("iPhone", "iphone")] {
        let first = &sandbox.json(&format!("near {query} -m m"))["neighbours"][0];
        assert_eq!(
            (&first["word"], &first["count"]),
            (&json!(word), &json!(null))
        );
    }
    sandbox.ok("vectors export m out.tsv");
    assert_eq!(sandbox.read("out.tsv"), b"1.0\t-0.5\n0.25\t2.0\n");
    assert_eq!(sandbox.read("out-metadata.tsv"), "貓\niphone\n".as_bytes());
}

#[test]
fn odd_words_are_kept_and_come_back_from_an_export() {
    let (sandbox, words) = (
        Sandbox::new(),
        [
            "李明",
            "李\u{3000}明",
            "\u{3000}",
            "New York",
            "Windows 95",
            "C++",
            "COVID-19",
            "2019",
        ],
    );
    sandbox.write(
        "in",
        (0..)
            .zip(words)
            .map(|(n, word)| format!("{word} 9 {n}\n"))
            .collect::<String>(),
    );
    for export in ["", "--binary", ""] {
        sandbox.ok(IMPORT);
        assert_eq!(
            column(&sandbox.json("near 李明 -m m")["neighbours"], "word"),
            words
        );
        sandbox.ok(&format!("vectors export m in --force {export}"));
    }
    assert_eq!(
        column(&sandbox.json("near C++-COVID-19 -m m")["terms"], "word"),
        ["C++", "COVID-19"]
    );
}

#[test]
fn what_is_left_out_is_counted_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "茶 1 0\n酒 0 0\n茶 0 1\n");
    assert!(sandbox.warnings(IMPORT).contains("1 rows repeat"));
    assert_eq!(sandbox.vectors("m")["茶"], [1.0, 0.0]);
    sandbox.fails("near 酒 -m m", &["zero"]);
    sandbox.fails("near 茶-茶 -m m", &["cancel out"]);
    sandbox.write(
        "in",
        binary(
            &[
                (b"a", [1.0, 0.0]),
                (&"茶".as_bytes()[..2], [0.0, 1.0]),
                (b"b", [1.0, 1.0]),
            ],
            b"\n",
        ),
    );
    assert!(sandbox.warnings(IMPORT).contains("row 2"));
    assert!(sandbox.vectors("m").keys().eq(["a", "b"]));
}

#[test]
fn a_broken_file_is_refused_and_leaves_no_model() {
    let sandbox = Sandbox::new();
    let whole = binary(&[(b"a", [1.0, 0.0]), (b"b", [1.0, 1.0])], b"");
    let cases: [(&[u8], &[&str]); 11] = [
        (b"3 2\na 1 2\nb 3 4\n", &["line 3", "promises 3"]),
        (b"a 1 2\nb 3\n", &["line 2", "fewer than 2"]),
        (b"a 1 2\nb 3.5 4 5\n", &["line 2", "more than 2"]),
        (b"2 2\na 1 2\nb NaN 4\n", &["line 3", "NaN"]),
        (b"1000000000000 300\na 1\n", &["line 1", "at most"]),
        (b"1 99999999\na 1\n", &["line 1", "at most"]),
        ("的 9:0.02 14:0.3\n".as_bytes(), &["sparse"]),
        (b"\x80\x04\x95", &["pickle", "save_word2vec_format"]),
        (&whole[..whole.len() - 1], &["row 2", "cut short"]),
        ("只是一句话\n".as_bytes(), &["not a file of vectors"]),
        (b"", &["no vectors"]),
    ];
    for (file, parts) in cases {
        sandbox.write("in", file);
        sandbox.fails(IMPORT, parts);
    }
    assert_eq!(sandbox.json("vectors list"), json!([]));
}

#[test]
fn a_name_replaces_nothing_and_stays_in_the_workspace() {
    let sandbox = Sandbox::trained();
    sandbox.write("in", "a 1 2\n");
    sandbox.fails("vectors import in --name word", &["--force"]);
    for name in ["../x", "a/b", ".", "a\\b"] {
        sandbox.fails(
            &format!("vectors import in --name {name}"),
            &["cannot be a name"],
        );
    }
    sandbox.ok("near 啤酒");
}
