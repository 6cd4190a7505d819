//! The sense of each word of a sentence.

use ciyi_base::{Error, Result, Stage, message};
use ciyi_bert::{Encoder, Passage};
use ciyi_text::{Marked, Segmenter, is_han};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;
use serde::Serialize;

use crate::words::{Found, Reading};
use crate::{Classifier, Use};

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
    classifier: Classifier,
    encoder: Encoder,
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

impl Tagger {
    /// Fails unless `encoder` is the one that the classifier was built with. `model` is its name
    /// for people.
    pub fn new(
        lexicon: Lexicon,
        classifier: Classifier,
        encoder: Encoder,
        model: &str,
    ) -> Result<Self> {
        if !classifier.meta().is_of(&encoder) {
            let rebuild = &classifier.rebuild;
            return Err(Error::Missing(message!(
                "{model} is not the BERT that built the sense vectors; run `{rebuild}`",
                "{model} 不是建立义项向量时用的 BERT，请运行 `{rebuild}`",
                "{model} 不是建立義項向量時用的 BERT，請執行 `{rebuild}`"
            )));
        }
        Ok(Self {
            lexicon,
            classifier,
            encoder,
            segmenter: Segmenter::default(),
        })
    }

    /// The lexicon whose senses it chooses among.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// What chooses among them.
    pub fn classifier(&self) -> &Classifier {
        &self.classifier
    }

    /// The use of each span of these passages, which are in the lexicon's script.
    pub fn encode(&self, passages: &[Passage], stage: &Stage) -> Result<Vec<Use>> {
        Ok(self.classifier.uses(&self.encoder.embed(passages, stage)?))
    }

    /// `None` if a mark is empty.
    fn read(&self, line: &str) -> Option<Sentence> {
        let Marked { text, spans } = Marked::parse(line);
        let reading = Reading::new(&self.lexicon, &text);
        let is_marked = !spans.is_empty();
        let all_found = if is_marked {
            spans.into_iter().map(|span| reading.found(span)).collect()
        } else {
            reading.known_words(&self.segmenter)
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
        Some(Sentence {
            text: reading.own,
            words,
        })
    }

    /// Tags each line's `<marked>` words or, in a line with no mark, every word that the wordnet has.
    /// One pass of the encoder serves a whole line. The stage advances by lines.
    ///
    /// The lines' words come in batches, each as soon as it is done. `empty_mark` makes the error
    /// for a line, counting from 0, that has a mark with no word in it.
    pub fn tag(
        &self,
        lines: &[&str],
        stage: &Stage,
        empty_mark: impl Fn(usize) -> Error,
    ) -> impl Iterator<Item = Result<Vec<Vec<Tagged>>>> {
        let mut done = 0;
        batches(lines).map(move |batch| {
            let tagged = self.tag_batch(batch, stage, |at| empty_mark(done + at));
            done += batch.len();
            tagged
        })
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
        let uses = self.encode(&passages.collect::<Vec<_>>(), stage)?;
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
        let ranked = self.classifier.choose(&word.found.senses, used_as)?;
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
}

fn batches<'a, 'b>(mut lines: &'a [&'b str]) -> impl Iterator<Item = &'a [&'b str]> {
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
