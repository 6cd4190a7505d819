//! A sense's own page: what it says, and all that reviewers did to it.

use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use ciyi::{Author, Logged, Request, Review, Undo};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::inputs::{filled, token_field};
use super::phrases;
use crate::access::Private;
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::pages::layout::{Layout, Section, notice};
use crate::pages::lexicon;
use crate::pages::senses;
use crate::pages::trouble::{explain, nothing_to_show, refusal};
use crate::view::{Params, View, address};

/// A head such as 人 has thousands of entries. `relations log --sense` lists them all.
const LISTED: usize = 100;
/// Working out what undoing a wording would change takes a replay of the log.
const PREVIEWED: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Subject {
    id: String,
    /// The batch that was just undone or redone.
    done: Option<String>,
    lang: Option<Language>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Submission {
    reviewer: String,
    once: String,
    /// The batch to take back.
    undo: String,
    /// Or else the one to bring back.
    redo: String,
}

pub(crate) async fn sense_page(
    app: App,
    headers: HeaderMap,
    Params(subject): Params<Subject>,
) -> Response {
    let layout = Layout::new(&headers, subject.lang, Section::Review, &app.rights);
    app.answer(move |app| render(app, layout, &subject, &app.reviewer(&headers), None))
        .await
}

pub(crate) async fn undo_on_sense_page(
    app: App,
    headers: HeaderMap,
    Params(mut subject): Params<Subject>,
    form: Result<Form<Submission>, FormRejection>,
) -> Response {
    let layout = Layout::new(&headers, subject.lang, Section::Review, &app.rights);
    let answer = move |app: &App| {
        let Form(submission) = form.map_err(Failure::wrong_body)?;
        let author = app.author(&submission.reviewer, &submission.once, false)?;
        let name = &author.reviewer;
        let request = match (filled(&submission.undo), filled(&submission.redo)) {
            (Some(batch), _) => Request::Undo(Undo::Batch(batch)),
            (None, Some(batch)) => Request::Redo(Some(batch)),
            // Only the name was given, to be shown that reviewer's buttons.
            (None, None) => return Ok(app.signed(name, Redirect::to(&address("/sense", &subject)))),
        };
        match app.explorer.desk()?.act(&author, &request) {
            Ok(outcome) => {
                subject.done = outcome.decisions.first().map(|event| event.batch.clone());
                Ok(app.signed(name, Redirect::to(&address("/sense", &subject))))
            }
            Err(error) => {
                let failure = Failure::from(error);
                let page = render(app, layout, &subject, name, Some(&failure))?;
                Ok((failure.status(), page).into_response())
            }
        }
    };
    app.answer(answer).await
}

fn render(
    app: &App,
    layout: Layout,
    subject: &Subject,
    reviewer: &str,
    fault: Option<&Failure>,
) -> Result<Markup, Failure> {
    app.rights.require(Private::Wordnet)?;
    if let Some(page) = lexicon::choice_page(app, layout) {
        return Ok(page);
    }
    let l = layout.language;
    let may_review = !app.rights.is_visitor();
    let review = app.explorer.review()?;
    let lexicon = review.lexicon();
    let history = if may_review {
        review.history(&subject.id)
    } else {
        Vec::new()
    };
    let here = Subject {
        done: None,
        ..subject.clone()
    };
    let content = html! {
        (lexicon::name(app, l))
        @if let Some(fault) = fault { (refusal(fault, &app.rights, l)) }
        @if let Some(batch) = subject.done.as_ref().filter(|_| may_review) { (message(&review, batch, l)) }
        .own {
            @match lexicon.require_sense(&subject.id) {
                Ok(sense) => (senses::card(lexicon, sense, &[], &View::default(), may_review, l)),
                Err(error) if history.is_empty() => (nothing_to_show(&error.into(), &app.rights, l)),
                Err(_) => p.hint { (l.t("The wordnet does not have this sense now.", "词网现在没有这个义项。", "詞網現在沒有這個義項。")) },
            }
            @if may_review {
                form #history.card method="post" action=(address("/sense", &here)) {
                    // Enter in the name must not count as the first undo.
                    button hidden {}
                    h2 { (l.t("History", "历史", "歷史")) }
                    (token_field())
                    (entries(app, &review, &history, reviewer, l))
                    .signature {
                        (app.name_field(reviewer, l))
                        @if app.rights.is_owner() { button { (l.t("Use this name", "使用这个名字", "使用這個名字")) } }
                    }
                }
            }
        }
    };
    let lemma = lexicon.sense(&subject.id).map_or("", |sense| &sense.lemma);
    let in_language = |other| {
        let lang = Some(other);
        address(
            "/sense",
            Subject {
                lang,
                ..here.clone()
            },
        )
    };
    Ok(layout.page(&format!("{lemma} {}", subject.id), in_language, content))
}

