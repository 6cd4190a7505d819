//! Walks through the hypernym hierarchy.

use foldhash::HashSet;

use crate::{Lexicon, Relation, SenseIndex, SensePair};

/// What a walk upwards may take to be one concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Through {
    /// The members of a synset.
    Synsets,
    /// Those, and before and after each link a synonym or variant in another synset.
    Equivalents,
}

/// A synset that a walk upwards has reached.
#[derive(Clone, Copy)]
struct Step {
    /// The member at which the walk came in.
    sense: SenseIndex,
    /// The step before, and the member at which the walk left it.
    from: Option<(usize, SenseIndex)>,
    has_risen: bool,
    /// Whether it came by a link between equivalents, of which two in a row say too little.
    is_sideways: bool,
}

impl Lexicon {
    /// The shortest way from `from` up to a sense that is wanted, with both ends. It takes at
    /// least one hypernym link.
    pub fn path_up(
        &self,
        from: SenseIndex,
        through: Through,
        is_wanted: impl Fn(SenseIndex) -> bool,
    ) -> Option<Vec<SenseIndex>> {
        let mut steps = vec![Step {
            sense: from,
            from: None,
            has_risen: false,
            is_sideways: false,
        }];
        let mut seen = HashSet::default();
        let mut at = 0;
        while let Some(&step) = steps.get(at) {
            let members = self.synset(step.sense).members();
            if step.has_risen
                && let Some(&end) = members.iter().find(|&&member| is_wanted(member))
            {
                return Some(retrace(&steps, at, end));
            }
            for &member in members {
                for link in self.links_at(member) {
                    let end = link.seen_from(member);
                    let rises = end.relation == Relation::Hypernym;
                    let is_sideways = through == Through::Equivalents
                        && end.relation.is_equivalence()
                        && !step.is_sideways
                        && !self.share_a_synset(member, end.sense);
                    let has_risen = step.has_risen || rises;
                    if (rises || is_sideways)
                        && seen.insert((self.synset(end.sense).first(), has_risen, is_sideways))
                    {
                        steps.push(Step {
                            sense: end.sense,
                            from: Some((at, member)),
                            has_risen,
                            is_sideways,
                        });
                    }
                }
            }
            at += 1;
        }
        None
    }

    /// The cycle that a hypernym link closes, or would. It begins and ends with the source.
    pub fn cycle_through(&self, pair: SensePair, through: Through) -> Option<Vec<SenseIndex>> {
        let SensePair { source, target } = pair;
        let is_equivalent = || self.equivalents(source).any(|sense| sense == target);
        if self.share_a_synset(source, target)
            || (through == Through::Equivalents && is_equivalent())
        {
            return Some(vec![source, target, source]);
        }
        let back = self.path_up(target, through, |sense| sense == source)?;
        Some([vec![source], back].concat())
    }

    /// A sense's hypernyms as its links name them, without the other members of their synsets.
    pub fn stated_hypernyms(&self, sense: SenseIndex) -> Vec<SenseIndex> {
        let named: Vec<_> = self.hypernym_links(sense).map(|link| link.target).collect();
        let mut hypernyms = self.related(sense, Relation::Hypernym);
        hypernyms.retain(|hypernym| named.contains(hypernym));
        hypernyms
    }

    /// The lemmas that `word` ends in, longest first.
    pub fn heads<'a>(&self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let endings = word.char_indices().skip(1).map(move |(at, _)| &word[at..]);
        endings.filter(|ending| {
            ending.starts_with(ciyi_text::is_han) && !self.senses_of(ending).is_empty()
        })
    }
}

/// The senses on the way to `end`, which is in the synset of the step at `last`.
fn retrace(steps: &[Step], last: usize, end: SenseIndex) -> Vec<SenseIndex> {
    let mut path = Vec::new();
    let mut next = Some((last, end));
    while let Some((at, exit)) = next {
        path.extend([exit, steps[at].sense]);
        next = steps[at].from;
    }
    path.dedup();
    path.reverse();
    path
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::links::tests::{link, unlinked};

    #[test]
    fn a_path_crosses_a_synset_and_must_rise() {
        let (mut lexicon, [taxi, car, auto, vehicle]) = unlinked();
        lexicon.join(SensePair::new(car, auto));
        lexicon.add_link(link(taxi, Relation::Hypernym, car));
        lexicon.add_link(link(auto, Relation::Hypernym, vehicle));
        let path = |from, to| lexicon.path_up(from, Through::Equivalents, |sense| sense == to);
        assert_eq!(path(taxi, vehicle), Some(vec![taxi, car, auto, vehicle]));
        assert_eq!(path(taxi, auto), Some(vec![taxi, car, auto]));
        assert_eq!(path(car, auto), None);
        assert_eq!(path(vehicle, taxi), None);
    }

    #[test]
    fn a_path_takes_no_two_sideways_steps_in_a_row() {
        let (mut lexicon, [far, near, car, vehicle]) = unlinked();
        lexicon.add_link(link(far, Relation::Synonym, near));
        lexicon.add_link(link(near, Relation::Synonym, car));
        lexicon.add_link(link(car, Relation::Hypernym, vehicle));
        let path = |from| lexicon.path_up(from, Through::Equivalents, |sense| sense == vehicle);
        assert_eq!(path(near), Some(vec![near, car, vehicle]));
        assert_eq!(path(far), None);
    }

    #[test]
    fn a_cycle_begins_and_ends_with_its_source() {
        let (mut lexicon, [car, auto, vehicle]) = unlinked();
        lexicon.join(SensePair::new(car, auto));
        lexicon.add_link(link(car, Relation::Hypernym, vehicle));
        let cycle = |source, target| {
            lexicon.cycle_through(SensePair::new(source, target), Through::Equivalents)
        };
        assert_eq!(
            cycle(vehicle, auto),
            Some(vec![vehicle, auto, car, vehicle])
        );
        assert_eq!(cycle(car, auto), Some(vec![car, auto, car]));
        assert_eq!(cycle(auto, vehicle), None);
    }
}
