//! Which of the possible links to put before a person.

use ciyi_wordnet::{Lexicon, SensePair};

use crate::{Hypernym, Pair, Ranking};

/// Ranking more pairs than this would keep a reviewer waiting for each card.
const MAX_RANKED: usize = 2500;

/// The pairs of a link's two words to weigh it against, itself among them. If the words have very
/// many, only those that share a sense with it.
pub fn rival_pairs(lexicon: &Lexicon, link: SensePair) -> Vec<SensePair> {
    let sources = lexicon.entry(link.source);
    let targets = lexicon.entry(link.target);
    if sources.len() * targets.len() <= MAX_RANKED {
        return SensePair::all(sources, targets);
    }
    let mut pairs = SensePair::all(&[link.source], targets);
    let to_target = SensePair::all(sources, &[link.target]).into_iter();
    pairs.extend(to_target.filter(|&pair| pair != link));
    pairs
}

impl Ranking {
    /// The best of the pairs that the lexicon links, or else the best of all.
    pub fn linked_or_best(&self, lexicon: &Lexicon) -> Option<SensePair> {
        let find = |pair: &Pair| {
            let source = lexicon.index_of(&pair.hyponym)?;
            let target = lexicon.index_of(&pair.hypernym)?;
            Some(SensePair::new(source, target))
        };
        let mut pairs = self.pairs.iter().filter_map(find);
        let linked = pairs.clone().find(|&pair| lexicon.has_hypernym(pair));
        linked.or_else(|| pairs.next())
    }
}

impl Hypernym {
    /// Whether it is as likely as all others from its source together.
    pub fn is_probable(&self) -> bool {
        self.score >= 0.5
    }
}
