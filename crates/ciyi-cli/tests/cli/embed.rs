use crate::support::{Sandbox, cosine, floats};

/// Four layers of the tiny model.
const DIM: usize = 4 * 72;

const TEXT: &str = "她在彈<鋼琴>\n\n<她>在彈<鋼琴>\n<她>在彈鋼琴\n";

fn embed(sandbox: &Sandbox, text: &str, flags: &str) -> Vec<Vec<f32>> {
    sandbox.pipe(
        &format!("embed - --out out.npy --force --model bert {flags}"),
        text,
    );
    let bytes = sandbox.read("out.npy");
    let (header, data) = bytes.split_at(128);
    let shape = format!("'shape': ({}, {DIM})", text.lines().count());
    assert!(header.starts_with(b"\x93NUMPY") && String::from_utf8_lossy(header).contains(&shape));
    data.chunks(4 * DIM).map(floats).collect()
}

#[test]
fn each_row_is_its_lines_first_mark() {
    let sandbox = Sandbox::with_bert(TEXT);
    let rows = embed(&sandbox, TEXT, "");
    let alone = TEXT
        .split_inclusive('\n')
        .flat_map(|line| embed(&sandbox, line, ""));
    assert_eq!(rows, alone.collect::<Vec<_>>());
    assert_eq!(rows[1], [0.0; DIM]);
    assert_eq!(rows[2], rows[3]);
    assert_ne!(rows[0], rows[2]);
}

#[test]
fn int8_is_close_to_f32() {
    let sandbox = Sandbox::with_bert(TEXT);
    // A very short text would be encoded in f32 either way.
    let text = "她在彈<鋼琴>".repeat(6);
    let [int8, f32] = ["", "--precision f32"].map(|flag| embed(&sandbox, &text, flag).remove(0));
    assert!(cosine(&int8, &f32) > 0.995);
}

#[test]
fn a_line_without_a_word_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::with_bert(TEXT);
    for (line, fault) in [
        ("鋼琴", "no word is marked"),
        ("她在彈<>", "the mark is empty"),
    ] {
        sandbox.write("in.txt", format!("{TEXT}{line}\n"));
        sandbox.fails(
            "embed in.txt --out out.npy --model bert",
            &["line 5", fault],
        );
        assert!(!sandbox.path("out.npy").exists());
    }
}

#[test]
fn a_workspace_that_cannot_keep_int8_weights_gives_the_same_answers() {
    let sandbox = crate::wordnet::built();
    // A very short text would be encoded in f32.
    let text = "她從小學<琴>。".repeat(3);
    let answers = || {
        let tags = sandbox.pipe("senses tag - --json", &text);
        (tags, embed(&sandbox, &text, ""))
    };
    let expected = answers();
    // Unlike permissions, a file in the folder's place stops root too.
    std::fs::remove_dir_all(sandbox.path("workspace/encoders")).unwrap();
    sandbox.write("workspace/encoders", "");
    assert_eq!(answers(), expected);
}
