//! `segment` and `train`.

use std::path::PathBuf;

use ciyi::{
    Result, SegmentOptions, Segmenter, Settings, TrainOptions, TrainSettings, Trained, Unit,
};
use clap::Args;
use clap::error::ErrorKind;

use super::vectors::models_table;
use crate::args::{ReadArgs, SegmenterArgs};
use crate::context::Context;
use crate::printer::count;

#[derive(Args)]
pub struct Segment {
    /// Text files, plain or compressed
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// What a token is
    #[arg(long, value_name = "word|char|pinyin", default_value = "word")]
    unit: Unit,
    #[command(flatten)]
    segmenter: SegmenterArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Segment {
    pub fn run(self, Context { job, out, .. }: &mut Context) -> Result<()> {
        let read = self.read.options();
        let segmenter = Segmenter::new(
            &self.segmenter.user_words(read)?,
            self.segmenter.keep_script,
        );
        let options = SegmentOptions {
            unit: self.unit,
            json: out.json,
            read,
        };
        ciyi::segment_files(&segmenter, &self.files, options, &mut out.output, job)
    }
}

#[derive(Args)]
pub struct Train {
    /// Files or folders of text, JSON Lines or Parquet; - for standard input
    #[arg(value_name = "CORPUS", required = true)]
    corpus: Vec<PathBuf>,
    /// The models to train
    #[arg(long, value_delimiter = ',', default_value = "word,char,pinyin")]
    unit: Vec<Unit>,
    /// Call the models NAME-word and so on, beside the others
    #[arg(long)]
    name: Option<String>,
    /// Replace what came from another corpus, or took minutes to make with other settings
    #[arg(long)]
    force: bool,
    /// Forget the settings with which these files were trained before
    #[arg(long)]
    defaults: bool,
    /// The text is already split at spaces; take its tokens as they are
    #[arg(long, conflicts_with = "user_dict")]
    pretokenized: bool,
    /// Keep paragraphs that repeat an earlier one
    #[arg(long)]
    keep_duplicates: bool,
    /// Do not join tokens into the new words that the corpus shows
    #[arg(long)]
    no_new_words: bool,
    /// Predict each token from the mean of its context, in place of skip-gram
    #[arg(long)]
    cbow: bool,
    #[arg(long, help = with_default("The length of a vector", Settings::default().dim))]
    dim: Option<usize>,
    #[arg(long, help = with_default("The most tokens on either side that count as context", Settings::default().window))]
    window: Option<usize>,
    #[arg(long, help = with_default("How many random tokens each window is contrasted with", Settings::default().negative))]
    negative: Option<usize>,
    /// Thin out tokens with more than this share of the corpus; 0 keeps all [default: by its size]
    #[arg(long)]
    sample: Option<f64>,
    /// How many times to go through the corpus [default: by its size]
    #[arg(long)]
    epochs: Option<usize>,
    #[arg(long, help = with_default("Leave out rarer tokens", Settings::default().min_count))]
    min_count: Option<u64>,
    #[arg(long, help = with_default("The first learning rate", Settings::default().rate))]
    rate: Option<f32>,
    #[arg(long, help = with_default("With --threads 1, the same seed gives the same vectors", Settings::default().seed))]
    seed: Option<u64>,
    #[command(flatten)]
    segmenter: SegmenterArgs,
    #[command(flatten)]
    read: ReadArgs,
}

/// A setting's help. Clap must not fill in the default, which a stored setting comes before.
fn with_default(help: &str, default: impl std::fmt::Display) -> String {
    format!("{help} [default: {default}]")
}

impl Train {
    pub fn run(
        self,
        Context {
            workspace,
            job,
            out,
        }: &mut Context,
    ) -> Result<()> {
        let settings = TrainSettings {
            dim: self.dim,
            window: self.window,
            negative: self.negative,
            sample: self.sample,
            epochs: self.epochs,
            min_count: self.min_count,
            rate: self.rate,
            cbow: self.cbow.then_some(true),
            seed: self.seed,
            pretokenized: self.pretokenized.then_some(true),
            keep_script: self.segmenter.keep_script.then_some(true),
            keep_duplicates: self.keep_duplicates.then_some(true),
            no_new_words: self.no_new_words.then_some(true),
            user_dict: self.segmenter.user_dict,
        };
        if let Err(error) = settings.check() {
            clap::Error::raw(ErrorKind::ValueValidation, format!("{error}\n")).exit();
        }
        let options = TrainOptions {
            units: self.unit,
            name: self.name,
            read: self.read.options(),
            settings,
            defaults: self.defaults,
            force: self.force,
        };
        out.print(&workspace.train(&self.corpus, &options, job)?, describe)
    }
}

fn describe(
    Trained {
        corpus,
        learned_words,
        models,
    }: &Trained,
) -> String {
    let learned = match learned_words.len() {
        0 => String::new(),
        n => format!(
            "Found {} new words, such as {}.\n",
            count(n),
            learned_words[..n.min(8)].join(" ")
        ),
    };
    let counts = corpus.counts;
    let invalid = match counts.invalid_lines {
        0 => String::new(),
        n => format!(", and {} lines that could not be read", count(n)),
    };
    format!(
        "Read {} characters and {} tokens in {} paragraphs; dropped {} duplicates{invalid}.\n{learned}\n{}",
        count(counts.characters),
        count(counts.tokens),
        count(counts.paragraphs),
        count(counts.duplicates),
        models_table(models),
    )
}
