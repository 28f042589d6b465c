//! Lists the faulty citations of a text on stdin, under the law of a day:
//! `cargo run --example verify_text -- WORKSPACE 2025-06-30 < pozew.txt`.

use std::error::Error;

use aplikant::{Law, NaiveDate};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, day] = arguments.as_slice() else {
        return Err("give a workspace or a release, and a day such as 2025-06-30".into());
    };
    let day: NaiveDate = day.parse()?;
    let law = Law::open(folder)?;
    let text = std::io::read_to_string(std::io::stdin())?;
    for finding in law.verify(&text, day)?.findings {
        if finding.verdict.is_fault() {
            println!("{}\t{}\t{}", finding.start, finding.verdict, finding.citation);
        }
    }
    Ok(())
}
