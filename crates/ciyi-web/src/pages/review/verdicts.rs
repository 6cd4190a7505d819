//! Verdicts from the page and from programs. Each is on the disk before it is answered.

use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::http::HeaderMap;

use axum::response::{IntoResponse, Response};
use axum::{Form, Json};
use ciyi::{Author, Decision, Proposal, Verdict};
use maud::html;
use serde::Deserialize;

use super::{Place, signed};
use crate::failure::Failure;
use crate::pages::layout::{Layout, Section, notice};
use crate::server::App;
use crate::view::Params;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Submission {
    /// A verdict, `reverse` or `undo`.
    action: String,
    reviewer: String,
    hyponym: String,
    hypernym: String,
    /// The suggestion or link in whose place this pair was picked.
    old_hyponym: Option<String>,
    old_hypernym: Option<String>,
    /// That of the suggestion.
    confidence: Option<f32>,
    note: String,
    settles: bool,
}

impl Submission {
    /// Returns the decisions that were made, or undone.
    fn carry_out(&self, app: &App) -> Result<Vec<Decision>, Failure> {
        let proposal = |verdict, hyponym: &str, hypernym: &str, confidence: Option<f32>| Proposal {
            verdict,
            hyponym: hyponym.into(),
            hypernym: hypernym.into(),
            method: if confidence.is_some() {
                "best"
            } else {
                "manual"
            }
            .into(),
            confidence,
            note: self.note.clone(),
        };
        let (a, b, old) = (
            &self.hyponym,
            &self.hypernym,
            self.old_hyponym.as_ref().zip(self.old_hypernym.as_ref()),
        );
        let proposals = match self.action.as_str() {
            "undo" => return Ok(app.explorer.workspace().log().undo(&self.reviewer)?),
            "reverse" => vec![
                proposal(Verdict::Reject, a, b, None),
                proposal(Verdict::Accept, b, a, None),
            ],
            verdict => match (verdict.parse().map_err(Failure::invalid)?, old) {
                (Verdict::Accept, Some((old_a, old_b))) => {
                    vec![
                        proposal(Verdict::Reject, old_a, old_b, self.confidence),
                        proposal(Verdict::Accept, a, b, None),
                    ]
                }
                (verdict, old) => vec![proposal(
                    verdict,
                    a,
                    b,
                    self.confidence.filter(|_| old.is_none()),
                )],
            },
        };
        Ok(app.explorer.decide(
            &Author {
                reviewer: self.reviewer.clone(),
                settles: self.settles,
            },
            &proposals,
        )?)
    }
}

pub(crate) async fn decide(
    app: App,
    headers: HeaderMap,
    Params(place): Params<Place>,
    form: Result<Form<Submission>, FormRejection>,
) -> Response {
    let layout = Layout::new(&headers, place.lang, Section::Review, &app.rights);
    let answer = move |app: &App| {
        let (Form(submission), l) = (form.map_err(Failure::invalid)?, layout.language);
        let (here, back) = (
            place.url("/review", |_| {}),
            place.picking("/review", &submission.hyponym, &submission.hypernym),
        );
        let next = match submission.carry_out(app) {
            Ok(undone) if submission.action == "undo" && undone[0].wording.is_none() => {
                place.picking("/review", &undone[0].hyponym, &undone[0].hypernym)
            }
            // Two words that are being linked by hand stay, to show the result.
            Ok(_) if place.word.is_some() => back,
            Ok(_) => here,
            Err(failure) => {
                let heading = l.t("Nothing was changed", "没有做任何改动", "沒有做任何更動");
                let body = html! { p lang="en" { (failure.error) } p.chips { a href=(back) autofocus { (l.t("Back", "返回", "返回")) } } };
                return Ok((
                    failure.status,
                    layout.page(heading, |_| here.clone(), notice(heading, body)),
                )
                    .into_response());
            }
        };
        Ok(signed(&submission.reviewer, &next))
    };
    app.answer(answer).await
}

pub(crate) async fn decide_by_api(
    app: App,
    json: Result<Json<Submission>, JsonRejection>,
) -> Response {
    app.answer(move |app| Ok(Json(json.map_err(Failure::invalid)?.carry_out(app)?)))
        .await
}
