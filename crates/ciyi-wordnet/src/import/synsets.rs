//! Synsets for a lexicon that has only synonym links.

use std::collections::BTreeSet;

use crate::{Link, Relation, Sense, SenseIndex};

/// Groups the senses that are in no `declared` synset, so that every two in a group are linked
/// directly as synonyms, are of one class, and have different lemmas. A chain of links therefore
/// merges nothing. A sense that stays alone is not listed.
pub(crate) fn cliques(
    senses: &[Sense],
    links: &[Link],
    declared: &[Vec<SenseIndex>],
) -> Vec<Vec<SenseIndex>> {
    let mut synonyms = vec![BTreeSet::new(); senses.len()];
    for link in links {
        let source = &senses[link.source.position()];
        let target = &senses[link.target.position()];
        if link.relation == Relation::Synonym
            && source.class() == target.class()
            && source.lemma != target.lemma
        {
            synonyms[link.source.position()].insert(link.target);
            synonyms[link.target.position()].insert(link.source);
        }
    }
    let mut is_placed = vec![false; senses.len()];
    for member in declared.iter().flatten() {
        is_placed[member.position()] = true;
    }
    let mut synsets = Vec::new();
    for first in 0..senses.len() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }
        let mut members = vec![SenseIndex::new(first)];
        for &other in &synonyms[first] {
            let is_linked = |member| synonyms[other.position()].contains(member);
            if !is_placed[other.position()] && members.iter().all(is_linked) {
                is_placed[other.position()] = true;
                members.push(other);
            }
        }
        if members.len() > 1 {
            synsets.push(members);
        }
    }
    synsets
}
