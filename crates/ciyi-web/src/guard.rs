//! What stands before every route.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::Uri;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use crate::access::{Gate, Lack, Rights, cookie, has_foreign_origin, has_local_host, text};
use crate::app::{App, Shared};
use crate::connections::Connection;
use crate::failure::Failure;
use crate::pages::trouble;
use crate::routes::Resource;
use crate::view::{address, parameters};

/// Lets a request in, and words every failure that comes back from its route.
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
        role: gate.role(&request, connection.may_be_own_user, &offered),
        public: gate.public.clone(),
    };
    let app = App::new(&shared, &connection, rights, cookies);

    connection.stop_clock();
    let is_page_view = request.method().is_safe() && Resource::at(&uri) == Resource::Page;
    let mut response = match (admit(gate, &request, &app.rights), in_link) {
        (Err(failure), _) => failure.into_response(),
        (Ok(()), Some(token)) if is_page_view => sign_in(gate, &uri, token, &app).into_response(),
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

/// What holds for every route. Anything but reading needs the owner or a reviewer.
fn admit(gate: &Gate, request: &Request, rights: &Rights) -> Result<(), Failure> {
    let headers = request.headers();
    // The page that refuses a request needs its style too.
    if Resource::at(request.uri()) == Resource::Asset {
        return Ok(());
    }
    if gate.is_personal && rights.is_visitor() && !has_local_host(headers) {
        return Err(Failure::ForeignHost);
    }
    if has_foreign_origin(headers) {
        return Err(Failure::ForeignOrigin);
    }
    match request.method().is_safe() {
        true => Ok(()),
        false => Ok(rights.require_reviewer()?),
    }
}

/// Moves a link's token to a cookie, so that an address that is passed on does not carry it.
fn sign_in(gate: &Gate, uri: &Uri, token: &str, app: &App) -> Result<Response, Failure> {
    let mut rest = parameters(uri);
    rest.retain(|(name, _)| name != "token");
    // A browser would take `//name` for another site.
    let path = format!("/{}", uri.path().trim_start_matches(['/', '\\']));
    let redirect = Redirect::to(&address(&path, rest));
    if gate.tokens.holder(token).is_some() {
        let name = &app.cookies.token;
        let cookie = format!("{name}={token}; Path=/; HttpOnly; SameSite=Lax");
        Ok(([(header::SET_COOKIE, cookie)], redirect).into_response())
    } else if gate.is_personal && app.rights.is_owner() {
        Ok(redirect.into_response())
    } else {
        Err(Failure::NotSignedIn(Lack::WrongToken))
    }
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
