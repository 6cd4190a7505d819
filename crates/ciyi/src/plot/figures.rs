//! Figures 2 and 3 of Tseng and Hsieh (2019).

use ciyi_senses::{LemmaGrouping, LinkEvaluation, Method, Study};
use maud::{Markup, html};

use super::{INK, MUTED, PALETTE, canvas, px};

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
    series: Vec<(String, Vec<f64>)>,
}

impl Panel<'_> {
    fn shares(&self, values: &[f64]) -> Vec<f32> {
        let mut shares = vec![0.0; self.bins];
        for value in values {
            shares[(((value - self.start) / self.step) as usize).min(self.bins - 1)] +=
                1.0 / values.len() as f32;
        }
        shares
    }

    fn draw(&self, left: f32, width: f32) -> Markup {
        let series: Vec<_> = self
            .series
            .iter()
            .map(|(_, values)| self.shares(values))
            .collect();
        let top = (series
            .iter()
            .flatten()
            .fold(0.01, |top, &share| share.max(top))
            * 10.0)
            .ceil()
            / 10.0;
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
                @for (i, (shares, (name, _))) in series.iter().zip(&self.series).enumerate() {
                    path d=(outline(shares)) fill=(PALETTE[i]) fill-opacity="0.3" stroke=(PALETTE[i]) stroke-width="1.5" {}
                    @let at = left + width * i as f32 / series.len() as f32;
                    rect x=(px(at)) y="18" width="12" height="12" fill=(PALETTE[i]) {}
                    text x=(px(at + 17.0)) y="28" font-size="13" fill=(INK) { (name) }
                }
            }
        }
    }
}

/// Figure 2: the distribution of π in the three conditions.
pub fn draw_study(study: &Study) -> Markup {
    let series = |name: &str, mean: f64, pi: fn(&LemmaGrouping) -> f64| {
        (
            format!("{name} (mean {mean:.2})"),
            study.worst_lemmas.iter().map(pi).collect(),
        )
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
    let panel = |label, lemma: usize, step, tick| {
        let series = [("right", true), ("missed", false)].map(|(name, right)| {
            let outcomes = evaluation.outcomes.iter();
            let outcomes = outcomes.filter(|o| {
                (if method == Method::Paper {
                    o.paper
                } else {
                    o.best
                } == 0)
                    == right
            });
            let counts: Vec<_> = outcomes
                .map(|outcome| outcome.senses[lemma] as f64)
                .collect();
            (format!("{name} ({})", counts.len()), counts)
        });
        Panel {
            label,
            start: 1.0,
            step,
            bins: 10,
            tick,
            series: series.into(),
        }
    };
    let panels = html! {
        (panel("Senses of the word", 0, 1.0, 1).draw(50.0, 290.0))
        (panel("Senses of the head", 1, 4.0, 2).draw(410.0, 290.0))
    };
    canvas(
        720.0,
        HEIGHT,
        "Sense counts of right and missed links",
        panels,
    )
}
