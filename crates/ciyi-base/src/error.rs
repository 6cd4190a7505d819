use std::io;
use std::path::{Path, PathBuf};

/// The result of any ciyi operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as one sentence that says what to do about it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages show what each field is")]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {}", name(path), explain(source))]
    Io { path: PathBuf, source: io::Error },
    /// A user's file holds something that cannot be used.
    #[error("{}{}: {message}", name(path), line.map_or(String::new(), |n| format!(", line {n}")))]
    Input {
        path: PathBuf,
        line: Option<u64>,
        message: String,
    },
    /// A request that cannot be carried out as it stands.
    #[error("{0}")]
    Invalid(String),
    /// Something that was asked for does not exist, or is not built yet.
    #[error("{0}")]
    Missing(String),
    /// A model does not have this word.
    #[error(
        "the model {model} does not have the word \"{word}\"{}",
        offer(suggestions)
    )]
    UnknownWord {
        word: String,
        model: String,
        /// Queries that the model can answer.
        suggestions: Vec<String>,
    },
    /// A stored file is not as it was written.
    #[error("{} is damaged ({reason}); rebuild it with `{rebuild}`", path.display())]
    Corrupt {
        path: PathBuf,
        reason: String,
        rebuild: String,
    },
    /// A download failed.
    #[error("{0}")]
    Network(String),
    /// The job was asked to stop.
    #[error("stopped before the job was done")]
    Cancelled,
}

impl Error {
    /// A fault in a user's file as a whole.
    pub fn in_file(path: &Path, message: impl ToString) -> Self {
        Self::Input {
            path: path.into(),
            line: None,
            message: message.to_string(),
        }
    }

    /// A fault on one line of a user's file, counting from 1.
    pub fn at_line(path: &Path, line: u64, message: impl ToString) -> Self {
        Self::Input {
            path: path.into(),
            line: Some(line),
            message: message.to_string(),
        }
    }
}

fn name(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "standard input or output".into(),
        _ => path.display().to_string(),
    }
}

fn explain(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
        io::ErrorKind::StorageFull => "the disk is full; free some space and try again".into(),
        io::ErrorKind::IsADirectory => "this is a folder; name a file".into(),
        io::ErrorKind::UnexpectedEof => "the file ends too early; get a whole copy".into(),
        _ => error.to_string(),
    }
}

fn offer(suggestions: &[String]) -> String {
    match suggestions {
        [] => String::new(),
        _ => format!("; try {}", suggestions.join(", ")),
    }
}

/// Adds the path to an I/O error.
pub trait IoContext<T> {
    /// Names the file that the operation was on.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io {
            path: path.into(),
            source: source.into(),
        })
    }
}

/// Like `OnceLock::get_or_init`, for a value whose making can fail.
pub fn once<T>(cell: &std::sync::OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
