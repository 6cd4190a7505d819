//! Whose name a decision gets. A reviewer's comes with their link, and the owner types any.

use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Response};
use ciyi::{Author, MAX_NAME_CHARS};
use maud::{Markup, html};

use super::inputs::filled;
use crate::access::{Role, cookie};
use crate::app::App;
use crate::failure::Failure;
use crate::language::Language;

impl App {
    /// The name to show a page for: the link's, or the one that this browser last signed with.
    /// There is no default, since one name for several people would make their verdicts replace
    /// each other.
    pub(super) fn reviewer(&self, headers: &HeaderMap) -> String {
        let pairs = |value| serde_urlencoded::from_str::<Vec<(String, String)>>(value).ok();
        let pair = cookie(headers, &self.cookies.reviewer).and_then(|value| pairs(value)?.pop());
        self.name_for(&pair.map(|(_, name)| name).unwrap_or_default())
    }

    /// The name that holds, whichever was given.
    pub(super) fn name_for(&self, given: &str) -> String {
        match &self.rights.role {
            Role::Reviewer(name) => name.clone(),
            _ => given.trim().into(),
        }
    }

    /// Every write gets its author here. `once` is what makes a form count once.
    pub(super) fn author(&self, given: &str, once: &str, settles: bool) -> Result<Author, Failure> {
        self.rights.require_reviewer()?;
        if settles {
            self.rights.require_owner()?;
        }
        let reviewer = self.name_for(given);
        if filled(given).is_some_and(|given| given != reviewer) {
            return Err(Failure::OtherName(reviewer));
        }
        Ok(Author {
            reviewer,
            settles,
            token: filled(once),
        })
    }

    /// An answer that has the owner's browser remember the name.
    pub(super) fn signed(&self, reviewer: &str, answer: impl IntoResponse) -> Response {
        let name = serde_urlencoded::to_string([("name", reviewer.trim())]).unwrap_or_default();
        let key = &self.cookies.reviewer;
        let cookie = format!("{key}={name}; Path=/; Max-Age=31536000; SameSite=Lax");
        let header = self.rights.is_owner().then_some([(SET_COOKIE, cookie)]);
        (header, answer).into_response()
    }

    pub(super) fn name_field(&self, reviewer: &str, l: Language) -> Markup {
        let label = l.t("Reviewer", "审核人", "審核人");
        html! {
            @if let Role::Reviewer(name) = &self.rights.role {
                span.name { (label) " " strong { (name) } }
            } @else {
                label.name {
                    (label)
                    input name="reviewer" size="12" value=(reviewer) required maxlength=(MAX_NAME_CHARS)
                        placeholder=(l.t("Your name", "你的名字", "你的名字")) data-cookie=(self.cookies.reviewer);
                }
            }
        }
    }
}
