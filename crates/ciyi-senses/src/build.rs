//! Encoding a whole lexicon, and averaging the results for each sense.

use std::path::Path;

use ciyi_base::matrix::moments;
use ciyi_base::{Draft, Job, Manifest, Result, Slot, Stage, Steps, TensorWriter};
use ciyi_bert::{Encoder, Passage, written_after};
use ciyi_wordnet::{Lexicon, SenseIndex};
use serde::Serialize;

use crate::context::{Context, Role, contexts};
use crate::edits::Edits;
use crate::rows::Rows;
use crate::shards::{self, Place, Shards};
use crate::vectors::MOMENTS;
use crate::{Meta, SenseVectors, fit};

/// With BERT-base a shard is 12 MB, and an interruption loses under a minute on two cores.
const SHARD_ROWS: usize = 2000;

/// What a build did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BuildReport {
    /// The senses of the lexicon.
    pub senses: usize,
    /// Those that have a sense vector, because they have a usable example.
    pub senses_with_vector: usize,
    /// The examples that have a vector.
    pub examples: usize,
    /// The distinct spans of examples and definitions that were encoded now.
    pub encoded: usize,
    /// Those that an earlier build had encoded.
    pub reused: usize,
}

/// A build whose draft has yet to be committed.
pub struct Built {
    /// What it did.
    pub report: BuildReport,
    /// The draft's vectors. Their [`Meta`] belongs in its manifest.
    pub vectors: SenseVectors,
}

/// Writes the sense vectors of `lexicon` to a draft of `slot`, encoding only what no earlier build
/// did, whether or not that one finished. `model` is the encoder's name for people.
///
/// The caller commits the draft, and then calls [`remove_unused_shards`].
pub fn build(
    slot: &Slot,
    draft: &Draft,
    lexicon: &Lexicon,
    encoder: &Encoder,
    model: &str,
    job: &Job,
) -> Result<Built> {
    // A sampled fingerprint can miss an edit, so it vouches only for weights that are older.
    let is_proven = |old: &Manifest<Meta>| {
        old.meta.whole_fingerprint.is_some() || !written_after(Path::new(model), old.begun())
    };
    let encoder_fingerprint = match slot.sound_manifest::<Meta>()? {
        Some(old) if old.meta.is_of(encoder) && is_proven(&old) => old.meta.encoder_fingerprint,
        _ => encoder.fingerprint().into(),
    };
    let contexts = contexts(lexicon, encoder, &encoder_fingerprint);
    let wanted = contexts.iter().map(|context| context.key).collect();
    let mut shards = Shards::scan(slot, &wanted, job)?;
    let encoded = encode_missing(&contexts, encoder, &mut shards, job)?;

    let stage = job.stage("Averaging senses", Steps::Items(contexts.len() as u64));
    let mut moments = Vec::new();
    for role in Role::ALL {
        let contexts = contexts.iter().filter(|context| context.role == role);
        moments.push(write_means(
            &draft.path(role.file()),
            lexicon.sense_count(),
            encoder.dim(),
            contexts,
            &shards,
            &stage,
        )?);
    }
    let mut writer = TensorWriter::default();
    for (role, moments) in Role::ALL.iter().zip(&moments) {
        writer.add(role.file(), &[2, encoder.dim()], moments);
    }
    writer.write(&draft.path(MOMENTS))?;
    drop(stage);

    let examples: Vec<_> = contexts
        .iter()
        .filter(|c| c.role == Role::Example)
        .collect();
    let report = BuildReport {
        senses: lexicon.sense_count(),
        senses_with_vector: examples.chunk_by(|a, b| a.sense == b.sense).count(),
        examples: examples.len(),
        encoded,
        reused: wanted.len() - encoded,
    };
    let meta = Meta {
        model: model.into(),
        encoder_fingerprint,
        whole_fingerprint: Some(encoder.fingerprint().into()),
        lexicon_fingerprint: lexicon.fingerprint().into(),
        edits: Some(Edits::of(lexicon)),
        dim: encoder.dim(),
        hidden_size: encoder.hidden_size(),
        senses_with_vector: report.senses_with_vector,
        precision: encoder.precision(),
        added: lexicon
            .added()
            .map(|sense| lexicon[sense].id.clone())
            .collect(),
        shards: shards.names,
    };
    let open = || SenseVectors::in_generation(slot, draft, meta.clone(), lexicon);
    let stage = job.stage("Fitting the tagger", Steps::Items(2 * report.senses as u64));
    fit::write(draft, lexicon, open, &stage)?;
    Ok(Built {
        report,
        vectors: open()?,
    })
}

