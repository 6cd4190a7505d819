//! Who may ask, and what they may see.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use ciyi::Error;
use constant_time_eq::constant_time_eq;

use crate::failure::Failure;
use crate::view::address;

const COOKIE: &str = "ciyi-token";

/// Something that needs the token, unless the owner makes it public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Private {
    /// The wordnet's contents, which may not be ours to republish.
    Wordnet,
    /// Sentences of the corpus.
    Corpus,
    /// Whole models.
    Downloads,
}

impl FromStr for Private {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "wordnet" => Ok(Self::Wordnet),
            "corpus" => Ok(Self::Corpus),
            "downloads" => Ok(Self::Downloads),
            _ => Err("use wordnet, corpus or downloads"),
        }
    }
}

/// What one request may have. The default is a stranger's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rights {
    pub is_owner: bool,
    public: Vec<Private>,
}

impl Rights {
    pub fn allow(&self, thing: Private) -> bool {
        self.is_owner || self.public.contains(&thing)
    }

    pub fn require_owner(&self) -> Result<(), Failure> {
        self.is_owner.then_some(()).ok_or_else(needs_token)
    }

    pub fn require(&self, thing: Private) -> Result<(), Failure> {
        self.allow(thing).then_some(()).ok_or_else(needs_token)
    }
}

fn needs_token() -> Failure {
    Failure::new(
        StatusCode::UNAUTHORIZED,
        "this needs the server's token; ask its owner for the link",
    )
}

/// A server's rules.
pub(crate) struct Gate {
    /// Without one, everyone who can reach the server is its owner.
    token: Option<String>,
    public: Vec<Private>,
}

impl Gate {
    pub fn new(address: IpAddr, token: Option<String>, public: Vec<Private>) -> ciyi::Result<Self> {
        let is_sound = |token: &str| {
            token.len() >= 12
                && token
                    .bytes()
                    .all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
        };
        let token = match token {
            Some(token) if !is_sound(&token) => {
                let advice =
                    "a token is 12 or more letters, digits, '-', '_' and '.'; choose another";
                return Err(Error::Invalid(advice.into()));
            }
            None if !address.is_loopback() => {
                let mut bytes = [0; 16];
                getrandom::fill(&mut bytes)
                    .map_err(|e| Error::Invalid(format!("{e}; give a --token")))?;
                Some(format!("{:032x}", u128::from_le_bytes(bytes)))
            }
            token => token,
        };
        Ok(Self { token, public })
    }

    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    fn is_token(&self, offered: &str) -> bool {
        self.token()
            .is_some_and(|token| constant_time_eq(token.as_bytes(), offered.as_bytes()))
    }

    /// Without a token, a foreign `Host` is how a page elsewhere would reach this machine through
    /// a name of its own. A foreign `Origin` is such a page asking directly.
    fn is_foreign(&self, headers: &HeaderMap) -> bool {
        let host = text(headers, header::HOST).unwrap_or_default();
        let is_local = Authority::from_str(host).is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        });
        let origin = text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
        let is_ours = !headers.contains_key(header::ORIGIN)
            || origin.is_some_and(|(_, origin)| origin == host);
        !is_ours || (self.token.is_none() && !is_local)
    }
}

pub(crate) fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub(crate) fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut cookies = text(headers, header::COOKIE)?.split(';');
    cookies.find_map(|cookie| cookie.trim().strip_prefix(name)?.strip_prefix('='))
}

/// Stands before every route. Anything but reading needs the owner.
pub(crate) async fn guard(
    State(gate): State<Arc<Gate>>,
    mut request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let query: Vec<(String, String)> = Query::try_from_uri(request.uri())
        .map(|q| q.0)
        .unwrap_or_default();
    let in_link = query
        .iter()
        .find(|(name, value)| name == "token" && gate.is_token(value));
    let bearer =
        text(headers, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let offered = [bearer, cookie(headers, COOKIE)]
        .into_iter()
        .flatten()
        .any(|token| gate.is_token(token));
    let is_owner = gate.token.is_none() || offered || in_link.is_some();

    let mut response = if gate.is_foreign(headers) {
        Failure::new(
            StatusCode::FORBIDDEN,
            "this server answers only its own pages",
        )
        .into_response()
    } else if !is_owner && !request.method().is_safe() {
        needs_token().into_response()
    } else if let Some((_, token)) = in_link.filter(|_| request.uri().path() == "/") {
        // The token leaves the address bar, so that a link that is passed on does not carry it.
        let rest: Vec<_> = query.iter().filter(|(name, _)| name != "token").collect();
        let to = address("/", rest);
        let cookie = format!("{COOKIE}={token}; Path=/; HttpOnly; SameSite=Lax");
        ([(header::SET_COOKIE, cookie)], Redirect::to(&to)).into_response()
    } else {
        request.extensions_mut().insert(Rights {
            is_owner,
            public: gate.public.clone(),
        });
        next.run(request).await
    };
    let policy = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::CACHE_CONTROL, "private, no-cache"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}
