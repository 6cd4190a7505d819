//! Every address that the server answers.

use axum::Router;
use axum::handler::Handler;
use axum::http::header::ACCEPT;
use axum::http::{HeaderMap, Method, Uri};
use axum::routing::{MethodFilter, MethodRouter, get, on};

use crate::access::text;
use crate::failure::Failure;
use crate::pages::review::{self, define};
use crate::{api, assets, downloads, pages};

/// What kind of thing an address names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resource {
    Page,
    Api,
    /// A table or a picture, which both people and programs ask for.
    File,
    Asset,
}

impl Resource {
    pub fn at(uri: &Uri) -> Self {
        match uri.path() {
            "/review.csv" | "/table.csv" | "/map.svg" => Self::File,
            path if path.starts_with("/api/") => Self::Api,
            path if path.starts_with("/assets/") => Self::Asset,
            _ => Self::Page,
        }
    }

    pub fn fails_as_json(self, headers: &HeaderMap) -> bool {
        match self {
            Self::Api => true,
            Self::File => !text(headers, ACCEPT).is_some_and(|kinds| kinds.contains("text/html")),
            Self::Page | Self::Asset => false,
        }
    }
}

/// A call of the API. A router cannot be listed, and these can.
struct Operation {
    method: Method,
    path: &'static str,
    route: Box<dyn FnOnce(MethodFilter) -> MethodRouter>,
}

fn operation<T: 'static>(
    method: Method,
    path: &'static str,
    handler: impl Handler<T, ()>,
) -> Operation {
    Operation {
        method,
        path,
        route: Box::new(|filter| on(filter, handler)),
    }
}

fn operations() -> Vec<Operation> {
    vec![
        operation(Method::GET, "/api/near", api::near),
        operation(Method::GET, "/api/map", api::map),
        operation(Method::GET, "/api/complete", api::complete),
        operation(Method::GET, "/api/concordance", api::concordance),
        operation(Method::GET, "/api/tag", api::tag),
        operation(Method::GET, "/api/senses", api::senses),
        operation(Method::POST, "/api/senses", define::define_by_api),
        operation(Method::POST, "/api/decisions", review::decide_by_api),
        operation(Method::GET, "/api/queue", api::queue),
        operation(Method::GET, "/api/models", api::models),
        operation(
            Method::GET,
            "/api/models/{name}/vectors.txt",
            downloads::model,
        ),
    ]
}

pub(crate) fn routes() -> Router {
    let mut routes = Router::new()
        .route("/", get(pages::explore))
        .route("/tag", get(pages::tag::page))
        .route("/review", get(review::page).post(review::decide))
        .route(
            "/sense",
            get(review::sense_page).post(review::undo_on_sense_page),
        )
        .route("/report", get(review::report))
        .route("/discover", get(review::discover))
        .route("/define", get(define::edit).post(define::define))
        .route("/define/hypernyms", get(define::hypernyms))
        .route("/review.csv", get(review::sheet))
        .route("/table.csv", get(downloads::table))
        .route("/map.svg", get(downloads::map))
        .route("/assets/{name}", get(assets::asset))
        .route("/api/openapi.json", get(assets::openapi));
    for operation in operations() {
        let filter = operation.method.try_into().expect("GET or POST");
        routes = routes.route(operation.path, (operation.route)(filter));
    }
    routes
        .method_not_allowed_fallback(async || Failure::WrongMethod)
        .fallback(async || Failure::NoSuchPage)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    #[test]
    fn the_description_has_just_the_operations_that_are_routed() {
        let description: Value = assets::OPENAPI.parse().unwrap();
        let mut described = BTreeSet::new();
        for (path, methods) in description["paths"].as_object().unwrap() {
            for method in methods.as_object().unwrap().keys() {
                described.insert(format!("{} {path}", method.to_uppercase()));
            }
        }
        let name = |one: &Operation| format!("{} {}", one.method, one.path);
        assert_eq!(described, operations().iter().map(name).collect());
    }
}
