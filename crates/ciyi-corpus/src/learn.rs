//! Words that the segmenter cut in two, found by the corpus's own statistics.
//!
//! A fragment, such as 争虎斗, nearly always has the same neighbour, while the two together stand
//! in many different contexts, as a word does. Each token's usual neighbours are found by Boyer
//! and Moore's majority vote, so memory follows the vocabulary and not the pairs.

use ciyi_base::{Generation, Job, Result, Stage, Steps};
use ciyi_text::{UserWord, is_function_word, is_han, is_numeral, kind, normalize};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::writer::Writer;
use crate::{Corpus, CorpusInfo, Counts};

/// Fewer occurrences than this are often one story, told again.
const MIN_COUNT: u64 = 10;
/// How many different tokens a word must have had on each side.
const MIN_CONTEXTS: u32 = 5;
/// The share of a fragment's occurrences that are in its word.
const BOUND: f64 = 0.7;
/// How much oftener than by chance a letter must meet its character.
const LETTERED: f64 = 30.0;
/// Stands for every token that cannot be half of a word.
const NONE: u32 = 0;

/// What a token may be in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Character,
    Letter,
    /// Several characters that the dictionary does not have.
    Guess,
}

struct Piece<'a> {
    text: &'a str,
    part: Part,
    count: u64,
}

/// A pair's count, and a bit for the hash of each token that was before it and after it.
#[derive(Clone, Copy, Default)]
struct Evidence(u64, [u64; 2]);

/// A candidate for the majority, and its lead.
type Vote = (u32, u64);

fn cast(vote: &mut Vote, (piece, lead): Vote) {
    *vote = match vote.1.checked_sub(lead) {
        _ if vote.0 == piece => (piece, vote.1 + lead),
        Some(left) => (vote.0, left),
        None => (piece, lead - vote.1),
    };
}

fn part(word: &str) -> Option<Part> {
    let mut chars = word.chars();
    match (chars.next()?, chars.count()) {
        (c, 0) if c.is_ascii_alphabetic() => Some(Part::Letter),
        // A name that is only ever quoted or credited is bound to these, and is still no fragment.
        (c, 0) if is_function_word(c) || is_numeral(c) || "说称摄讲和".contains(c) => None,
        _ if !word.chars().all(is_han) => None,
        (_, 0) => Some(Part::Character),
        (_, 1..=3) => kind(&normalize(word)).is_none().then_some(Part::Guess),
        _ => None,
    }
}

struct Learner<'a> {
    corpus: &'a Corpus,
    pieces: Vec<Piece<'a>>,
    /// Each form's piece, and whether a space follows it.
    of_form: Vec<(u32, bool)>,
    stage: Stage,
}

/// Stores the corpus again with each such pair as one token.
pub(crate) fn learn_words(
    corpus: Corpus,
    user_words: &[UserWord],
    generation: &Generation,
    job: &Job,
) -> Result<CorpusInfo> {
    let stage = job.stage(
        "Finding new words",
        Steps::Items(3 * corpus.chunks().len() as u64),
    );
    let (mut info, learner) = (
        corpus.info().clone(),
        Learner::new(&corpus, user_words, stage),
    );
    let pairs = learner.find()?;
    if pairs.is_empty() {
        return Ok(info);
    }
    let writer = Writer::new(generation)?;
    learner.rewrite(&pairs.iter().copied().collect(), &writer)?;
    let spell = |pair: &[u32; 2]| {
        pair.map(|piece| learner.pieces[piece as usize].text)
            .concat()
    };
    let words: Vec<_> = pairs.iter().map(spell).collect();
    drop(learner);
    drop(corpus);
    let rewritten = writer.finish(&words)?;
    info.learned_words = words.len();
    info.counts.tokens = rewritten.tokens;
    info.counts.words_checksum = rewritten.words_checksum;
    Ok(info)
}

impl<'a> Learner<'a> {
    fn new(corpus: &'a Corpus, user_words: &[UserWord], stage: Stage) -> Self {
        let own: HashSet<_> = user_words
            .iter()
            .map(|user| normalize(&user.word))
            .collect();
        let mut pieces = vec![Piece {
            text: "",
            part: Part::Guess,
            count: 0,
        }];
        let number = |(text, count): (&'a str, u64)| {
            let is_free = count >= MIN_COUNT && (own.is_empty() || !own.contains(&normalize(text)));
            is_free.then(|| part(text)).flatten().map_or(NONE, |part| {
                pieces.push(Piece { text, part, count });
                pieces.len() as u32 - 1
            })
        };
        let of_word: Vec<_> = corpus.words().map(number).collect();
        let form = |(form, &word): (u32, &u32)| {
            (
                of_word[word as usize],
                corpus.written(form).ends_with(char::is_whitespace),
            )
        };
        Self {
            of_form: (0..).zip(corpus.word_of.iter()).map(form).collect(),
            corpus,
            pieces,
            stage,
        }
    }

    /// The pieces of two forms in a row, each as the other sees it.
    #[inline]
    fn pair(&self, first: Option<u32>, second: Option<u32>) -> [u32; 2] {
        [first, second].map(|form| form.map_or(NONE, |form| self.of_form[form as usize].0))
    }

    #[inline]
    fn touches_next(&self, form: Option<u32>) -> bool {
        form.is_some_and(|form| !self.of_form[form as usize].1)
    }

