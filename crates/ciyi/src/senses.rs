//! Building a lexicon's sense vectors, and telling which of them are out of date.

use std::fs;
use std::path::PathBuf;

use ciyi_base::{Job, Manifest, Output, Result, Slot};
use ciyi_relations::{Profiles, Ranker, StoredRanker};
use ciyi_review::Review;
use ciyi_senses::{BuildReport, Edits, Meta, SenseVectors};
use ciyi_wordnet::{Lexicon, SenseIndex};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::catalogue::Kind;
use crate::lexicons::lexicon_flag;
use crate::{BuildOptions, Workspace};

/// The `meta` of the sense vectors' manifest. The ranker is fitted on them, so one commit has both.
#[derive(Serialize, Deserialize)]
pub(crate) struct SensesMeta {
    #[serde(flatten)]
    pub vectors: Meta,
    pub ranker: StoredRanker,
}

impl SensesMeta {
    fn fit(lexicon: &Lexicon, vectors: SenseVectors) -> Result<Self> {
        let profiles = Profiles::new(lexicon, vectors);
        Ok(Self {
            vectors: profiles.vectors().meta().clone(),
            ranker: Ranker::fit(lexicon, &profiles)?.to_stored(),
        })
    }
}

/// Holds the settings of a first build until it is done, so that it resumes with them.
fn unfinished(slot: &Slot) -> PathBuf {
    slot.dir().join("unfinished.json")
}

fn unfinished_settings(slot: &Slot) -> Option<Map<String, Value>> {
    serde_json::from_slice(&fs::read(unfinished(slot)).ok()?).ok()
}

/// The senses that people have added or reworded since the vectors were built.
fn outdated(manifest: &Manifest<Meta>, review: &Review) -> Vec<SenseIndex> {
    match &manifest.meta.edits {
        Some(edits) => edits.outdated_in(review.base()),
        // Version 0.1.0 did not record them, but the log says what they were.
        None => Edits::of(&review.wordings_at(manifest.begun())).outdated_in(review.base()),
    }
}

impl Workspace {
    /// Builds the lexicon's sense vectors and ranker, encoding only what no earlier build did.
    pub fn build_senses(&self, options: &BuildOptions, job: &Job) -> Result<BuildReport> {
        let name = self.lexicon_name()?;
        // For its error, before anything is stored.
        let desk = self.desk()?;
        desk.review()?;
        let slot = self.senses_slot()?;
        let mut draft = slot.begin(job)?;
        let source = self.entry(Kind::Lexicon, &name)?;
        let review = desk.review()?;

        let old = self.entry(Kind::Senses, &name)?;
        let stored = old.as_ref().map(|old| old.provenance.settings.clone());
        let kept = stored.clone().or_else(|| unfinished_settings(&slot));
        let settings = options.resolve(kept.as_ref(), job)?;
        let encoder = self.encoder(&settings, job)?;
        let mut provenance = settings.provenance(&encoder);
        provenance
            .sources
            .extend(source.map(|source| source.as_source()));
        let old_meta = slot.sound_manifest::<Meta>()?;
        let has_other_encoder = old_meta.is_some_and(|old| !old.meta.is_of(&encoder));
        if let Some(old) = old.filter(|_| has_other_encoder && !options.force) {
            old.require_cheap()?;
        }
        if stored.is_none() {
            let mut marker = Output::create(&unfinished(&slot), true)?;
            marker.put(
                Value::from(provenance.settings.clone())
                    .to_string()
                    .as_bytes(),
            )?;
            marker.finish()?;
        }

        let lexicon = review.base();
        let built = ciyi_senses::build(&slot, &draft, lexicon, &encoder, &settings.model, job)?;
        let meta = SensesMeta::fit(lexicon, built.vectors)?;
        draft.record(&provenance)?;
        draft.commit(&meta)?;
        let _ = fs::remove_file(unfinished(&slot));
        ciyi_senses::remove_unused_shards(&slot, job);
        Ok(built.report)
    }

    /// Whether the first build of a lexicon's sense vectors was stopped.
    pub(crate) fn has_unfinished_senses(&self, lexicon: &str) -> bool {
        let slot = self.slot(Kind::Senses, lexicon);
        slot.is_ok_and(|slot| !slot.is_filled() && unfinished(&slot).exists())
    }

    /// The senses that people have added or reworded since the vectors were built.
    pub fn outdated_senses(&self, review: &Review) -> Result<Vec<SenseIndex>> {
        let manifest = self.senses_slot()?.manifest()?;
        Ok(manifest
            .map(|manifest| outdated(&manifest, review))
            .unwrap_or_default())
    }

    /// Warns of those senses, for a job that is about to use the vectors.
    pub fn warn_of_outdated_senses(&self, review: &Review, job: &Job) -> Result<()> {
        if let count @ 1.. = self.outdated_senses(review)?.len() {
            job.warn(format!(
                "senses added or reworded since their vectors were built: {count}; run `ciyi senses build{}`",
                lexicon_flag(&self.lexicon_name()?)
            ));
        }
        Ok(())
    }
}
