//! The language of the interface. Each text stands with its translations where it is used.

use axum::http::header::{ACCEPT_LANGUAGE, HeaderMap};
use ciyi::Message;
use serde::{Deserialize, Serialize};

use crate::access::{cookie, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hans")]
    Simplified,
    #[serde(rename = "zh-Hant")]
    Traditional,
}

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(tag: String) -> Result<Self, Self::Error> {
        Self::of_tag(&tag).ok_or("use en, zh-Hans or zh-Hant")
    }
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Simplified, Self::Traditional];

    /// Ours for a tag such as `zh-TW` or `en-GB;q=0.8`.
    pub fn of_tag(tag: &str) -> Option<Self> {
        let tag = tag.trim().to_lowercase();
        let mut subtags = tag.split(['-', '_', ';']);
        match (subtags.next()?, subtags.next()) {
            ("zh", Some("hant" | "tw" | "hk" | "mo")) => Some(Self::Traditional),
            ("zh", _) => Some(Self::Simplified),
            ("en", _) => Some(Self::English),
            _ => None,
        }
    }

    /// The one last chosen in this browser, or else the first of ours that it asks for.
    pub fn of_browser(headers: &HeaderMap) -> Self {
        let asked = text(headers, ACCEPT_LANGUAGE)
            .unwrap_or_default()
            .split(',');
        cookie(headers, "ciyi-lang")
            .into_iter()
            .chain(asked)
            .find_map(Self::of_tag)
            .unwrap_or_default()
    }

    /// The text in this language.
    pub fn t<T>(self, english: T, simplified: T, traditional: T) -> T {
        match self {
            Self::English => english,
            Self::Simplified => simplified,
            Self::Traditional => traditional,
        }
    }

    /// What a library said, in this language.
    pub fn of(self, message: &Message) -> &str {
        self.t(&message.english, &message.simplified, &message.traditional)
    }

    pub fn tag(self) -> &'static str {
        self.t("en", "zh-Hans", "zh-Hant")
    }
}
