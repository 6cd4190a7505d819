//! A card's buttons. Each says all that it would log and change.

use ciyi::{Answer, Author, Outcome, Proposal, Request, Review, Undo, Verdict};
use maud::{Markup, Render, html};

use super::card::Card;
use super::phrases;
use crate::language::Language;
use crate::pages::trouble::explain;

/// Stands for a reviewer who has not given a name yet, and so has said nothing.
const NEWCOMER: &str = "\u{FFFC}";

/// One way to answer a card.
struct Choice {
    key: &'static str,
    label: &'static str,
    answer: Answer,
}

fn key_button(action: &str, key: &str, label: &str, lines: &[impl Render]) -> Markup {
    html! {
        button.primary[key == "a"] name="action" value=(action) data-key=(key) {
            span { kbd { (key) } (label) }
            @for line in lines { small { (line) } }
        }
    }
}

/// Undo and redo, each with the batch that it is about. A wording is undone on its sense's page.
pub(super) fn undo_buttons(review: &Review, reviewer: &str, l: Language) -> Markup {
    let describe = |verb: &str, batch| {
        let events: Vec<_> = review.batch(batch).map(|logged| &*logged.event).collect();
        [format!("{verb}{}", phrases::batch(&events, l))]
    };
    let undo = l.t("Undo", "撤销", "復原");
    html! {
        @match review.to_undo(reviewer, &Undo::LastVerdict) {
            Some(batch) => {
                input type="hidden" name="undo" value=(batch);
                input type="hidden" name="undo_by" value=(reviewer);
                (key_button("undo", "u", undo, &describe(l.t("takes back: ", "上一条：", "上一條："), batch)))
            }
            None => button disabled { span { kbd { "u" } (undo) } },
        }
        @if let Some(batch) = review.to_redo(reviewer).filter(|batch| !review.has_wording(batch)) {
            input type="hidden" name="redo" value=(batch);
            (key_button("redo", "z", l.t("Redo", "重做", "重做"), &describe("", batch)))
        }
    }
}

impl Card<'_> {
    pub fn buttons(&self, reviewer: &str) -> Markup {
        html! {
            .verdicts { @for choice in self.choices() { (self.button(&choice, reviewer)) } }
            .verdicts.moves { (self.skip_button()) (undo_buttons(self.review(), reviewer, self.l)) }
        }
    }

    pub fn skip_button(&self) -> Markup {
        html! {
            @if !self.here.is_by_hand() {
                a.button data-key="s" href=(self.here.leaving(&self.ids(self.pair)).url()) {
                    kbd { "s" } (self.l.t("Skip", "跳过", "略過"))
                }
            }
        }
    }

    fn choices(&self) -> Vec<Choice> {
        let l = self.l;
        let exists = self.review().lexicon().has_hypernym(self.shown);
        let verdict = |key, verdict, label| Choice {
            key,
            label,
            answer: Answer::Verdict(verdict),
        };
        let reject = match exists {
            true => l.t("Retract", "撤回连接", "撤回連結"),
            false => l.t("Not these senses", "不是这两个义项", "不是這兩個義項"),
        };
        let mut choices = self.acceptances(exists);
        choices.extend([
            verdict("r", Verdict::Reject, reject),
            verdict(
                "x",
                Verdict::NotAKind,
                l.t("No kind of it at all", "完全不是", "完全不是"),
            ),
            verdict("y", Verdict::Synonyms, l.t("Synonyms", "同义词", "同義詞")),
        ]);
        choices.extend(exists.then(|| Choice {
            key: "v",
            label: l.t("Reverse", "反转", "反轉"),
            answer: Answer::Reverse,
        }));
        choices
    }

    /// The ways to say yes, of which the likeliest has the key `a`.
    fn acceptances(&self, exists: bool) -> Vec<Choice> {
        let l = self.l;
        let lexicon = self.review().lexicon();
        let is_picked = !lexicon.span_same_synsets(self.pair, self.shown);
        let card_exists = lexicon.has_hypernym(self.pair);
        let choice = |answer| {
            let (key, label) = match answer {
                Answer::Instead(_) if card_exists => (
                    "m",
                    l.t("Move the link here", "把连接移到这里", "把連結移到這裡"),
                ),
                Answer::Instead(_) => ("m", l.t("This pair instead", "改选这一对", "改選這一對")),
                Answer::AsWell(_) => ("b", l.t("Both pairs", "两对都是", "兩對都是")),
                _ if exists => ("a", l.t("Keep", "保留", "保留")),
                _ if is_picked && card_exists => (
                    "a",
                    l.t("Add this link too", "再添加这条连接", "再新增這條連結"),
                ),
                _ => ("a", l.t("Yes", "是", "是")),
            };
            Choice { key, label, answer }
        };
        let answers = self
            .review()
            .acceptances(self.pair, self.shown, self.here.queue());
        let mut choices: Vec<_> = answers.into_iter().map(choice).collect();
        choices[0].key = "a";
        choices
    }

    fn button(&self, choice: &Choice, reviewer: &str) -> Markup {
        let l = self.l;
        let card = match choice.answer.picked() {
            Some(_) => self.pair,
            None => self.shown,
        };
        let author = Author {
            settles: self.here.settle == Some(true),
            ..Author::named(if reviewer.is_empty() {
                NEWCOMER
            } else {
                reviewer
            })
        };
        let request = Request::Judge(Proposal::new(self.ids(card), choice.answer.clone()));
        let preview = self.review().preview(&author, &request);
        let lines = match preview {
            Ok(outcome) => self.consequences(&outcome),
            Err(error) => vec![explain(&error.into(), self.rights, l)],
        };
        key_button(choice.answer.name(), choice.key, choice.label, &lines)
    }

    fn consequences(&self, outcome: &Outcome) -> Vec<Markup> {
        let l = self.l;
        let lines = if outcome.is_repeat {
            vec![
                l.t("you have said so", "你已这样判断", "你已這樣判斷")
                    .into(),
            ]
        } else if outcome.decisions.len() == 1 && self.shown == self.pair {
            // The label says what is logged, unless there are two pairs to tell apart.
            phrases::effects(&outcome.effects, l)
        } else {
            phrases::outcome(outcome, l)
        };
        let warnings = outcome.warnings.iter();
        let warnings = warnings.map(|warning| l.of(warning).render());
        lines.iter().map(Render::render).chain(warnings).collect()
    }
}
