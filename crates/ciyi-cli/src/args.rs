//! The groups of flags that several commands share.

use std::path::PathBuf;

use ciyi::{BuildOptions, EncoderOptions, Encoding, Precision, ReadOptions, UserWord};
use clap::Args;

use crate::printer::Printer;

/// Reads a confidence, so that a percentage is not taken for one.
pub fn probability(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok();
    let number = number.filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("give a number from 0 to 1")
}

#[derive(Args)]
pub struct ReadArgs {
    /// The encoding of legacy files: gb18030 or big5 [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// Pass over lines that cannot be read, and count them
    #[arg(long)]
    skip_invalid: bool,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            encoding: self.encoding,
            skip_invalid: self.skip_invalid,
        }
    }
}

#[derive(Args)]
pub struct SegmenterArgs {
    /// More words for the segmenter, one on each line, in jieba's format
    #[arg(long, value_name = "FILE", visible_alias = "dict")]
    pub user_dict: Option<PathBuf>,
    /// Leave Traditional words Traditional
    #[arg(long)]
    pub keep_script: bool,
}

impl SegmenterArgs {
    pub fn user_words(&self, read: ReadOptions) -> ciyi::Result<Vec<UserWord>> {
        let words = self
            .user_dict
            .as_ref()
            .map(|path| ciyi::read_user_dictionary(path, read));
        Ok(words.transpose()?.unwrap_or_default())
    }
}

const MODEL_HELP: &str = "The BERT to use: a Hugging Face id or a folder";
const PRECISION_HELP: &str = "int8 is several times faster, and within cosine 0.999 of f32";

#[derive(Args)]
pub struct EncoderArgs {
    #[arg(long, value_name = "ID|DIR", help = MODEL_HELP, default_value = ciyi::DEFAULT_MODEL)]
    model: String,
    #[arg(long, value_name = "int8|f32", help = PRECISION_HELP, default_value_t)]
    precision: Precision,
}

impl EncoderArgs {
    pub fn options(&self) -> EncoderOptions {
        EncoderOptions {
            model: self.model.clone(),
            precision: self.precision,
        }
    }
}

/// Like [`EncoderArgs`], for an entry that keeps its settings.
#[derive(Args)]
pub struct BuildArgs {
    #[arg(long, value_name = "ID|DIR", help = format!("{MODEL_HELP} [default: as before, or {}]", ciyi::DEFAULT_MODEL))]
    model: Option<String>,
    #[arg(long, value_name = "int8|f32", help = format!("{PRECISION_HELP} [default: as before, or {}]", Precision::default()))]
    precision: Option<Precision>,
    /// Forget the settings of the last build
    #[arg(long)]
    defaults: bool,
}

impl BuildArgs {
    pub fn options(self, force: bool) -> BuildOptions {
        BuildOptions {
            model: self.model,
            precision: self.precision,
            defaults: self.defaults,
            force,
        }
    }
}

#[derive(Args)]
pub struct PlotArgs {
    /// Also draw the result
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "plot")]
    force: bool,
}

impl PlotArgs {
    /// Writes the picture, if one was asked for. On standard output it stands alone.
    pub fn save(
        &self,
        out: &mut Printer,
        draw: impl FnOnce() -> ciyi::Result<String>,
    ) -> ciyi::Result<()> {
        let Some(path) = &self.plot else {
            return Ok(());
        };
        let mut output = out.file(path, self.force)?;
        output.put(draw()?.as_bytes())?;
        output.finish()
    }
}
