//! A workspace's sense vectors, and the links, uses and new words that they find.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ciyi_base::{Error, Job, Manifest, ReadOptions, Result, once};
use ciyi_corpus::Corpus;
use ciyi_relations::{
    Classical, Discovery, Doubt, Gold, LinkEvaluation, Method, Morphology, Pair, Placer, Profiles,
    Ranker, Ranking, Reviewed, Suggestion, Suggestions, best, paper,
};
use ciyi_review::{Candidate, Review};
use ciyi_senses::{NearestSenses, SenseUses, SenseVectors, Study};
use ciyi_wordnet::{Dictionary, Lexicon, SenseIndex, SensePair};

use crate::senses::SensesMeta;
use crate::{Tagger, Workspace};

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
    profiles: Profiles,
    ranker: Ranker,
    index: OnceLock<NearestSenses>,
    tagger: OnceLock<Tagger>,
}

impl Workspace {
    /// Opens the lexicon and its sense vectors. It warns if some are out of date.
    pub fn linker(&self, job: &Job) -> Result<Linker> {
        let review = self.review()?;
        let senses = Arc::new(self.senses(review.base())?);
        self.warn_of_outdated_senses(&review, job)?;
        Ok(Linker::new(self, review, senses))
    }

    pub(crate) fn senses(&self, imported: &Lexicon) -> Result<Senses> {
        let slot = self.senses_slot()?;
        slot.open::<SensesMeta, _>(|generation, Manifest { meta, .. }| {
            let vectors = SenseVectors::in_generation(&slot, generation, meta.vectors, imported)?;
            Ok(Senses {
                profiles: Profiles::new(imported, vectors),
                ranker: Ranker::from_stored(&meta.ranker)?,
                index: OnceLock::new(),
                tagger: OnceLock::new(),
            })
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

    fn profiles(&self) -> &Profiles {
        &self.senses.profiles
    }

    fn vectors(&self) -> &SenseVectors {
        self.profiles().vectors()
    }

    fn reviewed_gold(&self) -> Gold {
        let pairs = self.review.judgements().map(|judgement| judgement.pair);
        let judged = pairs.filter_map(|pair| Some((pair, self.review.is_right(pair)?)));
        Gold::of_judgements(self.lexicon(), "review decisions", judged)
    }

    /// The wordnet's links that the ranker doubts, worst first.
    pub(crate) fn doubts(&self) -> Result<Vec<Candidate>> {
        let ranker = &self.senses.ranker;
        let candidate = |doubt: Doubt| Candidate {
            pair: doubt.pair,
            confidence: Some(doubt.probability),
        };
        let doubts = ranker.doubts(self.review.base(), self.profiles())?;
        Ok(doubts.into_iter().map(candidate).collect())
    }

    /// For each of `senses`, the nearest sense of each of the `n` nearest other lemmas.
    pub fn nearest_senses(&self, senses: &[SenseIndex], n: usize) -> Result<Vec<Vec<SenseIndex>>> {
        Ok(self.index()?.nearest(self.lexicon(), senses, n))
    }

    fn index(&self) -> Result<&NearestSenses> {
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

    /// A sample of a word's sentences by sense, commonest first, and then the possible new senses.
    pub fn uses(&self, corpus: &Corpus, word: &str, job: &Job) -> Result<Vec<SenseUses>> {
        let Tagger(tagger) = self.tagger()?;
        tagger.uses(corpus, word, ciyi_vectors::project, &job.silent_stage())
    }

    /// Clusters each word's corpus sentences into candidate senses, and finds hypernyms for those.
    pub fn discover(&self, corpus: &Corpus, words: &[String], job: &Job) -> Result<Vec<Discovery>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let Tagger(tagger) = self.tagger()?;
        let placer = Placer {
            lexicon: self.lexicon(),
            profiles: self.profiles(),
            tagger,
        };
        placer.discover(self.index()?, corpus, words, job)
    }

    /// All sense pairs of two lemmas, best first.
    pub fn rank(&self, word: &str, head: &str, method: Method) -> Result<Ranking> {
        let ranker = &self.senses.ranker;
        ranker.rank(self.review.base(), self.profiles(), word, head, method)
    }

    /// Only these pairs, best first.
    pub fn rank_pairs(&self, pairs: &[SensePair], method: Method) -> Result<Vec<Pair>> {
        let ranker = &self.senses.ranker;
        ranker.rank_pairs(self.review.base(), self.profiles(), pairs, method)
    }

    /// Links that the wordnet lacks and that nobody has judged, best first.
    pub fn suggest(&self, method: Method, classical: Classical) -> Result<Vec<Suggestion>> {
        Ok(self.suggestions(method, classical)?.open)
    }

    /// Those of the best method, and among them the ones that an undo would open again.
    pub(crate) fn all_suggestions(&self) -> Result<Vec<Suggestion>> {
        Ok(self.suggestions(Method::Best, Classical::default())?.all())
    }

    fn suggestions(&self, method: Method, classical: Classical) -> Result<Suggestions> {
        let morphology = self.workspace.morphology(classical)?;
        let reviewed = Reviewed {
            lexicon: self.lexicon(),
            is_open: &|pair| self.review.is_open(pair),
            outcome: &|pair| self.review.is_right(pair),
        };
        match method {
            Method::Best => {
                let base = self.review.base();
                best::suggest(
                    base,
                    self.profiles(),
                    &self.senses.ranker,
                    &morphology,
                    &reviewed,
                )
            }
            Method::Paper => Ok(Suggestions {
                open: paper::suggest(self.vectors(), &morphology, &reviewed)?,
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
        ciyi_relations::evaluate(
            self.review.base(),
            self.profiles(),
            &self.workspace.morphology(classical)?,
            &sets,
            job,
        )
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_stored_ranker_of_other_features_is_refused_until_the_next_build() {
        let dir = tempfile::tempdir().unwrap();
        let job = Job::default();
        let workspace = Workspace::new(dir.path());
        let wordnet = workspace.wordnet_slot().unwrap();
        ciyi_wordnet::sample()
            .save(wordnet.begin(&job).unwrap(), false, &job)
            .unwrap();
        let model = dir.path().join("bert");
        ciyi_bert::testing::write_tiny_model(&model, "足球");
        let options = crate::BuildOptions {
            model: Some(model.display().to_string()),
            ..Default::default()
        };
        let rank = || workspace.linker(&job)?.rank("足球", "球", Method::Best);
        workspace.build_senses(&options, &job).unwrap();
        let before = rank().unwrap();

        let path = workspace.senses_slot().unwrap().dir().join("current.json");
        let mut manifest: Value = fs::read_to_string(&path).unwrap().parse().unwrap();
        assert_eq!(manifest["format"], 2);
        manifest["meta"]["ranker"]["compound"]["rhyme"] = json!(1.0);
        fs::write(&path, manifest.to_string()).unwrap();
        let error = rank().unwrap_err().to_string();
        assert!(error.ends_with("run `ciyi senses build`"), "{error}");
        workspace
            .tagger(None, &job)
            .expect("tagging needs no ranker");

        assert_eq!(workspace.build_senses(&options, &job).unwrap().encoded, 0);
        assert_eq!(rank().unwrap(), before);
    }
}
