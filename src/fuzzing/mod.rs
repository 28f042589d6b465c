//! Ways into the parsers, for the targets in `.fuzz/`. Each panics only if a parser is at fault.

mod amending;
mod documents;
mod files;
mod legal_prose;
mod records;

pub use self::amending::amendments;
pub use self::documents::{office, pdf, rulings, statutes};
pub use self::legal_prose::citations;
pub use self::records::replies;

/// The seeds, and every input that the fuzzer once found a fault with.
#[test]
fn kept_inputs_pass() {
    let targets = [
        ("citations", citations as fn(&str)),
        ("replies", replies),
        ("office", office),
        ("pdf", pdf),
        ("rulings", rulings),
        ("statutes", statutes),
        ("amendments", amendments),
    ];
    for (name, target) in targets {
        let inputs = std::fs::read_dir(format!("{}/.fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_ne!(inputs.map(|input| target(&std::fs::read_to_string(input.unwrap().path()).unwrap())).count(), 0);
    }
}
