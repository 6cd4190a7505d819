//! The table, the map and whole models as files.

use axum::body::Body;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use ciyi::{Error, ExportFormat, Stage, spreadsheet};
use serde::Deserialize;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use crate::access::Private;
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;
use crate::pages::Answer;
use crate::view::{Params, View};
use crate::visitors;

/// A model is sent in pieces that even a slow line takes well within a connection's patience.
const PIECE_BYTES: usize = 64 << 10;

/// A file to save. Its name is ours, so no user's text reaches the header.
pub(crate) fn attachment<B: IntoResponse>(
    name: &'static str,
    kind: &'static str,
    body: B,
) -> impl IntoResponse {
    (
        [
            (CONTENT_TYPE, kind.into()),
            (
                CONTENT_DISPOSITION,
                format!("attachment; filename=\"{name}\""),
            ),
        ],
        body,
    )
}

pub(crate) async fn table(app: App, Params(view): Params<View>) -> Response {
    let answer = move |app: &App| {
        let answer = Answer::new(app, &view, view.model.as_deref())?;
        let header = ["closeness", "word", "reading", "count", "cosine", "cluster"]
            .map(String::from)
            .into();
        let rows = answer.near.neighbours.iter().map(|neighbour| {
            let blank_or = |number: Option<u64>| number.map(|n| n.to_string()).unwrap_or_default();
            vec![
                format!("{:.3}", neighbour.closeness),
                view.show(&neighbour.word),
                answer.gloss(neighbour.id),
                blank_or(neighbour.count),
                format!("{:.4}", neighbour.cosine),
                blank_or(
                    answer
                        .cluster(neighbour.id)
                        .map(|cluster| cluster as u64 + 1),
                ),
            ]
        });
        let csv = spreadsheet(std::iter::once(header).chain(rows));
        Ok(attachment("ciyi-words.csv", "text/csv; charset=utf-8", csv))
    };
    app.answer(answer).await
}

#[derive(Deserialize)]
pub(crate) struct Picture {
    width: Option<u16>,
    height: Option<u16>,
    /// The model to draw, on a page of two.
    side: Option<String>,
    /// For a page, where words are links, and not for saving.
    #[serde(default)]
    inline: bool,
}

pub(crate) async fn map(
    app: App,
    headers: HeaderMap,
    Params(view): Params<View>,
    Params(picture): Params<Picture>,
) -> Response {
    let answer = move |app: &App| {
        let language = view.lang.unwrap_or_else(|| Language::of_browser(&headers));
        let size = [picture.width.unwrap_or(900), picture.height.unwrap_or(680)]
            .map(|side| side.clamp(200, 4000));
        let name = picture.side.as_deref().or(view.model.as_deref());
        let svg =
            Answer::new(app, &view, name)?.draw(size.map(f32::from), language, picture.inline);
        Ok(attachment(
            "ciyi-map.svg",
            "image/svg+xml; charset=utf-8",
            svg.0,
        ))
    };
    app.answer(answer).await
}

pub(crate) async fn model(app: App, name: Result<Path<String>, PathRejection>) -> Response {
    let answer = move |app: &App| {
        app.rights.require(Private::Downloads)?;
        let Path(name) = name.map_err(|error| Failure::WrongParameter {
            name: "name".into(),
            reason: error.to_string(),
        })?;
        let model = app.explorer.model(Some(&name))?;
        let turn = app.shared.downloads.take(&app.rights.role)?;
        let (sender, receiver) = mpsc::channel(2);
        let request = app.clone();
        let export = move || {
            let send = |bytes: &[u8]| {
                for piece in bytes.chunks(PIECE_BYTES) {
                    let sent = sender.blocking_send(Ok(piece.to_vec()));
                    sent.map_err(|_| Error::Cancelled)?;
                    request.wait_for_client();
                }
                Ok(())
            };
            // An error breaks the connection, so that half a model cannot pass for a whole one.
            if let Err(error) = model.export(ExportFormat::Text, &Stage::default(), send) {
                let _ = sender.blocking_send(Err(error));
            }
            drop(turn);
        };
        if app.rights.is_visitor() {
            visitors::spawn(export)?;
        } else {
            std::thread::spawn(export);
        }
        let body = Body::from_stream(ReceiverStream::new(receiver));
        Ok(attachment(
            "ciyi-vectors.txt",
            "text/plain; charset=utf-8",
            body,
        ))
    };
    app.answer(answer).await
}
