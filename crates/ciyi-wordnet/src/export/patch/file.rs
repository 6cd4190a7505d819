//! Where a lexicon's senses and synsets are in the file that it came from.

use ciyi_base::{Error, Result};
use foldhash::HashMap;

use crate::export::edited::Edited;
use crate::export::lmf::xml_name;
use crate::export::relations::Ids;
use crate::lmf::{self, FileSense};
use crate::xml::Element;
use crate::{SenseIndex, Synset};

pub(super) struct File<'a> {
    pub edited: &'a Edited<'a>,
    /// Where the senses that people added go.
    pub first_lexicon: &'a Element<'a>,
    /// Every sense and synset, with those that the import left out.
    pub all_senses: Vec<FileSense<'a>>,
    pub all_synsets: Vec<&'a Element<'a>>,
    /// The imported senses, in the order of the lexicon.
    senses: Vec<FileSense<'a>>,
    sense_by_id: HashMap<&'a str, SenseIndex>,
    /// The first member of each of the file's synsets that has one.
    first_member_by_id: HashMap<&'a str, SenseIndex>,
    /// See [`File::parts`]. By first member.
    parts: HashMap<SenseIndex, Vec<&'a Element<'a>>>,
}

impl<'a> File<'a> {
    pub fn new(root: &'a Element<'a>, edited: &'a Edited<'a>) -> Result<Self> {
        let all_senses = lmf::senses(root);
        let all_synsets: Vec<_> = lmf::synsets(root).collect();
        // Of senses with one id, the import kept the first.
        let named = all_senses
            .iter()
            .rev()
            .filter(|s| !s.written_form().trim().is_empty());
        let by_own_id: HashMap<_, _> = named.map(|sense| (sense.id(), *sense)).collect();
        let mut synset_by_id: HashMap<_, _> =
            all_synsets.iter().map(|&s| (s.get("id"), s)).collect();
        // A sense that names no synset is not in one that lacks an id.
        synset_by_id.remove("");
        let mut file = Self {
            edited,
            first_lexicon: root.children.first().unwrap_or(root),
            all_senses,
            all_synsets,
            senses: Vec::new(),
            sense_by_id: HashMap::default(),
            first_member_by_id: HashMap::default(),
            parts: HashMap::default(),
        };
        for index in edited.base.indexes().take(edited.base.imported_count()) {
            let id = &*edited.base[index].id;
            let sense = by_own_id.get(id).ok_or_else(|| no_synset(id))?;
            let synset = synset_by_id
                .get(sense.synset_id())
                .ok_or_else(|| no_synset(id))?;
            file.senses.push(*sense);
            file.sense_by_id.insert(sense.xml_id(), index);
            if *file
                .first_member_by_id
                .entry(sense.synset_id())
                .or_insert(index)
                == index
            {
                let joined = edited.lexicon.synset(index);
                file.parts.entry(joined.first()).or_default().push(synset);
            }
        }
        for parts in file.parts.values_mut() {
            // Other wordnets may refer to an external synset, or to one with an ILI id.
            parts.sort_by_key(|part| {
                let has_ili = !matches!(part.get("ili"), "" | "in");
                (part.name != "ExternalSynset", !has_ili, part.tag.start)
            });
        }
        Ok(file)
    }

    /// The element of a sense, unless people added it.
    pub fn sense(&self, sense: SenseIndex) -> Option<&FileSense<'a>> {
        self.senses.get(sense.position())
    }

    pub fn sense_with_id(&self, xml_id: &str) -> Option<SenseIndex> {
        self.sense_by_id.get(xml_id).copied()
    }

    /// The sense that stands for one of the file's synsets in the imported lexicon.
    pub fn first_member_of(&self, synset_id: &str) -> Option<SenseIndex> {
        self.first_member_by_id.get(synset_id).copied()
    }

    /// The file's synsets that make up one of the edited lexicon. The first takes in the rest.
    pub fn parts(&self, synset: &Synset) -> &[&'a Element<'a>] {
        self.parts.get(&synset.first()).map_or(&[], Vec::as_slice)
    }

    /// The ids that the edited lexicon's senses and synsets go out with.
    pub fn ids(&self) -> Ids {
        let lexicon = &self.edited.lexicon;
        let imported = self.senses.iter().map(|sense| sense.xml_id().to_owned());
        let added = lexicon.added().map(|sense| {
            let name = xml_name(&lexicon[sense].id);
            // An XML id cannot begin with a digit or a hyphen.
            let needs_prefix = !name.starts_with(char::is_alphabetic);
            if needs_prefix {
                format!("_{name}")
            } else {
                name
            }
        });
        let mut ids = Ids::new(imported.chain(added).collect());
        for synset in lexicon.synsets() {
            if let Some(element) = self.parts(synset).first() {
                ids.rename_synset(synset, element.get("id"));
            }
        }
        ids
    }
}

fn no_synset(sense_id: &str) -> Error {
    Error::invalid(format!(
        "the imported file lacks the synset of {sense_id}, so it cannot go out as valid WN-LMF; \
         add the synset and import the file again"
    ))
}
