//! Making decisions. Each method returns what was logged and what it changed.

use std::path::PathBuf;
use std::sync::Arc;

use ciyi::{Answer, Author, Definition, Explorer, IdPair, Proposal, Request, Undo, Verdict};
use pyo3::prelude::*;

use crate::call::{Plain, invalid, plain, probability, quick, raise, reading};

/// Someone who makes decisions in a workspace.
#[pyclass(frozen, module = "ciyi")]
pub struct Reviewer {
    explorer: Arc<Explorer>,
    author: Author,
    dry_run: bool,
}

impl Reviewer {
    pub fn new(
        explorer: Arc<Explorer>,
        name: Option<String>,
        settles: bool,
        dry_run: bool,
    ) -> Self {
        let name = name.or_else(|| std::env::var("CIYI_REVIEWER").ok());
        Self {
            explorer,
            author: Author {
                reviewer: name.unwrap_or_else(ciyi::login_name),
                settles,
                token: None,
            },
            dry_run,
        }
    }

    fn act(&self, py: Python, request: Request) -> Plain {
        let desk = self.explorer.desk().map_err(raise)?;
        let outcome = quick(py, || {
            desk.act_or_preview(&self.author, &request, self.dry_run)
        });
        plain(py, outcome?)
    }

    fn answer(
        &self,
        py: Python,
        card: IdPair,
        answer: Answer,
        note: &str,
        confidence: Option<f32>,
    ) -> Plain {
        let proposal = Proposal {
            confidence: probability(confidence)?,
            note: note.into(),
            ..Proposal::new(card, answer)
        };
        self.act(py, Request::Judge(proposal))
    }
}

// Python's keyword arguments are Rust's parameters.
#[allow(clippy::too_many_arguments)]
#[pymethods]
impl Reviewer {
    /// The name in the log.
    #[getter]
    fn name(&self) -> &str {
        &self.author.reviewer
    }

    /// Says that one sense is a kind of another.
    #[pyo3(signature = (hyponym, hypernym, *, note = "", confidence = None))]
    fn accept(
        &self,
        py: Python,
        hyponym: &str,
        hypernym: &str,
        note: &str,
        confidence: Option<f32>,
    ) -> Plain {
        let answer = Answer::Verdict(Verdict::Accept);
        self.answer(py, IdPair::new(hyponym, hypernym), answer, note, confidence)
    }

    /// Says that it is not, that the word is no kind of its head at all, or that they are synonyms.
    #[pyo3(signature = (hyponym, hypernym, *, not_a_kind = false, synonyms = false, note = "", confidence = None))]
    fn reject(
        &self,
        py: Python,
        hyponym: &str,
        hypernym: &str,
        not_a_kind: bool,
        synonyms: bool,
        note: &str,
        confidence: Option<f32>,
    ) -> Plain {
        if not_a_kind && synonyms {
            return Err(invalid("give either not_a_kind or synonyms"));
        }
        let answer = Answer::rejection(not_a_kind, synonyms);
        self.answer(py, IdPair::new(hyponym, hypernym), answer, note, confidence)
    }

    /// Says that a link runs the other way.
    #[pyo3(signature = (hyponym, hypernym, *, note = "", confidence = None))]
    fn reverse(
        &self,
        py: Python,
        hyponym: &str,
        hypernym: &str,
        note: &str,
        confidence: Option<f32>,
    ) -> Plain {
        self.answer(
            py,
            IdPair::new(hyponym, hypernym),
            Answer::Reverse,
            note,
            confidence,
        )
    }

    /// Says that another pair of senses is right in place of a link or a suggestion.
    #[pyo3(name = "move", signature = (hyponym, hypernym, new_hyponym, new_hypernym, *, note = "", confidence = None))]
    fn move_link(
        &self,
        py: Python,
        hyponym: &str,
        hypernym: &str,
        new_hyponym: &str,
        new_hypernym: &str,
        note: &str,
        confidence: Option<f32>,
    ) -> Plain {
        let answer = Answer::Instead(IdPair::new(new_hyponym, new_hypernym));
        self.answer(py, IdPair::new(hyponym, hypernym), answer, note, confidence)
    }

    /// Adds a sense to a word, or corrects the one whose id is `sense`.
    #[pyo3(signature = (word = "", definition = None, *, sense = None, examples = None, add_examples = None, pos = None, hypernym = None))]
    fn define(
        &self,
        py: Python,
        word: &str,
        definition: Option<String>,
        sense: Option<String>,
        examples: Option<Vec<String>>,
        add_examples: Option<Vec<String>>,
        pos: Option<String>,
        hypernym: Option<String>,
    ) -> Plain {
        let definition = Definition {
            sense,
            word: word.into(),
            pos,
            definition,
            examples,
            add_examples: add_examples.unwrap_or_default(),
            hypernym,
            seen: None,
        };
        self.act(py, Request::Define(definition))
    }

    /// Takes back this reviewer's last decision, or the batch with this id.
    #[pyo3(signature = (batch = None))]
    fn undo(&self, py: Python, batch: Option<String>) -> Plain {
        self.act(py, Request::Undo(batch.map_or(Undo::Last, Undo::Batch)))
    }

    /// Brings back what they last took back, or the batch with this id.
    #[pyo3(signature = (batch = None))]
    fn redo(&self, py: Python, batch: Option<String>) -> Plain {
        self.act(py, Request::Redo(batch))
    }

    /// Merges an exported log, or takes the verdicts of a sheet as this reviewer's.
    #[pyo3(signature = (path, *, encoding = None, skip_invalid = false))]
    fn import_decisions(
        &self,
        py: Python,
        path: PathBuf,
        encoding: Option<&str>,
        skip_invalid: bool,
    ) -> Plain {
        let read = reading(encoding, skip_invalid)?;
        let desk = self.explorer.desk().map_err(raise)?;
        plain(
            py,
            quick(py, || desk.import(&path, read, &self.author, self.dry_run))?,
        )
    }
}
