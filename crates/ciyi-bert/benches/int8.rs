//! Compares the crate's int8 product with rten-gemm's on BERT-base's shapes, on one thread.
//!
//! The crate's figure includes rotation, quantisation, rescaling and bias; rten-gemm's is the bare
//! integer product with prepacked weights. Run with `cargo bench -p ciyi-bert`.

// The modules are private to the library, so they are compiled in again, in part unused.
#![allow(dead_code, unused_imports)]

#[path = "../src/int8/mod.rs"]
mod int8;
#[path = "../src/ops.rs"]
mod ops;
#[path = "../src/testing.rs"]
mod testing;

use std::time::Instant;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;

const ROWS: usize = 252;

/// The best of many runs, which is the one that other processes disturbed least.
fn gops(operations: usize, mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64()
    };
    operations as f64 / 1e9 / (0..50).map(time).fold(f64::MAX, f64::min)
}

fn main() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread();
    pool.build_global().unwrap();
    let level = ciyi_base::simd::level();
    if !int8::has_kernel(level) {
        return println!("this instruction set has no int8 kernel");
    }
    let mut random = testing::Random::new(0);

    println!("inputs  outputs  ciyi GOP/s  rten-gemm GOP/s");
    for (inputs, outputs) in [(768, 2304), (768, 768), (768, 3072), (3072, 768)] {
        let operations = 2 * ROWS * inputs * outputs;
        let input = random.values(ROWS * inputs, 127.0);
        let weights = random.values(outputs * inputs, 127.0);

        let packed = int8::pack(level, &weights, inputs);
        let (mut storage, mut output) = (Vec::new(), Vec::new());
        let aligned = bytemuck::cast_slice_mut(ops::aligned(&mut storage, packed.len() / 4));
        aligned.copy_from_slice(&packed);
        let ours = int8::Weights {
            inputs,
            packed: aligned,
        };
        let (bias, mut scratch) = (vec![0.0; outputs], int8::Scratch::default());
        let output = ops::aligned(&mut output, ROWS * outputs);
        let ours = gops(operations, || {
            ours.apply(level, &input, &bias, None, output, &mut scratch)
        });

        let gemm = GemmExecutor::<u8, i8, i32>::new();
        let a: Vec<u8> = input.iter().map(|x| (x + 128.0) as u8).collect();
        let b: Vec<i8> = weights.iter().map(|&x| x as i8).collect();
        let a = GemmInputA::Unpacked(Matrix::from_data([ROWS, inputs], &a[..]));
        let b = gemm.prepack_b(Matrix::from_data([inputs, outputs], &b[..]));
        let mut output = vec![0; ROWS * outputs];
        let theirs = gops(operations, || {
            let b = GemmInputB::Packed(&b);
            gemm.gemm(&mut output, a, b, GemmOptions::default())
                .unwrap();
        });
        println!("{inputs:6}  {outputs:7}  {ours:10.0}  {theirs:15.0}");
    }
}
