//! A lexicon's synsets and links.
//!
//! A link is kept at the two senses that it was stated for. A hypernym or holonym link holds for
//! the whole of their synsets, as it does in WN-LMF, so it follows them when synsets are joined.
//! A link inside one synset holds for its two senses alone.

use crate::{Lexicon, Link, Neighbour, Relation, Scope, SenseIndex, SensePair, Synset};

impl Lexicon {
    /// The synset that a sense is in.
    pub fn synset(&self, sense: SenseIndex) -> &Synset {
        &self.synsets[sense.position()]
    }

    /// Every synset once, in the order of their first members.
    pub fn synsets(&self) -> impl Iterator<Item = &Synset> {
        let firsts = self.indexes().filter(|&s| self.synset(s).first() == s);
        firsts.map(|sense| self.synset(sense))
    }

    /// Whether two senses are in one synset.
    pub fn share_a_synset(&self, one: SenseIndex, other: SenseIndex) -> bool {
        self.synset(one).first() == self.synset(other).first()
    }

    /// Whether two pairs run between the same two synsets.
    pub fn span_same_synsets(&self, one: SensePair, other: SensePair) -> bool {
        self.synset_pair(one) == self.synset_pair(other)
    }

    /// The first members of a pair's two synsets, which are the same for every pair between them.
    pub fn synset_pair(&self, pair: SensePair) -> SensePair {
        SensePair::new(
            self.synset(pair.source).first(),
            self.synset(pair.target).first(),
        )
    }

