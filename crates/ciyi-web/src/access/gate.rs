//! Whose a request is, by its tokens and by where it comes from.

use axum::extract::Request;
use axum::http::HeaderMap;

use super::{Lack, Private, Role, Tokens, source};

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
    pub token: String,
    /// For the name that the owner last signed with.
    pub reviewer: String,
}

impl Gate {
    pub fn cookie_names(&self, headers: &HeaderMap) -> CookieNames {
        // Containers all listen on one port, and differ in the one that the browser sees.
        let port = source::host(headers).and_then(|host| host.port_u16());
        let port = port.unwrap_or(self.port);
        CookieNames {
            token: format!("ciyi-token-{port}"),
            reviewer: format!("ciyi-reviewer-{port}"),
        }
    }

    /// `offered` are the request's tokens, of which the first right one counts.
    pub fn role(&self, request: &Request, may_be_own_user: bool, offered: &[&str]) -> Role {
        if let Some(role) = offered.iter().find_map(|token| self.tokens.holder(token)) {
            return role;
        }
        let is_direct = may_be_own_user
            && source::has_local_host(request.headers())
            && !source::is_forwarded(request);
        match (self.is_personal, offered) {
            (true, _) if is_direct => Role::Owner,
            (true, []) => Role::Visitor(Lack::NotDirect),
            (false, []) => Role::Visitor(Lack::NoToken),
            _ => Role::Visitor(Lack::WrongToken),
        }
    }
}
