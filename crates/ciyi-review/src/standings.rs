//! Looking up where each question stands.

use std::collections::BTreeSet;

use ciyi_wordnet::{SenseIndex, SensePair};
use foldhash::HashSet;

use crate::opinion::{Bearing, Opinion, Question};
use crate::{Event, Judgement, Origin, Review, Standing, Verdict};

impl Review {
    /// The question that a pair asks. Of two senses that reviewers have made synonyms, it is the
    /// one that joined them.
    pub(crate) fn question(&self, pair: SensePair) -> Question {
        match self.judgement(pair).map(|judgement| &judgement.question) {
            Some(question) if question.is_about(pair) => question.clone(),
            Some(question) => question.reversed(),
            None => self.question_between(pair),
        }
    }

    /// The judgements of links from a sense's synset.
    pub fn judgements_from(&self, source: SenseIndex) -> &[Judgement] {
        &self.judgements[self.lexicon.synset(source).first().position()]
    }

    /// The judgement of the question that a pair asks. There is one if a verdict names a pair of
    /// the same two synsets, or covers an imported link between them.
    pub fn judgement(&self, pair: SensePair) -> Option<&Judgement> {
        let mut judgements = self.judgements_from(pair.source).iter();
        judgements.find(|judgement| judgement.answers(pair))
    }

    /// Every judgement, by source.
    pub fn judgements(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements.iter().flatten()
    }

    /// Those that wait for reviewers to settle them.
    pub fn unsettled(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements().filter(|j| j.standing.is_held_back())
    }

    /// Of those, the ones in which any of these verdicts counts, without the pairs that wait.
    pub fn unsettled_by(&self, verdicts: &[&Event]) -> Vec<&Judgement> {
        let ids: HashSet<_> = verdicts.iter().map(|event| &event.id).collect();
        let sources = verdicts
            .iter()
            .filter_map(|event| event.source().find(&self.base));
        let senses = sources.flat_map(|source| self.base.entry(source));
        let synsets: BTreeSet<_> = senses.map(|&s| self.lexicon.synset(s).first()).collect();
        let judgements = synsets
            .into_iter()
            .flat_map(|sense| self.judgements_from(sense));
        judgements
            .filter(|judgement| judgement.needs_settling())
            .filter(|j| self.verdicts(j).any(|event| ids.contains(&event.id)))
            .collect()
    }

    /// The verdicts that count in a judgement, oldest first.
    pub fn verdicts(&self, judgement: &Judgement) -> impl DoubleEndedIterator<Item = &Event> {
        judgement.current.iter().map(|&index| self.event(index))
    }

    /// The verdicts that count on a pair, those on its two words among them.
    pub fn verdicts_on(&self, pair: SensePair) -> Vec<&Event> {
        let opinions = self.current_opinions(&self.question(pair));
        opinions.iter().map(|o| self.event(o.event)).collect()
    }

    /// How a judged link was found. A suggestion stays one, whatever is said of it later.
    pub fn origin(&self, judgement: &Judgement) -> &Origin {
        let event = judgement.suggested.unwrap_or(judgement.current[0]);
        &self.event(event).origin
    }

    /// Whether a pair may still be suggested: nobody has judged it, or retired its two words by
    /// calling them synonyms or unrelated.
    pub fn is_open(&self, pair: SensePair) -> bool {
        self.judgement(pair).is_none() && !self.is_unrelated(pair) && !self.is_retired(pair)
    }

    /// Whether someone holds that a word of the one synset is no kind of a word of the other.
    fn is_unrelated(&self, pair: SensePair) -> bool {
        let opinions = self.current_opinions(&self.question_between(pair));
        opinions.iter().any(Opinion::covers_lemmas)
    }

    /// Whether the two words have been made synonyms, in these senses or in others.
    fn is_retired(&self, pair: SensePair) -> bool {
        self.outgoing[pair.source.position()].iter().any(|opinion| {
            let SensePair { source, target } = opinion.pair;
            opinion.verdict == Verdict::Synonyms
                && opinion.bearing != Bearing::Mirrored
                && !self.log[opinion.event.0].is_undone
                && self.reaches(opinion, pair.target)
                && self.lexicon.share_a_synset(source, target)
        })
    }

    /// Whether people hold a link to be right. A sense that is a kind of one of the head's senses
    /// is taken to be no kind of the others.
    pub fn is_right(&self, pair: SensePair) -> Option<bool> {
        if let Some(judgement) = self.judgement(pair) {
            let standing = judgement.standing;
            return (!standing.is_held_back()).then_some(standing == Standing::Accepted);
        }
        let is_sibling_accepted = |judgement: &Judgement| {
            judgement.standing == Standing::Accepted
                && self.base[judgement.pair.target].lemma == self.base[pair.target].lemma
        };
        let mut judgements = self.judgements_from(pair.source).iter();
        (judgements.any(is_sibling_accepted) || !self.is_open(pair)).then_some(false)
    }
}
