//! A word that the wordnet lacks: its senses, and where each belongs, from its sentences alone.

use std::collections::BTreeMap;

use ciyi_base::matrix::dot;
use ciyi_base::{Result, Stage};
use ciyi_bert::Passage;
use ciyi_senses::softmax::{self, Choice};
use ciyi_senses::{NearestSenses, Query, ScoredSense, Tagger, Use, likeliest_first};
use ciyi_text::{Kind, Marked, kind, normalize};
use ciyi_wordnet::{Example, Lexicon, Relation, SenseIndex, SensePair, WordClass};

use crate::best::confidence::SUFFIXES;
use crate::best::features::{damped, feature_set, is_function_word, is_name, with_equivalents};
use crate::weights::built_in;
use crate::{Gold, GoldPair, Profiles, Weights};

feature_set! {
    /// Of a word's uses, and a sense of its head.
    PlacementFeatures {
        usage_cosine,
        lemma_cosine,
        /// How well the whole word, and then the head within it, would be tagged with the sense.
        word_fit,
        head_fit,
        hyponym_likeness,
        hyponyms,
        same_class,
        is_function_word,
        is_name,
        position,
        examples,
        is_bound,
    }
}

/// A word in a sentence.
#[derive(Clone, Debug)]
pub(crate) struct Occurrence {
    /// The sentence, whose first mark is the word.
    pub sentence: Marked,
    /// How many of the word's last characters are its head.
    pub head_length: usize,
}

/// The use of a word, and that of its head within it.
#[derive(Clone, Debug)]
pub(crate) struct CompoundUse {
    /// The whole word's.
    pub word: Use,
    /// The head's.
    pub head: Use,
}

/// Finds hypernyms for uses of a word.
pub struct Placer<'a> {
    /// The lexicon.
    pub lexicon: &'a Lexicon,
    /// Its senses' profiles.
    pub profiles: &'a Profiles,
    /// Its tagger.
    pub tagger: &'a Tagger,
}

