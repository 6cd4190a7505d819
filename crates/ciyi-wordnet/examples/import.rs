//! Imports a lexicon and prints what was wrong with it: `cargo run --example import -- PATH`.

use ciyi_base::{Job, ReadOptions, Result};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "-".into());
    let (lexicon, report) =
        ciyi_wordnet::import(path.as_ref(), ReadOptions::default(), &Job::default())?;
    println!("{:?}", lexicon.summary());
    for finding in report.findings {
        println!(
            "{:>6} {} ({})",
            finding.count,
            finding.code.code(),
            finding.sample
        );
    }
    Ok(())
}
