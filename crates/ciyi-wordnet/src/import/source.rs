//! What each format's reader yields.

use foldhash::HashMap;

/// A lexicon as its format gives it.
pub(super) struct Source {
    pub identity: &'static str,
    pub label: String,
    /// Whether the format states every link at both of its ends.
    pub two_sided: bool,
    /// Whether senses outside any declared synset are grouped by their synonym links.
    pub infers_synsets: bool,
    pub entries: Vec<Entry>,
    /// The links of each declared synset that has any, by its id.
    pub synset_links: HashMap<String, Vec<RawLink>>,
}

/// A sense before any repair.
#[derive(Default)]
pub(super) struct Entry {
    pub id: String,
    pub lemma: String,
    pub zhuyin: String,
    pub pos: String,
    pub definition: String,
    pub examples: Vec<String>,
    /// The id of the synset that the file puts it in.
    pub synset: Option<String>,
    pub links: Vec<RawLink>,
}

/// A link as one of its ends states it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RawLink {
    /// The relation's name, which may be unknown.
    pub relation: String,
    /// The id of a sense, or of a synset if a synset states it.
    pub target: String,
}

impl RawLink {
    pub fn new(relation: &str, target: &str) -> Self {
        Self {
            relation: relation.into(),
            target: target.into(),
        }
    }
}

/// The identity that one of ciyi's own exports names.
pub(super) fn known_identity(name: &str) -> Option<&'static str> {
    ["cwn", "table", "sample", "wn-lmf"]
        .into_iter()
        .find(|&known| known == name)
}
