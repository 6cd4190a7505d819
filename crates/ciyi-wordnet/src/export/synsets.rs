//! Synsets for a lexicon that has only synonym links.

use std::collections::BTreeSet;

use super::Outgoing;
use crate::{Change, Relation, Sense};

/// Groups senses so that every two in a group are linked directly as synonyms, are of one class,
/// and have different lemmas. A chain of links therefore merges nothing.
pub(super) fn build(senses: &[Sense], links: &[Outgoing]) -> Vec<Vec<usize>> {
    let mut synonyms = vec![BTreeSet::new(); senses.len()];
    for link in links {
        let (source, target) = (&senses[link.source], &senses[link.target]);
        if link.relation == Relation::Synonym
            && link.edit.is_none_or(|edit| edit.change == Change::Accepted)
            && source.class() == target.class()
            && source.lemma != target.lemma
        {
            synonyms[link.source].insert(link.target);
            synonyms[link.target].insert(link.source);
        }
    }
    let (mut synsets, mut is_placed) = (Vec::new(), vec![false; senses.len()]);
    for first in 0..senses.len() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }
        let mut members = vec![first];
        for &other in &synonyms[first] {
            if !is_placed[other] && members.iter().all(|m| synonyms[other].contains(m)) {
                is_placed[other] = true;
                members.push(other);
            }
        }
        synsets.push(members);
    }
    synsets
}