    /// Gives each chunk, with `None` at both ends, to `visit`. Returns each thread's state.
    fn scan<T: Send>(
        &self,
        new: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, usize, &[Option<u32>]) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let (chunks, threads) = (self.corpus.chunks().len(), rayon::current_num_threads());
        let share = |thread| {
            let (mut state, mut forms) = (new(), Vec::new());
            for chunk in (thread..chunks).step_by(threads) {
                self.corpus.read_chunk(chunk, &mut forms)?;
                forms.insert(0, None);
                forms.push(None);
                visit(&mut state, chunk, &forms)?;
                self.stage.advance(1)?;
            }
            Ok(state)
        };
        (0..threads)
            .into_par_iter()
            .with_max_len(1)
            .map(share)
            .collect()
    }

    /// For each piece, the only pieces that can be before it and after it most of the time.
    fn usual_neighbours(&self) -> Result<Vec<[Vote; 2]>> {
        let none = || vec![[(NONE, 0); 2]; self.pieces.len()];
        let votes = self.scan(none, |votes, _, forms| {
            for &[first, second] in forms.array_windows() {
                let [a, b] = self.pair(first, second);
                cast(&mut votes[a as usize][1], (b, 1));
                cast(&mut votes[b as usize][0], (a, 1));
            }
            Ok(())
        })?;
        let mut all = none();
        for votes in &votes {
            let both = all.as_flattened_mut().iter_mut().zip(votes.as_flattened());
            both.for_each(|(all, &vote)| cast(all, vote));
        }
        Ok(all)
    }

    /// The pairs that are words, most frequent first.
    fn find(&self) -> Result<Vec<[u32; 2]>> {
        let usual = self.usual_neighbours()?;
        let is_letter = |piece: u32| self.pieces[piece as usize].part == Part::Letter;
        let tables = self.scan(HashMap::<[u32; 2], Evidence>::default, |table, _, forms| {
            for &[before, first, second, after] in forms.array_windows() {
                let [a, b] = self.pair(first, second);
                if a != NONE
                    && b != NONE
                    && self.touches_next(first)
                    && (usual[a as usize][1].0 == b
                        || usual[b as usize][0].0 == a
                        || is_letter(a) != is_letter(b))
                {
                    let Evidence(count, contexts) = table.entry([a, b]).or_default();
                    *count += 1;
                    for (bits, form) in contexts.iter_mut().zip([before, after]) {
                        let word = form.map_or(0, |form| self.corpus.word_of[form as usize]);
                        *bits |= 1 << (word.wrapping_mul(0x9E37_79B1) >> 26);
                    }
                }
            }
            Ok(())
        })?;
        let mut all = HashMap::<[u32; 2], Evidence>::default();
        for (pair, Evidence(count, [before, after])) in tables.into_iter().flatten() {
            let sum = all.entry(pair).or_default();
            *sum = Evidence(sum.0 + count, [sum.1[0] | before, sum.1[1] | after]);
        }
        let mut words: Vec<_> = all
            .into_iter()
            .filter(|&(pair, evidence)| self.is_word(pair, evidence))
            .collect();
        words.sort_unstable_by_key(|&(pair, Evidence(count, _))| (std::cmp::Reverse(count), pair));
        Ok(words.into_iter().map(|(pair, _)| pair).collect())
    }

    fn is_word(&self, pair: [u32; 2], Evidence(count, contexts): Evidence) -> bool {
        let [a, b] = pair.map(|piece| &self.pieces[piece as usize]);
        let [of_a, of_b] = [a, b].map(|piece| count as f64 / piece.count as f64);
        let over_chance = of_a * self.corpus.info().counts.tokens as f64 / b.count as f64;
        let is_bound = match (a.part, b.part) {
            (Part::Letter, Part::Character) | (Part::Character, Part::Letter) => {
                over_chance >= LETTERED
            }
            (Part::Letter, _) | (_, Part::Letter) => false,
            (Part::Guess, Part::Guess) => of_a.min(of_b) >= BOUND,
            (Part::Guess, _) => of_a >= BOUND,
            (_, Part::Guess) => of_b >= BOUND,
            _ => of_a.max(of_b) >= BOUND,
        };
        is_bound
            && count >= MIN_COUNT
            && contexts
                .iter()
                .all(|bits| bits.count_ones() >= MIN_CONTEXTS)
    }

    fn rewrite(&self, pairs: &HashSet<[u32; 2]>, writer: &Writer) -> Result<()> {
        let corpus = self.corpus;
        let (written, words): (Vec<_>, Vec<_>) = (
            (0..self.of_form.len() as u32)
                .map(|form| corpus.written(form))
                .collect(),
            corpus.words.iter().collect(),
        );
        let token = |form: u32| {
            (
                written[form as usize],
                words[corpus.word_of[form as usize] as usize],
            )
        };
        let rewrite = |_: &mut (), chunk, forms: &[Option<u32>]| {
            let (mut stream, mut rest) = (writer.stream(), forms[1..].array_windows());
            while let Some(&[first, second]) = rest.next() {
                let pair = self.pair(first, second);
                let joins =
                    !pair.contains(&NONE) && self.touches_next(first) && pairs.contains(&pair);
                match (first.map(token), second.filter(|_| joins).map(token)) {
                    (None, _) => stream.end_paragraph(),
                    (Some((written, word)), None) => stream.push(written, word),
                    (Some(a), Some(b)) => {
                        stream.push(&[a.0, b.0].concat(), &[a.1, b.1].concat());
                        rest.next();
                    }
                }
            }
            stream.store((0, chunk), Counts::default())
        };
        self.scan(|| (), rewrite).map(drop)
    }
}
