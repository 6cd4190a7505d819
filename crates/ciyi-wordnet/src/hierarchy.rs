//! Walks through the hypernym hierarchy.

use foldhash::HashMap;

use crate::{Lexicon, Relation};

impl Lexicon {
    /// The senses that the lexicon says mean the same as `sense`: its synonyms and variants.
    pub fn equivalents(&self, sense: usize) -> impl Iterator<Item = usize> {
        let neighbours = self.neighbours(sense).iter();
        neighbours.filter_map(|&(relation, other)| relation.is_equivalence().then_some(other))
    }

    /// The shortest way from `from` up to a sense that is wanted, with both ends. It takes at
    /// least one hypernym link, and may step to an equivalent before and after each, since
    /// hypernymy holds between synsets.
    pub fn path_up(&self, from: usize, is_wanted: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        // A state is a sense, whether the way has risen, and whether its last step was sideways.
        let mut queue = vec![(from, false, false)];
        let mut came_from = HashMap::from_iter([(queue[0], None)]);
        for at in 0.. {
            let state @ (sense, risen, sideways) = *queue.get(at)?;
            if risen && is_wanted(sense) {
                let way = std::iter::successors(Some(state), |state| came_from[state]);
                return Some(
                    way.map(|state| state.0)
                        .collect::<Vec<_>>()
                        .into_iter()
                        .rev()
                        .collect(),
                );
            }
            let up = self
                .related(sense, Relation::Hypernym)
                .map(|other| (other, true, false));
            let beside = self
                .equivalents(sense)
                .filter(|_| !sideways)
                .map(|other| (other, risen, true));
            for next in up.chain(beside) {
                came_from.entry(next).or_insert_with(|| {
                    queue.push(next);
                    Some(state)
                });
            }
        }
        None
    }

    /// The lemmas that `word` ends in, longest first.
    pub fn heads<'a>(&self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let endings = word.char_indices().skip(1).map(move |(at, _)| &word[at..]);
        endings.filter(|ending| {
            ending.starts_with(ciyi_text::is_han) && !self.senses_of(ending).is_empty()
        })
    }
}
