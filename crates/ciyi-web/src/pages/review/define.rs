//! Words that the wordnet lacks, and the form that adds or corrects a sense.

use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::{Form, Json};
use ciyi::{Author, Definition, Hypernym, Job, Lexicon};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::{reviewer, signed, trouble};
use crate::access::Private;
use crate::failure::Failure;
use crate::language::Language;
use crate::pages::layout::{Layout, Section, notice};
use crate::pages::thousands;
use crate::server::App;
use crate::view::{Params, View};

const LISTED: usize = 120;

/// What the form holds, which its address may fill in.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fields {
    /// The id of a sense to correct.
    sense: String,
    word: String,
    pos: String,
    definition: String,
    /// One on each line.
    examples: String,
    hypernym: String,
    /// A hypernym's id that was typed, in place of one that was offered.
    other: String,
    reviewer: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Choice {
    word: Option<String>,
    names: Option<bool>,
    lang: Option<Language>,
}

fn address(path: &str, params: impl Serialize) -> String {
    format!(
        "{path}?{}",
        serde_urlencoded::to_string(params).unwrap_or_default()
    )
}

pub(crate) async fn discover(
    app: App,
    headers: HeaderMap,
    Params(choice): Params<Choice>,
) -> Response {
    let layout = Layout::new(&headers, choice.lang, Section::Discover, &app.rights);
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        app.rights.require(Private::Corpus)?;
        let l = layout.language;
        let tab = |names| {
            address(
                "/discover",
                Choice {
                    word: None,
                    names,
                    ..choice.clone()
                },
            )
        };
        let body = match &choice.word {
            Some(word) => candidates(app, word, reviewer(app, &headers), l),
            None => missing(app, &choice),
        };
        let content = html! {
            .switches.queues {
                nav.segments {
                    @for (names, label) in [(None, l.t("Words", "普通词", "一般詞")), (Some(true), l.t("Names", "专名", "專名"))] {
                        a href=(tab(names)) aria-current=[(choice.word.is_none() && choice.names == names).then_some("true")] { (label) }
                    }
                }
                span.hint { (l.t("Frequent in the corpus, and not in the wordnet", "语料中常见而词网未收", "語料中常見而詞網未收")) }
                form action="/discover" {
                    input name="word" size="8" lang="zh" value=[&choice.word] aria-label=(l.t("Word", "词", "詞")) placeholder=(l.t("Any word", "任意词", "任意詞"));
                    button { (l.t("Show", "显示", "顯示")) }
                }
            }
            (body.unwrap_or_else(|error| trouble(app, error, l)))
        };
        Ok(layout.page(
            l.t("New words", "新词", "新詞"),
            |other| {
                address(
                    "/discover",
                    Choice {
                        lang: Some(other),
                        ..choice.clone()
                    },
                )
            },
            content,
        ))
    };
    app.answer(answer).await
}

fn missing(app: &App, choice: &Choice) -> ciyi::Result<Markup> {
    let words = ciyi::missing_words(
        &*app.explorer.corpus(None)?,
        app.explorer.review()?.lexicon(),
        choice.names == Some(true),
        LISTED,
    );
    Ok(html! {
        p #missing.chips.switches lang="zh" {
            @for missing in words {
                a href=(address("/discover", Choice { word: Some(missing.word.clone()), ..choice.clone() })) { (missing.word) " " small { (thousands(missing.count)) } }
            }
        }
    })
}

fn candidates(app: &App, word: &str, reviewer: String, l: Language) -> ciyi::Result<Markup> {
    let linker = app.explorer.linker()?;
    let found = linker
        .discover(
            &*app.explorer.corpus(None)?,
            &[word.into()],
            &Job::default(),
        )?
        .remove(0);
    Ok(html! {
        header.query { h1 lang="zh" { a href=(View::default().search(word)) { (found.lemma) } small { (thousands(found.missing.count)) } } }
        @for sense in &found.senses {
            @let examples = sense.examples.iter().map(|example| linker.lexicon().in_own_script(example) + "\n").collect();
            @let hypernym = sense.hypernyms.first().map(|best| best.sense.clone()).unwrap_or_default();
            @let share = format!("{:.0}%", 100.0 * sense.share);
            @let heading = l.t(format!("A sense in {share} of its sentences"), format!("见于 {share} 句子的义项"), format!("見於 {share} 句子的義項"));
            (form(&heading, &Fields { word: found.lemma.clone(), examples, hypernym, reviewer: reviewer.clone(), ..Fields::default() }, &sense.hypernyms, linker.lexicon(), l))
        }
    })
}

