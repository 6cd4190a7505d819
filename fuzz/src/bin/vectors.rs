//! Files of vectors, and benchmarks.
#![no_main]

use ciyi_vectors::{Benchmark, Vectors};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = ciyi_fuzz::file("in", bytes);
    let _ = Benchmark::read(&path, Default::default());
    if let Ok(vectors) = Vectors::read(&path, Default::default(), &Default::default()) {
        assert_eq!(vectors.rows.len(), vectors.words.len() * vectors.dim);
        assert!(vectors.rows.iter().all(|x| x.is_finite()));
    }
});
