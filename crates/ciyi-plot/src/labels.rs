//! Putting labels beside their points so that none covers another.

use unicode_width::UnicodeWidthChar;

/// A box, by its centre and its size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    fn overlaps(&self, other: &Self) -> bool {
        2.0 * (self.x - other.x).abs() < self.width + other.width
            && 2.0 * (self.y - other.y).abs() < self.height + other.height
    }

    pub fn holds(&self, other: &Self) -> bool {
        2.0 * (self.x - other.x).abs() <= self.width - other.width
            && 2.0 * (self.y - other.y).abs() <= self.height - other.height
    }
}

/// A label's size in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    width: f32,
    height: f32,
}

/// A label that has found room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub label: Rect,
    /// How far it is from its marker.
    pub gap: f32,
}

/// The size of a label. The font is the reader's, so this errs on the wide side.
pub(crate) fn size(text: &str, font: f32) -> Size {
    let ems = |c: char| match c {
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 1.0,
        _ if c.width_cjk() == Some(2) => 1.0,
        _ if c.is_lowercase() || c.is_ascii_digit() => 0.63,
        _ => 0.76,
    };
    Size {
        width: font * text.chars().map(ems).sum::<f32>() + 4.0,
        height: font * 1.5,
    }
}

/// Gaps between a marker and its label, nearest first. Past the last, a line would not help.
const GAPS: [f32; 6] = [0.0, 8.0, 18.0, 30.0, 44.0, 60.0];

/// Beside, above and below, and then the corners.
const DIRECTIONS: [(f32, f32); 12] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, -1.0),
    (0.0, 1.0),
    (1.0, -0.5),
    (1.0, 0.5),
    (-1.0, -0.5),
    (-1.0, 0.5),
    (1.0, -1.0),
    (1.0, 1.0),
    (-1.0, -1.0),
    (-1.0, 1.0),
];

/// A place for each marker's label, or `None` where there is no room. Earlier labels choose first.
pub(crate) fn place(markers: &[Rect], sizes: &[Size], frame: Rect) -> Vec<Option<Placed>> {
    let mut taken = markers.to_vec();
    let place = |(&marker, &size): (&Rect, &Size)| {
        let is_free =
            |label: &Rect| frame.holds(label) && !taken.iter().any(|other| other.overlaps(label));
        let found =
            choices(marker, size).find(|choice| frame.holds(&marker) && is_free(&choice.label))?;
        taken.push(found.label);
        Some(found)
    };
    markers.iter().zip(sizes).map(place).collect()
}

/// The places around a marker, best first.
fn choices(marker: Rect, Size { width, height }: Size) -> impl Iterator<Item = Placed> {
    GAPS.into_iter().flat_map(move |gap| {
        DIRECTIONS.into_iter().map(move |(dx, dy)| {
            let label = Rect {
                x: marker.x + dx * (gap + 0.1 + (marker.width + width) / 2.0),
                y: marker.y + dy * (gap + 0.1 + (marker.height + height) / 2.0),
                width,
                height,
            };
            Placed { label, gap }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_one_crowded_spot_do_not_overlap() {
        let marker = Rect {
            x: 200.0,
            y: 200.0,
            width: 10.0,
            height: 10.0,
        };
        let frame = Rect {
            width: 400.0,
            height: 400.0,
            ..marker
        };
        let placed = place(&[marker; 100], &[size("啤酒", 14.0); 100], frame);
        let labels: Vec<_> = placed.iter().flatten().map(|one| one.label).collect();
        assert!(placed[..10].iter().all(Option::is_some) && labels.len() < 100);
        for (i, label) in labels.iter().enumerate() {
            assert!(
                !label.overlaps(&marker) && labels[..i].iter().all(|other| !other.overlaps(label))
            );
        }
    }
}
