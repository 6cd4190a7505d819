//! A word's sentences in a corpus, by sense.

use std::cmp::Reverse;

use ciyi_base::matrix::dot;
use ciyi_base::{Result, Stage};
use ciyi_bert::Passage;
use ciyi_corpus::{Corpus, Line};
use ciyi_wordnet::SenseIndex;
use serde::{Serialize, Serializer};

use crate::{Classifier, Tagger, Use, cluster};

/// Enough to give each sense's share within a tenth or so, in under a second.
const TAGGED_LINES: usize = 80;

/// The sentences of a sample that have one sense.
#[derive(Clone, Debug, Serialize)]
pub struct SenseUses {
    /// The sense's id. Sentences that are like each other and far from every sense have none.
    pub sense: Option<String>,
    /// Their share of the sample.
    pub share: f32,
    /// The sense's place on a map of them all.
    pub position: Option<[f32; 2]>,
    /// The sentences, the most typical first.
    pub lines: Vec<PlacedLine>,
}

/// A sentence on the map of a word's uses. In JSON it is an array of the two.
#[derive(Clone, Debug)]
pub struct PlacedLine {
    /// The sentence.
    pub line: Line,
    /// Its place.
    pub position: [f32; 2],
}

impl Serialize for PlacedLine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.line, self.position).serialize(serializer)
    }
}

/// A sense, and the lines of the sample that have it.
struct KnownSense {
    sense: SenseIndex,
    point: Vec<f32>,
    lines: Vec<usize>,
}

impl Tagger {
    /// A sample of a word's sentences by sense, commonest first, and then the possible new senses.
    /// `project` lays rows of a given length out on a plane.
    pub fn uses(
        &self,
        corpus: &Corpus,
        word: &str,
        project: impl Fn(&[f32], usize) -> Vec<[f32; 2]>,
        stage: &Stage,
    ) -> Result<Vec<SenseUses>> {
        let lexicon = self.lexicon();
        let classifier = self.classifier();
        lexicon.require(word)?;
        let lines = corpus.require(word)?.lines(0, TAGGED_LINES)?;
        let uses = self.encode_lines(&lines, stage)?;

        let mut known = Vec::new();
        for sense in lexicon.lookup_senses(word) {
            known.push(KnownSense {
                sense,
                point: classifier.point(sense)?,
                lines: Vec::new(),
            });
        }
        let new = new_senses(classifier, &known, &uses);
        let others = (0..uses.len()).filter(|line| !new.iter().any(|group| group.contains(line)));
        deal_lines(classifier, &mut known, &uses, others)?;
        known.retain(|known| !known.lines.is_empty());
        known.sort_by_key(|known| Reverse(known.lines.len()));

        let of_uses = uses.iter().flat_map(|one| &one.point);
        let of_senses = known.iter().flat_map(|known| &known.point);
        let points: Vec<_> = of_uses.chain(of_senses).copied().collect();
        let positions = project(&points, classifier.meta().hidden_size);
        let placed = |&line: &usize| PlacedLine {
            line: lines[line].clone(),
            position: positions[line],
        };
        let without_sense = |members: &Vec<usize>| SenseUses {
            sense: None,
            share: members.len() as f32 / lines.len() as f32,
            position: None,
            lines: members.iter().map(placed).collect(),
        };
        let known = known.iter().zip(&positions[lines.len()..]);
        let known = known.map(|(known, &position)| SenseUses {
            sense: Some(lexicon[known.sense].id.clone()),
            position: Some(position),
            ..without_sense(&known.lines)
        });
        Ok(known.chain(new.iter().map(without_sense)).collect())
    }

    fn encode_lines(&self, lines: &[Line], stage: &Stage) -> Result<Vec<Use>> {
        let mut sentences: Vec<_> = lines.iter().map(Line::marked).collect();
        for sentence in &mut sentences {
            sentence.text = self.lexicon().in_own_script(&sentence.text);
        }
        let passages = sentences.iter().map(|sentence| Passage {
            text: &sentence.text,
            spans: sentence.spans.clone(),
        });
        self.encode(&passages.collect::<Vec<_>>(), stage)
    }
}

/// The groups of lines that are like each other and far from every known sense.
fn new_senses(classifier: &Classifier, known: &[KnownSense], uses: &[Use]) -> Vec<Vec<usize>> {
    /// Fewer odd sentences than this are more likely a name or a slip than a sense.
    const MIN_LINES: usize = 3;
    let is_far = |&line: &usize| {
        let point = &uses[line].point;
        known
            .iter()
            .all(|known| dot(&known.point, point) < classifier.typical)
    };
    let far: Vec<_> = (0..uses.len()).filter(is_far).collect();
    let far_uses: Vec<_> = far.iter().map(|&line| &uses[line]).collect();
    cluster(classifier, &far_uses)
        .into_iter()
        .filter(|group| group.len() >= MIN_LINES)
        .map(|group| group.iter().map(|&at| far[at]).collect())
        .collect()
}

/// Gives each of these lines to its likeliest sense, and puts a sense's most typical first.
fn deal_lines(
    classifier: &Classifier,
    known: &mut [KnownSense],
    uses: &[Use],
    lines: impl Iterator<Item = usize>,
) -> Result<()> {
    let senses: Vec<_> = known.iter().map(|known| known.sense).collect();
    for line in lines {
        let best = classifier.choose(&senses, &uses[line])?[0].sense;
        if let Some(known) = known.iter_mut().find(|known| known.sense == best) {
            known.lines.push(line);
        }
    }
    for KnownSense { point, lines, .. } in known {
        let typicality = |line: usize| dot(point, &uses[line].point);
        lines.sort_by(|&a, &b| typicality(b).total_cmp(&typicality(a)));
    }
    Ok(())
}
