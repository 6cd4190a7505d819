//! Reading the catalogue's entries from their manifests.

use std::time::SystemTime;

use ciyi_base::{Error, Manifest, Result, Slot};
use ciyi_corpus::CorpusInfo;
use ciyi_vectors::{ModelInfo, Origin, Settings};
use ciyi_wordnet::{DictionarySummary, Summary};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use walkdir::WalkDir;

use super::provenance::{Input, Kind, Provenance, Source};
use super::settings::{Kept, to_map};
use crate::Workspace;
use crate::corpora::contents_of;

/// The name of the one dictionary.
pub(crate) const DICTIONARY: &str = "moedict";

/// Whatever takes this long is not made again on a whim.
const COSTLY_SECONDS: u64 = 60;
/// About what a minute's work comes to, for an entry whose time is not known.
const COSTLY_BYTES: u64 = 50 << 20;

/// Something that a workspace holds.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// What it is.
    pub kind: Kind,
    /// Its name, among those of its kind.
    pub name: String,
    /// Its current generation.
    pub generation: String,
    /// How many tokens, words, senses, vectors or characters it has.
    pub items: u64,
    /// How long it took to make, if that is known.
    pub seconds: Option<u64>,
    /// How it was made.
    #[serde(flatten)]
    pub provenance: Provenance,
    /// What it holds, as a [`Source`] records that.
    #[serde(skip)]
    pub(crate) contents: String,
    #[serde(skip)]
    pub(crate) begun: SystemTime,
    #[serde(skip)]
    pub(crate) slot: Slot,
}

impl Entry {
    /// Its name, as a sentence has it.
    pub fn describe(&self) -> String {
        self.kind.describe(&self.name)
    }

    /// Its size on disk.
    pub fn bytes(&self) -> u64 {
        bytes_in(&self.slot)
    }

    /// Whether it took minutes to make.
    pub(crate) fn is_costly(&self) -> bool {
        // Sense vectors are the work of every build so far, and only the last one was timed.
        let is_timed = self.seconds.is_some() && self.kind != Kind::Senses;
        self.seconds >= Some(COSTLY_SECONDS) || (!is_timed && self.bytes() >= COSTLY_BYTES)
    }

    /// Refuses to let it make way for one with other settings, if it took minutes to make.
    pub(crate) fn require_cheap(&self) -> Result<()> {
        self.require_cheap_to_lose("with other settings")
    }

    /// The same, for any way in which it differs from its successor.
    pub(crate) fn require_cheap_to_lose(&self, difference: &str) -> Result<()> {
        if self.is_costly() {
            return Err(Error::invalid(format!(
                "{} took minutes to make, {difference}; go on with --force",
                self.describe()
            )));
        }
        Ok(())
    }

    /// Whether it was made with these settings.
    pub(crate) fn has_settings<S>(&self, settings: &S) -> bool
    where
        S: Default + PartialEq + Serialize + DeserializeOwned,
    {
        let own = Kept::default().resolve::<S>(&(), Some(&self.provenance.settings));
        own.is_ok_and(|own| own == *settings)
    }

    /// Whether it was made from some generation of another entry.
    pub(crate) fn uses(&self, kind: Kind, name: &str) -> bool {
        let source = self.provenance.source(kind);
        source.is_some_and(|source| source.name == name)
    }

    /// The sources of a blend of this model.
    pub(crate) fn with_its_corpus(&self) -> Vec<Source> {
        let mut sources = vec![self.as_source()];
        sources.extend(self.provenance.source(Kind::Corpus).cloned());
        sources
    }

    /// This generation, as what is made from it records it.
    pub(crate) fn as_source(&self) -> Source {
        Source {
            kind: self.kind,
            name: self.name.clone(),
            generation: self.generation.clone(),
            contents: self.contents.clone(),
        }
    }
}

pub(super) fn bytes_in(slot: &Slot) -> u64 {
    let entries = WalkDir::new(slot.dir()).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok());
    files
        .filter(|file| file.is_file())
        .map(|file| file.len())
        .sum()
}

impl Workspace {
    pub(crate) fn slot(&self, kind: Kind, name: &str) -> Result<Slot> {
        match kind {
            Kind::Corpus => self.corpus_slot(name),
            Kind::Model => self.model_slot(name),
            Kind::Lexicon => Ok(self.lexicon_folder(name)?.wordnet_slot()),
            Kind::Senses => Ok(self.lexicon_folder(name)?.senses_slot()),
            Kind::Dictionary => Ok(self.dictionary_slot()),
        }
    }

    /// The names of the entries of a kind, damaged ones included.
    pub(crate) fn names(&self, kind: Kind) -> Result<Vec<String>> {
        let mut names = match kind {
            Kind::Corpus => self.names_in("corpora")?,
            Kind::Model => self.model_folders()?,
            Kind::Lexicon | Kind::Senses => self.lexicon_folders()?,
            Kind::Dictionary => vec![DICTIONARY.into()],
        };
        names.retain(|name| self.slot(kind, name).is_ok_and(|slot| slot.is_filled()));
        Ok(names)
    }

