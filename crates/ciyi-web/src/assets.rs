//! The files that are built into the binary.

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::failure::Failure;

pub(crate) const OPENAPI: &str = include_str!("../assets/openapi.json");

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../assets/", $name)))),*] };
}

pub(crate) async fn asset(name: Result<Path<String>, PathRejection>) -> impl IntoResponse {
    let Path(name) = name.map_err(|_| Failure::NoSuchPage)?;
    let files = assets!(
        "style.css",
        "icon.svg",
        "main.js",
        "complete.js",
        "map.js",
        "review.js",
        "define.js"
    );
    let (_, body) = files
        .into_iter()
        .find(|file| file.0 == name)
        .ok_or(Failure::NoSuchPage)?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok::<_, Failure>(([(CONTENT_TYPE, kind)], body))
}

pub(crate) async fn openapi() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], OPENAPI)
}
