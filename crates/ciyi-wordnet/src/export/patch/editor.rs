//! Changes the elements of a WN-LMF file, and leaves every other byte as it was.

use foldhash::HashMap;

use crate::xml::{Document, Element, escape};

/// What happens to one element.
#[derive(Default)]
struct Revision<'a> {
    is_removed: bool,
    /// `None` takes an attribute away.
    attributes: Vec<(&'static str, Option<String>)>,
    text: Option<String>,
    children: Vec<NewChild<'a>>,
}

enum NewChild<'a> {
    Written {
        name: &'static str,
        xml: String,
    },
    /// An element from elsewhere in the file, with the changes made to it.
    Moved(&'a Element<'a>),
}

impl NewChild<'_> {
    fn rank(&self) -> u8 {
        match self {
            Self::Written { name, .. } => rank(name),
            Self::Moved(element) => rank(element.name),
        }
    }
}

/// The order in which the DTD wants the children of a lexicon, a synset or a sense.
fn rank(name: &str) -> u8 {
    match name {
        "LexicalEntry" | "ExternalLexicalEntry" | "Definition" => 1,
        "Synset" | "ExternalSynset" | "ILIDefinition" => 2,
        "SenseRelation" | "SynsetRelation" => 3,
        "Example" => 4,
        "Count" | "SyntacticBehaviour" => 5,
        _ => 0,
    }
}

pub(super) struct Editor<'a> {
    text: &'a str,
    /// By where their elements start.
    revisions: HashMap<usize, Revision<'a>>,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            revisions: HashMap::default(),
        }
    }

    fn revise(&mut self, element: &Element) -> &mut Revision<'a> {
        self.revisions.entry(element.tag.start).or_default()
    }

    pub fn remove(&mut self, element: &Element) {
        self.revise(element).is_removed = true;
    }

    pub fn is_removed(&self, element: &Element) -> bool {
        let revision = self.revisions.get(&element.tag.start);
        revision.is_some_and(|revision| revision.is_removed)
    }

    pub fn set_attribute(&mut self, element: &Element, name: &'static str, value: &str) {
        if element.get(name) != value {
            let attributes = &mut self.revise(element).attributes;
            attributes.retain(|(other, _)| *other != name);
            attributes.push((name, Some(value.into())));
        }
    }

    pub fn remove_attribute(&mut self, element: &Element, name: &'static str) {
        self.revise(element).attributes.push((name, None));
    }

    pub fn set_text(&mut self, element: &Element, text: &str) {
        self.revise(element).text = Some(text.into());
    }

    /// Adds an element with this name after the others of its kind.
    pub fn insert(&mut self, parent: &Element, name: &'static str, xml: String) {
        self.revise(parent)
            .children
            .push(NewChild::Written { name, xml });
    }

    /// Adds an element as the file has it. Where it came from, it stays.
    pub fn copy(&mut self, parent: &Element, name: &'static str, child: &Element) {
        self.insert(parent, name, self.text[child.tag.start..child.end].into());
    }

    /// Adds the child of an element that is removed.
    pub fn adopt(&mut self, parent: &Element, child: &'a Element<'a>) {
        self.revise(parent).children.push(NewChild::Moved(child));
    }

    /// The changed file, with `header` in the place of its declarations.
    pub fn finish(mut self, document: &Document, header: &str) -> String {
        for revision in self.revisions.values_mut() {
            revision.children.sort_by_key(NewChild::rank);
        }
        let root = &document.root;
        let mut xml = String::from(header);
        let mut done = 0;
        for declaration in &document.declarations {
            if declaration.end <= root.tag.start {
                xml += &self.text[done..declaration.start];
                done =
                    declaration.end + usize::from(self.text[declaration.end..].starts_with('\n'));
            }
        }
        xml += &self.text[done..root.tag.start];
        self.write(root, &mut xml);
        xml + &self.text[root.end..]
    }

    fn write(&self, element: &Element, xml: &mut String) {
        let unchanged = Revision::default();
        let revision = self.revisions.get(&element.tag.start).unwrap_or(&unchanged);
        if revision.is_removed {
            return;
        }
        let closes_itself = element.end == element.tag.end;
        let stays_empty = closes_itself && revision.text.is_none() && revision.children.is_empty();
        if !revision.attributes.is_empty() {
            *xml += &revised_tag(element, revision);
            *xml += if stays_empty { "/>" } else { ">" };
        } else if closes_itself && !stays_empty {
            xml.extend([&self.text[element.tag.start..element.end - "/>".len()], ">"]);
        } else {
            *xml += &self.text[element.tag.clone()];
        }
        if let Some(text) = &revision.text {
            xml.extend([&escape(text), "</", element.name, ">"]);
            return;
        }

        let mut new_children = &revision.children[..];
        let mut done = element.tag.end;
        for child in &element.children {
            let before = new_children.partition_point(|new| new.rank() < rank(child.name));
            self.write_new(&new_children[..before], xml);
            new_children = &new_children[before..];
            *xml += &self.text[done..child.tag.start];
            self.write(child, xml);
            done = child.end;
        }
        self.write_new(new_children, xml);
        *xml += &self.text[done..element.end];
        if closes_itself && !stays_empty {
            xml.extend(["</", element.name, ">"]);
        }
    }

    /// Writes each on a line of its own.
    fn write_new(&self, children: &[NewChild], xml: &mut String) {
        for child in children {
            if !xml.ends_with('\n') {
                xml.push('\n');
            }
            match child {
                NewChild::Written { xml: written, .. } => *xml += written,
                NewChild::Moved(element) => self.write(element, xml),
            }
            if !xml.ends_with('\n') {
                xml.push('\n');
            }
        }
    }
}

/// An element's start tag without its closing bracket.
fn revised_tag(element: &Element, revision: &Revision) -> String {
    let mut attributes: Vec<_> = element.attributes().collect();
    for (name, value) in &revision.attributes {
        let old = attributes.iter().position(|(other, _)| other == name);
        match (old, value) {
            (Some(at), Some(value)) => attributes[at] = (name, value),
            (None, Some(value)) => attributes.push((name, value)),
            (Some(at), None) => _ = attributes.remove(at),
            (None, None) => {}
        }
    }
    let mut tag = format!("<{}", element.name);
    for (name, value) in attributes {
        tag.extend([" ", name, "=\"", &escape(value), "\""]);
    }
    tag
}
