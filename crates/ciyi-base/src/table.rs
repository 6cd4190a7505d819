//! Tables as people and spreadsheets write them, read by column name.

use std::path::Path;

use crate::{Error, Result};

const DELIMITERS: [u8; 3] = *b"\t,;";

/// The columns that a reader wants from a table. Others are passed over.
#[derive(Clone, Copy, Debug)]
pub struct Columns<const N: usize> {
    /// Their names, in the order in which [`Row::cells`] gives them.
    pub names: [&'static str; N],
    /// The names that a header must have.
    pub required: &'static [&'static str],
    /// Whether a table may do without a header, and have the columns in the order of `names`.
    pub header_optional: bool,
}

/// One row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row<const N: usize> {
    /// The line on which it begins, counting from 1.
    pub line: u64,
    /// The wanted cells, trimmed. One that the table lacks is empty.
    pub cells: [String; N],
}

/// Where a table's rows begin and how they are cut.
struct Layout<const N: usize> {
    lines_above: usize,
    delimiter: u8,
    positions: [Option<usize>; N],
    width: usize,
}

impl<const N: usize> Columns<N> {
    /// The rows of `text` that are not blank; `path` is for messages.
    ///
    /// Cells are divided by tabs, commas or semicolons. The header has its names in any order
    /// and case, and may have a title or `#` lines above it.
    pub fn parse(&self, text: &str, path: &Path) -> Result<Vec<Row<N>>> {
        let mut text = without_invisible(text);
        if self.header_optional && !text.bytes().any(|byte| DELIMITERS.contains(&byte)) {
            // A list that was typed, with spaces of any kind between its words.
            let cells = |line: &str| line.split_whitespace().collect::<Vec<_>>().join("\t") + "\n";
            text = text.lines().map(cells).collect();
        }
        let text = &text;
        let layout = self.header(text).or_else(|| self.by_position(text));
        let layout = layout.ok_or_else(|| {
            let names = self.required.join(" and ");
            Error::in_file(
                path,
                format!("no line names the columns {names}; add a header"),
            )
        })?;
        let above = text.split_inclusive('\n').take(layout.lines_above);
        let body = &text[above.map(str::len).sum()..];
        let mut reader = reader(body, layout.delimiter);
        let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
        loop {
            let start = reader.position().clone();
            if !reader
                .read_record(&mut record)
                .map_err(|e| Error::in_file(path, e.to_string()))?
            {
                return Ok(rows);
            }
            let raw = &body.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
            let blank_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
            let line = start.line() + (layout.lines_above + blank_lines) as u64;
            if has_open_quote(raw, &record) {
                let message = "a quotation mark opens a cell and is not closed; close or remove it";
                return Err(Error::at_line(path, line, message));
            }
            let filled = |cell: &str| !cell.trim().is_empty();
            if record.iter().skip(layout.width).any(filled) {
                let message = "the row has more cells than the header; put quotation marks \
                               around a cell that holds the separator";
                return Err(Error::at_line(path, line, message));
            }
            if record.iter().any(filled) {
                let cell = |at: Option<usize>| at.and_then(|at| record.get(at)).unwrap_or_default();
                let cells = layout.positions.map(|at| cell(at).trim().to_owned());
                rows.push(Row { line, cells });
            }
        }
    }

