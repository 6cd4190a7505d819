//! Fits the built-in weights on a workspace with Chinese Wordnet and its sense vectors:
//!
//! ```sh
//! cargo run --release -p ciyi-relations --example fit -- WORKSPACE BERT_FOLDER
//! ```

use std::path::{Path, PathBuf};

use ciyi_base::{IoContext, Job, ReadOptions, Result};
use ciyi_bert::Encoder;
use ciyi_relations::{BuiltIn, Gold, Placer, Profiles};
use ciyi_senses::{Classifier, SenseVectors, Tagger};
use ciyi_wordnet::Lexicon;

fn main() -> Result<()> {
    let workspace = PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    let folder = PathBuf::from(std::env::args_os().nth(2).unwrap_or_default());
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    let lexicon = Lexicon::load(&ciyi_wordnet::slot(workspace.join("wordnet")))?;
    let slot = ciyi_senses::slot(workspace.join("senses"));
    let classifier = Classifier::open(&slot, &lexicon)?;
    let encoder = Encoder::open(
        &folder,
        classifier.meta().precision,
        &workspace.join("encoders"),
        &Job::default(),
    )?;
    let model = folder.display().to_string();
    let placer = Placer {
        lexicon: &lexicon,
        profiles: &Profiles::new(&lexicon, SenseVectors::open(&slot, &lexicon)?),
        tagger: &Tagger::new(lexicon.clone(), classifier, encoder, &model)?,
    };
    let labels = Gold::read(&data.join("labels.tsv"), ReadOptions::default(), &lexicon)?;
    let weights = BuiltIn::fit(&placer, &labels)?;
    let path = data.join("weights.json");
    let json = serde_json::to_string_pretty(&weights).at(&path)?;
    std::fs::write(&path, json + "\n").at(&path)
}
