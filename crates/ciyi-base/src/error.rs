use std::io;
use std::path::{Path, PathBuf};

use crate::{Message, message};

/// The result of any ciyi operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as one sentence that says what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[allow(missing_docs, reason = "`message` shows what each field is")]
pub enum Error {
    /// A file could not be read or written.
    Io { path: PathBuf, source: io::Error },
    /// A user's file holds something that cannot be used.
    Input {
        path: PathBuf,
        line: Option<u64>,
        message: Message,
    },
    /// A request that cannot be carried out as it stands.
    Invalid(Message),
    /// Something that was asked for does not exist, or is not built yet.
    Missing(Message),
    /// A model does not have this word.
    UnknownWord {
        word: String,
        model: String,
        /// Queries that the model can answer.
        suggestions: Vec<String>,
    },
    /// A stored file is not as it was written.
    Corrupt {
        path: PathBuf,
        reason: String,
        rebuild: String,
    },
    /// A download failed.
    Network(String),
    /// The job was asked to stop.
    Cancelled,
}

impl Error {
    /// A request that cannot be carried out as it stands.
    pub fn invalid(message: impl Into<Message>) -> Self {
        Self::Invalid(message.into())
    }

    /// Something that does not exist, or is not built yet.
    pub fn missing(message: impl Into<Message>) -> Self {
        Self::Missing(message.into())
    }

    /// A fault in a user's file as a whole.
    pub fn in_file(path: &Path, message: impl Into<Message>) -> Self {
        Self::Input {
            path: path.into(),
            line: None,
            message: message.into(),
        }
    }

    /// A fault on one line of a user's file, counting from 1.
    pub fn at_line(path: &Path, line: u64, message: impl Into<Message>) -> Self {
        Self::Input {
            path: path.into(),
            line: Some(line),
            message: message.into(),
        }
    }

    /// What it says, in each language.
    pub fn message(&self) -> Message {
        match self {
            Self::Io { path, source } => about_file(path, None, &explain(source)),
            Self::Input {
                path,
                line,
                message,
            } => about_file(path, *line, message),
            Self::Invalid(message) | Self::Missing(message) => message.clone(),
            Self::UnknownWord {
                word,
                model,
                suggestions,
            } => {
                let offer = offer(suggestions);
                message!(
                    "the model {model} does not have the word \"{word}\"{offer}",
                    "模型 {model} 里没有“{word}”{offer}",
                    "模型 {model} 裡沒有「{word}」{offer}",
                    [offer]
                )
            }
            Self::Corrupt {
                path,
                reason,
                rebuild,
            } => {
                let path = path.display();
                message!(
                    "{path} is damaged ({reason}); rebuild it with `{rebuild}`",
                    "{path} 已损坏，请用 `{rebuild}` 重建",
                    "{path} 已損毀，請用 `{rebuild}` 重建"
                )
            }
            Self::Network(text) => text.as_str().into(),
            Self::Cancelled => "stopped before the job was done".into(),
        }
    }
}

fn about_file(path: &Path, line: Option<u64>, fault: &Message) -> Message {
    let name = match path.to_str() {
        Some("-") => "standard input or output".into(),
        _ => path.display().to_string(),
    };
    let line = line.map_or(String::new(), |n| format!(", line {n}"));
    message!(
        "{name}{line}: {fault}",
        "{name}{line}: {fault}",
        "{name}{line}: {fault}",
        [fault]
    )
}

fn explain(error: &io::Error) -> Message {
    match error.kind() {
        io::ErrorKind::NotFound => message!(
            "no such file or folder; check the path",
            "没有这个文件或文件夹，请检查路径",
            "沒有這個檔案或資料夾，請檢查路徑"
        ),
        io::ErrorKind::StorageFull => message!(
            "the disk is full; free some space and try again",
            "磁盘已满，请腾出空间后再试",
            "磁碟已滿，請騰出空間後再試"
        ),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            message!("{error}", "没有访问或写入的权限", "沒有存取或寫入的權限")
        }
        io::ErrorKind::IsADirectory => "this is a folder; name a file".into(),
        io::ErrorKind::UnexpectedEof => "the file ends too early; get a whole copy".into(),
        _ => error.to_string().into(),
    }
}

fn offer(suggestions: &[String]) -> Message {
    if suggestions.is_empty() {
        return "".into();
    }
    let words = Message::list(suggestions);
    message!(
        "; try {words}",
        "，可以试试：{words}",
        "，可以試試：{words}",
        [words]
    )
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
