//! The sense of each word of a sentence.

use std::ops::Range;
use std::path::{Path, PathBuf};

use ciyi_base::{Error, Job, Output, ReadOptions, Result, Stage, Steps, TextReader};
use ciyi_bert::{Encoder, Passage};
use ciyi_senses::Use;
use ciyi_text::{Kind, Marked, Segmenter, Tokens, Unit, is_han, is_traditional, kind, normalize};
use ciyi_wordnet::{Lexicon, SenseIndex};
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
    words: Vec<Word>,
}

/// A word that is to be tagged.
struct Word {
    found: Found,
    tagged: Tagged,
}

/// A stretch of a line, and the senses that it may have.
struct Found {
    span: Range<usize>,
    senses: Vec<SenseIndex>,
}

/// A line without its marks. Its two forms have the same byte offsets.
struct Scripts<'a> {
    written: &'a str,
    /// In the lexicon's script.
    own: &'a str,
    /// Whether it is Traditional already, for a Traditional lexicon.
    is_own: bool,
}

impl Workspace {
    /// Opens the tagger. `model` names a copy of the BERT that built the sense vectors.
    pub fn tagger(&self, model: Option<&str>) -> Result<Tagger> {
        self.tagger_of(self.review()?.base().clone(), model)
    }

    pub(crate) fn tagger_of(&self, lexicon: Lexicon, model: Option<&str>) -> Result<Tagger> {
        let senses = ciyi_senses::Tagger::open(&self.senses_slot()?, &lexicon)?;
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
            self.wordnet_slot()?.files(&[ciyi_wordnet::FILE])?,
            self.senses_slot()?.files(&ciyi_senses::TAGGER_FILES)?,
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
    pub(crate) fn candidates(&self, word: &str, is_own: bool) -> Vec<SenseIndex> {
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

    fn found(&self, line: &Scripts, span: Range<usize>) -> Found {
        Found {
            senses: self.candidates(&line.written[span.clone()], line.is_own),
            span,
        }
    }

    fn is_lemma(&self, word: &str) -> bool {
        !self.lexicon.senses_of(word).is_empty()
    }

    /// The lexicon's words in a line. Its idea of a word is not always the segmenter's: it has
    /// 化石燃料 whole, and 弹钢琴 as two.
    fn known_words(&self, line: &Scripts) -> Vec<Found> {
        /// The most tokens that are joined into one lemma.
        const MAX_JOINED: usize = 3;
        let mut tokens = Tokens::default();
        self.segmenter.split(line.written, Unit::Word, &mut tokens);
        let spans: Vec<_> = tokens.iter().map(|token| token.source).collect();
        let mut rest = &spans[..];
        let mut words = Vec::new();
        while !rest.is_empty() {
            let span_of = |tokens: usize| rest[0].start..rest[tokens - 1].end;
            let is_long_lemma = |&tokens: &usize| {
                let word = &line.own[span_of(tokens)];
                word.chars().count() > 2 && self.is_lemma(word)
            };
            let joined = (2..=rest.len().min(MAX_JOINED))
                .rfind(is_long_lemma)
                .unwrap_or(1);
            let span = span_of(joined);
            rest = &rest[joined..];
            if !line.written[span.clone()].contains(char::is_alphabetic) {
                continue;
            }
            let whole = self.found(line, span.clone());
            if !whole.senses.is_empty() {
                words.push(whole);
            } else if let Some(halves) = self.halves(line, span) {
                words.extend(halves.map(|half| self.found(line, half)));
            }
        }
        words
    }

    /// The two lemmas that a long common word is made of.
    fn halves(&self, line: &Scripts, span: Range<usize>) -> Option<[Range<usize>; 2]> {
        let word = &line.written[span.clone()];
        let may_be_split = word.chars().count() > 2
            && word.chars().all(is_han)
            && kind(&normalize(word)).is_some_and(|kind| kind != Kind::Name);
        if !may_be_split {
            return None;
        }
        let cuts = word.char_indices().skip(1).map(|(at, _)| span.start + at);
        cuts.map(|cut| [span.start..cut, cut..span.end])
            .find(|halves| {
                halves
                    .iter()
                    .all(|half| self.is_lemma(&line.own[half.clone()]))
            })
    }

    /// `None` if a mark is empty.
    fn read(&self, line: &str) -> Option<Sentence> {
        let Marked { text, spans } = Marked::parse(line);
        let own = self.lexicon.in_own_script(&text);
        let line = Scripts {
            written: &text,
            own: &own,
            is_own: own == text && is_traditional(&text),
        };
        let is_marked = !spans.is_empty();
        let all_found = if is_marked {
            spans
                .into_iter()
                .map(|span| self.found(&line, span))
                .collect()
        } else {
            self.known_words(&line)
        };
        let mut words = Vec::new();
        let mut bytes_before = 0;
        let mut chars_before = 0;
        for (number, found) in all_found.into_iter().enumerate() {
            let word = &text[found.span.clone()];
            if !word.contains(is_han) && !self.encoder.has_tokens(word) {
                return None;
            }
            chars_before += text[bytes_before..found.span.start].chars().count();
            bytes_before = found.span.start;
            // Two for each earlier mark, and the one that opens this.
            let brackets_before = if is_marked { 2 * number + 1 } else { 0 };
            let start = chars_before + brackets_before;
            let tagged = Tagged {
                word: word.into(),
                start,
                end: start + word.chars().count(),
                sense: None,
                confidence: None,
                runners_up: Vec::new(),
            };
            words.push(Word { found, tagged });
        }
        Some(Sentence { text: own, words })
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
            spans: words.iter().map(|word| word.found.span.clone()).collect(),
        });
        let rows = self.encoder.embed(&passages.collect::<Vec<_>>(), stage)?;
        let uses = self.senses.uses(&rows);
        let words: Vec<_> = sentences
            .iter_mut()
            .flat_map(|sentence| &mut sentence.words)
            .collect();
        words
            .into_par_iter()
            .zip(&uses)
            .try_for_each(|(word, used_as)| self.choose(word, used_as))?;
        Ok(sentences
            .into_iter()
            .map(|sentence| sentence.words.into_iter().map(|word| word.tagged).collect())
            .collect())
    }

    fn choose(&self, word: &mut Word, used_as: &Use) -> Result<()> {
        let ranked = self.senses.choose(&word.found.senses, used_as)?;
        let mut ranked = ranked.into_iter().map(|scored| RunnerUp {
            sense: self.lexicon[scored.sense].id.clone(),
            confidence: scored.score,
        });
        if let Some(best) = ranked.next() {
            word.tagged.sense = Some(best.sense);
            word.tagged.confidence = Some(best.confidence);
        }
        word.tagged.runners_up = ranked.take(RUNNERS_UP).collect();
        Ok(())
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
        let mut reader = TextReader::open(path, options)?;
        let mut invalid = 0;
        // A bar would break into the lines of someone who is typing them.
        let stage = path
            .metadata()
            .map(|file| job.stage("Tagging", Steps::Bytes(file.len())))
            .unwrap_or_default();
        while let Some(block) = reader.next_lines()? {
            let lines: Vec<_> = block.lines().map(|(_, line)| line).collect();
            let mut number = block.first_line;
            for batch in batches(&lines) {
                let empty_mark = |at| Error::at_line(path, number + at as u64, EMPTY_MARK);
                for words in self.tag_batch(batch, &job.silent_stage(), empty_mark)? {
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
