//! The concordance's index: a Bloom filter of each chunk's words, at half a byte for each token.
//!
//! A word sets four bits of one 64-bit cell. About one chunk in forty is then read in vain.

/// How many cells the filter of a chunk of so many tokens has.
pub(crate) fn cells(tokens: u64) -> usize {
    tokens.div_ceil(16).max(1) as usize
}

/// A word's cell and its bits, from its hash.
#[inline]
pub(crate) fn probe(hash: u64, cells: usize) -> (usize, u64) {
    let bits = [0, 6, 12, 18]
        .iter()
        .fold(0, |bits, shift| bits | 1 << (hash >> shift & 63));
    ((((hash >> 32) * cells as u64) >> 32) as usize, bits)
}
