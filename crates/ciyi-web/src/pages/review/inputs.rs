//! What every form of these pages needs.

use maud::{Markup, html};

/// Makes a form count once, however often it is sent.
pub(super) fn token_field() -> Markup {
    let token = getrandom::u64().ok().map(|token| format!("{token:016x}"));
    html! { input type="hidden" name="once" value=[token]; }
}

pub(super) fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
