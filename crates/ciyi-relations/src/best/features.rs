//! The evidence that one sense is a kind of another.

use ciyi_base::Result;
use ciyi_base::matrix::dot;
use ciyi_senses::ScoredSense;
use ciyi_wordnet::{Lexicon, Relation, Sense, SenseIndex, SensePair, WordClass};
use foldhash::{HashMap, HashSet};

use crate::Profiles;

/// Whether a sense's links to its hypernyms must not be seen.
pub(crate) type Hidden<'a> = &'a (dyn Fn(SenseIndex) -> bool + Sync);

pub(crate) const NOTHING_HIDDEN: Hidden = &|_| false;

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
    PairFeatures {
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
fn kin(lexicon: &Lexicon, pairs: &[SensePair]) -> HashSet<SenseIndex> {
    let own: HashSet<_> = pairs.iter().map(|pair| pair.source).collect();
    let mut unvisited: Vec<_> = own
        .into_iter()
        .flat_map(|sense| with_equivalents(lexicon, sense))
        .collect();
    let mut kin = HashSet::default();
    while let Some(sense) = unvisited.pop() {
        if kin.insert(sense) {
            unvisited.extend(lexicon.stated(sense, Relation::Hyponym));
        }
    }
    kin
}

/// A sense and those that mean the same.
pub(crate) fn with_equivalents(
    lexicon: &Lexicon,
    sense: SenseIndex,
) -> impl Iterator<Item = SenseIndex> {
    lexicon.equivalents(sense).chain([sense])
}

/// The upper sense's synonym that the lower one's definition uses.
pub(super) fn synonym_in_definition(lexicon: &Lexicon, pair: SensePair) -> Option<&str> {
    let definition = &lexicon[pair.source].definition;
    lexicon
        .equivalents(pair.target)
        .filter(|&synonym| synonym != pair.source)
        .map(|synonym| &*lexicon[synonym].lemma)
        // One character turns up in a definition by chance.
        .find(|lemma| lemma.chars().count() > 1 && definition.contains(lemma))
}

/// Of `others`, the one that is likest to `sense`, unless none is like it at all.
pub(super) fn likest(
    lexicon: &Lexicon,
    profiles: &Profiles,
    sense: SenseIndex,
    others: impl IntoIterator<Item = SenseIndex>,
) -> Result<Option<ScoredSense>> {
    let profile = profiles.get(lexicon, sense)?;
    let mut best = None::<ScoredSense>;
    for other in others.into_iter().filter(|&other| other != sense) {
        let score = profile.likeness(profiles.get(lexicon, other)?);
        if score > best.map_or(0.0, |best| best.score) {
            best = Some(ScoredSense {
                sense: other,
                score,
            });
        }
    }
    Ok(best)
}

/// How like `sense` the likest of `others` is, or else 0.
pub(super) fn likeness(
    lexicon: &Lexicon,
    profiles: &Profiles,
    sense: SenseIndex,
    others: &[SenseIndex],
) -> Result<f32> {
    let likest = likest(lexicon, profiles, sense, others.iter().copied())?;
    Ok(likest.map_or(0.0, |likest| likest.score))
}

/// ln(1 + count), so that the first few count for most.
pub(crate) fn damped(count: usize) -> f32 {
    (count as f32).ln_1p()
}

pub(crate) fn is_name(sense: &Sense) -> bool {
    sense.pos.iter().any(|tag| tag == "Nb")
}

pub(crate) fn is_function_word(sense: &Sense) -> bool {
    !matches!(sense.class(), WordClass::Noun | WordClass::Verb)
}

/// What the features may see around an upper sense. It is the same for each of its pairs.
struct Surroundings {
    /// The sense and its equivalents.
    synonyms: Vec<SenseIndex>,
    /// The hyponyms of all of those, each once.
    hyponyms: Vec<SenseIndex>,
    own_hyponyms: usize,
}

impl Surroundings {
    fn new(lexicon: &Lexicon, upper: SenseIndex, is_visible: impl Fn(&SenseIndex) -> bool) -> Self {
        let hyponyms_of = |sense| lexicon.stated(sense, Relation::Hyponym).filter(&is_visible);
        let synonyms: Vec<_> = with_equivalents(lexicon, upper).collect();
        let hyponyms: HashSet<_> = synonyms.iter().copied().flat_map(hyponyms_of).collect();
        Self {
            synonyms,
            hyponyms: hyponyms.into_iter().collect(),
            own_hyponyms: hyponyms_of(upper).count(),
        }
    }
}

pub(super) fn of_pairs(
    lexicon: &Lexicon,
    profiles: &Profiles,
    pairs: &[SensePair],
    hidden: Hidden,
) -> Result<Vec<PairFeatures>> {
    let kin = kin(lexicon, pairs);
    let is_visible = |sense: &SenseIndex| !kin.contains(sense) && !hidden(*sense);
    let mut by_upper = HashMap::default();
    let features = |&pair: &SensePair| {
        let surroundings = by_upper
            .entry(pair.target)
            .or_insert_with(|| Surroundings::new(lexicon, pair.target, is_visible));
        of_pair(lexicon, profiles, pair, surroundings)
    };
    pairs.iter().map(features).collect()
}

fn of_pair(
    lexicon: &Lexicon,
    profiles: &Profiles,
    pair: SensePair,
    surroundings: &Surroundings,
) -> Result<PairFeatures> {
    let lower = &lexicon[pair.source];
    let upper = &lexicon[pair.target];
    let lower_profile = profiles.get(lexicon, pair.source)?;
    let upper_profile = profiles.get(lexicon, pair.target)?;
    let lower_text = &lower_profile.text;
    let upper_text = &upper_profile.text;
    let is_shared = |tag: &String| !tag.eq_ignore_ascii_case("nom") && upper.pos.contains(tag);
    let genus = lower_text.chars().last();
    let same_definition = !lower_text.is_empty() && lower_text == upper_text;
    let are_equivalent = lexicon
        .equivalents(pair.source)
        .any(|other| other == pair.target);
    Ok(PairFeatures {
        usage_cosine: dot(&lower_profile.usage, &upper_profile.usage),
        definition_cosine: dot(&lower_profile.definition, &upper_profile.definition),
        lemma_cosine: dot(&lower_profile.lemma, &upper_profile.lemma),
        synset_likeness: likeness(lexicon, profiles, pair.source, &surroundings.synonyms)?,
        hyponym_likeness: likeness(lexicon, profiles, pair.source, &surroundings.hyponyms)?,
        hyponyms: damped(surroundings.own_hyponyms),
        same_class: (lower.class() == upper.class()).into(),
        same_tag: lower.pos.iter().any(is_shared).into(),
        lower_is_first: (lexicon.place_in_entry(pair.source) == 0).into(),
        upper_position: damped(lexicon.place_in_entry(pair.target)),
        upper_is_name: is_name(upper).into(),
        upper_examples: damped(upper.examples.len()),
        upper_is_bound: upper_profile.bound,
        definition_inherited: upper_profile.share_in(lower_profile),
        same_genus: genus.is_some_and(|last| upper_text.ends_with(last)).into(),
        head_is_genus: lower_text.ends_with(&upper.lemma).into(),
        head_in_definition: lower_text.contains(&upper.lemma).into(),
        synonym_in_definition: synonym_in_definition(lexicon, pair).is_some().into(),
        are_synonyms: (same_definition || are_equivalent).into(),
    })
}
