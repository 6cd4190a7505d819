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
mod signature;
mod verdicts;

use maud::{Markup, html};

pub(crate) use self::discover::discover;
pub(crate) use self::history::{sense_page, undo_on_sense_page};
pub(crate) use self::place::Place;
pub(crate) use self::queue::{page, sheet};
pub(crate) use self::report::report;
pub(crate) use self::verdicts::{decide, decide_by_api};
use super::trouble::{nothing_to_show, refusal};
use crate::view::address;

/// Makes a form count once, however often it is sent.
fn token_field() -> Markup {
    let token = getrandom::u64().ok().map(|token| format!("{token:016x}"));
    html! { input type="hidden" name="once" value=[token]; }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
