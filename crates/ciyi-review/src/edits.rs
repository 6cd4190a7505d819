//! The links and joins that an export carries, with who decided on them.

use ciyi_wordnet::{Change, Edit, Link, Relation, SensePair, Through};

use crate::{Candidate, Event, Judgement, Review, Standing};

impl Candidate {
    /// Its link as an export carries it when nobody has reviewed it.
    pub fn unreviewed(self, method: &str, reason: String) -> Edit {
        Edit {
            pair: self.pair,
            relation: Relation::Hypernym,
            change: Change::Unreviewed,
            reviewers: String::new(),
            time: String::new(),
            method: method.into(),
            confidence: self.confidence,
            note: reason,
        }
    }
}

impl Review {
    /// How the lexicon's links and synsets differ from the base's: retractions first, and then
    /// the rest in the order of their making.
    pub fn edits(&self) -> Vec<Edit> {
        let imported = self.base.links();
        let retracted = imported.filter(|link| !self.lexicon.links_at(link.source).contains(link));
        let mut edits = Vec::new();
        for pair in retracted.map(|link| link.pair()) {
            let judgement = self.judgement(pair).expect("only a judgement retracts");
            edits.push(self.edit(judgement, pair, Relation::Hypernym, Change::Retracted));
        }

        let mut judgements: Vec<_> = self.judgements().collect();
        judgements.sort_by_key(|judgement| judgement.first);
        for judgement in judgements {
            let relation = match judgement.standing {
                Standing::Accepted if !self.is_imported(judgement.pair) => Relation::Hypernym,
                Standing::Synonyms if judgement.is_join => Relation::Synonym,
                _ => continue,
            };
            edits.push(self.edit(judgement, judgement.pair, relation, Change::Accepted));
        }
        edits
    }

    /// Like [`Review::edits`], and then each unreviewed link that is new and closes no cycle,
    /// given the lexicon and the links before it.
    pub fn edits_with(&self, unreviewed: Vec<Edit>) -> Vec<Edit> {
        let mut edits = self.edits();
        let mut lexicon = self.lexicon.clone();
        for edit in unreviewed {
            let pair = edit.pair;
            let is_sound = lexicon.cycle_through(pair, Through::Equivalents).is_none();
            if is_sound && !lexicon.has_hypernym(pair) {
                lexicon.add_link(Link::new(Relation::Hypernym, pair));
                edits.push(edit);
            }
        }
        edits
    }

    fn edit(
        &self,
        judgement: &Judgement,
        pair: SensePair,
        relation: Relation,
        change: Change,
    ) -> Edit {
        let joined = |field: fn(&Event) -> &str, separator| {
            let texts = self.verdicts(judgement).map(field);
            let mut texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
            texts.dedup();
            texts.join(separator)
        };
        let last = self.verdicts(judgement).next_back();
        let origin = self.origin(judgement);
        Edit {
            pair,
            relation,
            change,
            reviewers: joined(|event| &event.reviewer, ", "),
            time: last.map(|event| event.time.clone()).unwrap_or_default(),
            method: origin.method.clone(),
            confidence: origin.confidence,
            note: joined(|event| &event.note, "; "),
        }
    }
}
