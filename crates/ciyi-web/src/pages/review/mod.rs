//! The pages on which lexicographers review links and write senses.

mod buttons;
mod card;
pub(crate) mod define;
mod discover;
mod evidence;
mod form;
mod history;
mod phrases;
mod place;
mod queue;
mod report;
mod verdicts;

use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Response};
use ciyi::Error;
use maud::{Markup, html};

pub(crate) use self::discover::discover;
pub(crate) use self::history::{sense_page, undo_on_sense_page};
pub(crate) use self::place::Place;
pub(crate) use self::queue::{page, sheet};
pub(crate) use self::report::report;
pub(crate) use self::verdicts::{decide, decide_by_api};
use super::layout::notice;
use crate::access::cookie;
use crate::failure::Failure;
use crate::language::Language;
use crate::server::App;
use crate::view::address;

const REVIEWER_COOKIE: &str = "ciyi-reviewer";

/// The name that this browser last signed with. There is no default, since one name for several
/// people would make their verdicts replace each other.
fn reviewer(headers: &HeaderMap) -> String {
    let pairs = |value| serde_urlencoded::from_str::<Vec<(String, String)>>(value).ok();
    let pair = cookie(headers, REVIEWER_COOKIE).and_then(|value| pairs(value)?.pop());
    pair.map(|(_, name)| name).unwrap_or_default()
}

/// An answer that has the browser remember the name.
fn signed(reviewer: &str, answer: impl IntoResponse) -> Response {
    let name = serde_urlencoded::to_string([("name", reviewer.trim())]).unwrap_or_default();
    let cookie = format!("{REVIEWER_COOKIE}={name}; Path=/; Max-Age=31536000; SameSite=Lax");
    ([(SET_COOKIE, cookie)], answer).into_response()
}

fn name_field(reviewer: &str, l: Language) -> Markup {
    html! {
        label.name {
            (l.t("Reviewer", "审核人", "審核人"))
            input name="reviewer" size="12" value=(reviewer) required maxlength="60"
                placeholder=(l.t("Your name", "你的名字", "你的名字"));
        }
    }
}

/// Makes a form count once, however often it is sent.
fn token_field() -> Markup {
    let token = getrandom::u64().ok().map(|token| format!("{token:016x}"));
    html! { input type="hidden" name="once" value=[token]; }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub(super) fn trouble(app: &App, error: Error, l: Language) -> Markup {
    let heading = l.t(
        "There is nothing to show",
        "没有可显示的内容",
        "沒有可顯示的內容",
    );
    let failure = Failure::from(error).for_visitor(&app.rights);
    notice(heading, html! { p lang="en" { (failure.error) } })
}

fn refusal(reason: &str, l: Language) -> Markup {
    let heading = l.t("Nothing was changed", "没有做任何改动", "沒有做任何更動");
    notice(heading, html! { p lang="en" { (reason) } })
}
