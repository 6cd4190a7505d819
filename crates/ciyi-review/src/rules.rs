//! The rules by which reviewers' verdicts on one question come to a judgement.
//!
//! A question asks whether one synset is a kind of another. Each reviewer's last word on it counts,
//! unless someone has settled it since. Choosing another pair is a rejection with an acceptance
//! that rides on it: the acceptance falls with the rejection, and waits while that is disputed.

use ciyi_wordnet::{SenseIndex, SensePair, Synset};

use crate::opinion::{Bearing, EventIndex, Opinion, Question};
use crate::record::relation_of;
use crate::{Judgement, Review, Ruling, Standing, Verdict};

impl Review {
    /// Files a verdict under each sense that it bears on.
    pub(crate) fn place(&mut self, event: EventIndex, ruling: &Ruling) -> Option<Opinion> {
        let pair = ruling.link.find(&self.base)?;
        if pair.source == pair.target || ruling.link.relation != relation_of(ruling.verdict) {
            return None;
        }
        let named = Opinion {
            event,
            verdict: ruling.verdict,
            pair,
            instead: ruling.instead.as_ref().and_then(|l| l.find(&self.base)),
            bearing: Bearing::Named,
        };
        self.outgoing[pair.source.position()].push(named);
        for sibling in self.siblings_meant(ruling, pair.source) {
            let bearing = Bearing::Sibling;
            self.outgoing[sibling.position()].push(Opinion { bearing, ..named });
        }
        if ruling.verdict == Verdict::Synonyms {
            self.outgoing[pair.target.position()].push(Opinion {
                pair: pair.reversed(),
                bearing: Bearing::Mirrored,
                ..named
            });
        }
        let mut ends = self.siblings_meant(ruling, pair.target);
        ends.push(pair.target);
        if let Some(other) = named.instead {
            ends.extend([other.source, other.target]);
        }
        for end in ends {
            self.incoming[end.position()].push(named);
        }
        Some(named)
    }

    /// The other senses of a sense's word that a verdict speaks of.
    fn siblings_meant(&self, ruling: &Ruling, sense: SenseIndex) -> Vec<SenseIndex> {
        if !ruling.verdict.is_about_words() {
            return Vec::new();
        }
        let was_there = |&other: &SenseIndex| {
            let ids = ruling.senses.as_ref();
            ids.is_none_or(|ids| ids.contains(&self.base[other].id))
        };
        let entry = self.base.entry(sense).iter().copied();
        let siblings = entry.filter(|&other| other != sense);
        siblings.filter(was_there).collect()
    }

    /// Whether a verdict on two words speaks of this sense of the second.
    pub(crate) fn reaches(&self, opinion: &Opinion, target: SenseIndex) -> bool {
        let incoming = &self.incoming[target.position()];
        let found = incoming.binary_search_by_key(&opinion.event, |other| other.event);
        found.is_ok()
    }

    /// Whether it is an opinion on links to this synset.
    fn covers(&self, opinion: &Opinion, targets: &Synset) -> bool {
        if opinion.covers_lemmas() {
            let mut members = targets.members().iter();
            return members.any(|&target| self.reaches(opinion, target));
        }
        opinion.bearing != Bearing::Sibling && targets.contains(opinion.pair.target)
    }

    /// The senses whose links a verdict can change.
    pub(crate) fn sources_of(&self, opinion: &Opinion) -> Vec<SenseIndex> {
        match opinion.covers_lemmas() {
            true => self.base.entry(opinion.pair.source).to_vec(),
            false => vec![opinion.pair.source],
        }
    }

    /// The opinions on links from a synset that are not undone.
    pub(crate) fn opinions_from(&self, sources: &Synset) -> impl Iterator<Item = &Opinion> {
        let members = sources.members().iter();
        let opinions = members.flat_map(|member| &self.outgoing[member.position()]);
        opinions.filter(|opinion| !self.log[opinion.event.0].is_undone)
    }

    /// Those on one question, oldest first.
    pub(crate) fn opinions_on(&self, question: &Question) -> Vec<Opinion> {
        let opinions = self.opinions_from(&question.sources).copied();
        let mut opinions: Vec<_> = opinions
            .filter(|opinion| self.covers(opinion, &question.targets))
            .collect();
        opinions.sort_by_key(|opinion| (opinion.event, opinion.bearing));
        opinions.dedup_by_key(|opinion| opinion.event);
        opinions
    }

    fn last_words(&self, question: &Question) -> Vec<Opinion> {
        let mut words = Vec::<Opinion>::new();
        for opinion in self.opinions_on(question) {
            words.retain(|earlier| !self.replaces(&opinion, earlier));
            words.push(opinion);
        }
        words
    }

    fn replaces(&self, later: &Opinion, earlier: &Opinion) -> bool {
        // In format 1, what was said of one pair of senses left their synonyms' verdicts alone.
        if self.event(later.event).is_migrated && !self.share_a_pair(later, earlier) {
            return false;
        }
        let later = &self.log[later.event.0];
        let earlier = &self.log[earlier.event.0];
        let is_overridden = || {
            let seen = later.event.ruling().and_then(|r| r.overrides.as_ref());
            later.event.settles && seen.is_none_or(|seen| seen.contains(&earlier.event.id))
        };
        later.reviewer == earlier.reviewer || is_overridden()
    }

