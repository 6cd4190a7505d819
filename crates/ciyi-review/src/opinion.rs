//! The rules by which reviewers' verdicts on one question come to a judgement.
//!
//! A question asks whether one synset is a kind of another. Each reviewer's last word on it counts,
//! unless someone has settled it since. Choosing another pair is a rejection with an acceptance
//! that rides on it: the acceptance falls with the rejection, and waits while that is disputed.

use ciyi_wordnet::{Lexicon, SenseIndex, SensePair, Synset};
use serde::Serialize;

use crate::record::relation_of;
use crate::review::EventIndex;
use crate::{Event, Origin, Review, Ruling, Verdict};

/// Where a question stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Everyone who judged the link accepts it.
    Accepted,
    /// Nobody does.
    Rejected,
    /// Everyone holds the two to be synonyms.
    Synonyms,
    /// Reviewers disagree, so the lexicon is left as it was imported.
    Disputed,
    /// It is agreed, but held back: after a merge or an import it would close a cycle.
    Cyclic,
}

impl Standing {
    /// Whether it waits for reviewers to settle it.
    pub fn is_held_back(self) -> bool {
        matches!(self, Self::Disputed | Self::Cyclic)
    }
}

/// What the verdicts on one question come to.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The two senses by which reviewers know the question.
    pub pair: SensePair,
    /// Where it stands.
    pub standing: Standing,
    /// If it is a pair that was chosen in place of a disputed one, that one.
    pub waits_for: Option<SensePair>,
    /// The verdicts that count, oldest first.
    pub(crate) current: Vec<EventIndex>,
    /// The first verdict that is not undone, which gives it its place in a queue.
    pub(crate) first: EventIndex,
    /// The first of those that was on a suggestion.
    pub(crate) suggested: Option<EventIndex>,
    /// The two synsets, if it made one of them.
    pub(crate) joined: Option<Question>,
}

/// Is the one synset a kind of the other?
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub sources: Synset,
    pub targets: Synset,
}

impl Question {
    pub fn of(lexicon: &Lexicon, pair: SensePair) -> Self {
        Self {
            sources: lexicon.synset(pair.source).clone(),
            targets: lexicon.synset(pair.target).clone(),
        }
    }

    pub fn reversed(&self) -> Self {
        Self {
            sources: self.targets.clone(),
            targets: self.sources.clone(),
        }
    }

    fn is_about(&self, pair: SensePair) -> bool {
        self.sources.contains(pair.source) && self.targets.contains(pair.target)
    }
}

/// A verdict, as it bears on one sense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opinion {
    pub event: EventIndex,
    pub verdict: Verdict,
    pub pair: SensePair,
    pub instead: Option<SensePair>,
    pub bearing: Bearing,
    /// How many senses there were. A verdict on two words says nothing of those added later.
    sense_count: usize,
}

/// How a verdict comes to bear on a sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    /// The sense is the source that it names.
    Named,
    /// It is the target of a verdict of synonymy, whose pair is here turned round.
    Mirrored,
    /// It is another sense of the source's word.
    Sibling,
}

impl Opinion {
    pub fn covers_lemmas(&self) -> bool {
        self.verdict == Verdict::NotAKind
    }

    /// The pair in whose place it was accepted.
    pub fn rides_on(&self) -> Option<SensePair> {
        self.instead.filter(|_| self.verdict == Verdict::Accept)
    }

    fn reaches_word_of(&self, lexicon: &Lexicon, target: SenseIndex) -> bool {
        target.position() < self.sense_count
            && lexicon[target].lemma == lexicon[self.pair.target].lemma
    }

