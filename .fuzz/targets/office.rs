#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| aplikant::fuzzing::office(text));
