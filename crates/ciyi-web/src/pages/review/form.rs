//! The form that adds or corrects a sense.

use ciyi::{
    Hypernym, IdPair, Lexicon, Marked, Sense, SenseIndex, SensePair, TAGS, Wording, lemmas_for,
};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::inputs::token_field;
use super::place::Place;
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::pages::senses::example;
use crate::pages::trouble::refusal;
use crate::view::{View, address};

/// What a new sense is, unless a hypernym says otherwise.
const USUAL_TAG: &str = "Na";

/// All that the form holds, so that it can come back as it was sent.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fields {
    /// The id of a sense to correct.
    pub sense: String,
    /// The wording of that sense as the form first showed it, in JSON.
    pub seen: String,
    /// The word as it was asked for.
    pub word: String,
    /// The lemma that was chosen for it, if it may stand for several.
    pub lemma: String,
    pub pos: String,
    pub definition: String,
    /// One on each line.
    pub examples: String,
    /// The id of the hypernym that is chosen.
    pub hypernym: String,
    /// The hypernyms that a model offered, in JSON.
    pub offered: String,
    /// A word whose senses are offered too, or a sense's id.
    pub find: String,
    /// What `find` was when they were last listed.
    pub found: String,
    pub heading: String,
    pub reviewer: String,
    pub once: String,
    /// Whether a script sent it, and wants only the form or the new sense back.
    pub inline: bool,
}

/// A hypernym that a model offers.
#[derive(Serialize, Deserialize)]
struct Offer {
    sense: String,
    is_head: bool,
    score: f32,
}

impl Fields {
    pub fn of_sense(sense: &Sense) -> Self {
        let wording = Wording::of(sense);
        Self {
            sense: sense.id.clone(),
            seen: serde_json::to_string(&wording).unwrap_or_default(),
            word: sense.lemma.clone(),
            pos: wording.pos,
            definition: wording.definition,
            examples: wording.examples.join("\n"),
            ..Self::default()
        }
    }

