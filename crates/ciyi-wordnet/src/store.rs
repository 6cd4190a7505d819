//! A lexicon, on disk.

use std::path::PathBuf;

use ciyi_base::{Draft, Error, Generation, Job, Manifest, Result, Slot, TensorWriter, message};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::lexicon::{About, Contents};
use crate::{Lexicon, Link, Relation, Sense, format1};

const FORMAT: u32 = 2;
/// The file of a generation that holds the lexicon.
pub const FILE: &str = "lexicon.safetensors";
const ORIGINAL: &str = "original.safetensors";
const TENSOR: &str = "postcard";

/// The slot for a lexicon in `dir`.
pub fn slot(dir: PathBuf) -> Slot {
    let what = message!("wordnet", "词网", "詞網");
    Slot::new(dir, FORMAT, what, "ciyi wordnet import PATH")
}

/// A lexicon's name and size. It is the `meta` of the slot's manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// See [`Lexicon::identity`].
    pub identity: String,
    /// See [`Lexicon::name`]. It is empty in a manifest of format 1.
    #[serde(default)]
    pub name: String,
    /// See [`Lexicon::label`].
    pub label: String,
    /// See [`Lexicon::fingerprint`].
    pub fingerprint: String,
    /// How many lemmas it has.
    pub lemmas: usize,
    /// How many senses.
    pub senses: usize,
    /// How many examples with a target.
    pub examples: usize,
    /// How many links.
    pub links: usize,
}

/// What saving a lexicon did to the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Saved {
    /// There was no lexicon.
    Created,
    /// The same senses, synsets and links were there.
    Unchanged,
    /// Another edition was there.
    Updated,
    /// A different lexicon was there.
    Replaced,
}

/// A lexicon that has just been saved.
#[derive(Clone, Debug)]
pub struct Stored {
    /// Its name and size. It may have inherited its name and fingerprint.
    pub summary: Summary,
    /// What became of the lexicon that was there.
    pub saved: Saved,
    /// How many of that one's senses it lacks.
    pub removed_senses: usize,
}

impl Lexicon {
    /// Its name and size.
    pub fn summary(&self) -> Summary {
        let examples = self.senses().flat_map(|sense| &sense.examples);
        Summary {
            identity: self.identity().into(),
            name: self.name().into(),
            label: self.label().into(),
            fingerprint: self.fingerprint().into(),
            lemmas: self.lemmas().count(),
            senses: self.sense_count(),
            examples: examples.filter(|example| example.target.is_some()).count(),
            links: self.links().count(),
        }
    }

    /// Reads the lexicon that `slot` holds.
    pub fn load(slot: &Slot) -> Result<Self> {
        slot.open(|generation, manifest| read_contents(generation, &manifest).map(Self::new))
    }

    /// Like [`Lexicon::load`], with the WN-LMF file that it came from, for [`Lexicon::export`].
    pub fn load_for_export(slot: &Slot) -> Result<Self> {
        slot.open(|generation, manifest| {
            let mut lexicon = Self::new(read_contents(generation, &manifest)?);
            lexicon.original = read_original(generation)?.map(Into::into);
            Ok(lexicon)
        })
    }

    /// Makes this the lexicon that the draft's slot holds. It takes `force` to replace a different
    /// one, or to drop many of its senses.
    pub fn save(&self, draft: Draft, force: bool, job: &Job) -> Result<Stored> {
        let mut contents = self.contents();
        let mut saved = Saved::Created;
        let mut removed_senses = 0;
        if let Some(old) = Predecessor::of(draft.slot())? {
            saved = old.compare(self);
            removed_senses = old.senses_missing_from(self);
            if !force {
                old.require_edition(self, saved, removed_senses)?;
            }
            contents.about = old.succeeded_by(self, saved);
        }
        write(&draft, &contents)?;
        write_file(&draft, ORIGINAL, &self.original.as_deref())?;
        job.check()?;
        let summary = Summary {
            name: contents.about.name,
            fingerprint: contents.about.fingerprint,
            ..self.summary()
        };
        draft.commit(&summary)?;
        Ok(Stored {
            summary,
            saved,
            removed_senses,
        })
    }

    /// How many of another's senses this has, with the same id and lemma.
    fn senses_kept_of(&self, old: &Self) -> usize {
        let is_kept = |old: &&Sense| {
            self.sense(&old.id)
                .is_some_and(|new| new.lemma == old.lemma)
        };
        old.senses().filter(is_kept).count()
    }

    /// Whether this has enough senses in common with another to be an edition of it.
    fn continues(&self, old: &Self) -> bool {
        keeps_enough_ids(
            self.senses_kept_of(old),
            old.sense_count().min(self.sense_count()),
        )
    }

    /// Fingerprints cannot tell this, as one that began in format 1 was made in another way.
    fn says_the_same_as(&self, other: &Self) -> bool {
        self.senses().eq(other.senses())
            && self.synsets().eq(other.synsets())
            && self.links_beyond_synsets().eq(other.links_beyond_synsets())
            && self.broken_links() == other.broken_links()
    }

