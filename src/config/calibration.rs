//! `calibration.toml`: how often each kind of the verifier's verdicts was right.

use anyhow::Result;

use super::{ConfigFile, FORMAT};
use crate::law::verify::calibration::Calibration;
use crate::workspace::{Workspace, write_whole};

const FILE: &str = "calibration.toml";

pub fn load_calibration(workspace: &Workspace) -> Result<Calibration> {
    ConfigFile::read(workspace, FILE)?.parse()
}

pub fn save_calibration(workspace: &Workspace, calibration: &Calibration) -> Result<()> {
    let counts = toml::to_string(calibration)?;
    let text = format!("# Written by `aplikant verify --calibrate`.\nformat = {FORMAT}\n{counts}");
    write_whole(&workspace.pipelines().join(FILE), text.as_bytes())
}
