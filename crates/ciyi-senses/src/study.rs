//! The grouping study (§3.3): do a sense's examples lie nearer each other than other senses' do?

use std::collections::BTreeSet;

use ciyi_base::matrix::{distance, mean};
use ciyi_base::{Error, Job, Result, Steps, message};
use ciyi_wordnet::Lexicon;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};
use statrs::statistics::Statistics;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{SelectedWord, SenseVectors, selected_words};

/// The mean and standard deviation of π over the lemmas.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
}

/// How well one lemma's senses separate. A smaller π is better.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LemmaGrouping {
    /// The lemma.
    pub lemma: String,
    /// How many senses it has.
    pub senses: usize,
    /// The variance between senses over that within them.
    pub zeta: f64,
    /// The right tail of the F distribution at ζ.
    pub pi: f64,
    /// π with the examples dealt to the senses at random.
    pub permuted: f64,
    /// π with Gaussian vectors in place of the examples'.
    pub random: f64,
}

/// Two senses of one lemma that their examples hardly tell apart.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConfusedPair {
    /// Their ids.
    pub senses: [String; 2],
    /// ζ of these two alone.
    pub zeta: f64,
}

/// An example that is nearer another sense than the rest of its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StrayExample {
    /// The example, with its marks.
    pub example: String,
    /// The id of its sense.
    pub sense: String,
    /// The id of the nearest sense.
    pub nearer: String,
    /// Its distance from that, as a share of the distance from its own sense's other examples.
    pub ratio: f32,
}

/// The study's results. Each list has the worst first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Study {
    /// With the examples' vectors.
    pub actual: Spread,
    /// With those permuted within each lemma.
    pub permuted: Spread,
    /// With Gaussian vectors.
    pub random: Spread,
    /// How many lemmas were studied: the selected words and characters with two senses or more.
    pub lemmas: usize,
    /// How many words §3.1 selects.
    pub selected_words: usize,
    /// The lemmas.
    pub worst_lemmas: Vec<LemmaGrouping>,
    /// Pairs of senses.
    pub worst_pairs: Vec<ConfusedPair>,
    /// Examples.
    pub stray_examples: Vec<StrayExample>,
}

/// One sense's examples: their mean, their number, and their squared distances from that mean.
struct Group {
    mean: Vec<f32>,
    size: usize,
    scatter: f64,
}

fn squared(a: &[f32], b: &[f32]) -> f64 {
    f64::from(distance(a, b)).powi(2)
}

fn groups(mut rows: &[Vec<f32>], sizes: &[usize]) -> Vec<Group> {
    let group = |&size: &usize| {
        let rows = rows.split_off(..size).unwrap_or_default();
        let mean = mean(rows, rows[0].len());
        Group {
            scatter: rows.iter().map(|row| squared(row, &mean)).sum(),
            mean,
            size,
        }
    };
    sizes.iter().map(group).collect()
}

struct Separation {
    zeta: f64,
    pi: f64,
}

/// Equations 3 to 7, about the centroid of the sense vectors.
fn separation(groups: &[&Group]) -> Separation {
    let centroid = mean(groups.iter().map(|group| &group.mean), groups[0].mean.len());
    let between: f64 = groups
        .iter()
        .map(|g| g.size as f64 * squared(&g.mean, &centroid))
        .sum();
    let within: f64 = groups.iter().map(|group| group.scatter).sum();
    let examples: usize = groups.iter().map(|group| group.size).sum();
    let freedom_between = (groups.len() - 1) as f64;
    let freedom_within = (examples - groups.len()) as f64;
    let zeta = (between / freedom_between) / (within / freedom_within).max(1e-12);
    let pi = FisherSnedecor::new(freedom_between, freedom_within).map_or(1.0, |f| f.sf(zeta));
    Separation { zeta, pi }
}

/// What the study finds in one lemma.
struct Findings {
    grouping: LemmaGrouping,
    pairs: Vec<ConfusedPair>,
    strays: Vec<StrayExample>,
}

