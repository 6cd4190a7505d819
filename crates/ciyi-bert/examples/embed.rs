//! Embeds the `<marked>` span of each line of a file, and prints how long that took.
//!
//! `cargo run --release -p ciyi-bert --example embed -- MODEL CACHE int8 LINES ROWS`
//! writes the rows to `ROWS` as raw little-endian f32.

use std::path::Path;
use std::time::Instant;

use ciyi_base::{Job, Stage};
use ciyi_bert::{Encoder, Passage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, cache, precision, lines, rows] = &arguments[..] else {
        return Err("usage: embed MODEL CACHE int8|f32 LINES ROWS".into());
    };
    let mut texts = Vec::new();
    for line in std::fs::read_to_string(lines)?.lines() {
        let (before, rest) = line.split_once('<').ok_or("a line has no <")?;
        let (word, after) = rest.split_once('>').ok_or("a line has no >")?;
        texts.push((
            [before, word, after].concat(),
            before.len()..before.len() + word.len(),
        ));
    }
    let passages: Vec<_> = texts
        .iter()
        .map(|(text, span)| Passage {
            text,
            spans: vec![span.clone()],
        })
        .collect();

    let start = Instant::now();
    let encoder = Encoder::open(
        Path::new(model),
        precision.parse()?,
        Path::new(cache),
        &Job::default(),
    )?;
    let opened = start.elapsed();
    let vectors = encoder.embed(&passages, &Stage::default())?;
    println!(
        "opened in {opened:.1?}, embedded in {:.1?}",
        start.elapsed() - opened
    );
    std::fs::write(rows, bytemuck::cast_slice(&vectors))?;
    Ok(())
}
