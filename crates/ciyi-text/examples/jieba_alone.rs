//! jieba-rs by itself on one thread, which `bench/` times beside `ciyi segment`:
//! `cargo run --release -p ciyi-text --example jieba_alone -- FILE`.

use std::io::{BufWriter, Result, Write, stdout};

fn main() -> Result<()> {
    let text = std::fs::read_to_string(std::env::args_os().nth(1).unwrap_or_default())?;
    let (jieba, mut out) = (
        jieba_rs::Jieba::new(),
        BufWriter::with_capacity(1 << 20, stdout().lock()),
    );
    for line in text.lines() {
        for token in jieba.cut(line, true) {
            out.write_all(token.word.as_bytes())?;
            out.write_all(b" ")?;
        }
        out.write_all(b"\n")?;
    }
    out.flush()
}
