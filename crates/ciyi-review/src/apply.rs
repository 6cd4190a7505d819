//! Brings the synsets and links around some senses into line with the verdicts on them.

use std::collections::BTreeSet;

use ciyi_wordnet::{Link, Relation, SenseIndex, SensePair, Synset};
use foldhash::HashSet;

use crate::opinion::Bearing;
use crate::{Judgement, Review, Standing, Verdict};

/// Where bringing some senses up to date may have closed a cycle.
pub(crate) struct Changed {
    /// The senses whose synset is another now.
    pub regrouped: Vec<SenseIndex>,
    /// The hypernym links that are new.
    pub linked: Vec<SensePair>,
}

impl Review {
    /// Judges again every question that the verdicts on these senses bear on.
    pub(crate) fn apply(&mut self, senses: Vec<SenseIndex>) -> Changed {
        let before = self.lexicon.clone();
        let mut region = BTreeSet::new();
        self.widen(&mut region, senses);
        let mut joins;
        let mut regrouped: Vec<_>;
        loop {
            joins = self.join_synsets(&region);
            let is_regrouped = |&s: &SenseIndex| self.lexicon.synset(s) != before.synset(s);
            regrouped = region.iter().copied().filter(is_regrouped).collect();
            // Questions about two synsets have become one, or one has become two.
            let incoming = regrouped.iter().flat_map(|s| &self.incoming[s.position()]);
            let sources = incoming.flat_map(|opinion| self.sources_of(opinion));
            let size = region.len();
            self.widen(&mut region, sources.collect());
            if region.len() == size {
                break;
            }
        }

        let synset_of_join = |join: &Judgement| self.lexicon.synset(join.pair.source).first();
        joins.sort_by_key(synset_of_join);
        let mut joins = joins.into_iter().peekable();
        let mut linked = Vec::new();
        for &sense in &region {
            let synset = self.lexicon.synset(sense).clone();
            let mut judgements = Vec::new();
            if sense == synset.first() {
                while let Some(join) = joins.next_if(|join| synset.contains(join.pair.source)) {
                    judgements.push(join);
                }
                judgements.extend(self.judge_links_from(&synset));
            }
            // A write would copy what is shared with earlier reviews.
            if self.judgements[sense.position()] != judgements {
                self.judgements[sense.position()] = judgements;
            }
            if sense == synset.first() {
                linked.extend(self.relink(&synset));
            }
        }
        Changed { regrouped, linked }
    }

    /// Adds senses to a region, with all whose verdicts must be weighed together with theirs.
    fn widen(&self, region: &mut BTreeSet<SenseIndex>, mut senses: Vec<SenseIndex>) {
        while let Some(sense) = senses.pop() {
            if region.contains(&sense) {
                continue;
            }
            for &member in self.lexicon.synset(sense).members() {
                region.insert(member);
                for opinion in &self.outgoing[member.position()] {
                    if opinion.verdict == Verdict::Synonyms && opinion.bearing != Bearing::Sibling {
                        senses.push(opinion.pair.target);
                    }
                    senses.extend(opinion.instead.map(|pair| pair.source));
                    senses.extend(opinion.rides_on().map(|card| card.target));
                }
            }
        }
    }

    /// Starts from the imported synsets, and joins those that reviewers agree on, oldest first.
    fn join_synsets(&mut self, region: &BTreeSet<SenseIndex>) -> Vec<Judgement> {
        let mut proposed = Vec::new();
        for &sense in region {
            let imported = self.base.synset(sense);
            if self.lexicon.synset(sense) != imported {
                self.lexicon.set_synset(imported);
            }
            let opinions = self.outgoing[sense.position()].iter().copied();
            proposed.extend(opinions.filter(|opinion| {
                opinion.verdict == Verdict::Synonyms
                    && opinion.bearing == Bearing::Named
                    && !self.log[opinion.event.0].is_undone
            }));
        }
        proposed.sort_by_key(|opinion| opinion.event);

        let mut joins = Vec::new();
        // One join can end the dispute about another.
        loop {
            let made = joins.len();
            for opinion in &proposed {
                if !self
                    .lexicon
                    .share_a_synset(opinion.pair.source, opinion.pair.target)
                    && let Some(mut judgement) = self.judge(opinion.pair)
                    && judgement.standing == Standing::Synonyms
                {
                    self.lexicon.join(opinion.pair);
                    judgement.is_join = true;
                    joins.push(judgement);
                }
            }
            if joins.len() == made {
                return joins;
            }
        }
    }

    /// Whether reviewers have put the two senses in one synset.
    pub(crate) fn is_joined(&self, pair: SensePair) -> bool {
        self.lexicon.share_a_synset(pair.source, pair.target)
            && !self.base.share_a_synset(pair.source, pair.target)
    }

    /// The imported hypernym links from the members of a synset.
    pub(crate) fn imported_links(&self, synset: &Synset) -> impl Iterator<Item = &Link> {
        let members = synset.members().iter();
        let links = members.flat_map(|&member| self.base.links_from(member));
        links.filter(|link| link.relation == Relation::Hypernym)
    }

    fn judge_links_from(&self, synset: &Synset) -> Vec<Judgement> {
        let opinions = self.opinions_from(synset);
        let mut named: Vec<_> = opinions.filter(|o| o.bearing == Bearing::Named).collect();
        named.sort_by_key(|opinion| opinion.event);
        let named = named.into_iter().map(|opinion| opinion.pair);
        let mut asked = HashSet::default();
        named
            .chain(self.imported_links(synset).map(Link::pair))
            .filter(|&pair| !self.is_joined(pair))
            .filter(|&pair| asked.insert(self.question_between(pair)))
            .filter_map(|pair| self.judge(pair))
            .collect()
    }

    /// Gives a synset the hypernym links that its judgements leave it, and returns the new ones.
    fn relink(&mut self, synset: &Synset) -> Vec<SensePair> {
        let is_retracted = |link: &&Link| {
            let standing = self.judgement(link.pair()).map(|j| j.standing);
            matches!(standing, Some(Standing::Rejected | Standing::Synonyms))
        };
        let kept = self.imported_links(synset).filter(|l| !is_retracted(l));
        let mut wanted: Vec<_> = kept.copied().collect();
        for judgement in self.judgements_from(synset.first()) {
            let is_there = |link: &Link| judgement.question.is_about(link.pair());
            if judgement.standing == Standing::Accepted && !wanted.iter().any(is_there) {
                wanted.push(Link::new(Relation::Hypernym, judgement.pair));
            }
        }
        let present: Vec<_> = self
            .lexicon
            .hypernym_links(synset.first())
            .copied()
            .collect();
        for link in present.iter().filter(|link| !wanted.contains(link)) {
            self.lexicon.remove_link(link);
        }
        wanted.retain(|link| !present.contains(link));
        for &link in &wanted {
            self.lexicon.add_link(link);
        }
        wanted.iter().map(Link::pair).collect()
    }
}
