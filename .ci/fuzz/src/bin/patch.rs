#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| lockcast_fuzz::patch::run(input));
