//! XML as a tree that remembers where each element was, so that a file can be changed in place.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use ciyi_base::{Error, Result};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

/// WN-LMF needs six levels. The limit keeps dropping a tree from overflowing the stack.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub(crate) struct Element<'a> {
    pub name: &'a str,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
    pub text: String,
    pub children: Vec<Element<'a>>,
    /// The bytes of the start tag.
    pub tag: Range<usize>,
    /// Where the end tag ends, or the start tag if it closes itself.
    pub end: usize,
}

impl<'a> Element<'a> {
    /// An attribute's value, or nothing.
    pub fn get(&self, name: &str) -> &str {
        let found = self.attributes.iter().find(|(key, _)| *key == name);
        found.map_or("", |(_, value)| value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The names and values of its attributes.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.attributes
            .iter()
            .map(|(name, value)| (*name, &**value))
    }
}

pub(crate) struct Document<'a> {
    pub root: Element<'a>,
    /// The XML declaration and the DOCTYPE.
    pub declarations: Vec<Range<usize>>,
}

/// Parses a document. It expands no entity but XML's own five, and opens no other file.
pub(crate) fn parse<'a>(text: &'a str, path: &Path) -> Result<Document<'a>> {
    let mut reader = Reader::from_str(text);
    read(&mut reader, text).map_err(|reason| {
        let line = line_at(text, reader.buffer_position() as usize);
        let message = format!("this XML cannot be read ({reason}); mend it or get a whole copy");
        Error::at_line(path, line, message)
    })
}

/// The number of the line that holds this byte.
pub(crate) fn line_at(text: &str, offset: usize) -> u64 {
    let before = text.bytes().take(offset);
    before.filter(|&byte| byte == b'\n').count() as u64 + 1
}

type Parsed<T> = Result<T, Box<dyn std::error::Error>>;

fn read<'a>(reader: &mut Reader<&'a [u8]>, text: &'a str) -> Parsed<Document<'a>> {
    // The reader passes over this mark without counting it.
    if text.starts_with('\u{FEFF}') {
        return Err("it has two byte-order marks".into());
    }
    let (mut current, mut parents) = (Element::default(), Vec::new());
    let mut declarations = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event()?;
        let span = start..reader.buffer_position() as usize;
        let raw = text.get(span.clone()).ok_or("it is not UTF-8")?;
        match event {
            Event::Start(_) if parents.len() == MAX_DEPTH => {
                return Err("its elements nest too deeply".into());
            }
            Event::Start(_) => parents.push(std::mem::replace(&mut current, element(raw, span)?)),
            Event::Empty(_) => current.children.push(element(raw, span)?),
            Event::End(_) => {
                let parent = parents.pop().ok_or("an end tag has no start")?;
                let mut done = std::mem::replace(&mut current, parent);
                done.end = span.end;
                done.children.shrink_to_fit();
                current.children.push(done);
            }
            Event::Text(_) if current.text.is_empty() => current.text.push_str(raw.trim_start()),
            Event::Text(_) => current.text.push_str(raw),
            Event::GeneralRef(_) => current.text.push_str(&unescape(raw)?),
            Event::CData(data) => current.text.push_str(&data),
            Event::DocType(_) if raw.contains("<!ENTITY") => {
                return Err("it declares entities, which are not expanded".into());
            }
            Event::Decl(_) | Event::DocType(_) if parents.is_empty() => declarations.push(span),
            Event::Eof => break,
            _ => {}
        }
    }
    match (
        current.children.pop(),
        current.children.len() + parents.len(),
    ) {
        (Some(root), 0) => Ok(Document { root, declarations }),
        _ => Err("it is not one whole element".into()),
    }
}

fn element(raw: &str, tag: Range<usize>) -> Parsed<Element<'_>> {
    let content = raw.trim_start_matches('<').trim_end_matches(['/', '>']);
    let name = content.split_ascii_whitespace().next().unwrap_or_default();
    let mut attributes = Vec::new();
    for attribute in Attributes::new(content, name.len()) {
        let attribute = attribute?;
        let value = match attribute.value {
            Cow::Borrowed(value) => unescape(value)?,
            Cow::Owned(value) => unescape(&value)?.into_owned().into(),
        };
        attributes.push((attribute.key.0, value));
    }
    Ok(Element {
        name,
        attributes,
        end: tag.end,
        tag,
        ..Element::default()
    })
}

/// Text that is safe in an element or an attribute. What XML cannot hold becomes U+FFFD.
pub(crate) fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\t' | '\n' | '\r' => safe.push_str(&format!("&#{};", u32::from(c))),
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => safe.push('\u{FFFD}'),
            c => safe.push(c),
        }
    }
    safe
}

/// Attributes with a space before each. Empty ones are left out.
pub(crate) fn attributes(pairs: &[(&str, &str)]) -> String {
    let mut text = String::new();
    for (key, value) in pairs.iter().filter(|(_, value)| !value.is_empty()) {
        text.extend([" ", key, "=\"", &escape(value), "\""]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Workspaces hold such files, and read them again to export.
    #[test]
    fn what_a_stricter_parser_refuses_is_read() {
        // WN-LMF's DTD supplies `xmlns:dc`, so a valid file may leave it out.
        let text = "<a dc:type='Na'><!-- x -- y --><b>琴\u{B}</b></a>";
        let root = parse(text, Path::new("in.xml")).unwrap().root;
        assert_eq!(root.get("dc:type"), "Na");
        assert_eq!(root.children[0].text, "琴\u{B}");
    }

    #[test]
    fn a_file_that_is_cut_short_is_faulted_at_its_end() {
        let error = parse("<a>\n<b/>\n<b>", Path::new("in.xml")).err().unwrap();
        assert!(error.to_string().starts_with("in.xml, line 3:"), "{error}");
    }
}
