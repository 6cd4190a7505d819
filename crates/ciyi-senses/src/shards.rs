//! Context vectors by key, in files that outlive generations.
//!
//! A shard is [`Rows`] labelled with keys, and named by their hash: one name never stands for
//! two contents, so a build cannot change what a reader sees.

use std::fs::{self, File};
use std::path::PathBuf;

use ciyi_base::{Error, IoContext, Job, Result, Slot, Steps};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::rows::Rows;

const SUFFIX: &str = ".safetensors";

/// Where a vector is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub shard: usize,
    pub row: usize,
}

/// The shards that a build uses. Only the holder of the slot's lock may make one.
pub(crate) struct Shards<'a> {
    slot: &'a Slot,
    pub names: Vec<String>,
    pub places: HashMap<u64, Place>,
}

impl<'a> Shards<'a> {
    /// Finds the sound shards that hold any of the `wanted` keys, and removes damaged ones.
    pub fn scan(slot: &'a Slot, wanted: &HashSet<u64>, job: &Job) -> Result<Self> {
        let dir = dir(slot);
        fs::create_dir_all(&dir).at(&dir)?;
        let mut shards = Self {
            slot,
            names: Vec::new(),
            places: HashMap::default(),
        };
        let mut names = list(slot)?;
        names.retain(|name| name.ends_with(SUFFIX));
        let stage = job.stage("Checking stored vectors", Steps::Items(names.len() as u64));
        for name in names {
            let checked = open(slot, &name).and_then(|rows| {
                let is_news = |key| wanted.contains(key) && !shards.places.contains_key(key);
                let keys = rows.labels()?;
                if keys.iter().any(is_news) {
                    rows.verify()?;
                    shards.register(name.clone(), &keys);
                }
                Ok(())
            });
            if let Err(Error::Corrupt { path, .. }) = checked {
                job.warn(format!(
                    "{} is damaged; encoding its sentences again",
                    path.display()
                ));
                fs::remove_file(&path).at(&path)?;
            } else {
                checked?;
            }
            stage.advance(1)?;
        }
        Ok(shards)
    }

    /// Stores a row of `values` for each key, as a new shard that appears whole or not at all.
    pub fn add(&mut self, keys: &[u64], values: &[f32]) -> Result<()> {
        let name = format!("{:032x}{SUFFIX}", xxh3_128(bytemuck::cast_slice(keys)));
        let partial = dir(self.slot).join("partial");
        Rows::write(&partial, keys, values.len() / keys.len(), values)?;
        let file = File::options().write(true).open(&partial);
        file.and_then(|file| file.sync_all()).at(&partial)?;
        fs::rename(&partial, dir(self.slot).join(&name)).at(&partial)?;
        self.register(name, keys);
        Ok(())
    }

    /// Maps one shard.
    pub fn open(&self, shard: usize) -> Result<Rows> {
        open(self.slot, &self.names[shard])
    }

    fn register(&mut self, name: String, keys: &[u64]) {
        self.places.extend(places(self.names.len(), keys));
        self.names.push(name);
    }
}

/// The place of each key of a shard.
pub(crate) fn places(shard: usize, keys: &[u64]) -> impl Iterator<Item = (u64, Place)> {
    (keys.iter().enumerate()).map(move |(row, &key)| (key, Place { shard, row }))
}

/// Maps the shard with this name.
pub(crate) fn open(slot: &Slot, name: &str) -> Result<Rows> {
    Rows::open(&dir(slot).join(name), slot)
}

/// Removes every other shard. The caller holds the slot's lock.
pub(crate) fn keep_only(slot: &Slot, names: &[String]) -> Result<()> {
    for name in list(slot)?.iter().filter(|name| !names.contains(name)) {
        // Windows refuses while a reader maps the file; the next build tries again.
        let _ = fs::remove_file(dir(slot).join(name));
    }
    Ok(())
}

fn dir(slot: &Slot) -> PathBuf {
    slot.dir().join("contexts")
}

fn list(slot: &Slot) -> Result<Vec<String>> {
    let dir = dir(slot);
    let files = fs::read_dir(&dir).at(&dir)?.flatten();
    let mut names: Vec<_> = files
        .filter_map(|file| file.file_name().into_string().ok())
        .collect();
    names.sort_unstable();
    Ok(names)
}
