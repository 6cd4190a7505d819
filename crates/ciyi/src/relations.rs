//! Sense vectors, and the links that they suggest.

use std::path::Path;

use std::sync::{Arc, OnceLock};

use ciyi_base::{Columns, Error, Job, ReadOptions, Result, once, read_text};

use ciyi_review::Review;
use ciyi_senses::best::Ranker;
use ciyi_senses::{
    BuildReport, Classical, Gold, LinkEvaluation, Method, Morphology, Ranking, SenseIndex,
    SenseVectors, Study, Suggestion, best, paper,
};
use ciyi_wordnet::{Dictionary, Lexicon};

use crate::{EncoderOptions, Tagger, Workspace};

/// What to score the methods against.
#[derive(Clone, Copy, Debug)]
pub enum GoldSource<'a> {
    /// The wordnet's own links.
    Wordnet,
    /// A table of judged words.
    File(&'a Path, ReadOptions),
    /// What reviewers have decided.
    Reviews,
}

/// A lexicon with its sense vectors.
pub struct Linker {
    workspace: Workspace,
    review: Arc<Review>,
    senses: Arc<Senses>,
    ranker: OnceLock<Ranker>,
}

/// What a linker keeps when a decision changes the links.
pub(crate) struct Senses {
    vectors: SenseVectors,
    index: OnceLock<SenseIndex>,
    tagger: OnceLock<Tagger>,
}

impl Workspace {
    /// Builds the lexicon's sense vectors, encoding only what no earlier build did.
    pub fn build_senses(&self, options: &EncoderOptions, job: &Job) -> Result<BuildReport> {
        let review = self.review()?;
        let encoder = self.encoder(options, job)?;
        ciyi_senses::build(
            &self.senses_slot(),
            review.base(),
            &encoder,
            &options.name(),
            job,
        )
    }

    /// Opens the lexicon and its sense vectors.
    pub fn linker(&self) -> Result<Linker> {
        let review = Arc::new(self.review()?);
        let senses = Arc::new(self.senses(review.base())?);
        Ok(Linker::new(self, review, senses))
    }

    pub(crate) fn senses(&self, imported: &Lexicon) -> Result<Senses> {
        Ok(Senses {
            vectors: SenseVectors::open(&self.senses_slot(), imported)?,
            index: OnceLock::new(),
            tagger: OnceLock::new(),
        })
    }
}

impl Linker {
    pub(crate) fn new(workspace: &Workspace, review: Arc<Review>, senses: Arc<Senses>) -> Self {
        Self {
            workspace: workspace.clone(),
            review,
            senses,
            ranker: OnceLock::new(),
        }
    }

    /// The lexicon with reviewers' decisions applied.
    pub fn lexicon(&self) -> &Lexicon {
        self.review.lexicon()
    }

    /// Those decisions.
    pub fn review(&self) -> &Review {
        &self.review
    }

    pub(crate) fn senses(&self) -> Arc<Senses> {
        self.senses.clone()
    }

    pub(crate) fn vectors(&self) -> &SenseVectors {
        &self.senses.vectors
    }

    fn reviewed(&self) -> Gold {
        let judged = self
            .review
            .judgements()
            .keys()
            .filter_map(|&pair| Some((pair, self.review.is_right(pair)?)));
        Gold::of_judgements(self.lexicon(), "review decisions", judged)
    }

    /// The stored ranker, moved by what reviewers have decided.
    fn ranker(&self) -> Result<&Ranker> {
        let is_right = |pair| self.review.is_right(pair);
        once(&self.ranker, || {
            self.vectors().ranker().with_reviews(
                self.review.base(),
                self.vectors(),
                &self.reviewed(),
                is_right,
            )
        })
    }

    /// The wordnet's links that the ranker doubts, worst first, as indexes of senses.
    pub fn doubts(&self) -> Result<Vec<(usize, usize)>> {
        self.vectors()
            .ranker()
            .doubts(self.review.base(), self.vectors())
    }

    /// For each of `senses`, the nearest sense of each of the `n` nearest other lemmas. Senses are
    /// indexes into [`Lexicon::senses`].
    pub fn nearest_senses(&self, senses: &[usize], n: usize) -> Result<Vec<Vec<usize>>> {
        Ok(self.index()?.nearest(self.lexicon(), senses, n))
    }

    pub(crate) fn index(&self) -> Result<&SenseIndex> {
        once(&self.senses.index, || {
            SenseIndex::new(self.lexicon(), self.vectors())
        })
    }

    /// The tagger of these senses, opened on first use.
    pub fn tagger(&self) -> Result<&Tagger> {
        once(&self.senses.tagger, || {
            self.workspace.tagger_of(self.review.base().clone(), None)
        })
    }

    /// All sense pairs of two lemmas, best first.
    pub fn rank(&self, word: &str, head: &str, method: Method) -> Result<Ranking> {
        self.ranker()?
            .rank(self.lexicon(), self.vectors(), word, head, method)
    }

    /// Links that the wordnet lacks, best first.
    pub fn suggest(&self, method: Method, classical: Classical) -> Result<Vec<Suggestion>> {
        let (lexicon, morphology) = (self.lexicon(), &self.morphology(classical)?);
        match method {
            Method::Paper => paper::suggest(lexicon, self.vectors(), morphology),
            Method::Best => best::suggest(lexicon, self.vectors(), self.ranker()?, morphology),
        }
    }

    /// The grouping study.
    pub fn study(&self, seed: u64, job: &Job) -> Result<Study> {
        ciyi_senses::study(self.lexicon(), self.vectors(), seed, job)
    }

    /// Scores both methods.
    pub fn evaluate(
        &self,
        gold: GoldSource,
        classical: Classical,
        job: &Job,
    ) -> Result<Vec<LinkEvaluation>> {
        let sets = match gold {
            GoldSource::Reviews => vec![self.reviewed()],
            GoldSource::Wordnet => Gold::of_wordnet(self.review.base()).into(),
            GoldSource::File(path, options) => vec![Gold::read(path, options, self.lexicon())?],
        };
        ciyi_senses::evaluate(
            self.review.base(),
            self.vectors(),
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
