//! The paper's Table 1, for both methods. The ranker is cross-validated by word.

use ciyi_base::{Job, Result, Steps};
use ciyi_text::normalize;
use ciyi_wordnet::Lexicon;
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::best::Ranker;
use crate::links::best_first;
use crate::{Gold, GoldPair, Morphology, SenseVectors, paper};

const FOLDS: usize = 5;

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
        let (p, n) = (right / n as f64, n as f64);
        let (middle, scale) = (p + Z * Z / (2.0 * n), 1.0 + Z * Z / n);
        let reach = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
        (n > 0.0).then_some(Self {
            value: p,
            low: (middle - reach) / scale,
            high: (middle + reach) / scale,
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
    /// How many senses the word and the head have.
    pub senses: [usize; 2],
    /// How many wrong pairs the paper's method put before a right one.
    pub paper: usize,
    /// The same for the learned ranker.
    pub best: usize,
    structure: String,
    share_right: f64,
    first_is_right: bool,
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
    /// Each lemma pair that has a right link.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

/// Each sense's fold. A word shares one with its other spellings, and with the synonyms and
/// variants of its senses that have a right link.
fn folds(lexicon: &Lexicon, pairs: &[&GoldPair]) -> Vec<usize> {
    let keys: Vec<_> = lexicon
        .senses()
        .par_iter()
        .map(|sense| xxh3_64(normalize(&sense.lemma).as_bytes()))
        .collect();
    let mut parents = HashMap::<u64, u64>::default();
    let root = |parents: &HashMap<u64, u64>, sense: usize| {
        std::iter::successors(Some(keys[sense]), |key| parents.get(key).copied())
            .last()
            .unwrap_or_default()
    };
    for &(sense, _) in pairs.iter().flat_map(|pair| &pair.right) {
        for other in lexicon.equivalents(sense) {
            let (a, b) = (root(&parents, sense), root(&parents, other));
            parents.extend((a != b).then_some((a.max(b), a.min(b))));
        }
    }
    (0..keys.len())
        .map(|sense| (root(&parents, sense) % FOLDS as u64) as usize)
        .collect()
}

/// Scores both methods on each set. No word is ranked by weights that were fitted on its fold,
/// and no feature of the training pairs sees a link of that fold.
pub fn evaluate(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    morphology: &Morphology,
    sets: &[Gold],
    job: &Job,
) -> Result<Vec<LinkEvaluation>> {
    let stage = job.stage("Cross-validating", Steps::Items(FOLDS as u64));
    let links = Gold::of_wordnet(lexicon);
    let links: Vec<_> = links.iter().flat_map(|gold| &gold.pairs).collect();
    let folds = folds(
        lexicon,
        &sets
            .iter()
            .flat_map(|gold| &gold.pairs)
            .chain(links.clone())
            .collect::<Vec<_>>(),
    );
    let fold = |lemma: &str| folds[lexicon.senses_of(lemma)[0]];
    let mut rankers = Vec::new();
    for held_out in 0..FOLDS {
        let training: Vec<_> = links
            .iter()
            .copied()
            .filter(|pair| fold(&pair.word) != held_out)
            .collect();
        rankers.push(
            Ranker::built_in().learn(lexicon, vectors, &training, &|sense| {
                folds[sense] == held_out
            })?,
        );
        stage.advance(1)?;
    }

    let outcome = |gold: &GoldPair| {
        let pairs = gold.candidates(lexicon);
        let is_right = |i: usize| gold.right.contains(&pairs[i]);
        let misses = |scores: &[Option<f32>]| {
            best_first(scores)
                .into_iter()
                .take_while(|&i| !is_right(i))
                .count()
        };
        let held_out = fold(&gold.word);
        let best = rankers[held_out]
            .probabilities_hiding(lexicon, vectors, &pairs, &|sense| folds[sense] == held_out)?;
        Ok(Outcome {
            senses: [&gold.word, &gold.head].map(|lemma| lexicon.senses_of(lemma).len()),
            paper: misses(&paper::scores(&vectors.distances(&pairs)?)),
            best: misses(&best.into_iter().map(Some).collect::<Vec<_>>()),
            structure: morphology
                .structure(lexicon, &gold.word, &gold.head)
                .structure,
            share_right: gold.right.len() as f64 / pairs.len() as f64,
            first_is_right: is_right(0),
        })
    };
    let evaluate = |gold: &Gold| {
        let linked = gold.pairs.par_iter().filter(|pair| !pair.right.is_empty());
        let outcomes: Vec<_> = linked.map(outcome).collect::<Result<_>>()?;
        let mut offered = Vec::new();
        for pair in gold
            .pairs
            .iter()
            .filter(|_| outcomes.len() < gold.pairs.len())
        {
            let top = rankers[fold(&pair.word)].most_confident(lexicon, vectors, pair)?;
            offered.extend(
                top.map(|(confidence, link)| (f64::from(confidence), pair.right.contains(&link))),
            );
        }
        offered.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(LinkEvaluation {
            gold: gold.name.clone(),
            columns: ["NN", "VV", "overall"]
                .map(|structure| column(structure, &outcomes))
                .into(),
            most_confident: confident(&offered[..offered.len().min(MOST_CONFIDENT)]),
            all_offered: confident(&offered),
            outcomes,
        })
    };
    sets.iter().map(evaluate).collect()
}

fn confident(offered: &[(f64, bool)]) -> Option<Confident> {
    let n = offered.len();
    (n > 0).then(|| Confident {
        n,
        right: Accuracy::of(offered.iter().filter(|link| link.1).count() as f64, n),
        expected: offered.iter().map(|link| link.0).sum::<f64>() / n as f64,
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
    let method = |misses: fn(&Outcome) -> usize| {
        let [top1, top5, top10] =
            [1, 5, 10].map(|top| mean(&|outcome| (misses(outcome) < top).into()));
        MethodScore { top1, top5, top10 }
    };
    Column {
        structure,
        n: outcomes.len(),
        random: mean(&|outcome| outcome.share_right),
        first_sense: mean(&|outcome| outcome.first_is_right.into()),
        paper: method(|outcome| outcome.paper),
        best: method(|outcome| outcome.best),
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
