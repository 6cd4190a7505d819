//! A workspace kept open for many queries, which follows what other commands store in it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use ciyi_base::{Job, Result};
use ciyi_review::{Author, Decision, Definition, Proposal, Review, Verdict};
use ciyi_senses::{Classical, LinkEvaluation, Method, Study, Suggestion};
use ciyi_vectors::Model;
use ciyi_wordnet::Lexicon;

use crate::relations::Senses;
use crate::{Corpus, GoldSource, Linker, Unit, Workspace};

/// A value, and the generations that it was opened from.
struct Cached<T>(Mutex<Option<(Generations, Arc<T>)>>);

type Generations = Vec<Option<String>>;

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Cached<T> {
    fn get(
        &self,
        generations: Vec<Option<String>>,
        open: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|(old, _)| *old != generations);
        match &*cached {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(cached.insert((generations, Arc::new(open()?))).1.clone()),
        }
    }
}

/// Opens each model, the lexicon and the sense vectors once, and again when they are replaced.
pub struct Explorer {
    workspace: Workspace,
    models: Mutex<HashMap<String, Arc<Cached<Model>>>>,
    corpus: Cached<Corpus>,
    imported: Cached<Lexicon>,
    review: Cached<Review>,
    senses: Cached<Senses>,
    linker: Cached<Linker>,
    suggestions: Cached<Vec<Suggestion>>,
    doubts: Cached<Vec<(usize, usize)>>,
    study: Cached<Study>,
    evaluation: Cached<Vec<LinkEvaluation>>,
}

impl Explorer {
    /// Nothing is opened until it is asked for.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            models: Mutex::default(),
            corpus: Cached::default(),
            imported: Cached::default(),
            review: Cached::default(),
            senses: Cached::default(),
            linker: Cached::default(),
            suggestions: Cached::default(),
            doubts: Cached::default(),
            study: Cached::default(),
            evaluation: Cached::default(),
        }
    }

    /// The workspace.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Like [`Workspace::model`].
    pub fn model(&self, name: Option<&str>) -> Result<Arc<Model>> {
        let name = name.map_or_else(|| self.workspace.default_model(), |name| Ok(name.into()))?;
        let open = || self.workspace.model(Some(&name));
        // A name that is not a model's gets no place in the table.
        let Some(generation) = self.workspace.model_slot(&name)?.current()? else {
            return open().map(Arc::new);
        };
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = models.entry(name.clone()).or_default().clone();
        drop(models);
        cached.get(vec![Some(generation)], open)
    }

    fn imported(&self) -> Result<Arc<Lexicon>> {
        self.imported
            .get(vec![self.workspace.wordnet_slot().current()?], || {
                self.workspace.imported_lexicon()
            })
    }

    /// Like [`Workspace::review`].
    pub fn review(&self) -> Result<Arc<Review>> {
        let log = self.workspace.log();
        let key = vec![
            self.workspace.wordnet_slot().current()?,
            Some(log.version()?.to_string()),
        ];
        self.review.get(key, || {
            Ok(Review::new(&*self.imported()?, log.decisions()?))
        })
    }

    /// Like [`Workspace::decide`].
    pub fn decide(&self, author: &Author, proposals: &[Proposal]) -> Result<Vec<Decision>> {
        self.workspace
            .log()
            .decide(&*self.imported()?, author, proposals)
    }

    /// What the sense vectors depend on, and then `more`.
    fn senses_key(&self, more: Option<String>) -> Result<Vec<Option<String>>> {
        Ok(vec![
            self.workspace.wordnet_slot().current()?,
            self.workspace.senses_slot().current()?,
            Some(
                self.review()?
                    .definitions()
                    .map(|decision| &*decision.id)
                    .collect(),
            ),
            more,
        ])
    }

    /// Like [`Workspace::linker`].
    pub fn linker(&self) -> Result<Arc<Linker>> {
        self.linker.get(
            self.senses_key(Some(self.workspace.log().version()?.to_string()))?,
            || {
                let review = self.review()?;
                let senses = self.senses.get(self.senses_key(None)?, || {
                    self.workspace.senses(review.base())
                })?;
                Ok(Linker::new(&self.workspace, review, senses))
            },
        )
    }

    /// The corpus that a model was trained on or, for another model, the one without a name.
    pub fn corpus(&self, model: Option<&str>) -> Result<Arc<Corpus>> {
        let model = model.map_or_else(|| self.workspace.default_model(), |name| Ok(name.into()))?;
        let name = model
            .rsplit_once('-')
            .filter(|(_, unit)| unit.parse::<Unit>().is_ok())
            .map(|(name, _)| name);
        self.corpus
            .get(vec![self.workspace.corpus_slot(name)?.current()?], || {
                self.workspace.corpus(name)
            })
    }

    /// Like [`Workspace::define`].
    pub fn define(&self, author: &Author, definition: &Definition) -> Result<Vec<Decision>> {
        self.workspace
            .log()
            .define(&*self.imported()?, author, definition)
    }

    /// The suggestions, some of which may have been judged since.
    ///
    /// Making them takes a fraction of a second, so that is done only after some decisions, or
    /// after the undoing of one that is older than they are.
    pub(crate) fn suggestions(&self) -> Result<Arc<Vec<Suggestion>>> {
        const DECISIONS: usize = 25;
        let review = self.review()?;
        let (older, newer) = review
            .decisions()
            .split_at(review.decisions().len() / DECISIONS * DECISIONS);
        // Definitions count at once too, since they give senses their indexes.
        let is_definition = |batch: &String| {
            newer
                .iter()
                .any(|d| d.wording.is_some() && d.batch == *batch)
        };
        let counts_now = |new: &&Decision| {
            is_definition(&new.batch)
                || (new.verdict == Verdict::Undo && older.iter().any(|d| d.batch == new.batch))
        };
        let urgent: Vec<_> = newer.iter().filter(counts_now).collect();
        self.suggestions.get(
            self.senses_key(Some(format!("{} {}", older.len(), urgent.len())))?,
            || {
                let (imported, decisions) = (
                    self.imported()?,
                    older.iter().chain(urgent).cloned().collect(),
                );
                let (review, senses) = (
                    Arc::new(Review::new(&imported, decisions)),
                    self.linker()?.senses(),
                );
                Linker::new(&self.workspace, review, senses)
                    .suggest(Method::Best, Classical::default())
            },
        )
    }

    pub(crate) fn doubts(&self) -> Result<Arc<Vec<(usize, usize)>>> {
        self.doubts
            .get(self.senses_key(None)?, || self.linker()?.doubts())
    }

    /// The grouping study, with its usual seed.
    pub fn study(&self) -> Result<Arc<Study>> {
        self.study.get(self.senses_key(None)?, || {
            self.linker()?.study(1, &Job::default())
        })
    }

    /// Both methods' scores on the wordnet's own links.
    pub fn evaluation(&self) -> Result<Arc<Vec<LinkEvaluation>>> {
        let evaluate = || {
            self.linker()?
                .evaluate(GoldSource::Wordnet, Classical::default(), &Job::default())
        };
        self.evaluation.get(self.senses_key(None)?, evaluate)
    }

    /// Does the slow parts of a first query ahead of it. Whatever is missing stays so.
    pub fn warm_up(&self) {
        ciyi_text::pinyin::syllables("词义");
        if let Ok(linker) = self.linker() {
            let _ = linker.nearest_senses(&[], 0);
        }
        if let Ok(model) = self.model(None) {
            model.complete("ci", 1);
        }
    }
}
