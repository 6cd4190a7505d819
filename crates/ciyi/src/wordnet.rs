//! Importing and exporting a lexicon.

use std::path::Path;

use ciyi_base::{Error, Job, Output, ReadOptions, Result};
use ciyi_review::Review;
use ciyi_wordnet::{
    Dictionary, DictionarySummary, ExportReport, Format, ImportReport, Lexicon, Saved, Summary,
};
use serde::Serialize;

use crate::Workspace;
use crate::catalogue::{DICTIONARY, Provenance};

/// What an import brought, and what it did about the faults in it.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// Its name in the workspace.
    pub lexicon: String,
    /// What it holds.
    #[serde(flatten)]
    pub summary: Summary,
    /// What became of the lexicon that was there.
    pub saved: Saved,
    /// How many of that one's senses this lacks.
    pub removed_senses: usize,
    /// What was repaired or left out.
    #[serde(flatten)]
    pub report: ImportReport,
    /// A line for each decision whose senses have gone or changed.
    pub stale_decisions: Vec<String>,
}

/// What was imported.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Import {
    /// A wordnet.
    Lexicon(Box<Imported>),
    /// The Ministry of Education's dictionary, which stands beside the wordnet.
    Dictionary(DictionarySummary),
}

impl Workspace {
    /// Imports the dictionary, or a lexicon under `name` or in the place of the one that commands use.
    /// It takes `force` to replace another lexicon, or to drop many senses.
    pub fn import_wordnet(
        &self,
        path: &Path,
        name: Option<&str>,
        read: ReadOptions,
        force: bool,
        job: &Job,
    ) -> Result<Import> {
        if let Some(file) = Dictionary::find(path) {
            if name.is_some_and(|name| name != DICTIONARY) {
                let advice =
                    format!("this dictionary is always called {DICTIONARY}; leave out --name");
                return Err(Error::in_file(&file, advice));
            }
            return self.import_dictionary(&file, job).map(Import::Dictionary);
        }
        let name = name.map_or_else(|| self.lexicon_name(), |name| Ok(name.into()))?;
        let folder = self.lexicon_folder(&name)?;
        let provenance = Provenance::of_input(path);
        let (lexicon, report) = ciyi_wordnet::import(path, read, job)?;
        let desk = folder.desk();
        // Reading the log migrates one of format 1, which takes the lexicon that it was made on.
        let has_decisions = !desk.events()?.is_empty();
        let mut draft = folder.wordnet_slot().begin(job)?;
        draft.record(&provenance)?;
        let stored = lexicon.save(draft, force, job)?;
        let review = has_decisions.then(|| desk.review()).transpose()?;
        Ok(Import::Lexicon(Box::new(Imported {
            lexicon: name,
            summary: stored.summary,
            saved: stored.saved,
            removed_senses: stored.removed_senses,
            report,
            stale_decisions: review.map(|review| review.stale()).unwrap_or_default(),
        })))
    }

    fn import_dictionary(&self, file: &Path, job: &Job) -> Result<DictionarySummary> {
        let provenance = Provenance::of_input(file);
        let dictionary = Dictionary::read(file)?;
        let mut draft = self.dictionary_slot().begin(job)?;
        draft.record(&provenance)?;
        dictionary.save(draft)
    }

    /// Writes the lexicon with the links that reviewers agree on, and perhaps with the suggestions
    /// that nobody has reviewed.
    pub fn export_wordnet(
        &self,
        format: Format,
        with_unreviewed: bool,
        output: Output,
        job: &Job,
    ) -> Result<ExportReport> {
        let imported = Lexicon::load_for_export(&self.wordnet_slot()?)?;
        let review = Review::new(&imported, self.desk()?.whole_log()?);
        review
            .base()
            .export(&self.edits(&review, with_unreviewed, job)?, format, output)
    }

    /// Reads the lexicon as it was imported.
    pub fn imported_lexicon(&self) -> Result<Lexicon> {
        Lexicon::load(&self.wordnet_slot()?)
    }
}
