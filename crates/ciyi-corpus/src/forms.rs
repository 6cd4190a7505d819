//! Giving each form an id, from many threads at once.
//!
//! A thread numbers the forms of its block in a table of its own, which stays in its cache, and
//! visits the shared table once for each distinct form.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use dashmap::DashMap;
use foldhash::HashMap;

struct Form<'a> {
    written: &'a str,
    word: Range<usize>,
    count: u64,
    /// The next form that is written alike: 著 may be the word 着 or 著.
    twin: Option<u32>,
}

/// The forms of one block.
#[derive(Default)]
pub(crate) struct BlockForms<'a> {
    ids: HashMap<&'a str, u32>,
    forms: Vec<Form<'a>>,
    words: String,
}

impl<'a> BlockForms<'a> {
    /// Counts a token, and returns its form's number within the block.
    #[inline]
    pub fn add(&mut self, written: &'a str, word: &str) -> u32 {
        let new = self.forms.len() as u32;
        let mut id = *self.ids.entry(written).or_insert(new);
        while let Some(form) = self.forms.get_mut(id as usize) {
            if self.words[form.word.clone()] == *word {
                form.count += 1;
                return id;
            }
            id = *form.twin.get_or_insert(new);
        }
        self.words.push_str(word);
        self.forms.push(Form {
            written,
            word: self.words.len() - word.len()..self.words.len(),
            count: 1,
            twin: None,
        });
        new
    }
}

/// The forms of the whole corpus. A key is the written form, a line break and the word.
#[derive(Default)]
pub(crate) struct Forms {
    ids_and_counts: DashMap<Box<str>, (u32, u64), foldhash::fast::RandomState>,
    next_id: AtomicU32,
}

impl Forms {
    /// Adds a block's counts, and returns the corpus id of each of its forms.
    pub fn merge(&self, block: &BlockForms) -> Vec<u32> {
        let mut key = String::new();
        let merge = |form: &Form| {
            key.clear();
            key.extend([form.written, "\n", &block.words[form.word.clone()]]);
            let mut entry = self
                .ids_and_counts
                .get_mut(key.as_str())
                .unwrap_or_else(|| {
                    let new = || (self.next_id.fetch_add(1, Ordering::Relaxed), 0);
                    self.ids_and_counts
                        .entry(key.as_str().into())
                        .or_insert_with(new)
                });
            entry.1 += form.count;
            entry.0
        };
        block.forms.iter().map(merge).collect()
    }

    /// Each form's key and count, by id.
    pub fn into_columns(self) -> (Vec<Box<str>>, Vec<u64>) {
        let len = self.ids_and_counts.len();
        let (mut keys, mut counts) = (vec![Box::default(); len], vec![0; len]);
        for (key, (id, count)) in self.ids_and_counts {
            (keys[id as usize], counts[id as usize]) = (key, count);
        }
        (keys, counts)
    }
}

/// The written form and the word of a key.
pub(crate) fn parts(key: &str) -> (&str, &str) {
    key.split_once('\n').expect("every key has a line break")
}
