//! The rules about verdicts, applied to all of them from scratch.

use std::collections::BTreeSet;

use ciyi_review::{Standing, Verdict};

use crate::model::{Stamp, Vote};
use crate::wordnet::{Card, Id, Pair, Synset, Wordnet};

/// A verdict that is not undone, and whose senses are there.
#[derive(Clone, Debug)]
pub struct Opinion {
    pub stamp: Stamp,
    pub vote: Vote,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    sources: Synset,
    targets: Synset,
}

impl Question {
    fn has(&self, pair: Pair) -> bool {
        self.sources.contains(&pair.source) && self.targets.contains(&pair.target)
    }

    fn reversed(&self) -> Self {
        Self {
            sources: self.targets.clone(),
            targets: self.sources.clone(),
        }
    }
}

impl Opinion {
    fn is_on(&self, question: &Question) -> bool {
        let vote = &self.vote;
        let meet = |senses: &[Id], synset: &Synset| senses.iter().any(|s| synset.contains(s));
        match vote.verdict {
            Verdict::Accept | Verdict::Reject => question.has(vote.pair),
            Verdict::Synonyms => question.has(vote.pair) || question.has(vote.pair.reversed()),
            Verdict::NotAKind => {
                meet(&vote.word, &question.sources) && meet(&vote.head, &question.targets)
            }
        }
    }

    /// The card in whose place it accepts its pair.
    fn card(&self) -> Option<Pair> {
        let vote = &self.vote;
        vote.instead.filter(|_| vote.verdict == Verdict::Accept)
    }
}

pub fn agree(one: Verdict, other: Verdict) -> bool {
    let is_denial = |verdict| matches!(verdict, Verdict::Reject | Verdict::NotAKind);
    one == other || (is_denial(one) && is_denial(other))
}

/// What the verdicts on one question come to.
#[derive(Clone, Debug)]
pub struct Finding {
    pub question: Question,
    pub pair: Pair,
    pub standing: Standing,
    pub waits_for: Option<Pair>,
    is_join: bool,
    /// The number of the oldest verdict that counts.
    age: usize,
}

/// A wordnet with verdicts applied.
#[derive(Clone)]
pub struct Judged {
    /// The edition with people's wording.
    pub base: Wordnet,
    pub opinions: Vec<Opinion>,
    /// The numbers of the verdicts that are held back.
    pub held: BTreeSet<usize>,
    pub wordnet: Wordnet,
    findings: Vec<Finding>,
}

impl Judged {
    /// All that is on a cycle is held back, and then let in, oldest first, unless it closes one.
    pub fn new(base: Wordnet, opinions: Vec<Opinion>) -> Self {
        let mut judged = Self {
            wordnet: base.clone(),
            base,
            opinions,
            held: BTreeSet::new(),
            findings: Vec::new(),
        };
        judged.judge_all();
        while judged.wordnet.has_cycle() {
            let findings = judged.findings.iter();
            let on_cycles = findings.filter(|f| judged.is_own_work(f) && judged.is_on_cycle(f));
            let on_cycles: Vec<_> = on_cycles.map(|finding| finding.age).collect();
            assert!(!on_cycles.is_empty(), "the import has no cycle");
            judged.held.extend(on_cycles);
            judged.judge_all();
        }
        for verdict in judged.held.clone() {
            let trial = judged.letting_in(verdict);
            if !trial.wordnet.has_cycle() {
                judged = trial;
            }
        }
        judged
    }

    pub fn letting_in(&self, verdict: usize) -> Self {
        let mut judged = self.clone();
        judged.held.remove(&verdict);
        judged.judge_all();
        judged
    }

    fn is_own_work(&self, finding: &Finding) -> bool {
        let is_imported = self.base.links.iter().any(|&l| finding.question.has(l));
        finding.is_join || (finding.standing == Standing::Accepted && !is_imported)
    }

    pub fn is_on_cycle(&self, finding: &Finding) -> bool {
        let pair = finding.pair;
        match finding.standing {
            Standing::Accepted => {
                self.wordnet.are_synonyms(pair) || self.wordnet.rises(pair.reversed())
            }
            Standing::Synonyms => self.wordnet.is_on_cycle(pair.source),
            _ => false,
        }
    }

    fn judge_all(&mut self) {
        self.wordnet = self.base.clone();
        self.wordnet.links.clear();
        self.findings.clear();
        self.join_synsets();

        let named = self.opinions.iter().map(|opinion| opinion.vote.pair);
        let asked: Vec<_> = named.chain(self.base.links.iter().copied()).collect();
        for pair in asked {
            if self.finding(pair).is_none() {
                self.findings.extend(self.judge(pair));
            }
        }
        for &link in &self.base.links {
            let standing = self.finding(link).map(|finding| finding.standing);
            if !matches!(standing, Some(Standing::Rejected | Standing::Synonyms)) {
                self.wordnet.link(link);
            }
        }
        for finding in &self.findings {
            if finding.standing == Standing::Accepted {
                self.wordnet.link(finding.pair);
            }
        }
    }

