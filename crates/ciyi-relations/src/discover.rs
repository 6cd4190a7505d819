//! Frequent corpus words that the wordnet lacks, and where they would go in it.

use std::cmp::Reverse;
use std::collections::HashSet;

use ciyi_base::{Job, Result, Stage, Steps};
use ciyi_corpus::Corpus;
use ciyi_senses::{NearestSenses, Query, ScoredSense, cluster};
use ciyi_text::{Marked, is_name, normalize};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;
use serde::Serialize;

use crate::placement::{CompoundUse, Occurrence, Placer};

/// Enough to show a second sense that a fifth of a word's uses have.
const SENTENCES: usize = 16;
/// A word that is rarer has too few sentences to show its meaning.
const MIN_COUNT: u64 = 5;
/// The words whose sentences are encoded at a time.
const BATCH: usize = 50;
const EXAMPLES: usize = 3;
const HYPERNYMS: usize = 5;

/// A corpus word that the wordnet lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MissingWord {
    /// The word as the corpus has it.
    pub word: String,
    /// How often it occurs.
    pub count: u64,
}

/// A word with the senses that its sentences suggest.
#[derive(Clone, Debug, Serialize)]
pub struct Discovery {
    /// The word and its count.
    #[serde(flatten)]
    pub missing: MissingWord,
    /// The word in the wordnet's script.
    pub lemma: String,
    /// Its candidate senses, commonest first.
    pub senses: Vec<CandidateSense>,
}

/// A group of sentences that use a word alike.
#[derive(Clone, Debug, Serialize)]
pub struct CandidateSense {
    /// Their share of the sample.
    pub share: f32,
    /// The best of them as examples, with their marks.
    pub examples: Vec<String>,
    /// The senses of its head that it may be a kind of, and then those that its neighbours suggest.
    pub hypernyms: Vec<Hypernym>,
}

/// A sense that a new one may be a kind of.
#[derive(Clone, Debug, Serialize)]
pub struct Hypernym {
    /// Its id.
    pub sense: String,
    /// Its lemma.
    pub lemma: String,
    /// `head` or `neighbours`.
    pub source: &'static str,
    /// Its share of the belief among those from the same source.
    pub score: f32,
}

/// The `n` most frequent words of the corpus that the lexicon lacks in either script: its names,
/// or else all but those.
pub fn missing_words(
    corpus: &Corpus,
    lexicon: &Lexicon,
    names: bool,
    n: usize,
) -> Vec<MissingWord> {
    let mut words: Vec<_> = corpus
        .words()
        .filter(|&(_, count)| count >= MIN_COUNT)
        .collect();
    words.par_sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
    let is_missing = |word: &str| {
        let simplified = normalize(word);
        is_name(&simplified) == Some(names) && lexicon.lookup(&simplified).is_empty()
    };
    words
        .into_iter()
        .filter(|(word, _)| is_missing(word))
        .take(n)
        .map(|(word, count)| MissingWord {
            word: word.into(),
            count,
        })
        .collect()
}

/// A whole sentence of middling length that has its word once.
fn is_good_example(sentence: &Marked) -> bool {
    let Marked { text, spans } = sentence;
    (12..=50).contains(&text.chars().count())
        && text.ends_with(['。', '！', '？'])
        && text.matches('“').count() == text.matches('”').count()
        && text.matches(&text[spans[0].clone()]).count() == 1
}

/// A word, and the sentences that it is judged by.
struct Sample {
    missing: MissingWord,
    lemma: String,
    occurrences: Vec<Occurrence>,
}

impl Sample {
    fn read(placer: &Placer, corpus: &Corpus, word: &str) -> Result<Self> {
        let found = corpus.require(word)?;
        let lemma = placer.lexicon.in_own_script(word.trim());
        let head_length = placer.head(&lemma).map_or(1, |head| head.chars().count());
        // Of a larger sample, the sentences that would make good examples, and none twice.
        let lines = found.lines(0, 3 * SENTENCES)?;
        let mut sentences: Vec<_> = lines.iter().map(|line| line.marked()).collect();
        let mut seen = HashSet::new();
        sentences.retain(|sentence| seen.insert(sentence.text.clone()));
        sentences.sort_by_key(|sentence| !is_good_example(sentence));
        sentences.truncate(SENTENCES);
        let occurrence = |sentence| Occurrence {
            sentence,
            head_length,
        };
        Ok(Self {
            missing: MissingWord {
                word: found.word().into(),
                count: found.count(),
            },
            lemma,
            occurrences: sentences.into_iter().map(occurrence).collect(),
        })
    }

