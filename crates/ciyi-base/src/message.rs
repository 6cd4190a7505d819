//! What is said to a user, in each language of the web app.

use std::fmt;

use serde::{Serialize, Serializer};

/// One sentence, or a part of one. It is displayed and serialised in English.
///
/// What a page can show is made with [`message!`](crate::message). What only a command or a program
/// can meet is made from a string, and is the same in every language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// In English.
    pub english: String,
    /// In simplified Chinese.
    pub simplified: String,
    /// In traditional Chinese.
    pub traditional: String,
}

/// Formats a [`Message`] in English, simplified and traditional Chinese. The names in
/// brackets are messages too, and each language takes its own text of them.
///
/// ```
/// use ciyi_base::message;
///
/// let what = message!("corpus", "语料库", "語料庫");
/// let missing = message!("no {what}", "没有{what}", "沒有{what}", [what]);
/// assert_eq!(missing.to_string(), "no corpus");
/// assert_eq!(missing.traditional, "沒有語料庫");
/// ```
#[macro_export]
macro_rules! message {
    ($english:literal, $simplified:literal, $traditional:literal $(, [$($part:ident),+])?) => {
        $crate::Message {
            english: format!($english $($(, $part = $part.english)+)?),
            simplified: format!($simplified $($(, $part = $part.simplified)+)?),
            traditional: format!($traditional $($(, $part = $part.traditional)+)?),
        }
    };
}

impl Message {
    /// Names, with each language's comma between them.
    pub fn list(names: &[String]) -> Self {
        Self {
            english: names.join(", "),
            simplified: names.join("、"),
            traditional: names.join("、"),
        }
    }

    /// Names, with each language's "or" between them.
    pub fn alternatives(names: &[String]) -> Self {
        Self {
            english: names.join(" or "),
            simplified: names.join("或"),
            traditional: names.join("或"),
        }
    }
}

impl From<String> for Message {
    fn from(english: String) -> Self {
        Self {
            simplified: english.clone(),
            traditional: english.clone(),
            english,
        }
    }
}

impl From<&str> for Message {
    fn from(english: &str) -> Self {
        english.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.english)
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.english)
    }
}
