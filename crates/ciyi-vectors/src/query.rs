//! Queries such as `茶 + 法国 - 中国`.

use ciyi_base::{Error, Result, message};

/// The longest query, in characters.
pub const MAX_QUERY_CHARS: usize = 500;

/// A word with more signs than this needs quotes among other words. To try every stretch of a long
/// sum as a word would take a lookup for each two of its terms.
const MAX_SIGNS_IN_WORD: usize = 7;

/// A term as it was typed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Typed<'a> {
    pub text: &'a str,
    pub negative: bool,
}

fn is_minus(c: char) -> bool {
    matches!(c, '-' | '−' | '－' | '–' | '—' | '﹣')
}

fn is_sign(c: char) -> bool {
    is_minus(c) || matches!(c, '+' | '＋' | '﹢')
}

/// A sign, or a comma between the words of a list.
fn is_operator(c: char) -> bool {
    is_sign(c) || matches!(c, ',' | '，' | '、')
}

/// The quoted text at the start of `text`, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quotes = [
        ('"', '"'),
        ('\'', '\''),
        ('“', '”'),
        ('‘', '’'),
        ('「', '」'),
    ];
    let inside = |(open, close)| text.strip_prefix(open)?.split_once(close);
    quotes
        .into_iter()
        .find_map(inside)
        .filter(|(word, _)| !word.is_empty())
}

/// Splits a query into terms. A word that `is_word` knows wins over the signs in it, and quotes
/// make one term of anything.
pub(crate) fn parse(query: &str, is_word: impl Fn(&str) -> bool) -> Result<Vec<Typed<'_>>> {
    let invalid = |message| Err(Error::Invalid(message));
    if query.chars().nth(MAX_QUERY_CHARS).is_some() {
        return invalid(message!(
            "a query has at most {MAX_QUERY_CHARS} characters; shorten it",
            "查询最多 {MAX_QUERY_CHARS} 个字，请缩短",
            "查詢最多 {MAX_QUERY_CHARS} 個字，請縮短"
        ));
    }
    if let Some(text) = [query, query.trim()]
        .into_iter()
        .find(|q| !q.is_empty() && is_word(q))
    {
        return Ok(vec![Typed {
            text,
            negative: false,
        }]);
    }
    let (mut terms, mut rest, mut sign, mut after_term) = (Vec::new(), query, None, false);
    while let Some(c) = rest.chars().next() {
        let run = rest.split(char::is_whitespace).next().unwrap_or_default();
        let ends = || {
            run.match_indices(is_operator)
                .map(|(at, _)| at)
                .chain([run.len()])
                .take(MAX_SIGNS_IN_WORD + 1)
        };
        let known = || {
            let words = ends().map(|end| &run[..end]);
            let words = words.filter(|word| !word.chars().all(is_operator) && is_word(word));
            words.last()
        };
        let length = match c {
            _ if c.is_whitespace() || (after_term && is_operator(c)) => None,
            _ if is_operator(c) => known().map(str::len),
            _ => known().map(str::len).or_else(|| ends().next()),
        };
        after_term = length.is_some();
        if let Some(length) = length {
            let text;
            (text, rest) = quoted(rest).unwrap_or(rest.split_at(length));
            terms.push(Typed {
                text,
                negative: sign.take().is_some_and(is_minus),
            });
            continue;
        }
        if is_sign(c) && sign.replace(c).is_some() {
            return invalid(message!(
                "two signs follow each other; put a word that holds a sign in quotes",
                "两个符号连在一起；含有符号的词请加上引号",
                "兩個符號連在一起；含有符號的詞請加上引號"
            ));
        }
        rest = &rest[c.len_utf8()..];
    }
    match (sign, terms.is_empty()) {
        (Some(_), _) => invalid(message!(
            "the query ends with a sign; add a word, or put the word in quotes",
            "查询以符号结尾，请再加一个词，或给这个词加上引号",
            "查詢以符號結尾，請再加一個詞，或替這個詞加上引號"
        )),
        (_, true) => invalid(message!(
            "the query is empty; type a word such as 啤酒",
            "查询是空的，请输入一个词，如“啤酒”",
            "查詢是空的，請輸入一個詞，如「啤酒」"
        )),
        _ => Ok(terms),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(query: &str) -> Option<String> {
        let known = [
            "茶", "C", "C++", "COVID-19", "+", "-", "-1", "New York", "1,200", "\u{3000}",
        ];
        let terms = parse(query, |word| known.contains(&word)).ok()?;
        let show = |t: &Typed| format!("{}[{}]", if t.negative { "-" } else { "" }, t.text);
        Some(terms.iter().map(show).collect())
    }

    #[test]
    fn reads_words_signs_and_quotes() {
        let cases = [
            ("茶 + 法国 - 中国", "[茶][法国]-[中国]"),
            ("茶+法国-中国", "[茶][法国]-[中国]"),
            ("茶＋法国\u{3000}－中国", "[茶][法国]-[中国]"),
            ("茶 − 中国 咖啡", "[茶]-[中国][咖啡]"),
            ("茶、酒，水 1,200", "[茶][酒][水][1,200]"),
            (" -茶", "-[茶]"),
            ("C++", "[C++]"),
            ("C++-C+COVID-19", "[C++]-[C][COVID-19]"),
            ("茶 -1", "[茶][-1]"),
            ("茶-1", "[茶]-[1]"),
            ("+", "[+]"),
            ("\u{3000}", "[\u{3000}]"),
            ("New York", "[New York]"),
            ("\"New York\" - “A-B”", "[New York]-[A-B]"),
        ];
        for (query, terms) in cases {
            assert_eq!(read(query).as_deref(), Some(terms), "{query}");
        }
        for query in ["", " ", "茶 +", "茶 + - 酒", &"茶".repeat(501)] {
            assert_eq!(read(query), None, "{query}");
        }
    }

    #[test]
    fn a_long_sum_takes_a_few_lookups_for_each_term() {
        let lookups = std::cell::Cell::new(0);
        let sum = ["茶"; 250].join("+");
        let is_word = |word: &str| {
            lookups.set(lookups.get() + 1);
            word == "茶"
        };
        assert_eq!(parse(&sum, is_word).unwrap().len(), 250);
        assert!(lookups.get() <= 250 * (MAX_SIGNS_IN_WORD + 1));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn quoted_terms_come_back(terms in prop::collection::vec(("[茶C+ ,-]{1,5}", any::<bool>()), 1..5)) {
            let write = |(text, minus): &(String, bool)| format!("{}\"{text}\"", if *minus { "−" } else { "+" });
            let query: String = terms.iter().map(write).collect();
            let parsed = parse(&query, |word| word == "C++").unwrap();
            let parsed: Vec<_> = parsed.iter().map(|t| (t.text.to_owned(), t.negative)).collect();
            prop_assert_eq!(parsed, terms);
        }

        #[test]
        fn no_query_gives_an_empty_term(query in "[茶C1+ ,\"“”−-]{0,10}") {
            prop_assert!(!read(&query).unwrap_or_default().contains("[]"));
        }
    }
}
