//! Lexicons stored in format 1, which had no synsets and no name.

use std::path::Path;

use ciyi_base::Result;
use serde::Deserialize;

use crate::import::{Structure, cliques, structure_of_lmf};
use crate::lexicon::{About, Contents, first_name};
use crate::lookup::Spellings;
use crate::{BrokenLink, Link, Relation, Sense, SenseIndex, SensePair, Stated};

/// The fields, in the order in which they were written.
#[derive(Deserialize)]
pub(crate) struct Stored {
    identity: String,
    label: String,
    senses: Vec<Sense>,
    links: Vec<StoredLink>,
    broken_links: Vec<BrokenLink>,
    fingerprint: String,
    is_traditional: bool,
    spellings: Spellings,
}

#[derive(Deserialize)]
struct StoredLink {
    source: SenseIndex,
    relation: Relation,
    target: SenseIndex,
    stated: Stated,
}

impl From<StoredLink> for Link {
    fn from(link: StoredLink) -> Self {
        Self {
            stated: link.stated,
            ..Self::new(link.relation, SensePair::new(link.source, link.target))
        }
    }
}

impl Stored {
    /// Gives it the synsets of the WN-LMF file that it came from, or else those of its synonym
    /// links. Its fingerprint and the order of its senses stay, as sense vectors depend on them.
    pub fn upgrade(self, original: Option<&str>, original_path: &Path) -> Result<Contents> {
        let structure = match original {
            Some(xml) => structure_of_lmf(xml, original_path, &self.senses)?,
            None => {
                let links: Vec<_> = self.links.into_iter().map(Link::from).collect();
                Structure {
                    synsets: cliques(&self.senses, &links, &[]),
                    links,
                    broken_links: self.broken_links,
                }
            }
        };
        Ok(Contents {
            about: About {
                name: first_name(&self.identity, &self.senses),
                identity: self.identity,
                label: self.label,
                replaced: None,
                fingerprint: self.fingerprint,
                is_traditional: self.is_traditional,
                broken_links: structure.broken_links,
            },
            senses: self.senses,
            links: structure.links,
            synsets: structure.synsets,
            spellings: self.spellings,
        })
    }
}
