//! Sense vectors, and the links that they suggest.

use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use ciyi_base::{Columns, Error, Job, ReadOptions, Result, read_text};
use ciyi_senses::paper::{self, Ranking, Suggestion};
use ciyi_senses::{BuildReport, SenseIndex, SenseVectors};
use ciyi_wordnet::Lexicon;

use crate::{EncoderOptions, Workspace};

/// A way of ranking sense pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Tseng and Hsieh's: by the distance between sense vectors.
    #[default]
    Paper,
}

impl FromStr for Method {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "paper" => Ok(Self::Paper),
            _ => Err("use paper"),
        }
    }
}

/// A lexicon with its sense vectors.
pub struct Linker {
    lexicon: Arc<Lexicon>,
    vectors: SenseVectors,
    index: OnceLock<SenseIndex>,
}

impl Workspace {
    /// Builds the lexicon's sense vectors, encoding only what no earlier build did.
    pub fn build_senses(&self, options: &EncoderOptions, job: &Job) -> Result<BuildReport> {
        let lexicon = self.lexicon()?;
        let encoder = self.encoder(options, job)?;
        ciyi_senses::build(&self.senses_slot(), &lexicon, &encoder, &options.model, job)
    }

    /// Opens the lexicon and its sense vectors.
    pub fn linker(&self) -> Result<Linker> {
        self.linker_for(Arc::new(self.lexicon()?))
    }

    pub(crate) fn linker_for(&self, lexicon: Arc<Lexicon>) -> Result<Linker> {
        let vectors = SenseVectors::open(&self.senses_slot(), &lexicon)?;
        Ok(Linker {
            lexicon,
            vectors,
            index: OnceLock::new(),
        })
    }
}

impl Linker {
    /// The lexicon.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// For each of `senses`, the nearest sense of each of the `n` nearest other lemmas. Senses are
    /// indexes into [`Lexicon::senses`].
    pub fn nearest_senses(&self, senses: &[usize], n: usize) -> Result<Vec<Vec<usize>>> {
        let index = match self.index.get() {
            Some(index) => index,
            None => {
                let index = SenseIndex::new(&self.lexicon, &self.vectors)?;
                self.index.get_or_init(|| index)
            }
        };
        Ok(index.nearest(&self.lexicon, senses, n))
    }

    /// All sense pairs of two lemmas, best first.
    pub fn rank(&self, word: &str, head: &str, method: Method) -> Result<Ranking> {
        match method {
            Method::Paper => paper::rank(&self.lexicon, &self.vectors, word, head),
        }
    }

    /// Links that the wordnet lacks, best first.
    pub fn suggest(&self, method: Method) -> Result<Vec<Suggestion>> {
        match method {
            Method::Paper => paper::suggest(&self.lexicon, &self.vectors),
        }
    }
}

/// Reads a table of words and their heads.
pub fn read_pairs(path: &Path, options: ReadOptions) -> Result<Vec<[String; 2]>> {
    let columns = Columns {
        names: ["word", "head"],
        required: &["word", "head"],
        header_optional: true,
    };
    let pair = |row: ciyi_base::Row<2>| match row.cells.iter().any(String::is_empty) {
        true => Err(Error::at_line(
            path,
            row.line,
            "write a word, a tab and its head",
        )),
        false => Ok(row.cells),
    };
    columns
        .parse(&read_text(path, options)?, path)?
        .into_iter()
        .map(pair)
        .collect()
}
