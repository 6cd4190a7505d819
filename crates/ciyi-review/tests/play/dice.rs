//! Random choices from a seed. Each step has its own, so that a game can be shrunk step by step.

use xxhash_rust::xxh3::xxh3_64;

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = xxh3_64(&self.0.to_le_bytes());
        (self.0 % limit as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