    /// Its links, without the synonyms that its synsets imply.
    fn links_beyond_synsets(&self) -> impl Iterator<Item = &Link> {
        self.links().filter(|link| {
            link.relation != Relation::Synonym || !self.share_a_synset(link.source, link.target)
        })
    }
}

/// Whether a lexicon that keeps so many of another's `all` ids is an edition of it. An edition keeps
/// most ids, and strangers share next to none: a quarter lies between.
pub fn keeps_enough_ids(kept: usize, all: usize) -> bool {
    kept * 4 >= all
}

/// What a slot holds before a lexicon is saved in it.
struct Predecessor {
    summary: Summary,
    /// `None` if it is damaged. Importing again is how that is mended.
    lexicon: Option<Lexicon>,
}

impl Predecessor {
    fn of(slot: &Slot) -> Result<Option<Self>> {
        let Some(manifest) = slot.sound_manifest::<Summary>()? else {
            return Ok(None);
        };
        let lexicon = match Lexicon::load(slot) {
            Err(Error::Corrupt { .. }) => None,
            lexicon => Some(lexicon?),
        };
        let summary = lexicon.as_ref().map_or(manifest.meta, Lexicon::summary);
        Ok(Some(Self { summary, lexicon }))
    }

    fn senses_missing_from(&self, new: &Lexicon) -> usize {
        let kept = match &self.lexicon {
            Some(old) => new.senses_kept_of(old),
            None => new.sense_count(),
        };
        self.summary.senses.saturating_sub(kept)
    }

    fn require_edition(&self, new: &Lexicon, saved: Saved, removed: usize) -> Result<()> {
        /// Editors merge a few senses. More than this is as likely a part of the file.
        const FEW: usize = 20;
        let Summary { label, senses, .. } = &self.summary;
        let fault = if saved == Saved::Replaced {
            "is a different lexicon"
        } else if removed > FEW.min(senses / 2) {
            "is only a part of it"
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!(
            "this workspace holds {label}, and {} {fault}: {removed} of its {senses} senses would \
             go; replace it with --force, or keep both by giving this one a --name NAME",
            new.label()
        )))
    }

    fn compare(&self, new: &Lexicon) -> Saved {
        let is_unchanged = self.summary.fingerprint == new.fingerprint()
            || (self.lexicon.as_ref()).is_some_and(|old| new.says_the_same_as(old));
        if is_unchanged {
            Saved::Unchanged
        } else if self.summary.identity == new.identity() && self.is_related_to(new) {
            Saved::Updated
        } else {
            Saved::Replaced
        }
    }

    /// Whether decisions about it apply to the new lexicon, in whatever format that came.
    fn is_related_to(&self, new: &Lexicon) -> bool {
        match &self.lexicon {
            Some(old) => new.continues(old),
            None => self.summary.identity == new.identity(),
        }
    }

    /// How the new lexicon is known once it has taken this one's place.
    fn succeeded_by(&self, new: &Lexicon, saved: Saved) -> About {
        let mut about = About::clone(&new.about);
        let old_name = Some(self.summary.name.clone()).filter(|name| !name.is_empty());
        if saved == Saved::Unchanged {
            about.fingerprint.clone_from(&self.summary.fingerprint);
        }
        if saved == Saved::Unchanged || self.is_related_to(new) {
            about.name = old_name.unwrap_or(about.name);
            about.replaced = (self.lexicon.as_ref()).and_then(|old| old.about.replaced.clone());
        } else {
            about.replaced = old_name;
        }
        about
    }
}

fn read_contents(generation: &Generation, manifest: &Manifest<Summary>) -> Result<Contents> {
    if manifest.format >= FORMAT {
        return read(generation);
    }
    // A copy of a slot need not have the original, and other lexicons never had one.
    let original = if generation.path(ORIGINAL).exists() {
        read_original(generation)?
    } else {
        None
    };
    let stored: format1::Stored = read(generation)?;
    let contents = stored.upgrade(original.as_deref(), &generation.path(ORIGINAL));
    contents.map_err(|error| generation.corrupt(ORIGINAL, error))
}

fn read_original(generation: &Generation) -> Result<Option<String>> {
    read_file(generation, ORIGINAL)
}

pub(crate) fn write(generation: &Generation, contents: &impl Serialize) -> Result<()> {
    write_file(generation, FILE, contents)
}

fn write_file(generation: &Generation, file: &str, contents: &impl Serialize) -> Result<()> {
    let bytes = postcard::to_vec(contents).expect("plain data");
    TensorWriter::default()
        .add(TENSOR, &[bytes.len()], &bytes)
        .write(&generation.path(file))
}

pub(crate) fn read<T: DeserializeOwned>(generation: &Generation) -> Result<T> {
    read_file(generation, FILE)
}

fn read_file<T: DeserializeOwned>(generation: &Generation, file: &str) -> Result<T> {
    let bytes = generation.tensors(file)?.get::<u8>(TENSOR)?;
    postcard::from_bytes(&bytes).map_err(|e| generation.corrupt(file, e))
}
