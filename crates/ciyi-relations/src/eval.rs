//! The paper's Table 1, for both methods. The ranker is cross-validated by word, and the words that
//! the built-in weights were fitted on are left out.

use ciyi_base::{Job, Result, Steps};
use ciyi_wordnet::Lexicon;
use rayon::prelude::*;
use serde::Serialize;

use crate::fitted::FittedOn;
use crate::folds::{FOLDS, Folds};
use crate::links::best_first;
use crate::{Gold, GoldPair, Method, Morphology, Profiles, Ranker, paper};

/// About as many as a reviewer looks at before trusting a list or giving it up.
const MOST_CONFIDENT: usize = 50;

/// A share, with its 95% Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// The share that is right.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Accuracy {
    /// `None` of nothing.
    pub fn of(right: f64, n: usize) -> Option<Self> {
        const Z: f64 = 1.96;
        let n = n as f64;
        let p = right / n;
        let middle = p + Z * Z / (2.0 * n);
        let scale = 1.0 + Z * Z / n;
        let reach = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
        (n > 0.0).then_some(Self {
            value: p,
            // Rounding can take an end just past 0 or 1.
            low: ((middle - reach) / scale).max(0.0),
            high: ((middle + reach) / scale).min(1.0),
        })
    }
}

/// How often a right pair is among a method's first 1, 5 and 10.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MethodScore {
    /// First.
    pub top1: Option<Accuracy>,
    /// Among the first five.
    pub top5: Option<Accuracy>,
    /// Among the first ten.
    pub top10: Option<Accuracy>,
}

/// The scores on the words of one structure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Column {
    /// `NN`, `VV` or `overall`.
    pub structure: &'static str,
    /// How many lemma pairs.
    pub n: usize,
    /// Picking any pair.
    pub random: Option<Accuracy>,
    /// Picking the first sense of each lemma.
    pub first_sense: Option<Accuracy>,
    /// The paper's method.
    pub paper: MethodScore,
    /// The learned ranker.
    pub best: MethodScore,
}

impl Column {
    /// The names of the table's rows.
    pub const ROWS: [&str; 8] = [
        "random",
        "first sense",
        "paper, top 1",
        "paper, top 5",
        "paper, top 10",
        "best, top 1",
        "best, top 5",
        "best, top 10",
    ];

    /// Its cell in each of those.
    pub fn cells(&self) -> [Option<Accuracy>; 8] {
        let Self { paper, best, .. } = self;
        [
            self.random,
            self.first_sense,
            paper.top1,
            paper.top5,
            paper.top10,
            best.top1,
            best.top5,
            best.top10,
        ]
    }
}

/// How one lemma pair fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How many senses the word has.
    pub word_senses: usize,
    /// How many the head has.
    pub head_senses: usize,
    paper: usize,
    best: usize,
    structure: String,
    share_right: f64,
    first_is_right: bool,
}

impl Outcome {
    /// How many wrong pairs a method put before a right one.
    pub fn misses(&self, method: Method) -> usize {
        match method {
            Method::Paper => self.paper,
            Method::Best => self.best,
        }
    }
}

/// How the most confident suggestions fare, in a set that also has words with no right pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Confident {
    /// How many words were taken.
    pub n: usize,
    /// The share whose top link is right.
    pub right: Option<Accuracy>,
    /// The share that their confidences promise.
    pub expected: f64,
}

/// How many of a set's lemma pairs are not scored, because a model was fitted on their word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// From every row of the table, so that the rows compare.
    pub ranker: usize,
    /// From the scores of the confidence. `None` if the set cannot test it.
    pub confidence: Option<usize>,
}

/// The scores on one gold set.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LinkEvaluation {
    /// The set's name.
    pub gold: String,
    /// The table's columns.
    pub columns: Vec<Column>,
    /// The most confident words.
    pub most_confident: Option<Confident>,
    /// Every word that is offered a link, which shows the calibration.
    pub all_offered: Option<Confident>,
    /// The pairs that were not scored.
    pub left_out: LeftOut,
    /// Each scored lemma pair that has a right link.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

/// For each fold, a ranker that has seen none of its links.
struct CrossValidation<'a> {
    lexicon: &'a Lexicon,
    profiles: &'a Profiles,
    morphology: &'a Morphology,
    folds: Folds,
    rankers: Vec<Ranker>,
    fitted_on: FittedOn,
}

/// The most confident link of a word.
struct Offer {
    confidence: f64,
    is_right: bool,
}

/// Scores both methods on each set. No word is ranked by weights that were fitted on its fold,
/// and no feature of the training pairs sees a link of that fold.
pub fn evaluate(
    lexicon: &Lexicon,
    profiles: &Profiles,
    morphology: &Morphology,
    sets: &[Gold],
    job: &Job,
) -> Result<Vec<LinkEvaluation>> {
    let stage = job.stage("Cross-validating", Steps::Items(FOLDS as u64));
    let [head_links, other_links] = Gold::of_wordnet(lexicon);
    let fitted_on = FittedOn::new(&head_links)?;
    let links = [head_links.pairs, other_links.pairs].concat();
    let judged = sets.iter().flat_map(|gold| &gold.pairs);
    let folds = Folds::new(lexicon, judged.chain(&links));
    let mut rankers = Vec::new();
    for held_out in 0..FOLDS {
        let training: Vec<_> = links
            .iter()
            .filter(|gold| folds.of_word(lexicon, gold) != held_out)
            .collect();
        let is_hidden = |sense| folds.of_sense(sense) == held_out;
        rankers.push(Ranker::built_in().learn(lexicon, profiles, &training, &is_hidden)?);
        stage.advance(1)?;
    }
    let validation = CrossValidation {
        lexicon,
        profiles,
        morphology,
        folds,
        rankers,
        fitted_on,
    };
    sets.iter().map(|set| validation.evaluate(set)).collect()
}

