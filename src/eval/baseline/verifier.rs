//! The built-in verifier, answering as a model would.

use anyhow::Result;
use serde_json::json;

use super::reply::VERSION_DIGITS;
use crate::config::calibration::load_calibration;
use crate::config::load_registry;
use crate::eval::responder::{ItemRequest, Responder};
use crate::law::verify::Corpus;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::limits::VerifierLimits;
use crate::model::Turn;
use crate::tables::publish::{TableSet, Tables};
use crate::text::sha256;
use crate::workspace::Workspace;

pub struct VerifierBaseline {
    law: Corpus,
    calibration: Calibration,
    /// It changes with the program, the data set and the calibration, so that the items are asked again.
    version: String,
}

impl VerifierBaseline {
    pub fn load(workspace: &Workspace, tables: &Tables) -> Result<Self> {
        let calibration = load_calibration(workspace)?;
        let dataset_id = tables.listing(TableSet::Dataset).map(|listing| listing.id());
        let inputs_hash = sha256(format!("{} {dataset_id:?} {calibration:?}", env!("SOURCE_HASH")));
        let version = format!("{}+{}", env!("CARGO_PKG_VERSION"), &inputs_hash[..VERSION_DIGITS]);
        let law = Corpus::new(load_registry(workspace)?, tables.statutes()?);
        Ok(Self { law, calibration, version })
    }
}

impl Responder for VerifierBaseline {
    fn version(&self) -> Option<&str> {
        Some(&self.version)
    }

    fn respond(&self, request: &ItemRequest) -> Option<Turn> {
        let findings = match request.input.law_date {
            Some(day) => self.law.verify(&request.input.text, day, VerifierLimits::OF_DOCUMENT).unwrap_or_default(),
            None => Vec::new(),
        };
        let verdicts: Vec<_> = findings.iter().map(|finding| finding.evidence.verdict).collect();
        // The reply is right only if every verdict in it is.
        let confidence: f64 = findings.iter().map(|finding| self.calibration.confidence(finding.evidence)).product();
        Some(Turn::with_text(json!({"verdicts": verdicts, "confidence": confidence}).to_string()))
    }
}
