//! Repairs to example sentences, made only where a fault has one reading.

use std::ops::Range;

use ciyi_text::Marked;
use foldhash::HashSet;

use super::Fault;
use crate::Example;

const BREAKS: [char; 2] = ['\r', '\n'];

/// A sense's examples, repaired. `note` is told of every fault.
pub(super) fn repair(items: &[String], lemma: &str, note: &mut impl FnMut(Fault)) -> Vec<Example> {
    let (mut examples, mut seen) = (Vec::new(), HashSet::default());
    for line in sentences(items, note) {
        if line.is_empty() {
            note(Fault::BlankExample);
        } else if seen.insert(line.clone()) {
            examples.push(example(&line, lemma, note));
        } else {
            note(Fault::RepeatedExample);
        }
    }
    examples
}

/// One line for each example, however the list was cut.
fn sentences(items: &[String], note: &mut impl FnMut(Fault)) -> Vec<String> {
    if items.len() > 1 && items.iter().all(|item| item.chars().count() == 1) {
        note(Fault::SplitExamples);
        return items
            .concat()
            .lines()
            .map(|line| line.trim().into())
            .collect();
    }
    let mut sentences = Vec::new();
    for item in items {
        let pieces = split_joined(item.trim());
        if pieces.len() > 1 {
            note(Fault::JoinedExamples);
        }
        for piece in pieces {
            if piece.contains(BREAKS) {
                note(Fault::LineBreak);
            }
            sentences.push(unwrap_lines(piece));
        }
    }
    sentences
}

/// Cuts at each line break that ends a sentence and has a mark on either side.
fn split_joined(item: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in item.match_indices('\n') {
        let piece = item[start..at].trim();
        let ends = piece.ends_with(['。', '！', '？', '!', '?']);
        if ends && piece.contains('<') && item[at..].contains('<') {
            pieces.push(piece);
            start = at;
        }
    }
    pieces.push(item[start..].trim());
    pieces
}

/// Joins wrapped lines, with a space only between Roman words.
pub(super) fn unwrap_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.split(BREAKS).map(str::trim) {
        let roman = |c: char| c.is_ascii_alphabetic();
        if joined.ends_with(roman) && line.starts_with(roman) {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

fn example(line: &str, lemma: &str, note: &mut impl FnMut(Fault)) -> Example {
    let mut sentence = Marked::parse(line);
    if !sentence.spans.is_empty() && sentence.to_string() != line {
        let is_plain = sentence == Marked::parse_with(line, '<', '>');
        note(if is_plain {
            Fault::SpaceInMark
        } else {
            Fault::OtherBrackets
        });
        // A space that left a mark may now begin or end the sentence.
        sentence = Marked::parse(sentence.to_string().trim());
    }
    if sentence.spans.iter().any(Range::is_empty) {
        note(Fault::EmptyMark);
        sentence.spans.retain(|span| !span.is_empty());
    }
    if sentence.spans.is_empty()
        && let Some((fault, marked)) = find_lemma(&sentence.text, lemma)
    {
        note(fault);
        sentence = marked;
    }
    if sentence.spans.len() > 1 {
        note(Fault::SeveralMarks);
    }
    let exact = (sentence.spans.iter()).find(|&span| sentence.text[span.clone()] == *lemma);
    let target = exact.or(sentence.spans.first()).cloned();
    if exact.is_none() {
        note(if target.is_some() {
            Fault::VariantMarked
        } else {
            Fault::NoTarget
        });
    }
    Example { sentence, target }
}

/// Marks the lemma in a sentence that has no mark, if only one place can be meant.
fn find_lemma(text: &str, lemma: &str) -> Option<(Fault, Marked)> {
    // 〈〉 also enclose titles, so they are a mark only around the lemma.
    let forms = [
        (Fault::OtherBrackets, format!("〈{lemma}〉")),
        (Fault::HalfMark, format!("<{lemma}")),
        (Fault::HalfMark, format!("{lemma}>")),
        (Fault::UnmarkedLemma, lemma.into()),
    ];
    let (fault, form) = forms.into_iter().find(|(_, form)| text.contains(form))?;
    if fault == Fault::UnmarkedLemma && text.find(lemma) != text.rfind(lemma) {
        return None;
    }
    let starts = text.match_indices(&form).enumerate();
    let starts = starts.map(|(n, (at, _))| at - n * (form.len() - lemma.len()));
    let marked = Marked {
        spans: starts.map(|start| start..start + lemma.len()).collect(),
        text: text.replace(&form, lemma),
    };
    Some((fault, marked))
}

#[cfg(test)]
mod tests {
    use super::Fault::*;
    use super::*;

    /// The examples of 琴 with `[]` around each target, and the faults.
    fn run(items: &[&str]) -> (String, Vec<Fault>) {
        let items: Vec<String> = items.iter().map(|&item| item.into()).collect();
        let mut faults = Vec::new();
        let show = |example: Example| {
            let mut text = example.sentence.text;
            if let Some(target) = example.target {
                text.insert(target.end, ']');
                text.insert(target.start, '[');
            }
            text
        };
        let examples = repair(&items, "琴", &mut |fault| faults.push(fault));
        let shown: Vec<_> = examples.into_iter().map(show).collect();
        (shown.join("/"), faults)
    }

    #[test]
    fn repairs_what_has_one_reading() {
        let split = ["彈", "<", "琴", ">", "\n", "<", "琴", ">", "聲"];
        let cases: [(&[&str], &str, &[Fault]); 17] = [
            (&["< 琴>聲"], "[琴]聲", &[SpaceInMark]),
            (&["彈<琴>"], "彈[琴]", &[]),
            (&split, "彈[琴]/[琴]聲", &[SplitExamples]),
            (
                &["彈<琴>。\r\n買<琴>。"],
                "彈[琴]。/買[琴]。",
                &[JoinedExamples],
            ),
            (&["彈<\r\n琴>。\n很好"], "彈[琴]。很好", &[LineBreak]),
            (&["<琴> is\nhere"], "[琴] is here", &[LineBreak]),
            (&["彈＜琴＞"], "彈[琴]", &[OtherBrackets]),
            (
                &["琴譜〈琴〉與〈琴〉"],
                "琴譜[琴]與琴",
                &[OtherBrackets, SeveralMarks],
            ),
            (&["用琴彈〈月光〉"], "用[琴]彈〈月光〉", &[UnmarkedLemma]),
            (
                &["琴房的<琴", "琴>聲"],
                "琴房的[琴]/[琴]聲",
                &[HalfMark, HalfMark],
            ),
            (&["彈<琴 >吧"], "彈[琴] 吧", &[SpaceInMark]),
            (&["彈<>琴"], "彈[琴]", &[EmptyMark, UnmarkedLemma]),
            (&["<棋>與<琴>"], "棋與[琴]", &[SeveralMarks]),
            (&["彈<琹>"], "彈[琹]", &[VariantMarked]),
            (
                &["琴房有琴", "沒有"],
                "琴房有琴/沒有",
                &[NoTarget, NoTarget],
            ),
            (&["", " "], "", &[BlankExample, BlankExample]),
            (&["彈<琴>", "彈<琴> "], "彈[琴]", &[RepeatedExample]),
        ];
        for (items, examples, faults) in cases {
            assert_eq!(run(items), (examples.into(), faults.into()), "{items:?}");
        }
    }
}
