//! Why a request was not answered.

mod sentences;

use std::sync::Arc;

use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use ciyi::{Error, Message};
use serde_json::{Value, json};

use crate::access::{Denied, Lack, Rights, Role};
use crate::language::Language;

/// Why a request was not answered. It has no `Display`: what it may say depends on who asks.
#[derive(Debug)]
pub(crate) enum Failure {
    Library(Error),
    NoSuchPage,
    WrongMethod,
    /// `reason` is the parser's, in English.
    WrongParameter {
        name: String,
        reason: String,
    },
    /// A form or JSON that cannot be read, with the parser's reason.
    WrongBody(String),
    NoWord,
    WrongAction,
    NoCard,
    AcceptWithCard,
    SentBefore,
    /// A word was to be linked to itself.
    OnlyOneSense,
    OverLimit(Limited, usize),
    NotSignedIn(Lack),
    OwnerOnly,
    /// A reviewer, whose name this is, gave another.
    OtherName(String),
    ForeignHost,
    ForeignOrigin,
    Busy,
    TooSlow,
    DownloadsBusy,
    Internal,
}

/// What a request can have too much of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limited {
    Words,
    ListChars,
    TextChars,
    Lines,
    VisitorsLines,
    VisitorsEstimates,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::TooSlow,
            error => Self::Library(error),
        }
    }
}

impl From<Denied> for Failure {
    fn from(Denied(role): Denied) -> Self {
        match role {
            Role::Visitor(lack) => Self::NotSignedIn(lack),
            _ => Self::OwnerOnly,
        }
    }
}

/// Only `guard` knows the reader, so it adds the body.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = self.status();
        let header = match status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::SERVICE_UNAVAILABLE => Some([(RETRY_AFTER, "5")]),
            _ => None,
        };
        (status, header, Extension(Arc::new(self))).into_response()
    }
}

impl Failure {
    pub fn wrong_body(reason: impl ToString) -> Self {
        Self::WrongBody(reason.to_string())
    }

    pub fn status(&self) -> StatusCode {
        match self {
            Self::Library(Error::Invalid(_))
            | Self::WrongParameter { .. }
            | Self::WrongBody(_)
            | Self::NoWord
            | Self::WrongAction
            | Self::NoCard
            | Self::AcceptWithCard
            | Self::SentBefore
            | Self::OnlyOneSense
            | Self::OverLimit(..) => StatusCode::BAD_REQUEST,
            Self::NotSignedIn(_) => StatusCode::UNAUTHORIZED,
            Self::OwnerOnly | Self::OtherName(_) | Self::ForeignHost | Self::ForeignOrigin => {
                StatusCode::FORBIDDEN
            }
            Self::Library(Error::Missing(_) | Error::UnknownWord { .. }) | Self::NoSuchPage => {
                StatusCode::NOT_FOUND
            }
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Busy | Self::TooSlow | Self::DownloadsBusy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Library(_) | Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// The API's answer.
    pub fn json(&self, rights: &Rights) -> Json<Value> {
        let error = self.sentence(rights, Language::English);
        let mut body = json!({ "error": error });
        if let Self::Library(Error::UnknownWord {
            word, suggestions, ..
        }) = self
        {
            body["word"] = json!(word);
            if !suggestions.is_empty() {
                body["suggestions"] = json!(suggestions);
            }
        }
        Json(body)
    }

    /// What the reader is told, with no full stop.
    pub fn sentence(&self, rights: &Rights, l: Language) -> String {
        match self.library_message(rights) {
            Some(message) => l.of(&message).into(),
            None => self.public_sentence(l),
        }
    }

    /// What a library said, if the reader may see it. This machine's paths are the owner's
    /// business. They are in all its own faults, and most other messages may quote one.
    fn library_message(&self, rights: &Rights) -> Option<Message> {
        let Self::Library(error) = self else {
            return None;
        };
        let message = error.message();
        let is_public = match error {
            Error::UnknownWord { .. } => true,
            Error::Invalid(_) | Error::Missing(_) => !message.english.contains(['/', '\\']),
            _ => false,
        };
        (is_public || rights.is_owner()).then_some(message)
    }
}

impl Limited {
    pub fn check(self, amount: usize, most: usize) -> Result<(), Failure> {
        match amount <= most {
            true => Ok(()),
            false => Err(Failure::OverLimit(self, most)),
        }
    }
}
