//! Ranking the sense pairs of two words, by either method.

use ciyi_base::Result;
use ciyi_wordnet::{Lexicon, SenseIndex, SensePair};

use crate::best::features::NOTHING_HIDDEN;
use crate::links::best_first;
use crate::{Method, Pair, Profiles, Ranker, Ranking, paper};

impl Ranker {
    /// Ranks every pair of a sense of `word` and another sense of `head`.
    ///
    /// Two lemmas are taken as spelled. Otherwise each word stands for all that
    /// [`Lexicon::lookup`] finds, so that 面 after 拉面 includes 麵.
    pub fn rank(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        word: &str,
        head: &str,
        method: Method,
    ) -> Result<Ranking> {
        let word = word.trim();
        let head = head.trim();
        let is_lemma = |query| !lexicon.senses_of(query).is_empty();
        let senses = |query| -> Result<Vec<SenseIndex>> {
            if is_lemma(word) && is_lemma(head) {
                return Ok(lexicon.senses_of(query).into());
            }
            lexicon.require(query)?;
            Ok(lexicon.lookup_senses(query))
        };
        let pairs = SensePair::all(&senses(word)?, &senses(head)?);
        Ok(Ranking {
            word: word.into(),
            head: head.into(),
            pairs: self.rank_pairs(lexicon, profiles, &pairs, method)?,
        })
    }

    /// Ranks these pairs among themselves, best first.
    pub fn rank_pairs(
        &self,
        lexicon: &Lexicon,
        profiles: &Profiles,
        pairs: &[SensePair],
        method: Method,
    ) -> Result<Vec<Pair>> {
        let distances = profiles.vectors().distances(pairs)?;
        let scores = match method {
            Method::Paper => paper::scores(&distances),
            Method::Best => {
                let probabilities = self.probabilities(lexicon, profiles, pairs, NOTHING_HIDDEN)?;
                probabilities.into_iter().map(Some).collect()
            }
        };
        let describe = |at: usize| Pair {
            hyponym: lexicon[pairs[at].source].id.clone(),
            hypernym: lexicon[pairs[at].target].id.clone(),
            score: scores[at],
            distance: distances[at],
        };
        Ok(best_first(&scores).into_iter().map(describe).collect())
    }
}
