//! The map of a query's surroundings.

use ciyi_vectors::{Map, Point, Role};
use maud::{Markup, html};

use crate::labels::{self, Placed, Rect, Size};
use crate::svg::{ACCENT, Extent, INK, MUTED, PALETTE, canvas, printable, px};

/// Room around the outermost points for their labels.
const MARGIN: f32 = 36.0;
const LEGEND_HEIGHT: f32 = 30.0;

/// A circle, a square, a triangle, a diamond, a triangle on its point and a pentagon.
const SHAPES: [&str; 6] = [
    "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "M-4.4-4.4h8.8v8.8h-8.8z",
    "M0-5.8 5.6 4.2H-5.6z",
    "M0-6 6 0 0 6-6 0z",
    "M0 5.8 5.6-4.2H-5.6z",
    "M0-5.6 5.4-1.7 3.3 4.6H-3.3L-5.4-1.7z",
];

/// Five stops of viridis, a ramp whose lightness rises evenly.
const RAMP: [[f32; 3]; 5] = [
    [68., 1., 84.],
    [59., 82., 139.],
    [33., 145., 140.],
    [94., 201., 98.],
    [253., 231., 37.],
];

/// Where a map is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Degrees around the vertical axis. A flat map ignores it.
    pub yaw: f32,
    /// Degrees around the horizontal axis. A flat map ignores it.
    pub pitch: f32,
    /// 1 shows every point.
    pub zoom: f32,
    /// How far the picture is moved right and down, in pixels.
    pub pan: [f32; 2],
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            yaw: 25.0,
            pitch: 20.0,
            zoom: 1.0,
            pan: [0.0; 2],
        }
    }
}

/// How a word appears on a map.
pub struct Caption {
    /// Its label.
    pub text: String,
    /// Where a click on it leads.
    pub link: Option<String>,
}

/// How a map is drawn.
#[derive(Clone, Debug)]
pub struct MapStyle<'a> {
    /// Its width and height in pixels.
    pub size: [f32; 2],
    /// Where it is seen from.
    pub camera: Camera,
    /// What it shows, for people who cannot see it.
    pub title: &'a str,
    /// The name of the fourth dimension in the legend.
    pub legend: &'a str,
}

impl Default for MapStyle<'_> {
    fn default() -> Self {
        Self {
            size: [900.0, 680.0],
            camera: Camera::default(),
            title: "ISOMAP",
            legend: "Fourth dimension",
        }
    }
}

/// A cluster's shape in its colour, to stand beside a word.
pub fn cluster_marker(cluster: usize) -> Markup {
    html! {
        svg.marker width="12" height="12" viewBox="-6 -6 12 12" aria-hidden="true" {
            path d=(SHAPES[cluster]) fill=(PALETTE[cluster]) {}
        }
    }
}

