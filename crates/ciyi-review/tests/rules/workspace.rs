//! A workspace with a miniature wordnet.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use ciyi_base::{Job, Output, ReadOptions, Result, Slot};
use ciyi_review::{
    Answer, Author, Desk, IdPair, Outcome, Proposal, Request, Review, Standing, Undo, Verdict,
};
use ciyi_wordnet::SensePair;
use tempfile::TempDir;

pub const ACCEPT: Answer = Answer::Verdict(Verdict::Accept);
pub const REJECT: Answer = Answer::Verdict(Verdict::Reject);
pub const NOT_A_KIND: Answer = Answer::Verdict(Verdict::NotAKind);
pub const SYNONYMS: Answer = Answer::Verdict(Verdict::Synonyms);

const TABLE: &str = "id,lemma,pos,definition,hypernym,synonym
ball,球,Na,圓的用具,,
sport,球,Na,用球的運動,,
football,足球,Na,用腳踢的球,,
orb,圓球,Na,圓的東西,,
cart,車,Na,有輪子的工具,,
car,汽車,Na,有引擎的車,cart,auto
auto,自動車,Na,自己會走的車,,
sedan,轎車,Na,載人的汽車,,
";

pub struct Workspace {
    folder: TempDir,
    slot: Slot,
    pub desk: Desk,
}

pub fn instead(source: &str, target: &str) -> Answer {
    Answer::Instead(IdPair::new(source, target))
}

pub fn by(reviewer: &str) -> Author {
    Author::named(reviewer)
}

pub fn settled_by(reviewer: &str) -> Author {
    Author {
        settles: true,
        ..by(reviewer)
    }
}

impl Workspace {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let slot = ciyi_wordnet::slot(folder.path().join("wordnet"));
        let workspace = Self {
            desk: Desk::new(folder.path(), slot.clone()),
            folder,
            slot,
        };
        workspace.import_edition("");
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Imports the wordnet with more rows.
    pub fn import_edition(&self, rows: &str) {
        let path = self.path("wordnet.csv");
        fs::write(&path, [TABLE, rows].concat()).unwrap();
        let job = Job::default();
        let (lexicon, _) = ciyi_wordnet::import(&path, ReadOptions::default(), &job).unwrap();
        lexicon
            .save(self.slot.begin(&job).unwrap(), false, &job)
            .unwrap();
    }

    pub fn review(&self) -> Arc<Review> {
        self.desk.review().unwrap()
    }

    pub fn try_say(
        &self,
        author: Author,
        answer: Answer,
        source: &str,
        target: &str,
    ) -> Result<Outcome> {
        let proposal = Proposal::new(IdPair::new(source, target), answer);
        self.desk.act(&author, &Request::Judge(proposal))
    }

    pub fn say(&self, author: Author, answer: Answer, source: &str, target: &str) -> Outcome {
        self.try_say(author, answer, source, target).unwrap()
    }

    pub fn undo(&self, reviewer: &str) -> Outcome {
        let request = Request::Undo(Undo::Last);
        self.desk.act(&by(reviewer), &request).unwrap()
    }

    pub fn import_sheet(&self, author: Author, rows: &str) -> Result<Outcome> {
        let path = self.path("sheet.csv");
        fs::write(&path, format!("verdict,hyponym,hypernym\n{rows}")).unwrap();
        let options = ReadOptions::default();
        self.desk.import(&path, options, &author, false)
    }

    pub fn merge_from(&self, other: &Self) -> Outcome {
        let path = self.path("theirs.jsonl");
        let output = Output::create(&path, true).unwrap();
        other.desk.export(&path, output).unwrap();
        let options = ReadOptions::default();
        self.desk.import(&path, options, &by(""), false).unwrap()
    }

    pub fn pair(&self, source: &str, target: &str) -> SensePair {
        let ids = IdPair::new(source, target);
        ids.find(self.review().base()).unwrap()
    }

    pub fn standing(&self, source: &str, target: &str) -> Option<Standing> {
        let review = self.review();
        let judgement = review.judgement(self.pair(source, target));
        judgement.map(|judgement| judgement.standing)
    }

    pub fn links(&self, source: &str, target: &str) -> bool {
        let pair = self.pair(source, target);
        self.review().lexicon().has_hypernym(pair)
    }
}
