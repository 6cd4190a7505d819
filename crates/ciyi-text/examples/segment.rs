//! A file's words, on all threads: `cargo run --release -p ciyi-text --example segment -- FILE`.

use ciyi_text::{Segmenter, Unit};
use rayon::prelude::*;

fn main() -> std::io::Result<()> {
    let (text, segmenter) = (
        std::fs::read_to_string(std::env::args_os().nth(1).unwrap_or_default())?,
        Segmenter::default(),
    );
    let lines: Vec<_> = text
        .par_lines()
        .map(|line| segmenter.segment(line, Unit::Word))
        .collect();
    println!("{} words", lines.iter().map(Vec::len).sum::<usize>());
    Ok(())
}
