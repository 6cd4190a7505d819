//! A word that the wordnet lacks: its senses, and where each belongs, from its sentences alone.

use std::collections::BTreeMap;

use ciyi_base::matrix::dot;
use ciyi_base::{Result, Stage};
use ciyi_bert::{Encoder, Passage};
use ciyi_text::{Kind, Marked, kind, normalize};
use ciyi_wordnet::{Lexicon, Relation, WordClass};

use crate::best::confidence::SUFFIXES;
use crate::best::features::{feature_set, position};
use crate::best::softmax::{self, Choice};
use crate::best::{named, weights};
use crate::tagger::likeliest_first;
use crate::{Gold, SenseIndex, SenseVectors, Tagger, Use};

feature_set! {
    /// Of a word's uses, and a sense of its head.
    Clues {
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

    /// For each sentence, the use of its first mark, and that of the mark's last so many characters.
    pub fn encode(&self, sentences: &[(Marked, usize)], stage: &Stage) -> Result<Vec<[Use; 2]>> {
        let texts: Vec<_> = sentences
            .iter()
            .map(|(sentence, _)| self.lexicon.in_own_script(&sentence.text))
            .collect();
        let passages = texts
            .iter()
            .zip(sentences)
            .map(|(text, (sentence, ending))| {
                let word = sentence.spans[0].clone();
                let start = text[word.clone()]
                    .char_indices()
                    .rev()
                    .take(*ending)
                    .last()
                    .map_or(0, |(at, _)| at);
                Passage {
                    text,
                    spans: vec![word.clone(), word.start + start..word.end],
                }
            });
        let uses = self
            .tagger
            .uses(&self.encoder.embed(&passages.collect::<Vec<_>>(), stage)?);
        Ok(uses.as_chunks().0.to_vec())
    }

    fn clues(&self, word: &str, head: &str, [whole, ending]: &[Use; 2]) -> Result<Vec<Clues>> {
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
        let clues = |&index: &usize| {
            let (sense, profile) = (&lexicon.senses()[index], vectors.profile(lexicon, index)?);
            let hyponyms = || {
                lexicon
                    .related(index, Relation::Hyponym)
                    .filter(|&other| lexicon.senses()[other].lemma != word)
            };
            let likeness = |best: f32, other| {
                vectors
                    .profile(lexicon, other)
                    .map(|other| best.max(dot(&whole.usage, &other.usage)))
            };
            Ok(Clues {
                usage_cosine: dot(&whole.usage, &profile.usage),
                lemma_cosine: dot(&whole.usage, &profile.lemma),
                word_fit: tagger.fit_of(index, whole)?,
                head_fit: tagger.fit_of(index, ending)?,
                hyponym_likeness: hyponyms().try_fold(0.0, likeness)?,
                hyponyms: (hyponyms().count() as f32).ln_1p(),
                same_class: (sense.class() == class).into(),
                is_function_word: (!matches!(sense.class(), WordClass::Noun | WordClass::Verb))
                    .into(),
                is_name: sense.pos.iter().any(|tag| tag == "Nb").into(),
                position: position(lexicon, index).ln_1p(),
                examples: (sense.examples.len() as f32).ln_1p(),
                is_bound: profile.bound,
            })
        };
        lexicon.senses_of(head).iter().map(clues).collect()
    }

    /// The senses of the word's head with their probabilities, given that it is a kind of one.
    pub fn under_head(&self, word: &str, head: &str, uses: &[Use; 2]) -> Result<Vec<(usize, f32)>> {
        let weights = weights("placement", &Clues::NAMES);
        let scores = self
            .clues(word, head, uses)?
            .into_iter()
            .map(|clues| dot(&clues.values(), &weights));
        Ok(likeliest_first(
            self.lexicon
                .senses_of(head)
                .iter()
                .copied()
                .zip(scores)
                .collect(),
        ))
    }

    /// For each use, the senses that its nearest senses vote for, with their share of the votes.
    /// A sense votes for its hypernyms and its synonyms', and less for itself.
    pub fn among_neighbours(
        &self,
        index: &SenseIndex,
        uses: &[(&str, &Use)],
    ) -> Vec<Vec<(usize, f32)>> {
        const VOTERS: usize = 30;
        /// A tenth more cosine is worth three times the vote.
        const SHARPNESS: f32 = 11.0;
        const OWN_SHARE: f32 = 0.3;
        let lexicon = self.lexicon;
        let queries: Vec<_> = uses
            .iter()
            .map(|(word, of)| (*word, &of.usage[..]))
            .collect();
        let tally = |voters: Vec<(f32, usize)>| {
            let mut votes = BTreeMap::<usize, f32>::new();
            for (cosine, voter) in voters {
                let above = lexicon
                    .equivalents(voter)
                    .chain([voter])
                    .flat_map(|sense| lexicon.related(sense, Relation::Hypernym));
                let ballot: BTreeMap<_, _> = above
                    .map(|sense| (sense, 1.0))
                    .chain([(voter, OWN_SHARE)])
                    .collect();
                ballot.into_iter().for_each(|(sense, share)| {
                    *votes.entry(sense).or_default() += share * (SHARPNESS * cosine).exp()
                });
            }
            likeliest_first(
                votes
                    .into_iter()
                    .map(|(sense, votes)| (sense, votes.ln()))
                    .collect(),
            )
        };
        index
            .search(lexicon, &queries, VOTERS)
            .into_iter()
            .map(tally)
            .collect()
    }

    /// Fits the weights that ship, on the examples of labelled compounds.
    pub fn fit_built_in(&self, labels: &Gold) -> Result<serde_json::Value> {
        let mut choices = Vec::new();
        for gold in &labels.pairs {
            for &(lower, _) in gold.right.iter().take(1) {
                let marked = |example: &ciyi_wordnet::Example| {
                    Some((
                        Marked {
                            text: example.sentence.text.clone(),
                            spans: vec![example.target.clone()?],
                        },
                        gold.head.chars().count(),
                    ))
                };
                let sentences: Vec<_> = self.lexicon.senses()[lower]
                    .examples
                    .iter()
                    .filter_map(marked)
                    .collect();
                let uses = self.encode(&sentences, &Stage::default())?;
                let clues = self.clues(
                    &gold.word,
                    &gold.head,
                    &[0, 1].map(|part| Use::mean(uses.iter().map(|both| &both[part]))),
                )?;
                let right = self
                    .lexicon
                    .senses_of(&gold.head)
                    .iter()
                    .map(|&upper| gold.right.contains(&(lower, upper)))
                    .collect();
                choices.push(Choice {
                    rows: clues.iter().flat_map(Clues::values).collect(),
                    right,
                });
            }
        }
        Ok(named(
            &Clues::NAMES,
            &softmax::fit(&choices, &[0.0; Clues::NAMES.len()], 0.3),
        ))
    }
}
