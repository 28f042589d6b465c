//! Responders that need no model and no network.

mod retrieval;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub use self::retrieval::Retrieval;
use super::responder::{Request, Responder, Response};
use crate::law::exam::Letter;
use crate::store::replies::Finish;

/// Picks a letter by the hash of the seed and the prompt, and names no basis.
pub struct Random {
    pub seed: u64,
}

impl Responder for Random {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::from([("seed".into(), self.seed.into())])
    }

    fn version(&self) -> Option<&str> {
        None
    }

    fn respond(&self, request: &Request) -> Response {
        let hash = Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update(&request.prompt).finalize();
        let draw = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) as usize;
        reply(Letter::ALL[draw % Letter::ALL.len()], None, None)
    }
}

fn reply(answer: Letter, basis: Option<String>, quotation: Option<&str>) -> Response {
    let text = json!({"answer": answer, "legal_basis": basis, "legal_basis_content": quotation}).to_string();
    Response { finish: Finish::Complete, text: Some(text), calls: Vec::new() }
}
