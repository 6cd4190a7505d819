//! What is wrong with a lexicon, or keeps a link from being exported as it is.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use crate::{Lexicon, Relation, SenseIndex, SensePair, Stated, Through};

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
            Self::SecondLink => ("second-link", "further links, which CwnGraph cannot see"),
        };
        Problem {
            code,
            description,
            cases: Vec::new(),
        }
    }
}

/// Collects problems as they are met.
pub(crate) struct Problems<'a> {
    lexicon: &'a Lexicon,
    by_code: BTreeMap<Code, Problem>,
}

impl<'a> Problems<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        Self {
            lexicon,
            by_code: BTreeMap::new(),
        }
    }

    pub fn note_link(&mut self, code: Code, pair: SensePair) {
        self.note(code, &[pair.source, pair.target]);
    }

    fn note(&mut self, code: Code, senses: &[SenseIndex]) {
        let lexicon = self.lexicon;
        self.note_ids(code, senses.iter().map(|&sense| &lexicon[sense].id));
    }

    fn note_ids(&mut self, code: Code, ids: impl IntoIterator<Item = &'a String>) {
        let named = |id: &String| Named {
            id: id.clone(),
            lemma: self.lexicon.sense(id).map(|sense| sense.lemma.clone()),
        };
        let case = ids.into_iter().map(named).collect();
        let problem = self.by_code.entry(code).or_insert_with(|| code.problem());
        problem.cases.push(case);
    }

    pub fn finish(self) -> Vec<Problem> {
        self.by_code.into_values().collect()
    }
}

impl Lexicon {
    /// Finds cycles, broken and one-sided links, hypernyms across parts of speech, and senses
    /// without a usable example.
    pub fn check(&self) -> Vec<Problem> {
        let mut problems = Problems::new(self);
        for link in self.links() {
            if link.stated != Stated::Fully {
                problems.note_link(Code::OneSidedLink, link.pair());
            }
            if link.relation == Relation::Hypernym
                && self[link.source].class() != self[link.target].class()
            {
                problems.note_link(Code::AcrossPos, link.pair());
            }
        }
        for cycle in self.cycles() {
            problems.note(Code::Cycle, &cycle);
        }
        for link in self.broken_links() {
            let code = if link.source == link.target {
                Code::SelfLink
            } else {
                Code::DanglingLink
            };
            problems.note_ids(code, [&link.source, &link.target]);
        }
        for sense in self.indexes() {
            if !self[sense].has_usable_example() {
                problems.note(Code::NoExample, &[sense]);
            }
        }
        problems.finish()
    }

    /// Each cycle of hypernyms once, and not again for each of its links.
    fn cycles(&self) -> Vec<Vec<SenseIndex>> {
        let mut cycles = Vec::new();
        let mut in_cycles = HashSet::default();
        for link in self.links() {
            if link.relation == Relation::Hypernym
                && !in_cycles.contains(&self.synset_pair(link.pair()))
                && let Some(cycle) = self.cycle_through(link.pair(), Through::Equivalents)
            {
                let steps = cycle
                    .windows(2)
                    .map(|step| SensePair::new(step[0], step[1]));
                in_cycles.extend(steps.map(|step| self.synset_pair(step)));
                cycles.push(cycle);
            }
        }
        cycles
    }
}