/// Encodes the contexts that no shard has, and says how many those were.
fn encode_missing(
    contexts: &[Context],
    encoder: &Encoder,
    shards: &mut Shards,
    job: &Job,
) -> Result<usize> {
    let is_missing = |context: &&Context| !shards.places.contains_key(&context.key);
    let mut missing: Vec<_> = contexts.iter().filter(is_missing).collect();
    // Spans of one text become neighbours, and so share one pass of the encoder.
    missing.sort_unstable_by_key(|&context| (&context.text, context.key));
    missing.dedup_by_key(|context| context.key);
    let texts: Vec<_> = missing.chunk_by(|a, b| a.text == b.text).collect();

    let stage = job.stage("Encoding sentences", Steps::Items(texts.len() as u64));
    let mut passages = Vec::new();
    let mut keys = Vec::new();
    for (done, text) in (1..).zip(&texts) {
        keys.extend(text.iter().map(|context| context.key));
        passages.push(Passage {
            text: &text[0].text,
            spans: text.iter().map(|context| context.span.clone()).collect(),
        });
        if keys.len() >= SHARD_ROWS || done == texts.len() {
            shards.add(&keys, &encoder.embed(&passages, &stage)?)?;
            passages.clear();
            keys.clear();
        }
    }
    Ok(missing.len())
}

/// Where one of a sense's vectors is. These sort as the shards do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stored {
    place: Place,
    sense: SenseIndex,
}

/// Writes each sense's mean vector, labelled with the number of vectors in it, and returns
/// the moments of those means.
fn write_means<'a>(
    path: &Path,
    senses: usize,
    dim: usize,
    contexts: impl Iterator<Item = &'a Context<'a>>,
    shards: &Shards,
    stage: &Stage,
) -> Result<Vec<f32>> {
    let mut stored: Vec<_> = contexts
        .map(|context| Stored {
            place: shards.places[&context.key],
            sense: context.sense,
        })
        .collect();
    stored.sort_unstable();
    let mut sums = vec![0f32; senses * dim];
    let mut counts = vec![0u64; senses];
    // One shard is mapped at a time, since mapped pages count as memory.
    for in_shard in stored.chunk_by(|a, b| a.place.shard == b.place.shard) {
        let rows = shards.open(in_shard[0].place.shard)?;
        for Stored { place, sense } in in_shard {
            let sum = &mut sums[sense.position() * dim..][..dim];
            for (sum, value) in sum.iter_mut().zip(rows.get(place.row)?) {
                *sum += value;
            }
            counts[sense.position()] += 1;
        }
        stage.advance(in_shard.len() as u64)?;
    }
    for (row, &count) in sums.chunks_mut(dim).zip(&counts) {
        row.iter_mut().for_each(|sum| *sum /= count.max(1) as f32);
    }
    Rows::write(path, &counts, dim, &sums)?;
    let rows = sums
        .chunks(dim)
        .zip(&counts)
        .filter(|(_, count)| **count > 0);
    Ok(moments(rows.map(|(row, _)| row), dim).concat())
}

/// Removes the examples' vectors that the current generation does not use. It warns if it cannot.
pub fn remove_unused_shards(slot: &Slot, job: &Job) {
    let remove = || {
        // Committing gave up the lock, and another build may have committed since.
        let _lock = slot.begin(job)?;
        match slot.manifest::<Meta>()? {
            Some(current) => shards::keep_only(slot, &current.meta.shards),
            None => Ok(()),
        }
    };
    if let Err(error) = remove() {
        job.warn(format!(
            "unused vectors stay on disk until the next build: {error}"
        ));
    }
}
