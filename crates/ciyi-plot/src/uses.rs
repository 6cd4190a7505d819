//! A word's sentences around the vectors of its senses.

use ciyi_senses::{PlacedLine, SenseUses};
use maud::{Markup, html};

use crate::svg::{Extent, INK, PALETTE, canvas, printable, px};

const SIZE: [f32; 2] = [440.0, 360.0];
const MARGIN: f32 = 22.0;

/// Draws each group in a colour of its own, with its number on its sense. Sentences that fit no
/// sense are rings.
pub fn draw_uses(groups: &[SenseUses], title: &str) -> Markup {
    let places = || {
        let of_lines = groups.iter().flat_map(|group| &group.lines);
        let of_senses = groups.iter().filter_map(|group| group.position);
        of_lines.map(|placed| placed.position).chain(of_senses)
    };
    let extents = [0, 1].map(|axis| Extent::of(places().map(|place| place[axis])));
    let at = |place: [f32; 2], axis: usize| {
        let Extent { low, high } = extents[axis];
        px(MARGIN + (SIZE[axis] - 2.0 * MARGIN) * (place[axis] - low) / (high - low).max(1e-6))
    };
    let colours = || groups.iter().zip(PALETTE.into_iter().cycle());
    let content = html! {
        @for (group, colour) in colours() {
            @for PlacedLine { line, position } in &group.lines {
                circle cx=(at(*position, 0)) cy=(at(*position, 1)) r="4.5" stroke=(colour) stroke-width="2" opacity="0.8"
                    fill=(colour) fill-opacity=(u8::from(group.sense.is_some())) { title { (printable(&line.marked().to_string())) } }
            }
        }
        @for (number, (group, colour)) in (1..).zip(colours()) {
            @if let Some(place) = group.position {
                circle cx=(at(place, 0)) cy=(at(place, 1)) r="12" fill="#fff" stroke=(colour) stroke-width="3" {}
                text x=(at(place, 0)) y=(at(place, 1)) dy="4.5" text-anchor="middle" font-size="13" font-weight="700" fill=(INK) { (number) }
            }
        }
    };
    canvas(SIZE[0], SIZE[1], title, content)
}

/// The key to a group of [`draw_uses`].
pub fn uses_marker(group: usize) -> Markup {
    html! { svg.marker width="12" height="12" aria-hidden="true" { circle cx="6" cy="6" r="5.5" fill=(PALETTE[group % PALETTE.len()]) {} } }
}
