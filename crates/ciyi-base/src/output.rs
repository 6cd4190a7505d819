//! Files written for the user: whole or not at all, and never over their work by accident.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, IoContext, Result};

const IN_USE: &str = "another command is writing this file; wait for it, or choose another name";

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
        let name = format!(".{name}.partial");
        let path = target.with_file_name(&name);
        let mut options = File::options();
        let file = options.write(true).create(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => file.set_len(0).map(|()| Self { path, target, file }),
            Err(TryLockError::WouldBlock) => Err(io::Error::other(IN_USE)),
            Err(TryLockError::Error(_)) => Self::create_without_lock(target, &name),
        }
    }

    /// Without locks, a killed writer cannot be told from a live one. So each has a name of its
    /// own and removes the others' files, and of two at once the earlier fails.
    fn create_without_lock(target: PathBuf, name: &str) -> io::Result<Self> {
        let is_number = |suffix: &str| suffix.bytes().all(|byte| byte.is_ascii_digit());
        for entry in fs::read_dir(target.with_file_name("."))?.flatten() {
            let other = entry.file_name().to_string_lossy().into_owned();
            if other.strip_prefix(name).is_some_and(is_number) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let random = RandomState::new().hash_one(()) as u32;
        let path = target.with_file_name(format!("{name}{random}"));
        let file = File::create_new(&path)?;
        Ok(Self { path, target, file })
    }

    fn finish(&self) -> io::Result<()> {
        self.file.sync_all()?;
        match fs::rename(&self.path, &self.target) {
            Err(_) if !self.path.exists() && self.path.with_file_name(".").exists() => {
                Err(io::Error::other(IN_USE))
            }
            result => result,
        }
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

    /// Begins a NumPy file (format 1.0) of little-endian f32, whose rows are to be put next.
    pub fn put_npy_header(&mut self, rows: usize, dim: usize) -> Result<()> {
        /// With the ten bytes before it, this starts the rows at byte 128.
        const HEADER_BYTES: u16 = 118;
        let fields =
            format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {dim}), }}");
        let width = usize::from(HEADER_BYTES) - "\n".len();
        self.put(b"\x93NUMPY\x01\x00")?;
        self.put(&HEADER_BYTES.to_le_bytes())?;
        self.put(format!("{fields:width$}\n").as_bytes())
    }

    /// Hands on what has been put so far, for a reader at the other end of a pipe.
    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().at(&self.path)
    }

    /// Puts the finished file in place.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Some(partial) = &self.partial {
            partial.finish().at(&self.path)?;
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
