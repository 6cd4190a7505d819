//! A sense between its hypernyms and its hyponyms.

use ciyi_wordnet::{Lexicon, Relation};
use maud::{Markup, html};

use super::{ACCENT, INK, MUTED, canvas, printable, px};

const WIDTH: f32 = 420.0;

/// As many short words as fit in a row.
const ROW: usize = 6;

/// Draws `sense` with `proposed` as a dashed hyponym. Links for which `is_new` holds are coloured.
pub fn draw_hierarchy(
    lexicon: &Lexicon,
    sense: usize,
    proposed: usize,
    is_new: impl Fn(usize, usize) -> bool,
) -> Markup {
    let label = |sense: usize| printable(&lexicon.senses()[sense].lemma);
    let row = |mut senses: Vec<usize>, above: bool| {
        let link = |other| {
            if above {
                (sense, other)
            } else {
                (other, sense)
            }
        };
        let is_new = |other| is_new(link(other).0, link(other).1);
        senses.sort_by_key(|&other| (other != proposed, !is_new(other)));
        let (shown, y, towards) = (
            senses.len().min(ROW),
            if above { 18.0 } else { 138.0 },
            if above { 1.0 } else { -1.0 },
        );
        html! {
            @for (i, &other) in senses.iter().take(ROW).enumerate() {
                @let x = px(WIDTH * (i as f32 + 0.5) / shown as f32);
                @let is_marked = other == proposed || is_new(other);
                @let is_drawn = lexicon.has_hypernym(link(other).0, link(other).1);
                line x1=(x) y1=(y + 12.0 * towards) x2=(WIDTH / 2.0) y2=(78.0 - 15.0 * towards)
                    stroke=(if is_marked { ACCENT } else { "#b9b2a6" }) stroke-dasharray=[(!is_drawn).then_some("4 4")] {}
                text.term[is_marked] x=(x) y=(y + 5.0) fill=(if is_marked { ACCENT } else { INK }) {
                    title { (printable(&lexicon.senses()[other].definition)) } (label(other))
                }
            }
            @if senses.len() > ROW {
                text x=(WIDTH - 16.0) y=(y + 26.0 * towards) font-size="12" fill=(MUTED) { "+" (senses.len() - ROW) }
            }
        }
    };
    let hyponyms = lexicon
        .related(sense, Relation::Hyponym)
        .filter(|&other| other != proposed)
        .chain([proposed]);
    let content = html! {
        g.point text-anchor="middle" font-size="14" {
            (row(lexicon.related(sense, Relation::Hypernym).collect(), true))
            (row(hyponyms.collect(), false))
            text x=(WIDTH / 2.0) y="85" font-size="19" font-weight="700" fill=(INK) { (label(sense)) }
        }
    };
    canvas(WIDTH, 156.0, &label(sense), content)
}
