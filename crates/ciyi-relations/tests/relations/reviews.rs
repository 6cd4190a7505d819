//! What reviews do to suggestions and their confidence.

use std::collections::HashMap;

use ciyi_relations::{Morphology, Profiles, Ranker, Reviewed, Suggestion, Suggestions, best};
use ciyi_wordnet::{Lexicon, Link, Relation, SensePair};

use crate::fixture::Fixture;
use crate::pair;

/// Two senses of 琴, and words that end in it.
struct Compounds {
    base: Lexicon,
    profiles: Profiles,
    _fixture: Fixture,
}

impl Compounds {
    /// The id of a word's sense is as in `w3-0`.
    fn new(words: usize, senses_each: usize) -> Self {
        let mut table = String::from(
            "id,lemma,pos,definition,examples\nqin1,琴,Na,樂器,買<琴>\nqin2,琴,Na,技藝,學<琴>\n",
        );
        for (number, modifier) in ('一'..).take(words).enumerate() {
            for sense in 0..senses_each {
                table += &format!("w{number}-{sense},{modifier}琴,Na,鍵盤樂器,買<{modifier}琴>\n");
            }
        }
        let fixture = Fixture::new();
        let base = fixture.lexicon(&table);
        let profiles = fixture.profiles(&base);
        Self {
            base,
            profiles,
            _fixture: fixture,
        }
    }

    fn pair(&self, link: &Suggestion) -> SensePair {
        pair(&self.base, &link.hyponym, &link.hypernym)
    }

    fn suggest(&self, reviewed: &Reviewed) -> Suggestions {
        let Self { base, profiles, .. } = self;
        best::suggest(
            base,
            profiles,
            &Ranker::built_in(),
            &Morphology::default(),
            reviewed,
        )
        .unwrap()
    }

    fn unreviewed(&self) -> Vec<Suggestion> {
        self.suggest(&Reviewed::nothing(&self.base)).open
    }

    /// The suggestions after these are all accepted, or all rejected.
    fn after(&self, judged: &[Suggestion], are_right: bool) -> Suggestions {
        let pairs: Vec<_> = judged.iter().map(|link| self.pair(link)).collect();
        let mut lexicon = self.base.clone();
        if are_right {
            for &pair in &pairs {
                lexicon.add_link(Link::new(Relation::Hypernym, pair));
            }
        }
        self.suggest(&Reviewed {
            lexicon: &lexicon,
            is_open: &|pair| !pairs.contains(&pair),
            outcome: &|pair| pairs.contains(&pair).then_some(are_right),
        })
    }

    /// The furthest that a confidence has moved since before any review.
    fn greatest_move(&self, after: &Suggestions) -> f32 {
        let now: HashMap<_, _> = [&after.open, &after.closed]
            .into_iter()
            .flatten()
            .map(|link| (self.pair(link), link.confidence.unwrap()))
            .collect();
        let moved = |link: &Suggestion| (now[&self.pair(link)] - link.confidence.unwrap()).abs();
        self.unreviewed().iter().map(moved).fold(0.0, f32::max)
    }
}

#[test]
fn twenty_five_verdicts_move_no_confidence_by_more_than_a_twentieth() {
    let compounds = Compounds::new(40, 1);
    let top = &compounds.unreviewed()[..25];
    for are_right in [true, false] {
        let moved = compounds.greatest_move(&compounds.after(top, are_right));
        assert!(moved > 0.0 && moved <= 0.05, "{moved}");
    }
}

#[test]
fn a_verdict_that_settles_every_sense_of_a_word_counts_once() {
    let compounds = Compounds::new(25, 6);
    let all = compounds.unreviewed();
    assert_eq!(all.len(), 150);
    for are_right in [true, false] {
        let moved = compounds.greatest_move(&compounds.after(&all, are_right));
        assert!(moved <= 0.05, "{moved}");
    }
}

#[test]
fn hundreds_of_verdicts_move_confidence_towards_them() {
    let compounds = Compounds::new(501, 1);
    let before = compounds.unreviewed();
    let (unjudged, judged) = before.split_last().unwrap();
    let confidence_after = |are_right| {
        let open = compounds.after(judged, are_right).open;
        let link = open.iter().find(|link| link.hyponym == unjudged.hyponym);
        link.unwrap().confidence.unwrap()
    };
    let raw = unjudged.confidence.unwrap();
    let lowered = confidence_after(false);
    let raised = confidence_after(true);
    assert!(lowered < raw && raw < raised);
    assert!(raised - lowered > 0.3, "{lowered} {raw} {raised}");
}

#[test]
fn a_rejected_pair_gives_way_to_the_next_and_an_accepted_one_to_none() {
    let compounds = Compounds::new(1, 1);
    let first = compounds.unreviewed();
    let pairs =
        |links: &[Suggestion]| -> Vec<_> { links.iter().map(|l| compounds.pair(l)).collect() };
    let offered = [pair(&compounds.base, "w0-0", "qin1")];
    assert_eq!(pairs(&first), offered);

    let rejected = compounds.after(&first, false);
    assert_eq!(
        pairs(&rejected.open),
        [pair(&compounds.base, "w0-0", "qin2")]
    );
    assert_eq!(pairs(&rejected.closed), offered);

    let accepted = compounds.after(&first, true);
    assert_eq!(accepted.open, []);
    assert_eq!(pairs(&accepted.closed), offered);
}

#[test]
fn nothing_is_open_that_reviewers_links_and_joins_rule_out() {
    let compounds = Compounds::new(4, 1);
    let pair = |source, target| pair(&compounds.base, source, target);
    let mut lexicon = compounds.base.clone();
    lexicon.join(pair("w0-0", "qin2"));
    lexicon.add_link(Link::new(Relation::Hypernym, pair("qin1", "w1-0")));
    lexicon.add_link(Link::new(Relation::Hypernym, pair("w2-0", "w0-0")));
    let suggestions = compounds.suggest(&Reviewed::nothing(&lexicon));
    let open: Vec<_> = suggestions.open.iter().map(|link| &link.hyponym).collect();
    assert_eq!(open, ["w3-0"]);
    assert_eq!(suggestions.closed.len(), 3);
    assert_eq!(compounds.greatest_move(&suggestions), 0.0);
}
