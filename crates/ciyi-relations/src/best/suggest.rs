//! The links that the learned method offers for a whole lexicon.

use ciyi_base::Result;
use ciyi_wordnet::{Lexicon, Relation, SenseIndex, SensePair, Through};
use foldhash::HashSet;
use rayon::prelude::*;

use super::Ranker;
use super::calibration::Calibration;
use super::confidence::{Candidate, Compound};
use super::features::{likest, synonym_in_definition};
use crate::{Morphology, Profiles, Reason, Reviewed, Suggestion};

/// The links that a lexicon lacks. Each list has the most confident first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suggestions {
    /// Those that are left to judge.
    pub open: Vec<Suggestion>,
    /// The others that would be offered had there been no reviews. An undo may reopen one.
    pub closed: Vec<Suggestion>,
}

impl Suggestions {
    /// Both lists as one, the most confident first.
    pub fn all(mut self) -> Vec<Suggestion> {
        self.open.extend(self.closed);
        most_confident_first(self.open)
    }
}

fn most_confident_first(mut links: Vec<Suggestion>) -> Vec<Suggestion> {
    let confidence = |link: &Suggestion| link.confidence.unwrap_or(0.0);
    links.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
    links
}

/// What one word is offered.
struct Offers {
    before_review: Vec<Candidate>,
    open: Vec<Candidate>,
}

/// For each sense of each word that ends in a lemma, its likeliest open link to a sense of such a
/// head. Links that exist or follow, and those that close a cycle, are left out.
///
/// Features are computed on `base`, the lexicon without reviewers' links, so a verdict moves other
/// links' confidence only as one outcome among many.
pub fn suggest(
    base: &Lexicon,
    profiles: &Profiles,
    ranker: &Ranker,
    morphology: &Morphology,
    reviewed: &Reviewed,
) -> Result<Suggestions> {
    let offers_of = |word: &str| {
        let compounds: Vec<_> = base
            .heads(word)
            .map(|head| ranker.compound(base, profiles, word, head))
            .collect::<Result<_>>()?;
        Ok(Offers {
            before_review: best_of_each_sense(&compounds, &Reviewed::nothing(base))?,
            open: best_of_each_sense(&compounds, reviewed)?,
        })
    };
    let words: Vec<_> = base.lemmas().collect();
    let offers: Vec<_> = words
        .into_par_iter()
        .map(offers_of)
        .collect::<Result<_>>()?;

    let before_review = offers.iter().flat_map(|word| &word.before_review);
    let calibration = calibrate(before_review.collect(), reviewed);
    let describe = |candidates: Vec<&Candidate>| -> Result<_> {
        let suggestions = candidates
            .into_par_iter()
            .map(|candidate| suggestion(base, profiles, morphology, &calibration, candidate))
            .collect::<Result<_>>()?;
        Ok(most_confident_first(suggestions))
    };
    Ok(Suggestions {
        open: describe(offers.iter().flat_map(|word| &word.open).collect())?,
        closed: describe(offers.iter().flat_map(Offers::closed).collect())?,
    })
}

impl Offers {
    fn closed(&self) -> impl Iterator<Item = &Candidate> {
        let is_open = |pair| self.open.iter().any(|open| open.pair == pair);
        self.before_review
            .iter()
            .filter(move |offer| !is_open(offer.pair))
    }
}

/// For each sense of a word, the most confident link that it can take to any of its heads.
fn best_of_each_sense(compounds: &[Compound], reviewed: &Reviewed) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for compound in compounds {
        candidates.extend(compound.candidates(reviewed)?);
    }
    candidates.retain(|candidate| can_take(reviewed.lexicon, candidate.pair));
    candidates.sort_by(|a, b| {
        let by_sense = a.pair.source.cmp(&b.pair.source);
        by_sense.then(b.confidence.total_cmp(&a.confidence))
    });
    candidates.dedup_by_key(|candidate| candidate.pair.source);
    Ok(candidates)
}

/// Whether the source is under none of its word's heads yet, and the link would close no cycle.
fn can_take(lexicon: &Lexicon, pair: SensePair) -> bool {
    let word = &lexicon[pair.source].lemma;
    let is_head = |sense: SenseIndex| {
        let lemma = &lexicon[sense].lemma;
        word.ends_with(lemma) && lemma != word
    };
    let through = Through::Equivalents;
    lexicon.path_up(pair.source, through, is_head).is_none()
        && lexicon.cycle_through(pair, through).is_none()
}

/// Records the outcomes of the offered links. One verdict may settle every pair of two words, or
/// of two synsets, and is still one piece of evidence: only the most confident of those counts.
fn calibrate(mut offered: Vec<&Candidate>, reviewed: &Reviewed) -> Calibration {
    let lexicon = reviewed.lexicon;
    let mut calibration = Calibration::new();
    let mut seen_words = HashSet::default();
    let mut seen_synsets = HashSet::default();
    offered.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    for candidate in offered {
        let Some(is_right) = (reviewed.outcome)(candidate.pair) else {
            continue;
        };
        let ends = [candidate.pair.source, candidate.pair.target];
        let has_new_words = seen_words.insert(ends.map(|end| &lexicon[end].lemma));
        let has_new_synsets = seen_synsets.insert(ends.map(|end| lexicon.synset(end).first()));
        if has_new_words && has_new_synsets {
            calibration.record(candidate.confidence, is_right);
        }
    }
    calibration
}

fn suggestion(
    lexicon: &Lexicon,
    profiles: &Profiles,
    morphology: &Morphology,
    calibration: &Calibration,
    candidate: &Candidate,
) -> Result<Suggestion> {
    let hyponym = &lexicon[candidate.pair.source];
    let hypernym = &lexicon[candidate.pair.target];
    Ok(Suggestion {
        word: hyponym.lemma.clone(),
        head: hypernym.lemma.clone(),
        hyponym: hyponym.id.clone(),
        hypernym: hypernym.id.clone(),
        confidence: Some(calibration.apply(candidate.confidence)),
        distance: profiles.vectors().distances(&[candidate.pair])?[0],
        structure: morphology.structure(lexicon, &hyponym.lemma, &hypernym.lemma),
        reason: reason(lexicon, profiles, candidate)?,
    })
}

fn reason(lexicon: &Lexicon, profiles: &Profiles, candidate: &Candidate) -> Result<Reason> {
    /// Likeness and overlap are seldom this high by chance.
    const TELLING: f32 = 0.45;
    let pair = candidate.pair;
    let features = &candidate.pair_features;
    if features.head_is_genus > 0.0 {
        return Ok(Reason::DefinedAsHead);
    }
    if let Some(synonym) = synonym_in_definition(lexicon, pair) {
        return Ok(Reason::DefinedAsSynonym(synonym.into()));
    }
    let hyponyms = lexicon.stated(pair.target, Relation::Hyponym);
    Ok(match likest(lexicon, profiles, pair.source, hyponyms)? {
        Some(like) if like.score > TELLING => {
            Reason::LikeHyponym(lexicon[like.sense].lemma.clone())
        }
        _ if features.definition_inherited > TELLING => Reason::SharedDefinition,
        _ if features.head_in_definition > 0.0 => Reason::DefinedAsHead,
        _ => Reason::SimilarUse,
    })
}
