//! Events that one reviewer is making together.

use std::time::{Duration, SystemTime};

use ciyi_base::{Error, Result, message};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Action, Event, Origin, Review};

/// The longest name that a reviewer may have.
pub const MAX_NAME_CHARS: usize = 60;
const MAX_NOTE_CHARS: usize = 2000;

/// Who acts, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Author {
    /// The reviewer's name.
    pub reviewer: String,
    /// Whether their verdicts override what others have said, and so settle a disagreement.
    pub settles: bool,
    /// Any text that is unique to one showing of a form. The same request with the same token
    /// counts once, however often it is sent.
    pub token: Option<String>,
}

impl Author {
    /// A reviewer who overrides nobody.
    pub fn named(reviewer: &str) -> Self {
        Self {
            reviewer: reviewer.into(),
            ..Self::default()
        }
    }

    /// The name as it is logged.
    pub fn name(&self) -> Result<&str> {
        let name = self.reviewer.trim();
        let has_fit_length = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        if has_fit_length && !name.contains(char::is_control) {
            return Ok(name);
        }
        Err(Error::Invalid(message!(
            "a decision needs a reviewer's name of up to {MAX_NAME_CHARS} characters; give yours",
            "请填写审核人的姓名，最多 {MAX_NAME_CHARS} 个字",
            "請填寫審核人的姓名，最多 {MAX_NAME_CHARS} 個字"
        )))
    }

    /// How the id of the first event begins, for every request that is sent from this form.
    pub(crate) fn form_id(&self) -> Option<String> {
        let text = format!("{}\n{}", self.reviewer.trim(), self.token.as_ref()?);
        Some(format!("{:016x}", xxh3_64(text.as_bytes())))
    }
}

/// Events that are to follow those of a review.
pub(crate) struct Batch<'a> {
    pub author: &'a Author,
    pub reviewer: &'a str,
    pub events: Vec<Event>,
    lexicon: &'a str,
    id: String,
    time: SystemTime,
}

impl<'a> Batch<'a> {
    pub fn new(review: &'a Review, author: &'a Author) -> Result<Self> {
        let last = review.log().next_back();
        let time = last.and_then(|last| humantime::parse_rfc3339(&last.event.time).ok());
        Ok(Self {
            author,
            reviewer: author.name()?,
            events: Vec::new(),
            lexicon: review.imported().name(),
            id: new_id()?,
            time: time.unwrap_or(SystemTime::UNIX_EPOCH),
        })
    }

    /// Adds an event, for the caller to fill in further.
    pub fn push(&mut self, action: Action, note: &str) -> Result<&mut Event> {
        if note.chars().count() > MAX_NOTE_CHARS {
            return Err(Error::Invalid(message!(
                "a note may have {MAX_NOTE_CHARS} characters; shorten this one",
                "备注最多 {MAX_NOTE_CHARS} 个字，请缩短",
                "備註最多 {MAX_NOTE_CHARS} 個字，請縮短"
            )));
        }
        // Always after the log's last event, so that a clock that is set back, or another
        // machine's that is ahead, cannot put an event before the one that it corrects.
        self.time = SystemTime::now().max(self.time + Duration::from_micros(1));
        Ok(self.events.push_mut(Event {
            id: new_id()?,
            batch: self.id.clone(),
            time: humantime::format_rfc3339_micros(self.time).to_string(),
            reviewer: self.reviewer.into(),
            lexicon: self.lexicon.into(),
            action,
            definitions: String::new(),
            origin: Origin::of(None),
            note: note.trim().into(),
            settles: false,
            is_migrated: false,
        }))
    }
}

pub(crate) fn new_id() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Error::invalid(format!("{error}; try again")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