fn form(
    heading: &str,
    fields: &Fields,
    offered: &[Hypernym],
    lexicon: &Lexicon,
    l: Language,
) -> Markup {
    let typed = if offered.is_empty() && fields.other.is_empty() {
        &fields.hypernym
    } else {
        &fields.other
    };
    html! {
        form.card.define method="post" action="/define" {
            h2 { (heading) }
            input type="hidden" name="sense" value=(fields.sense);
            input type="hidden" name="word" value=(fields.word);
            label { (l.t("Definition", "释义", "釋義")) input name="definition" value=(fields.definition) required lang="zh" autocomplete="off"; }
            label { (l.t("Examples, one on each line", "例句，每行一句", "例句，每行一句")) textarea name="examples" rows="4" lang="zh" { (fields.examples) } }
            @if !offered.is_empty() {
                fieldset lang="zh" {
                    legend { (l.t("It is a kind of", "上位义项", "上位義項")) }
                    @for hypernym in offered {
                        label {
                            input type="radio" name="hypernym" value=(hypernym.sense) checked[hypernym.sense == fields.hypernym];
                            strong { (hypernym.lemma) } span { (lexicon.sense(&hypernym.sense).map_or("", |sense| &sense.definition)) }
                            small { (if hypernym.source == "head" { l.t("head", "中心词", "中心詞") } else { l.t("neighbours", "近邻", "近鄰") }) (format!(" {:.0}%", 100.0 * hypernym.score)) }
                        }
                    }
                    label { input type="radio" name="hypernym" value=""; (l.t("None of these", "都不是", "都不是")) }
                }
            }
            .signature {
                label { (l.t("Hypernym's id", "上位义项编号", "上位義項編號")) input name="other" size="10" value=(typed); }
                label { (l.t("Tags", "词类", "詞類")) input name="pos" size="5" value=(fields.pos) placeholder="Na"; }
                label { (l.t("Reviewer", "审核人", "審核人")) input name="reviewer" size="10" value=(fields.reviewer) required maxlength="60"; }
                button.primary { (l.t("Accept", "接受", "接受")) }
            }
        }
    }
}

fn form_page(
    app: &App,
    layout: Layout,
    fields: &Fields,
    fault: Option<&str>,
) -> Result<Markup, Failure> {
    let (l, word) = (layout.language, &fields.word);
    let heading = match fields.sense.is_empty() {
        true => l.t(
            format!("A new sense of {word}"),
            format!("“{word}”的新义项"),
            format!("「{word}」的新義項"),
        ),
        false => format!("{word} {}", fields.sense),
    };
    let content = html! {
        @if let Some(fault) = fault { (notice(l.t("Nothing was changed", "没有做任何改动", "沒有做任何更動"), html! { p lang="en" { (fault) } })) }
        (form(&heading, fields, &[], app.explorer.review()?.lexicon(), l))
    };
    Ok(layout.page(
        &heading,
        |other| format!("{}&lang={}", address("/define", fields), other.tag()),
        content,
    ))
}

pub(crate) async fn edit(
    app: App,
    headers: HeaderMap,
    Params(mut fields): Params<Fields>,
    Params(choice): Params<Choice>,
) -> Response {
    let layout = Layout::new(&headers, choice.lang, Section::Discover, &app.rights);
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        if let Some(sense) = app.explorer.review()?.lexicon().sense(&fields.sense) {
            (fields.word, fields.pos, fields.definition) = (
                sense.lemma.clone(),
                sense.pos.join(","),
                sense.definition.clone(),
            );
            fields.examples = sense
                .examples
                .iter()
                .map(|example| format!("{}\n", example.sentence))
                .collect();
        }
        fields.reviewer = reviewer(app, &headers);
        form_page(app, layout, &fields, None)
    };
    app.answer(answer).await
}

pub(crate) async fn define(
    app: App,
    headers: HeaderMap,
    form: Result<Form<Fields>, FormRejection>,
) -> Response {
    let layout = Layout::new(&headers, None, Section::Discover, &app.rights);
    let answer = move |app: &App| {
        let Form(fields) = form.map_err(Failure::invalid)?;
        let filled = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let definition = Definition {
            sense: filled(&fields.sense),
            word: fields.word.clone(),
            pos: filled(&fields.pos),
            definition: Some(fields.definition.clone()),
            examples: Some(fields.examples.lines().map(String::from).collect()),
            hypernym: filled(&fields.other).or(filled(&fields.hypernym)),
        };
        Ok(
            match app.explorer.define(
                &Author {
                    reviewer: fields.reviewer.clone(),
                    settles: false,
                },
                &definition,
            ) {
                Ok(made) => {
                    let anchor =
                        serde_urlencoded::to_string([("", &made[0].hyponym)]).unwrap_or_default();
                    signed(
                        &fields.reviewer,
                        &format!(
                            "{}#sense-{}",
                            View::default().search(&made[0].word),
                            &anchor[1..]
                        ),
                    )
                }
                // The form comes back with all that was typed into it.
                Err(error) => {
                    let failure = Failure::from(error);
                    (
                        failure.status,
                        form_page(app, layout, &fields, Some(&failure.error))?,
                    )
                        .into_response()
                }
            },
        )
    };
    app.answer(answer).await
}

#[derive(Deserialize)]
pub(crate) struct Signed {
    reviewer: String,
    #[serde(flatten)]
    definition: Definition,
}

pub(crate) async fn define_by_api(app: App, json: Result<Json<Signed>, JsonRejection>) -> Response {
    let answer = move |app: &App| {
        let Json(Signed {
            reviewer,
            definition,
        }) = json.map_err(Failure::invalid)?;
        Ok(Json(app.explorer.define(
            &Author {
                reviewer,
                settles: false,
            },
            &definition,
        )?))
    };
    app.answer(answer).await
}
