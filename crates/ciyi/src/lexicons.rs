//! The workspace's lexicons, and which of them a command means.

use std::path::PathBuf;

use ciyi_base::{Error, Message, Result, Slot, message};
use ciyi_review::Desk;

use crate::Workspace;
use crate::catalogue::Kind;
use crate::workspace::checked;

/// The name of the lexicon that was imported without one.
pub const DEFAULT_LEXICON: &str = "wordnet";

/// Where a lexicon, its sense vectors and its decisions are. Those of the default lexicon are in
/// the workspace's own folder.
pub(crate) struct LexiconFolder {
    pub name: String,
    dir: PathBuf,
}

impl LexiconFolder {
    pub fn wordnet_slot(&self) -> Slot {
        ciyi_wordnet::slot(self.dir.join("wordnet")).with_flags(&lexicon_flag(&self.name))
    }

    pub fn senses_slot(&self) -> Slot {
        ciyi_senses::slot(self.dir.join("senses")).with_flags(&lexicon_flag(&self.name))
    }

    pub fn desk(&self) -> Desk {
        Desk::new(&self.dir, self.wordnet_slot())
    }
}

/// What to add to a command so that it means this lexicon.
pub fn lexicon_flag(name: &str) -> String {
    match name {
        DEFAULT_LEXICON => String::new(),
        _ => format!(" --lexicon {name}"),
    }
}

impl Workspace {
    /// The name of the lexicon that commands use: the chosen one, or else `wordnet`, or else the
    /// only one.
    pub fn lexicon_name(&self) -> Result<String> {
        if let Some(name) = self.lexicon.get() {
            return Ok(name.clone());
        }
        let names = self.names(Kind::Lexicon)?;
        match &names[..] {
            [] => Ok(DEFAULT_LEXICON.into()),
            // From here on it stays the same, whatever is imported while someone reviews.
            [first, rest @ ..] if first == DEFAULT_LEXICON || rest.is_empty() => {
                Ok(self.lexicon.get_or_init(|| first.clone()).clone())
            }
            _ => {
                let names = Message::list(&names);
                Err(Error::Missing(message!(
                    "this workspace has the lexicons {names}; choose one with --lexicon NAME",
                    "工作区里有词库 {names}，请用 `--lexicon NAME` 选一个",
                    "工作區裡有詞庫 {names}，請用 `--lexicon NAME` 選一個",
                    [names]
                )))
            }
        }
    }

    /// The names of its lexicons, the default one first.
    pub fn lexicon_names(&self) -> Result<Vec<String>> {
        self.names(Kind::Lexicon)
    }

    /// Like [`lexicon_flag`] for the lexicon in use, and empty if a command would take that unasked.
    pub fn needed_lexicon_flag(&self) -> String {
        let unasked = self.clone().with_lexicon(None).lexicon_name().ok();
        match self.lexicon_name() {
            Ok(name) if unasked.as_ref() != Some(&name) => lexicon_flag(&name),
            _ => String::new(),
        }
    }

    /// The names that have a folder, the default one first.
    pub(crate) fn lexicon_folders(&self) -> Result<Vec<String>> {
        let mut names = self.names_in("lexicons")?;
        names.retain(|name| name != DEFAULT_LEXICON);
        names.insert(0, DEFAULT_LEXICON.into());
        Ok(names)
    }

    /// The place of the lexicon with this name, whether or not there is one.
    pub(crate) fn lexicon_folder(&self, name: &str) -> Result<LexiconFolder> {
        let dir = match name {
            DEFAULT_LEXICON => self.root().into(),
            _ => self.root().join("lexicons").join(checked(name)?),
        };
        Ok(LexiconFolder {
            name: name.into(),
            dir,
        })
    }

    /// The place of the lexicon that commands use. A mistyped name must not begin a log of its own.
    pub(crate) fn chosen_lexicon(&self) -> Result<LexiconFolder> {
        let folder = self.lexicon_folder(&self.lexicon_name()?)?;
        if folder.name == DEFAULT_LEXICON || folder.dir.is_dir() {
            return Ok(folder);
        }
        let name = folder.name;
        let names = self.names(Kind::Lexicon)?;
        let others = Message::list(&names);
        Err(Error::Missing(match names.is_empty() {
            true => message!(
                "this workspace has no lexicon \"{name}\"; run `ciyi wordnet import PATH --name {name}`",
                "工作区里没有词库“{name}”，请运行 `ciyi wordnet import PATH --name {name}`",
                "工作區裡沒有詞庫「{name}」，請執行 `ciyi wordnet import PATH --name {name}`"
            ),
            false => message!(
                "this workspace has no lexicon \"{name}\"; choose one of {others}",
                "工作区里没有词库“{name}”，请从 {others} 中选一个",
                "工作區裡沒有詞庫「{name}」，請從 {others} 中選一個",
                [others]
            ),
        }))
    }

    pub(crate) fn wordnet_slot(&self) -> Result<Slot> {
        Ok(self.chosen_lexicon()?.wordnet_slot())
    }

    pub(crate) fn senses_slot(&self) -> Result<Slot> {
        Ok(self.chosen_lexicon()?.senses_slot())
    }

    /// The desk at which the lexicon's reviewers work.
    pub fn desk(&self) -> Result<Desk> {
        Ok(self.chosen_lexicon()?.desk())
    }
}
