//! A word in the corpus's own sentences, and those sentences by sense.

use ciyi_base::matrix::dot;
use ciyi_base::{Error, Result, Stage};
use ciyi_corpus::{Collocate, Corpus, Line, Occurrences};
use ciyi_senses::{Use, cluster};
use serde::Serialize;

use crate::Linker;

const COLLOCATES: usize = 20;
/// Enough to give each sense's share within a tenth or so, in under a second.
const TAGGED_LINES: usize = 80;

/// One page of a word's occurrences.
#[derive(Clone, Debug, Serialize)]
pub struct Concordance {
    /// The word, as the corpus has it.
    pub word: String,
    /// How often it occurs.
    pub count: u64,
    /// The page's lines.
    pub lines: Vec<Line>,
    /// Its strongest collocates.
    pub collocates: Vec<Collocate>,
}

pub(crate) fn occurrences<'a>(corpus: &'a Corpus, word: &str) -> Result<Occurrences<'a>> {
    let advice = || {
        format!(
            "the corpus does not have the word \"{word}\"; see how it is cut with `ciyi segment`, and try a part of it"
        )
    };
    corpus.find(word)?.ok_or_else(|| Error::Missing(advice()))
}

/// A page of `n` lines of a word, and its collocates. Pages count from 1, a varied sample first.
pub fn concordance(corpus: &Corpus, word: &str, page: usize, n: usize) -> Result<Concordance> {
    let skip = page.saturating_sub(1).saturating_mul(n);
    let found = occurrences(corpus, word)?;
    Ok(Concordance {
        word: found.word().into(),
        count: found.count(),
        lines: found.lines(skip, n)?,
        collocates: found.collocates(COLLOCATES)?,
    })
}

/// The sentences of a sample that have one sense.
#[derive(Clone, Debug, Serialize)]
pub struct SenseUses {
    /// The sense's id. Sentences that are like each other and far from every sense have none.
    pub sense: Option<String>,
    /// Their share of the sample.
    pub share: f32,
    /// The sense's place on a map of them all.
    pub position: Option<[f32; 2]>,
    /// The sentences, the most typical first, and their places.
    pub lines: Vec<(Line, [f32; 2])>,
}

impl Linker {
    /// A sample of a word's sentences by sense, commonest first, and then the possible new senses.
    pub fn uses(&self, corpus: &Corpus, word: &str) -> Result<Vec<SenseUses>> {
        /// Fewer odd sentences than this are more likely a name or a slip than a sense.
        const NEW_SENSE: usize = 3;
        let (lexicon, placer) = (self.lexicon(), self.placer()?);
        lexicon.require(word)?;
        let (senses, tagger) = (self.tagger()?.candidates(word, false), placer.tagger);
        let lines = occurrences(corpus, word)?.lines(0, TAGGED_LINES)?;
        let sentences: Vec<_> = lines.iter().map(|line| (line.marked(), 1)).collect();
        let uses: Vec<Use> = placer
            .encode(&sentences, &Stage::default())?
            .into_iter()
            .map(|[whole, _]| whole)
            .collect();
        let points = senses
            .iter()
            .map(|&sense| tagger.point(sense))
            .collect::<Result<Vec<_>>>()?;

        let is_far = |&line: &usize| {
            points
                .iter()
                .all(|point| dot(point, &uses[line].point) < tagger.typical)
        };
        let far: Vec<_> = (0..uses.len()).filter(is_far).collect();
        let new = cluster(
            tagger,
            &far.iter().map(|&line| &uses[line]).collect::<Vec<_>>(),
        )
        .into_iter();
        let new: Vec<Vec<_>> = new
            .filter(|group| group.len() >= NEW_SENSE)
            .map(|group| group.iter().map(|&at| far[at]).collect())
            .collect();
        let mut groups: Vec<_> = (0..senses.len()).map(|at| (Some(at), Vec::new())).collect();
        for line in (0..uses.len()).filter(|line| !new.iter().any(|group| group.contains(line))) {
            let best = tagger.choose(&senses, &uses[line])?[0].0;
            groups[senses.iter().take_while(|&&sense| sense != best).count()]
                .1
                .push(line);
        }
        for ((_, members), point) in groups.iter_mut().zip(&points) {
            members.sort_by(|&a, &b| {
                dot(point, &uses[b].point).total_cmp(&dot(point, &uses[a].point))
            });
        }
        groups.retain(|(_, members)| !members.is_empty());
        groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));

        let centres = groups
            .iter()
            .filter_map(|(sense, _)| Some(&points[(*sense)?]));
        let rows: Vec<f32> = uses
            .iter()
            .map(|of| &of.point)
            .chain(centres)
            .flatten()
            .copied()
            .collect();
        let places = ciyi_vectors::project(&rows, tagger.meta().hidden_size);
        groups.extend(new.into_iter().map(|members| (None, members)));
        let group = |(number, (sense, members)): (usize, (Option<usize>, Vec<usize>))| SenseUses {
            sense: sense.map(|at| lexicon.senses()[senses[at]].id.clone()),
            share: members.len() as f32 / lines.len() as f32,
            position: places.get(lines.len() + number).copied(),
            lines: members
                .into_iter()
                .map(|line| (lines[line].clone(), places[line]))
                .collect(),
        };
        Ok(groups.into_iter().enumerate().map(group).collect())
    }
}
