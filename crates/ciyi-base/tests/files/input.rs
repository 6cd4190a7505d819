use std::io::Write;

use ciyi_base::{Block, ReadOptions, Result, TextReader, read_text};
use niffler::compression::Format;
use tempfile::NamedTempFile;

use crate::assert_fails;

/// The reader's block size, for cases that must straddle it.
const BLOCK: usize = 256 << 10;

fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn read(bytes: &[u8], encoding: Option<&str>) -> Result<String> {
    let options = ReadOptions {
        encoding: encoding.map(|label| label.parse().unwrap()),
        skip_invalid: false,
    };
    read_text(file(bytes).path(), options)
}

fn prose(bytes: &[u8], skip_invalid: bool) -> Vec<Block> {
    let (file, options) = (
        file(bytes),
        ReadOptions {
            encoding: None,
            skip_invalid,
        },
    );
    let mut reader = TextReader::open(file.path(), options).unwrap();
    std::iter::from_fn(|| reader.next_prose().unwrap()).collect()
}

fn compress(text: &str, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer =
        niffler::get_writer(Box::new(&mut bytes), format, niffler::Level::One).unwrap();
    writer.write_all(text.as_bytes()).unwrap();
    drop(writer);
    bytes
}

#[test]
fn every_line_ends_in_one_line_feed() {
    let cases = [
        ("", ""),
        ("a", "a\n"),
        ("\n\n", "\n\n"),
        ("甲\n乙", "甲\n乙\n"),
        ("甲\r\n\r\n乙\r\n", "甲\n\n乙\n"),
        ("甲\r\r乙\r", "甲\n\n乙\n"),
        ("甲\n\r乙\r\n丙", "甲\n\n乙\n丙\n"),
    ];
    for (text, lines) in cases {
        assert_eq!(read(text.as_bytes(), None).unwrap(), lines, "{text:?}");
    }
}

#[test]
fn a_crlf_across_two_blocks_is_one_line_end() {
    for length in BLOCK - 2..=BLOCK {
        let line = "a".repeat(length);
        let text = read(format!("{line}\r\nb\r\n").as_bytes(), None).unwrap();
        assert_eq!(text.strip_prefix(&line), Some("\nb\n"), "{length}");
    }
}

#[test]
fn a_byte_order_mark_settles_the_encoding() {
    let text = "\u{FEFF}茶𠮷\r\n酒";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let cases: [Vec<u8>; 3] = [
        text.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in cases {
        for encoding in [None, Some("big5")] {
            assert_eq!(read(&bytes, encoding).unwrap(), "茶𠮷\n酒\n", "{bytes:x?}");
        }
    }
}

#[test]
fn legacy_encodings_are_read_when_named() {
    let cases: [(&str, &[u8]); 2] = [
        ("gb18030", b"\xD6\xD0\xCE\xC4"),
        ("big5", b"\xA4\xA4\xA4\xE5"),
    ];
    for (label, bytes) in cases {
        assert_eq!(read(bytes, Some(label)).unwrap(), "中文\n");
        assert_fails(read(bytes, None), "--encoding");
    }
    assert_fails(read(b"a\n\xFF\n", Some("big5")), "line 2: this is not Big5");
}

#[test]
fn compressed_files_are_read_whole_or_refused() {
    for format in [Format::Gzip, Format::Zstd, Format::Bzip, Format::Lzma] {
        let (first, second) = (compress("甲\r\n", format), compress("乙\n", format));
        assert_eq!(read(&first, None).unwrap(), "甲\n", "{format:?}");
        // As `cat` and parallel compressors make them.
        let joined = [&first[..], &second].concat();
        assert_eq!(read(&joined, None).unwrap(), "甲\n乙\n", "{format:?}");
        assert!(read(&first[..first.len() - 6], None).is_err(), "{format:?}");
    }
}

#[test]
fn text_that_begins_like_bzip2_is_text() {
    assert_eq!(read("BZ4X上市\n".as_bytes(), None).unwrap(), "BZ4X上市\n");
}

#[test]
fn long_lines_are_cut_at_a_pause_with_nothing_lost() {
    for (part, end) in [
        ("茶 酒。", " "),
        ("茶，酒。水", "。"),
        ("茶，酒", "，"),
        ("𠮷a茶", ""),
    ] {
        let line = part.repeat(3 * BLOCK / part.len());
        let blocks = prose(line.as_bytes(), false);
        let pieces: Vec<_> = blocks
            .iter()
            .map(|b| b.text.trim_end_matches('\n'))
            .collect();
        assert!(pieces.len() > 1 && pieces[0].ends_with(end), "{part}");
        assert!(pieces.concat() == line, "{part}");
        for (index, block) in blocks.iter().enumerate() {
            assert_eq!((block.first_line, block.continues_line), (1, index > 0));
        }
        assert!(
            read(line.as_bytes(), None).unwrap() == line + "\n",
            "{part}"
        );
    }
}

#[test]
fn invalid_bytes_are_named_by_line_or_counted() {
    let bytes = ["茶\n".repeat(BLOCK / 2).as_bytes(), b"a\xFF\nb\n"].concat();
    let fault = format!("line {}: this is not UTF-8", BLOCK / 2 + 1);
    assert_fails(read(&bytes, None), &fault);

    let blocks = prose(&bytes, true);
    let sum = |field: fn(&Block) -> u64| blocks.iter().map(field).sum::<u64>();
    assert_eq!(sum(|block| block.invalid_lines), 1);
    assert_eq!(sum(|block| block.file_bytes), bytes.len() as u64);
    assert!(blocks.last().unwrap().text.ends_with("\nb\n"));
    assert_eq!(prose(b"a\n\xFF\nb", true)[0].text, "a\n\n");
}