impl Placer<'_> {
    /// The longest lemma that the word ends in, unless that is a suffix.
    pub(crate) fn head<'w>(&self, word: &'w str) -> Option<&'w str> {
        self.lexicon
            .heads(word)
            .next()
            .filter(|head| !SUFFIXES.contains(head))
    }

    /// The use of each occurrence.
    pub(crate) fn encode(
        &self,
        occurrences: &[Occurrence],
        stage: &Stage,
    ) -> Result<Vec<CompoundUse>> {
        let texts: Vec<_> = occurrences
            .iter()
            .map(|occurrence| self.lexicon.in_own_script(&occurrence.sentence.text))
            .collect();
        let passages = texts.iter().zip(occurrences).map(|(text, occurrence)| {
            let word = occurrence.sentence.spans[0].clone();
            let head_characters = text[word.clone()]
                .char_indices()
                .rev()
                .take(occurrence.head_length);
            let head_offset = head_characters.last().map_or(0, |(at, _)| at);
            let head = word.start + head_offset..word.end;
            Passage {
                text,
                spans: vec![word, head],
            }
        });
        let uses = self.tagger.encode(&passages.collect::<Vec<_>>(), stage)?;
        let mut uses = uses.into_iter();
        let next = || {
            Some(CompoundUse {
                word: uses.next()?,
                head: uses.next()?,
            })
        };
        Ok(std::iter::from_fn(next).collect())
    }

    /// The mean of each part.
    pub(crate) fn mean<'u>(
        &self,
        uses: impl Iterator<Item = &'u CompoundUse> + Clone,
    ) -> CompoundUse {
        let classifier = self.tagger.classifier();
        CompoundUse {
            word: classifier.mean(uses.clone().map(|one| &one.word)),
            head: classifier.mean(uses.map(|one| &one.head)),
        }
    }

    /// The features of each of the head's senses.
    fn features(
        &self,
        word: &str,
        head: &str,
        uses: &CompoundUse,
    ) -> Result<Vec<PlacementFeatures>> {
        let Self {
            lexicon,
            profiles,
            tagger,
        } = *self;
        let classifier = tagger.classifier();
        let class = match kind(&normalize(word)) {
            Some(Kind::Verb) => WordClass::Verb,
            _ => WordClass::Noun,
        };
        let usage = &uses.word.usage;
        let of_sense = |&index: &SenseIndex| {
            let sense = &lexicon[index];
            let profile = profiles.get(lexicon, index)?;
            let hyponyms: Vec<_> = lexicon
                .stated(index, Relation::Hyponym)
                .filter(|&hyponym| lexicon[hyponym].lemma != word)
                .collect();
            let mut hyponym_likeness = 0f32;
            for &hyponym in &hyponyms {
                let cosine = dot(usage, &profiles.get(lexicon, hyponym)?.usage);
                hyponym_likeness = hyponym_likeness.max(cosine);
            }
            Ok(PlacementFeatures {
                usage_cosine: dot(usage, &profile.usage),
                lemma_cosine: dot(usage, &profile.lemma),
                word_fit: classifier.fit_of(index, &uses.word)?,
                head_fit: classifier.fit_of(index, &uses.head)?,
                hyponym_likeness,
                hyponyms: damped(hyponyms.len()),
                same_class: (sense.class() == class).into(),
                is_function_word: is_function_word(sense).into(),
                is_name: is_name(sense).into(),
                position: damped(lexicon.place_in_entry(index)),
                examples: damped(sense.examples.len()),
                is_bound: profile.bound,
            })
        };
        lexicon.senses_of(head).iter().map(of_sense).collect()
    }

    /// The senses of the word's head with their probabilities, given that it is a kind of one.
    pub(crate) fn under_head(
        &self,
        word: &str,
        head: &str,
        uses: &CompoundUse,
    ) -> Result<Vec<ScoredSense>> {
        let weights = built_in(|all| &all.placement, &PlacementFeatures::NAMES);
        let features = self.features(word, head, uses)?;
        let senses = self.lexicon.senses_of(head).iter();
        let scored = senses.zip(features).map(|(&sense, features)| ScoredSense {
            sense,
            score: dot(&features.values(), &weights),
        });
        Ok(likeliest_first(scored.collect()))
    }

    /// For each query, the senses that its nearest senses vote for, with their share of the votes.
    pub(crate) fn among_neighbours(
        &self,
        nearest: &NearestSenses,
        queries: &[Query],
    ) -> Vec<Vec<ScoredSense>> {
        const VOTERS: usize = 30;
        let voters = nearest.search(self.lexicon, queries, VOTERS);
        voters.iter().map(|voters| self.tally(voters)).collect()
    }

    /// A sense votes for its hypernyms and its synonyms', and less for itself.
    fn tally(&self, voters: &[ScoredSense]) -> Vec<ScoredSense> {
        /// A tenth more cosine is worth three times the vote.
        const SHARPNESS: f32 = 11.0;
        const OWN_SHARE: f32 = 0.3;
        let mut votes = BTreeMap::<SenseIndex, f32>::new();
        for voter in voters {
            let mut ballot: BTreeMap<_, _> = with_equivalents(self.lexicon, voter.sense)
                .flat_map(|sense| self.lexicon.stated(sense, Relation::Hypernym))
                .map(|hypernym| (hypernym, 1.0))
                .collect();
            ballot.insert(voter.sense, OWN_SHARE);
            let weight = (SHARPNESS * voter.score).exp();
            for (sense, share) in ballot {
                *votes.entry(sense).or_default() += share * weight;
            }
        }
        let scored = votes.into_iter().map(|(sense, votes)| ScoredSense {
            sense,
            score: votes.ln(),
        });
        likeliest_first(scored.collect())
    }

    /// Fits the weights that ship, on the examples of labelled compounds.
    pub(crate) fn fit_weights(&self, labels: &Gold) -> Result<Weights> {
        /// Enough to keep a rare feature's weight finite.
        const PRIOR: f64 = 0.3;
        let mut choices = Vec::new();
        for gold in &labels.pairs {
            if let Some(link) = gold.right.first() {
                choices.push(self.choice(gold, link.source)?);
            }
        }
        let weights = softmax::fit(&choices, &[0.0; PlacementFeatures::NAMES.len()], PRIOR);
        Ok(Weights::new(&PlacementFeatures::NAMES, &weights))
    }

    /// The choice among the head's senses, for the examples of one of the word's.
    fn choice(&self, gold: &GoldPair, hyponym: SenseIndex) -> Result<Choice> {
        let occurrence = |example: &Example| {
            Some(Occurrence {
                sentence: Marked {
                    text: example.sentence.text.clone(),
                    spans: vec![example.target.clone()?],
                },
                head_length: gold.head.chars().count(),
            })
        };
        let examples = self.lexicon[hyponym].examples.iter();
        let occurrences: Vec<_> = examples.filter_map(occurrence).collect();
        let uses = self.encode(&occurrences, &Stage::default())?;
        let features = self.features(&gold.word, &gold.head, &self.mean(uses.iter()))?;
        let is_right = |&sense: &SenseIndex| gold.right.contains(&SensePair::new(hyponym, sense));
        Ok(Choice {
            rows: features
                .iter()
                .flat_map(PlacementFeatures::values)
                .collect(),
            right: self
                .lexicon
                .senses_of(&gold.head)
                .iter()
                .map(is_right)
                .collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_fit_the_features() {
        built_in(|all| &all.placement, &PlacementFeatures::NAMES);
    }
}
