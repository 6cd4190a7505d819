//! Errors as HTTP answers.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use ciyi::Error;
use serde::Serialize;

use crate::access::Rights;

/// Why a request was not answered.
#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: String,
    /// The word that a model lacks, and queries that it can answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
}

impl Failure {
    pub fn new(status: StatusCode, error: impl ToString) -> Self {
        Self {
            status,
            error: error.to_string(),
            word: None,
            suggestions: Vec::new(),
        }
    }

    pub fn invalid(error: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server could not answer; tell its owner",
        )
    }

    /// The server's own faults name its files, which are the owner's business.
    pub fn for_visitor(self, rights: &Rights) -> Self {
        if self.status == StatusCode::INTERNAL_SERVER_ERROR && !rights.is_owner {
            Self::internal()
        } else {
            self
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::Missing(_) | Error::UnknownWord { .. } => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let failure = Self::new(status, &error);
        match error {
            Error::UnknownWord {
                word, suggestions, ..
            } => Self {
                word: Some(word),
                suggestions,
                ..failure
            },
            _ => failure,
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
