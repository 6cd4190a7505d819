//! Which entries no longer match what they were made from.

use std::path::Path;

use ciyi_base::Result;
use ciyi_bert::written_after;
use serde::Serialize;

use super::entry::Entry;
use super::provenance::{Kind, Source, are_same_contents};
use crate::Workspace;

/// An entry, and how it stands now.
#[derive(Clone, Debug, Serialize)]
pub struct Status {
    /// The entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// Its size on disk.
    pub bytes: u64,
    /// Whether making it again would give something else.
    pub stale: bool,
    /// What has changed.
    pub changes: Vec<String>,
}

impl Workspace {
    /// How an entry stands.
    pub fn status(&self, entry: Entry) -> Result<Status> {
        let mut changes = Vec::new();
        for source in &entry.provenance.sources {
            changes.extend(self.change_in(source)?);
        }
        let source_has_changed = !changes.is_empty();
        let inputs = entry.provenance.inputs.iter();
        let changed = inputs.filter(|input| input.has_changed());
        changes.extend(changed.map(|input| format!("{} has changed", input.path)));
        // Version 0.1.0 recorded neither the BERT's stamp nor all of its weights.
        if entry.provenance.weights.is_none()
            && let Some(bert) = entry.provenance.encoder()
            && written_after(Path::new(bert), entry.begun)
        {
            changes.push(format!("{bert} is newer, and may have changed"));
        }
        if entry.kind == Kind::Senses
            && !source_has_changed
            && let Ok(count @ 1..) = self.count_outdated_senses(&entry.name)
        {
            changes.push(format!("senses added or reworded since: {count}"));
        }
        Ok(Status {
            bytes: entry.bytes(),
            stale: !changes.is_empty(),
            changes,
            entry,
        })
    }

    fn count_outdated_senses(&self, lexicon: &str) -> Result<usize> {
        let workspace = self.clone().with_lexicon(Some(lexicon));
        Ok(workspace.outdated_senses(&*workspace.review()?)?.len())
    }

    fn change_in(&self, source: &Source) -> Result<Option<String>> {
        let name = source.kind.describe(&source.name);
        Ok(match self.entry(source.kind, &source.name)? {
            Some(now) if are_same_contents(&now.contents, &source.contents) => None,
            Some(_) if source.kind == Kind::Model => Some(format!("{name} has been made again")),
            Some(_) if source.kind == Kind::Corpus => {
                let kept = self.find_corpus(&source.name, &source.contents)?;
                let kept = kept.map(|text| {
                    format!(
                        ", and it keeps the earlier one, from {}",
                        text.paths().join(", ")
                    )
                });
                Some(format!(
                    "{name} has another text or cut now{}",
                    kept.unwrap_or_default()
                ))
            }
            Some(_) => Some(format!("{name} has changed")),
            None => Some(format!("{name} is gone")),
        })
    }
}
