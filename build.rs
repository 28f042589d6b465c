//! Hashes the sources, so that cached documents and built tables go stale when the code that made them changes.

use std::path::Path;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// Everything that decides what a single document parses to.
const PARSER: &[&str] = &["Cargo.lock", "src/law", "src/read", "src/sites", "src/tables/problems.rs", "src/text"];

fn main() -> std::io::Result<()> {
    for (name, roots) in [("PARSER_HASH", PARSER), ("SOURCE_HASH", &["Cargo.lock", "src"])] {
        let mut hasher = Sha256::new();
        for root in roots {
            for entry in WalkDir::new(Path::new(root)).sort_by_file_name() {
                let entry = entry?;
                if entry.file_type().is_file() {
                    hasher.update(std::fs::read(entry.path())?);
                }
            }
        }
        let hash: String = hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        println!("cargo::rustc-env={name}={hash}");
    }
    for path in ["Cargo.lock", "src", "pipelines"] {
        println!("cargo::rerun-if-changed={path}");
    }
    Ok(())
}
