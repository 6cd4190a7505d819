//! Taking an entry out of the catalogue.

use ciyi_base::{Error, Job, Result};
use serde::Serialize;

use super::entry::{DICTIONARY, Entry, bytes_in};
use super::provenance::Kind;
use crate::Workspace;
use crate::corpora::corpus_name;

/// An entry that has been removed.
#[derive(Clone, Debug, Serialize)]
pub struct Removed {
    /// What it was.
    pub kind: Kind,
    /// Its name.
    pub name: String,
    /// The space that it took.
    pub bytes: u64,
}

impl Workspace {
    /// Removes an entry, and with a lexicon its sense vectors. Decisions always stay. Whatever is
    /// in use, or took minutes to make, needs `force`.
    pub fn remove(
        &self,
        kind: Kind,
        name: Option<&str>,
        force: bool,
        job: &Job,
    ) -> Result<Vec<Removed>> {
        let name = self.name_to_remove(kind, name)?;
        // The locks come before the checks, so that what is checked is what goes.
        let mut drafts = vec![(kind, self.slot(kind, &name)?.begin(job)?)];
        if kind == Kind::Lexicon && self.removable(Kind::Senses)?.contains(&name) {
            drafts.insert(
                0,
                (Kind::Senses, self.slot(Kind::Senses, &name)?.begin(job)?),
            );
        }
        if !force && let Some(reason) = self.reason_to_keep(kind, &name)? {
            let what = kind.describe(&name);
            return Err(Error::invalid(format!(
                "{what} {reason}; remove it with --force"
            )));
        }
        let mut removed = Vec::new();
        for (kind, draft) in drafts {
            removed.push(Removed {
                kind,
                name: name.clone(),
                bytes: bytes_in(draft.slot()),
            });
            draft.empty_slot()?;
        }
        self.release_unused_corpora();
        Ok(removed)
    }

    /// The names of the entries of a kind, and of the builds that were stopped halfway.
    fn removable(&self, kind: Kind) -> Result<Vec<String>> {
        let mut names = self.names(kind)?;
        if kind == Kind::Senses {
            let lexicons = self.lexicon_folders()?.into_iter();
            names.extend(lexicons.filter(|name| self.has_unfinished_senses(name)));
        }
        Ok(names)
    }

    fn name_to_remove(&self, kind: Kind, given: Option<&str>) -> Result<String> {
        let names = self.removable(kind)?;
        let wanted = match (kind, given) {
            (Kind::Corpus, Some(given)) if !names.iter().any(|name| name == given) => {
                Some(corpus_name(Some(given)))
            }
            (_, Some(given)) => Some(given.into()),
            (Kind::Corpus, None) => Some(corpus_name(None)),
            (Kind::Lexicon | Kind::Senses, None) => Some(self.lexicon_name()?),
            (Kind::Dictionary, None) => Some(DICTIONARY.into()),
            (Kind::Model, None) => None,
        };
        if let Some(name) = wanted.as_ref().filter(|name| names.contains(name)) {
            return Ok(name.clone());
        }
        let fault = match given.or(wanted.as_deref()) {
            Some(name) => format!("this workspace does not have {}", kind.describe(name)),
            None => "a model needs naming".into(),
        };
        Err(Error::missing(match names.is_empty() {
            true => format!("{fault}; see `ciyi info`"),
            false => format!("{fault}; choose one of {}", names.join(", ")),
        }))
    }

    /// Why an entry does not go without `force`, as the end of a sentence.
    pub(crate) fn reason_to_keep(&self, kind: Kind, name: &str) -> Result<Option<String>> {
        let entries = self.entries()?;
        let users = entries.iter().filter(|user| user.uses(kind, name));
        let mut users: Vec<_> = users.map(Entry::describe).collect();
        if kind == Kind::Lexicon {
            let desk = self.lexicon_folder(name)?.desk();
            if !desk.events()?.is_empty() {
                users.push("reviewers' decisions, which would be kept".into());
            }
        }
        if !users.is_empty() {
            return Ok(Some(format!("is used by {}", users.join(", "))));
        }
        let is_costly = self
            .entry(kind, name)?
            .is_some_and(|entry| entry.is_costly());
        Ok(is_costly.then(|| "took minutes to make".into()))
    }
}
