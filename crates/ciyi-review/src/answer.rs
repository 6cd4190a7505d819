//! A reviewer's answer to a card, and the verdicts that it stands for.

use ciyi_base::{Error, Result, message};
use ciyi_wordnet::{Lexicon, Relation, SensePair};
use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::event::hash_definitions;
use crate::opinion::{Opinion, Question};
use crate::record::relation_of;
use crate::{Action, Event, LinkRef, Origin, Review, Ruling, Verdict};

/// Two senses by their ids. This is a card's identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IdPair {
    /// The id of the hyponym.
    pub source: String,
    /// The id of the hypernym.
    pub target: String,
}

/// What a reviewer answers.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A verdict on the card's own pair.
    Verdict(Verdict),
    /// The link runs the other way.
    Reverse,
    /// Not the card's pair, but this one. For a link that exists, this moves it.
    Instead(IdPair),
    /// The card's pair, and this one too.
    AsWell(IdPair),
}

/// What a reviewer had before them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    /// A hash of the definitions that were shown.
    definitions: String,
    /// The time of the log's last event. Settling overrides no later one.
    until: String,
}

/// An answer to a card, which is yet to be checked and logged.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The card.
    pub card: IdPair,
    /// The answer.
    pub answer: Answer,
    /// The confidence with which the card was suggested, if it was.
    pub confidence: Option<f32>,
    /// The reviewer's note.
    pub note: String,
    /// [What they saw](Review::seen) of the card or, if they chose another pair, of that one.
    pub seen: Option<Seen>,
}

impl Answer {
    /// The answer with this [name](Answer::name), for which `picked` is the other pair.
    pub fn named(name: &str, picked: IdPair) -> Option<Self> {
        match name {
            "reverse" => Some(Self::Reverse),
            "move" => Some(Self::Instead(picked)),
            "both" => Some(Self::AsWell(picked)),
            verdict => verdict.parse().ok().map(Self::Verdict),
        }
    }

    /// Its verdict's name, or `reverse`, `move` or `both`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Verdict(verdict) => verdict.name(),
            Self::Reverse => "reverse",
            Self::Instead(_) => "move",
            Self::AsWell(_) => "both",
        }
    }

    /// The pair other than the card's that it speaks of.
    pub fn picked(&self) -> Option<&IdPair> {
        match self {
            Self::Instead(picked) | Self::AsWell(picked) => Some(picked),
            Self::Verdict(_) | Self::Reverse => None,
        }
    }

    /// Whether it leaves the other pairs of the two words to be judged.
    pub fn leaves_other_pairs_open(&self) -> bool {
        matches!(self, Self::Verdict(Verdict::Accept | Verdict::Reject))
    }

    /// A rejection: of the two words, in favour of synonymy, or else of this pair alone.
    pub fn rejection(not_a_kind: bool, synonyms: bool) -> Self {
        Self::Verdict(match (not_a_kind, synonyms) {
            (true, _) => Verdict::NotAKind,
            (_, true) => Verdict::Synonyms,
            _ => Verdict::Reject,
        })
    }
}

impl IdPair {
    /// The senses with these ids.
    pub fn new(source: &str, target: &str) -> Self {
        Self {
            source: source.into(),
            target: target.into(),
        }
    }

    /// The ids of two senses.
    pub fn of(lexicon: &Lexicon, pair: SensePair) -> Self {
        Self::new(&lexicon[pair.source].id, &lexicon[pair.target].id)
    }

    /// The two senses, which must be different ones.
    pub fn find(&self, lexicon: &Lexicon) -> Result<SensePair> {
        let source = lexicon.require_sense(self.source.trim())?;
        let target = lexicon.require_sense(self.target.trim())?;
        if source == target {
            return Err(Error::Invalid(message!(
                "a verdict is on two different senses; give another id",
                "判断针对的是两个不同的义项，请换一个",
                "判斷針對的是兩個不同的義項，請換一個"
            )));
        }
        Ok(SensePair::new(source, target))
    }
}

impl Proposal {
    /// An answer with no note, to a card that was not suggested.
    pub fn new(card: IdPair, answer: Answer) -> Self {
        Self {
            card,
            answer,
            confidence: None,
            note: String::new(),
            seen: None,
        }
    }
}

