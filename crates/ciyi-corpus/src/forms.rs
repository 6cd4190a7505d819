//! Giving each form an id, from many threads at once.
//!
//! Forms are known by a 64-bit hash, so that a lookup costs one cache miss and compares no text;
//! among ten million forms, two collide in one corpus of 300,000. Each thread counts in a table of
//! its own, and visits the shared one only for forms that are new to it.

use std::sync::atomic::{AtomicU32, Ordering};

use dashmap::DashMap;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A thread's table is emptied at this size, some 4 MB, which holds 99% of running text.
const THREAD_FORMS: usize = 200_000;

/// A token as it was written, with its normalised word.
#[derive(Default)]
pub(crate) struct Form {
    pub id: u32,
    pub count: u64,
    pub written: Box<str>,
    /// Absent where it is as written, as it mostly is.
    word: Option<Box<str>>,
}

impl Form {
    pub fn word(&self) -> &str {
        self.word.as_ref().unwrap_or(&self.written)
    }
}

/// One thread's ids, and the counts that it has not yet passed on.
#[derive(Default)]
pub(crate) struct ThreadForms(HashMap<u64, (u32, u32)>);

/// The forms of the whole corpus.
#[derive(Default)]
pub(crate) struct Forms {
    by_hash: DashMap<u64, Form, foldhash::fast::RandomState>,
    next_id: AtomicU32,
}

impl Forms {
    /// Counts a token, and returns its form's id. `word_hash` is the XXH3 of `word`.
    #[inline]
    pub fn add(&self, own: &mut ThreadForms, written: &str, word: &str, word_hash: u64) -> u32 {
        let hash = xxh3_64_with_seed(written.as_bytes(), word_hash);
        match own.0.get_mut(&hash) {
            Some((id, count)) if *count < u32::MAX => {
                *count += 1;
                *id
            }
            _ => self.add_shared(own, hash, written, word),
        }
    }

    fn add_shared(&self, own: &mut ThreadForms, hash: u64, written: &str, word: &str) -> u32 {
        if own.0.len() == THREAD_FORMS {
            self.take_counts(own);
        }
        let mut form = self.by_hash.entry(hash).or_insert_with(|| Form {
            id: self.next_id.fetch_add(1, Ordering::Relaxed),
            count: 0,
            written: written.into(),
            word: (word != written).then(|| word.into()),
        });
        let full = own.0.insert(hash, (form.id, 0));
        form.count += 1 + full.map_or(0, |(_, count)| u64::from(count));
        form.id
    }

    /// Moves a thread's counts to the shared table.
    pub fn take_counts(&self, own: &mut ThreadForms) {
        for (hash, (_, count)) in own.0.drain().filter(|(_, (_, count))| *count > 0) {
            self.by_hash
                .entry(hash)
                .and_modify(|form| form.count += u64::from(count));
        }
    }

    /// The forms, by id.
    pub fn into_vec(self) -> Vec<Form> {
        let mut forms: Vec<_> = self.by_hash.into_iter().map(|(_, form)| form).collect();
        forms.sort_unstable_by_key(|form| form.id);
        forms
    }
}
