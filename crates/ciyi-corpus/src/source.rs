//! The files of a corpus, as blocks of paragraphs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ciyi_base::{Block, Error, IoContext, ReadOptions, Result, TextReader};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

/// About the size of a block of a text file.
const PARQUET_BLOCK_BYTES: usize = 256 << 10;

/// The files under `paths`, in order, and their total size if none is a pipe.
pub(crate) fn list(paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Option<u64>)> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new("-") || !fs::metadata(path).at(path)?.is_dir() {
            files.push(path.clone());
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in walk
            .into_iter()
            .filter_entry(|e| e.depth() == 0 || !is_litter(e))
        {
            let entry = entry.map_err(|error| Error::in_file(path, error.to_string()))?;
            if entry.file_type().is_file() {
                files.push(entry.into_path());
            }
        }
    }
    let size = |path| {
        fs::metadata(path)
            .ok()
            .filter(|m| m.is_file())
            .map(|m| m.len())
    };
    let total = files.iter().map(size).sum();
    Ok((files, total))
}

/// What operating systems, editors and Spark leave in a folder.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || matches!(
            &*name,
            "thumbs.db" | "desktop.ini" | "__macosx" | "_success"
        )
}

/// An open file of the corpus.
pub(crate) enum Source {
    Text(TextReader),
    JsonLines(TextReader),
    Parquet {
        rows: RowIter<'static>,
        bytes_per_row: u64,
    },
}

impl Source {
    pub fn open(path: &Path, options: ReadOptions, pretokenized: bool) -> Result<Self> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let compressed = [".gz", ".zst", ".bz2", ".xz"];
        let name = compressed
            .iter()
            .find_map(|e| name.strip_suffix(e))
            .unwrap_or(&name);
        match name.rsplit_once('.').unwrap_or_default().1 {
            "parquet" => Self::open_parquet(path, pretokenized),
            "jsonl" | "ndjson" | "json" => Ok(Self::JsonLines(TextReader::open(path, options)?)),
            _ => Ok(Self::Text(TextReader::open(path, options)?)),
        }
    }

    fn open_parquet(path: &Path, pretokenized: bool) -> Result<Self> {
        let fault = |error: ParquetError| Error::in_file(path, error.to_string());
        let file = File::open(path).at(path)?;
        let size = file.metadata().at(path)?.len();
        let reader = SerializedFileReader::new(file).map_err(fault)?;
        let metadata = reader.metadata().file_metadata();
        let schema = metadata.schema();
        let column = |name| {
            schema
                .get_fields()
                .iter()
                .find(|field| field.name() == name)
        };
        let text = column("tokens").filter(|_| pretokenized).or(column("text"));
        let text = text.ok_or_else(|| Error::in_file(path, "name the column of text `text`"))?;
        let columns = Type::group_type_builder(schema.name()).with_fields(vec![text.clone()]);
        let columns = columns.build().map_err(fault)?;
        Ok(Self::Parquet {
            bytes_per_row: size / metadata.num_rows().max(1) as u64,
            rows: RowIter::from_file_into(Box::new(reader))
                .project(Some(columns))
                .map_err(fault)?,
        })
    }

    /// The next block, and whether it still has to go through [`texts_of_records`], which any
    /// thread can do while another reads on.
    pub fn next(&mut self, path: &Path) -> Result<Option<(Block, bool)>> {
        let (rows, bytes_per_row) = match self {
            Self::Text(reader) => return Ok(reader.next_prose()?.map(|block| (block, false))),
            Self::JsonLines(reader) => return Ok(reader.next_lines()?.map(|block| (block, true))),
            Self::Parquet {
                rows,
                bytes_per_row,
            } => (rows, *bytes_per_row),
        };
        let mut block = Block::default();
        while block.text.len() < PARQUET_BLOCK_BYTES
            && let Some(row) = rows.next()
        {
            let row = row.map_err(|error| Error::in_file(path, error.to_string()))?;
            match row.get_column_iter().next() {
                Some((_, Field::Str(text))) => block.text.push_str(text),
                Some((_, Field::ListInternal(tokens))) => {
                    for token in tokens.elements() {
                        let Field::Str(token) = token else {
                            return Err(Error::in_file(
                                path,
                                "the lists of tokens must hold strings",
                            ));
                        };
                        block.text.extend([token, " "]);
                    }
                }
                Some((_, Field::Null)) => {}
                _ => return Err(Error::in_file(path, "the column `text` must hold strings")),
            }
            block.text.push('\n');
            block.file_bytes += bytes_per_row;
        }
        Ok((!block.text.is_empty()).then_some((block, false)))
    }
}

/// Replaces each JSON line of a block with its `text` field.
pub(crate) fn texts_of_records(block: &mut Block, path: &Path, options: ReadOptions) -> Result<()> {
    #[derive(Deserialize)]
    struct Record {
        // Naming a deserialiser makes the field required, though it may be null.
        #[serde(deserialize_with = "Option::deserialize")]
        text: Option<String>,
    }
    let (mut texts, mut invalid) = (String::new(), 0);
    for (number, line) in block.lines().filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str::<Record>(line) {
            Ok(record) => texts.extend([record.text.as_deref().unwrap_or_default(), "\n"]),
            Err(_) if options.skip_invalid => invalid += 1,
            Err(_) => {
                let message = "each line must be a JSON object with a \"text\" string; \
                               mend it, or pass over such lines with --skip-invalid";
                return Err(Error::at_line(path, number, message));
            }
        }
    }
    block.text = texts;
    block.invalid_lines += invalid;
    Ok(())
}
