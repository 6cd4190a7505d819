//! The language of the interface. Each text stands with its translations where it is used.

use axum::http::header::{ACCEPT_LANGUAGE, HeaderMap};
use serde::{Deserialize, Serialize};

use crate::access::{cookie, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hans")]
    Simplified,
    #[serde(rename = "zh-Hant")]
    Traditional,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Simplified, Self::Traditional];

    /// The one last chosen in this browser, or else the first of ours that it asks for.
    pub fn of_browser(headers: &HeaderMap) -> Self {
        let asked = text(headers, ACCEPT_LANGUAGE)
            .unwrap_or_default()
            .split(',');
        let known = |tag: &str| {
            let tag = tag.trim().to_lowercase();
            let traditional = ["zh-hant", "zh-tw", "zh-hk", "zh-mo"]
                .iter()
                .any(|t| tag.starts_with(t));
            match tag.get(..2)? {
                "zh" if traditional => Some(Self::Traditional),
                "zh" => Some(Self::Simplified),
                "en" => Some(Self::English),
                _ => None,
            }
        };
        cookie(headers, "ciyi-lang")
            .into_iter()
            .chain(asked)
            .find_map(known)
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

    pub fn tag(self) -> &'static str {
        self.t("en", "zh-Hans", "zh-Hant")
    }
}
