//! Pictures, as SVG. Colours are attributes, so that a file stands alone and a page can override
//! them by class.

mod figures;
mod graph;
mod labels;
mod map;
mod uses;

use maud::{Markup, html};

use crate::{Model, Near, Result};

pub use figures::{draw_errors, draw_study};
pub use graph::draw_hierarchy;
pub use map::{Camera, Caption, MapStyle, cluster_marker, draw_map};
pub use uses::{draw_uses, uses_marker};

const INK: &str = "#26221e";
const MUTED: &str = "#7a7268";
const ACCENT: &str = "#c0392b";

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const PALETTE: [&str; 6] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#8c6d4f",
];

fn canvas(width: f32, height: f32, title: &str, content: Markup) -> Markup {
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
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        "\u{FFFD}",
    )
}

/// A tenth of a pixel is as fine as anyone sees.
fn px(value: f32) -> String {
    format!("{value:.1}")
}

/// The map of a query's answer, as a file of its own.
pub fn draw_near(model: &Model, query: &str, near: &Near, dimensions: usize) -> Result<String> {
    let style = MapStyle {
        title: query,
        ..MapStyle::default()
    };
    Ok(
        draw_map(&model.map(near, dimensions)?, &style, |id| Caption {
            text: model.word(id).into(),
            link: None,
        })
        .0,
    )
}