    /// Goes through the verdicts of synonymy, oldest first, until none joins anything more.
    fn join_synsets(&mut self) {
        let votes = self.opinions.iter().map(|opinion| &opinion.vote);
        let synonyms = votes.filter(|vote| vote.verdict == Verdict::Synonyms);
        let proposed: Vec<_> = synonyms.map(|vote| vote.pair).collect();
        loop {
            let made = self.findings.len();
            for &pair in &proposed {
                if !self.wordnet.are_synonyms(pair)
                    && let Some(mut finding) = self.judge(pair)
                    && finding.standing == Standing::Synonyms
                {
                    finding.is_join = true;
                    self.findings.push(finding);
                    self.wordnet.join(pair);
                }
            }
            if self.findings.len() == made {
                return;
            }
        }
    }

    fn judge(&self, pair: Pair) -> Option<Finding> {
        let question = self.question(pair);
        let current = self.current(&question);
        let first = current.first()?;
        let disputed_card = |opinion: &&Opinion| {
            let card = opinion.card()?;
            self.is_disputed(&self.question(card)).then_some(card)
        };
        let all_wait = current.iter().all(|o| disputed_card(o).is_some());
        let waits_for = disputed_card(first).filter(|_| all_wait);
        let standing = match first.vote.verdict {
            _ if all_wait || self.is_disputed(&question) => Standing::Disputed,
            Verdict::Synonyms if self.is_disputed(&question.reversed()) => Standing::Disputed,
            Verdict::Reject | Verdict::NotAKind => Standing::Rejected,
            _ if current.iter().any(|o| self.held.contains(&o.stamp.number)) => Standing::Cyclic,
            Verdict::Accept => Standing::Accepted,
            Verdict::Synonyms => Standing::Synonyms,
        };
        Some(Finding {
            age: first.stamp.number,
            question,
            pair,
            standing,
            waits_for,
            is_join: false,
        })
    }

    fn is_disputed(&self, question: &Question) -> bool {
        let current = self.current(question);
        let differ = |one: &Vote, other: &Vote| match (one.instead, other.instead) {
            _ if !agree(one.verdict, other.verdict) => true,
            (Some(choice), Some(other_choice)) if one.verdict == Verdict::Reject => {
                !self.wordnet.span(choice).contains(&other_choice)
            }
            _ => false,
        };
        let is_opposed = |one: &&Opinion| current.iter().any(|o| differ(&one.vote, &o.vote));
        current.iter().any(is_opposed)
    }

    pub fn finding(&self, pair: Pair) -> Option<&Finding> {
        self.findings.iter().find(|finding| {
            finding.question.has(pair) || (finding.is_join && finding.question.has(pair.reversed()))
        })
    }

    /// Of two senses that were joined, it is the question that joined them.
    pub fn question(&self, pair: Pair) -> Question {
        if let Some(finding) = self.finding(pair) {
            return match finding.question.has(pair) {
                true => finding.question.clone(),
                false => finding.question.reversed(),
            };
        }
        let synsets = match self.base.are_synonyms(pair) {
            true => &self.base.synsets,
            false => &self.wordnet.synsets,
        };
        Question {
            sources: synsets[pair.source].clone(),
            targets: synsets[pair.target].clone(),
        }
    }

    pub fn all_on(&self, question: &Question) -> Vec<&Opinion> {
        self.opinions.iter().filter(|o| o.is_on(question)).collect()
    }

    fn last_words(&self, question: &Question) -> Vec<&Opinion> {
        let all = self.all_on(question);
        let is_replaced = |earlier: Stamp| {
            let mut later = all.iter().filter(|o| o.stamp.number > earlier.number);
            later.any(|later| {
                later.stamp.reviewer == earlier.reviewer
                    || later.vote.overrides.contains(&earlier.number)
            })
        };
        let last = all.iter().filter(|opinion| !is_replaced(opinion.stamp));
        last.copied().collect()
    }

    /// The opinions that count on a question, oldest first.
    pub fn current(&self, question: &Question) -> Vec<&Opinion> {
        let mut words = self.last_words(question);
        words.retain(|opinion| match (opinion.vote.verdict, opinion.card()) {
            (Verdict::Synonyms, _) => {
                let other_way = self.last_words(&question.reversed());
                other_way.iter().any(|other| other.stamp == opinion.stamp)
            }
            (_, Some(card)) => {
                let on_card = self.last_words(&self.question(card));
                on_card.iter().any(|word| {
                    word.stamp.reviewer == opinion.stamp.reviewer
                        && word.vote.verdict == Verdict::Reject
                        && word.vote.instead == Some(opinion.vote.pair)
                })
            }
            _ => true,
        });
        words
    }

    pub fn card(&self, pair: Pair) -> Card {
        let is_unrelated = || {
            let current = self.current(&self.question(pair));
            current.iter().any(|o| o.vote.verdict == Verdict::NotAKind)
        };
        let retires = |Opinion { vote, .. }: &Opinion| {
            vote.verdict == Verdict::Synonyms
                && vote.word.contains(&pair.source)
                && vote.head.contains(&pair.target)
                && self.wordnet.are_synonyms(vote.pair)
        };
        match self.finding(pair) {
            Some(finding) if finding.waits_for.is_some() => Card::Waiting,
            Some(finding) => Card::Judged(finding.standing),
            None if is_unrelated() || self.opinions.iter().any(retires) => Card::Retired,
            None => Card::Open,
        }
    }
}
