//! Sums and comparisons of words, with the meanings that gensim's `KeyedVectors` gives them.

use ciyi_base::matrix::dot;
use ciyi_base::{Error, Result};

use crate::{Model, Neighbour};

/// Something to add or subtract.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A word's vector, at length 1.
    Word(String),
    /// A vector, at its own length.
    Vector(Vec<f32>),
}

fn add(sum: &mut [f32], weight: f32, vector: &[f32]) {
    for (sum, x) in sum.iter_mut().zip(vector) {
        *sum += weight * x;
    }
}

impl Model {
    /// The `n` words nearest to a sum and difference, other than its own words.
    pub fn most_similar(
        &self,
        positive: &[Operand],
        negative: &[Operand],
        n: usize,
    ) -> Result<Vec<Neighbour>> {
        if positive.is_empty() && negative.is_empty() {
            return Err(Error::invalid("give a positive or a negative word"));
        }
        let dim = self.info().dim;
        let mut sum = vec![0.0; dim];
        let mut hidden = Vec::new();
        for (operands, sign) in [(positive, 1.0), (negative, -1.0)] {
            for operand in operands {
                match operand {
                    Operand::Word(word) => {
                        add(&mut sum, sign, &self.direction(word)?);
                        hidden.extend(self.find(word));
                    }
                    Operand::Vector(vector) if vector.len() == dim => add(&mut sum, sign, vector),
                    Operand::Vector(_) => {
                        return Err(Error::invalid(format!("give vectors of {dim} numbers")));
                    }
                }
            }
        }
        self.nearest(&sum, n, &hidden)
    }

    /// The cosine of two words.
    pub fn similarity(&self, first: &str, second: &str) -> Result<f32> {
        Ok(dot(&self.direction(first)?, &self.direction(second)?))
    }

    /// The word farthest from the mean of them all. Those that the model lacks are passed over.
    pub fn doesnt_match<'a>(&self, words: &'a [String]) -> Result<&'a str> {
        let known = words.iter().filter_map(|word| {
            let direction = self.directions([self.find(word)?]);
            Some((word.as_str(), direction))
        });
        let known: Vec<_> = known.collect();
        let mut sum = vec![0.0; self.info().dim];
        for (_, direction) in &known {
            add(&mut sum, 1.0, direction);
        }
        let farthest = known
            .iter()
            .min_by(|(_, a), (_, b)| dot(a, &sum).total_cmp(&dot(b, &sum)));
        let none = || Error::invalid("the model has none of these words");
        farthest.map(|&(word, _)| word).ok_or_else(none)
    }
}
