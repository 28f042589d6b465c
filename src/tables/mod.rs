//! Row types, and their Parquet files in `processed/`.

pub mod citation_files;
pub mod dataset;
pub mod declare;
#[cfg(test)]
mod dictionary;
mod file_section;
pub mod frameworks;
pub mod history;
pub mod items;
pub mod law_bundle;
pub mod marks;
pub mod own_questions;
pub mod parquet;
pub mod problems;
mod provision_columns;
pub mod publish;
mod release_id;
pub mod results;
pub mod ruling_file;
pub mod rulings;
pub mod schema;
pub mod scores;
pub mod statute_files;
pub mod table_file;
mod views;

/// The version of the tables' columns, written into each file's metadata.
const FORMAT: u32 = 1;
