//! The web export of Chinese Wordnet: `cwn_web_data_N.json`, each a map from word to senses.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ciyi_base::{Error, IoContext, Job, ReadOptions, Result, Steps, read_text};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::source::{Entry, RawLink, Source};

/// Says which part each word is in.
const WORD_MAP: &str = "word_map.json";
const PUBLISHED_PARTS: usize = 50;

#[derive(Deserialize)]
struct CwnSense {
    cwn_id: String,
    lemma: String,
    zhuyin: Option<String>,
    pos: Option<String>,
    definition: Option<String>,
    examples: Option<Vec<String>>,
    relations: Option<BTreeMap<String, Vec<Target>>>,
}

/// The lemma and id of a link's target.
type Target = (IgnoredAny, String);

impl From<CwnSense> for Entry {
    fn from(sense: CwnSense) -> Self {
        let mut links = Vec::new();
        for (relation, targets) in sense.relations.unwrap_or_default() {
            links.extend(targets.iter().map(|(_, id)| RawLink::new(&relation, id)));
        }
        Self {
            id: sense.cwn_id,
            lemma: sense.lemma,
            zhuyin: sense.zhuyin.unwrap_or_default(),
            pos: sense.pos.unwrap_or_default(),
            definition: sense.definition.unwrap_or_default(),
            examples: sense.examples.unwrap_or_default(),
            synset: None,
            links,
        }
    }
}

/// The N of a file named `cwn_web_data_N.json`.
pub(super) fn part_number(name: &str) -> Option<u16> {
    name.strip_prefix("cwn_web_data_")?
        .strip_suffix(".json")?
        .parse()
        .ok()
}

pub(super) fn read(folder: &Path, options: ReadOptions, job: &Job) -> Result<Source> {
    // A clone of the publisher's repository has the export one level down.
    let inner = folder.join("cwn_web");
    let folder = if inner.is_dir() { &inner } else { folder };
    let paths: Vec<_> = (0..count_parts(folder, options, job)?)
        .map(|part| folder.join(format!("cwn_web_data_{part}.json")))
        .collect();
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        let message = "this part of the CWN export is missing; get it with `ciyi fetch cwn`";
        return Err(Error::in_file(missing, message));
    }
    let stage = job.stage("Reading the wordnet", Steps::Items(paths.len() as u64));
    let parts = paths.par_iter().map(|path| {
        let words: BTreeMap<String, Vec<CwnSense>> = read_json(path, options)?;
        stage.advance(1)?;
        Ok(words.into_values().flatten().map(Entry::from).collect())
    });
    let parts: Vec<Vec<Entry>> = parts.collect::<Result<_>>()?;
    Ok(Source {
        identity: "cwn",
        label: "Chinese Wordnet".into(),
        two_sided: true,
        infers_synsets: true,
        entries: parts.into_iter().flatten().collect(),
        synset_links: Default::default(),
    })
}

/// How many parts the export should have.
fn count_parts(folder: &Path, options: ReadOptions, job: &Job) -> Result<usize> {
    let files = fs::read_dir(folder).at(folder)?.flatten();
    let numbers = files.filter_map(|file| part_number(file.file_name().to_str()?));
    let last = numbers.max().ok_or_else(|| {
        let message = "the folder has no cwn_web_data_N.json; name the folder of the CWN export \
                       or a table of senses, or run `ciyi fetch cwn`";
        Error::in_file(folder, message)
    })?;
    let word_map = folder.join(WORD_MAP);
    if word_map.exists() {
        let parts: BTreeMap<String, u16> = read_json(&word_map, options)?;
        return Ok(usize::from(parts.into_values().fold(last, u16::max)) + 1);
    }
    let count = usize::from(last) + 1;
    if count < PUBLISHED_PARTS {
        job.warn(format!(
            "{} has {count} of the published export's {PUBLISHED_PARTS} parts, and no {WORD_MAP} \
             to say whether that is all; `ciyi fetch cwn` gets the whole",
            folder.display()
        ));
    }
    Ok(count)
}

fn read_json<T: DeserializeOwned>(path: &Path, options: ReadOptions) -> Result<T> {
    serde_json::from_str(&read_text(path, options)?).map_err(|error| {
        let message =
            format!("this is not as CWN exports it ({error}); get it with `ciyi fetch cwn`");
        Error::in_file(path, message)
    })
}
