//! Frequent corpus words that the wordnet lacks, and where they would go in it.

use ciyi_base::{Job, Result, Stage, Steps};
use ciyi_corpus::Corpus;
use ciyi_senses::{Placer, Use, cluster};
use ciyi_text::{Kind, Marked, is_function_word, is_han, is_numeral, kind, normalize};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;
use serde::Serialize;

use crate::Linker;
use crate::concordance::occurrences;

/// Enough to show a second sense that a fifth of a word's uses have.
const SENTENCES: usize = 16;
/// A word that is rarer has too few sentences to show its meaning.
const MIN_COUNT: u64 = 5;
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

/// Whether a token is a name, or `None` if it is a number or debris.
fn is_name(word: &str) -> Option<bool> {
    const SURNAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾";
    const OF_FOREIGN_NAMES: &str = "斯尔克姆兹茨娜迪莱伊逊基卡诺尼奥萨洛";
    let (first, last) = (word.chars().next()?, word.chars().skip(1).last()?);
    let is_glued = is_function_word(first) || is_function_word(last) || is_numeral(first);
    match kind(word) {
        _ if !word.chars().all(is_han)
            || word.chars().all(is_numeral)
            || (first == '第' && word.contains(is_numeral)) =>
        {
            None
        }
        Some(Kind::Number) => None,
        Some(Kind::Name) => Some(true),
        Some(Kind::Noun | Kind::Verb | Kind::Idiom) => Some(false),
        _ if is_glued => None,
        Some(Kind::Other) => Some(false),
        None => Some(SURNAMES.contains(first) || word.contains(|c| OF_FOREIGN_NAMES.contains(c))),
    }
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
    words.par_sort_unstable_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
    let is_missing = |(word, _): &(&str, u64)| {
        let simplified = normalize(word);
        is_name(&simplified) == Some(names) && lexicon.lookup(&simplified).is_empty()
    };
    words
        .into_iter()
        .filter(is_missing)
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

impl Linker {
    pub(crate) fn placer(&self) -> Result<Placer<'_>> {
        let tagger = self.tagger()?;
        Ok(Placer {
            lexicon: self.lexicon(),
            vectors: self.vectors(),
            tagger: &tagger.senses,
            encoder: &tagger.encoder,
        })
    }

    /// Clusters each word's corpus sentences into candidate senses, and finds hypernyms for those.
    pub fn discover(&self, corpus: &Corpus, words: &[String], job: &Job) -> Result<Vec<Discovery>> {
        let stage = job.stage(
            "Reading the words' sentences",
            Steps::Items(words.len() as u64),
        );
        let mut found = Vec::new();
        for batch in words.chunks(50) {
            found.extend(self.discover_batch(corpus, batch, &job.silent_stage())?);
            stage.advance(batch.len() as u64)?;
        }
        Ok(found)
    }

    fn discover_batch(
        &self,
        corpus: &Corpus,
        words: &[String],
        stage: &Stage,
    ) -> Result<Vec<Discovery>> {
        let (lexicon, placer) = (self.lexicon(), self.placer()?);
        let read = |word: &String| {
            let found = occurrences(corpus, word)?;
            let lemma = lexicon.in_own_script(word.trim());
            let ending = placer.head(&lemma).map_or(1, |head| head.chars().count());
            // Of a larger sample, the sentences that would make good examples, and none twice.
            let mut sentences: Vec<_> = found
                .lines(0, 3 * SENTENCES)?
                .iter()
                .map(|line| (line.marked(), ending))
                .collect();
            let mut seen = std::collections::HashSet::new();
            sentences.retain(|(sentence, _)| seen.insert(sentence.text.clone()));
            sentences.sort_by_key(|(sentence, _)| !is_good_example(sentence));
            sentences.truncate(SENTENCES);
            let missing = MissingWord {
                word: found.word().into(),
                count: found.count(),
            };
            Ok((
                Discovery {
                    missing,
                    lemma,
                    senses: Vec::new(),
                },
                sentences,
            ))
        };
        let (mut found, sentences): (Vec<_>, Vec<_>) =
            words.par_iter().map(read).collect::<Result<_>>()?;
        let uses = placer.encode(&sentences.concat(), stage)?;

        let (mut rest, mut senses) = (&uses[..], Vec::new());
        for (word, sentences) in sentences.iter().enumerate() {
            let uses = rest.split_off(..sentences.len()).unwrap_or_default();
            let groups = cluster(
                placer.tagger,
                &uses.iter().map(|[whole, _]| whole).collect::<Vec<_>>(),
            );
            for (_, group) in groups
                .into_iter()
                .enumerate()
                .filter(|(number, group)| *number == 0 || group.len() >= EXAMPLES)
            {
                let mut examples: Vec<_> = group.iter().map(|&at| &sentences[at].0).collect();
                examples.sort_by_key(|sentence| !is_good_example(sentence));
                let examples = examples
                    .iter()
                    .take(EXAMPLES)
                    .map(|sentence| sentence.to_string())
                    .collect();
                let sense = CandidateSense {
                    share: group.len() as f32 / uses.len() as f32,
                    examples,
                    hypernyms: Vec::new(),
                };
                senses.push((
                    word,
                    sense,
                    [0, 1].map(|part| Use::mean(group.iter().map(|&at| &uses[at][part]))),
                ));
            }
        }
        let queries: Vec<_> = senses
            .iter()
            .map(|(word, _, [whole, _])| (&*found[*word].lemma, whole))
            .collect();
        let votes = placer.among_neighbours(self.index()?, &queries);
        for ((word, mut sense, uses), votes) in senses.into_iter().zip(votes) {
            let lemma = &found[word].lemma;
            let of_head = placer
                .head(lemma)
                .map(|head| placer.under_head(lemma, head, &uses))
                .transpose()?;
            for (source, ranked) in [("head", of_head.unwrap_or_default()), ("neighbours", votes)] {
                let hypernym = |(index, score): (usize, f32)| Hypernym {
                    sense: lexicon.senses()[index].id.clone(),
                    lemma: lexicon.senses()[index].lemma.clone(),
                    source,
                    score,
                };
                let is_new =
                    |new: &Hypernym| sense.hypernyms.iter().all(|old| old.sense != new.sense);
                let new: Vec<_> = ranked
                    .into_iter()
                    .map(hypernym)
                    .filter(is_new)
                    .take(HYPERNYMS)
                    .collect();
                sense.hypernyms.extend(new);
            }
            found[word].senses.push(sense);
        }
        Ok(found)
    }
}
