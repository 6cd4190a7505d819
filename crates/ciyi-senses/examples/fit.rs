//! Fits the built-in weights on a workspace with Chinese Wordnet and its sense vectors:
//!
//! ```sh
//! cargo run --release -p ciyi-senses --example fit -- WORKSPACE BERT_FOLDER
//! ```

use std::path::{Path, PathBuf};

use ciyi_base::{IoContext, Job, ReadOptions, Result};
use ciyi_bert::Encoder;
use ciyi_senses::best::Ranker;
use ciyi_senses::{Gold, Placer, SenseVectors, Tagger};
use ciyi_wordnet::Lexicon;

fn main() -> Result<()> {
    let workspace = PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    let lexicon = Lexicon::load(&ciyi_wordnet::slot(workspace.join("wordnet")))?;
    let vectors = SenseVectors::open(&ciyi_senses::slot(workspace.join("senses")), &lexicon)?;
    let labels = Gold::read(&data.join("labels.tsv"), ReadOptions::default(), &lexicon)?;
    let mut weights = Ranker::fit_built_in(&lexicon, &vectors, &labels)?;
    let tagger = Tagger::open(&ciyi_senses::slot(workspace.join("senses")), &lexicon)?;
    let folder = PathBuf::from(std::env::args_os().nth(2).unwrap_or_default());
    let encoder = Encoder::open(
        &folder,
        tagger.meta().precision,
        &workspace.join("encoders"),
        &Job::default(),
    )?;
    let placer = Placer {
        lexicon: &lexicon,
        vectors: &vectors,
        tagger: &tagger,
        encoder: &encoder,
    };
    weights["placement"] = placer.fit_built_in(&labels)?;
    let path = data.join("weights.json");
    std::fs::write(&path, format!("{weights:#}\n")).at(&path)
}
