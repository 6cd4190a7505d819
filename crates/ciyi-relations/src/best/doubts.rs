//! The lexicon's own links that the ranker would not have made.

use ciyi_base::Result;
use ciyi_wordnet::{Lexicon, SensePair};
use rayon::prelude::*;

use super::Ranker;
use super::features::NOTHING_HIDDEN;
use crate::{Gold, GoldPair, Profiles};

/// Twenty times less likely than the best pair; a link that is nearer it is seldom wrong.
const FAR_BEHIND: f32 = 0.05;

/// A hypernym link that is far less likely than another pair of its two lemmas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doubt {
    /// Its hyponym and hypernym.
    pub pair: SensePair,
    /// Its probability among the pairs of those lemmas.
    pub probability: f32,
}

struct RankedDoubt {
    doubt: Doubt,
    /// Its probability over that of the best pair.
    share_of_best: f32,
}

impl Ranker {
    /// The lexicon's links that the ranker doubts, the furthest behind its lemmas' best pair first.
    pub fn doubts(&self, lexicon: &Lexicon, profiles: &Profiles) -> Result<Vec<Doubt>> {
        let links = Gold::of_wordnet(lexicon).map(|gold| gold.pairs).concat();
        let by_lemmas: Vec<_> = links
            .par_iter()
            .map(|gold| self.doubts_of(lexicon, profiles, gold))
            .collect::<Result<_>>()?;
        let mut doubts: Vec<_> = by_lemmas.into_iter().flatten().collect();
        doubts.sort_by(|a, b| a.share_of_best.total_cmp(&b.share_of_best));
        Ok(doubts.into_iter().map(|ranked| ranked.doubt).collect())
    }

    fn doubts_of(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        gold: &GoldPair,
    ) -> Result<Vec<RankedDoubt>> {
        let pairs = gold.candidates(lexicon);
        let probabilities = self.probabilities(lexicon, profiles, &pairs, NOTHING_HIDDEN)?;
        let best = probabilities.iter().copied().fold(0.0, f32::max);
        let doubts = pairs
            .into_iter()
            .zip(probabilities)
            .filter(|(pair, _)| gold.right.contains(pair))
            .map(|(pair, probability)| RankedDoubt {
                doubt: Doubt { pair, probability },
                share_of_best: probability / best,
            })
            .filter(|ranked| ranked.share_of_best < FAR_BEHIND);
        Ok(doubts.collect())
    }
}
