//! CwnGraph's images.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ciyi_fuzz::round_trip(&ciyi_fuzz::file(
    "in.pyobj", bytes
)));
