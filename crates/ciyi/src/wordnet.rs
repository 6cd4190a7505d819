//! The workspace's lexicon.

use std::path::Path;

use ciyi_base::{Job, Output, ReadOptions, Result};
use ciyi_review::Review;
use ciyi_wordnet::{
    Dictionary, DictionarySummary, ExportReport, Format, ImportReport, Lexicon, Neighbour,
    Relation, Saved, SenseIndex, Summary,
};
use serde::Serialize;

use crate::Workspace;

/// What an import brought, and what it did about the faults in it.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// The lexicon.
    #[serde(flatten)]
    pub lexicon: Summary,
    /// What became of the lexicon that was there.
    pub saved: Saved,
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
    Lexicon(Imported),
    /// The Ministry of Education's dictionary, which stands beside the wordnet.
    Dictionary(DictionarySummary),
}

impl Workspace {
    /// Imports a lexicon or the dictionary. A lexicon that is not an edition of the workspace's
    /// needs `force`.
    pub fn import_wordnet(
        &self,
        path: &Path,
        read: ReadOptions,
        force: bool,
        job: &Job,
    ) -> Result<Import> {
        if let Some(file) = Dictionary::find(path) {
            return Dictionary::read(&file)?
                .save(&self.dictionary_slot(), job)
                .map(Import::Dictionary);
        }
        let (lexicon, report) = ciyi_wordnet::import(path, read, job)?;
        // Reading the log migrates one of format 1, which takes the lexicon that it was made on.
        let has_decisions = !self.desk()?.events()?.is_empty();
        let saved = lexicon.save(&self.wordnet_slot()?, force, job)?;
        let review = has_decisions.then(|| self.review()).transpose()?;
        let stored = self.wordnet_slot()?.manifest::<Summary>()?;
        Ok(Import::Lexicon(Imported {
            saved,
            lexicon: stored.map_or_else(|| lexicon.summary(), |manifest| manifest.meta),
            report,
            stale_decisions: review.map(|review| review.stale()).unwrap_or_default(),
        }))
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

/// A lemma and its senses.
#[derive(Clone, Debug, Serialize)]
pub struct Entry<'a> {
    /// The lemma.
    pub lemma: &'a str,
    /// Its senses, in the lexicon's order.
    pub senses: Vec<SenseView<'a>>,
}

/// A sense as people read it.
#[derive(Clone, Debug, Serialize)]
pub struct SenseView<'a> {
    /// The lexicon's id for it.
    pub id: &'a str,
    /// Its reading.
    pub zhuyin: Option<&'a str>,
    /// Its part-of-speech tags.
    pub pos: &'a [String],
    /// What it means.
    pub definition: &'a str,
    /// Its examples, with their `<marks>`.
    pub examples: Vec<String>,
    /// Its links, by relation.
    pub relations: Vec<Related<'a>>,
}

/// The other end of a link.
#[derive(Clone, Debug, Serialize)]
pub struct Related<'a> {
    /// What it is to the sense.
    pub relation: Relation,
    /// Its lemma.
    pub lemma: &'a str,
    /// Its id.
    pub id: &'a str,
}

/// The entry of every lemma that `word` may stand for.
pub fn entries<'a>(lexicon: &'a Lexicon, word: &str) -> Result<Vec<Entry<'a>>> {
    let related = |neighbour: &Neighbour| Related {
        relation: neighbour.relation,
        lemma: &lexicon[neighbour.sense].lemma,
        id: &lexicon[neighbour.sense].id,
    };
    let view = |&index: &SenseIndex| {
        let sense = &lexicon[index];
        SenseView {
            id: &sense.id,
            zhuyin: sense.zhuyin.as_deref(),
            pos: &sense.pos,
            definition: &sense.definition,
            examples: sense
                .examples
                .iter()
                .map(|example| example.sentence.to_string())
                .collect(),
            relations: lexicon.neighbours(index).iter().map(related).collect(),
        }
    };
    let entry = |lemma| Entry {
        lemma,
        senses: lexicon.senses_of(lemma).iter().map(view).collect(),
    };
    Ok(lexicon.require(word)?.into_iter().map(entry).collect())
}
