//! The two random choices of word2vec: which tokens to skip, and which to use as negatives.

use rand::Rng;

pub(super) struct Sampler {
    /// The chance that each frequent word is kept, out of 2³², and last that of all the others.
    keep: Vec<u32>,
    /// Walker's alias table: a slot gives its own word with this chance, and else the other one.
    aliases: Vec<(u32, u32)>,
}

fn chance(probability: f64) -> u32 {
    (probability * f64::from(u32::MAX)) as u32
}

impl Sampler {
    /// `counts` is in falling order.
    pub fn new(counts: &[u64], sample: f64) -> Self {
        let threshold = sample * counts.iter().sum::<u64>() as f64;
        let keep = |&count: &u64| match threshold / count as f64 {
            0.0 => u32::MAX,
            ratio => chance(ratio.sqrt() + ratio),
        };

        let mut weights: Vec<f64> = counts.iter().map(|&n| (n as f64).powf(0.75)).collect();
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let ids = 0..counts.len() as u32;
        let mut aliases: Vec<_> = ids.clone().map(|id| (u32::MAX, id)).collect();
        let (mut light, mut heavy): (Vec<_>, Vec<_>) =
            ids.partition(|&id| weights[id as usize] < mean);
        while let (Some(slot), Some(&donor)) = (light.pop(), heavy.last()) {
            aliases[slot as usize] = (chance(weights[slot as usize] / mean), donor);
            weights[donor as usize] -= mean - weights[slot as usize];
            if weights[donor as usize] < mean {
                light.extend(heavy.pop());
            }
        }
        Self {
            keep: counts
                .iter()
                .map(keep)
                .take_while(|&keep| keep < u32::MAX)
                .chain([u32::MAX])
                .collect(),
            aliases,
        }
    }

    #[inline]
    pub fn keeps(&self, word: u32, rng: &mut impl Rng) -> bool {
        rng.next_u32() <= self.keep[(word as usize).min(self.keep.len() - 1)]
    }

    /// A word, with a chance in proportion to its count to the power of 3/4.
    #[inline]
    pub fn negative(&self, rng: &mut impl Rng) -> u32 {
        let bits = rng.next_u64();
        let slot = ((bits >> 32) * self.aliases.len() as u64) >> 32;
        let (own, other) = std::hint::black_box(self.aliases[slot as usize]);
        // Arithmetic, since a branch here is mispredicted and then waits for memory.
        other ^ ((other ^ slot as u32) * u32::from(bits as u32 <= own))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn draws_follow_word2vec() {
        let sampler = Sampler::new(&[10_000, 625, 81, 16], 0.01);
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut drawn, mut kept) = ([0.0; 4], [0.0; 4]);
        for _ in 0..100_000 {
            drawn[sampler.negative(&mut rng) as usize] += 1e-5;
            (0..4).for_each(|i| kept[i] += 1e-5 * f64::from(sampler.keeps(i as u32, &mut rng)));
        }
        let expected_drawn = [1000.0, 125.0, 27.0, 8.0].map(|weight| weight / 1160.0);
        let expected_kept = [0.114, 0.586, 1.0, 1.0];
        for (found, expected) in [(drawn, expected_drawn), (kept, expected_kept)] {
            assert!(
                (0..4).all(|i| (found[i] - expected[i]).abs() < 0.005),
                "{found:?}"
            );
        }
    }
}
