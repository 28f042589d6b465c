//! `raw/` to the data set's tables. The same documents, `pipelines/` and program give the same bytes.

mod act;
mod cache;
mod exam;
mod ledger;
mod parse;
mod prints;
mod rejection;
pub mod worker;

use anyhow::Result;

use self::exam::pairing::{self, Filed};
use self::ledger::Ledger;
use self::parse::Content;
use self::rejection::Rejection;
use crate::config::Config;
use crate::store::documents::Entry;
use crate::tables::dataset::{DocumentKind, DocumentStatus, ProvisionRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::{Publication, Set};
use crate::text::sha256;
use crate::workspace::Workspace;

/// A hash of everything that the tables depend on.
pub fn fingerprint(entries: &[Entry], config: &Config) -> String {
    let documents: Vec<_> = entries.iter().map(|entry| (&entry.sha256, &entry.name, &entry.url)).collect();
    sha256(format!("{} {} {documents:?}", env!("SOURCE_HASH"), config.fingerprint))
}

/// Builds every table of the data set and publishes them together.
pub fn build(workspace: &Workspace, entries: &[Entry], config: &Config, mut publication: Publication) -> Result<()> {
    let parsed = cache::parse_all(workspace, entries)?;
    let mut ledger = Ledger::default();
    let (mut sheets, mut keys, mut statutes) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, document) in entries.iter().zip(parsed.documents) {
        match document {
            Ok((content, problems)) => {
                ledger.enter(entry, Some(kind_of(&content)), problems);
                match content {
                    Content::Sheet(paper) => sheets.push(Filed { entry, paper }),
                    Content::Key(paper) => keys.push(Filed { entry, paper }),
                    Content::Statute(statute) => statutes.push((entry, statute)),
                }
            }
            Err(Rejection { code, message }) => {
                let status =
                    if code == Code::UnknownDocument { DocumentStatus::Unknown } else { DocumentStatus::Unreadable };
                ledger.enter(entry, None, Vec::new());
                ledger.set_aside(entry, status, Problem::error(code, message));
            }
        }
    }

    let (versions, statutes) = prints::identify(statutes, &config.registry, &mut ledger);
    let exams = pairing::pair(sheets, keys, &config.errata, &mut ledger);
    let (exams, questions) = exam::questions::rows(&exams, &statutes, config, &mut ledger);
    let (documents, problems) = ledger.close(&config.errata.problems);

    publication.stage(documents)?;
    publication.stage(problems)?;
    publication.stage(exams)?;
    publication.stage(questions)?;
    publication.stage(versions)?;
    publication.stage(statutes.into_prints().flat_map(ProvisionRow::of).collect())?;
    publication.publish(Set::Dataset, fingerprint(entries, config), parsed.is_final)
}

fn kind_of(content: &Content) -> DocumentKind {
    match content {
        Content::Sheet(_) => DocumentKind::ExamSheet,
        Content::Key(_) => DocumentKind::ExamKey,
        Content::Statute(_) => DocumentKind::Statute,
    }
}
