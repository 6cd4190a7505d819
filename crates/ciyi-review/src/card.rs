//! A card on which a reviewer may pick another pair of the same two words.

use ciyi_wordnet::SensePair;

use crate::{Answer, Event, IdPair, Review, Status, Verdict};

impl Review {
    /// The ways to say yes to the pair that is picked on a card, the likeliest first. A card has
    /// no `queue` if its words are being linked by hand.
    pub fn acceptances(
        &self,
        card: SensePair,
        picked: SensePair,
        queue: Option<Status>,
    ) -> Vec<Answer> {
        let lexicon = self.lexicon();
        let plain = Answer::Verdict(Verdict::Accept);
        if lexicon.span_same_synsets(card, picked) {
            return vec![plain];
        }
        let instead = Answer::Instead(IdPair::of(lexicon, picked));
        let as_well = Answer::AsWell(IdPair::of(lexicon, picked));
        // Another sense of the head is a rival answer. Another sense of the word may be right too.
        let is_rival = lexicon.share_a_synset(card.source, picked.source)
            || matches!(queue, Some(Status::Doubted | Status::Disputed));
        match queue {
            None if lexicon.has_hypernym(card) => vec![plain, instead],
            None => vec![plain],
            Some(_) if is_rival => vec![instead, as_well],
            Some(_) => vec![plain, instead, as_well],
        }
    }

    /// The verdicts that count on a card, and then those of other batches on the picked pair.
    pub fn verdicts_on_card(&self, card: SensePair, picked: SensePair) -> Vec<&Event> {
        let mut verdicts = self.verdicts_on(card);
        for verdict in self.verdicts_on(picked) {
            if !verdicts.iter().any(|known| known.batch == verdict.batch) {
                verdicts.push(verdict);
            }
        }
        verdicts
    }
}
