//! The sense of each word of a sentence.

use std::ops::Range;
use std::path::{Path, PathBuf};

use ciyi_base::{Error, Job, Output, ReadOptions, Result, Stage, Steps, TextReader};
use ciyi_bert::{Encoder, Passage};
use ciyi_text::{Marked, Segmenter, Tokens, Unit, is_han};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;
use serde::Serialize;

use crate::Workspace;
use crate::embed::EMPTY_MARK;
use crate::segment::warn_of_invalid;

/// The text that is encoded at a time. Its words' vectors take some 200 MB.
const BATCH_BYTES: usize = 64 << 10;
const RUNNERS_UP: usize = 3;

/// A word of a line, and its sense.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tagged {
    /// The word as it is written.
    pub word: String,
    /// How many Unicode scalar values of the line, marks included, come before it.
    pub start: usize,
    /// How many come before its end.
    pub end: usize,
    /// The id of its likeliest sense. A marked word that the wordnet lacks has none.
    pub sense: Option<String>,
    /// The probability of that sense, given that the word has one of the wordnet's.
    pub confidence: Option<f32>,
    /// The next likeliest senses.
    pub runners_up: Vec<RunnerUp>,
}

/// A sense that a word may have instead.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunnerUp {
    /// Its id.
    pub sense: String,
    /// Its probability.
    pub confidence: f32,
}

/// A lexicon, its encoder, and what tells its senses apart.
pub struct Tagger {
    lexicon: Lexicon,
    pub(crate) senses: ciyi_senses::Tagger,
    pub(crate) encoder: Encoder,
    segmenter: Segmenter,
}

/// A line, and the words in it that are to be tagged.
struct Sentence {
    /// In the lexicon's script, which is the one that BERT saw its examples in.
    text: String,
    words: Vec<(Tagged, Range<usize>, Vec<usize>)>,
}

impl Workspace {
    /// Opens the tagger. `model` names a copy of the BERT that built the sense vectors.
    pub fn tagger(&self, model: Option<&str>) -> Result<Tagger> {
        self.tagger_of(self.review()?.base().clone(), model)
    }

    pub(crate) fn tagger_of(&self, lexicon: Lexicon, model: Option<&str>) -> Result<Tagger> {
        let senses = ciyi_senses::Tagger::open(&self.senses_slot(), &lexicon)?;
        let model = model.unwrap_or(&senses.meta().model);
        let encoder = self.cached_encoder(model, senses.meta().precision)?;
        if encoder.fingerprint() != senses.meta().encoder_fingerprint {
            return Err(Error::Missing(format!(
                "{model} is not the BERT that built the sense vectors; run `ciyi senses build`"
            )));
        }
        Ok(Tagger {
            lexicon,
            senses,
            encoder,
            segmenter: Segmenter::default(),
        })
    }

    /// The files of this workspace that tagging needs, and then the folder of its BERT.
    pub fn tagger_files(&self) -> Result<(Vec<PathBuf>, PathBuf)> {
        let model = ciyi_fetch::cached_model(&self.tagger(None)?.senses.meta().model)?;
        let log = Some(self.root().join("review.sqlite")).filter(|log| log.exists());
        let stored = [
            self.wordnet_slot().files(&[ciyi_wordnet::FILE])?,
            self.senses_slot().files(&ciyi_senses::TAGGER_FILES)?,
        ];
        Ok((stored.into_iter().flatten().chain(log).collect(), model))
    }
}

impl Tagger {
    /// The lexicon whose senses it chooses among.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The senses of every lemma that a word may stand for. In a Traditional sentence for a Traditional
    /// lexicon (`is_own`), a lemma stands for itself alone: 面 is not 麵 there.
    pub(crate) fn candidates(&self, word: &str, is_own: bool) -> Vec<usize> {
        let exact = self.lexicon.senses_of(word);
        if is_own && !exact.is_empty() {
            return exact.into();
        }
        let lemmas = self.lexicon.lookup(word).into_iter();
        lemmas
            .flat_map(|lemma| self.lexicon.senses_of(lemma))
            .copied()
            .collect()
    }

    /// The lexicon's words in a line. Its idea of a word is not always the segmenter's: it has
    /// 化石燃料 whole, and 弹钢琴 as two.
    fn known_words(&self, line: &str, own: &str, is_own: bool) -> Vec<(Range<usize>, Vec<usize>)> {
        let mut tokens = Tokens::default();
        self.segmenter.split(line, Unit::Word, &mut tokens);
        let spans: Vec<_> = tokens.iter().map(|token| token.source).collect();
        let is_lemma = |span: &Range<usize>| !self.lexicon.senses_of(&own[span.clone()]).is_empty();
        let (mut words, mut rest) = (Vec::new(), &spans[..]);
        while let Some(first) = rest.first() {
            let is_long_lemma = |n: &usize| {
                own[first.start..rest[n - 1].end].chars().count() > 2
                    && is_lemma(&(first.start..rest[n - 1].end))
            };
            let joined = (2..=rest.len().min(3))
                .rev()
                .find(is_long_lemma)
                .unwrap_or(1);
            let (span, text) = (
                first.start..rest[joined - 1].end,
                &line[first.start..rest[joined - 1].end],
            );
            rest = &rest[joined..];
            let senses = if text.contains(char::is_alphabetic) {
                self.candidates(text, is_own)
            } else {
                Vec::new()
            };
            if !senses.is_empty() {
                words.push((span, senses));
            } else if text.chars().count() > 2
                && text.chars().all(is_han)
                && ciyi_text::kind(&ciyi_text::normalize(text))
                    .is_some_and(|kind| kind != ciyi_text::Kind::Name)
            {
                let halves = text
                    .char_indices()
                    .skip(1)
                    .map(|(at, _)| [span.start..span.start + at, span.start + at..span.end]);
                let halves = halves
                    .filter(|halves| halves.iter().all(is_lemma))
                    .take(1)
                    .flatten();
                words.extend(
                    halves.map(|half| (half.clone(), self.candidates(&line[half], is_own))),
                );
            }
        }
        words
    }

