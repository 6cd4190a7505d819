//! Sense vectors, and the links that they suggest.

use std::path::Path;

use std::sync::{Arc, OnceLock};

use ciyi_base::{Columns, Error, Job, ReadOptions, Result, read_text};

use ciyi_senses::{
    BuildReport, Classical, Gold, LinkEvaluation, Method, Morphology, Ranking, SenseIndex,
    SenseVectors, Study, Suggestion, best, paper,
};
use ciyi_wordnet::{Dictionary, Lexicon};

use crate::{EncoderOptions, Workspace};

/// What to score the methods against.
#[derive(Clone, Copy, Debug)]
pub enum GoldSource<'a> {
    /// The wordnet's own links.
    Wordnet,
    /// A table of judged words.
    File(&'a Path, ReadOptions),
}

/// A lexicon with its sense vectors.
pub struct Linker {
    workspace: Workspace,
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
            workspace: self.clone(),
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
        self.vectors.rank(&self.lexicon, word, head, method)
    }

    /// Links that the wordnet lacks, best first.
    pub fn suggest(&self, method: Method, classical: Classical) -> Result<Vec<Suggestion>> {
        let suggest = match method {
            Method::Paper => paper::suggest,
            Method::Best => best::suggest,
        };
        suggest(&self.lexicon, &self.vectors, &self.morphology(classical)?)
    }

    /// The grouping study.
    pub fn study(&self, seed: u64, job: &Job) -> Result<Study> {
        ciyi_senses::study(&self.lexicon, &self.vectors, seed, job)
    }

    /// Scores both methods.
    pub fn evaluate(
        &self,
        gold: GoldSource,
        classical: Classical,
        job: &Job,
    ) -> Result<Vec<LinkEvaluation>> {
        let sets = match gold {
            GoldSource::Wordnet => Gold::of_wordnet(&self.lexicon).into(),
            GoldSource::File(path, options) => vec![Gold::read(path, options, &self.lexicon)?],
        };
        ciyi_senses::evaluate(
            &self.lexicon,
            &self.vectors,
            &self.morphology(classical)?,
            &sets,
            job,
        )
    }

    /// The workspace's dictionary and the counts of its model `word`, as far as it has them.
    fn morphology(&self, classical: Classical) -> Result<Morphology> {
        let model = match self.workspace.model(Some("word")) {
            Err(Error::Missing(_)) => None,
            model => Some(model?),
        };
        let count = move |word: &str| {
            model
                .as_ref()
                .and_then(|model| model.count(model.find(word)?))
        };
        Ok(Morphology {
            dictionary: Dictionary::load(&self.workspace.dictionary_slot())?,
            classical,
            frequency: Box::new(move |word| count(word).unwrap_or(0)),
        })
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