    /// Its largest group of like sentences, and each other that has enough for its examples.
    fn groups(&self, placer: &Placer, uses: &[CompoundUse]) -> Vec<Group> {
        let of_word: Vec<_> = uses.iter().map(|one| &one.word).collect();
        let mut clusters = cluster(placer.tagger.classifier(), &of_word);
        let large = clusters.partition_point(|members| members.len() >= EXAMPLES);
        clusters.truncate(large.max(1));
        let group = |members: &Vec<usize>| {
            let mut sentences: Vec<_> = members
                .iter()
                .map(|&at| &self.occurrences[at].sentence)
                .collect();
            sentences.sort_by_key(|sentence| !is_good_example(sentence));
            Group {
                share: members.len() as f32 / uses.len() as f32,
                examples: sentences
                    .iter()
                    .take(EXAMPLES)
                    .map(ToString::to_string)
                    .collect(),
                mean: placer.mean(members.iter().map(|&at| &uses[at])),
            }
        };
        clusters.iter().map(group).collect()
    }
}

/// A candidate sense that has yet to be placed.
struct Group {
    share: f32,
    examples: Vec<String>,
    mean: CompoundUse,
}

impl Group {
    fn place(
        self,
        placer: &Placer,
        lemma: &str,
        votes: Vec<ScoredSense>,
    ) -> Result<CandidateSense> {
        let mut under_head = match placer.head(lemma) {
            Some(head) => placer.under_head(lemma, head, &self.mean)?,
            None => Vec::new(),
        };
        under_head.truncate(HYPERNYMS);
        let is_new = |vote: &&ScoredSense| under_head.iter().all(|old| old.sense != vote.sense);
        let voted = votes.iter().filter(is_new).take(HYPERNYMS);
        let hypernym = |scored: &ScoredSense, source| {
            let sense = &placer.lexicon[scored.sense];
            Hypernym {
                sense: sense.id.clone(),
                lemma: sense.lemma.clone(),
                source,
                score: scored.score,
            }
        };
        let of_head = under_head.iter().map(|scored| hypernym(scored, "head"));
        let of_neighbours = voted.map(|scored| hypernym(scored, "neighbours"));
        Ok(CandidateSense {
            share: self.share,
            examples: self.examples,
            hypernyms: of_head.chain(of_neighbours).collect(),
        })
    }
}

impl Placer<'_> {
    /// Clusters each word's corpus sentences into candidate senses, and finds hypernyms for those.
    pub fn discover(
        &self,
        nearest: &NearestSenses,
        corpus: &Corpus,
        words: &[String],
        job: &Job,
    ) -> Result<Vec<Discovery>> {
        let stage = job.stage(
            "Reading the words' sentences",
            Steps::Items(words.len() as u64),
        );
        let mut found = Vec::new();
        for batch in words.chunks(BATCH) {
            found.extend(self.discover_batch(nearest, corpus, batch, &job.silent_stage())?);
            stage.advance(batch.len() as u64)?;
        }
        Ok(found)
    }

    /// The words share one pass of the encoder, and one search for neighbours.
    fn discover_batch(
        &self,
        nearest: &NearestSenses,
        corpus: &Corpus,
        words: &[String],
        stage: &Stage,
    ) -> Result<Vec<Discovery>> {
        let samples: Vec<_> = words
            .par_iter()
            .map(|word| Sample::read(self, corpus, word))
            .collect::<Result<_>>()?;
        let all = samples.iter().flat_map(|sample| &sample.occurrences);
        let uses = self.encode(&all.cloned().collect::<Vec<_>>(), stage)?;

        let mut rest = &uses[..];
        let groups_of = |sample: &Sample| {
            let uses = rest.split_off(..sample.occurrences.len());
            sample.groups(self, uses.unwrap_or_default())
        };
        let groups: Vec<_> = samples.iter().map(groups_of).collect();
        let mut queries = Vec::new();
        for (sample, groups) in samples.iter().zip(&groups) {
            queries.extend(groups.iter().map(|group| Query {
                word: &sample.lemma,
                direction: Some(&group.mean.word.usage),
            }));
        }
        let mut votes = self.among_neighbours(nearest, &queries).into_iter();

        let mut found = Vec::new();
        for (Sample { missing, lemma, .. }, groups) in samples.into_iter().zip(groups) {
            let senses = groups
                .into_iter()
                .zip(&mut votes)
                .map(|(group, votes)| group.place(self, &lemma, votes))
                .collect::<Result<_>>()?;
            found.push(Discovery {
                missing,
                lemma,
                senses,
            });
        }
        Ok(found)
    }
}
