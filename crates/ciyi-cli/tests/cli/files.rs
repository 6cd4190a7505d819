//! Every reader gives the same result for a file as people save it.

use crate::support::{SMALL, corpus};
use crate::wordnet::{TABLE, built};

/// The text saved in other ways, each with the flag that it needs.
fn variants(text: &str) -> Vec<(Vec<u8>, &'static str)> {
    let marked = format!("\u{FEFF}{text}");
    vec![
        (marked.replace('\n', "\r\n").into(), ""),
        (
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "",
        ),
        (text.trim_end().replace('\n', "\r").into(), ""),
        (
            encoding_rs::GB18030.encode(text).0.into(),
            "--encoding gb18030",
        ),
    ]
}

#[test]
fn marks_line_ends_and_encodings_change_nothing() {
    let sandbox = built();
    // The mark keeps it UTF-8 beside a dictionary in another encoding.
    sandbox.write("corpus.txt", format!("\u{FEFF}{}", corpus()));
    sandbox.ok(&format!("train corpus.txt --unit word {SMALL}"));
    for (command, text) in [
        ("segment 文件", "我们的学校\n\n你好\n"),
        (
            "segment corpus.txt --user-dict 文件",
            "啤酒咖啡 9 n\n\n火車\n",
        ),
        ("vectors import 文件 --name m", "2 1\n茶 1\n酒 2\n"),
        (
            "vectors eval word 文件",
            "啤酒\t咖啡\t9\n啤酒\t火车\t1\n钢琴\t吉他\t8\n",
        ),
        ("wordnet import 文件", TABLE),
        (
            "embed 文件 --model bert --force --out out.npy",
            "學<琴>\n\n<鋼琴>\n",
        ),
        ("senses tag 文件", "學<琴>\n\n鋼琴\n"),
        ("relations rank --pairs 文件", "鋼琴\t琴\n木琴\t琴\n"),
        (
            "relations eval 文件",
            "word\tkind_of_head\tpairs\n鋼琴\tyes\t04>02\n",
        ),
    ] {
        sandbox.write("文件", text);
        let clean = sandbox.ok(&format!("{command} --json"));
        for (bytes, flag) in variants(text) {
            sandbox.write("文件", bytes);
            assert_eq!(
                sandbox.ok(&format!("{command} --json {flag}")),
                clean,
                "{command} {flag}"
            );
        }
        sandbox.fails(command, &["文件, line", "--encoding"]);
    }
}

#[test]
fn odd_spaces_and_invisible_characters_in_a_table_change_nothing() {
    let sandbox = built();
    sandbox.write("corpus.txt", corpus());
    sandbox.ok(&format!("train corpus.txt --unit word {SMALL}"));
    for (command, clean, typed) in [
        (
            "relations rank --pairs t",
            "鋼琴\t琴\n",
            "詞表\nHEAD;Word\n\u{200B}琴\u{A0};\u{3000}鋼琴\u{FEFF}\n",
        ),
        (
            "relations rank --pairs t",
            "鋼琴\t琴\n",
            "\n鋼琴\u{3000}琴\n",
        ),
        (
            "vectors eval word t",
            "啤酒\t咖啡\t9.5\n啤酒\t火车\t1\n钢琴\t吉他\t8\n",
            "相似度\nScore;Word 1;Word 2\n9,5;啤酒;咖\u{200B}啡\n１;啤酒;火车\n8;钢琴;吉他\n",
        ),
        (
            "wordnet import t --force",
            "lemma,definition\n茶,飲料\n",
            "lemma\u{200B},definition\n茶\u{200B}\0,飲料\n",
        ),
    ] {
        let [clean, typed] = [clean, typed].map(|text| {
            sandbox.write("t", text);
            let mut result = sandbox.json(command);
            // These tell of what was there before.
            if let Some(fields) = result.as_object_mut() {
                fields.retain(|key, _| key != "saved" && key != "removed_senses");
            }
            result
        });
        assert_eq!(typed, clean, "{command}");
    }
}

#[test]
fn a_first_row_without_its_score_is_no_title() {
    let sandbox = crate::support::Sandbox::trained();
    for score in ["", "约9", "NaN"] {
        sandbox.write("t", format!("啤酒\t咖啡\t{score}\n啤酒\t火车\t1\n"));
        sandbox.fails("vectors eval word t", &["line 1"]);
    }
}
