//! A workspace's one lexicon, on disk.

use std::path::PathBuf;

use ciyi_base::{Error, Generation, Job, Result, Slot, TensorWriter};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Lexicon, Sense};

const FORMAT: u32 = 1;
/// The file of a generation that holds the lexicon.
pub const FILE: &str = "lexicon.safetensors";
const ORIGINAL: &str = "original.safetensors";
const TENSOR: &str = "postcard";

/// The slot for a lexicon in `dir`.
pub fn slot(dir: PathBuf) -> Slot {
    Slot::new(dir, FORMAT, "wordnet", "ciyi wordnet import PATH")
}

/// A lexicon's name and size. It is the `meta` of the slot's manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// See [`Lexicon::identity`].
    pub identity: String,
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
    /// The same senses and links were there.
    Unchanged,
    /// Another edition was there.
    Updated,
    /// A different lexicon was there.
    Replaced,
}

impl Lexicon {
    /// Its name and size.
    pub fn summary(&self) -> Summary {
        let examples = self.senses().iter().flat_map(|sense| &sense.examples);
        Summary {
            identity: self.identity().into(),
            label: self.label().into(),
            fingerprint: self.fingerprint().into(),
            lemmas: self.lemmas().count(),
            senses: self.senses().len(),
            examples: examples.filter(|example| example.target.is_some()).count(),
            links: self.links().len(),
        }
    }

    /// Reads the lexicon that `slot` holds.
    pub fn load(slot: &Slot) -> Result<Self> {
        slot.open::<Summary, _>(|generation, _| read(generation).map(Self::new))
    }

    /// Like [`Lexicon::load`], with the WN-LMF file that it came from, for [`Lexicon::export`].
    pub fn load_for_export(slot: &Slot) -> Result<Self> {
        slot.open::<Summary, _>(|generation, _| {
            let mut lexicon = Self::new(read(generation)?);
            lexicon.original = read_file::<Option<String>>(generation, ORIGINAL)?.map(Into::into);
            Ok(lexicon)
        })
    }

    /// Makes this the lexicon that `slot` holds. A different one is replaced only with `force`.
    pub fn save(&self, slot: &Slot, force: bool, job: &Job) -> Result<Saved> {
        let draft = slot.begin(job)?;
        let saved = match slot.sound_manifest::<Summary>()?.map(|m| m.meta) {
            None => Saved::Created,
            Some(old) if old.fingerprint == self.fingerprint() => Saved::Unchanged,
            Some(old) if old.identity == self.identity() && self.continues(slot)? => Saved::Updated,
            Some(_) if force => Saved::Replaced,
            Some(old) => {
                return Err(Error::Invalid(format!(
                    "this workspace holds {}, and {} is a different lexicon; replace it with \
                     --force, or use another workspace with --workspace DIR",
                    old.label,
                    self.label()
                )));
            }
        };
        write(&draft, &*self.contents)?;
        write_file(&draft, ORIGINAL, &self.original.as_deref())?;
        job.check()?;
        draft.commit(&self.summary())?;
        Ok(saved)
    }

    /// Whether this has enough senses in common with the stored lexicon to be an edition of it.
    fn continues(&self, slot: &Slot) -> Result<bool> {
        let old = match Self::load(slot) {
            // Importing again is how a damaged lexicon is mended.
            Err(Error::Corrupt { .. }) => return Ok(true),
            old => old?,
        };
        let is_kept = |old: &&Sense| {
            self.sense(&old.id)
                .is_some_and(|new| new.lemma == old.lemma)
        };
        let kept = old.senses().iter().filter(is_kept).count();
        // An edition keeps most ids, and strangers share next to none: a quarter lies between.
        Ok(kept * 4 >= old.senses().len().min(self.senses().len()))
    }
}

pub(crate) fn write(generation: &Generation, contents: &impl Serialize) -> Result<()> {
    write_file(generation, FILE, contents)
}

fn write_file(generation: &Generation, file: &str, contents: &impl Serialize) -> Result<()> {
    let bytes = postcard::to_stdvec(contents).expect("plain data");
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
