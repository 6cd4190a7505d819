//! Links that are known to be right, to learn from or to score against.

use std::collections::BTreeMap;
use std::path::Path;

use ciyi_base::{Columns, Error, ReadOptions, Result, Row, read_text};
use ciyi_wordnet::{Lexicon, Relation, SensePair};

/// The table that [`Gold::read`] takes.
pub(crate) const JUDGED_WORDS: Columns<4> = Columns {
    names: ["word", "kind_of_head", "pairs", "head"],
    required: &["word", "kind_of_head", "pairs"],
    header_optional: false,
};

/// Two lemmas, and which of their sense pairs are right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoldPair {
    /// The lower lemma.
    pub word: String,
    /// The upper lemma.
    pub head: String,
    /// The right links. There are none if the word is no kind of the head.
    pub right: Vec<SensePair>,
}

impl GoldPair {
    pub(crate) fn candidates(&self, lexicon: &Lexicon) -> Vec<SensePair> {
        SensePair::all(lexicon.senses_of(&self.word), lexicon.senses_of(&self.head))
    }

    pub(crate) fn is_compound(&self) -> bool {
        self.word.ends_with(&self.head)
    }
}

/// A set of judged lemma pairs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gold {
    /// Its name for people.
    pub name: String,
    /// The pairs.
    pub pairs: Vec<GoldPair>,
}

impl Gold {
    /// Groups judged sense pairs by their lemmas.
    pub fn of_judgements(
        lexicon: &Lexicon,
        name: &str,
        judged: impl Iterator<Item = (SensePair, bool)>,
    ) -> Self {
        let mut by_lemmas = BTreeMap::<_, Vec<_>>::new();
        for (pair, is_right) in judged {
            let lemmas = [pair.source, pair.target].map(|sense| &lexicon[sense].lemma);
            let right = by_lemmas.entry(lemmas).or_default();
            if is_right && !right.contains(&pair) {
                right.push(pair);
            }
        }
        let pairs = by_lemmas
            .into_iter()
            .filter(|([word, head], _)| word != head);
        let pairs = pairs.map(|([word, head], right)| GoldPair {
            word: word.clone(),
            head: head.clone(),
            right,
        });
        Self {
            name: name.into(),
            pairs: pairs.collect(),
        }
    }

    /// The wordnet's links from a word to a lemma that it ends in, and its other links that
    /// leave a choice of senses.
    pub fn of_wordnet(lexicon: &Lexicon) -> [Self; 2] {
        let links = lexicon.indexes().flat_map(|hyponym| {
            let hypernyms = lexicon.stated(hyponym, Relation::Hypernym);
            hypernyms.map(move |hypernym| SensePair::new(hyponym, hypernym))
        });
        let all = Self::of_judgements(lexicon, "", links.map(|pair| (pair, true)));
        let (heads, mut others): (Vec<_>, Vec<_>) =
            all.pairs.into_iter().partition(GoldPair::is_compound);
        others.retain(|pair| pair.candidates(lexicon).len() > 1);
        [("head links", heads), ("other links", others)].map(|(name, pairs)| Self {
            name: name.into(),
            pairs,
        })
    }

    /// Reads a table with the columns `word`, `kind_of_head` (yes, no or unsure), `pairs` (such as
    /// `06762601>06033201`) and perhaps `head`. Rows that are unsure are left out.
    pub fn read(path: &Path, options: ReadOptions, lexicon: &Lexicon) -> Result<Self> {
        let mut pairs = Vec::new();
        for Row {
            line,
            cells: [word, verdict, listed, head],
        } in JUDGED_WORDS.parse(&read_text(path, options)?, path)?
        {
            let fault = |message: &str| Error::at_line(path, line, message);
            let right = match verdict.to_lowercase().as_str() {
                "unsure" | "" => continue,
                "no" => Vec::new(),
                "yes" => parse_pairs(lexicon, &listed).ok_or_else(|| fault(PAIRS_ADVICE))?,
                _ => return Err(fault("write yes, no or unsure under kind_of_head")),
            };
            let head = match right.first() {
                _ if !head.is_empty() => head,
                Some(pair) => lexicon[pair.target].lemma.clone(),
                None => lexicon.heads(&word).next().unwrap_or_default().into(),
            };
            let gold = GoldPair { word, head, right };
            let candidates = gold.candidates(lexicon);
            if candidates.is_empty() || !gold.right.iter().all(|pair| candidates.contains(pair)) {
                return Err(fault(
                    "the word and its head must be lemmas of this wordnet, and the pairs their senses",
                ));
            }
            pairs.push(gold);
        }
        Ok(Self {
            name: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            pairs,
        })
    }
}

const PAIRS_ADVICE: &str =
    "write the right pairs as HYPONYM>HYPERNYM, with sense ids that this wordnet has";

fn parse_pairs(lexicon: &Lexicon, listed: &str) -> Option<Vec<SensePair>> {
    let parse = |text: &str| {
        let (hyponym, hypernym) = text.split_once('>')?;
        Some(SensePair {
            source: lexicon.index_of(hyponym.trim())?,
            target: lexicon.index_of(hypernym.trim())?,
        })
    };
    listed.split([',', ';', '，']).map(parse).collect()
}

/// Reads a table of words and their heads.
pub fn read_pairs(path: &Path, options: ReadOptions) -> Result<Vec<[String; 2]>> {
    let columns = Columns {
        names: ["word", "head"],
        required: &["word", "head"],
        header_optional: true,
    };
    let pair = |row: Row<2>| match row.cells.iter().any(String::is_empty) {
        true => Err(Error::at_line(
            path,
            row.line,
            "write a word, a tab and its head",
        )),
        false => Ok(row.cells),
    };
    columns
        .parse(&read_text(path, options)?, path)?
        .into_iter()
        .map(pair)
        .collect()
}
