//! A workspace kept open for many queries, which follows what other commands store in it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use ciyi_base::Result;
use ciyi_vectors::Model;
use ciyi_wordnet::Lexicon;

use crate::{Linker, Workspace};

/// A value, and the generations that it was opened from.
struct Cached<T>(Mutex<Option<(Vec<Option<String>>, Arc<T>)>>);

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
    lexicon: Cached<Lexicon>,
    linker: Cached<Linker>,
}

impl Explorer {
    /// Nothing is opened until it is asked for.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            models: Mutex::default(),
            lexicon: Cached::default(),
            linker: Cached::default(),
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

    /// Like [`Workspace::lexicon`].
    pub fn lexicon(&self) -> Result<Arc<Lexicon>> {
        let generation = self.workspace.wordnet_slot().current()?;
        self.lexicon
            .get(vec![generation], || self.workspace.lexicon())
    }

    /// Like [`Workspace::linker`].
    pub fn linker(&self) -> Result<Arc<Linker>> {
        let generations = vec![
            self.workspace.wordnet_slot().current()?,
            self.workspace.senses_slot().current()?,
        ];
        self.linker
            .get(generations, || self.workspace.linker_for(self.lexicon()?))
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
