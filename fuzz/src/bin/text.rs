//! Segmentation, marks, scripts and typed pinyin.
#![no_main]

use ciyi_text::{Marked, Segmenter, Unit, in_script, pinyin, spellings};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for unit in Unit::ALL {
        let tokens = Segmenter::new(&[], unit == Unit::Char).annotate(text, unit);
        assert!(tokens.windows(2).all(|pair| pair[0].end <= pair[1].start));
        tokens
            .iter()
            .for_each(|token| drop(pinyin::with_marks(&token.token)));
    }
    assert!(
        [true, false]
            .iter()
            .all(|&script| in_script(text, script).len() == text.len())
    );
    let _ = (
        Marked::parse(text).to_string(),
        spellings(text),
        pinyin::Typed::parse(text),
    );
});
