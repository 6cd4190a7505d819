//! New and corrected senses, from the form and from programs.

use axum::extract::rejection::{FormRejection, JsonRejection};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Form, Json};
use ciyi::{Author, Definition, Error, Lexicon, Message, Outcome, Request, Review, SenseIndex};
use maud::{Markup, html};
use serde::Deserialize;

use super::discover::Choice;
use super::form::{Fields, found, tag_list};
use super::inputs::filled;
use crate::access::Private;
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::pages::layout::{Layout, Section};
use crate::pages::lexicon;
use crate::pages::senses;
use crate::view::{Params, View, address};

fn page(
    app: &App,
    layout: Layout,
    lexicon: &Lexicon,
    fields: &Fields,
    faults: &[Failure],
) -> Markup {
    let l = layout.language;
    let form = fields.render(app, lexicon, faults, l);
    if fields.inline {
        return form;
    }
    let in_language = |other: Language| {
        let subject = [
            ("sense", &*fields.sense),
            ("word", &fields.word),
            ("lang", other.tag()),
        ];
        address("/define", subject)
    };
    layout.page(
        &fields.title(l),
        in_language,
        html! { (lexicon::name(app, l)) (form) (tag_list()) },
    )
}

/// The page of someone who has named neither a word nor a sense.
fn which_word(app: &App, layout: Layout) -> Markup {
    let l = layout.language;
    let title = l.t("Add a sense", "添加义项", "新增義項");
    let prompt = l.t("Which word?", "要添加义项的词", "要新增義項的詞");
    let form = html! {
        form.box action="/define" {
            input #q name="word" required autofocus lang="zh" autocomplete="off" placeholder=(prompt) aria-label=(prompt);
            input type="hidden" name="lang" value=(l.tag());
            button.primary { (title) }
        }
        (lexicon::name(app, l))
    };
    layout.page(
        title,
        |other| address("/define", [("lang", other.tag())]),
        form,
    )
}

pub(crate) async fn edit(
    app: App,
    headers: HeaderMap,
    Params(asked): Params<Fields>,
    Params(choice): Params<Choice>,
) -> Response {
    let layout = Layout::new(&headers, choice.lang, Section::Discover, &app.rights);
    let answer = move |app: &App| {
        app.rights.require_reviewer()?;
        if let Some(page) = lexicon::choice_page(app, layout) {
            return Ok(page);
        }
        if filled(&asked.sense).or(filled(&asked.word)).is_none() {
            return Ok(which_word(app, layout));
        }
        let review = app.explorer.review()?;
        let lexicon = review.lexicon();
        let mut fields = match filled(&asked.sense) {
            Some(id) => Fields::of_sense(&lexicon[lexicon.require_sense(&id)?]),
            None => Fields {
                examples: asked.examples,
                ..Fields::of_new_sense(lexicon, &asked.word, &[])
            },
        };
        fields.reviewer = app.reviewer(&headers);
        Ok(page(app, layout, lexicon, &fields, &[]))
    };
    app.answer(answer).await
}

/// The choices that the form's search box lists.
pub(crate) async fn hypernyms(
    app: App,
    headers: HeaderMap,
    Params(view): Params<View>,
) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Wordnet)?;
        let l = view.lang.unwrap_or_else(|| Language::of_browser(&headers));
        Ok(found(app.explorer.review()?.lexicon(), view.query(), "", l))
    };
    app.answer(answer).await
}

impl Fields {
    fn definition(&self) -> Definition {
        Definition {
            sense: filled(&self.sense),
            word: filled(&self.lemma).unwrap_or_else(|| self.word.clone()),
            pos: Some(self.pos.trim().into()),
            definition: Some(self.definition.clone()),
            examples: Some(self.examples.lines().map(String::from).collect()),
            add_examples: Vec::new(),
            hypernym: filled(&self.hypernym),
            seen: serde_json::from_str(&self.seen).ok(),
        }
    }

