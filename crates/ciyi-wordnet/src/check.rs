//! What is wrong with a lexicon, or keeps a link from being exported as it is.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use crate::{Lexicon, Relation, Stated};

/// All cases of one kind of problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Its stable name.
    pub code: &'static str,
    /// A plural phrase that can follow the count.
    pub description: &'static str,
    /// The senses of each case: one, the ends of a link, or a cycle.
    pub cases: Vec<Vec<Named>>,
}

/// A sense that has a part in a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Named {
    /// Its id.
    pub id: String,
    /// Its lemma, if the lexicon has the sense.
    pub lemma: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Code {
    Cycle,
    SelfLink,
    DanglingLink,
    OneSidedLink,
    AcrossPos,
    NoExample,
    InsideSynset,
    SynonymsApart,
    StillImplied,
    SecondLink,
}

impl Code {
    fn problem(self) -> Problem {
        let (code, description) = match self {
            Self::Cycle => ("cycle", "cycles of hypernyms"),
            Self::SelfLink => ("self-link", "links from a sense to itself"),
            Self::DanglingLink => ("dangling-link", "links to a sense that is not there"),
            Self::OneSidedLink => ("one-sided-link", "links stated at one end only"),
            Self::AcrossPos => ("hypernym-across-pos", "hypernyms of another part of speech"),
            Self::NoExample => ("no-example", "senses without a usable example"),
            Self::InsideSynset => ("inside-synset", "hypernyms or holonyms in their own synset"),
            Self::SynonymsApart => ("synonyms-apart", "synonyms that are in different synsets"),
            Self::StillImplied => ("still-implied", "retracted links whose synsets stay linked"),
            Self::SecondLink => ("second-link", "further links between two senses, left out"),
        };
        Problem {
            code,
            description,
            cases: Vec::new(),
        }
    }
}

/// Collects problems as they are met.
pub(crate) struct Problems<'a>(&'a Lexicon, BTreeMap<Code, Problem>);

impl<'a> Problems<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        Self(lexicon, BTreeMap::new())
    }

    pub fn note(&mut self, code: Code, senses: &[usize]) {
        let all = self.0.senses();
        self.note_ids(code, senses.iter().map(|&sense| &all[sense].id));
    }

    fn note_ids(&mut self, code: Code, ids: impl IntoIterator<Item = &'a String>) {
        let named = |id: &String| Named {
            id: id.clone(),
            lemma: self.0.sense(id).map(|sense| sense.lemma.clone()),
        };
        let case = ids.into_iter().map(named).collect();
        self.1
            .entry(code)
            .or_insert_with(|| code.problem())
            .cases
            .push(case);
    }

    pub fn finish(self) -> Vec<Problem> {
        self.1.into_values().collect()
    }
}

impl Lexicon {
    /// Finds cycles, broken and one-sided links, hypernyms across parts of speech, and senses
    /// without a usable example.
    pub fn check(&self) -> Vec<Problem> {
        let (mut problems, mut in_cycle) = (Problems::new(self), HashSet::default());
        for link in self.links() {
            let ends = [link.source, link.target];
            if link.stated != Stated::Fully {
                problems.note(Code::OneSidedLink, &ends);
            }
            if link.relation != Relation::Hypernym {
                continue;
            }
            if self.senses()[link.source].class() != self.senses()[link.target].class() {
                problems.note(Code::AcrossPos, &ends);
            }
            // A cycle is reported once, and not again for each of its links.
            if !in_cycle.contains(&ends)
                && let Some(cycle) = self.cycle_from(link.source, link.relation, link.target)
            {
                in_cycle.extend(cycle.windows(2).map(|step| [step[0], step[1]]));
                problems.note(Code::Cycle, &cycle);
            }
        }
        for link in self.broken_links() {
            let code = if link.source == link.target {
                Code::SelfLink
            } else {
                Code::DanglingLink
            };
            problems.note_ids(code, [&link.source, &link.target]);
        }
        for (index, sense) in self.senses().iter().enumerate() {
            if sense
                .examples
                .iter()
                .all(|example| example.target.is_none())
            {
                problems.note(Code::NoExample, &[index]);
            }
        }
        problems.finish()
    }
}