    fn header(&self, text: &str) -> Option<Layout<N>> {
        // Enough for any preamble, and a long list without a header is not searched to its end.
        const SEARCHED_LINES: usize = 200;
        let lines = (1..).zip(text.lines().take(SEARCHED_LINES));
        let mut lines = lines.filter(|(_, line)| !line.starts_with("# "));
        lines.find_map(|(lines_above, line)| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let cells = reader(line, delimiter).into_records().next()?.ok()?;
                let find = |name| {
                    cells
                        .iter()
                        .position(|c| c.trim().eq_ignore_ascii_case(name))
                };
                let complete = self.required.iter().all(|name| find(name).is_some());
                complete.then(|| Layout {
                    lines_above,
                    delimiter,
                    positions: self.names.map(find),
                    width: cells.len(),
                })
            })
        })
    }

    fn by_position(&self, text: &str) -> Option<Layout<N>> {
        let is_preamble = |line: &&str| line.starts_with('#') || line.trim().is_empty();
        let lines_above = text.lines().take_while(is_preamble).count();
        let first = text.lines().nth(lines_above).unwrap_or_default();
        let delimiter = DELIMITERS
            .into_iter()
            .find(|d| first.as_bytes().contains(d));
        self.header_optional.then(|| Layout {
            lines_above,
            delimiter: delimiter.unwrap_or(b'\t'),
            positions: std::array::from_fn(Some),
            width: usize::MAX,
        })
    }
}

/// The text without the zero-width characters that come along when words are pasted, and without
/// control characters, such as the padding of fixed-width exports.
pub fn without_invisible(text: &str) -> String {
    let is_zero_width = |c| "\u{AD}\u{200B}\u{200C}\u{200E}\u{200F}\u{2060}\u{FEFF}".contains(c);
    text.replace(
        |c: char| {
            if c.is_control() {
                !c.is_whitespace()
            } else {
                !c.is_alphanumeric() && is_zero_width(c)
            }
        },
        "",
    )
}

/// CSV that Excel opens as UTF-8, in which no cell can be a formula.
pub fn spreadsheet(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let as_text = |cell: String| {
        let is_formula = cell
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula && cell.parse::<f64>().is_err() {
            format!("'{cell}")
        } else {
            cell
        }
    };
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{FEFF}"));
    for row in rows {
        writer
            .write_record(row.into_iter().map(as_text))
            .expect("rows are equally long");
    }
    writer.into_inner().expect("writing to memory")
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// Whether a cell has swallowed the rows below it, which `csv` allows without a word.
fn has_open_quote(raw: &[u8], record: &csv::StringRecord) -> bool {
    let unpaired = memchr::memchr_iter(b'"', raw).count() % 2 == 1;
    (record.iter()).any(|cell| cell.contains('\n') && (unpaired || cell.contains('\t')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, header_optional: bool) -> Result<String> {
        let columns = Columns {
            names: ["word", "head", "note"],
            required: &["word", "head"],
            header_optional,
        };
        let rows = columns.parse(text, Path::new("t"))?;
        let show = |row: &Row<3>| format!("{}:{} ", row.line, row.cells.join("/"));
        Ok(rows.iter().map(show).collect())
    }

    #[test]
    fn reads_cells_by_name_or_position() {
        let cases = [
            ("word\thead\n甲\t乙\n", "2:甲/乙/ "),
            (
                "Title\n# word,head\n HEAD ;x;Word\n\n乙;;甲\n;;\n丁\n",
                "5:甲/乙/ 7:/丁/ ",
            ),
            (
                "word,head,note\n甲,乙,\"a,\nb\"\n丙,丁\n",
                "2:甲/乙/a,\nb 4:丙/丁/ ",
            ),
            (
                "# pairs\n甲\t乙\n\n丙\t丁\t戊\t己\n",
                "2:甲/乙/ 4:丙/丁/戊 ",
            ),
            ("", ""),
        ];
        for (text, rows) in cases {
            assert_eq!(parse(text, true).unwrap(), rows, "{text}");
        }
    }

    #[test]
    fn names_the_line_of_a_fault() {
        let cases = [
            ("甲\t乙\n", "t: no line names the columns word and head"),
            ("word,head\n甲,乙,丙\n", "t, line 2: the row has more cells"),
            (
                "word,head\n甲,乙\n丙,\"丁\n戊,己\n",
                "t, line 3: a quotation mark",
            ),
        ];
        for (text, start) in cases {
            let message = parse(text, false).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }
}
