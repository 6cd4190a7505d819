//! The evidence that one sense is a kind of another.

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use ciyi_wordnet::{Lexicon, Relation};
use foldhash::HashSet;

use crate::SenseVectors;

/// Whether a sense's links to its hypernyms must not be seen.
pub(super) type Hidden<'a> = &'a (dyn Fn(usize) -> bool + Sync);

/// A struct of numbers that is also a row of them, with a name for each.
macro_rules! feature_set {
    ($(#[$doc:meta])* $set:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(super) struct $set { $($(#[$field_doc])* pub $field: f32,)* }

        impl $set {
            const LEN: usize = [$(stringify!($field)),*].len();
            pub const NAMES: [&str; Self::LEN] = [$(stringify!($field)),*];

            pub fn values(&self) -> [f32; Self::LEN] {
                [$(self.$field),*]
            }
        }
    };
}
pub(crate) use feature_set;

feature_set! {
    /// Of a lower sense, the word's, and an upper one, the head's.
    Features {
        usage_cosine,
        definition_cosine,
        lemma_cosine,
        /// How like the upper sense, or the likest of its synonyms, the lower one is.
        synset_likeness,
        /// How like the likest known hyponym of the upper sense it is.
        hyponym_likeness,
        hyponyms,
        same_class,
        same_tag,
        lower_is_first,
        upper_position,
        upper_is_name,
        upper_examples,
        upper_is_bound,
        /// How much of the upper definition is in the lower one.
        definition_inherited,
        /// A Chinese definition ends in its genus.
        same_genus,
        head_is_genus,
        head_in_definition,
        synonym_in_definition,
        are_synonyms,
    }
}

/// The senses whose links would give the answer away: the word's own, their equivalents, and
/// their hyponyms, whose links upward follow from the word's.
fn kin(lexicon: &Lexicon, pairs: &[(usize, usize)]) -> HashSet<usize> {
    let mut below: Vec<_> = pairs
        .chunk_by(|a, b| a.0 == b.0)
        .map(|pairs| pairs[0].0)
        .collect();
    below.extend(
        below
            .clone()
            .into_iter()
            .flat_map(|sense| lexicon.equivalents(sense)),
    );
    let mut kin = HashSet::default();
    while let Some(sense) = below.pop() {
        if kin.insert(sense) {
            below.extend(lexicon.related(sense, Relation::Hyponym));
        }
    }
    kin
}

/// The upper sense's synonym that the lower one's definition uses.
pub(super) fn synonym_in(lexicon: &Lexicon, lower: usize, upper: usize) -> Option<&str> {
    let synonyms = lexicon.equivalents(upper).filter(|&other| other != lower);
    let mut lemmas = synonyms.map(|other| &*lexicon.senses()[other].lemma);
    lemmas.find(|lemma| {
        lemma.chars().nth(1).is_some() && lexicon.senses()[lower].definition.contains(lemma)
    })
}

/// Of `others`, the one that is likest to `sense`, and how like.
pub(super) fn likest(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    sense: usize,
    others: impl Iterator<Item = usize>,
) -> Result<(f32, usize)> {
    let (profile, mut best) = (vectors.profile(lexicon, sense)?, (0.0, sense));
    for other in others.filter(|&other| other != sense) {
        let likeness = profile.likeness(vectors.profile(lexicon, other)?);
        best = if likeness > best.0 {
            (likeness, other)
        } else {
            best
        };
    }
    Ok(best)
}

pub(crate) fn position(lexicon: &Lexicon, sense: usize) -> f32 {
    lexicon
        .senses_of(&lexicon.senses()[sense].lemma)
        .partition_point(|&other| other < sense) as f32
}

pub(super) fn of_pairs(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    pairs: &[(usize, usize)],
    hidden: Hidden,
) -> Result<Vec<Features>> {
    let kin = kin(lexicon, pairs);
    let hyponyms = |sense| {
        lexicon
            .related(sense, Relation::Hyponym)
            .filter(|c| !kin.contains(c) && !hidden(*c))
    };
    let features = |&(a, b): &(usize, usize)| {
        let (lower, upper) = (&lexicon.senses()[a], &lexicon.senses()[b]);
        let (x, y) = (vectors.profile(lexicon, a)?, vectors.profile(lexicon, b)?);
        let synset = || lexicon.equivalents(b).chain([b]);
        let is_shared = |tag: &String| !tag.eq_ignore_ascii_case("nom") && upper.pos.contains(tag);
        let same_definition = !x.text.is_empty() && x.text == y.text;
        Ok(Features {
            usage_cosine: dot(&x.usage, &y.usage),
            definition_cosine: dot(&x.definition, &y.definition),
            lemma_cosine: dot(&x.lemma, &y.lemma),
            synset_likeness: likest(lexicon, vectors, a, synset())?.0,
            hyponym_likeness: likest(lexicon, vectors, a, synset().flat_map(hyponyms))?.0,
            hyponyms: (hyponyms(b).count() as f32).ln_1p(),
            same_class: (lower.class() == upper.class()).into(),
            same_tag: lower.pos.iter().any(is_shared).into(),
            lower_is_first: (position(lexicon, a) == 0.0).into(),
            upper_position: position(lexicon, b).ln_1p(),
            upper_is_name: upper.pos.iter().any(|tag| tag == "Nb").into(),
            upper_examples: (upper.examples.len() as f32).ln_1p(),
            upper_is_bound: y.bound,
            definition_inherited: y.share_in(x),
            same_genus: (x
                .text
                .chars()
                .last()
                .is_some_and(|last| y.text.ends_with(last)))
            .into(),
            head_is_genus: x.text.ends_with(&upper.lemma).into(),
            head_in_definition: x.text.contains(&upper.lemma).into(),
            synonym_in_definition: synonym_in(lexicon, a, b).is_some().into(),
            are_synonyms: (same_definition || lexicon.equivalents(a).any(|other| other == b))
                .into(),
        })
    };
    pairs.iter().map(features).collect()
}