    /// Every link once, by source.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.indexes().flat_map(|sense| self.links_from(sense))
    }

    /// The links that have this sense as an end.
    pub fn links_at(&self, sense: SenseIndex) -> &[Link] {
        &self.links[sense.position()]
    }

    /// Those that have it as their source.
    pub fn links_from(&self, sense: SenseIndex) -> impl Iterator<Item = &Link> {
        let links = self.links_at(sense).iter();
        links.filter(move |link| link.source == sense)
    }

    /// The hypernym links of every member of a sense's synset.
    pub fn hypernym_links(&self, sense: SenseIndex) -> impl Iterator<Item = &Link> {
        let members = self.synset(sense).members().iter();
        let links = members.flat_map(|&member| self.links_from(member));
        links.filter(|link| link.relation == Relation::Hypernym)
    }

    /// Whether the target's synset is directly above the source's.
    pub fn has_hypernym(&self, pair: SensePair) -> bool {
        self.hypernym_links(pair.source)
            .any(|link| self.share_a_synset(link.target, pair.target))
    }

    /// All that the lexicon says of a sense, through its synset too, by relation.
    pub fn neighbours(&self, sense: SenseIndex) -> Vec<Neighbour> {
        let mut neighbours = Vec::new();
        let mut linked_synsets = Vec::new();
        for &member in self.synset(sense).members() {
            neighbours.push(Neighbour {
                relation: Relation::Synonym,
                sense: member,
            });
            for link in self.links_at(member) {
                let end = link.seen_from(member);
                if link.is_between_synsets() && !self.share_a_synset(member, end.sense) {
                    let sense = self.synset(end.sense).first();
                    linked_synsets.push(Neighbour { sense, ..end });
                } else if member == sense {
                    neighbours.push(end);
                }
            }
        }
        linked_synsets.sort_unstable();
        linked_synsets.dedup();
        for end in linked_synsets {
            let members = self.synset(end.sense).members().iter();
            neighbours.extend(members.map(|&sense| Neighbour { sense, ..end }));
        }
        neighbours.retain(|neighbour| neighbour.sense != sense);
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours
    }

    /// The senses that are the `relation` of `sense`, through synsets too.
    pub fn related(&self, sense: SenseIndex, relation: Relation) -> Vec<SenseIndex> {
        let neighbours = self.neighbours(sense).into_iter();
        neighbours
            .filter(|neighbour| neighbour.relation == relation)
            .map(|neighbour| neighbour.sense)
            .collect()
    }

    /// Of those, the ones whose links were made for `sense` itself or for its whole synset, and
    /// not for one of its synonyms. These are what the lexicon's authors looked at.
    pub fn stated(
        &self,
        sense: SenseIndex,
        relation: Relation,
    ) -> impl Iterator<Item = SenseIndex> {
        let stated_at = move |&member: &SenseIndex| {
            self.links_at(member).iter().flat_map(move |link| {
                let end = link.seen_from(member);
                if end.relation != relation {
                    &[]
                } else if link.scope == Scope::Synsets && !self.share_a_synset(member, end.sense) {
                    self.synset(end.sense).members()
                } else if member != sense {
                    &[]
                } else if link.source == sense {
                    std::slice::from_ref(&link.target)
                } else {
                    std::slice::from_ref(&link.source)
                }
            })
        };
        let members = self.synset(sense).members().iter();
        members.flat_map(stated_at).copied()
    }

    /// The senses that mean the same as `sense`: the rest of its synset, and those that a link
    /// calls its synonyms or variants.
    pub fn equivalents(&self, sense: SenseIndex) -> impl Iterator<Item = SenseIndex> {
        let members = self.synset(sense).members().iter().copied();
        let ends = self.links_at(sense).iter().map(move |l| l.seen_from(sense));
        let linked = ends.filter(move |end| {
            end.relation.is_equivalence() && !self.share_a_synset(sense, end.sense)
        });
        members
            .filter(move |&member| member != sense)
            .chain(linked.map(|end| end.sense))
    }

    /// Adds a link, unless its two senses have one of its relation.
    pub fn add_link(&mut self, link: Link) {
        let link = link.normalized();
        for end in [link.source, link.target] {
            if let Err(at) = self.find_link(&link, end) {
                self.links[end.position()].insert(at, link);
            }
        }
    }

    /// Takes a link away.
    pub fn remove_link(&mut self, link: &Link) {
        for end in [link.source, link.target] {
            if let Ok(at) = self.find_link(link, end) {
                self.links[end.position()].remove(at);
            }
        }
    }

    /// Where a link is among those of one of its ends, or else where it would go.
    fn find_link(&self, link: &Link, end: SenseIndex) -> Result<usize, usize> {
        self.links_at(end)
            .binary_search_by_key(&link.seen_from(end), |other| other.seen_from(end))
    }

    /// Makes one synset of those of two senses.
    pub fn join(&mut self, pair: SensePair) {
        if !self.share_a_synset(pair.source, pair.target) {
            let ends = [pair.source, pair.target];
            let members = ends.map(|end| self.synset(end).members()).concat();
            self.set_synset(&Synset::new(members));
        }
    }

    /// Puts its members in this synset. The caller sees to those that they leave behind.
    pub fn set_synset(&mut self, synset: &Synset) {
        for member in synset.members() {
            self.synsets[member.position()] = synset.clone();
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::Sense;
    use crate::lexicon::Contents;

    /// A lexicon of this many senses, each alone and without links.
    pub fn unlinked<const N: usize>() -> (Lexicon, [SenseIndex; N]) {
        let sense = |n| Sense::typed(&format!("s{n}"), &format!("w{n}"), "Na", "", &[]);
        let senses = (0..N).map(sense).collect();
        let contents = Contents::new("table", "", senses, Vec::new(), Vec::new(), Vec::new());
        (Lexicon::new(contents), std::array::from_fn(SenseIndex::new))
    }

    pub fn link(source: SenseIndex, relation: Relation, target: SenseIndex) -> Link {
        Link::new(relation, SensePair::new(source, target))
    }

    #[test]
    fn a_hypernym_follows_a_join_and_an_antonym_does_not() {
        let (mut lexicon, [car, auto, vehicle, bicycle]) = unlinked();
        lexicon.add_link(link(car, Relation::Hypernym, vehicle));
        lexicon.add_link(link(car, Relation::Antonym, bicycle));
        let before = lexicon.clone();
        lexicon.join(SensePair::new(auto, car));

        assert_eq!(lexicon.synset(auto).members(), [car, auto]);
        assert_eq!(lexicon.synsets().count(), 3);
        assert_eq!(lexicon.related(auto, Relation::Synonym), [car]);
        assert_eq!(lexicon.related(vehicle, Relation::Hyponym), [car, auto]);
        assert_eq!(lexicon.related(bicycle, Relation::Antonym), [car]);
        assert!(lexicon.has_hypernym(SensePair::new(auto, vehicle)));
        assert!(!before.has_hypernym(SensePair::new(auto, vehicle)));
    }

    #[test]
    fn a_link_is_stated_for_what_it_was_made_for() {
        for (scope, stated_for_auto) in [(Scope::Senses, 0), (Scope::Synsets, 1)] {
            let (mut lexicon, [car, auto, vehicle]) = unlinked();
            lexicon.join(SensePair::new(car, auto));
            lexicon.add_link(Link {
                scope,
                ..link(car, Relation::Hypernym, vehicle)
            });
            assert!(lexicon.stated(car, Relation::Hypernym).eq([vehicle]));
            assert_eq!(
                lexicon.stated(auto, Relation::Hypernym).count(),
                stated_for_auto
            );
        }
    }

    #[test]
    fn a_link_inside_a_synset_holds_for_its_senses_alone() {
        let (mut lexicon, [car, auto, motor]) = unlinked();
        lexicon.set_synset(&Synset::new([car, auto, motor]));
        lexicon.add_link(link(car, Relation::Hypernym, auto));
        assert_eq!(lexicon.related(car, Relation::Hypernym), [auto]);
        assert_eq!(lexicon.related(car, Relation::Hyponym), []);
        assert_eq!(lexicon.related(motor, Relation::Hypernym), []);
    }

    #[test]
    fn a_link_is_held_once_from_whichever_end() {
        let (mut lexicon, [car, vehicle]) = unlinked();
        let upwards = link(car, Relation::Hypernym, vehicle);
        let downwards = link(vehicle, Relation::Hyponym, car);
        lexicon.add_link(downwards);
        lexicon.add_link(upwards);
        assert!(lexicon.links().eq([&upwards]));
        lexicon.remove_link(&downwards);
        assert_eq!(lexicon.neighbours(car), []);
        assert_eq!(lexicon.neighbours(vehicle), []);
    }

    #[test]
    fn equivalents_are_members_and_linked_variants_once_each() {
        let (mut lexicon, [car, auto, variant, far]) = unlinked();
        lexicon.join(SensePair::new(car, auto));
        lexicon.add_link(link(car, Relation::Synonym, auto));
        lexicon.add_link(link(car, Relation::Variant, variant));
        lexicon.add_link(link(variant, Relation::Synonym, far));
        assert!(lexicon.equivalents(car).eq([auto, variant]));
    }
}
