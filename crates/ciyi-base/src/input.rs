//! The one place where users' files become text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::{iter, thread};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, IoContext, Job, Result};

/// Large enough that handing a block to a thread costs nothing beside the work on it, and small
/// enough that the block and its tokens stay in a core's own cache.
const BLOCK_BYTES: usize = 256 << 10;

/// The longest line that a reader of whole lines takes. Corpora have no limit.
const MAX_LINE_BYTES: usize = 256 << 20;

/// A legacy text encoding, parsed from a label such as `gb18030` or `big5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or_else(|| "use gb18030, big5 or utf-8".into())
    }
}

/// How to read text files.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// The encoding of files that have no byte-order mark. UTF-8 if absent.
    pub encoding: Option<Encoding>,
    /// Read lines that are not valid text as blank ones, and count them, instead of failing.
    pub skip_invalid: bool,
}

/// Counts the bytes taken from a file, so that progress follows its size on disk.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let n = self.0.read(buffer)?;
        self.1.fetch_add(n as u64, Ordering::Relaxed);
        Ok(n)
    }
}

fn open_counted(path: &Path, count: Arc<AtomicU64>) -> Result<Box<dyn Read + Send>> {
    let mut file: Box<dyn Read + Send> = match path.to_str() {
        Some("-") => Box::new(Counted(io::stdin(), count)),
        _ => Box::new(Counted(File::open(path).at(path)?, count)),
    };
    let mut head = Vec::new();
    file.by_ref().take(4).read_to_end(&mut head).at(path)?;
    let file = Cursor::new(head.clone()).chain(file);
    // Each decoder reads on past one stream: `cat` and parallel compressors make several.
    Ok(match head[..] {
        [0x1F, 0x8B, ..] => Box::new(flate2::read::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', b'1'..=b'9'] => Box::new(bzip2::read::MultiBzDecoder::new(file)),
        [0xFD, b'7', b'z', b'X'] => Box::new(liblzma::read::XzDecoder::new_multi_decoder(file)),
        [0x28, 0xB5, 0x2F, 0xFD] => Box::new(zstd::Decoder::new(file).at(path)?),
        _ => Box::new(file),
    })
}

/// The bytes of a file or of `-`, decompressed if they are gzip, zstd, bzip2 or xz.
pub fn open(path: &Path) -> Result<impl BufRead + Send + use<>> {
    let reader = open_counted(path, Arc::default())?;
    Ok(BufReader::with_capacity(BLOCK_BYTES, reader))
}

/// A whole text file, with `\n` after every line.
pub fn read_text(path: &Path, options: ReadOptions) -> Result<String> {
    let mut reader = TextReader::open(path, options)?;
    let mut text = String::new();
    while let Some(block) = reader.next_lines()? {
        text.push_str(&block.text);
    }
    Ok(text)
}

/// A stretch of a text file, with `\n` after every line.
#[derive(Debug, Default)]
pub struct Block {
    /// The text.
    pub text: String,
    /// The number of its first line, counting from 1.
    pub first_line: u64,
    /// Whether it begins with the rest of a line that was cut.
    pub continues_line: bool,
    /// How many of its lines were not valid text, and are blank here.
    pub invalid_lines: u64,
    /// How many more bytes of the file on disk have been read.
    pub file_bytes: u64,
}

impl Block {
    /// The lines and their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.first_line..).zip(self.text.split_terminator('\n'))
    }
}

/// Streams a text file in blocks, whatever its compression, byte-order mark and line ends.
pub struct TextReader {
    path: PathBuf,
    options: ReadOptions,
    reader: Box<dyn Read + Send>,
    file_bytes: Arc<AtomicU64>,
    pending: Vec<u8>,
    after_cr: bool,
    inside_line: bool,
    line: u64,
}

