//! A map of the surroundings of a query, with its words in clusters.

use ciyi_base::{Error, Result, message};
use serde::Serialize;

use crate::isomap::{distances, isomap};
use crate::{Model, Near};

/// More labels than this cannot be read, and the work grows with the cube.
pub const MAX_MAP_WORDS: usize = 300;

/// Few enough that the graph follows the neighbourhood's shape, and enough that it seldom breaks.
const GRAPH_NEIGHBOURS: usize = 6;

/// As many as colours and shapes can keep apart.
const MAX_CLUSTERS: usize = 6;

/// What a point is to the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The query, when it is one word.
    Query,
    /// A term that is added.
    Added,
    /// A term that is subtracted.
    Subtracted,
    /// The sum and difference of the terms, which is no word.
    Result,
    /// A word near the query.
    Neighbour,
}

/// A point of a map.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Point {
    /// The word's number in the model.
    #[serde(skip)]
    pub id: Option<u32>,
    /// The word.
    pub word: Option<String>,
    /// What it is to the query.
    pub role: Role,
    /// A neighbour's cluster. They are numbered from 0 in the order of their nearest words.
    pub cluster: Option<usize>,
    /// Its coordinates.
    pub position: Vec<f32>,
}

/// An ISOMAP projection of unit vectors.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Map {
    /// How many coordinates each point has.
    pub dimensions: usize,
    /// How many nearest points each is joined to in the graph.
    pub graph_neighbours: usize,
    /// The query's points, and then the neighbours in order.
    pub points: Vec<Point>,
}

impl Map {
    /// The cluster of the word with this number, if the word is on the map and in one.
    pub fn cluster_of(&self, id: u32) -> Option<usize> {
        let point = self.points.iter().find(|point| point.id == Some(id))?;
        point.cluster
    }
}

impl Model {
    /// Projects an answer's terms and neighbours into 2, 3 or 4 dimensions.
    pub fn map(&self, near: &Near, dimensions: usize) -> Result<Map> {
        if !(2..=4).contains(&dimensions) || near.neighbours.len() > MAX_MAP_WORDS {
            return Err(Error::Invalid(message!(
                "a map has 2, 3 or 4 dimensions and up to {MAX_MAP_WORDS} words; ask for fewer",
                "语义地图可以有 2、3 或 4 维，最多 {MAX_MAP_WORDS} 个词",
                "語意地圖可以有 2、3 或 4 維，最多 {MAX_MAP_WORDS} 個詞"
            )));
        }
        let role = |negative| {
            if negative {
                Role::Subtracted
            } else {
                Role::Added
            }
        };
        let mut words: Vec<_> = near
            .terms
            .iter()
            .map(|term| (term.id, role(term.negative)))
            .collect();
        let mut rows: Vec<f32> = near
            .terms
            .iter()
            .flat_map(|term| term.direction.clone())
            .collect();
        if let [(_, role @ Role::Added)] = &mut words[..] {
            *role = Role::Query;
        } else {
            words.push((None, Role::Result));
            rows.extend(&near.vector);
        }
        let first = words.len();
        let neighbours = near
            .neighbours
            .iter()
            .map(|n| n.id)
            .filter(|&id| Some(id) != near.terms[0].id);
        words.extend(neighbours.clone().map(|id| (Some(id), Role::Neighbour)));
        rows.extend(self.directions(neighbours));

        let (n, distances) = (words.len(), distances(&rows, self.info().dim));
        let graph_neighbours = GRAPH_NEIGHBOURS.min(n - 1);
        let clusters = clusters(&distances, n, first);
        let positions = isomap(&distances, n, graph_neighbours, dimensions)
            .into_iter()
            .enumerate();
        let points = words
            .into_iter()
            .zip(positions)
            .map(|((id, role), (i, position))| Point {
                id,
                word: id
                    .map(|id| self.word(id).into())
                    .or_else(|| Some(near.terms.get(i)?.word.clone())),
                role,
                cluster: i.checked_sub(first).map(|i| clusters[i]),
                position,
            });
        Ok(Map {
            dimensions,
            graph_neighbours,
            points: points.collect(),
        })
    }
}

/// Any vectors on a plane, by classical scaling alone: paths through neighbours would fold a
/// small, far group into one point.
pub fn project(rows: &[f32], dim: usize) -> Vec<[f32; 2]> {
    let n = rows.len() / dim;
    let points = (n > 0).then(|| isomap(&distances(rows, dim), n, n, 2));
    points
        .into_iter()
        .flatten()
        .map(|point| [point[0], point[1]])
        .collect()
}

/// Ward's clustering of the points from `first` on, cut at about √(n/2) clusters.
fn clusters(distances: &[f64], n: usize, first: usize) -> Vec<usize> {
    let len = n - first;
    let wanted = ((len as f64 / 2.0).sqrt().round() as usize).clamp(1, MAX_CLUSTERS);
    let pairs = (first..n).flat_map(|i| (i + 1..n).map(move |j| distances[i * n + j]));
    let tree = kodama::linkage(&mut pairs.collect::<Vec<_>>(), len, kodama::Method::Ward);
    let mut labels: Vec<_> = (0..len).collect();
    for (merged, step) in (len..).zip(&tree.steps()[..len.saturating_sub(wanted)]) {
        let members = labels
            .iter_mut()
            .filter(|label| [step.cluster1, step.cluster2].contains(label));
        members.for_each(|label| *label = merged);
    }
    let mut seen = Vec::new();
    let number = |label| {
        seen.iter()
            .position(|&other| other == label)
            .unwrap_or_else(|| {
                seen.push(label);
                seen.len() - 1
            })
    };
    labels.into_iter().map(number).collect()
}
