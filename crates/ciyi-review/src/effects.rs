//! How one review differs from an earlier one, in terms that a reviewer can be told.

use std::collections::BTreeSet;
use std::fmt;

use ciyi_wordnet::{Lexicon, Relation, SenseIndex, SensePair, Synset};
use serde::Serialize;

use crate::opinion::Question;
use crate::{Correction, Judgement, Review, SenseRef, Standing, Wording};

/// Enough to recognise a synset by.
const NAMED_SYNONYMS: usize = 5;

/// One change to the lexicon, or to what is held back from it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "effect", rename_all = "kebab-case")]
pub enum Effect {
    /// A sense is new.
    Added(SenseRef),
    /// A sense has gone.
    Removed(SenseRef),
    /// A sense says something else.
    Reworded {
        /// The sense.
        sense: SenseRef,
        /// What has changed.
        #[serde(flatten)]
        correction: Correction,
    },
    /// A hypernym link has gone.
    Unlinked(Span),
    /// A hypernym link is new.
    Linked(Span),
    /// Two synsets have become one.
    Joined(Span),
    /// They are two again.
    Parted(Span),
    /// Reviewers now disagree on a link.
    Disputed(Span),
    /// A link is held back, since it would close a cycle.
    Cyclic(Span),
    /// A link is no longer held back.
    Settled(Span),
}

/// Two senses, and the rest of what a link between them covers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    /// Where the link runs from.
    pub source: Side,
    /// Where it runs to.
    pub target: Side,
}

/// A sense and its synset.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Side {
    /// The sense.
    #[serde(flatten)]
    pub sense: SenseRef,
    /// The first few of the other members.
    pub synonyms: Vec<SenseRef>,
    /// How many members there are in all.
    pub members: usize,
}

impl Side {
    fn new(lexicon: &Lexicon, sense: SenseIndex, synset: &Synset) -> Self {
        let others = synset.members().iter().filter(|&&other| other != sense);
        let named = others.take(NAMED_SYNONYMS);
        Self {
            sense: SenseRef::new(lexicon, sense),
            synonyms: named.map(|&other| SenseRef::new(lexicon, other)).collect(),
            members: synset.members().len(),
        }
    }

    /// The lemmas of its synset, with an ellipsis if there are more.
    pub fn lemmas(&self, separator: &str) -> String {
        let senses = std::iter::once(&self.sense).chain(&self.synonyms);
        let mut lemmas: Vec<_> = senses.map(|sense| &*sense.lemma).collect();
        if lemmas.len() < self.members {
            lemmas.push("…");
        }
        lemmas.join(separator)
    }
}

impl Span {
    /// How many pairs of senses it covers.
    pub fn pairs(&self) -> usize {
        self.source.members * self.target.members
    }
}

impl Review {
    /// All that a verdict on this pair is about.
    pub fn span(&self, pair: SensePair) -> Span {
        let Question { sources, targets } = self.question(pair);
        Span {
            source: Side::new(&self.base, pair.source, &sources),
            target: Side::new(&self.base, pair.target, &targets),
        }
    }

    /// What has changed since an earlier review of the same import.
    pub fn effects_since(&self, before: &Self) -> Vec<Effect> {
        let gained = Gains::new(self, before);
        let lost = Gains::new(before, self);
        let mut effects = Vec::new();
        effects.extend(gained.senses().map(Effect::Added));
        effects.extend(lost.senses().map(Effect::Removed));
        effects.extend(gained.wordings());
        effects.extend(lost.links().map(Effect::Unlinked));
        effects.extend(gained.links().map(Effect::Linked));
        effects.extend(lost.joins().map(Effect::Parted));
        effects.extend(gained.joins().map(Effect::Joined));
        effects.extend(gained.holds());
        effects.extend(lost.settled_there().map(Effect::Settled));
        effects
    }
}

/// What one review has and another lacks. An added sense may have another index in each.
struct Gains<'a> {
    own: &'a Review,
    other: &'a Review,
    /// The senses of `own` at which the two may differ.
    changed: BTreeSet<SenseIndex>,
}

impl<'a> Gains<'a> {
    fn new(own: &'a Review, other: &'a Review) -> Self {
        let judged = own.judgements.differences(&other.judgements);
        let changed = own.lexicon.differences(&other.lexicon);
        Self {
            own,
            other,
            changed: changed.chain(judged.map(SenseIndex::new)).collect(),
        }
    }

    fn sense_there(&self, sense: SenseIndex) -> Option<SenseIndex> {
        self.other.base.index_of(&self.own.base[sense].id)
    }

    fn pair_there(&self, pair: SensePair) -> Option<SensePair> {
        let source = self.sense_there(pair.source)?;
        Some(SensePair::new(source, self.sense_there(pair.target)?))
    }