fn study_lemma(
    lexicon: &Lexicon,
    vectors: &SenseVectors,
    lemma: &str,
    seed: u64,
) -> Result<Option<Findings>> {
    let senses: Vec<_> = lexicon
        .senses_of(lemma)
        .iter()
        .map(|&sense| &lexicon[sense])
        .collect();
    let mut rows = Vec::new();
    let mut owners = Vec::new();
    let mut sizes = vec![0; senses.len()];
    for (own, sense) in senses.iter().enumerate() {
        for example in &sense.examples {
            if let Some(row) = vectors.example(example)? {
                rows.push(row);
                owners.push((own, example));
                sizes[own] += 1;
            }
        }
    }
    // A reviewer has written examples since the vectors were built.
    if sizes.iter().any(|&size| size < 2) {
        return Ok(None);
    }
    let actual = groups(&rows, &sizes);
    let pairs = (0..senses.len()).flat_map(|i| (i + 1..senses.len()).map(move |j| [i, j]));
    let pairs = pairs.map(|pair| ConfusedPair {
        senses: pair.map(|i| senses[i].id.clone()),
        zeta: separation(&pair.map(|i| &actual[i])).zeta,
    });
    let strays = rows.iter().zip(owners).filter_map(|(row, (own, example))| {
        // An example pulls its own sense's mean towards itself, and this takes that out.
        let from_own =
            distance(row, &actual[own].mean) * sizes[own] as f32 / (sizes[own] - 1) as f32;
        let others = (0..senses.len()).filter(|&other| other != own);
        let from = |other: usize| distance(row, &actual[other].mean);
        let other = others.min_by(|&a, &b| from(a).total_cmp(&from(b)))?;
        let nearest = from(other);
        (nearest < from_own).then(|| StrayExample {
            example: example.sentence.to_string(),
            sense: senses[own].id.clone(),
            nearer: senses[other].id.clone(),
            ratio: nearest / from_own,
        })
    });
    // Senses that differ as little as their own examples do have a ζ of about 1.
    let pairs = pairs.filter(|pair| pair.zeta < 1.0).collect();
    let strays = strays.collect();

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(xxh3_64_with_seed(lemma.as_bytes(), seed));
    let pi = |rows: &[Vec<f32>]| separation(&groups(rows, &sizes).iter().collect::<Vec<_>>()).pi;
    let actual = separation(&actual.iter().collect::<Vec<_>>());
    rows.shuffle(&mut rng);
    let permuted = pi(&rows);
    rows.iter_mut()
        .flatten()
        .for_each(|x| *x = StandardNormal.sample(&mut rng));
    let grouping = LemmaGrouping {
        lemma: lemma.into(),
        senses: senses.len(),
        zeta: actual.zeta,
        pi: actual.pi,
        permuted,
        random: pi(&rows),
    };
    Ok(Some(Findings {
        grouping,
        pairs,
        strays,
    }))
}

/// Runs the study. The same seed gives the same result on any number of threads.
pub fn study(lexicon: &Lexicon, vectors: &SenseVectors, seed: u64, job: &Job) -> Result<Study> {
    let words = selected_words(lexicon);
    let lemmas = words
        .iter()
        .flat_map(SelectedWord::lemmas)
        .filter(|lemma| lexicon.senses_of(lemma).len() > 1);
    let lemmas: Vec<_> = lemmas.collect::<BTreeSet<_>>().into_iter().collect();
    if lemmas.len() < 2 {
        return Err(Error::Invalid(message!(
            "the study needs polysemous two-character words whose characters are lemmas too, with \
             two examples for each sense; import a larger wordnet",
            "这项研究需要多义的双字词，其中每个字都是词条，每个义项有两个例句；请导入更大的词网",
            "這項研究需要多義的雙字詞，其中每個字都是詞條，每個義項有兩個例句；請匯入更大的詞網"
        )));
    }
    let stage = job.stage("Studying lemmas", Steps::Items(lemmas.len() as u64));
    let findings = lemmas.par_iter().map(|lemma| {
        stage
            .advance(1)
            .and_then(|()| study_lemma(lexicon, vectors, lemma, seed))
    });
    let findings: Vec<_> = findings.collect::<Result<_>>()?;
    let mut worst_lemmas = Vec::new();
    let mut worst_pairs = Vec::new();
    let mut stray_examples = Vec::new();
    for found in findings.into_iter().flatten() {
        worst_lemmas.push(found.grouping);
        worst_pairs.extend(found.pairs);
        stray_examples.extend(found.strays);
    }
    worst_lemmas.sort_by(|a, b| b.pi.total_cmp(&a.pi));
    worst_pairs.sort_by(|a, b| a.zeta.total_cmp(&b.zeta));
    stray_examples.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
    let spread = |pi: fn(&LemmaGrouping) -> f64| Spread {
        mean: worst_lemmas.iter().map(pi).mean(),
        sd: worst_lemmas.iter().map(pi).std_dev(),
    };
    Ok(Study {
        actual: spread(|lemma| lemma.pi),
        permuted: spread(|lemma| lemma.permuted),
        random: spread(|lemma| lemma.random),
        lemmas: worst_lemmas.len(),
        selected_words: words.len(),
        worst_lemmas,
        worst_pairs,
        stray_examples,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeta_is_the_f_of_a_balanced_anova() {
        let rows = [1.0, 3.0, 5.0, 7.0].map(|x| vec![x]);
        let Separation { zeta, pi } =
            separation(&groups(&rows, &[2, 2]).iter().collect::<Vec<_>>());
        assert!(
            (zeta - 8.0).abs() < 1e-6 && (pi - 0.105_573).abs() < 1e-5,
            "{zeta} {pi}"
        );
    }
}
