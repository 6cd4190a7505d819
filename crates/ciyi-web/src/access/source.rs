//! What a request's headers tell of where it comes from.

use std::net::IpAddr;
use std::str::FromStr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, Version, header};

use super::text;

/// How the names begin of the headers that proxies, tunnels and CDNs add.
const FORWARDING: [&str; 20] = [
    "forwarded",
    "via",
    "cdn-loop",
    "x-forwarded",
    "x-original-",
    "x-real-ip",
    "x-client-ip",
    "x-cluster-client-ip",
    "client-ip",
    "true-client-ip",
    "x-scheme",
    "x-varnish",
    "x-envoy-",
    "x-amzn-trace-id",
    "x-azure-",
    "cf-",
    "fastly-",
    "fly-",
    "ngrok-",
    "tailscale-",
];

/// Browsers and curl do not speak HTTP/1.0, and nginx does unless it is told otherwise.
pub(super) fn is_forwarded(request: &Request) -> bool {
    let is_forwarding = |name: &HeaderName| {
        let name = name.as_str();
        FORWARDING.iter().any(|start| name.starts_with(start))
    };
    request.version() < Version::HTTP_11 || request.headers().keys().any(is_forwarding)
}

pub(super) fn host(headers: &HeaderMap) -> Option<Authority> {
    Authority::from_str(text(headers, header::HOST)?).ok()
}

/// Any other `Host` is how a page elsewhere would reach this machine through a name of its own.
pub(crate) fn has_local_host(headers: &HeaderMap) -> bool {
    host(headers).is_some_and(|host| {
        let name = host.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

/// Whether a page elsewhere is asking. Behind a proxy that rewrites `Host`, two other headers
/// vouch for our own pages, and a browser lets no other site set either.
pub(crate) fn has_foreign_origin(headers: &HeaderMap) -> bool {
    let origin = text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
    let is_in = |name| origin.is_some_and(|(_, origin)| text(headers, name) == Some(origin));
    let is_ours = is_in("host")
        || is_in("x-forwarded-host")
        || text(headers, "sec-fetch-site") == Some("same-origin");
    headers.contains_key(header::ORIGIN) && !is_ours
}