    /// Whether two verdicts speak of one pair of senses, and not only of the same synsets.
    fn share_a_pair(&self, one: &Opinion, other: &Opinion) -> bool {
        self.speaks_of(one, other.pair) || self.speaks_of(other, one.pair)
    }

    /// Whether a verdict names this pair of senses, or is about its two words.
    pub(crate) fn speaks_of(&self, opinion: &Opinion, pair: SensePair) -> bool {
        let lemmas = |pair: SensePair| [pair.source, pair.target].map(|end| &self.base[end].lemma);
        opinion.pair == pair
            || (opinion.verdict.is_about_words() && lemmas(opinion.pair) == lemmas(pair))
    }

    /// The last words that still count.
    pub(crate) fn current_opinions(&self, question: &Question) -> Vec<Opinion> {
        let counts = |opinion: &Opinion| {
            if opinion.verdict == Verdict::Synonyms {
                let other_way = self.last_words(&question.reversed());
                return other_way.iter().any(|other| other.event == opinion.event);
            }
            let card = opinion.rides_on();
            card.is_none_or(|card| self.is_still_rejected(card, opinion))
        };
        let mut words = self.last_words(question);
        words.retain(counts);
        words
    }

    /// Whether an acceptance's reviewer still rejects the card in favour of its pair.
    fn is_still_rejected(&self, card: SensePair, acceptance: &Opinion) -> bool {
        // Two synsets are joined only once no rejection stands between them.
        if self.is_joined(card) {
            return false;
        }
        let reviewer = |opinion: &Opinion| self.log[opinion.event.0].reviewer;
        let chooses_it = |word: &Opinion| {
            word.verdict == Verdict::Reject
                && word.instead == Some(acceptance.pair)
                && reviewer(word) == reviewer(acceptance)
        };
        self.last_words(&self.question_between(card))
            .iter()
            .any(chooses_it)
    }

    fn is_disputed(&self, opinions: &[Opinion]) -> bool {
        let rejections = opinions.iter().filter(|o| o.verdict == Verdict::Reject);
        let choices: Vec<_> = rejections.filter_map(|opinion| opinion.instead).collect();
        let verdicts_differ = |two: &[Opinion]| !two[0].verdict.agrees_with(two[1].verdict);
        let choices_differ = |two: &[SensePair]| !self.lexicon.span_same_synsets(two[0], two[1]);
        opinions.windows(2).any(verdicts_differ) || choices.windows(2).any(choices_differ)
    }

    /// The disputed card in whose place an opinion chose its pair.
    fn disputed_card(&self, opinion: &Opinion) -> Option<SensePair> {
        let card = opinion.rides_on()?;
        let opinions = self.current_opinions(&self.question_between(card));
        self.is_disputed(&opinions).then_some(card)
    }

    /// Judges the question that this pair asks, if anyone's opinion on it counts.
    pub(crate) fn judge(&self, pair: SensePair) -> Option<Judgement> {
        let question = self.question_between(pair);
        let current = self.current_opinions(&question);
        let verdict = current.first()?.verdict;
        // A link waits only if nobody has accepted it for its own sake.
        let cards: Option<Vec<_>> = current.iter().map(|o| self.disputed_card(o)).collect();
        let waits_for = cards.map(|cards| cards[0]);
        let is_disputed_other_way =
            || self.is_disputed(&self.current_opinions(&question.reversed()));
        let standing = match verdict {
            _ if waits_for.is_some() || self.is_disputed(&current) => Standing::Disputed,
            Verdict::Synonyms if is_disputed_other_way() => Standing::Disputed,
            Verdict::Reject | Verdict::NotAKind => Standing::Rejected,
            _ if current.iter().any(|o| self.cycles.contains_key(&o.event)) => Standing::Cyclic,
            Verdict::Accept => Standing::Accepted,
            Verdict::Synonyms => Standing::Synonyms,
        };
        let all = self.opinions_on(&question);
        let names_it = |o: &&Opinion| o.bearing == Bearing::Named && question.is_about(o.pair);
        let was_suggested = |o: &&Opinion| self.event(o.event).origin.confidence.is_some();
        let suggested = all.iter().filter(names_it).find(was_suggested);
        Some(Judgement {
            pair: current.iter().find(names_it).map_or(pair, |o| o.pair),
            standing,
            waits_for,
            current: current.iter().map(|opinion| opinion.event).collect(),
            first: all[0].event,
            suggested: suggested.map(|opinion| opinion.event),
            question,
            is_join: false,
        })
    }

    /// The question about a pair's synsets as they are now. One inside an imported synset stays
    /// apart from the verdicts that join that synset to others.
    pub(crate) fn question_between(&self, pair: SensePair) -> Question {
        match self.base.share_a_synset(pair.source, pair.target) {
            true => Question::of(&self.base, pair),
            false => Question::of(&self.lexicon, pair),
        }
    }
}
