//! Notes of what was withdrawn, which keep it from coming back.

use std::borrow::Cow;
use std::collections::HashSet;

use anyhow::Result;
use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::segments::{self, Writer};
use crate::law::ruling::PortalId;
use crate::source::saos;
use crate::workspace::Workspace;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Withdrawal {
    pub ruling: Option<WithdrawnRuling>,
    /// The hashes of the files that were removed.
    pub documents: Vec<String>,
    pub reason: Option<String>,
    pub withdrawn_at: DateTime<Utc>,
}

/// The signature and date identify a copy that comes without its id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WithdrawnRuling {
    pub id: String,
    pub signature: Option<String>,
    pub date: Option<NaiveDate>,
}

#[derive(Debug, Default)]
pub struct Withdrawals {
    pub rulings: Vec<WithdrawnRuling>,
    documents: HashSet<String>,
}

impl Withdrawals {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut all = Self::default();
        segments::read(&workspace.raw().join("withdrawn"))?.into_iter().for_each(|withdrawal| all.insert(withdrawal));
        Ok(all)
    }

    pub fn insert(&mut self, withdrawal: Withdrawal) {
        self.rulings.extend(withdrawal.ruling);
        self.documents.extend(withdrawal.documents);
    }

    pub fn has_document(&self, sha256: &str) -> bool {
        self.documents.contains(sha256)
    }

    pub fn has_ruling(&self, id: &str) -> bool {
        self.rulings.iter().any(|ruling| ruling.id == id)
    }

    /// Whether the item was made of a withdrawn ruling.
    pub fn has_item(&self, item_id: &str) -> bool {
        item_id.split_once('/').is_some_and(|(ruling, _)| self.has_ruling(ruling))
    }

    /// Whether a file name or an address is that of a withdrawn ruling.
    pub fn is_named_in(&self, text: &str) -> bool {
        !self.rulings.is_empty() && PortalId::find_in(text).is_some_and(|id| self.has_ruling(id.as_str()))
    }

    /// A file without the withdrawn rulings in it; `None` if nothing else is left.
    pub fn purge<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        if self.rulings.is_empty() {
            return Some(bytes.into());
        }
        let text = crate::text::decode(bytes).unwrap_or_default();
        let Ok(mut dump) = serde_json::from_str::<Value>(&text) else {
            return (!self.is_named_in(&text)).then_some(bytes.into());
        };
        let is_withdrawn = |judgment: &Value| self.has_ruling(&saos::id_of(judgment));
        if !saos::judgments(&dump).into_iter().any(is_withdrawn) {
            return Some(bytes.into());
        }
        saos::remove(&mut dump, &is_withdrawn);
        (!saos::judgments(&dump).is_empty()).then(|| dump.to_string().into_bytes().into())
    }
}

pub fn record(workspace: &Workspace, withdrawal: &Withdrawal) -> Result<()> {
    Writer::new(workspace.raw().join("withdrawn")).append(std::slice::from_ref(withdrawal))
}
