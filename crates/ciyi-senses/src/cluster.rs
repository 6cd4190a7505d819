//! Grouping a word's uses without knowing its senses.

use ciyi_base::matrix::dot;

use crate::{Classifier, Use};

/// Groups uses that are likely one sense, by average linkage. The largest group comes first, and
/// in each the most central use.
pub fn cluster(classifier: &Classifier, uses: &[&Use]) -> Vec<Vec<usize>> {
    let pairs = (0..uses.len()).flat_map(|i| (i + 1..uses.len()).map(move |j| (i, j)));
    let mut distances: Vec<_> = pairs
        .map(|(i, j)| 1.0 - dot(&uses[i].point, &uses[j].point))
        .collect();
    let tree = kodama::linkage(&mut distances, uses.len(), kodama::Method::Average);
    let mut groups: Vec<_> = (0..uses.len()).map(|i| vec![i]).collect();
    for step in tree
        .steps()
        .iter()
        .take_while(|step| step.dissimilarity < 1.0 - classifier.boundary)
    {
        let merged = [step.cluster1, step.cluster2]
            .map(|group| std::mem::take(&mut groups[group]))
            .concat();
        groups.push(merged);
    }
    groups.retain(|group| !group.is_empty());
    for group in &mut groups {
        let centre = classifier.mean(group.iter().map(|&i| uses[i])).point;
        group.sort_by(|&a, &b| {
            dot(&uses[b].point, &centre).total_cmp(&dot(&uses[a].point, &centre))
        });
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
