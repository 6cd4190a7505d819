//! What an import repaired, kept in spite of a doubt, or left out.

use std::collections::BTreeMap;

use serde::Serialize;

/// What was done about a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Treatment {
    /// It had one reading, and was put right.
    Repaired,
    /// It is in the lexicon as it came.
    Kept,
    /// It is not in the lexicon.
    LeftOut,
}

macro_rules! faults {
    ($($name:ident $code:literal $treatment:ident $description:literal,)*) => {
        /// A kind of fault in an imported lexicon. It is serialised as its code.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub enum Fault {
            $(#[doc = $description] #[serde(rename = $code)] $name,)*
        }

        impl Fault {
            /// Its stable name.
            pub fn code(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            fn finding(self, sample: &str) -> Finding {
                let (treatment, description) = match self {
                    $(Self::$name => (Treatment::$treatment, $description),)*
                };
                Finding { code: self, treatment, description, count: 0, sample: sample.into() }
            }
        }
    };
}

faults! {
    SplitExamples "split-examples" Repaired "senses whose examples were split into characters",
    JoinedExamples "joined-examples" Repaired "examples that held several, one on each line",
    LineBreak "line-break" Repaired "examples with a line break inside",
    OtherBrackets "other-brackets" Repaired "examples marked with ＜＞ or 〈〉",
    HalfMark "half-mark" Repaired "examples whose mark lacked a bracket",
    SpaceInMark "space-in-mark" Repaired "examples with spaces inside a mark",
    EmptyMark "empty-mark" Repaired "examples with a mark around nothing",
    UnmarkedLemma "unmarked-lemma" Repaired "examples that had the lemma once, unmarked",
    OneSidedLink "one-sided-link" Repaired "links stated at one end only",
    SeveralMarks "several-marks" Kept "examples with several marks, of which one is used",
    VariantMarked "variant-marked" Kept "examples that mark something other than the lemma",
    NoTarget "no-target" Kept "examples with no word to mark, which get no vector",
    NoExample "no-example" Kept "senses without a usable example",
    NoDefinition "no-definition" Kept "senses without a definition",
    OddId "odd-id" Kept "senses with brackets, quotes or spaces in their id",
    BlankExample "blank-example" LeftOut "blank examples",
    RepeatedExample "repeated-example" LeftOut "examples that their sense already has",
    UnnamedSense "unnamed-sense" LeftOut "senses without a printable id or a lemma",
    RepeatedId "repeated-id" LeftOut "senses with the id of an earlier one",
    DanglingLink "dangling-link" LeftOut "links to a sense that is not there",
    SelfLink "self-link" LeftOut "links from a sense to itself",
    RepeatedLink "repeated-link" LeftOut "links that their sense already states",
    UnknownRelation "unknown-relation" LeftOut "links of an unknown type",
}

/// All faults of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The kind.
    pub code: Fault,
    /// What was done about them.
    pub treatment: Treatment,
    /// A plural phrase that can follow the count.
    pub description: &'static str,
    /// How many there were.
    pub count: usize,
    /// The id of the first sense that had one.
    pub sample: String,
}

/// The faults that an import met.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ImportReport {
    /// One for each kind that occurred: the repaired, then the kept, then the left out.
    pub findings: Vec<Finding>,
}

/// Counts faults as they are met.
#[derive(Default)]
pub(super) struct Tally(BTreeMap<Fault, Finding>);

impl Tally {
    pub fn note(&mut self, fault: Fault, sense_id: &str) {
        let finding = self.0.entry(fault);
        finding.or_insert_with(|| fault.finding(sense_id)).count += 1;
    }

    pub fn finish(self) -> ImportReport {
        ImportReport {
            findings: self.0.into_values().collect(),
        }
    }
}
