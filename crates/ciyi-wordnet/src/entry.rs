//! A word's entries, as a dictionary shows them.

use ciyi_base::Result;
use serde::Serialize;

use crate::{Lexicon, Neighbour, Relation, SenseIndex};

/// A lemma and its senses.
#[derive(Clone, Debug, Serialize)]
pub struct Entry<'a> {
    /// The lemma.
    pub lemma: &'a str,
    /// Its senses, in the lexicon's order.
    pub senses: Vec<SenseView<'a>>,
}

/// A sense as people read it.
#[derive(Clone, Debug, Serialize)]
pub struct SenseView<'a> {
    /// The lexicon's id for it.
    pub id: &'a str,
    /// Its reading.
    pub zhuyin: Option<&'a str>,
    /// Its part-of-speech tags.
    pub pos: &'a [String],
    /// What it means.
    pub definition: &'a str,
    /// Its examples, with their `<marks>`.
    pub examples: Vec<String>,
    /// Its links, by relation.
    pub relations: Vec<Related<'a>>,
}

/// The other end of a link.
#[derive(Clone, Debug, Serialize)]
pub struct Related<'a> {
    /// What it is to the sense.
    pub relation: Relation,
    /// Its lemma.
    pub lemma: &'a str,
    /// Its id.
    pub id: &'a str,
}

/// The entry of every lemma that `word` may stand for.
pub fn entries<'a>(lexicon: &'a Lexicon, word: &str) -> Result<Vec<Entry<'a>>> {
    let related = |neighbour: &Neighbour| Related {
        relation: neighbour.relation,
        lemma: &lexicon[neighbour.sense].lemma,
        id: &lexicon[neighbour.sense].id,
    };
    let view = |&index: &SenseIndex| {
        let sense = &lexicon[index];
        SenseView {
            id: &sense.id,
            zhuyin: sense.zhuyin.as_deref(),
            pos: &sense.pos,
            definition: &sense.definition,
            examples: sense
                .examples
                .iter()
                .map(|example| example.sentence.to_string())
                .collect(),
            relations: lexicon.neighbours(index).iter().map(related).collect(),
        }
    };
    let entry = |lemma| Entry {
        lemma,
        senses: lexicon.senses_of(lemma).iter().map(view).collect(),
    };
    Ok(lexicon.require(word)?.into_iter().map(entry).collect())
}
