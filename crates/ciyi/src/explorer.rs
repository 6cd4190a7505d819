//! A workspace kept open for many queries, which follows what other commands store in it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ciyi_base::{Job, Result};
use ciyi_relations::{Classical, LinkEvaluation, Morphology, Suggestion};
use ciyi_review::{Candidate, Desk, Review};
use ciyi_senses::Study;
use ciyi_vectors::Model;
use ciyi_wordnet::{Lexicon, SenseIndex, SensePair};

use crate::relations::Senses;
use crate::{Corpus, GoldSource, Linker, Workspace};

/// After this long without a card, nobody is in the middle of a queue, and it may be made anew.
const IDLE: Duration = Duration::from_secs(30 * 60);

type Generations = Vec<Option<String>>;

/// A value, and the generations that it was opened from.
struct Opened<T> {
    generations: Generations,
    value: Arc<T>,
}

/// A value that is opened again when its generations change.
struct Cached<T>(Mutex<Option<Opened<T>>>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Cached<T> {
    fn get(&self, generations: Generations, open: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|old| old.generations != generations);
        if let Some(opened) = &*cached {
            return Ok(opened.value.clone());
        }
        let value = Arc::new(open()?);
        Ok(cached.insert(Opened { generations, value }).value.clone())
    }
}

/// Suggestions, with their senses found in one review.
pub(crate) struct Shortlist {
    suggestions: Arc<Vec<Suggestion>>,
    pub candidates: Vec<Candidate>,
    positions: HashMap<SensePair, usize>,
}

impl Shortlist {
    fn new(lexicon: &Lexicon, suggestions: Arc<Vec<Suggestion>>) -> Self {
        let mut candidates = Vec::new();
        let mut positions = HashMap::new();
        for (position, link) in suggestions.iter().enumerate() {
            if let Some(source) = lexicon.index_of(&link.hyponym)
                && let Some(target) = lexicon.index_of(&link.hypernym)
            {
                let pair = SensePair::new(source, target);
                positions.insert(pair, position);
                candidates.push(Candidate {
                    pair,
                    confidence: link.confidence,
                });
            }
        }
        Self {
            suggestions,
            candidates,
            positions,
        }
    }

    pub fn get(&self, pair: SensePair) -> Option<&Suggestion> {
        Some(&self.suggestions[*self.positions.get(&pair)?])
    }
}

/// A stretch of reviewing with no long pause in it.
struct Sitting {
    number: u64,
    last_card: Instant,
}

/// Opens each model, the lexicon and the sense vectors once, and again when they are replaced.
pub struct Explorer {
    workspace: Workspace,
    models: Mutex<HashMap<String, Arc<Cached<Model>>>>,
    corpus: Cached<Corpus>,
    desk: Cached<Desk>,
    senses: Cached<Senses>,
    outdated_senses: Cached<Vec<SenseIndex>>,
    morphology: Cached<Morphology>,
    sitting: Mutex<Sitting>,
    suggestions: Cached<Vec<Suggestion>>,
    shortlist: Cached<Shortlist>,
    doubts: Cached<Vec<Candidate>>,
    study: Cached<Study>,
    evaluation: Cached<Vec<LinkEvaluation>>,
}

impl Explorer {
    /// Nothing is opened until it is asked for.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            desk: Cached::default(),
            workspace,
            models: Mutex::default(),
            corpus: Cached::default(),
            senses: Cached::default(),
            outdated_senses: Cached::default(),
            morphology: Cached::default(),
            sitting: Mutex::new(Sitting {
                number: 0,
                last_card: Instant::now(),
            }),
            suggestions: Cached::default(),
            shortlist: Cached::default(),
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

    /// Like [`Workspace::desk`]. This one keeps the lexicon open.
    pub fn desk(&self) -> Result<Arc<Desk>> {
        let name = self.workspace.lexicon_name()?;
        self.desk.get(vec![Some(name)], || self.workspace.desk())
    }

