//! A real workspace beside its model.

use std::fs;
use std::path::PathBuf;

use ciyi_base::{Job, Output, ReadOptions, Slot};
use ciyi_review::{Author, Desk, Outcome, Request, Review};
use ciyi_wordnet::Lexicon;
use tempfile::TempDir;

use crate::checks::{assert_effects, assert_exports, assert_logged};
use crate::editions::Edition;
use crate::model::{Acts, Model};
use crate::wordnet::{Shown, Wordnet};

pub struct Workspace {
    folder: TempDir,
    slot: Slot,
    pub desk: Desk,
    pub model: Model,
    pub shown: Shown,
    /// What it showed before each change, on which a form may have been opened.
    pub past: Vec<Wordnet>,
    /// The forms that logged something.
    pub sent: Vec<(Author, Request)>,
}

impl Workspace {
    pub fn new(edition: &Edition) -> Self {
        let folder = TempDir::new().unwrap();
        let slot = ciyi_wordnet::slot(folder.path().join("wordnet"));
        let model = Model::new(edition.wordnet.clone(), Acts::new());
        let mut workspace = Self {
            desk: Desk::new(folder.path(), slot.clone()),
            shown: model.shown(),
            past: Vec::new(),
            sent: Vec::new(),
            folder,
            slot,
            model,
        };
        workspace.import_edition(edition);
        workspace
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    pub fn import_edition(&mut self, edition: &Edition) {
        let job = Job::default();
        let path = self.write("edition", &edition.text);
        let (lexicon, _) = ciyi_wordnet::import(&path, ReadOptions::default(), &job).unwrap();
        lexicon
            .save(self.slot.begin(&job).unwrap(), false, &job)
            .unwrap();
        self.expect(Model::new(edition.wordnet.clone(), self.model.acts.clone()));
    }

    /// Holds the workspace to a new model, and returns what it showed before.
    pub fn expect(&mut self, model: Model) -> Shown {
        let events = self.desk.events().unwrap();
        assert_logged(&events, &model.acts);
        let kept = self.desk.review().unwrap();
        let shown = Shown::of(&kept);
        assert!(!shown.wordnet.has_cycle());
        shown.assert_is(&model.shown(), "the model");

        let replayed = Review::new(&Lexicon::load(&self.slot).unwrap(), events);
        shown.assert_is(&Shown::of(&replayed), "a replay");
        assert!(kept.judgements().eq(replayed.judgements()));
        assert_eq!(kept.edits(), replayed.edits());
        assert_eq!(kept.wording_version(), replayed.wording_version());

        self.model = model;
        self.past.push(self.shown.wordnet.clone());
        std::mem::replace(&mut self.shown, shown)
    }

    pub fn assert_unchanged(&self) {
        assert_logged(&self.desk.events().unwrap(), &self.model.acts);
    }

    pub fn assert_exports(&self) {
        let imported = Lexicon::load_for_export(&self.slot).unwrap();
        let review = Review::new(&imported, self.desk.events().unwrap());
        assert_exports(&review, &self.shown.wordnet, self.folder.path());
    }

    pub fn merge_from(&mut self, other: &Self) {
        let path = self.folder.path().join("theirs.jsonl");
        let _ = fs::remove_file(&path);
        let output = Output::create(&path, false).unwrap();
        other.desk.export(&path, output).unwrap();
        let merge = |dry_run| {
            let options = ReadOptions::default();
            self.desk
                .import(&path, options, &Author::default(), dry_run)
        };
        let preview = merge(true).unwrap();
        let outcome = merge(false).unwrap();
        assert_eq!(preview, outcome);
        assert_eq!(merge(false).unwrap(), Outcome::default());

        let mut acts = self.model.acts.clone();
        acts.extend(other.model.acts.clone());
        let before = self.expect(Model::new(self.model.edition.clone(), acts));
        assert_effects(&outcome.effects, &before, &self.shown);
    }
}