fn ramp(share: f32) -> String {
    let at = share.clamp(0.0, 0.9999) * (RAMP.len() - 1) as f32;
    let low = RAMP[at as usize];
    let high = RAMP[at as usize + 1];
    let [r, g, b] = [0, 1, 2].map(|i| (low[i] + (high[i] - low[i]) * at.fract()) as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// The points in pixels about the middle of the picture, before they are turned and zoomed.
fn fit(map: &Map, frame: Rect) -> Vec<[f32; 3]> {
    let coordinate = |point: &Point, axis: usize| point.position.get(axis).copied().unwrap_or(0.0);
    let extents =
        [0, 1, 2].map(|axis| Extent::of(map.points.iter().map(|point| coordinate(point, axis))));
    let centre =
        |point| [0, 1, 2].map(|i| coordinate(point, i) - extents[i].low.midpoint(extents[i].high));
    let centred: Vec<_> = map.points.iter().map(centre).collect();
    let room = [frame.width, frame.height].map(|side| side / 2.0 - MARGIN);
    let reach = |point: &[f32; 3]| match map.dimensions {
        2 => (point[0].abs() / room[0]).max(point[1].abs() / room[1]),
        // Room to turn all the way round the vertical axis, at the first pitch.
        _ => {
            let across = point[0].hypot(point[2]);
            let (sin, cos) = Camera::default().pitch.to_radians().sin_cos();
            (across / room[0]).max((point[1].abs() * cos + across * sin) / room[1])
        }
    };
    let reach = centred.iter().map(reach).fold(1e-9, f32::max);
    centred
        .iter()
        .map(|point| point.map(|x| x / reach))
        .collect()
}

/// Draws a map. `caption` gives the label and link of the word with each number.
///
/// Each point carries its place in `data-at`, so that a page can move it during a drag and ask for
/// new labels only afterwards.
pub fn draw_map(map: &Map, style: &MapStyle, caption: impl Fn(u32) -> Caption) -> Markup {
    let [width, height] = style.size;
    let camera = style.camera;
    let plot_height = height
        - if map.dimensions == 4 {
            LEGEND_HEIGHT
        } else {
            0.0
        };
    let frame = Rect {
        x: width / 2.0,
        y: plot_height / 2.0,
        width,
        height: plot_height,
    };
    let angle = |degrees: f32| if map.dimensions == 2 { 0.0 } else { degrees };
    let yaw = angle(camera.yaw);
    let pitch = angle(camera.pitch);
    let (sin_yaw, cos_yaw) = yaw.to_radians().sin_cos();
    let (sin_pitch, cos_pitch) = pitch.to_radians().sin_cos();
    let project = |[x, y, z]: [f32; 3]| {
        let (x, z) = (x * cos_yaw + z * sin_yaw, z * cos_yaw - x * sin_yaw);
        let (y, z) = (y * cos_pitch - z * sin_pitch, y * sin_pitch + z * cos_pitch);
        [
            frame.x + camera.pan[0] + x * camera.zoom,
            frame.y + camera.pan[1] - y * camera.zoom,
            z,
        ]
    };
    let places = fit(map, frame);
    let screen: Vec<_> = places.iter().map(|&place| project(place)).collect();
    let marker = |(point, &[x, y, _]): (&Point, &[f32; 3])| {
        let side = if point.role == Role::Neighbour {
            11.0
        } else {
            19.0
        };
        Rect {
            x,
            y,
            width: side,
            height: side,
        }
    };
    let markers: Vec<_> = map.points.iter().zip(&screen).map(marker).collect();
    let captions: Vec<_> = map
        .points
        .iter()
        .map(|point| {
            let estimated = || point.word.clone().map(|text| Caption { text, link: None });
            point.id.map(&caption).or_else(estimated)
        })
        .collect();
    let font = |point: &Point| {
        if point.role == Role::Neighbour {
            14.0
        } else {
            18.0
        }
    };
    let size = |(point, caption): (&Point, &Option<Caption>)| {
        caption.as_ref().map_or(Size::default(), |caption| {
            labels::size(&caption.text, font(point))
        })
    };
    let sizes: Vec<_> = map.points.iter().zip(&captions).map(size).collect();
    let labels = labels::place(&markers, &sizes, frame);
    let fourth = |point: &Point| point.position.get(3).copied();
    let Extent { low, high } = Extent::of(map.points.iter().filter_map(fourth));
    let radius = frame.width.min(frame.height) / 2.0 - MARGIN;
    let at = |place: [f32; 3]| place.map(px).join(" ");
    let line = |class: &str, from: [f32; 3], to: [f32; 3], colour: &str, dashes: Option<&str>| {
        let [a, b] = [from, to].map(project);
        html! {
            line class=(class) x1=(px(a[0])) y1=(px(a[1])) x2=(px(b[0])) y2=(px(b[1])) stroke=(colour)
                stroke-dasharray=[dashes] data-from=(at(from)) data-to=(at(to)) {}
        }
    };

    let point = |i: usize| {
        let point = &map.points[i];
        let [x, y, depth] = screen[i];
        let colour = fourth(point).map(|value| ramp((value - low) / (high - low).max(1e-9)));
        let text = captions[i].as_ref().map(|caption| printable(&caption.text));
        let body = html! {
            @if let Some(text) = &text {
                title { (text) }
                @if let Some(Placed { label, gap }) = labels[i] {
                    @let dx = label.x - x;
                    @let dy = label.y - y;
                    @if gap > 0.0 {
                        @let end = |to: f32, half: f32| px(0f32.clamp(to - half, to + half));
                        line.leader x2=(end(dx, label.width / 2.0)) y2=(end(dy, label.height / 3.0)) stroke="#b9b2a6" {}
                    }
                    @let is_term = point.role != Role::Neighbour;
                    text.term[is_term] x=(px(dx)) y=(px(dy + 0.36 * font(point))) text-anchor="middle" font-size=(font(point))
                        font-weight=[is_term.then_some(700)] fill=(if is_term { ACCENT } else { INK }) { (text) }
                }
            }
            // Far points are smaller, which is what shows the depth in a still picture.
            (symbol(point, colour.as_deref(), 1.0 + 0.3 * depth / radius))
        };
        html! {
            g.point transform={ "translate(" (px(x)) " " (px(y)) ")" } data-at=(at(places[i])) {
                @match captions[i].as_ref().and_then(|caption| caption.link.as_ref()) {
                    Some(link) => a href=(link) tabindex="-1" { (body) },
                    None => (body),
                }
            }
        }
    };
    let mut far_to_near: Vec<_> = (0..screen.len()).rev().collect();
    far_to_near.sort_by(|&a, &b| screen[a][2].total_cmp(&screen[b][2]));
    let result = map
        .points
        .iter()
        .position(|point| point.role == Role::Result);
    let content = html! {
        g.scene data-centre={ (frame.x) " " (frame.y) } data-flat=(map.dimensions == 2)
            data-camera={ (yaw) " " (pitch) " " (camera.zoom) " " (camera.pan[0]) " " (camera.pan[1]) } {
            @for axis in (0..3).filter(|_| map.dimensions > 2) {
                @let end = |sign: f32| [0, 1, 2].map(|i| if i == axis { sign * radius } else { 0.0 });
                (line("axis", end(-1.0), end(1.0), "#e2ddd3", None))
            }
            @for term in 0..result.unwrap_or(0) {
                @let dashes = (map.points[term].role == Role::Subtracted).then_some("4 4");
                (line("sum", places[term], places[result.unwrap_or(0)], "#e0a59e", dashes))
            }
            @for i in far_to_near { (point(i)) }
        }
        @if map.dimensions == 4 { (legend(style, low, high)) }
    };
    canvas(width, height, style.title, content)
}

fn symbol(point: &Point, colour: Option<&str>, scale: f32) -> Markup {
    let sign = match point.role {
        Role::Added => "M-4 0h8M0-4v8",
        Role::Subtracted => "M-4 0h8",
        Role::Result => "M-4-2h8M-4 2h8",
        Role::Query | Role::Neighbour => "",
    };
    html! {
        @if let Some(cluster) = point.cluster {
            path.dot d=(SHAPES[cluster]) fill=(colour.unwrap_or(PALETTE[cluster])) stroke="#fff" stroke-width="0.6"
                transform={ "scale(" (format!("{scale:.2}")) ")" } {}
        } @else {
            circle r="8" fill=(colour.unwrap_or(ACCENT)) stroke=(ACCENT) stroke-width="2" {}
            path d=(sign) stroke="#fff" stroke-width="2" {}
        }
    }
}

fn legend(style: &MapStyle, low: f32, high: f32) -> Markup {
    const STEPS: u8 = 24;
    html! {
        g.legend transform={ "translate(" (style.size[0] - 170.0) " " (style.size[1] - 22.0) ")" } font-size="12" fill=(MUTED) {
            text x="-6" y="10" text-anchor="end" { (style.legend) "\u{2003}" (format!("{low:.2}")) }
            @for step in 0..STEPS {
                rect x=(step * 5) width="5.5" height="11" fill=(ramp(f32::from(step) / f32::from(STEPS - 1))) {}
            }
            text x="126" y="10" { (format!("{high:.2}")) }
        }
    }
}