    /// Keeps in the form what [`Review::face_clashes`] takes as seen.
    fn face_clashes(&mut self, review: &Review, author: &Author) -> Vec<Message> {
        let mut definition = self.definition();
        let clashes = review.face_clashes(author, &mut definition);
        if let Some(seen) = &definition.seen {
            self.seen = serde_json::to_string(seen).unwrap_or_default();
        }
        clashes
    }
}

pub(crate) async fn define(
    app: App,
    headers: HeaderMap,
    Params(choice): Params<Choice>,
    form: Result<Form<Fields>, FormRejection>,
) -> Response {
    let layout = Layout::new(&headers, choice.lang, Section::Discover, &app.rights);
    let answer = move |app: &App| {
        let Form(mut fields) = form.map_err(Failure::wrong_body)?;
        // Without a script, Enter in the search box sends the whole form.
        if fields.find != fields.found && !fields.find.trim().is_empty() {
            let review = app.explorer.review()?;
            return Ok((
                StatusCode::ACCEPTED,
                page(app, layout, review.lexicon(), &fields, &[]),
            )
                .into_response());
        }
        let author = app.author(&fields.reviewer, &fields.once, false)?;
        let outcome = app
            .explorer
            .desk()?
            .act(&author, &Request::Define(fields.definition()));
        let review = app.explorer.review()?;
        let lexicon = review.lexicon();
        match outcome {
            Ok(outcome) => {
                let sense = written(lexicon, &fields, &outcome);
                Ok(app.signed(
                    &fields.reviewer,
                    saved(lexicon, sense, &fields, layout.language),
                ))
            }
            // The form comes back with all that was typed into it.
            Err(error) => {
                let mut clashes = fields.face_clashes(&review, &author);
                clashes.retain(|clash| *clash != error.message());
                let failure = Failure::from(error);
                let status = failure.status();
                let clashes = clashes
                    .into_iter()
                    .map(|clash| Error::Invalid(clash).into());
                let faults: Vec<_> = clashes.chain([failure]).collect();
                Ok((status, page(app, layout, lexicon, &fields, &faults)).into_response())
            }
        }
    };
    app.answer(answer).await
}

fn written(lexicon: &Lexicon, fields: &Fields, outcome: &Outcome) -> Option<SenseIndex> {
    let first = outcome.decisions.first();
    lexicon.index_of(first.map_or(&fields.sense, |event| &event.source().id))
}

/// Shows the sense that was written: in the form's place, or on its word's page.
fn saved(lexicon: &Lexicon, sense: Option<SenseIndex>, fields: &Fields, l: Language) -> Response {
    let view = View::default();
    let url = match sense {
        Some(sense) if fields.inline => {
            return html! { .own { (senses::card(lexicon, sense, &[], &view, true, l)) } }
                .into_response();
        }
        Some(sense) => {
            let anchor =
                serde_urlencoded::to_string([("", &lexicon[sense].id)]).unwrap_or_default();
            format!(
                "{}#sense-{}",
                view.search(&lexicon[sense].lemma),
                &anchor[1..]
            )
        }
        None => view.search(&fields.word),
    };
    Redirect::to(&url).into_response()
}

#[derive(Deserialize)]
pub(crate) struct Signed {
    #[serde(default)]
    reviewer: String,
    once: Option<String>,
    #[serde(flatten)]
    definition: Definition,
}

pub(crate) async fn define_by_api(app: App, json: Result<Json<Signed>, JsonRejection>) -> Response {
    let answer = move |app: &App| {
        let Json(signed) = json.map_err(Failure::wrong_body)?;
        let once = signed.once.unwrap_or_default();
        let author = app.author(&signed.reviewer, &once, false)?;
        let outcome = app
            .explorer
            .desk()?
            .act(&author, &Request::Define(signed.definition))?;
        Ok(Json(outcome.decisions))
    };
    app.answer(answer).await
}
