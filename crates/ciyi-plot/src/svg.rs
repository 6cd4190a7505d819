//! What all the pictures share: colours, the canvas, and how numbers and text are written.

use maud::{Markup, html};

pub(crate) const INK: &str = "#26221e";
pub(crate) const MUTED: &str = "#7a7268";
pub(crate) const ACCENT: &str = "#c0392b";

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
pub(crate) const PALETTE: [&str; 6] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#8c6d4f",
];

pub(crate) fn canvas(width: f32, height: f32, title: &str, content: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="group" aria-label=(printable(title))
            font-family="'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif" {
            rect.paper width="100%" height="100%" fill="#fff" {}
            (content)
        }
    }
}

/// XML has no way to write most control characters.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        "\u{FFFD}",
    )
}

/// A tenth of a pixel is as fine as anyone sees.
pub(crate) fn px(value: f32) -> String {
    format!("{value:.1}")
}

/// The least and the greatest of some values.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub low: f32,
    pub high: f32,
}

impl Extent {
    pub fn of(values: impl Iterator<Item = f32> + Clone) -> Self {
        Self {
            low: values.clone().fold(f32::MAX, f32::min),
            high: values.fold(f32::MIN, f32::max),
        }
    }
}