    /// Every entry whose manifest is sound.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for kind in Kind::ALL {
            for name in self.names(kind)? {
                entries.extend(self.entry(kind, &name)?);
            }
        }
        Ok(entries)
    }

    /// One entry, if it is there and its manifest is sound.
    pub fn entry(&self, kind: Kind, name: &str) -> Result<Option<Entry>> {
        match self.read_entry(kind, name) {
            Err(Error::Corrupt { .. }) => Ok(None),
            entry => entry,
        }
    }

    pub(crate) fn read_entry(&self, kind: Kind, name: &str) -> Result<Option<Entry>> {
        let slot = self.slot(kind, name)?;
        let reader = Reader { kind, name, slot };
        match kind {
            Kind::Corpus => reader.read(|manifest| Ok(of_corpus(&manifest.meta))),
            Kind::Model => reader.read(|manifest| self.of_model(manifest)),
            Kind::Lexicon => reader.read(|manifest| Ok(of_lexicon(&manifest.meta))),
            Kind::Senses => reader.read(|manifest| Ok(of_senses(name, &manifest.meta))),
            Kind::Dictionary => reader.read(|manifest| Ok(of_dictionary(manifest))),
        }
    }

    fn of_model(&self, manifest: &Manifest<ModelInfo>) -> Result<Described> {
        let implied = match Provenance::recorded(manifest) {
            Some(recorded) => recorded,
            None => self.implied_by(&manifest.meta.origin, &manifest.generation)?,
        };
        Ok(Described {
            items: manifest.meta.words as u64,
            contents: manifest.generation.clone(),
            implied,
        })
    }

    fn implied_by(&self, origin: &Origin, generation: &str) -> Result<Provenance> {
        let mut provenance = Provenance::default();
        match origin {
            Origin::Trained { corpus, settings } => {
                provenance.settings = to_map(&as_given(settings, corpus));
                provenance.sources.push(self.source_holding(corpus)?);
            }
            Origin::Distilled { encoder } => {
                provenance.settings = to_map(&json!({ "model": encoder }))
            }
            Origin::Blended { encoder, model, .. } => {
                provenance.settings = to_map(&json!({ "model": encoder }));
                // Generations' names sort by age, so an older one is the one that was blended.
                let is_older = |current: &String| current.as_str() < generation;
                let blended = match self.model_slot(model)?.current()?.filter(is_older) {
                    Some(_) => self.entry(Kind::Model, model)?,
                    None => None,
                };
                let lost = Source {
                    kind: Kind::Model,
                    name: model.clone(),
                    generation: String::new(),
                    contents: String::new(),
                };
                provenance.sources = blended.map_or(vec![lost], |model| model.with_its_corpus());
            }
            Origin::Imported { file } => provenance.inputs.push(Input::named(file)),
        }
        Ok(provenance)
    }
}

/// What a manifest's `meta` tells of its entry.
struct Described {
    items: u64,
    contents: String,
    /// Its provenance, for a manifest that records none.
    implied: Provenance,
}

struct Reader<'a> {
    kind: Kind,
    name: &'a str,
    slot: Slot,
}

impl Reader<'_> {
    fn read<M: DeserializeOwned>(
        self,
        describe: impl FnOnce(&Manifest<M>) -> Result<Described>,
    ) -> Result<Option<Entry>> {
        let Some(manifest) = self.slot.manifest::<M>()? else {
            return Ok(None);
        };
        let described = describe(&manifest)?;
        Ok(Some(Entry {
            kind: self.kind,
            name: self.name.into(),
            items: described.items,
            seconds: manifest.seconds,
            begun: manifest.begun(),
            provenance: Provenance::recorded(&manifest).unwrap_or(described.implied),
            generation: manifest.generation,
            contents: described.contents,
            slot: self.slot,
        }))
    }
}

/// A trained model's settings, with those left open again that its corpus's size would give.
fn as_given(settings: &Settings, corpus: &CorpusInfo) -> Settings {
    let by_size = Settings::default().for_corpus(corpus.counts.tokens);
    // JSON may have lost the last digit.
    let is_chosen = |&sample: &f64| {
        by_size
            .sample
            .is_some_and(|own| (own - sample).abs() > 1e-12)
    };
    Settings {
        sample: settings.sample.filter(is_chosen),
        epochs: settings
            .epochs
            .filter(|_| settings.epochs != by_size.epochs),
        ..settings.clone()
    }
}

fn of_corpus(info: &CorpusInfo) -> Described {
    let settings = json!({ "pretokenized": info.pretokenized, "keep_script": info.keep_script });
    Described {
        items: info.counts.tokens,
        contents: contents_of(info),
        implied: Provenance {
            settings: to_map(&settings),
            inputs: info.sources.iter().map(|path| Input::named(path)).collect(),
            ..Provenance::default()
        },
    }
}

fn of_lexicon(summary: &Summary) -> Described {
    Described {
        items: summary.senses as u64,
        contents: summary.fingerprint.clone(),
        implied: Provenance {
            inputs: vec![Input::named(&summary.label)],
            ..Provenance::default()
        },
    }
}

fn of_senses(lexicon: &str, meta: &ciyi_senses::Meta) -> Described {
    let source = Source {
        kind: Kind::Lexicon,
        name: lexicon.into(),
        generation: String::new(),
        contents: meta.lexicon_fingerprint.clone(),
    };
    Described {
        items: meta.senses_with_vector as u64,
        contents: meta.lexicon_fingerprint.clone(),
        implied: Provenance {
            settings: to_map(&json!({ "model": meta.model, "precision": meta.precision })),
            sources: vec![source],
            ..Provenance::default()
        },
    }
}

fn of_dictionary(manifest: &Manifest<DictionarySummary>) -> Described {
    Described {
        items: manifest.meta.characters as u64,
        contents: manifest.generation.clone(),
        implied: Provenance::default(),
    }
}
