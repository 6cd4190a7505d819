//! Merges what the two ends of each link state, and sets aside links that lead nowhere.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::Fault;
use super::report::Tally;
use super::source::RawLink;
use crate::link::LinkKey;
use crate::{BrokenLink, Link, Relation, Scope, Sense, SenseIndex, SensePair, Stated};

/// How a lexicon's senses hang together.
pub(crate) struct Structure {
    pub links: Vec<Link>,
    /// The members of each synset that has more than one.
    pub synsets: Vec<Vec<SenseIndex>>,
    pub broken_links: Vec<BrokenLink>,
}

pub(super) struct Linker<'a> {
    senses: &'a [Sense],
    by_id: HashMap<&'a str, SenseIndex>,
    /// The members of each declared synset, by its id.
    synsets: &'a HashMap<&'a str, Vec<SenseIndex>>,
    tally: &'a mut Tally,
    merged: BTreeMap<(LinkKey, Scope), Link>,
    broken_links: Vec<BrokenLink>,
}

impl<'a> Linker<'a> {
    pub fn new(
        senses: &'a [Sense],
        synsets: &'a HashMap<&'a str, Vec<SenseIndex>>,
        tally: &'a mut Tally,
    ) -> Self {
        let ids = senses.iter().map(|sense| &*sense.id);
        Self {
            senses,
            by_id: ids.zip((0..).map(SenseIndex::new)).collect(),
            synsets,
            tally,
            merged: BTreeMap::new(),
            broken_links: Vec::new(),
        }
    }

    pub fn add_sense_links(&mut self, source: SenseIndex, links: &[RawLink]) {
        for link in links {
            let target = self.by_id.get(&*link.target).copied();
            self.add(source, link, target, Scope::Senses);
        }
    }

    /// A synset's links are kept at the first members of the two synsets.
    pub fn add_synset_links(&mut self, first_member: SenseIndex, links: &[RawLink]) {
        for link in links {
            let target = self.synsets.get(&*link.target).map(|members| members[0]);
            self.add(first_member, link, target, Scope::Synsets);
        }
    }

    fn add(&mut self, source: SenseIndex, raw: &RawLink, target: Option<SenseIndex>, scope: Scope) {
        let id = &self.senses[source.position()].id;
        let Some(relation) = Relation::named(&raw.relation) else {
            self.tally.note(Fault::UnknownRelation, id);
            return;
        };
        let mut set_aside = |fault, target: &str| {
            self.tally.note(fault, id);
            self.broken_links.push(BrokenLink {
                source: id.clone(),
                relation,
                target: target.into(),
            });
        };
        match target {
            None => set_aside(Fault::DanglingLink, &raw.target),
            Some(target) if target == source => set_aside(Fault::SelfLink, id),
            Some(target) => self.merge(Link {
                stated: Stated::AtSource,
                scope,
                ..Link::new(relation, SensePair::new(source, target))
            }),
        }
    }

    fn merge(&mut self, link: Link) {
        let stated_by = &self.senses[link.source.position()].id;
        let link = link.normalized();
        let key = (link.key(), link.scope);
        match self.merged.get_mut(&key) {
            None => _ = self.merged.insert(key, link),
            Some(known) if known.stated == link.stated || known.stated == Stated::Fully => {
                self.tally.note(Fault::RepeatedLink, stated_by);
            }
            Some(known) => known.stated = Stated::Fully,
        }
    }

    /// The links, as yet without synsets. `two_sided` says that both ends should state each.
    pub fn finish(self, two_sided: bool) -> Structure {
        let singletons = self.synsets.values().filter(|members| members.len() == 1);
        let alone: HashSet<_> = singletons.flatten().collect();
        // A link between synsets covers the same link between their first members.
        let mut links: Vec<_> = self.merged.into_values().rev().collect();
        links.dedup_by_key(|link| link.key());
        links.sort_unstable_by_key(|link| (link.source, link.relation, link.target));
        for link in &mut links {
            // Any other relation needs its scope, to follow the synsets if they grow.
            if link.relation.is_between_synsets()
                && alone.contains(&link.source)
                && alone.contains(&link.target)
            {
                link.scope = Scope::Senses;
            }
            if !two_sided {
                link.stated = Stated::Fully;
            } else if link.stated != Stated::Fully {
                let source = &self.senses[link.source.position()];
                self.tally.note(Fault::OneSidedLink, &source.id);
            }
        }
        Structure {
            links,
            synsets: Vec::new(),
            broken_links: self.broken_links,
        }
    }
}