impl TextReader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self> {
        let file_bytes = Arc::<AtomicU64>::default();
        let bytes = open_counted(path, file_bytes.clone())?;
        Ok(Self {
            file_bytes,
            ..Self::new(path, bytes, options)
        })
    }

    /// Reads the bytes that [`open`] gave for `path`. Its blocks count no bytes of the file.
    pub fn new(path: &Path, bytes: impl Read + Send + 'static, options: ReadOptions) -> Self {
        let legacy = options.encoding.filter(|e| e.0 != encoding_rs::UTF_8);
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(legacy.map(|e| e.0))
            .bom_override(true)
            // Passing through would leave a legacy decoder in place after a UTF-8 mark.
            .utf8_passthru(legacy.is_none())
            .strip_bom(true)
            .build(bytes);
        Self {
            path: path.into(),
            options: ReadOptions {
                encoding: legacy,
                ..options
            },
            reader: Box::new(reader),
            file_bytes: Arc::default(),
            pending: Vec::new(),
            after_cr: false,
            inside_line: false,
            line: 1,
        }
    }

    /// The next block of whole lines.
    pub fn next_lines(&mut self) -> Result<Option<Block>> {
        self.next(false)
    }

    /// The next block of running text. A line longer than a block comes in pieces, cut after a
    /// sentence where it has one, so that memory does not follow the length of lines.
    pub fn next_prose(&mut self) -> Result<Option<Block>> {
        self.next(true)
    }

    /// Runs `work` on the blocks of whole lines, and `finish` on the results in the file's order.
    /// Each thread reads and finishes its own blocks, so nothing waits in a queue. They wait for
    /// each other, and so are not rayon's.
    pub fn in_order<T>(
        mut self,
        threads: usize,
        work: impl Fn(&Block) -> T + Sync,
        mut finish: impl FnMut(&Block, T) -> Result<()> + Send,
    ) -> Result<()> {
        // A file of one block is not worth starting threads for.
        let mut blocks = iter::from_fn(|| self.next_lines().transpose())
            .fuse()
            .peekable();
        let Some(block) = blocks.next().transpose()? else {
            return Ok(());
        };
        finish(&block, work(&block))?;
        if blocks.peek().is_none() {
            return Ok(());
        }
        // `finish` is a baton that each block's thread passes to the next block's. One that fails
        // drops it, which stops them all.
        let (first, baton) = mpsc::channel();
        let _ = first.send(finish);
        let input = Mutex::new((Some(blocks), baton));
        let run = || loop {
            let mut input = input.lock().expect("no holder panics");
            let (blocks, last) = &mut *input;
            let Some(block) = blocks.as_mut().and_then(Iterator::next) else {
                return Ok(());
            };
            blocks.take_if(|_| block.is_err());
            let (to_next, next) = mpsc::channel();
            let from_previous = std::mem::replace(last, next);
            drop(input);

            let result = block.map(|block| (work(&block), block));
            let Ok(mut finish) = from_previous.recv() else {
                return Ok(());
            };
            result.and_then(|(result, block)| finish(&block, result))?;
            let _ = to_next.send(finish);
        };
        thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(run)).collect();
            let results = helpers.into_iter().map(|helper| helper.join());
            results.fold(run(), |all, one| all.and(one.expect("no helper panics")))
        })
    }

    /// Tells the user how many [`Block::invalid_lines`] a file had, if any.
    pub fn warn_of_invalid(path: &Path, lines: u64, job: &Job) {
        if lines > 0 {
            let path = path.display();
            job.warn(format!(
                "{path}: {lines} lines could not be read, and were left blank"
            ));
        }
    }

    fn next(&mut self, cut_long_lines: bool) -> Result<Option<Block>> {
        let end = loop {
            let searched = self.pending.len();
            if !self.fill()? {
                break self.pending.len();
            }
            if let Some(at) = memchr::memrchr(b'\n', &self.pending[searched..]) {
                break searched + at + 1;
            }
            if cut_long_lines && self.pending.len() > BLOCK_BYTES {
                break pause(&self.pending);
            }
            if self.pending.len() > MAX_LINE_BYTES {
                let message = "the line is longer than 256 MB; split it";
                return Err(Error::at_line(&self.path, self.line, message));
            }
        };
        if end == 0 {
            return Ok(None);
        }
        let rest = self.pending.split_off(end);
        let mut bytes = std::mem::replace(&mut self.pending, rest);
        let first_line = self.line;
        self.line += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        let continues_line = std::mem::replace(&mut self.inside_line, !bytes.ends_with(b"\n"));
        if self.inside_line {
            bytes.push(b'\n');
        }
        self.decode(&bytes, first_line, continues_line).map(Some)
    }

    /// Reads some more, turning CRLF and CR into LF. False at the end of the file.
    fn fill(&mut self) -> Result<bool> {
        let start = self.pending.len();
        self.pending.reserve(BLOCK_BYTES);
        let read = if self.path == Path::new("-") {
            // Whoever is at the other end may wait for an answer before they send more.
            self.pending.resize(start + BLOCK_BYTES, 0);
            let read = self.reader.read(&mut self.pending[start..]);
            self.pending.truncate(start + read.as_ref().unwrap_or(&0));
            read
        } else {
            self.reader
                .by_ref()
                .take(BLOCK_BYTES as u64)
                .read_to_end(&mut self.pending)
        };
        let read = read.at(&self.path)?;
        if self.after_cr || memchr::memchr(b'\r', &self.pending[start..]).is_some() {
            for byte in self.pending.split_off(start) {
                match byte {
                    b'\n' if self.after_cr => {}
                    b'\r' => self.pending.push(b'\n'),
                    _ => self.pending.push(byte),
                }
                self.after_cr = byte == b'\r';
            }
        }
        Ok(read > 0)
    }

    fn valid<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        let text = simdutf8::basic::from_utf8(bytes).ok()?;
        // A legacy decoder marks what it cannot read, where UTF-8 is passed through as it is.
        let replaced = self.options.encoding.is_some() && text.contains('\u{FFFD}');
        (!replaced).then_some(text)
    }

    fn decode(&self, bytes: &[u8], first_line: u64, continues_line: bool) -> Result<Block> {
        let mut block = Block {
            text: String::with_capacity(bytes.len()),
            first_line,
            continues_line,
            invalid_lines: 0,
            file_bytes: self.file_bytes.swap(0, Ordering::Relaxed),
        };
        if let Some(text) = self.valid(bytes) {
            block.text.push_str(text);
            return Ok(block);
        }
        for (number, line) in (first_line..).zip(bytes.split_inclusive(|&b| b == b'\n')) {
            if let Some(text) = self.valid(line) {
                block.text.push_str(text);
            } else if self.options.skip_invalid {
                block.text.push('\n');
                block.invalid_lines += 1;
            } else {
                let name = self.options.encoding.map_or("UTF-8", |e| e.0.name());
                let message = format!(
                    "this is not {name} text; name the encoding with --encoding gb18030 or \
                     --encoding big5, or pass over such lines with --skip-invalid"
                );
                return Err(Error::at_line(&self.path, number, message));
            }
        }
        Ok(block)
    }
}

/// The best place to cut a long line: after a space, a sentence or a comma, else anywhere
/// between two characters.
fn pause(bytes: &[u8]) -> usize {
    let half = bytes.len() / 2;
    let tail = &bytes[half..];
    let after = |mark: &&str| memchr::memmem::rfind(tail, mark.as_bytes()).map(|i| i + mark.len());
    let character = || tail.iter().rposition(|byte| byte & 0xC0 != 0x80);
    let cut = [" ", "。", "，"].iter().find_map(after).or_else(character);
    half + cut.unwrap_or(tail.len())
}
