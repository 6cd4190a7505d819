//! What the owner, a reviewer and a visitor may have.

use std::str::FromStr;

/// Something that needs the token, unless the owner makes it public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Private {
    /// The wordnet's contents, which may not be ours to republish.
    Wordnet,
    /// Sentences of the corpus.
    Corpus,
    /// Whole models.
    Downloads,
}

impl FromStr for Private {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "wordnet" => Ok(Self::Wordnet),
            "corpus" => Ok(Self::Corpus),
            "downloads" => Ok(Self::Downloads),
            _ => Err("use wordnet, corpus or downloads"),
        }
    }
}

/// Whose a request is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Owner,
    /// The holder of the link for this name.
    Reviewer(String),
    Visitor(Lack),
}

/// Why a visitor is no more than that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lack {
    NoToken,
    WrongToken,
    /// The same request would have been the owner's, had it come directly.
    NotDirect,
}

/// The role of someone who asked for more than they may have.
pub(crate) struct Denied(pub Role);

/// What one request may have.
#[derive(Clone, Debug)]
pub(crate) struct Rights {
    pub role: Role,
    pub public: Vec<Private>,
}

impl Rights {
    pub fn is_owner(&self) -> bool {
        self.role == Role::Owner
    }

    /// Anyone else may review, and see reviewers' names and notes.
    pub fn is_visitor(&self) -> bool {
        matches!(self.role, Role::Visitor(_))
    }

    pub fn allow(&self, thing: Private) -> bool {
        match self.role {
            Role::Owner => true,
            Role::Reviewer(_) if thing == Private::Wordnet => true,
            _ => self.public.contains(&thing),
        }
    }

    pub fn require(&self, thing: Private) -> Result<(), Denied> {
        self.deny_unless(self.allow(thing))
    }

    pub fn require_reviewer(&self) -> Result<(), Denied> {
        self.deny_unless(!self.is_visitor())
    }

    pub fn require_owner(&self) -> Result<(), Denied> {
        self.deny_unless(self.is_owner())
    }

    fn deny_unless(&self, is_allowed: bool) -> Result<(), Denied> {
        match is_allowed {
            true => Ok(()),
            false => Err(Denied(self.role.clone())),
        }
    }
}
