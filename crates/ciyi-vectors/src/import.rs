//! Reading other people's vectors: word2vec's text and binary formats, fastText's `.vec`, and text
//! without a header.

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use ciyi_base::{Block, Error, IoContext, Job, ReadOptions, Result, Stage, Steps, TextReader};
use foldhash::HashSet;
use rayon::prelude::*;

use crate::Vectors;

/// Both are far above any published word vectors.
const MAX_WORDS: u64 = 100_000_000;
const MAX_DIM: usize = 16_384;
const MAX_WORD_BYTES: u64 = 10_000;
const GAPS: [char; 2] = [' ', '\t'];

/// How many rows follow, and how many numbers each has.
fn header(line: &str) -> Option<(u128, u128)> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [words, dim] => words.parse().ok().zip(dim.parse().ok()),
        _ => None,
    }
}

/// After the header, a row of text ends in a number, and one of bytes next to never seems to.
fn is_binary(head: &[u8]) -> bool {
    let mut lines = head
        .split(|&byte| byte == b'\n' || byte == b'\r')
        .map(<[u8]>::trim_ascii);
    let has_header = lines
        .next()
        .and_then(|line| header(str::from_utf8(line).ok()?))
        .is_some();
    let ends_in_text = |row: &[u8]| {
        let last = row
            .rsplit(u8::is_ascii_whitespace)
            .next()
            .unwrap_or_default();
        last.len() < row.len()
            && last
                .iter()
                .all(|byte| b"0123456789+-.,:eEnNaAiIfF".contains(byte))
    };
    let is_prose = str::from_utf8(head)
        .is_ok_and(|text| !text.contains(|c: char| c.is_control() && !c.is_whitespace()));
    has_header
        && !is_prose
        && lines
            .find(|row| !row.is_empty())
            .is_some_and(|row| !ends_in_text(row))
}

struct Import<'a> {
    path: &'a Path,
    job: &'a Job,
    stage: Stage,
    promised: Option<u64>,
    /// How many rows there were, with those that were left out.
    read: u64,
    seen: HashSet<String>,
    repeated: u64,
    vectors: Vectors,
}

impl Vectors {
    /// Reads a file of vectors, compressed or not. Of a word that is listed twice, the first is kept.
    pub fn read(path: &Path, options: ReadOptions, job: &Job) -> Result<Self> {
        let (mut file, mut head) = (ciyi_base::open(path)?, Vec::new());
        // Enough for the longest first row.
        file.by_ref()
            .take(1 << 20)
            .read_to_end(&mut head)
            .at(path)?;
        let foreign = match head[..] {
            [0x80, 2..=5, ..] => {
                "this is a Python pickle, as gensim's save() writes; save it with save_word2vec_format()"
            }
            [0xBA, 0x16, 0x4F, 0x2F, ..] => {
                "this is a fastText model; import the .vec file that comes with it"
            }
            [0x93, b'N', b'U', b'M', ..] => {
                "this is a NumPy array, which has no words; save it in word2vec's format"
            }
            [b'P', b'K', 3, 4, ..] => "this is a zip archive; unpack it first",
            _ => "",
        };
        if !foreign.is_empty() {
            return Err(Error::in_file(path, foreign));
        }
        let vectors = Self::default();
        let mut import = Import {
            path,
            job,
            stage: Stage::default(),
            promised: None,
            read: 0,
            seen: HashSet::default(),
            repeated: 0,
            vectors,
        };
        let (binary, file) = (is_binary(&head), Cursor::new(head).chain(file));
        let lines = if binary {
            import.binary(file)?
        } else {
            import.text(TextReader::new(path, file, options))?
        };
        import.finish(lines)
    }
}

