//! Turns passages into sequences that fit the model, and sequences into batches.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use rayon::prelude::*;

use crate::tokenizer::Tokenizer;
use crate::{EmbedError, Passage};

/// Tokens in a batch: enough that fetching the weights hides behind multiplying by them, and few
/// enough that the activations stay in the caches.
const BATCH_TOKENS: usize = 256;

/// Texts of at most this many tokens are encoded in f32 at any precision. With so little context a
/// token can be poised between keeping its meaning and turning into a copy of `[SEP]`, and the
/// rounding of any int8 product tips it. In bert-base-chinese that shows at up to seven tokens.
pub const SHORT_TOKENS: usize = 8;

/// One pass of the encoder: a whole text, or a window of a long one.
pub struct Sequence {
    /// With `[CLS]` and `[SEP]`.
    pub ids: Vec<u32>,
    pub pieces: Vec<Piece>,
    /// How many passages count as done once this is.
    pub passages: usize,
    /// Whether it is too short for int8.
    pub is_short: bool,
}

impl Sequence {
    /// The positions that some piece covers, in order.
    pub fn positions_in_spans(&self) -> Vec<usize> {
        let positions = self.pieces.iter().flat_map(|piece| piece.tokens.clone());
        positions.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// A span, or as much of it as one window holds.
pub struct Piece {
    /// Positions in the sequence.
    pub tokens: Range<usize>,
    /// The span's row in the result.
    pub row: usize,
    /// Which part of the span this is, from 0.
    pub part: usize,
    /// One over the number of tokens in the whole span.
    pub weight: f32,
}

/// Tokenises each distinct text once. A sequence holds at most `capacity` tokens of text.
/// The short ones come last.
pub fn sequences(
    tokenizer: &Tokenizer,
    passages: &[Passage],
    capacity: usize,
    short_tokens: usize,
) -> Result<Vec<Sequence>, EmbedError> {
    // For each text, its passages' indices and first rows.
    let mut groups: Vec<Vec<(usize, usize)>> = Vec::new();
    let mut seen = HashMap::new();
    let mut row = 0;
    for (index, passage) in passages.iter().enumerate() {
        if !passage.spans.is_empty() {
            let group = *seen.entry(passage.text).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push((index, row));
            row += passage.spans.len();
        }
    }

    let planned: Vec<_> = groups
        .par_iter()
        .map(|group| plan_text(tokenizer, passages, group, capacity))
        .collect();
    // The first bad passage is the one to report, however the work was shared out.
    if let Some(&(passage, span)) = planned.iter().filter_map(|text| text.as_ref().err()).min() {
        return Err(EmbedError::EmptySpan { passage, span });
    }
    let mut sequences: Vec<_> = planned.into_iter().flatten().flatten().collect();
    for sequence in &mut sequences {
        sequence.is_short = sequence.ids.len() - 2 <= short_tokens;
    }
    sequences.sort_by_key(|sequence| sequence.is_short);
    Ok(sequences)
}

/// The sequences of one text, or the indices of a passage and its span that covers no token.
fn plan_text(
    tokenizer: &Tokenizer,
    passages: &[Passage],
    group: &[(usize, usize)],
    capacity: usize,
) -> Result<Vec<Sequence>, (usize, usize)> {
    let tokens = tokenizer.tokenize(passages[group[0].0].text);
    let mut windows = BTreeMap::<_, Vec<Piece>>::new();
    for &(passage, first_row) in group {
        for (index, span) in passages[passage].spans.iter().enumerate() {
            let span = tokens.overlapping(span).ok_or((passage, index))?;
            for (part, range) in split_evenly(&span, span.len().div_ceil(capacity)).enumerate() {
                let start = window_start(&range, tokens.ids.len(), capacity);
                windows.entry(start).or_default().push(Piece {
                    tokens: range.start - start + 1..range.end - start + 1,
                    part,
                    row: first_row + index,
                    weight: (span.len() as f32).recip(),
                });
            }
        }
    }

    let (len, count) = (capacity.min(tokens.ids.len()), windows.len());
    let sequence = |(index, (start, pieces))| Sequence {
        ids: tokenizer.enclose(&tokens.ids[start..][..len]),
        pieces,
        passages: if index + 1 == count { group.len() } else { 0 },
        is_short: false,
    };
    Ok(windows.into_iter().enumerate().map(sequence).collect())
}

fn split_evenly(range: &Range<usize>, parts: usize) -> impl Iterator<Item = Range<usize>> {
    let edge = move |part| range.start + range.len() * part / parts;
    (0..parts).map(move |part| edge(part)..edge(part + 1))
}

/// Where the window for `span` starts in a text of `len` tokens. It depends on no other span, yet
/// neighbours share it, because windows start on a grid.
fn window_start(span: &Range<usize>, len: usize, capacity: usize) -> usize {
    // A step of half a window leaves a short span a quarter of a window of context on each side.
    let step = capacity.div_ceil(2);
    let centred = span.start.midpoint(span.end).saturating_sub(capacity / 2);
    let snapped = (centred + step / 2) / step * step;
    snapped
        .clamp(span.end.saturating_sub(capacity), span.start)
        .min(len.saturating_sub(capacity))
}

/// Cuts `sequences` into batches that do not mix short ones with others.
pub fn batches(sequences: &[Sequence], threads: usize) -> Vec<&[Sequence]> {
    let kinds = sequences.chunk_by(|a, b| a.is_short == b.is_short);
    kinds.flat_map(|kind| cut(kind, threads)).collect()
}

/// Cuts `sequences` into runs of about equal size, as many for each of `threads`.
fn cut(sequences: &[Sequence], threads: usize) -> Vec<&[Sequence]> {
    let mut tokens: usize = sequences.iter().map(|sequence| sequence.ids.len()).sum();
    let mut wanted = tokens.div_ceil(BATCH_TOKENS).next_multiple_of(threads);
    let mut batches = Vec::new();
    let mut rest = sequences;
    while let Some(first) = rest.first() {
        let target = tokens.div_ceil(wanted.max(1));
        let (mut count, mut size) = (1, first.ids.len());
        while let Some(next) = rest.get(count)
            && size + next.ids.len() / 2 <= target.min(BATCH_TOKENS)
        {
            size += next.ids.len();
            count += 1;
        }
        batches.push(&rest[..count]);
        rest = &rest[count..];
        tokens -= size;
        wanted = wanted.saturating_sub(1);
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_holds_its_span_and_stays_in_the_text() {
        for (len, capacity) in [(1, 1), (5, 1), (5, 9), (9, 9), (10, 9), (50, 8), (50, 9)] {
            for start in 0..len {
                for end in start + 1..=len.min(start + capacity) {
                    let window = window_start(&(start..end), len, capacity);
                    assert!(window <= start && end <= window + capacity);
                    assert!(window + capacity <= len.max(capacity));
                }
            }
        }
    }

    #[test]
    fn batches_keep_every_sequence_and_stay_small() {
        for (count, len, threads) in [(0, 3, 2), (1, 3, 8), (2, 40, 2), (999, 4, 3), (90, 512, 2)] {
            let sequence = |_| Sequence {
                ids: vec![0; len],
                pieces: Vec::new(),
                passages: 1,
                is_short: false,
            };
            let sequences: Vec<_> = (0..count).map(sequence).collect();
            let batches = batches(&sequences, threads);
            assert_eq!(
                batches.iter().map(|batch| batch.len()).sum::<usize>(),
                count
            );
            assert!(batches.len() >= threads.min(count));
            assert!(
                batches
                    .iter()
                    .all(|batch| (batch.len() - 1) * len <= BATCH_TOKENS)
            );
        }
    }
}
