//! What WN-LMF's import and export agree on: names, and where senses and synsets are in a file.

use crate::Relation;
use crate::xml::Element;

/// The first two lines, which some readers want letter for letter.
pub(crate) const HEADER: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
    <!DOCTYPE LexicalResource SYSTEM \"http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd\">\n";
pub(crate) const DUBLIN_CORE: &str = "https://globalwordnet.github.io/schemas/dc/";
/// Begins the `dc:identifier` of a lexicon that ciyi wrote. Its identity follows.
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

/// A `Sense`, with what its entry and lexicon say of it.
pub(crate) struct FileSense<'a> {
    pub element: &'a Element<'a>,
    /// An entry of another file has none.
    pub lemma: Option<&'a Element<'a>>,
    /// Whether ciyi wrote it. Others use the same attributes for other things.
    pub is_own: bool,
}

impl FileSense<'_> {
    /// Its id in the lexicon, which XML may not allow as an id.
    pub fn id(&self) -> &str {
        match self.element.get("dc:identifier") {
            id if self.is_own && !id.is_empty() => id,
            _ => self.element.get("id"),
        }
    }
}

/// The senses of every lexicon in a file.
pub(crate) fn senses<'a>(root: &'a Element<'a>) -> Vec<FileSense<'a>> {
    let mut senses = Vec::new();
    for lexicon in &root.children {
        let is_own = lexicon.get("dc:identifier").starts_with(OWN);
        for entry in &lexicon.children {
            let lemma = entry.all("Lemma").next();
            senses.extend(entry.all("Sense").map(|element| FileSense {
                element,
                lemma,
                is_own,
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
