//! A word that the wordnet lacks: its senses, and where each belongs, from its sentences alone.

use std::collections::BTreeMap;

use ciyi_base::matrix::dot;
use ciyi_base::{Result, Stage};
use ciyi_bert::{Encoder, Passage};
use ciyi_text::{Kind, Marked, kind, normalize};
use ciyi_wordnet::{Example, Lexicon, Relation, SenseIndex, SensePair, WordClass};

use crate::best::confidence::SUFFIXES;
use crate::best::features::{damped, feature_set, is_function_word, is_name, with_equivalents};
use crate::best::softmax::{self, Choice};
use crate::best::{named, weights};
use crate::nearest::Query;
use crate::scored::likeliest_first;
use crate::{Gold, GoldPair, NearestSenses, ScoredSense, SenseVectors, Tagger, Use};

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
pub struct Occurrence {
    /// The sentence, whose first mark is the word.
    pub sentence: Marked,
    /// How many of the word's last characters are its head.
    pub head_length: usize,
}

/// The use of a word, and that of its head within it.
#[derive(Clone, Debug)]
pub struct CompoundUse {
    /// The whole word's.
    pub word: Use,
    /// The head's.
    pub head: Use,
}

impl CompoundUse {
    /// The mean of each part.
    pub fn mean<'a>(uses: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self {
            word: Use::mean(uses.clone().map(|one| &one.word)),
            head: Use::mean(uses.map(|one| &one.head)),
        }
    }
}

/// A word, and one way in which it is used.
#[derive(Clone, Copy, Debug)]
pub struct WordUse<'a> {
    /// The word, in the lexicon's script.
    pub word: &'a str,
    /// The use.
    pub used_as: &'a Use,
}

/// Groups uses that are likely one sense, by average linkage. The largest group comes first, and
/// in each the most central use.
pub fn cluster(tagger: &Tagger, uses: &[&Use]) -> Vec<Vec<usize>> {
    let pairs = (0..uses.len()).flat_map(|i| (i + 1..uses.len()).map(move |j| (i, j)));
    let mut distances: Vec<_> = pairs
        .map(|(i, j)| 1.0 - dot(&uses[i].point, &uses[j].point))
        .collect();
    let tree = kodama::linkage(&mut distances, uses.len(), kodama::Method::Average);
    let mut groups: Vec<_> = (0..uses.len()).map(|i| vec![i]).collect();
    for step in tree
        .steps()
        .iter()
        .take_while(|step| step.dissimilarity < 1.0 - tagger.boundary)
    {
        let merged = [step.cluster1, step.cluster2]
            .map(|group| std::mem::take(&mut groups[group]))
            .concat();
        groups.push(merged);
    }
    groups.retain(|group| !group.is_empty());
    for group in &mut groups {
        let centre = Use::mean(group.iter().map(|&i| uses[i])).point;
        group.sort_by(|&a, &b| {
            dot(&uses[b].point, &centre).total_cmp(&dot(&uses[a].point, &centre))
        });
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// Finds hypernyms for uses of a word.
pub struct Placer<'a> {
    /// The lexicon.
    pub lexicon: &'a Lexicon,
    /// Its sense vectors.
    pub vectors: &'a SenseVectors,
    /// Its tagger.
    pub tagger: &'a Tagger,
    /// The encoder that made both.
    pub encoder: &'a Encoder,
}

impl Placer<'_> {
    /// The longest lemma that the word ends in, unless that is a suffix.
    pub fn head<'w>(&self, word: &'w str) -> Option<&'w str> {
        self.lexicon
            .heads(word)
            .next()
            .filter(|head| !SUFFIXES.contains(head))
    }

    /// The use of each occurrence.
    pub fn encode(&self, occurrences: &[Occurrence], stage: &Stage) -> Result<Vec<CompoundUse>> {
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
        let rows = self.encoder.embed(&passages.collect::<Vec<_>>(), stage)?;
        let mut uses = self.tagger.uses(&rows).into_iter();
        let next = || {
            Some(CompoundUse {
                word: uses.next()?,
                head: uses.next()?,
            })
        };
        Ok(std::iter::from_fn(next).collect())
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
            vectors,
            tagger,
            ..
        } = *self;
        let class = match kind(&normalize(word)) {
            Some(Kind::Verb) => WordClass::Verb,
            _ => WordClass::Noun,
        };
        let usage = &uses.word.usage;
        let of_sense = |&index: &SenseIndex| {
            let sense = &lexicon[index];
            let profile = vectors.profile(lexicon, index)?;
            let hyponyms: Vec<_> = lexicon
                .stated(index, Relation::Hyponym)
                .filter(|&hyponym| lexicon[hyponym].lemma != word)
                .collect();
            let mut hyponym_likeness = 0f32;
            for &hyponym in &hyponyms {
                let cosine = dot(usage, &vectors.profile(lexicon, hyponym)?.usage);
                hyponym_likeness = hyponym_likeness.max(cosine);
            }
            Ok(PlacementFeatures {
                usage_cosine: dot(usage, &profile.usage),
                lemma_cosine: dot(usage, &profile.lemma),
                word_fit: tagger.fit_of(index, &uses.word)?,
                head_fit: tagger.fit_of(index, &uses.head)?,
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
    pub fn under_head(
        &self,
        word: &str,
        head: &str,
        uses: &CompoundUse,
    ) -> Result<Vec<ScoredSense>> {
        let weights = weights("placement", &PlacementFeatures::NAMES);
        let features = self.features(word, head, uses)?;
        let senses = self.lexicon.senses_of(head).iter();
        let scored = senses.zip(features).map(|(&sense, features)| ScoredSense {
            sense,
            score: dot(&features.values(), &weights),
        });
        Ok(likeliest_first(scored.collect()))
    }

    /// For each use, the senses that its nearest senses vote for, with their share of the votes.
    pub fn among_neighbours(
        &self,
        nearest: &NearestSenses,
        uses: &[WordUse],
    ) -> Vec<Vec<ScoredSense>> {
        const VOTERS: usize = 30;
        let queries: Vec<_> = uses
            .iter()
            .map(|one| Query {
                word: one.word,
                direction: Some(&one.used_as.usage[..]).filter(|usage| !usage.is_empty()),
            })
            .collect();
        let voters = nearest.search(self.lexicon, &queries, VOTERS);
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
    pub fn fit_built_in(&self, labels: &Gold) -> Result<serde_json::Value> {
        let mut choices = Vec::new();
        for gold in &labels.pairs {
            if let Some(link) = gold.right.first() {
                choices.push(self.choice(gold, link.source)?);
            }
        }
        let weights = softmax::fit(&choices, &[0.0; PlacementFeatures::NAMES.len()], 0.3);
        Ok(named(&PlacementFeatures::NAMES, &weights))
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
        let features = self.features(&gold.word, &gold.head, &CompoundUse::mean(uses.iter()))?;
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
