//! Progress on standard error: bars on a terminal, and a line now and then in a log.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ciyi::{Reporter, StageReporter, Steps};
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::printer::visible;

/// When a log gets a stage's first line, and how long it waits for each next one, in seconds.
const FIRST_LINE: u64 = 2;
const NEXT_LINE: u64 = 20;

/// Shows a job on standard error.
#[derive(Default)]
pub struct Terminal(MultiProgress);

struct Bar {
    bar: ProgressBar,
    next_line: AtomicU64,
}

impl Reporter for Terminal {
    fn stage(&self, label: &str, steps: Steps) -> Box<dyn StageReporter> {
        let (length, template) = match steps {
            Steps::Bytes(n) => (
                Some(n),
                "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left",
            ),
            Steps::Items(n) => (Some(n), "{msg} {wide_bar} {percent}%, {eta} left"),
            Steps::Unknown => (None, "{msg} {spinner} {elapsed}"),
        };
        let bar = (self
            .0
            .add(length.map_or_else(ProgressBar::no_length, ProgressBar::new)))
        .with_style(ProgressStyle::with_template(template).expect("a valid template"))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Box::new(Bar {
            bar,
            next_line: FIRST_LINE.into(),
        })
    }

    fn warn(&self, message: &str) {
        self.0.suspend(|| note(&format!("warning: {message}")));
    }
}

impl StageReporter for Bar {
    fn advance(&self, steps: u64) {
        let Self { bar, next_line } = self;
        bar.inc(steps);
        if !bar.is_hidden() {
            return;
        }
        let now = bar.elapsed().as_secs();
        let take_turn = |due| (now >= due).then_some(now + NEXT_LINE);
        if next_line
            .try_update(Ordering::Relaxed, Ordering::Relaxed, take_turn)
            .is_ok()
        {
            let left = HumanDuration(bar.eta());
            note(&match bar.length() {
                Some(all) => format!(
                    "{}: {}%, {left} left",
                    bar.message(),
                    100 * bar.position() / all.max(1)
                ),
                None => bar.message(),
            });
        }
    }
}

/// A line on standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn note(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", visible(message));
}