    fn senses(&self) -> impl Iterator<Item = SenseRef> {
        let new = self
            .changed
            .iter()
            .filter(|&&s| self.sense_there(s).is_none());
        new.map(|&sense| SenseRef::new(&self.own.base, sense))
    }

    fn wordings(&self) -> impl Iterator<Item = Effect> {
        self.changed.iter().filter_map(|&sense| {
            let old = &self.other.base[self.sense_there(sense)?];
            let new = &self.own.base[sense];
            (old != new).then(|| Effect::Reworded {
                sense: SenseRef::new(&self.own.base, sense),
                correction: Correction::between(&Wording::of(old), &Wording::of(new)),
            })
        })
    }

    fn links(&self) -> impl Iterator<Item = Span> {
        let links = self
            .changed
            .iter()
            .flat_map(|&s| self.own.lexicon.links_from(s));
        let is_there = |pair| {
            let pair = self.pair_there(pair);
            pair.is_some_and(|pair| self.other.lexicon.has_hypernym(pair))
        };
        links
            .filter(move |link| link.relation == Relation::Hypernym && !is_there(link.pair()))
            .map(|link| self.own.span(link.pair()))
    }

    fn judgements(&self) -> impl Iterator<Item = &'a Judgement> {
        let senses = self.changed.iter();
        senses.flat_map(|sense| &self.own.judgements[sense.position()])
    }

    fn joins(&self) -> impl Iterator<Item = Span> {
        let is_there = |pair| {
            self.pair_there(pair)
                .is_some_and(|p| self.other.is_joined(p))
        };
        self.judgements()
            .filter(move |judgement| judgement.is_join && !is_there(judgement.pair))
            .map(|judgement| self.own.span(judgement.pair))
    }

    fn unsettled(&self) -> impl Iterator<Item = &'a Judgement> {
        self.judgements().filter(|j| j.needs_settling())
    }

    /// Why a judgement's question needs settling in the other review, if it does.
    fn hold_there(&self, judgement: &Judgement) -> Option<Standing> {
        let there = self.other.judgement(self.pair_there(judgement.pair)?)?;
        there.needs_settling().then_some(there.standing)
    }

    /// What is held back here for a reason that the other review lacks.
    fn holds(&self) -> impl Iterator<Item = Effect> {
        self.unsettled()
            .filter(|judgement| self.hold_there(judgement) != Some(judgement.standing))
            .map(|judgement| match judgement.standing {
                Standing::Cyclic => Effect::Cyclic(self.own.span(judgement.pair)),
                _ => Effect::Disputed(self.own.span(judgement.pair)),
            })
    }

    /// What needs settling here and not there.
    fn settled_there(&self) -> impl Iterator<Item = Span> {
        self.unsettled()
            .filter(|judgement| self.hold_there(judgement).is_none())
            .map(|judgement| self.own.span(judgement.pair))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} → {}", self.source.sense, self.target.sense)?;
        if self.pairs() > 1 {
            let sources = self.source.lemmas(", ");
            let targets = self.target.lemmas(", ");
            let pairs = self.pairs();
            write!(
                f,
                " (the synsets {{{sources}}} → {{{targets}}}: {pairs} pairs of senses)"
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let synsets = |span: &Span| {
            let [source, target] = [&span.source, &span.target].map(|side| side.lemmas(", "));
            format!("{{{source}}} and {{{target}}}")
        };
        match self {
            Self::Added(sense) => write!(f, "adds the sense {sense}"),
            Self::Removed(sense) => write!(f, "removes the sense {sense}"),
            Self::Reworded { sense, correction } => write!(f, "changes {sense}: {correction}"),
            Self::Unlinked(span) => write!(f, "removes the link {span}"),
            Self::Linked(span) => write!(f, "adds the link {span}"),
            Self::Joined(span) => write!(f, "joins the synsets {}", synsets(span)),
            Self::Parted(span) => write!(f, "parts the synsets {}", synsets(span)),
            Self::Disputed(span) => write!(f, "opens a dispute on {span}"),
            Self::Cyclic(span) => write!(f, "holds back {span}, which would close a cycle"),
            Self::Settled(span) => write!(f, "settles {span}"),
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let now = self.changes();
        let was = self.was.clone().unwrap_or_default();
        let field = |name, was: Option<String>, now: Option<String>| {
            Some(format!(
                "{name} \"{}\" → \"{}\"",
                was.unwrap_or_default(),
                now?
            ))
        };
        let mut parts = Vec::new();
        parts.extend(field("tags", was.pos, now.pos));
        parts.extend(field("definition", was.definition, now.definition));
        let removed = self.removed_examples().into_iter();
        parts.extend(removed.map(|example| format!("removes the example \"{example}\"")));
        let added = self.added_examples().into_iter();
        parts.extend(added.map(|example| format!("adds the example \"{example}\"")));
        if parts.is_empty() && now.examples.is_some() {
            parts.push("reorders the examples".into());
        }
        f.write_str(&parts.join("; "))
    }
}
