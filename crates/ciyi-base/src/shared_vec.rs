//! A vector that is cheap to copy. Copies share their chunks, and a write copies only its own.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// A copy counts one reference for each chunk and a write clones one chunk. For the 30,000 senses
/// of a wordnet, this makes both a matter of microseconds.
const CHUNK: usize = 64;

/// A list whose copies share what neither has changed.
#[derive(Clone, Debug)]
pub struct SharedVec<T> {
    chunks: Vec<Arc<Vec<T>>>,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T> SharedVec<T> {
    /// How many items it has.
    pub fn len(&self) -> usize {
        let Some(last) = self.chunks.last() else {
            return 0;
        };
        (self.chunks.len() - 1) * CHUNK + last.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The item at this position, if the list is that long.
    pub fn get(&self, position: usize) -> Option<&T> {
        self.chunks.get(position / CHUNK)?.get(position % CHUNK)
    }

    /// The items in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// The positions at which this list differs from another, or goes beyond it. What the two
    /// still share is not compared.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize>
    where
        T: PartialEq,
    {
        let is_shared = |&chunk: &usize| {
            let theirs = other.chunks.get(chunk);
            theirs.is_some_and(|theirs| Arc::ptr_eq(theirs, &self.chunks[chunk]))
        };
        (0..self.chunks.len())
            .filter(move |chunk| !is_shared(chunk))
            .flat_map(|chunk| chunk * CHUNK..chunk * CHUNK + self.chunks[chunk].len())
            .filter(|&position| self.get(position) != other.get(position))
    }
}

impl<T: Clone> SharedVec<T> {
    /// Adds an item at the end.
    pub fn push(&mut self, item: T) {
        match self.chunks.last_mut() {
            Some(last) if last.len() < CHUNK => Arc::make_mut(last).push(item),
            _ => self.chunks.push(Arc::new(vec![item])),
        }
    }
}

impl<T> FromIterator<T> for SharedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter().peekable();
        let mut chunks = Vec::new();
        while items.peek().is_some() {
            chunks.push(Arc::new(items.by_ref().take(CHUNK).collect()));
        }
        Self { chunks }
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    fn index(&self, position: usize) -> &T {
        &self.chunks[position / CHUNK][position % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for SharedVec<T> {
    fn index_mut(&mut self, position: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.chunks[position / CHUNK])[position % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_changes_alone() {
        for length in [0, 1, CHUNK - 1, CHUNK, 3 * CHUNK + 5] {
            let original: SharedVec<_> = (0..length).collect();
            let mut copy = original.clone();
            copy.push(7);
            copy[length / 2] = 1000;
            assert!(original.iter().copied().eq(0..length));
            assert_eq!(copy.len(), length + 1);
            assert_eq!(copy.get(length / 2), Some(&1000));
            let mut changed = vec![length / 2, length];
            changed.dedup();
            assert_eq!(copy.differences(&original).collect::<Vec<_>>(), changed);
        }
    }
}
