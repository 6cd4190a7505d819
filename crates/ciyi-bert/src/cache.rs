//! What is kept between runs: the digest of each model's weights, and their int8 form.
//!
//! Int8 weights are named by the digest, and stay while a file that was opened here has it. The
//! cache only saves time: what cannot be read from it is made again, and a failed write is no error.

use std::fs;
use std::path::{Path, PathBuf};

use ciyi_base::{IoContext, Job, Output, Result, Slot, Steps, TensorWriter};
use memmap2::MmapMut;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::checkpoint::Checkpoint;
use crate::int8;
use crate::linear::{Linear, Packed};
use crate::stamp::Stamp;

/// Raise this when the rotation or the packed layout changes.
const FORMAT: u32 = 3;
/// Stands between the digest and the format in the name of a folder of int8 weights.
const INT8: &str = "-int8.v";
const INT8_FILE: &str = "int8.safetensors";
/// The folder with a [`Record`] for each path.
const RECORDS: &str = "digests";

/// The digest of a file as it was.
#[derive(PartialEq, Serialize, Deserialize)]
struct Record {
    stamp: Stamp,
    /// If so, the stamp does not vouch for the digest.
    was_recent: bool,
    digest: String,
}

impl Record {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    fn write(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path)).at(path)?;
        let mut output = Output::create(path, true)?;
        output.put(&serde_json::to_vec_pretty(self).at(path)?)?;
        output.finish()
    }
}

/// One checkpoint's part of a cache folder.
pub struct Cache<'a> {
    dir: &'a Path,
    digest: String,
}

impl<'a> Cache<'a> {
    /// Finds the checkpoint's digest. Only a new or changed file is read for that.
    pub fn open(dir: &'a Path, checkpoint: &Checkpoint) -> Self {
        let stamp = checkpoint.stamp();
        let name = format!("{:016x}.json", xxh3_64(stamp.path.as_bytes()));
        let path = dir.join(RECORDS).join(name);
        let known = match Record::read(&path) {
            Some(Record {
                stamp,
                was_recent: false,
                digest,
            }) if stamp.holds() => return Self { dir, digest },
            known => known,
        };
        let record = Record {
            stamp: stamp.clone(),
            was_recent: stamp.is_recent(),
            digest: checkpoint.digest(),
        };
        if known.as_ref() != Some(&record) && record.write(&path).is_ok() {
            sweep(dir);
        }
        let digest = record.digest;
        Self { dir, digest }
    }

    /// A hash of every byte of the weights.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The int8 weights of each of `linears`.
    pub fn int8(
        &self,
        checkpoint: &Checkpoint,
        linears: &[Linear],
        job: &Job,
    ) -> Result<Vec<Packed>> {
        let dir = int8_folder(self.dir, &self.digest);
        let slot = Slot::new(dir, FORMAT, "int8 model", "ciyi embed");
        if let Ok(stored) = load(&slot, linears) {
            return Ok(stored);
        }
        // Not under the slot's lock: while a thread waits for rayon it runs other tasks, and one
        // of those may want the same lock.
        let in_memory = quantise(checkpoint, linears, job)?;
        let stored = store(&slot, &in_memory, job).and_then(|()| load(&slot, linears));
        job.check()?;
        Ok(stored.unwrap_or(in_memory))
    }
}

fn int8_folder(dir: &Path, digest: &str) -> PathBuf {
    dir.join(format!("{digest}{INT8}{FORMAT}"))
}

fn paths_in(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

/// Removes what was kept for files that have changed or gone, and int8 weights of other formats.
fn sweep(dir: &Path) {
    // Listed before the records are, since a folder is made after its record.
    let mut unused = paths_in(dir);
    unused.retain(|path| {
        let name = path.file_name().unwrap_or_default();
        name.to_string_lossy().contains(INT8)
    });
    for path in paths_in(&dir.join(RECORDS)) {
        match Record::read(&path) {
            Some(record) if record.stamp.holds() => {
                unused.retain(|folder| *folder != int8_folder(dir, &record.digest));
            }
            Some(_) => _ = fs::remove_file(path),
            None => {}
        }
    }
    for folder in unused {
        let _ = fs::remove_dir_all(folder);
    }
}

fn quantise(checkpoint: &Checkpoint, linears: &[Linear], job: &Job) -> Result<Vec<Packed>> {
    let stage = job.stage("Quantising the model", Steps::Items(linears.len() as u64));
    let pack = |linear: &Linear| {
        let values = checkpoint.read(&linear.weights)?;
        let bytes = int8::pack(ciyi_base::simd::level(), &values, linear.inputs);
        // Unlike a `Vec`, a map has the alignment that the kernels want.
        let mut aligned = MmapMut::map_anon(bytes.len()).at(checkpoint.path())?;
        aligned.copy_from_slice(&bytes);
        stage.advance(1)?;
        Ok(Box::new(aligned) as Packed)
    };
    linears.par_iter().map(pack).collect()
}

fn store(slot: &Slot, weights: &[Packed], job: &Job) -> Result<()> {
    let draft = slot.begin(job)?;
    let mut writer = TensorWriter::default();
    for (index, bytes) in weights.iter().enumerate() {
        writer.add::<u8>(&index.to_string(), &[bytes.len()], bytes);
    }
    writer.write(&draft.path(INT8_FILE))?;
    draft.commit(&())
}

fn load(slot: &Slot, linears: &[Linear]) -> Result<Vec<Packed>> {
    slot.open::<(), _>(|generation, _| {
        let tensors = generation.tensors(INT8_FILE)?;
        let load = |(index, linear): (usize, &Linear)| {
            let packed = tensors.get::<u8>(&index.to_string())?;
            if packed.len() != int8::packed_len(linear.bias.len(), linear.inputs) {
                return Err(tensors.corrupt("it belongs to another model"));
            }
            Ok(Box::new(packed) as Packed)
        };
        linears.par_iter().enumerate().map(load).collect()
    })
}
