//! Reviewers' decisions, and the lexicon as they leave it.

use std::sync::Arc;

use ciyi_base::{Job, Result};
use ciyi_relations::{Accuracy, Classical, Method};
use ciyi_review::{Candidate, IdPair, Review, Tally};
use ciyi_wordnet::{Edit, Lexicon};
use serde::Serialize;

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
    /// The log applied to the imported lexicon.
    pub fn review(&self) -> Result<Arc<Review>> {
        self.desk()?.review()
    }

    /// The lexicon with reviewers' decisions applied.
    pub fn lexicon(&self) -> Result<Lexicon> {
        Ok(self.review()?.lexicon().clone())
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
            job.warn(format!(
                "links held back as disputed or cyclic: {held}; see `ciyi relations log --unsettled{}`",
self.needed_lexicon_flag()
            ));
        }
        let mut unreviewed = Vec::new();
        if with_unreviewed {
            for link in self
                .linker(job)?
                .suggest(Method::Best, Classical::default())?
            {
                let candidate = Candidate {
                    pair: IdPair::new(&link.hyponym, &link.hypernym).find(review.lexicon())?,
                    confidence: link.confidence,
                };
                unreviewed.push(candidate.unreviewed("best", link.reason.to_string()));
            }
        }
        Ok(review.edits_with(unreviewed))
    }
}

/// The reviewed suggestions in one range of confidence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    /// The range's lower end.
    pub low: f32,
    /// Its upper end.
    pub high: f32,
    /// How many there are.
    pub n: usize,
    /// How many of them stand accepted.
    pub accepted: usize,
    /// That as a share.
    pub right: Option<Accuracy>,
}

/// How the suggestions that were reviewed have fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReviewedAccuracy {
    /// By confidence, from the top.
    pub bands: Vec<Band>,
    /// In all.
    pub all: Band,
}

impl ReviewedAccuracy {
    /// That of a review.
    pub fn of(review: &Review) -> Self {
        let band = |tally: &Tally| Band {
            low: tally.low,
            high: tally.high,
            n: tally.reviewed,
            accepted: tally.accepted,
            right: Accuracy::of(tally.accepted as f64, tally.reviewed),
        };
        let tallies = review.tallies();
        Self {
            bands: tallies.iter().map(band).collect(),
            all: band(&Tally::total(&tallies)),
        }
    }
}