impl Import<'_> {
    /// Takes the shape from the first line, and says whether that is a header.
    fn begin(&mut self, number: u64, line: &str) -> Result<bool> {
        let fields: Vec<_> = line.split(GAPS).filter(|field| !field.is_empty()).collect();
        let is_number = |field: &&&str| {
            field.starts_with(|c: char| c.is_ascii_digit() || "+-.nNiI".contains(c))
                && (field.contains(':') || field.parse::<f32>().is_ok())
        };
        let numbers = fields.iter().skip(1).rev().take_while(is_number).count();
        let (words, dim) =
            header(line).map_or((None, numbers as u128), |(words, dim)| (Some(words), dim));
        let advice = match (words, dim) {
            (None, 0) => {
                "this is not a file of vectors; write a word and its numbers on each line".into()
            }
            _ if words > Some(MAX_WORDS.into()) || dim == 0 || dim > MAX_DIM as u128 => {
                format!(
                    "a model has at most {MAX_WORDS} words of 1 to {MAX_DIM} dimensions; check this line"
                )
            }
            _ => {
                (self.promised, self.vectors.dim) = (words.map(|words| words as u64), dim as usize);
                self.stage = self.job.stage(
                    "Reading vectors",
                    self.promised.map_or(Steps::Unknown, Steps::Items),
                );
                return Ok(words.is_some());
            }
        };
        Err(Error::at_line(self.path, number, advice))
    }

    fn add(&mut self, word: &str, row: &[f32]) {
        // Exports write a word's inner spaces so, for readers that would stop at a plain one.
        let word = if word.trim_matches('\u{A0}') == word {
            word.replace('\u{A0}', " ")
        } else {
            word.into()
        };
        if self.seen.insert(word.clone()) {
            self.vectors.words.push(word);
            self.vectors.rows.extend_from_slice(row);
        } else {
            self.repeated += 1;
        }
    }

    /// Returns the number of the last line, as [`Import::binary`] does.
    fn text(&mut self, mut reader: TextReader) -> Result<u64> {
        let mut next = || {
            let blocks = std::iter::from_fn(|| reader.next_lines().transpose());
            blocks
                .take(16 * rayon::current_num_threads())
                .collect::<Result<Vec<_>>>()
        };
        let (mut blocks, mut header_line, mut last, mut invalid) = (next()?, 0, 0, 0);
        if let Some((number, line)) = blocks
            .iter()
            .flat_map(Block::lines)
            .find(|(_, line)| !line.trim().is_empty())
            && self.begin(number, line)?
        {
            header_line = number;
        }
        while !blocks.is_empty() {
            let (path, dim) = (self.path, self.vectors.dim);
            let (later, parsed) = rayon::join(&mut next, || {
                blocks
                    .par_iter()
                    .map(|block| parse_block(block, header_line, dim, path))
                    .collect::<Vec<_>>()
            });
            for (parsed, block) in parsed.into_iter().zip(&blocks) {
                let (words, rows) = parsed?;
                words
                    .iter()
                    .zip(rows.chunks(dim.max(1)))
                    .for_each(|(word, row)| self.add(word, row));
                self.read += words.len() as u64 + block.invalid_lines;
                invalid += block.invalid_lines;
                self.stage.advance(words.len() as u64)?;
            }
            last = blocks
                .last()
                .and_then(|block| block.lines().last())
                .map_or(last, |(number, _)| number);
            blocks = later?;
        }
        if invalid > 0 {
            self.job.warn(format!(
                "{}: {invalid} lines could not be read, and were left out",
                self.path.display()
            ));
        }
        Ok(last)
    }

    fn binary(&mut self, mut file: impl BufRead) -> Result<u64> {
        let (mut word, path) = (Vec::new(), self.path);
        file.read_until(b'\n', &mut word).at(path)?;
        self.begin(1, &String::from_utf8_lossy(&word))?;
        let (mut bytes, mut row) = (vec![[0; 4]; self.vectors.dim], Vec::new());
        loop {
            word.clear();
            file.by_ref()
                .take(MAX_WORD_BYTES)
                .read_until(b' ', &mut word)
                .at(path)?;
            if word.trim_ascii().is_empty() && file.fill_buf().at(path)?.is_empty() {
                return Ok(self.read + 1);
            }
            self.read += 1;
            let number = self.read;
            let fault = |what| {
                Error::in_file(
                    path,
                    format!("row {number} {what}; get a whole copy, or export it again"),
                )
            };
            match file.read_exact(bytes.as_flattened_mut()) {
                Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                    return Err(fault("is cut short"));
                }
                read => read.at(path)?,
            }
            row.clear();
            row.extend(bytes.iter().map(|&x| f32::from_le_bytes(x)));
            if !word.ends_with(b" ") || !row.iter().all(|x| is_usable(*x)) {
                return Err(fault("is not a word and finite numbers"));
            }
            match str::from_utf8(word.trim_ascii()) {
                Ok(word) if !word.is_empty() => self.add(word, &row),
                _ => self.job.warn(format!(
                    "{}: the word of row {number} is not UTF-8 text, and was left out",
                    path.display()
                )),
            }
            self.stage.advance(1)?;
        }
    }

    fn finish(self, last_line: u64) -> Result<Vectors> {
        let Self {
            path,
            read,
            repeated,
            ..
        } = self;
        if let Some(promised) = self.promised.filter(|&promised| promised != read) {
            let message = format!(
                "the file ends after {read} rows, but its header promises {promised}; get a whole copy, or mend the header"
            );
            return Err(Error::at_line(path, last_line, message));
        }
        if self.vectors.words.is_empty() {
            return Err(Error::in_file(
                path,
                "there are no vectors here; check the path",
            ));
        }
        if repeated > 0 {
            self.job.warn(format!(
                "{}: {repeated} rows repeat an earlier word, whose first row was kept",
                path.display()
            ));
        }
        Ok(self.vectors)
    }
}