fn message(review: &Review, batch: &str, l: Language) -> Markup {
    let logged: Vec<_> = review.batch(batch).collect();
    let events: Vec<_> = logged.iter().map(|logged| &*logged.event).collect();
    let heading = match logged.first() {
        Some(first) if first.is_undone => l.t("Taken back", "已撤销", "已復原"),
        Some(_) => l.t("Brought back", "已重做", "已重做"),
        None => return Markup::default(),
    };
    notice(
        heading,
        html! { p { (events[0].reviewer) " " (phrases::batch(&events, l)) } },
    )
}

/// Newest first. A reviewer's own batches can be undone and redone.
fn entries(app: &App, review: &Review, history: &[&Logged], reviewer: &str, l: Language) -> Markup {
    let mut offered = Vec::new();
    let mut entry = |logged: &Logged| {
        let event = &logged.event;
        let is_offered = event.reviewer == reviewer.trim()
            && !event.is_about_a_batch()
            && !offered.contains(&event.batch);
        offered.extend(is_offered.then(|| event.batch.clone()));
        let time: String = event.time.chars().take(16).collect();
        html! {
            li.undone[logged.is_undone && !event.is_about_a_batch()] {
                time datetime=(event.time) { (time.replace('T', " ")) " UTC" }
                span { strong { (event.reviewer) } " " (phrases::event(event, l)) " " small { (event.note) } }
                @if is_offered { (button(app, review, logged, offered.len() <= PREVIEWED, l)) }
            }
        }
    };
    html! {
        @if history.is_empty() {
            p.hint { (l.t("It is as it was imported.", "自导入以来没有改动。", "自匯入以來沒有更動。")) }
        }
        ul { @for logged in history.iter().rev().take(LISTED) { (entry(logged)) } }
        @if history.len() > LISTED {
            p.hint { (l.t("For the earlier ones: ", "更早的记录：", "更早的紀錄：")) (lexicon::command(app, "ciyi relations log --sense ID")) }
        }
    }
}

fn button(app: &App, review: &Review, logged: &Logged, has_preview: bool, l: Language) -> Markup {
    let batch = &logged.event.batch;
    let (name, label, request) = match logged.is_undone {
        true => (
            "redo",
            l.t("Redo", "重做", "重做"),
            Request::Redo(Some(batch.clone())),
        ),
        false => (
            "undo",
            l.t("Undo", "撤销", "復原"),
            Request::Undo(Undo::Batch(batch.clone())),
        ),
    };
    let preview = || review.preview(&Author::named(&logged.event.reviewer), &request);
    let lines = match (has_preview || !logged.event.is_wording()).then(preview) {
        Some(Ok(outcome)) => {
            let events: Vec<_> = outcome.decisions.iter().collect();
            let verb = l.t("the whole of: ", "整批：", "整批：");
            let others =
                (events.len() > 1).then(|| format!("{verb}{}", phrases::batch(&events, l)));
            others
                .into_iter()
                .chain(phrases::effects(&outcome.effects, l))
                .map(|line| html! { (line) })
                .collect()
        }
        Some(Err(error)) => vec![explain(&error.into(), &app.rights, l)],
        None => Vec::new(),
    };
    html! { button name=(name) value=(batch) { span { (label) } @for line in lines { small { (line) } } } }
}
