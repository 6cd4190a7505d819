//! Finding the word in an example that a reviewer typed.

use std::ops::Range;

use ciyi_base::{Error, Result, message};
use ciyi_text::{Marked, normalize, spellings};
use ciyi_wordnet::Lexicon;

/// The sentence in the lexicon's script, with the lemma marked.
pub(crate) fn marked(lexicon: &Lexicon, lemma: &str, typed: &str) -> Result<String> {
    let typed = Marked::parse(typed.trim());
    let mut sentence = Marked {
        text: lexicon.in_own_script(&typed.text),
        spans: typed.spans.clone(),
    };
    sentence.spans.retain(|span| !span.is_empty());
    if sentence.spans.is_empty() {
        sentence.spans = vec![only_place(lemma, &typed.text, &sentence.text)?];
    }
    let fold = |span: &Range<usize>| normalize(&sentence.text[span.clone()]);
    let in_marks: Vec<_> = sentence.spans.iter().map(fold).collect();
    // A word may be split or doubled, as in <化>了<妝> and <高高興興>.
    let folded = normalize(lemma);
    if !folded.chars().all(|c| in_marks.concat().contains(c)) {
        return Err(Error::Invalid(message!(
            "\"{typed}\" marks another word; mark it as <{lemma}>",
            "“{typed}”标出的是别的词，请标成 <{lemma}>",
            "「{typed}」標出的是別的詞，請標成 <{lemma}>"
        )));
    }
    // Conversion leaves a sentence alone if it could be in either script, as one with 面包 can.
    for (span, text) in sentence.spans.iter().zip(&in_marks) {
        if *text == folded && span.len() == lemma.len() {
            sentence.text.replace_range(span.clone(), lemma);
        }
    }
    Ok(sentence.to_string())
}

/// Where the lemma is in a sentence, as it was typed and as it was converted.
fn only_place(lemma: &str, typed: &str, converted: &str) -> Result<Range<usize>> {
    let places = |text: &str, word: &str| -> Vec<_> {
        let starts = text.match_indices(word);
        starts.map(|(start, _)| start..start + word.len()).collect()
    };
    let mut found = places(converted, lemma);
    if found.is_empty() {
        let spellings = spellings(lemma).into_iter();
        found.extend(spellings.flat_map(|spelling| places(typed, &spelling)));
        // The 发 of 发现 became 發, and so is not 髮.
        let is_one_character = lemma.chars().count() == 1;
        found.retain(|place| {
            !is_one_character || converted.get(place.clone()) == typed.get(place.clone())
        });
    }
    let choice = |place: &Range<usize>| Marked {
        text: typed.into(),
        spans: vec![place.clone()],
    };
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::Invalid(message!(
            "the word cannot be found in \"{typed}\"; mark it as <{lemma}>",
            "“{typed}”里找不到这个词，请标成 <{lemma}>",
            "「{typed}」裡找不到這個詞，請標成 <{lemma}>"
        ))),
        [first, second, ..] => {
            let count = found.len();
            let [first, second] = [first, second].map(choice);
            Err(Error::Invalid(message!(
                "{lemma} occurs {count} times in \"{typed}\"; mark which one is meant, as in \
                 \"{first}\" or \"{second}\"",
                "“{typed}”里有 {count} 个“{lemma}”，请标出指的是哪一个，如“{first}”或“{second}”",
                "「{typed}」裡有 {count} 個「{lemma}」，請標出指的是哪一個，如「{first}」或「{second}」"
            )))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_is_marked_in_the_script_of_the_lexicon() {
        let lexicon = ciyi_wordnet::sample();
        for (lemma, typed, sentence) in [
            ("電視", " 他在看电视。", "他在看<電視>。"),
            ("麵包", "我早上吃面包。", "我早上吃<麵包>。"),
            ("媒體", "媒体批评<媒体>。", "媒體批評<媒體>。"),
            ("化妝", "她<化>了<妝>。", "她<化>了<妝>。"),
            ("高興", "他<高高興興>地走了。", "他<高高興興>地走了。"),
        ] {
            assert_eq!(marked(&lexicon, lemma, typed).unwrap(), sentence);
        }
    }

    #[test]
    fn a_sentence_without_one_place_for_the_word_is_refused() {
        let lexicon = ciyi_wordnet::sample();
        for (lemma, typed, advice) in [
            (
                "媒體",
                "媒体批评媒体。",
                "\"<媒体>批评媒体。\" or \"媒体批评<媒体>。\"",
            ),
            ("視頻", "他在看<电视>。", "marks another word"),
            ("視頻", "他在看电视。", "cannot be found"),
            ("髮", "他发现了问题。", "cannot be found"),
        ] {
            let refusal = marked(&lexicon, lemma, typed).unwrap_err().to_string();
            assert!(refusal.contains(advice), "{refusal}");
        }
    }
}