    fn covers(&self, lexicon: &Lexicon, targets: &Synset) -> bool {
        if self.covers_lemmas() {
            let mut members = targets.members().iter();
            return members.any(|&target| self.reaches_word_of(lexicon, target));
        }
        self.bearing != Bearing::Sibling && targets.contains(self.pair.target)
    }
}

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
            sense_count: self.base.sense_count(),
        };
        self.outgoing[pair.source.position()].push(named);
        if matches!(ruling.verdict, Verdict::NotAKind | Verdict::Synonyms) {
            let siblings = self.base.entry(pair.source).iter();
            for sibling in siblings.filter(|&&sibling| sibling != pair.source) {
                let bearing = Bearing::Sibling;
                self.outgoing[sibling.position()].push(Opinion { bearing, ..named });
            }
        }
        if ruling.verdict == Verdict::Synonyms {
            self.outgoing[pair.target.position()].push(Opinion {
                pair: pair.reversed(),
                bearing: Bearing::Mirrored,
                ..named
            });
        }
        let targets = match named.covers_lemmas() {
            true => self.base.entry(pair.target),
            false => &[pair.target],
        };
        for target in targets {
            self.incoming[target.position()].push(named);
        }
        Some(named)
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
            .filter(|opinion| opinion.covers(&self.base, &question.targets))
            .collect();
        opinions.sort_by_key(|opinion| (opinion.event, opinion.bearing));
        opinions.dedup_by_key(|opinion| opinion.event);
        opinions
    }

    fn last_words(&self, question: &Question) -> Vec<Opinion> {
        let mut words = Vec::<Opinion>::new();
        for opinion in self.opinions_on(question) {
            words.retain(|earlier| !self.replaces(opinion.event, earlier.event));
            words.push(opinion);
        }
        words
    }

    fn replaces(&self, later: EventIndex, earlier: EventIndex) -> bool {
        let later = &self.log[later.0];
        let earlier = &self.log[earlier.0];
        let is_overridden = || {
            let seen = later.event.ruling().and_then(|r| r.overrides.as_ref());
            later.event.settles && seen.is_none_or(|seen| seen.contains(&earlier.event.id))
        };
        later.reviewer == earlier.reviewer || is_overridden()
    }

    /// The last words that still count.
    pub(crate) fn current_opinions(&self, question: &Question) -> Vec<Opinion> {
        let batch = |opinion: &Opinion| self.log[opinion.event.0].batch;
        let counts = |opinion: &Opinion| {
            if opinion.verdict == Verdict::Synonyms {
                let other_way = self.last_words(&question.reversed());
                return other_way.iter().any(|other| other.event == opinion.event);
            }
            // The imported synsets are used, so that joins can be decided in any order.
            opinion.rides_on().is_none_or(|card| {
                let words = self.last_words(&Question::of(&self.base, card));
                words.iter().any(|word| batch(word) == batch(opinion))
            })
        };
        let mut words = self.last_words(question);
        words.retain(counts);
        words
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
        opinion.rides_on().filter(|&card| {
            let question = Question::of(&self.lexicon, card);
            question.sources != question.targets
                && self.is_disputed(&self.current_opinions(&question))
        })
    }

    /// Judges the question that this pair asks, if anyone's opinion on it counts.
    pub(crate) fn judge(&self, pair: SensePair) -> Option<Judgement> {
        let question = Question::of(&self.lexicon, pair);
        let current = self.current_opinions(&question);
        let verdict = current.first()?.verdict;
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
            joined: None,
        })
    }

    /// The question that a pair asks. Of two senses that reviewers have made synonyms, it is the
    /// one that joined them.
    pub(crate) fn question(&self, pair: SensePair) -> Question {
        match self.judgement(pair).and_then(|j| j.joined.as_ref()) {
            Some(joined) if joined.is_about(pair) => joined.clone(),
            Some(joined) => joined.reversed(),
            None => Question::of(&self.lexicon, pair),
        }
    }

    /// The judgements of links from a sense's synset.
    pub fn judgements_from(&self, source: SenseIndex) -> &[Judgement] {
        &self.judgements[self.lexicon.synset(source).first().position()]
    }

    /// The judgement of the question that a pair asks. There is one if a verdict names a pair of
    /// the same two synsets, or covers an imported link between them.
    pub fn judgement(&self, pair: SensePair) -> Option<&Judgement> {
        let is_asked = |judgement: &&Judgement| match &judgement.joined {
            Some(joined) => joined.is_about(pair) || joined.is_about(pair.reversed()),
            None => self
                .lexicon
                .share_a_synset(judgement.pair.target, pair.target),
        };
        self.judgements_from(pair.source).iter().find(is_asked)
    }

    /// Every judgement, by source.
    pub fn judgements(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements.iter().flatten()
    }

    /// Those that wait for reviewers to settle them.
    pub fn unsettled(&self) -> impl Iterator<Item = &Judgement> {
        self.judgements().filter(|j| j.standing.is_held_back())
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
        let targets = self.lexicon.synset(pair.target);
        let closes = |opinion: &Opinion| match opinion.verdict {
            Verdict::NotAKind => opinion.covers(&self.base, targets),
            Verdict::Synonyms => {
                opinion.reaches_word_of(&self.base, pair.target)
                    && self
                        .lexicon
                        .share_a_synset(opinion.pair.source, opinion.pair.target)
            }
            Verdict::Accept | Verdict::Reject => false,
        };
        let sources = self.lexicon.synset(pair.source);
        self.judgement(pair).is_none() && !self.opinions_from(sources).any(closes)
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