/// A verdict that is about to be logged.
#[derive(Clone, Copy)]
pub(crate) struct Vote {
    pub verdict: Verdict,
    pub pair: SensePair,
    pub instead: Option<SensePair>,
}

impl Vote {
    pub fn new(verdict: Verdict, pair: SensePair) -> Self {
        Self {
            verdict,
            pair,
            instead: None,
        }
    }
}

impl From<Opinion> for Vote {
    fn from(opinion: Opinion) -> Self {
        Self {
            verdict: opinion.verdict,
            pair: opinion.pair,
            instead: opinion.instead,
        }
    }
}

impl Review {
    /// What a reviewer who is shown this pair now sees.
    pub fn seen(&self, pair: SensePair) -> Seen {
        let last = self.log().next_back();
        Seen {
            definitions: hash_definitions(&self.base, pair),
            until: last.map(|last| last.event.time.clone()).unwrap_or_default(),
        }
    }

    /// Adds an answer's verdicts to a batch. If the reviewer has said just this already, it adds
    /// none, and returns those that say it.
    pub(crate) fn answer(&self, batch: &mut Batch, proposal: &Proposal) -> Result<Vec<Event>> {
        let card = proposal.card.find(&self.base)?;
        let picked = proposal.answer.picked();
        let shown = picked.map_or(Ok(card), |picked| picked.find(&self.base))?;
        if let Some(seen) = &proposal.seen
            && seen.definitions != hash_definitions(&self.base, shown)
        {
            return Err(Error::Invalid(message!(
                "a definition has changed since this card was shown; read it again",
                "这张卡片显示后释义有改动，请重新阅读",
                "這張卡片顯示後釋義有更動，請重新閱讀"
            )));
        }
        let accept = |pair| Vote::new(Verdict::Accept, pair);
        let waits_for = self.judgement(card).and_then(|j| j.waits_for);
        let votes = match (&proposal.answer, waits_for) {
            // To settle for a pair that was chosen on a disputed card is to settle that card.
            (Answer::Verdict(Verdict::Accept), Some(disputed)) if batch.author.settles => {
                self.exchange(batch, disputed, card)?
            }
            (Answer::Verdict(verdict), _) => vec![Vote::new(*verdict, card)],
            (Answer::Reverse, _) => self.exchange(batch, card, card.reversed())?,
            (Answer::Instead(_), _) => self.exchange(batch, card, shown)?,
            (Answer::AsWell(_), _) if self.lexicon.span_same_synsets(card, shown) => {
                vec![accept(card)]
            }
            (Answer::AsWell(_), _) => vec![accept(card), accept(shown)],
        };
        let said = |vote| self.already_said(batch, vote, &proposal.note).cloned();
        if let Some(said) = votes.iter().map(said).collect() {
            return Ok(said);
        }
        let until = proposal.seen.as_ref().map(|seen| &*seen.until);
        for vote in votes {
            let event = self.vote(batch, vote, &proposal.note, until)?;
            event.origin = Origin::of(proposal.confidence.filter(|_| vote.pair == card));
        }
        Ok(Vec::new())
    }

    /// The votes for one pair in place of another.
    fn exchange(&self, batch: &Batch, old: SensePair, new: SensePair) -> Result<Vec<Vote>> {
        if self.question(old) == self.question(new) {
            return Err(Error::Invalid(message!(
                "both pairs link the same two synsets; choose another",
                "这两对义项连接的是相同的两个同义词集，请另选一对",
                "這兩對義項連結的是相同的兩個同義詞集，請另選一對"
            )));
        }
        let rejection = Vote {
            instead: Some(new),
            ..Vote::new(Verdict::Reject, old)
        };
        let mut acceptance = Vote::new(Verdict::Accept, new);
        if self.already_said(batch, &acceptance, "").is_some() {
            return Ok(vec![rejection]);
        }
        // An acceptance that the reviewer gave on its own must not come to depend on the rejection.
        let own = self.word_of(batch.reviewer, &self.question(new));
        if !own.is_some_and(|own| self.is_same_vote(&own.into(), &acceptance)) {
            acceptance.instead = Some(old);
        }
        Ok(vec![rejection, acceptance])
    }

