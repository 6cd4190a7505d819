//! Words that the wordnet lacks, each with a form for every sense that its sentences suggest.

use axum::http::HeaderMap;
use axum::response::Response;
use ciyi::{Discovery, Error, Lexicon, lemmas_for};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::form::{Fields, tag_list};
use crate::access::Private;
use crate::app::App;
use crate::language::Language;
use crate::pages::layout::{Layout, Section, thousands};
use crate::pages::lexicon;
use crate::pages::trouble::nothing_to_show;
use crate::view::{Params, View, address};

const LISTED: usize = 120;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Choice {
    word: Option<String>,
    names: Option<bool>,
    pub lang: Option<Language>,
}

impl Choice {
    fn url(&self, change: impl FnOnce(&mut Self)) -> String {
        let mut choice = self.clone();
        change(&mut choice);
        address("/discover", choice)
    }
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
        if let Some(page) = lexicon::choice_page(app, layout) {
            return Ok(page);
        }
        let l = layout.language;
        let body = match &choice.word {
            Some(word) => forms(app, word.trim(), &app.reviewer(&headers), l),
            None => missing(app, &choice),
        };
        let content = html! { (tools(&choice, l)) (lexicon::state(app, l)) (body.unwrap_or_else(|error| nothing_to_show(&error.into(), &app.rights, l))) };
        let in_language = |other| choice.url(|choice| choice.lang = Some(other));
        Ok(layout.page(l.t("New words", "新词", "新詞"), in_language, content))
    };
    app.answer(answer).await
}

fn tools(choice: &Choice, l: Language) -> Markup {
    let tabs = [
        (None, l.t("Words", "普通词", "一般詞")),
        (Some(true), l.t("Names", "专名", "專名")),
    ];
    let tab = |names| {
        choice.url(|choice| {
            choice.word = None;
            choice.names = names;
        })
    };
    html! {
        .switches.queues {
            nav.segments {
                @for (names, label) in tabs {
                    a href=(tab(names)) aria-current=[(choice.word.is_none() && choice.names == names).then_some("true")] { (label) }
                }
            }
            span.hint { (l.t("Frequent in the corpus, and not in the wordnet", "语料中常见而词网未收", "語料中常見而詞網未收")) }
            form action="/discover" {
                input name="word" size="8" lang="zh" value=[&choice.word]
                    aria-label=(l.t("Word", "词", "詞")) placeholder=(l.t("Any word", "任意词", "任意詞"));
                button { (l.t("Show", "显示", "顯示")) }
            }
        }
    }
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
                a href=(choice.url(|choice| choice.word = Some(missing.word.clone()))) {
                    (missing.word) " " small { (thousands(missing.count)) }
                }
            }
        }
    })
}

/// What the corpus shows of a word, if there is one that has it, and sense vectors to read it by.
fn discovery(app: &App, word: &str) -> ciyi::Result<Option<Discovery>> {
    let discover = || {
        let corpus = app.explorer.corpus(None)?;
        app.explorer
            .linker()?
            .discover(&corpus, &[word.into()], &app.job)
    };
    match discover() {
        Err(Error::Missing(_) | Error::UnknownWord { .. }) => Ok(None),
        found => Ok(found?.pop().filter(|found| !found.senses.is_empty())),
    }
}

fn forms(app: &App, word: &str, reviewer: &str, l: Language) -> ciyi::Result<Markup> {
    let review = app.explorer.review()?;
    let lexicon = review.lexicon();
    let lemmas = lemmas_for(lexicon, word);
    let name = if let [only] = &lemmas[..] { only } else { word };
    let found = discovery(app, word)?;
    let forms = match &found {
        Some(found) => suggested_forms(lexicon, name, found, l),
        None => vec![Fields::of_new_sense(lexicon, name, &[])],
    };
    Ok(html! {
        header.query { h1 lang="zh" {
            a href=(View::default().search(word)) { (name) }
            @if let Some(found) = &found { small { (thousands(found.missing.count)) } }
        } }
        @if !app.rights.is_visitor() {
            @for fields in forms { (Fields { reviewer: reviewer.into(), ..fields }.render(app, lexicon, &[], l)) }
            (tag_list())
        } @else if found.is_some() {
            .senses { @for fields in forms { (fields.render_suggestion(lexicon, l)) } }
        } @else {
            p.hint { (l.t("The corpus suggests no sense of this word.", "语料中找不到这个词的义项。", "語料中找不到這個詞的義項。")) }
        }
    })
}

fn suggested_forms(lexicon: &Lexicon, word: &str, found: &Discovery, l: Language) -> Vec<Fields> {
    let form = |sense: &ciyi::CandidateSense| {
        let share = format!("{:.0}%", 100.0 * sense.share);
        let examples = sense.examples.iter();
        Fields {
            heading: l.t(
                format!("A sense in {share} of its sentences"),
                format!("见于 {share} 句子的义项"),
                format!("見於 {share} 句子的義項"),
            ),
            examples: examples
                .map(|example| lexicon.in_own_script(example) + "\n")
                .collect(),
            ..Fields::of_new_sense(lexicon, word, &sense.hypernyms)
        }
    };
    found.senses.iter().map(form).collect()
}
