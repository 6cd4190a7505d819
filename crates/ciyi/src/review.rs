//! Reviewers' decisions, and the lexicon as they leave it.

use std::io::BufRead;
use std::path::Path;

use ciyi_base::{IoContext, Job, Output, ReadOptions, Result, spreadsheet};
use ciyi_review::{Author, Decision, Definition, Log, Proposal, Review, SHEET_COLUMNS, read_sheet};
use ciyi_senses::{Classical, Method, Suggestion};
use ciyi_wordnet::{Change, Edit, Lexicon, Relation};

use crate::Workspace;

/// The name that this user has on this machine, for a reviewer who gives no other.
pub fn login_name() -> String {
    let name = ["USER", "USERNAME", "LOGNAME"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok());
    name.filter(|name| !name.is_empty())
        .unwrap_or_else(|| "reviewer".into())
}

impl Workspace {
    /// The log of decisions.
    pub fn log(&self) -> Log {
        Log::new(self.root().join("review.sqlite"))
    }

    /// The log applied to the imported lexicon.
    pub fn review(&self) -> Result<Review> {
        Ok(Review::new(
            &self.imported_lexicon()?,
            self.log().decisions()?,
        ))
    }

    /// The lexicon with reviewers' decisions applied.
    pub fn lexicon(&self) -> Result<Lexicon> {
        Ok(self.review()?.lexicon().clone())
    }

    /// Logs verdicts as one batch. Once this returns, they are on the disk.
    pub fn decide(&self, author: &Author, proposals: &[Proposal]) -> Result<Vec<Decision>> {
        self.log()
            .decide(&self.imported_lexicon()?, author, proposals)
    }

    /// Logs a new or corrected sense, with its link if it has one.
    pub fn define(&self, author: &Author, definition: &Definition) -> Result<Vec<Decision>> {
        self.log()
            .define(&self.imported_lexicon()?, author, definition)
    }

    /// Writes the whole log, a decision on each line.
    pub fn export_log(&self, mut output: Output) -> Result<usize> {
        let decisions = self.log().decisions()?;
        for decision in &decisions {
            output.put((serde_json::to_string(decision).expect("plain data") + "\n").as_bytes())?;
        }
        output.finish().map(|()| decisions.len())
    }

    /// Merges an exported log, or logs the verdicts of a sheet as the author's. Returns what is new.
    pub fn import_decisions(
        &self,
        path: &Path,
        options: ReadOptions,
        author: &Author,
    ) -> Result<Vec<Decision>> {
        let first_line = || {
            ciyi_base::open(path)?
                .split(b'\n')
                .next()
                .transpose()
                .at(path)
        };
        if path != Path::new("-")
            && first_line()?.is_none_or(|line| line.iter().take(6).any(|&byte| byte == b'{'))
        {
            return self.log().merge(path, options);
        }
        let review = self.review()?;
        let mut proposals = read_sheet(path, options, review.lexicon())?;
        // A sheet is often imported again after more of it is filled in.
        proposals.retain(|new| {
            let pair = review
                .lexicon()
                .index_of(&new.hyponym)
                .zip(review.lexicon().index_of(&new.hypernym));
            let mut opinions = pair
                .and_then(|pair| review.judgements().get(&pair))
                .into_iter()
                .flat_map(|j| &j.opinions);
            author.settles
                || !opinions.any(|old| {
                    (&old.reviewer, old.verdict, &old.note)
                        == (&author.reviewer, new.verdict, &new.note)
                })
        });
        self.decide(author, &proposals)
    }

    /// The changes to export: those that reviewers agree on, and perhaps the suggestions that
    /// nobody has reviewed. It warns of what is held back.
    pub(crate) fn edits(
        &self,
        review: &Review,
        with_unreviewed: bool,
        job: &Job,
    ) -> Result<Vec<Edit>> {
        if let held @ 1.. = review.unsettled().count() {
            job.warn(format!("{held} links are held back, as disputed or cyclic; see `ciyi relations log --unsettled`"));
        }
        let (mut edits, mut lexicon) = (review.edits().to_vec(), review.lexicon().clone());
        let suggestions =
            with_unreviewed.then(|| self.linker()?.suggest(Method::Best, Classical::default()));
        for link in suggestions.transpose()?.unwrap_or_default() {
            let (source, target) = (
                lexicon.require_sense(&link.hyponym)?,
                lexicon.require_sense(&link.hypernym)?,
            );
            if lexicon
                .cycle_from(source, Relation::Hypernym, target)
                .is_none()
            {
                lexicon.link(source, Relation::Hypernym, target);
                edits.push(Edit {
                    source,
                    relation: Relation::Hypernym,
                    target,
                    change: Change::Unreviewed,
                    reviewers: String::new(),
                    time: String::new(),
                    method: "best".into(),
                    confidence: link.confidence,
                    note: link.reason.to_string(),
                });
            }
        }
        Ok(edits)
    }

    /// A line for each decision whose senses have gone or changed.
    pub(crate) fn stale_decisions(&self) -> Result<Vec<String>> {
        match self.log().version()? {
            0 => Ok(Vec::new()),
            _ => Ok(self.review()?.stale()),
        }
    }
}

/// Suggestions as CSV for Excel, with an empty column for verdicts.
pub fn review_sheet<'a>(
    lexicon: &Lexicon,
    suggestions: impl IntoIterator<Item = &'a Suggestion>,
) -> Vec<u8> {
    let header = SHEET_COLUMNS.into_iter().chain([
        "word's definition",
        "head's definition",
        "structure",
        "reason",
    ]);
    let definition = |id| lexicon.sense(id).map_or("", |sense| &sense.definition);
    let rows = suggestions.into_iter().map(|link| {
        let confidence = link
            .confidence
            .map(|confidence| format!("{confidence:.3}"))
            .unwrap_or_default();
        let read_back = [
            "",
            "",
            &link.word,
            &link.head,
            &link.hyponym,
            &link.hypernym,
            &confidence,
        ];
        let shown = [
            definition(&link.hyponym),
            definition(&link.hypernym),
            &link.structure.structure,
            &link.reason.to_string(),
        ];
        read_back
            .into_iter()
            .chain(shown)
            .map(String::from)
            .collect()
    });
    spreadsheet(std::iter::once(header.map(String::from).collect()).chain(rows))
}
