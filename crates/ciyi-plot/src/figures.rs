//! Figures 2 and 3 of Tseng and Hsieh (2019).

use ciyi_relations::{LinkEvaluation, Method, Outcome};
use ciyi_senses::{LemmaGrouping, Study};
use maud::{Markup, html};

use crate::svg::{INK, MUTED, PALETTE, canvas, px};

const HEIGHT: f32 = 320.0;
const PLOT_TOP: f32 = 50.0;
const PLOT_HEIGHT: f32 = 215.0;

/// Histograms that share their axes.
struct Panel<'a> {
    label: &'a str,
    /// The axis runs from `start` in `bins` steps of `step`. The last bin takes what lies beyond.
    start: f64,
    step: f64,
    bins: usize,
    /// A label stands at every so many bins.
    tick: usize,
    series: Vec<Series>,
}

struct Series {
    name: String,
    values: Vec<f64>,
}

impl Panel<'_> {
    fn shares(&self, values: &[f64]) -> Vec<f32> {
        // Counted first: shares that are added up can come to more than 1.
        let mut counts = vec![0usize; self.bins];
        for value in values {
            let bin = ((value - self.start) / self.step) as usize;
            counts[bin.min(self.bins - 1)] += 1;
        }
        let total = values.len().max(1) as f32;
        counts.iter().map(|&count| count as f32 / total).collect()
    }

    fn draw(&self, left: f32, width: f32) -> Markup {
        let histograms: Vec<_> = self
            .series
            .iter()
            .map(|series| self.shares(&series.values))
            .collect();
        let highest = histograms.iter().flatten().copied().fold(0.01, f32::max);
        let top = (highest * 10.0).ceil() / 10.0;
        let x = |bin: usize| left + width * bin as f32 / self.bins as f32;
        let y = |share: f32| PLOT_TOP + PLOT_HEIGHT * (1.0 - share / top);
        let outline = |shares: &[f32]| {
            let steps = shares
                .iter()
                .enumerate()
                .map(|(bin, &share)| format!("V{}H{}", px(y(share)), px(x(bin + 1))));
            format!("M{left} {0}{1}V{0}", px(y(0.0)), steps.collect::<String>())
        };
        html! {
            g.legend font-size="12" fill=(MUTED) {
                @for share in [0.0, top / 2.0, top] {
                    line.axis x1=(left) x2=(left + width) y1=(px(y(share))) y2=(px(y(share))) stroke="#e2ddd3" {}
                    text x=(left - 6.0) y=(px(y(share) + 4.0)) text-anchor="end" { (format!("{:.0}%", 100.0 * share)) }
                }
                @for bin in (0..self.bins).step_by(self.tick) {
                    text x=(px(x(bin))) y=(px(y(0.0) + 17.0)) { (((self.start + self.step * bin as f64) * 100.0).round() / 100.0) }
                }
                text x=(left + width / 2.0) y=(HEIGHT - 14.0) text-anchor="middle" font-size="14" fill=(INK) { (self.label) }
                @for (i, (shares, series)) in histograms.iter().zip(&self.series).enumerate() {
                    path d=(outline(shares)) fill=(PALETTE[i]) fill-opacity="0.3" stroke=(PALETTE[i]) stroke-width="1.5" {}
                    @let at = left + width * i as f32 / histograms.len() as f32;
                    rect x=(px(at)) y="18" width="12" height="12" fill=(PALETTE[i]) {}
                    text x=(px(at + 17.0)) y="28" font-size="13" fill=(INK) { (series.name) }
                }
            }
        }
    }
}

/// Figure 2: the distribution of π in the three conditions.
pub fn draw_study(study: &Study) -> Markup {
    let series = |name: &str, mean: f64, pi: fn(&LemmaGrouping) -> f64| Series {
        name: format!("{name} (mean {mean:.2})"),
        values: study.worst_lemmas.iter().map(pi).collect(),
    };
    let series = vec![
        series("actual", study.actual.mean, |lemma| lemma.pi),
        series("permuted", study.permuted.mean, |lemma| lemma.permuted),
        series("random", study.random.mean, |lemma| lemma.random),
    ];
    let panel = Panel {
        label: "π of a lemma (smaller is better grouped)",
        start: 0.0,
        step: 0.02,
        bins: 40,
        tick: 5,
        series,
    };
    canvas(
        720.0,
        HEIGHT,
        "The distribution of π",
        panel.draw(50.0, 650.0),
    )
}

/// Figure 3: how many senses the word and the head have, where a method is right and wrong.
pub fn draw_errors(evaluation: &LinkEvaluation, method: Method) -> Markup {
    let panel = |label, senses: fn(&Outcome) -> usize, step, tick| {
        let series = |name: &str, is_right: bool| {
            let values: Vec<_> = evaluation
                .outcomes
                .iter()
                .filter(|outcome| (outcome.misses(method) == 0) == is_right)
                .map(|outcome| senses(outcome) as f64)
                .collect();
            Series {
                name: format!("{name} ({})", values.len()),
                values,
            }
        };
        Panel {
            label,
            start: 1.0,
            step,
            bins: 10,
            tick,
            series: vec![series("right", true), series("missed", false)],
        }
    };
    let of_word = panel("Senses of the word", |outcome| outcome.word_senses, 1.0, 1);
    let of_head = panel("Senses of the head", |outcome| outcome.head_senses, 4.0, 2);
    let panels = html! {
        (of_word.draw(50.0, 290.0))
        (of_head.draw(410.0, 290.0))
    };
    canvas(
        720.0,
        HEIGHT,
        "Sense counts of right and missed links",
        panels,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_of_a_full_bin_ends_at_a_hundred_percent() {
        for count in 1..200 {
            let panel = Panel {
                label: "",
                start: 1.0,
                step: 1.0,
                bins: 10,
                tick: 1,
                series: vec![Series {
                    name: String::new(),
                    values: vec![1.0; count],
                }],
            };
            assert!(panel.draw(0.0, 100.0).0.contains(">100%<"), "{count}");
        }
    }
}
