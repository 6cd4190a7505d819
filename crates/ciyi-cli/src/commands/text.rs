//! `segment` and `train`.

use std::path::PathBuf;

use ciyi::{
    CorpusOptions, Result, SegmentOptions, Segmenter, Settings, TrainOptions, Trained, Unit,
};
use clap::Args;
use clap::error::ErrorKind;

use super::Context;
use super::vectors::models_table;
use crate::args::{ReadArgs, SegmenterArgs};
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
    /// Replace models that came from another corpus
    #[arg(long)]
    force: bool,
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
    /// The length of a vector
    #[arg(long, default_value_t = Settings::default().dim)]
    dim: usize,
    /// The most tokens on either side that count as context
    #[arg(long, default_value_t = Settings::default().window)]
    window: usize,
    /// How many random tokens each window is contrasted with
    #[arg(long, default_value_t = Settings::default().negative)]
    negative: usize,
    /// Thin out tokens with more than this share of the corpus; 0 keeps all [default: by its size]
    #[arg(long)]
    sample: Option<f64>,
    /// How many times to go through the corpus [default: by its size]
    #[arg(long)]
    epochs: Option<usize>,
    /// Leave out rarer tokens
    #[arg(long, default_value_t = Settings::default().min_count)]
    min_count: u64,
    /// The first learning rate
    #[arg(long, default_value_t = Settings::default().rate)]
    rate: f32,
    /// With --threads 1, the same seed gives the same vectors
    #[arg(long, default_value_t = Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    segmenter: SegmenterArgs,
    #[command(flatten)]
    read: ReadArgs,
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
        let Self {
            dim,
            window,
            negative,
            sample,
            epochs,
            min_count,
            rate,
            cbow,
            seed,
            ..
        } = self;
        let settings = Settings {
            dim,
            window,
            negative,
            sample,
            epochs,
            min_count,
            rate,
            cbow,
            seed,
        };
        if let Err(error) = settings.check() {
            clap::Error::raw(ErrorKind::ValueValidation, format!("{error}\n")).exit();
        }
        let read = self.read.options();
        let options = TrainOptions {
            units: self.unit,
            name: self.name,
            force: self.force,
            settings,
            corpus: CorpusOptions {
                read,
                pretokenized: self.pretokenized,
                keep_script: self.segmenter.keep_script,
                keep_duplicates: self.keep_duplicates,
                no_new_words: self.no_new_words,
                user_words: self.segmenter.user_words(read)?,
            },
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
