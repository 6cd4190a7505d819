//! The part-of-speech tags that a sense may be given.

use ciyi_base::{Error, Result, message};
use ciyi_wordnet::Lexicon;

/// CKIP's tags, which CWN uses.
pub const TAGS: [&str; 47] = [
    "A", "Caa", "Cab", "Cba", "Cbb", "D", "Da", "DE", "Dfa", "Dfb", "Di", "Dk", "FW", "I", "Na",
    "Nb", "Nc", "Ncd", "Nd", "Nep", "Neqa", "Neqb", "Nes", "Neu", "Nf", "Ng", "Nh", "nom", "P",
    "SHI", "T", "V_2", "VA", "VAC", "VB", "VC", "VCL", "VD", "VE", "VF", "VG", "VH", "VHC", "VI",
    "VJ", "VK", "VL",
];

const PLAIN_TAGS: [&str; 8] = [
    "n",
    "v",
    "noun",
    "verb",
    "adj",
    "adjective",
    "adv",
    "adverb",
];

/// Typed tags in their usual case, with commas between them. Each must be CKIP's, a plain one, or
/// one that the lexicon has.
pub(crate) fn checked(lexicon: &Lexicon, typed: &str) -> Result<String> {
    let known = |tag: &str| {
        let own = lexicon
            .senses()
            .flat_map(|sense| &sense.pos)
            .map(String::as_str);
        let all = own.chain(TAGS).chain(PLAIN_TAGS);
        let exact = all.clone().find(|known| *known == tag);
        let known = exact.or_else(|| all.clone().find(|known| known.eq_ignore_ascii_case(tag)));
        known.ok_or_else(|| {
            Error::Invalid(message!(
"\"{tag}\" is no part-of-speech tag; use one of CKIP's, such as Na for a noun, \
                 VC or VH for a verb, A for an adjective or D for an adverb",
"“{tag}”不是词类标记；请用 CKIP 的标记，如名词 Na、动词 VC 或 VH、形容词 A、副词 D",
"「{tag}」不是詞類標記；請用 CKIP 的標記，如名詞 Na、動詞 VC 或 VH、形容詞 A、副詞 D"
))
        })
    };
    let is_separator = |c: char| c.is_whitespace() || [',', '，', '、'].contains(&c);
    let tags = typed.split(is_separator).filter(|tag| !tag.is_empty());
    Ok(tags.map(known).collect::<Result<Vec<_>>>()?.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_tags_get_their_usual_case_and_commas() {
        let lexicon = ciyi_wordnet::sample();
        for (typed, tags) in [
            ("na", "Na"),
            (" vc、NOM ", "VC,nom"),
            ("Noun", "noun"),
            ("", ""),
        ] {
            assert_eq!(checked(&lexicon, typed).unwrap(), tags);
        }
    }

    #[test]
    fn an_unknown_tag_is_named() {
        let lexicon = ciyi_wordnet::sample();
        for tag in ["Foo", "名词"] {
            let refusal = checked(&lexicon, &format!("Na,{tag}")).unwrap_err();
            assert!(refusal.to_string().starts_with(&format!("\"{tag}\" is no")));
        }
    }
}