    /// Like [`Workspace::review`].
    pub fn review(&self) -> Result<Arc<Review>> {
        self.desk()?.review()
    }

    /// The generations of the lexicon and of its sense vectors, and then `more`.
    fn senses_key(&self, more: &[u64]) -> Result<Generations> {
        let mut key = vec![
            self.workspace.wordnet_slot()?.current()?,
            self.workspace.senses_slot()?.current()?,
        ];
        key.extend(more.iter().map(|number| Some(number.to_string())));
        Ok(key)
    }

    /// Like [`Workspace::linker`].
    pub fn linker(&self) -> Result<Linker> {
        self.linker_of(self.review()?)
    }

    /// The linker of a review that is at hand.
    pub fn linker_of(&self, review: Arc<Review>) -> Result<Linker> {
        let key = self.senses_key(&[review.wording_version()])?;
        let senses = self
            .senses
            .get(key, || self.workspace.senses(review.base()))?;
        Ok(Linker::new(&self.workspace, review, senses))
    }

    /// Like [`Workspace::outdated_senses`]. A verdict on a link does not make this look again.
    pub fn outdated_senses(&self) -> Result<Arc<Vec<SenseIndex>>> {
        let review = self.review()?;
        let key = self.senses_key(&[review.wording_version()])?;
        self.outdated_senses
            .get(key, || self.workspace.outdated_senses(&review))
    }

    /// The corpus that a model was trained on or, for another model, the one without a name.
    pub fn corpus(&self, model: Option<&str>) -> Result<Arc<Corpus>> {
        let stored = self.workspace.stored_corpus_of(model)?;
        let generation = Some(stored.generation().into());
        self.corpus.get(vec![generation], || stored.open())
    }

    /// The suggestions, judged or not. They stay as they are for a whole sitting, so that no queue
    /// shifts under its reviewer.
    pub(crate) fn shortlist(&self, review: &Arc<Review>) -> Result<Arc<Shortlist>> {
        let sitting = self.sitting();
        let key = self.senses_key(&[sitting, review.wording_version()])?;
        self.shortlist.get(key, || {
            let suggest = || self.linker_of(review.clone())?.all_suggestions();
            let suggestions = self
                .suggestions
                .get(self.senses_key(&[sitting])?, suggest)?;
            Ok(Shortlist::new(review.base(), suggestions))
        })
    }

    fn sitting(&self) -> u64 {
        let mut sitting = self.sitting.lock().unwrap_or_else(PoisonError::into_inner);
        sitting.number += u64::from(sitting.last_card.elapsed() > IDLE);
        sitting.last_card = Instant::now();
        sitting.number
    }

    pub(crate) fn doubts(&self) -> Result<Arc<Vec<Candidate>>> {
        // Imported links join imported senses, whose indexes no decision changes.
        self.doubts
            .get(self.senses_key(&[])?, || self.linker()?.doubts())
    }

    pub(crate) fn morphology(&self) -> Result<Arc<Morphology>> {
        let key = vec![
            self.workspace.dictionary_slot().current()?,
            self.workspace.model_slot("word")?.current()?,
        ];
        self.morphology
            .get(key, || self.workspace.morphology(Classical::default()))
    }

    /// The grouping study, with its usual seed.
    pub fn study(&self) -> Result<Arc<Study>> {
        let linker = self.linker()?;
        let key = self.senses_key(&[linker.review().wording_version()])?;
        self.study.get(key, || linker.study(1, &Job::default()))
    }

    /// Both methods' scores on the wordnet's own links.
    pub fn evaluation(&self) -> Result<Arc<Vec<LinkEvaluation>>> {
        let linker = self.linker()?;
        let key = self.senses_key(&[linker.review().wording_version()])?;
        let evaluate =
            || linker.evaluate(GoldSource::Wordnet, Classical::default(), &Job::default());
        self.evaluation.get(key, evaluate)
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
