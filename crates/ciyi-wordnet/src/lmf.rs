//! What WN-LMF's import and export agree on: names, and where senses and synsets are in a file.

use foldhash::HashMap;

use crate::Relation;
use crate::xml::Element;

/// The first two lines, which some readers want letter for letter.
pub(crate) const HEADER: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
    <!DOCTYPE LexicalResource SYSTEM \"http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd\">\n";
pub(crate) const DUBLIN_CORE: &str = "https://globalwordnet.github.io/schemas/dc/";
/// Begins the `dc:identifier` of a lexicon that ciyi wrote, before its identity. In a lexicon of
/// others, it begins the `dc:type` and `dc:identifier` that ciyi gave a sense.
pub(crate) const OWN: &str = "ciyi:";
/// The `status` of a link that is only a suggestion.
pub(crate) const UNREVIEWED: &str = "unreviewed";

/// The `relType` of a relation between senses. `other` has the relation's name in `dc:type`.
pub(crate) fn sense_type(relation: Relation) -> &'static str {
    match relation {
        Relation::Antonym => "antonym",
        Relation::NearSynonym => "similar",
        _ => "other",
    }
}

/// The same for a relation between synsets.
pub(crate) fn synset_type(relation: Relation) -> &'static str {
    match relation {
        Relation::Synonym => "eq_synonym",
        _ if relation.is_between_synsets() => relation.name(),
        _ => sense_type(relation),
    }
}

/// What a `SenseRelation` or `SynsetRelation` says, if ciyi has such a relation.
pub(crate) fn relation(link: &Element) -> Option<Relation> {
    match link.get("relType") {
        "other" => Relation::named(link.get("dc:type")),
        "similar" => Some(Relation::NearSynonym),
        "eq_synonym" => Some(Relation::Synonym),
        name if name.starts_with("holo_") => Some(Relation::Holonym),
        name if name.starts_with("mero_") => Some(Relation::Meronym),
        name if name.starts_with("anto_") => Some(Relation::Antonym),
        name => Relation::named(name.trim_start_matches("instance_")),
    }
}

pub(crate) fn is_unreviewed(link: &Element) -> bool {
    link.get("status") == UNREVIEWED
}

/// Whether ciyi wrote a `Lexicon`. Others use the same attributes for other things.
pub(crate) fn is_own(lexicon: &Element) -> bool {
    lexicon.get("dc:identifier").starts_with(OWN)
}

/// A `Sense`, with what its entry and lexicon say of it.
#[derive(Clone, Copy)]
pub(crate) struct FileSense<'a> {
    pub element: &'a Element<'a>,
    pub entry: &'a Element<'a>,
    /// An entry of another file has none.
    pub lemma: Option<&'a Element<'a>>,
    pub is_in_own_lexicon: bool,
}

impl<'a> FileSense<'a> {
    /// Its id in the lexicon, which XML may not allow as an id.
    pub fn id(&self) -> &'a str {
        let own = self.own_attribute("dc:identifier");
        own.filter(|id| !id.is_empty()).unwrap_or(self.xml_id())
    }

    pub fn xml_id(&self) -> &'a str {
        self.element.get("id")
    }

    pub fn synset_id(&self) -> &'a str {
        self.element.get("synset")
    }

    pub fn written_form(&self) -> &'a str {
        self.lemma.map_or("", |lemma| lemma.get("writtenForm"))
    }

    /// Its part-of-speech tags, if ciyi wrote them.
    pub fn own_tags(&self) -> Option<&'a str> {
        self.own_attribute("dc:type")
    }

    fn own_attribute(&self, name: &str) -> Option<&'a str> {
        let value = self.element.get(name);
        if self.is_in_own_lexicon {
            Some(value)
        } else {
            value.strip_prefix(OWN)
        }
    }
}

/// The definitions and examples of a synset, which its members share. A sense whose tags ciyi
/// wrote is described in full, and takes only a definition that names it.
#[derive(Default)]
pub(crate) struct Gloss<'a> {
    first_definition: Option<&'a Element<'a>>,
    by_source_sense: HashMap<&'a str, &'a Element<'a>>,
    examples: Vec<&'a Element<'a>>,
}

impl<'a> Gloss<'a> {
    pub fn new(children: impl IntoIterator<Item = &'a Element<'a>>) -> Self {
        let mut gloss = Self::default();
        for child in children {
            if child.name == "Example" {
                gloss.examples.push(child);
            } else if child.name == "Definition" {
                gloss.first_definition.get_or_insert(child);
                let source = child.get("sourceSense");
                gloss.by_source_sense.entry(source).or_insert(child);
            }
        }
        gloss
    }

    pub fn first_definition(&self) -> Option<&'a Element<'a>> {
        self.first_definition
    }

    /// The definition that names this sense as its source.
    pub fn own_definition(&self, sense: &FileSense) -> Option<&'a Element<'a>> {
        self.by_source_sense.get(sense.xml_id()).copied()
    }

    pub fn definition(&self, sense: &FileSense) -> Option<&'a Element<'a>> {
        let shared = self.first_definition.filter(|_| sense.own_tags().is_none());
        self.own_definition(sense).or(shared)
    }

    /// The examples that have the sense's lemma.
    pub fn examples(&self, sense: &FileSense) -> Vec<&'a Element<'a>> {
        if !sense.is_in_own_lexicon && sense.own_tags().is_some() {
            return Vec::new();
        }
        let lemma = sense.written_form();
        let examples = self.examples.iter().copied();
        examples
            .filter(|example| example.text.contains(lemma))
            .collect()
    }
}

/// The senses of every lexicon in a file.
pub(crate) fn senses<'a>(root: &'a Element<'a>) -> Vec<FileSense<'a>> {
    let mut senses = Vec::new();
    for lexicon in &root.children {
        let is_in_own_lexicon = is_own(lexicon);
        for entry in &lexicon.children {
            let lemma = entry.all("Lemma").next();
            senses.extend(entry.all("Sense").map(|element| FileSense {
                element,
                entry,
                lemma,
                is_in_own_lexicon,
            }));
        }
    }
    senses
}

/// The synsets of every lexicon in a file.
pub(crate) fn synsets<'a>(root: &'a Element<'a>) -> impl Iterator<Item = &'a Element<'a>> {
    let children = root.children.iter().flat_map(|lexicon| &lexicon.children);
    children.filter(|child| matches!(child.name, "Synset" | "ExternalSynset"))
}
