//! One link, with what it takes to judge it.

use ciyi::{Event, IdPair, Queues, Reason, Review, Sense, SensePair, SenseRef, WordClass};
use maud::{Markup, html};

use super::phrases;
use super::place::Place;
use crate::access::Rights;
use crate::language::Language;
use crate::pages::senses::example;
use crate::view::{View, address};

pub(super) struct Card<'a> {
    pub queues: &'a Queues<'a>,
    /// The pair that the card asks about.
    pub pair: SensePair,
    /// That, or the one that was picked on it.
    pub shown: SensePair,
    pub here: &'a Place,
    /// The name of someone who may review, which is empty until they give it.
    pub reviewer: Option<&'a str>,
    pub rights: &'a Rights,
    pub l: Language,
}

impl Card<'_> {
    pub fn review(&self) -> &Review {
        self.queues.review()
    }

    pub fn ids(&self, pair: SensePair) -> IdPair {
        IdPair::of(self.review().lexicon(), pair)
    }

    pub fn confidence(&self, pair: SensePair) -> Option<f32> {
        self.queues.suggestion(pair)?.confidence
    }

    pub fn render(&self) -> Markup {
        let l = self.l;
        let lexicon = self.review().lexicon();
        let coverage = phrases::coverage(&self.review().span(self.shown), l);
        html! {
            header.query {
                h1 { (self.question()) }
                @if lexicon.has_hypernym(self.shown) {
                    span.tag { (l.t("in the wordnet", "词网中已有", "詞網中已有")) }
                } @else if let Some(link) = self.queues.suggestion(self.shown) {
                    p.pair {
                        strong { (format!("{:.0}%", 100.0 * link.confidence.unwrap_or(0.0))) }
                        " · " (reason(&link.reason, l)) " " span.tag { (link.structure.structure) }
                    }
                }
            }
            .two { (sense(&lexicon[self.shown.source])) (sense(&lexicon[self.shown.target])) }
            @if let Some(coverage) = coverage { p.hint.coverage { (coverage) } }
            @if let Some(reviewer) = self.reviewer {
                (self.opinions())
                (self.fields())
                (self.buttons(reviewer))
            } @else {
                .verdicts.moves { (self.skip_button()) }
            }
        }
    }

    fn question(&self) -> String {
        let lexicon = self.review().lexicon();
        let word = &lexicon[self.shown.source].lemma;
        let head = &lexicon[self.shown.target].lemma;
        match lexicon[self.shown.target].class() {
            WordClass::Verb => self.l.t(
                format!("Is {word} a way to {head}?"),
                format!("“{word}”是“{head}”的一种方式吗？"),
                format!("「{word}」是「{head}」的一種方式嗎？"),
            ),
            _ => self.l.t(
                format!("Is {word} a kind of {head}?"),
                format!("“{word}”是一种“{head}”吗？"),
                format!("「{word}」是一種「{head}」嗎？"),
            ),
        }
    }

    /// What was on the screen, so that the verdict is about just that.
    fn fields(&self) -> Markup {
        let shown = self.ids(self.shown);
        let card = self.ids(self.pair);
        let seen = serde_json::to_string(&self.review().seen(self.shown)).unwrap_or_default();
        html! {
            input type="hidden" name="hyponym" value=(shown.source);
            input type="hidden" name="hypernym" value=(shown.target);
            input type="hidden" name="old_hyponym" value=(card.source);
            input type="hidden" name="old_hypernym" value=(card.target);
            input type="hidden" name="seen" value=(seen);
            @if let Some(confidence) = self.confidence(self.shown) {
                input type="hidden" name="confidence" value=(confidence);
            }
            @if let Some(confidence) = self.confidence(self.pair) {
                input type="hidden" name="old_confidence" value=(confidence);
            }
        }
    }

    /// What has been said of the card and of the pair that is picked, and the way to settle it.
    fn opinions(&self) -> Markup {
        let l = self.l;
        let review = self.review();
        let verdicts = review.verdicts_on_card(self.pair, self.shown);
        let cycle = review
            .judgement(self.shown)
            .and_then(|j| review.held_cycle(j));
        let name = |&sense| SenseRef::new(review.lexicon(), sense).to_string();
        let cycle = cycle.map(|cycle| cycle.iter().map(name).collect::<Vec<_>>().join(" → "));
        let has_others = verdicts.iter().any(|v| Some(&*v.reviewer) != self.reviewer);
        let settles = self.here.settle == Some(true);
        let mut toggled = self.here.clone();
        toggled.settle = (!settles).then_some(true);
        toggled.done = None;
        html! {
            @if !verdicts.is_empty() {
                ul.opinions {
                    @for verdict in verdicts { li { (self.opinion(verdict)) } }
                    @if let Some(cycle) = cycle {
                        li { (l.t("Held back, as it would close a cycle: ", "暂缓，因为会形成循环：", "暫緩，因為會形成循環：")) (cycle) }
                    }
                    @if has_others && self.rights.is_owner() {
                        li { label {
                            input type="checkbox" name="settles" value="true" checked[settles] data-key="t" data-href=(toggled.url());
                            " " kbd { "t" } (l.t("My verdict settles this", "以我的判断为准", "以我的判斷為準"))
                        } }
                    }
                }
            }
        }
    }

    fn opinion(&self, verdict: &Event) -> Markup {
        let lexicon = self.review().lexicon();
        let ruling = verdict.ruling();
        let instead = ruling.and_then(|ruling| ruling.instead.as_ref());
        let other = instead.and_then(|link| Some((link, link.find(lexicon)?)));
        let relation = match ruling.map(|ruling| ruling.verdict) {
            Some(ciyi::Verdict::Accept) => self.l.t(", in place of ", "，以代替 ", "，以代替 "),
            _ => self.l.t(", and chooses ", "，改选 ", "，改選 "),
        };
        html! {
            strong { (verdict.reviewer) } " " (phrases::event(verdict, self.l))
            @if let Some((link, pair)) = other {
                (relation) a href=(self.here.picking(&self.ids(pair)).url()) { (link) }
            }
            " " small { (verdict.note) }
        }
    }
}

fn sense(sense: &Sense) -> Markup {
    let view = View::default();
    html! {
        article.sense lang="zh" {
            h3 {
                a href=(view.search(&sense.lemma)) { (sense.lemma) }
                @for tag in &sense.pos { span.tag { (tag) } }
                a.id href=(address("/sense", [("id", &sense.id)])) { (sense.id) }
            }
            p.definition { (sense.definition) }
            ul.examples { @for sentence in sense.examples.iter().take(2) { li { (example(&sentence.sentence, &view)) } } }
        }
    }
}

fn reason(reason: &Reason, l: Language) -> String {
    let (simplified, traditional) = match reason {
        Reason::DefinedAsHead => ("释义用到中心词".into(), "釋義用到中心詞".into()),
        Reason::DefinedAsSynonym(word) => (
            format!("释义用到同义词“{word}”"),
            format!("釋義用到同義詞「{word}」"),
        ),
        Reason::LikeHyponym(word) => (
            format!("与已有的下位词“{word}”相似"),
            format!("與已有的下位詞「{word}」相似"),
        ),
        Reason::SharedDefinition => ("释义相近".into(), "釋義相近".into()),
        Reason::SimilarUse => ("语境相近".into(), "語境相近".into()),
    };
    l.t(reason.to_string(), simplified, traditional)
}