/// Not NaN, and small enough that a sum of squares stays finite.
fn is_usable(x: f32) -> bool {
    x.abs() < 1e15
}

fn parse_block<'a>(
    block: &'a Block,
    header_line: u64,
    dim: usize,
    path: &Path,
) -> Result<(Vec<&'a str>, Vec<f32>)> {
    let (mut words, mut rows) = (Vec::new(), Vec::with_capacity(block.text.len() / 4));
    for (number, line) in block
        .lines()
        .filter(|&(number, line)| number > header_line && !line.trim().is_empty())
    {
        rows.resize(rows.len() + dim, 0.0);
        let word = parse_row(line, &mut rows[words.len() * dim..]);
        words.push(word.map_err(|advice| Error::at_line(path, number, advice))?);
    }
    Ok((words, rows))
}

/// Fills `row` from the end of the line, so that the word may hold spaces. Returns the word.
fn parse_row<'a>(line: &'a str, row: &mut [f32]) -> Result<&'a str, String> {
    let (dim, mut rest) = (row.len(), line.trim_end());
    let uneven =
        |how| format!("the row has {how} than {dim} numbers after its word; mend or remove it");
    for x in row.iter_mut().rev() {
        let gap = rest
            .bytes()
            .rposition(|byte| byte == b' ' || byte == b'\t')
            .ok_or_else(|| uneven("fewer"))?;
        let field = &rest[gap + 1..];
        *x = field.parse().ok().filter(|&x| is_usable(x)).ok_or_else(|| match field.contains(':') {
            true => "these are sparse vectors, as index:value pairs; import the dense ones, such as SGNS".into(),
            false => format!("\"{}\" is not a finite number; mend or remove the row", field.chars().take(20).collect::<String>()),
        })?;
        rest = rest[..gap].trim_ascii_end();
    }
    match rest.trim_ascii().rsplit_once(GAPS) {
        _ if rest.is_empty() => Err(uneven("fewer")),
        // `Windows 95` is a word, and `猫 0.12` is a row that is too long.
        Some((_, last)) if last.contains('.') && last.parse::<f32>().is_ok() => Err(uneven("more")),
        _ => Ok(rest.trim_ascii()),
    }
}
