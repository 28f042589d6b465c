//! Counts how often a text on stdin cites each act: `cargo run --example count_citations < ruling.txt`.

use std::collections::BTreeMap;

fn main() -> std::io::Result<()> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut counts = BTreeMap::<String, usize>::new();
    for citation in aplikant::citations(&text) {
        *counts.entry(citation.act().unwrap_or("unknown").to_owned()).or_default() += 1;
    }
    for (act, count) in counts {
        println!("{count}\t{act}");
    }
    Ok(())
}
