//! Sense vectors, and the links that they suggest.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ciyi_base::{Columns, Error, Job, ReadOptions, Result, once, read_text};
use ciyi_review::{Candidate, Review};
use ciyi_senses::{
    BuildReport, Classical, Doubt, Gold, LinkEvaluation, Method, Morphology, NearestSenses, Pair,
    Ranking, Reviewed, SenseVectors, Study, Suggestion, Suggestions, best, paper,
};
use ciyi_wordnet::{Dictionary, Lexicon, SenseIndex, SensePair};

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
}

/// What a linker keeps when a decision changes the links.
pub(crate) struct Senses {
    vectors: SenseVectors,
    index: OnceLock<NearestSenses>,
    tagger: OnceLock<Tagger>,
}

impl Workspace {
    /// Builds the lexicon's sense vectors, encoding only what no earlier build did.
    pub fn build_senses(&self, options: &EncoderOptions, job: &Job) -> Result<BuildReport> {
        let review = self.review()?;
        let encoder = self.encoder(options, job)?;
        ciyi_senses::build(
            &self.senses_slot()?,
            review.base(),
            &encoder,
            &options.name(),
            job,
        )
    }

    /// Opens the lexicon and its sense vectors.
    pub fn linker(&self) -> Result<Linker> {
        let review = self.review()?;
        let senses = Arc::new(self.senses(review.base())?);
        Ok(Linker::new(self, review, senses))
    }

    pub(crate) fn senses(&self, imported: &Lexicon) -> Result<Senses> {
        Ok(Senses {
            vectors: SenseVectors::open(&self.senses_slot()?, imported)?,
            index: OnceLock::new(),
            tagger: OnceLock::new(),
        })
    }

    /// The dictionary and the counts of the model `word`, as far as the workspace has them.
    pub(crate) fn morphology(&self, classical: Classical) -> Result<Morphology> {
        let model = match self.model(Some("word")) {
            Err(Error::Missing(_)) => None,
            model => Some(model?),
        };
        let count = move |word: &str| {
            let model = model.as_ref()?;
            model.count(model.find(word)?)
        };
        Ok(Morphology {
            dictionary: Dictionary::load(&self.dictionary_slot())?,
            classical,
            frequency: Box::new(move |word| count(word).unwrap_or(0)),
        })
    }
}

impl Linker {
    pub(crate) fn new(workspace: &Workspace, review: Arc<Review>, senses: Arc<Senses>) -> Self {
        Self {
            workspace: workspace.clone(),
            review,
            senses,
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

    pub(crate) fn vectors(&self) -> &SenseVectors {
        &self.senses.vectors
    }

    fn reviewed_gold(&self) -> Gold {
        let pairs = self.review.judgements().map(|judgement| judgement.pair);
        let judged = pairs.filter_map(|pair| Some((pair, self.review.is_right(pair)?)));
        Gold::of_judgements(self.lexicon(), "review decisions", judged)
    }

    /// The wordnet's links that the ranker doubts, worst first.
    pub(crate) fn doubts(&self) -> Result<Vec<Candidate>> {
        let ranker = self.vectors().ranker();
        let candidate = |doubt: Doubt| Candidate {
            pair: doubt.pair,
            confidence: Some(doubt.probability),
        };
        let doubts = ranker.doubts(self.review.base(), self.vectors())?;
        Ok(doubts.into_iter().map(candidate).collect())
    }

    /// For each of `senses`, the nearest sense of each of the `n` nearest other lemmas.
    pub fn nearest_senses(&self, senses: &[SenseIndex], n: usize) -> Result<Vec<Vec<SenseIndex>>> {
        Ok(self.index()?.nearest(self.lexicon(), senses, n))
    }

    pub(crate) fn index(&self) -> Result<&NearestSenses> {
        once(&self.senses.index, || {
            NearestSenses::new(self.lexicon(), self.vectors())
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
        let ranker = self.vectors().ranker();
        ranker.rank(self.review.base(), self.vectors(), word, head, method)
    }

    /// Only these pairs, best first.
    pub fn rank_pairs(&self, pairs: &[SensePair], method: Method) -> Result<Vec<Pair>> {
        let ranker = self.vectors().ranker();
        ranker.rank_pairs(self.review.base(), self.vectors(), pairs, method)
    }

    /// Links that the wordnet lacks and that nobody has judged, best first.
    pub fn suggest(&self, method: Method, classical: Classical) -> Result<Vec<Suggestion>> {
        Ok(self.suggestions(method, classical)?.open)
    }

    /// Those of the best method, and among them the ones that an undo would open again.
    pub(crate) fn all_suggestions(&self) -> Result<Vec<Suggestion>> {
        let Suggestions { mut open, closed } =
            self.suggestions(Method::Best, Classical::default())?;
        open.extend(closed);
        let confidence = |link: &Suggestion| link.confidence.unwrap_or(0.0);
        open.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
        Ok(open)
    }

    fn suggestions(&self, method: Method, classical: Classical) -> Result<Suggestions> {
        let morphology = self.workspace.morphology(classical)?;
        let vectors = self.vectors();
        let reviewed = Reviewed {
            lexicon: self.lexicon(),
            is_open: &|pair| self.review.is_open(pair),
            outcome: &|pair| self.review.is_right(pair),
        };
        match method {
            Method::Best => {
                let base = self.review.base();
                best::suggest(base, vectors, vectors.ranker(), &morphology, &reviewed)
            }
            Method::Paper => Ok(Suggestions {
                open: paper::suggest(vectors, &morphology, &reviewed)?,
                closed: Vec::new(),
            }),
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
            GoldSource::Reviews => vec![self.reviewed_gold()],
            GoldSource::Wordnet => Gold::of_wordnet(self.review.base()).into(),
            GoldSource::File(path, options) => vec![Gold::read(path, options, self.lexicon())?],
        };
        ciyi_senses::evaluate(
            self.review.base(),
            self.vectors(),
            &self.workspace.morphology(classical)?,
            &sets,
            job,
        )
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
