//! Verdicts from the page and from programs. Each is on the disk before it is answered.

use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Form, Json};
use ciyi::{Answer, IdPair, Outcome, Proposal, Request, Undo};
use serde::Deserialize;

use super::inputs::filled;
use super::place::Place;
use super::queue::{Draft, render};
use crate::app::App;
use crate::failure::Failure;
use crate::pages::layout::{Layout, Section};
use crate::view::Params;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Submission {
    /// A verdict, `reverse`, `move`, `both`, `undo` or `redo`.
    action: String,
    reviewer: String,
    hyponym: String,
    hypernym: String,
    /// The confidence with which that pair was suggested.
    confidence: Option<f32>,
    /// The card on which it was picked.
    old_hyponym: String,
    old_hypernym: String,
    old_confidence: Option<f32>,
    note: String,
    settles: bool,
    /// Any text that is unique to this submission, so that it counts once.
    once: String,
    /// From a page: what it showed, in JSON.
    seen: String,
    /// The batch to take back.
    undo: String,
    /// From a page: whose it is. The name on the page may have been changed since.
    undo_by: String,
    /// The batch to bring back.
    redo: String,
    /// From a program: only say what would happen.
    dry_run: bool,
}

impl Submission {
    fn pair(&self) -> IdPair {
        IdPair::new(&self.hyponym, &self.hypernym)
    }

    fn card(&self) -> IdPair {
        IdPair::new(&self.old_hyponym, &self.old_hypernym)
    }

    /// `undo` is what that means when it names no batch.
    fn request(&self, app: &App, undo: Undo) -> Result<Request, Failure> {
        let answer = match self.action.as_str() {
            "undo" => {
                let is_theirs =
                    self.undo_by.is_empty() || self.undo_by == app.name_for(&self.reviewer);
                let batch = filled(&self.undo).filter(|_| is_theirs);
                return Ok(Request::Undo(batch.map_or(undo, Undo::Batch)));
            }
            "redo" => return Ok(Request::Redo(filled(&self.redo))),
            name => Answer::named(name, self.pair()).ok_or(Failure::WrongAction)?,
        };
        let (card, confidence) = match answer.picked() {
            Some(_) if self.old_hyponym.is_empty() => return Err(Failure::NoCard),
            Some(_) => (self.card(), self.old_confidence),
            None => (self.pair(), self.confidence),
        };
        let seen = filled(&self.seen).map(|seen| serde_json::from_str(&seen));
        Ok(Request::Judge(Proposal {
            card,
            answer,
            confidence,
            note: self.note.clone(),
            seen: seen.transpose().map_err(Failure::wrong_body)?,
        }))
    }

    fn carry_out(&self, app: &App, request: &Request) -> Result<Outcome, Failure> {
        let author = app.author(&self.reviewer, &self.once, self.settles)?;
        let desk = app.explorer.desk()?;
        Ok(desk.act_or_preview(&author, request, self.dry_run)?)
    }

    /// A page must not seem to have logged a verdict that no longer counts.
    fn carry_out_from_page(&self, app: &App, request: &Request) -> Result<Outcome, Failure> {
        let outcome = self.carry_out(app, request)?;
        match app.explorer.desk()?.is_outdated(request, &outcome)? {
            true => Err(Failure::SentBefore),
            false => Ok(outcome),
        }
    }

    /// Where the reviewer goes once this is done.
    fn next(&self, place: &Place, request: &Request, outcome: &Outcome) -> Place {
        let first = outcome.decisions.first();
        let link = first.and_then(|event| event.link());
        let judged = link.map(|link| IdPair::new(&link.source.id, &link.target.id));
        let card = if self.old_hyponym.is_empty() {
            self.pair()
        } else {
            self.card()
        };
        let leaves_card_open =
            |answer: &Answer| card != self.pair() && answer.leaves_other_pairs_open();
        let mut next = match (request, judged) {
            // Two words that are being linked by hand stay, to show the result.
            (Request::Judge(proposal), _) if place.is_by_hand() => match proposal.answer {
                Answer::Reverse => place.at(&IdPair::new(&self.hypernym, &self.hyponym)),
                _ => place.at(&self.pair()),
            },
            (Request::Judge(proposal), _) if leaves_card_open(&proposal.answer) => place.at(&card),
            (Request::Judge(_), _) => place.leaving(&card),
            (Request::Redo(_), Some(judged)) if !place.is_by_hand() => place.leaving(&judged),
            (_, Some(judged)) => place.at(&judged),
            (_, None) => place.start(),
        };
        next.done = first.map(|event| event.batch.clone());
        next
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
        let Form(submission) = form.map_err(Failure::wrong_body)?;
        let request = submission.request(app, Undo::LastVerdict)?;
        match submission.carry_out_from_page(app, &request) {
            Ok(outcome) => {
                let next = submission.next(&place, &request, &outcome);
                Ok(app.signed(&submission.reviewer, Redirect::to(&next.url())))
            }
            // The card comes back with all that was typed on it.
            Err(failure) => {
                let status = failure.status();
                let draft = Draft {
                    reviewer: app.name_for(&submission.reviewer),
                    note: submission.note,
                    refusal: Some(failure),
                };
                Ok((status, render(app, layout, &place, &draft)?).into_response())
            }
        }
    };
    app.answer(answer).await
}

pub(crate) async fn decide_by_api(
    app: App,
    json: Result<Json<Submission>, JsonRejection>,
) -> Response {
    let answer = move |app: &App| {
        let Json(submission) = json.map_err(Failure::wrong_body)?;
        if submission.action == "accept" && !submission.old_hyponym.is_empty() {
            return Err(Failure::AcceptWithCard);
        }
        let outcome = submission.carry_out(app, &submission.request(app, Undo::Last)?)?;
        Ok(match submission.dry_run {
            true => Json(outcome).into_response(),
            false => Json(outcome.decisions).into_response(),
        })
    };
    app.answer(answer).await
}
