//! Finding a model's words by their pinyin.

use std::{panic, thread};

use ciyi_text::pinyin::{self, Typed};
use ciyi_text::{Unit, is_han, normalize};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::Model;
use crate::model::Readings;

impl Model {
    /// The word's pinyin with tone digits. `None` if it has no Han character to read.
    pub fn reading(&self, id: u32) -> Option<String> {
        let word = self.word(id);
        match self.info().unit {
            Unit::Pinyin => self.stands_for(id).next().map(|_| word.into()),
            _ if self.info().is_normalised() => word.contains(is_han).then(|| pinyin::spell(word)),
            _ => word
                .contains(is_han)
                .then(|| pinyin::spell(&normalize(word))),
        }
    }

    /// Like [`Model::reading`], with tone marks.
    pub fn marked_reading(&self, id: u32) -> Option<String> {
        self.reading(id).map(|reading| pinyin::with_marks(&reading))
    }

    /// The word in characters. For a token of pinyin, the most frequent word that it stands for.
    pub fn written(&self, id: u32) -> &str {
        self.stands_for(id).next().unwrap_or(self.word(id))
    }

    /// The words that are read as `typed`, most frequent first.
    pub fn homophones(&self, typed: &str) -> impl Iterator<Item = u32> {
        self.by_reading(typed, |letters, typed| letters == typed)
    }

    /// The words whose reading begins with `typed`.
    pub(crate) fn read_from(&self, typed: &str) -> impl Iterator<Item = u32> {
        self.by_reading(typed, |letters, typed| letters.starts_with(typed))
    }

    fn by_reading(&self, typed: &str, agree: fn(&str, &str) -> bool) -> impl Iterator<Item = u32> {
        Typed::parse(typed).into_iter().flat_map(move |typed| {
            let Readings(entries) = self
                .readings
                .get_or_init(|| on_own_pool(|| self.read_all()));
            let later = &entries[entries.partition_point(|entry| *entry.0 < *typed.letters)..];
            let found = &later[..later.partition_point(|entry| agree(&entry.0, &typed.letters))];
            found
                .iter()
                .filter(move |entry| typed.fits(&entry.2))
                .map(|entry| entry.1)
        })
    }

    fn read_all(&self) -> Readings {
        let entry = |id| {
            self.reading(id)
                .map(|r| (pinyin::toneless(&r).into(), id, r.into()))
        };
        let ids = (0..self.info().words as u32).into_par_iter();
        let mut entries: Vec<_> = ids.filter_map(entry).collect();
        entries.par_sort_unstable();
        Readings(entries)
    }
}

/// For parallel work under a lock. A rayon thread that waits for its own tasks runs others
/// meanwhile, and one of those may want the same lock. Waiting for a plain thread, it runs none.
fn on_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().expect("threads can be started");
    let result = thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    result.unwrap_or_else(|payload| panic::resume_unwind(payload))
}
