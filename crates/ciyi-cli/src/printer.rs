//! Results on standard output, for people or as JSON.

use std::fmt::Display;
use std::path::Path;

use ciyi::{Accuracy, Lexicon, Output, Result};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

pub struct Printer {
    pub json: bool,
    pub output: Output,
    /// Set once standard output carries a file, which a summary would spoil.
    is_taken: bool,
}

impl Printer {
    pub fn new(json: bool) -> Result<Self> {
        let output = Output::create(Path::new("-"), false)?;
        Ok(Self {
            json,
            output,
            is_taken: false,
        })
    }

    /// Begins a file that the user named, which may be `-`.
    pub fn file(&mut self, path: &Path, force: bool) -> Result<Output> {
        Output::create(self.path(path), force)
    }

    /// Notes that a file which the user named will be written.
    pub fn path<'a>(&mut self, path: &'a Path) -> &'a Path {
        self.is_taken |= path == Path::new("-");
        path
    }

    /// Prints `value` as one line of JSON, or else what `text` makes of it.
    pub fn print<T: Serialize + ?Sized>(
        &mut self,
        value: &T,
        text: impl FnOnce(&T) -> String,
    ) -> Result<()> {
        if self.is_taken {
            return Ok(());
        }
        let text = match self.json {
            true => {
                serde_json::to_string(value).map_err(|e| ciyi::Error::invalid(e.to_string()))?
            }
            false => visible(text(value).trim_end()),
        };
        self.output.put(text.as_bytes())?;
        self.output.put(b"\n")
    }

    /// Prints a line of JSON for each value, or else what `text` makes of them all.
    pub fn print_each<T: Serialize>(
        &mut self,
        values: &[T],
        text: impl FnOnce(&[T]) -> String,
    ) -> Result<()> {
        match self.json {
            true => values
                .iter()
                .try_for_each(|value| self.print(value, |_| String::new())),
            false => self.print(values, text),
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.output.flush()
    }
}

/// Words and definitions come from users' files, and must not be able to command the terminal.
pub fn visible(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{FFFD}")
}

/// Columns that line up on a terminal. A heading that ends in `>` sets its column to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header = headings
        .iter()
        .map(|heading| heading.trim_end_matches('>').to_owned())
        .collect();
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(rows).collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..headings.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .zip(headings)
            .map(|((cell, width), heading)| {
                let padding = " ".repeat(width - cell.width());
                if heading.ends_with('>') {
                    padding + cell
                } else {
                    format!("{cell}{padding}")
                }
            });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A count with commas between thousands.
pub fn count(n: impl TryInto<u64>) -> String {
    indicatif::HumanCount(n.try_into().unwrap_or_default()).to_string()
}

/// A measure to three places, or a dash for none.
pub fn measure(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.3}"))
}

/// A sense's id, lemma and the start of its definition.
pub fn gloss(lexicon: &Lexicon, id: &str) -> String {
    /// Two of these fit on a wide terminal.
    const CHARS: usize = 16;
    let Some(sense) = lexicon.sense(id) else {
        return id.into();
    };
    let start: String = sense.definition.chars().take(CHARS).collect();
    let more = if start.len() < sense.definition.len() {
        "…"
    } else {
        ""
    };
    format!("{id} {} {start}{more}", sense.lemma)
}

/// A share and its interval, or a dash for none.
pub fn describe_accuracy(accuracy: Option<Accuracy>) -> String {
    accuracy.map_or_else(
        || "-".into(),
        |a| format!("{:.3} ({:.2}–{:.2})", a.value, a.low, a.high),
    )
}
