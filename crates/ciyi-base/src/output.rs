//! Files written for the user: whole or not at all, and never over their work by accident.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, IoContext, Result};

/// A file, or standard output for `-`. The file appears only on [`Output::finish`].
pub struct Output {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
    partial: Option<Partial>,
}

struct Partial {
    path: PathBuf,
    target: PathBuf,
    file: File,
}

impl Partial {
    /// Its name is fixed, so the next run takes over what a killed one left.
    fn create(path: &Path) -> io::Result<Self> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let path = target.with_file_name(format!(".{name}.partial"));
        let mut options = File::options();
        let file = options.write(true).create(true).open(&path)?;
        file.try_lock()
            .map_err(|_| io::Error::other("another command is writing this file"))?;
        file.set_len(0)?;
        Ok(Self { path, target, file })
    }
}

impl Output {
    /// Begins to write `path`. A file that already holds something is replaced only with `force`.
    pub fn create(path: &Path, force: bool) -> Result<Self> {
        let mut partial = None;
        let sink: Box<dyn Write + Send> = match fs::metadata(path) {
            _ if path == Path::new("-") => Box::new(io::stdout()),
            Ok(pipe) if !pipe.is_file() => Box::new(File::create(path).at(path)?),
            Ok(file) if file.len() > 0 && !force => {
                let message = "the file exists; choose another name, or replace it with --force";
                return Err(Error::in_file(path, message));
            }
            _ => {
                let partial = partial.insert(Partial::create(path).at(path)?);
                Box::new(partial.file.try_clone().at(path)?)
            }
        };
        Ok(Self {
            path: path.into(),
            writer: BufWriter::with_capacity(1 << 20, sink),
            partial,
        })
    }

    /// Appends bytes.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).at(&self.path)
    }

    /// Hands on what has been put so far, for a reader at the other end of a pipe.
    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().at(&self.path)
    }

    /// Puts the finished file in place.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Some(partial) = &self.partial {
            partial.file.sync_all().at(&self.path)?;
            fs::rename(&partial.path, &partial.target).at(&self.path)?;
        }
        self.partial = None;
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some(partial) = &self.partial {
            let _ = fs::remove_file(&partial.path);
        }
    }
}