    /// `None` if a mark is empty.
    fn read(&self, line: &str) -> Option<Sentence> {
        let Marked { text, spans } = Marked::parse(line);
        let (own, is_marked) = (self.lexicon.in_own_script(&text), !spans.is_empty());
        let is_own = own == text && ciyi_text::is_traditional(&text);
        let words = match is_marked {
            true => spans
                .into_iter()
                .map(|span| (span.clone(), self.candidates(&text[span], is_own)))
                .collect(),
            false => self.known_words(&text, &own, is_own),
        };
        let (mut bytes, mut chars) = (0, 0);
        let word = |(number, (span, senses)): (usize, (Range<usize>, _))| {
            chars += text[std::mem::replace(&mut bytes, span.start)..span.start]
                .chars()
                .count();
            let (word, start) = (
                &text[span.clone()],
                chars + if is_marked { 2 * number + 1 } else { 0 },
            );
            let tagged = Tagged {
                word: word.into(),
                start,
                end: start + word.chars().count(),
                sense: None,
                confidence: None,
                runners_up: Vec::new(),
            };
            (word.contains(is_han) || self.encoder.has_tokens(word))
                .then_some((tagged, span, senses))
        };
        Some(Sentence {
            words: words
                .into_iter()
                .enumerate()
                .map(word)
                .collect::<Option<_>>()?,
            text: own,
        })
    }

    /// Tags each line's `<marked>` words or, in a line with no mark, every word that the wordnet has.
    /// One pass of the encoder serves a whole line. The stage advances by lines.
    pub fn tag(&self, lines: &[&str], stage: &Stage) -> Result<Vec<Vec<Tagged>>> {
        let mut tagged = Vec::new();
        for batch in batches(lines) {
            tagged.extend(self.tag_batch(batch, stage, |at| {
                Error::Invalid(format!("line {}: {EMPTY_MARK}", tagged.len() + at + 1))
            })?);
        }
        Ok(tagged)
    }

    fn tag_batch(
        &self,
        lines: &[&str],
        stage: &Stage,
        empty_mark: impl Fn(usize) -> Error,
    ) -> Result<Vec<Vec<Tagged>>> {
        let sentences: Vec<_> = lines.par_iter().map(|line| self.read(line)).collect();
        let sentences = sentences
            .into_iter()
            .enumerate()
            .map(|(at, sentence)| sentence.ok_or_else(|| empty_mark(at)));
        let mut sentences = sentences.collect::<Result<Vec<_>>>()?;
        let passages = sentences.iter().map(|Sentence { text, words }| Passage {
            text,
            spans: words.iter().map(|word| word.1.clone()).collect(),
        });
        let uses = self
            .senses
            .uses(&self.encoder.embed(&passages.collect::<Vec<_>>(), stage)?);
        let words: Vec<_> = sentences
            .iter_mut()
            .flat_map(|sentence| &mut sentence.words)
            .collect();
        words
            .into_par_iter()
            .zip(&uses)
            .try_for_each(|((tagged, _, senses), of)| {
                let ranked = self.senses.choose(senses, of)?.into_iter();
                let mut ranked = ranked.map(|(sense, confidence)| RunnerUp {
                    sense: self.lexicon.senses()[sense].id.clone(),
                    confidence,
                });
                (tagged.sense, tagged.confidence) = ranked
                    .next()
                    .map(|best| (best.sense, best.confidence))
                    .unzip();
                tagged.runners_up = ranked.take(RUNNERS_UP).collect();
                Ok::<_, Error>(())
            })?;
        Ok(sentences
            .into_iter()
            .map(|sentence| sentence.words.into_iter().map(|word| word.0).collect())
            .collect())
    }

    /// Streams a file, and writes what `render` makes of each line's words.
    pub fn tag_file(
        &self,
        path: &Path,
        options: ReadOptions,
        render: impl Fn(&[Tagged]) -> String,
        output: &mut Output,
        job: &Job,
    ) -> Result<()> {
        let (mut reader, mut invalid) = (TextReader::open(path, options)?, 0);
        // A bar would break into the lines of someone who is typing them.
        let stage = path
            .metadata()
            .map(|file| job.stage("Tagging", Steps::Bytes(file.len())))
            .unwrap_or_default();
        while let Some(block) = reader.next_lines()? {
            let (mut number, lines) = (
                block.first_line,
                block.lines().map(|(_, line)| line).collect::<Vec<_>>(),
            );
            for batch in batches(&lines) {
                for words in self.tag_batch(batch, &job.silent_stage(), |at| {
                    Error::at_line(path, number + at as u64, EMPTY_MARK)
                })? {
                    output.put((render(&words) + "\n").as_bytes())?;
                }
                output.flush()?;
                number += batch.len() as u64;
                stage.advance(block.file_bytes * batch.len() as u64 / lines.len() as u64)?;
            }
            invalid += block.invalid_lines;
        }
        warn_of_invalid(path, invalid, job);
        Ok(())
    }
}

fn batches<'a>(mut lines: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let n = lines
            .iter()
            .take_while(|line| {
                bytes += line.len();
                bytes <= BATCH_BYTES
            })
            .count();
        lines.split_off(..n.max(1))
    })
}