    /// The reviewer's verdict that this vote would only repeat.
    pub(crate) fn already_said(&self, batch: &Batch, vote: &Vote, note: &str) -> Option<&Event> {
        let own = self.word_of(batch.reviewer, &self.question(vote.pair))?;
        let event = self.event(own.event);
        let note = note.trim();
        // To repeat a verdict of format 1 is to confirm it for the whole of the two synsets.
        let is_widened = event.is_migrated && self.span(vote.pair).pairs() > 1;
        let is_repeat = own.verdict == vote.verdict
            && !is_widened
            && (note.is_empty() || note == event.note)
            && (self.questions_of(vote).iter()).all(|question| self.is_said(batch, vote, question));
        is_repeat.then_some(event)
    }

    /// Whether a vote would leave the opinions on one of its questions as they are.
    fn is_said(&self, batch: &Batch, vote: &Vote, question: &Question) -> bool {
        let Some(own) = self.word_of(batch.reviewer, question).map(Vote::from) else {
            return false;
        };
        // To reject a card again does not withdraw the pair that was chosen in its place.
        let only_rejects = vote.verdict == Verdict::Reject && vote.instead.is_none();
        let repeats = match only_rejects {
            true => own.verdict == Verdict::Reject,
            false => self.is_same_vote(&own, vote),
        };
        let is_unanimous = || {
            let mut opinions = self.current_opinions(question).into_iter();
            opinions.all(|other| self.is_same_vote(&own, &other.into()))
        };
        repeats && (!batch.author.settles || is_unanimous())
    }

    /// The reviewer's opinion that counts on a question.
    fn word_of(&self, reviewer: &str, question: &Question) -> Option<Opinion> {
        let mut opinions = self.current_opinions(question).into_iter();
        opinions.find(|opinion| self.event(opinion.event).reviewer == reviewer)
    }

    /// Whether two votes on one question say the same.
    fn is_same_vote(&self, one: &Vote, other: &Vote) -> bool {
        let choice = |vote: &Vote| vote.instead.map(|pair| self.lexicon.synset_pair(pair));
        one.verdict == other.verdict && choice(one) == choice(other)
    }

    /// The questions that a vote answers.
    fn questions_of(&self, vote: &Vote) -> Vec<Question> {
        let pair = vote.pair;
        let pairs = match vote.verdict {
            Verdict::Accept | Verdict::Reject => vec![pair],
            Verdict::Synonyms => vec![pair, pair.reversed()],
            Verdict::NotAKind => {
                SensePair::all(self.base.entry(pair.source), self.base.entry(pair.target))
            }
        };
        pairs.into_iter().map(|pair| self.question(pair)).collect()
    }

    /// Adds a verdict to a batch. One that settles overrides those up to the time `until`.
    pub(crate) fn vote<'a>(
        &self,
        batch: &'a mut Batch,
        vote: Vote,
        note: &str,
        until: Option<&str>,
    ) -> Result<&'a mut Event> {
        let settles = batch.author.settles;
        let overridden = || {
            let questions = self.questions_of(&vote);
            let opinions = questions.iter().flat_map(|q| self.opinions_on(q));
            let mut ids: Vec<_> = opinions
                .map(|opinion| self.event(opinion.event))
                .filter(|event| event.reviewer != batch.reviewer)
                .filter(|event| until.is_none_or(|until| *event.time <= *until))
                .map(|event| event.id.clone())
                .collect();
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        let senses_of_words = || {
            let ends = [vote.pair.source, vote.pair.target];
            let senses = ends.into_iter().flat_map(|end| self.base.entry(end));
            senses.map(|&sense| self.base[sense].id.clone()).collect()
        };
        let hypernymy = |pair| LinkRef::new(&self.base, Relation::Hypernym, pair);
        // To reject a card again, with a note or on a sheet, keeps the pair that was chosen for it.
        let chosen_before = || {
            let own = self.word_of(batch.reviewer, &self.question(vote.pair))?;
            own.instead
                .filter(|_| [own.verdict, vote.verdict] == [Verdict::Reject; 2])
        };
        let ruling = Ruling {
            verdict: vote.verdict,
            link: LinkRef::new(&self.base, relation_of(vote.verdict), vote.pair),
            instead: vote.instead.or_else(chosen_before).map(hypernymy),
            overrides: settles.then(overridden),
            senses: vote.verdict.is_about_words().then(senses_of_words),
        };
        let event = batch.push(Action::Judge(ruling), note)?;
        event.definitions = hash_definitions(&self.base, vote.pair);
        event.settles = settles;
        Ok(event)
    }
}
