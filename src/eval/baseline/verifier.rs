//! The built-in verifier, answering as a model would.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::complete;
use crate::config::calibration::load_calibration;
use crate::config::load_registry;
use crate::eval::responder::{Request, Responder, Response};
use crate::law::verify::Law;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::limits::Limits;
use crate::tables::publish::{Set, Tables};
use crate::text::sha256;
use crate::workspace::Workspace;

pub struct Verifier {
    law: Law,
    calibration: Calibration,
    version: String,
}

impl Verifier {
    pub fn load(workspace: &Workspace, tables: &Tables) -> Result<Self> {
        let (calibration, dataset) =
            (load_calibration(workspace)?, tables.listing(Set::Dataset).map(|listing| listing.id()));
        let inputs = sha256(format!("{} {dataset:?} {calibration:?}", env!("SOURCE_HASH")));
        Ok(Self {
            law: Law::new(load_registry(workspace)?, tables.statutes()?),
            calibration,
            version: format!("{}+{}", env!("CARGO_PKG_VERSION"), &inputs[..12]),
        })
    }
}

impl Responder for Verifier {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::new()
    }

    fn version(&self) -> Option<&str> {
        Some(&self.version)
    }

    fn respond(&self, Request { input, .. }: &Request) -> Option<Response> {
        let findings = input
            .law_date
            .and_then(|day| self.law.verify(&input.text, day, Limits::OF_DOCUMENT).ok())
            .unwrap_or_default();
        let confidence: f64 = findings.iter().map(|finding| self.calibration.confidence(finding.evidence)).product();
        complete(
            json!({"verdicts": findings.iter().map(|finding| finding.evidence.verdict).collect::<Vec<_>>(), "confidence": confidence}),
        )
    }
}
