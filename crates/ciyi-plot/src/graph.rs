//! A sense between its hypernyms and its hyponyms.

use std::collections::HashSet;

use ciyi_wordnet::{Lexicon, Relation, SenseIndex, SensePair};
use maud::{Markup, html};

use crate::svg::{ACCENT, INK, MUTED, canvas, printable, px};

const WIDTH: f32 = 420.0;
const HEIGHT: f32 = 156.0;
const MIDDLE: f32 = HEIGHT / 2.0;
/// From the middle to the row above, and to the one below.
const ROW_OFFSET: f32 = 60.0;

/// As many short words as fit in a row.
const ROW: usize = 6;

/// A neighbour of the sense in the middle.
struct Node {
    sense: SenseIndex,
    /// Whether its link is the proposed one, or new.
    is_marked: bool,
    is_linked: bool,
}

/// Draws the pair's target, with its source below it on a line that is dashed until they are
/// linked. Links for which `is_new` holds are coloured. One word stands for each synset, and
/// those that do not fit are only counted.
pub fn draw_hierarchy(
    lexicon: &Lexicon,
    pair: SensePair,
    is_new: impl Fn(SensePair) -> bool,
) -> Markup {
    let centre = pair.target;
    let nodes = |relation| {
        let node = |sense| {
            let link = match relation {
                Relation::Hypernym => SensePair::new(centre, sense),
                _ => SensePair::new(sense, centre),
            };
            Node {
                sense,
                is_marked: is_new(link),
                is_linked: true,
            }
        };
        let mut nodes: Vec<_> = lexicon
            .related(centre, relation)
            .into_iter()
            .map(node)
            .collect();
        nodes.sort_by_key(|node| !node.is_marked);
        nodes
    };
    let proposed = Node {
        sense: pair.source,
        is_marked: true,
        is_linked: lexicon.has_hypernym(pair),
    };
    let above = nodes(Relation::Hypernym);
    let mut below = nodes(Relation::Hyponym);
    below.insert(0, proposed);
    let label = printable(&lexicon[centre].lemma);
    let content = html! {
        g.point text-anchor="middle" font-size="14" {
            (row(lexicon, above, -1.0))
            (row(lexicon, below, 1.0))
            text x=(WIDTH / 2.0) y=(MIDDLE + 7.0) font-size="19" font-weight="700" fill=(INK) { (label) }
        }
    };
    canvas(WIDTH, HEIGHT, &label, content)
}

/// `side` is -1 for the row above the middle, and 1 for the one below.
fn row(lexicon: &Lexicon, mut nodes: Vec<Node>, side: f32) -> Markup {
    let mut seen = HashSet::new();
    nodes.retain(|node| seen.insert(lexicon.synset(node.sense).first()));
    let shown = nodes.len().min(ROW);
    let y = MIDDLE + ROW_OFFSET * side;
    html! {
        @for (place, node) in nodes[..shown].iter().enumerate() {
            @let sense = &lexicon[node.sense];
            @let x = px(WIDTH * (place as f32 + 0.5) / shown as f32);
            line x1=(x) y1=(y - 12.0 * side) x2=(WIDTH / 2.0) y2=(MIDDLE + 15.0 * side)
                stroke=(if node.is_marked { ACCENT } else { "#b9b2a6" })
                stroke-dasharray=[(!node.is_linked).then_some("4 4")] {}
            text.term[node.is_marked] x=(x) y=(y + 5.0) fill=(if node.is_marked { ACCENT } else { INK }) {
                title { (printable(&sense.definition)) } (printable(&sense.lemma))
            }
        }
        @if nodes.len() > shown {
            text x=(WIDTH - 16.0) y=(y - 26.0 * side) font-size="12" fill=(MUTED) { "+" (nodes.len() - shown) }
        }
    }
}

#[cfg(test)]
mod tests {
    use ciyi_wordnet::{Link, Sense, Synset};

    use super::*;

    #[test]
    fn thousands_of_neighbours_make_a_small_picture() {
        let mut lexicon = ciyi_wordnet::sample();
        let define = |number: usize| {
            lexicon.define(Sense {
                id: format!("new{number}"),
                lemma: format!("詞{number}"),
                ..Sense::default()
            })
        };
        let senses: Vec<_> = (0..4002).map(define).collect();
        let proposed = SensePair::new(senses[0], senses[1]);
        let (hyponyms, synset) = senses[2..].split_at(2000);
        lexicon.set_synset(&Synset::new(synset.iter().copied()));
        let mut link = |source, target| {
            lexicon.add_link(Link::new(
                Relation::Hypernym,
                SensePair::new(source, target),
            ));
        };
        link(proposed.target, synset[0]);
        hyponyms
            .iter()
            .for_each(|&hyponym| link(hyponym, proposed.target));

        let svg = draw_hierarchy(&lexicon, proposed, |_| false).0;
        assert!(svg.len() < 3000, "{}", svg.len());
        assert_eq!(svg.matches("<line").count(), 1 + ROW);
        assert_eq!(svg.matches("dasharray").count(), 1);
        assert!(svg.contains("詞0<") && svg.contains(">+1995<"));
    }
}
