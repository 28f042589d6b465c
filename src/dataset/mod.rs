//! `raw/` to the data set's tables. The same documents, `pipelines/` and program give the same bytes.

mod amendments;
mod exam;
mod frameworks;
mod ledger;
pub mod mask;
mod prints;
mod rulings;
mod sorting;
mod split;

use anyhow::Result;

use self::amendments::Records;
use self::exam::pairing;
use self::ledger::Ledger;
use self::mask::Masker;
use self::sorting::Sorted;
use crate::config::Config;
use crate::read::cache::ParseCache;
use crate::read::ruling::spool::Spool;
use crate::read::stored;
use crate::store::documents::{Entry, manifest_with_damage};
use crate::store::withdrawals::Withdrawals;
use crate::tables::dataset::{ActVersionRow, DocumentStatus, ProvisionRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Publication;
use crate::tables::rulings::RulingRow;
use crate::text::sha256;
use crate::workspace::Workspace;

/// Everything that the tables depend on.
pub struct Inputs {
    pub entries: Vec<Entry>,
    damaged_lines: Vec<String>,
    withdrawals: Withdrawals,
    config: Config,
}

impl Inputs {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let (entries, damaged_lines) = manifest_with_damage(workspace)?;
        Ok(Self {
            entries,
            damaged_lines,
            withdrawals: Withdrawals::read(workspace)?,
            config: Config::load(workspace)?,
        })
    }

    pub fn fingerprint(&self) -> String {
        let documents: String = self.entries.iter().map(|entry| sha256(format!("{entry:?}"))).collect();
        sha256(format!(
            "{} {} {documents} {:?} {:?}",
            env!("SOURCE_HASH"),
            self.config.fingerprint,
            self.withdrawals.rulings,
            self.damaged_lines
        ))
    }
}

/// Builds every table of the data set and publishes them together.
pub fn build(workspace: &Workspace, inputs: &Inputs, mut publication: Publication) -> Result<()> {
    let Inputs { entries, damaged_lines, withdrawals, config } = inputs;
    let (mut ledger, spool) = (Ledger::default(), Spool::new(&workspace.processed())?);
    for line in damaged_lines {
        let message = format!("raw/manifest/{line}; add its document again, and delete the line");
        ledger.report(Problem::error(Code::Unreadable, message));
    }
    let (withdrawn, entries): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| entry.is_withdrawn);
    for entry in withdrawn {
        ledger.enter(entry, None, false, Vec::new());
        ledger.set_status(entry, DocumentStatus::Withdrawn);
        forget(workspace, entry)?;
    }
    let parsed = stored::parse_all(workspace, &entries, &spool)?;
    let Sorted { sheets, keys, statutes, records, notices, rulings, bundles } =
        Sorted::new(entries.into_iter().zip(parsed.documents), &mut ledger);

    let records = Records::new(records);
    let registry = prints::with_recorded_acts(&config.registry, &records);
    let (versions, statutes) = prints::identify(statutes, &registry, &records, &mut ledger);
    let exams = pairing::pair(sheets, keys, &config.errata, &mut ledger);
    let (exams, mut questions) = exam::questions::rows(&exams, &notices, &statutes, &registry, config, &mut ledger);
    split::assign(&mut questions, &exams, &inputs.entries);

    let rulings = rulings::merge(rulings, withdrawals, &mut ledger);
    let masker = Masker::new(&config.masks, &registry, &statutes)?;
    mask::items::stage(&rulings, &spool, &masker, &mut ledger, &mut publication)?;

    let (framework_items, framework_texts) = frameworks::merge(bundles, &mut ledger);
    publication.stage(framework_items)?;
    publication.stage(framework_texts)?;

    let (documents, problems) = ledger.close(&config.errata.problems);
    publication.stage(documents)?;
    publication.stage(problems)?;
    publication.stage(exams)?;
    publication.stage(questions)?;
    publication.stage(versions)?;
    publication.stage_derived::<ActVersionRow, _>(|| statutes.into_prints().flat_map(ProvisionRow::of).collect())?;
    publication.publish_dataset(inputs.fingerprint(), parsed.lost, parsed.is_final)
}

/// The row that a build would give a ruling, made from the stored documents alone.
pub fn find_ruling(workspace: &Workspace, entries: &[Entry], id: &str) -> Result<Option<RulingRow>> {
    let may_hold_rulings = |entry: &&Entry| !entry.is_withdrawn && stored::is_text(workspace, entry);
    let entries: Vec<&Entry> = entries.iter().filter(may_hold_rulings).collect();
    let spool = Spool::new(&workspace.processed())?;
    let parsed = stored::parse_all(workspace, &entries, &spool)?;
    let mut ledger = Ledger::default();
    let sorted = Sorted::new(entries.into_iter().zip(parsed.documents), &mut ledger);
    let rulings = rulings::merge(sorted.rulings, &Withdrawals::default(), &mut ledger);
    rulings.iter().find(|ruling| ruling.id() == id).map(|ruling| ruling.load(&spool)).transpose()
}

/// Removes what was parsed from a withdrawn document.
pub fn forget(workspace: &Workspace, entry: &Entry) -> Result<()> {
    ParseCache::open(workspace).forget(&entry.sha256)
}
