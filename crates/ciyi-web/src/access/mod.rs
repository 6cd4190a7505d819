//! Who is asking, and what they may see.

mod rights;
mod source;
mod tokens;
mod user;

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::Uri;
use axum::http::header::{self, AsHeaderName, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

pub use self::rights::Private;
pub(crate) use self::rights::{Lack, Rights, Role};
pub(crate) use self::tokens::Tokens;
pub(crate) use self::user::OwnUser;
use crate::app::{App, Shared};
use crate::connections::Connection;
use crate::failure::Failure;
use crate::pages::trouble;
use crate::routes::Resource;
use crate::view::{address, parameters};

/// A server's rules.
pub(crate) struct Gate {
    pub tokens: Tokens,
    pub public: Vec<Private>,
    /// Whether the server is for this machine alone, so that a direct request needs no token.
    pub is_personal: bool,
    pub port: u16,
}

/// The names of one server's cookies. Browsers send a host's cookies to all its ports, so each
/// name has the port in it.
#[derive(Clone)]
pub(crate) struct CookieNames {
    token: String,
    /// For the name that the owner last signed with.
    pub reviewer: String,
}

impl Gate {
    fn cookie_names(&self, headers: &HeaderMap) -> CookieNames {
        // Containers all listen on one port, and differ in the one that the browser sees.
        let port = source::host(headers).and_then(|host| host.port_u16());
        let port = port.unwrap_or(self.port);
        CookieNames {
            token: format!("ciyi-token-{port}"),
            reviewer: format!("ciyi-reviewer-{port}"),
        }
    }

    /// `offered` are the request's tokens, of which the first right one counts.
    fn role(&self, request: &Request, connection: &Connection, offered: &[&str]) -> Role {
        if let Some(role) = offered.iter().find_map(|token| self.tokens.holder(token)) {
            return role;
        }
        let is_direct = connection.may_be_own_user
            && source::has_local_host(request.headers())
            && !source::is_forwarded(request);
        match (self.is_personal, offered) {
            (true, _) if is_direct => Role::Owner,
            (true, []) => Role::Visitor(Lack::NotDirect),
            (false, []) => Role::Visitor(Lack::NoToken),
            _ => Role::Visitor(Lack::WrongToken),
        }
    }

    /// What holds for every route. Anything but reading needs the owner or a reviewer.
    fn admit(&self, request: &Request, rights: &Rights) -> Result<(), Failure> {
        let headers = request.headers();
        // The page that refuses a request needs its style too.
        if Resource::at(request.uri()) == Resource::Asset {
            return Ok(());
        }
        if self.is_personal && rights.is_visitor() && !source::has_local_host(headers) {
            return Err(Failure::ForeignHost);
        }
        if source::has_foreign_origin(headers) {
            return Err(Failure::ForeignOrigin);
        }
        match request.method().is_safe() {
            true => Ok(()),
            false => rights.require_reviewer(),
        }
    }

    /// Moves a link's token to a cookie, so that an address that is passed on does not carry it.
    fn sign_in(&self, uri: &Uri, token: &str, app: &App) -> Result<Response, Failure> {
        let mut rest = parameters(uri);
        rest.retain(|(name, _)| name != "token");
        // A browser would take `//name` for another site.
        let path = format!("/{}", uri.path().trim_start_matches(['/', '\\']));
        let redirect = Redirect::to(&address(&path, rest));
        if self.tokens.holder(token).is_some() {
            let name = &app.cookies.token;
            let cookie = format!("{name}={token}; Path=/; HttpOnly; SameSite=Lax");
            Ok(([(header::SET_COOKIE, cookie)], redirect).into_response())
        } else if self.is_personal && app.rights.is_owner() {
            Ok(redirect.into_response())
        } else {
            Err(Failure::NotSignedIn(Lack::WrongToken))
        }
    }
}

pub(crate) fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub(crate) fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // Other servers on this host may have set cookies that are not ASCII.
    let lines = headers.get_all(header::COOKIE).into_iter();
    let cookies = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let mut cookies = cookies.filter_map(|cookie| str::from_utf8(cookie).ok());
    cookies.find_map(|cookie| cookie.trim().strip_prefix(name)?.strip_prefix('='))
}

/// Stands before every route, and words every failure that comes back from one.
pub(crate) async fn guard(
    State(shared): State<Arc<Shared>>,
    Extension(connection): Extension<Arc<Connection>>,
    mut request: Request,
    next: Next,
) -> Response {
    let gate = &shared.gate;
    let uri = request.uri().clone();
    let headers = request.headers().clone();
    let cookies = gate.cookie_names(&headers);
    let query = parameters(&uri);
    let in_link = query.iter().find(|(name, _)| name == "token");
    let in_link = in_link.map(|(_, token)| token.as_str());
    let bearer = text(&headers, header::AUTHORIZATION).and_then(|v| v.strip_prefix("Bearer "));
    let offered = [in_link, bearer, cookie(&headers, &cookies.token)];
    let offered: Vec<_> = offered.into_iter().flatten().collect();
    let rights = Rights {
        role: gate.role(&request, &connection, &offered),
        public: gate.public.clone(),
    };
    let app = App::new(&shared, &connection, rights, cookies);

    connection.stop_clock();
    let is_page_view = request.method().is_safe() && Resource::at(&uri) == Resource::Page;
    let mut response = match (gate.admit(&request, &app.rights), in_link) {
        (Err(failure), _) => failure.into_response(),
        (Ok(()), Some(token)) if is_page_view => gate.sign_in(&uri, token, &app).into_response(),
        (Ok(()), _) => {
            request.extensions_mut().insert(app.clone());
            next.run(request).await
        }
    };
    app.wait_for_client();

    if let Some(failure) = response.extensions_mut().remove::<Arc<Failure>>() {
        let body = match Resource::at(&uri).fails_as_json(&headers) {
            true => failure.json(&app.rights).into_response(),
            false => trouble::page(&failure, &app.rights, &uri, &headers).into_response(),
        };
        let mut own_headers = std::mem::take(response.headers_mut());
        own_headers.remove(header::CONTENT_LENGTH);
        response = (failure.status(), own_headers, body).into_response();
    }
    protect(response.headers_mut());
    response
}

fn protect(headers: &mut HeaderMap) {
    let policy = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::CACHE_CONTROL, "private, no-cache"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}
