//! The pages on which lexicographers review links and write senses.

mod buttons;
mod card;
pub(crate) mod define;
mod discover;
mod evidence;
mod form;
mod history;
mod inputs;
mod phrases;
mod place;
mod queue;
mod report;
mod signature;
mod verdicts;

pub(crate) use self::discover::discover;
pub(crate) use self::history::{sense_page, undo_on_sense_page};
pub(crate) use self::place::Place;
pub(crate) use self::queue::{page, sheet};
pub(crate) use self::report::report;
pub(crate) use self::verdicts::{decide, decide_by_api};
