//! Linking the senses of a miniature lexicon, with a tiny encoder.

mod evaluation;
#[path = "../../../ciyi-senses/tests/senses/fixture.rs"]
mod fixture;
mod links;
mod reviews;

use ciyi_relations::Profiles;
use ciyi_wordnet::{Lexicon, SensePair};

use crate::fixture::{Fixture, sense};

impl Fixture {
    fn profiles(&self, lexicon: &Lexicon) -> Profiles {
        let (_, vectors) = self.build(lexicon);
        Profiles::new(lexicon, vectors)
    }
}

fn pair(lexicon: &Lexicon, source: &str, target: &str) -> SensePair {
    SensePair::new(sense(lexicon, source), sense(lexicon, target))
}
