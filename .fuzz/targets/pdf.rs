#![no_main]

use std::panic;

/// libFuzzer aborts on any panic, even on those of the PDF libraries, which the reader expects and catches.
/// One that is not caught still ends the run.
fn let_pdf_libraries_unwind() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let file = info.location().map_or("", |location| location.file());
        if !file.contains("/pdf-extract-") && !file.contains("/lopdf-") {
            abort(info);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: let_pdf_libraries_unwind(), |text: &str| aplikant::fuzzing::pdf(text));
