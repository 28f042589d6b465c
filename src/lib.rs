//! A benchmark of what language models know of Polish law.
//!
//! The `aplikant` command turns the Ministry of Justice's entrance exams and ISAP's statutes into
//! Parquet tables, and scores models on them. The tables are the main interface. This library
//! offers the citation grammar behind them, with the built-in registry of acts:
//!
//! ```
//! let cited = aplikant::citations("art. 75¹ § 1 i 2 Kodeksu cywilnego");
//! assert_eq!(cited[0].act(), Some("DU/1964/93"));
//! assert_eq!(cited[1].unit(), "art. 75^1 § 2");
//! ```
#![deny(missing_docs)]
#![forbid(unsafe_code)]

// Each module imports only from those below it, as `tests/it/layers.rs` checks.
mod cli;

mod commands;

mod present;

mod export;

mod eval;

mod score;

mod task;

mod dataset;

mod read;

mod sites;

mod config;

mod store;

mod http;

mod tables;

mod law;

mod stats;

mod text;

mod workspace;

mod progress;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod properties;

use std::process::ExitCode;
use std::sync::LazyLock;

use law::registry::Registry;

/// Runs the `aplikant` command with this process's arguments.
///
/// Documents are parsed by starting the running program again, so call this from `main` and pass
/// no arguments of your own.
pub fn main() -> ExitCode {
    cli::main()
}

/// One provision that a text cites.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Citation {
    act: Option<String>,
    unit: String,
}

impl Citation {
    /// The ELI id of the base act, such as `DU/1964/93`, if the text names an act that has a known one.
    pub fn act(&self) -> Option<&str> {
        self.act.as_deref()
    }

    /// The unit as the tables spell it, such as `art. 385^1 § 2 pkt 3`.
    pub fn unit(&self) -> &str {
        &self.unit
    }
}

/// Every provision that `text` cites, in order. A list or a range gives one for each provision.
///
/// There is no limit, and a few bytes can name a range of 150, so bound the length of a text that you do not trust.
pub fn citations(text: &str) -> Vec<Citation> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(config::built_in_registry);
    let cited = law::citation::parse(text, &REGISTRY).into_iter();
    cited.map(|it| Citation { act: it.act.id().map(ToString::to_string), unit: it.unit.to_string() }).collect()
}
