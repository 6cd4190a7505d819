//! What does this look like?
//!
//! Pictures, as SVG. Colours are attributes, so that a file stands alone and a page can override
//! them by class.

mod figures;
mod graph;
mod labels;
mod map;
mod near;
mod svg;
mod uses;

pub use figures::{draw_errors, draw_study};
pub use graph::draw_hierarchy;
pub use map::{Camera, Caption, MapStyle, cluster_marker, draw_map};
pub use near::draw_near;
pub use uses::{draw_uses, uses_marker};
