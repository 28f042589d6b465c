//! `pass_rates.toml`: how many people passed each exam.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::Source;
use super::values::{Amount, one_or_more};
use crate::text::keywords::keywords;
use crate::workspace::Workspace;

keywords! {
    /// The first two sit the same paper.
    pub enum Training {
        Advocates = "adwokacka",
        Advisers = "radcowska",
        Notaries = "notarialna",
        Bailiffs = "komornicza",
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PassRates {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default, rename = "year")]
    pub years: Vec<Year>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Year {
    pub year: i32,
    /// In percent.
    pub passed: BTreeMap<Training, Amount>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub about: Vec<Training>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub sources: Vec<String>,
}

impl PassRates {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "pass_rates.toml")?.parse()
    }
}
