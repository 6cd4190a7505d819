//! What a sense says, and changes to it.

use ciyi_wordnet::Sense;
use serde::{Deserialize, Serialize};

use crate::SenseRef;

/// All that a sense says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// Its part-of-speech tags, with commas between them.
    pub pos: String,
    /// What it means.
    pub definition: String,
    /// Sentences that use it, with their marks.
    pub examples: Vec<String>,
}

/// Some of the fields of a [`Wording`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    /// The tags.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pos: Option<String>,
    /// The definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
    /// The examples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub examples: Option<Vec<String>>,
}

/// A change to some of a sense's wording.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Correction {
    /// The fields as they become.
    pub now: Revision,
    /// The fields that it changes, as they were. `None` if format 1 logged it and the sense was
    /// not at hand when it was migrated: then it sets every field.
    pub was: Option<Revision>,
}

impl Wording {
    /// What this sense says.
    pub fn of(sense: &Sense) -> Self {
        let examples = sense.examples.iter();
        Self {
            pos: sense.pos.join(","),
            definition: sense.definition.clone(),
            examples: examples.map(|e| e.sentence.to_string()).collect(),
        }
    }

    /// A new sense that says this.
    pub(crate) fn sense(&self, name: &SenseRef) -> Sense {
        Sense::typed(
            &name.id,
            &name.lemma,
            &self.pos,
            &self.definition,
            &self.examples,
        )
    }

    /// Its fields that differ from another's.
    fn unlike(&self, other: &Self) -> Revision {
        Revision {
            pos: (self.pos != other.pos).then(|| self.pos.clone()),
            definition: (self.definition != other.definition).then(|| self.definition.clone()),
            examples: (self.examples != other.examples).then(|| self.examples.clone()),
        }
    }
}

impl From<Wording> for Revision {
    fn from(wording: Wording) -> Self {
        Self {
            pos: Some(wording.pos),
            definition: Some(wording.definition),
            examples: Some(wording.examples),
        }
    }
}

impl From<Revision> for Wording {
    fn from(revision: Revision) -> Self {
        Self {
            pos: revision.pos.unwrap_or_default(),
            definition: revision.definition.unwrap_or_default(),
            examples: revision.examples.unwrap_or_default(),
        }
    }
}

impl Correction {
    /// The correction that turns one wording into another.
    pub(crate) fn between(old: &Wording, new: &Wording) -> Self {
        Self {
            now: new.unlike(old),
            was: Some(old.unlike(new)),
        }
    }

    /// The fields that it changes, as they become.
    pub fn changes(&self) -> Revision {
        let now = self.now.clone();
        let Some(was) = &self.was else {
            return now;
        };
        Revision {
            pos: now.pos.filter(|_| was.pos.is_some()),
            definition: now.definition.filter(|_| was.definition.is_some()),
            examples: now.examples.filter(|_| was.examples.is_some()),
        }
    }

    /// The examples that it adds.
    pub fn added_examples(&self) -> Vec<&str> {
        without(self.new_examples(), self.old_examples())
    }

    /// The examples that it takes away.
    pub fn removed_examples(&self) -> Vec<&str> {
        without(self.old_examples(), self.new_examples())
    }

    fn old_examples(&self) -> &[String] {
        let examples = self.was.as_ref().and_then(|was| was.examples.as_deref());
        examples.unwrap_or_default()
    }

    fn new_examples(&self) -> &[String] {
        match &self.was {
            Some(Revision { examples: None, .. }) => &[],
            _ => self.now.examples.as_deref().unwrap_or_default(),
        }
    }

    /// The wording with this correction. Examples are added and removed one by one, so that those
    /// of another reviewer or of a newer edition stay.
    pub(crate) fn applied_to(&self, old: &Wording) -> Wording {
        let changes = self.changes();
        let examples = match changes.examples {
            Some(examples) if self.was.is_none() || self.old_examples() == old.examples => examples,
            _ => {
                let removed = self.removed_examples();
                let mut examples = old.examples.clone();
                examples.retain(|example| !removed.contains(&example.as_str()));
                for example in self.added_examples() {
                    if !examples.iter().any(|known| known == example) {
                        examples.push(example.into());
                    }
                }
                examples
            }
        };
        Wording {
            pos: changes.pos.unwrap_or_else(|| old.pos.clone()),
            definition: changes.definition.unwrap_or_else(|| old.definition.clone()),
            examples,
        }
    }

    /// The sense with this correction, and with all else as it was.
    pub(crate) fn corrected(&self, old: &Sense) -> Sense {
        let wording = self.applied_to(&Wording::of(old));
        let typed = |examples: &[String]| {
            Sense::typed(
                &old.id,
                &old.lemma,
                &wording.pos,
                &wording.definition,
                examples,
            )
        };
        // An example that stays is not read again, so it keeps its vector.
        let example = |text: &String| {
            let mut kept = old.examples.iter().cloned();
            let kept = kept.find(|example| example.sentence.to_string() == *text);
            kept.or_else(|| typed(std::slice::from_ref(text)).examples.pop())
        };
        let examples = wording.examples.iter();
        Sense {
            examples: examples.filter_map(example).collect(),
            zhuyin: old.zhuyin.clone(),
            ..typed(&[])
        }
    }
}

fn without<'a>(all: &'a [String], unwanted: &[String]) -> Vec<&'a str> {
    let rest = all.iter().filter(|item| !unwanted.contains(item));
    rest.map(String::as_str).collect()
}
