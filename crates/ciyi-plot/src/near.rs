//! The map of a query's answer, as a file of its own.

use ciyi_base::Result;
use ciyi_vectors::{Model, Near};

use crate::map::{Caption, MapStyle, draw_map};

/// Draws it in the default style, with the query as its title.
pub fn draw_near(model: &Model, query: &str, near: &Near, dimensions: usize) -> Result<String> {
    let style = MapStyle {
        title: query,
        ..MapStyle::default()
    };
    let caption = |id| Caption {
        text: model.word(id).into(),
        link: None,
    };
    Ok(draw_map(&model.map(near, dimensions)?, &style, caption).into_string())
}
