//! Fitting the ranker on a lexicon's links, and the weights that it starts from on labelled words.

use ciyi_base::Result;
use ciyi_senses::softmax;
use ciyi_wordnet::Lexicon;

use super::confidence::ConfidenceFeatures;
use super::features::{NOTHING_HIDDEN, PairFeatures};
use super::ranker::{PRIOR, Ranker, choices};
use crate::weights::built_in;
use crate::{BuiltIn, Gold, Placer, Profiles, Weights};

impl Ranker {
    /// The weights that ship, which were fitted on model-labelled compounds.
    pub fn built_in() -> Self {
        let ranker = built_in(|all| &all.ranker, &PairFeatures::NAMES);
        Self {
            compound: ranker.clone(),
            general: ranker,
            confidence: built_in(|all| &all.confidence, &ConfidenceFeatures::NAMES),
        }
    }

    /// Learns from the lexicon's links, starting from the built-in weights.
    pub fn fit(lexicon: &Lexicon, profiles: &Profiles) -> Result<Self> {
        Self::built_in().learn_wordnet(lexicon, profiles)
    }

    fn learn_wordnet(&self, lexicon: &Lexicon, profiles: &Profiles) -> Result<Self> {
        let links = Gold::of_wordnet(lexicon);
        let pairs: Vec<_> = links.iter().flat_map(|gold| &gold.pairs).collect();
        self.learn(lexicon, profiles, &pairs, NOTHING_HIDDEN)
    }
}

impl BuiltIn {
    /// Fits the weights that ship. It does not read the old ones, whose features may differ.
    pub fn fit(placer: &Placer, labels: &Gold) -> Result<Self> {
        let Placer {
            lexicon, profiles, ..
        } = *placer;
        let labelled: Vec<_> = labels.pairs.iter().collect();
        let choices = choices(lexicon, profiles, &labelled, NOTHING_HIDDEN)?;
        let ranker = softmax::fit(&choices, &[0.0; PairFeatures::NAMES.len()], PRIOR);
        let start = Ranker {
            compound: ranker.clone(),
            general: ranker.clone(),
            confidence: vec![0.0; ConfidenceFeatures::NAMES.len()],
        };
        // The confidence model will see the scores of a ranker that a build has fitted.
        let as_used = start.learn_wordnet(lexicon, profiles)?;
        let [head_links, _] = Gold::of_wordnet(lexicon);
        let confidence = as_used.fit_confidence(lexicon, profiles, labels, &head_links)?;
        Ok(Self {
            ranker: Weights::new(&PairFeatures::NAMES, &ranker).rounded(),
            confidence: Weights::new(&ConfidenceFeatures::NAMES, &confidence).rounded(),
            placement: placer.fit_weights(labels)?.rounded(),
        })
    }
}
