//! The JSON API, which `assets/openapi.json` describes.

use axum::Json;
use axum::response::Response;
use ciyi::{Job, MAX_QUERY_CHARS};
use serde_json::json;

use crate::access::Private;
use crate::app::App;
use crate::failure::Failure;
use crate::pages::review::Place;
use crate::view::{DEFAULT_WORDS, Params, View};

/// As many as fit under the box on a phone.
const COMPLETIONS: usize = 8;

pub(crate) async fn near(app: App, Params(view): Params<View>) -> Response {
    app.answer(move |app| {
        Ok(Json(view.near(
            app,
            &*app.explorer.model(view.model.as_deref())?,
            10,
        )?))
    })
    .await
}

pub(crate) async fn map(app: App, Params(view): Params<View>) -> Response {
    let answer = move |app: &App| {
        let model = app.explorer.model(view.model.as_deref())?;
        Ok(Json(model.map(
            &view.near(app, &model, DEFAULT_WORDS)?,
            view.dimensions(),
        )?))
    };
    app.answer(answer).await
}

fn word(view: &View) -> Result<&str, Failure> {
    let word = view.query().trim();
    match word.chars().count() {
        1..=MAX_QUERY_CHARS => Ok(word),
        _ => Err(Failure::NoWord),
    }
}

pub(crate) async fn complete(app: App, Params(view): Params<View>) -> Response {
    let answer = move |app: &App| {
        let model = app.explorer.model(view.model.as_deref())?;
        let completion = |id| {
            let pinyin = model.marked_reading(id);
            json!({ "word": view.show(model.word(id)), "pinyin": pinyin })
        };
        let ids = model.complete(word(&view)?, COMPLETIONS);
        Ok(Json(ids.into_iter().map(completion).collect::<Vec<_>>()))
    };
    app.answer(answer).await
}

pub(crate) async fn senses(app: App, Params(view): Params<View>) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        Ok(Json(json!(ciyi::entries(
            app.explorer.review()?.lexicon(),
            word(&view)?
        )?)))
    };
    app.answer(answer).await
}

pub(crate) async fn concordance(app: App, Params(view): Params<View>) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Corpus)?;
        let n = view.n.unwrap_or(20);
        Ok(Json(view.concordance(app, word(&view)?, n)?))
    };
    app.answer(answer).await
}

pub(crate) async fn tag(app: App, Params(view): Params<View>) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        Ok(Json(crate::pages::tag::tagged(app, view.query())?))
    };
    app.answer(answer).await
}

/// Not for visitors, since a card has its reviewers' names and notes.
pub(crate) async fn queue(
    app: App,
    Params(place): Params<Place>,
    Params(view): Params<View>,
) -> Response {
    let answer = move |app: &App| {
        app.rights.require_reviewer()?;
        Ok(Json(app.explorer.queues()?.cards(&place.filter(), view.n)?))
    };
    app.answer(answer).await
}

/// Leaves out where a model came from, which names the owner's files.
pub(crate) async fn models(app: App) -> Response {
    let answer = |app: &App| {
        let models = app
            .explorer
            .workspace()
            .models(&Job::default())?
            .into_iter();
        let models = models
            .map(|m| json!({ "name": m.name, "unit": m.unit, "words": m.words, "dim": m.dim }));
        Ok(Json(models.collect::<Vec<_>>()))
    };
    app.answer(answer).await
}