    pub fn of_new_sense(lexicon: &Lexicon, word: &str, hypernyms: &[Hypernym]) -> Self {
        let offer = |hypernym: &Hypernym| Offer {
            sense: hypernym.sense.clone(),
            is_head: hypernym.source == "head",
            score: hypernym.score,
        };
        let offers: Vec<_> = hypernyms.iter().map(offer).collect();
        let chosen = hypernyms.first().filter(|best| best.is_probable());
        let chosen = chosen.and_then(|best| lexicon.sense(&best.sense));
        Self {
            word: word.into(),
            pos: chosen.map_or_else(|| USUAL_TAG.into(), |sense| sense.pos.join(",")),
            hypernym: chosen.map(|sense| sense.id.clone()).unwrap_or_default(),
            offered: serde_json::to_string(&offers).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn title(&self, l: Language) -> String {
        let word = &self.word;
        match self.sense.is_empty() {
            true => l.t(
                format!("A new sense of {word}"),
                format!("“{word}”的新义项"),
                format!("「{word}」的新義項"),
            ),
            false => format!("{word} {}", self.sense),
        }
    }

    /// `faults` say why it has come back.
    pub fn render(&self, app: &App, lexicon: &Lexicon, faults: &[Failure], l: Language) -> Markup {
        let sense = lexicon.index_of(&self.sense);
        let lemmas = lemmas_for(lexicon, &self.word);
        let carried = [
            ("sense", &self.sense),
            ("seen", &self.seen),
            ("word", &self.word),
            ("offered", &self.offered),
            ("heading", &self.heading),
        ];
        html! {
            form.card.define method="post" action=(address("/define", [("lang", l.tag())])) {
                h2 { @if self.heading.is_empty() { (self.title(l)) } @else { (self.heading) } }
                @for fault in faults { (refusal(fault, &app.rights, l)) }
                @for (name, value) in carried { input type="hidden" name=(name) value=(value); }
                (token_field())
                @if sense.is_none() && lemmas.len() > 1 {
                    fieldset lang="zh" {
                        legend { (l.t("Which word?", "是哪个词？", "是哪個詞？")) }
                        @for lemma in &lemmas {
                            label {
                                input type="radio" name="lemma" value=(lemma) required checked[*lemma == self.lemma];
                                strong { (lemma) } span { (lexicon[lexicon.senses_of(lemma)[0]].definition) }
                            }
                        }
                    }
                }
                label {
                    (l.t("Definition", "释义", "釋義"))
                    input name="definition" value=(self.definition) required[sense.is_none()] lang="zh" autocomplete="off";
                }
                label {
                    (l.t("Examples, one on each line", "例句，每行一句", "例句，每行一句"))
                    textarea name="examples" rows="4" lang="zh" { (self.examples) }
                }
                @if let Some(sense) = sense { (present_links(lexicon, sense, l)) }
                (self.picker(lexicon, l))
                .signature {
                    label { (l.t("Tags", "词类", "詞類")) input name="pos" size="6" value=(self.pos) list="tags" autocomplete="off"; }
                    (app.name_field(&self.reviewer, l))
                    button.primary { (l.t("Accept", "接受", "接受")) }
                }
                p.warning hidden {
                    (l.t("The server did not answer. Try again: a form counts once.", "服务器没有响应。请重试，同一表单只记一次。", "伺服器沒有回應。請重試，同一表單只記一次。"))
                }
            }
        }
    }

    /// What the form would suggest, for someone who cannot send it.
    pub fn render_suggestion(&self, lexicon: &Lexicon, l: Language) -> Markup {
        let view = View::default();
        html! {
            article.card.sense lang="zh" {
                h3 { (self.heading) }
                ul.examples { @for line in self.examples.lines() { li { (example(&Marked::parse(line), &view)) } } }
                dl.relations {
                    dt { (l.t("Perhaps a kind of", "可能的上位义项", "可能的上位義項")) }
                    dd { @for sense in self.offers().iter().filter_map(|offer| lexicon.sense(&offer.sense)) {
                        a href=(address("/sense", [("id", &sense.id)])) title=(sense.definition) { (sense.lemma) }
                    } }
                }
            }
        }
    }

    fn offers(&self) -> Vec<Offer> {
        serde_json::from_str(&self.offered).unwrap_or_default()
    }

    fn picker(&self, lexicon: &Lexicon, l: Language) -> Markup {
        let offers = self.offers();
        let legend = match self.sense.is_empty() {
            true => l.t("It is a kind of", "上位义项", "上位義項"),
            false => l.t("Add a hypernym", "添加上位义项", "新增上位義項"),
        };
        let remark = |offer: &Offer| {
            let source = match offer.is_head {
                true => l.t("head", "中心词", "中心詞"),
                false => l.t("neighbours", "近邻", "近鄰"),
            };
            format!("{source} {:.0}%", 100.0 * offer.score)
        };
        let search = l.t("Search by word", "按词查找", "依詞查找");
        html! {
            fieldset lang="zh" {
                legend { (legend) }
                @for offer in &offers {
                    @if let Some(sense) = lexicon.sense(&offer.sense) { (choice(sense, &self.hypernym, &remark(offer))) }
                }
                label {
                    input type="radio" name="hypernym" value="" checked[self.hypernym.is_empty()];
                    (l.t("None", "无", "無"))
                }
                input type="search" name="find" value=(self.find) placeholder=(search) aria-label=(search) autocomplete="off";
                .found { (found(lexicon, &self.find, &self.hypernym, l)) }
            }
        }
    }
}

/// The tags that a form's field completes. A page has this once.
pub(super) fn tag_list() -> Markup {
    html! { datalist #tags { @for tag in TAGS { option value=(tag) {} } } }
}

/// The senses of a word, or the one with an id, to choose a hypernym from.
pub(super) fn found(lexicon: &Lexicon, query: &str, chosen: &str, l: Language) -> Markup {
    let by_id = lexicon.index_of(query.trim()).into_iter();
    let senses: Vec<_> = by_id.chain(lexicon.lookup_senses(query)).collect();
    html! {
        input type="hidden" name="found" value=(query);
        @for &sense in &senses { (choice(&lexicon[sense], chosen, &lexicon[sense].id)) }
        @if senses.is_empty() && !query.trim().is_empty() {
            p.hint { (l.t("The wordnet does not have this word.", "词网没有收录这个词。", "詞網沒有收錄這個詞。")) }
        }
    }
}

fn choice(sense: &Sense, chosen: &str, remark: &str) -> Markup {
    html! {
        label {
            input type="radio" name="hypernym" value=(sense.id) checked[sense.id == chosen] data-pos=(sense.pos.join(","));
            strong { (sense.lemma) }
            @for tag in &sense.pos { small.tag { (tag) } }
            span { (sense.definition) }
            small { (remark) }
        }
    }
}

fn present_links(lexicon: &Lexicon, sense: SenseIndex, l: Language) -> Markup {
    let hypernyms = lexicon.stated_hypernyms(sense);
    let card = |hypernym: SenseIndex| {
        let place = Place::by_hand(&lexicon[sense].lemma, &lexicon[hypernym].lemma);
        place
            .at(&IdPair::of(lexicon, SensePair::new(sense, hypernym)))
            .url()
    };
    html! {
        @if !hypernyms.is_empty() {
            fieldset.links lang="zh" {
                legend { (l.t("It is a kind of", "上位义项", "上位義項")) }
                @for hypernym in hypernyms {
                    p {
                        strong { (lexicon[hypernym].lemma) }
                        span { (lexicon[hypernym].definition) }
                        small { (lexicon[hypernym].id) }
                        a.tool href=(card(hypernym)) target="_blank" { (l.t("Retract or move", "撤回或移动", "撤回或移動")) }
                    }
                }
            }
        }
    }
}
