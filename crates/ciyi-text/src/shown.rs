//! Text in the script that its reader has chosen.

use serde::{Deserialize, Serialize};

use crate::{normalize, normalize_keeping_script, to_traditional};

/// A way of writing Chinese.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Script {
    /// As mainland China writes.
    Simplified,
    /// As Taiwan writes.
    Traditional,
}

impl Script {
    /// The text in this script. With no character to convert, it keeps its case and width too.
    pub fn show(self, text: &str) -> String {
        match self {
            Self::Traditional => to_traditional(text),
            Self::Simplified if text.is_ascii() => text.into(),
            Self::Simplified => {
                let simplified = normalize(text);
                let changed = normalize_keeping_script(text) != simplified;
                if changed { simplified } else { text.into() }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_of_the_other_script_changes() {
        for (text, simplified, traditional) in [
            ("鋼琴", "钢琴", "鋼琴"),
            ("头发", "头发", "頭髮"),
            ("iPhone", "iPhone", "iPhone"),
            ("卡拉ok", "卡拉ok", "卡拉ok"),
        ] {
            assert_eq!(Script::Simplified.show(text), simplified);
            assert_eq!(Script::Traditional.show(text), traditional);
        }
    }
}
