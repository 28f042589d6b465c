//! `pass_rates.toml`: how many people passed each exam.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::ConfigFile;
use super::values::{Amount, one_or_more};
use crate::text::keywords::keywords;
use crate::workspace::Workspace;

keywords! {
    /// The professional trainings that candidates apply for. The first two sit the same paper.
    pub enum Training {
        Advocates = "adwokacka",
        Advisers = "radcowska",
        Notaries = "notarialna",
        Bailiffs = "komornicza",
    }
}

/// The contents of `pass_rates.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PassRates {
    #[serde(default, rename = "year")]
    pub years: Vec<Year>,
}

/// The pass rates of one year.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Year {
    pub year: i32,
    /// The share of candidates who passed, in percent.
    pub passed: BTreeMap<Training, Amount>,
    /// The trainings whose figure is only approximate.
    #[serde(default, deserialize_with = "one_or_more")]
    pub about: Vec<Training>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub sources: Vec<String>,
}

impl PassRates {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        ConfigFile::read(workspace, "pass_rates.toml")?.parse()
    }
}