impl CrossValidation<'_> {
    fn evaluate(&self, set: &Gold) -> Result<LinkEvaluation> {
        let linked = set.pairs.iter().filter(|gold| !gold.right.is_empty());
        let (seen, unseen): (Vec<_>, Vec<_>) =
            linked.partition(|gold| self.fitted_on.ranker.has(gold));
        let mut left_out = LeftOut {
            ranker: seen.len(),
            confidence: None,
        };
        let outcomes: Vec<_> = unseen
            .into_par_iter()
            .map(|gold| self.outcome(gold))
            .collect::<Result<_>>()?;
        let mut offers = Vec::new();
        // Confidence can be tested only where some words are no kind of their heads.
        if set.pairs.iter().any(|gold| gold.right.is_empty()) {
            let is_seen = |gold: &&GoldPair| self.fitted_on.confidence.has(gold);
            let (seen, unseen): (Vec<_>, Vec<_>) = set.pairs.iter().partition(is_seen);
            left_out.confidence = Some(seen.len());
            for gold in unseen {
                offers.extend(self.offer(gold)?);
            }
        }
        offers.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        let columns = ["NN", "VV", "overall"].map(|structure| column(structure, &outcomes));
        Ok(LinkEvaluation {
            gold: set.name.clone(),
            columns: columns.into(),
            most_confident: confident(&offers[..offers.len().min(MOST_CONFIDENT)]),
            all_offered: confident(&offers),
            left_out,
            outcomes,
        })
    }

    fn outcome(&self, gold: &GoldPair) -> Result<Outcome> {
        let Self {
            lexicon,
            profiles,
            morphology,
            ..
        } = *self;
        let pairs = gold.candidates(lexicon);
        let is_right = |at: usize| gold.right.contains(&pairs[at]);
        let misses = |scores: Vec<Option<f32>>| {
            let ranks = best_first(&scores).into_iter();
            ranks.take_while(|&at| !is_right(at)).count()
        };
        let fold = self.folds.of_word(lexicon, gold);
        let is_hidden = |sense| self.folds.of_sense(sense) == fold;
        let probabilities =
            self.rankers[fold].probabilities(lexicon, profiles, &pairs, &is_hidden)?;
        Ok(Outcome {
            word_senses: lexicon.senses_of(&gold.word).len(),
            head_senses: lexicon.senses_of(&gold.head).len(),
            paper: misses(paper::scores(&profiles.vectors().distances(&pairs)?)),
            best: misses(probabilities.into_iter().map(Some).collect()),
            structure: morphology
                .structure(lexicon, &gold.word, &gold.head)
                .structure,
            share_right: gold.right.len() as f64 / pairs.len() as f64,
            first_is_right: is_right(0),
        })
    }

    fn offer(&self, gold: &GoldPair) -> Result<Option<Offer>> {
        let ranker = &self.rankers[self.folds.of_word(self.lexicon, gold)];
        let candidates = ranker.candidates(self.lexicon, self.profiles, gold)?;
        let best = candidates
            .iter()
            .max_by(|a, b| a.confidence.total_cmp(&b.confidence));
        Ok(best.map(|best| Offer {
            confidence: best.confidence.into(),
            is_right: gold.right.contains(&best.pair),
        }))
    }
}

fn confident(offers: &[Offer]) -> Option<Confident> {
    let n = offers.len();
    let right = offers.iter().filter(|offer| offer.is_right).count();
    let promised: f64 = offers.iter().map(|offer| offer.confidence).sum();
    (n > 0).then(|| Confident {
        n,
        right: Accuracy::of(right as f64, n),
        expected: promised / n as f64,
    })
}

fn column(structure: &'static str, outcomes: &[Outcome]) -> Column {
    let outcomes: Vec<_> = outcomes
        .iter()
        .filter(|o| structure == "overall" || o.structure == structure)
        .collect();
    let mean = |value: &dyn Fn(&Outcome) -> f64| {
        Accuracy::of(outcomes.iter().map(|o| value(o)).sum(), outcomes.len())
    };
    let score = |method| {
        let [top1, top5, top10] =
            [1, 5, 10].map(|top| mean(&|outcome| (outcome.misses(method) < top).into()));
        MethodScore { top1, top5, top10 }
    };
    Column {
        structure,
        n: outcomes.len(),
        random: mean(&|outcome| outcome.share_right),
        first_sense: mean(&|outcome| outcome.first_is_right.into()),
        paper: score(Method::Paper),
        best: score(Method::Best),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_wilsons() {
        let accuracy = super::Accuracy::of(8.0, 10).unwrap();
        assert!((accuracy.low - 0.4902).abs() < 1e-4 && (accuracy.high - 0.9433).abs() < 1e-4);
    }
}
