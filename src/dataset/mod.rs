//! `raw/` to the data set's tables. The same documents, `pipelines/` and program give the same bytes.
//!
//! [`build`] has the steps in order. `sorting` groups the parsed documents by kind. `prints`, `history`, `exam`,
//! `rulings`, `mask` and `frameworks` each make the rows of one kind, and all report to the `ledger`.

mod act_ids;
mod act_records;
mod exam;
mod frameworks;
pub mod gaps;
mod history;
mod ledger;
pub mod mask;
mod own_questions;
mod prints;
mod rulings;
mod sorting;
mod split;

use anyhow::Result;

use self::act_records::ActRecords;
use self::ledger::Ledger;
use self::mask::{Masker, Offer};
use self::rulings::MergedRuling;
use self::rulings::citations::CitationReader;
use self::sorting::DocumentsByKind;
use crate::config::BuildConfig;
use crate::law::print::Print;
use crate::law::ruling::RulingId;
use crate::law::statutes::{Statutes, can_speak_of_law};
use crate::read::cache::ParseCache;
use crate::read::ruling::spool::Spool;
use crate::read::stored;
use crate::store::cache;
use crate::store::documents::{StoredDocument, manifest_with_damage};
use crate::store::reviews::{self, Reviews};
use crate::store::withdrawals::Withdrawals;
use crate::tables::dataset::{ActVersionRow, DocumentStatus, ProvisionRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Publication;
use crate::tables::rulings::RulingRow;
use crate::text::sha256;
use crate::workspace::Workspace;

/// Everything that the tables depend on.
pub struct BuildInputs {
    /// The stored documents, in the order of adding.
    pub entries: Vec<StoredDocument>,
    /// The lines of the manifest that cannot be read.
    damaged_lines: Vec<String>,
    withdrawals: Withdrawals,
    /// It stands for the verdicts on masked items, which only a build reads.
    reviews_fingerprint: String,
    config: BuildConfig,
}

impl BuildInputs {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let (entries, damaged_lines) = manifest_with_damage(workspace)?;
        let withdrawals = Withdrawals::read(workspace)?;
        let config = BuildConfig::load(workspace)?;
        let reviews_fingerprint = reviews::fingerprint(workspace)?;
        Ok(Self { entries, damaged_lines, withdrawals, reviews_fingerprint, config })
    }

    /// A hash that changes whenever one of the inputs does, or the program's source.
    pub fn fingerprint(&self) -> String {
        let documents: String = self.entries.iter().map(|entry| sha256(format!("{entry:?}"))).collect();
        sha256(format!(
            "{} {} {} {documents} {:?} {:?}",
            env!("SOURCE_HASH"),
            self.config.fingerprint,
            self.reviews_fingerprint,
            self.withdrawals.rulings,
            self.damaged_lines
        ))
    }
}

/// Builds every table of the data set and publishes them together.
pub fn build(workspace: &Workspace, inputs: &BuildInputs, mut publication: Publication) -> Result<()> {
    let config = &inputs.config;
    let mut ledger = Ledger::default();
    let spool = Spool::new(&workspace.processed())?;
    for line in &inputs.damaged_lines {
        let message = format!("raw/manifest/{line}; add its document again, and delete the line");
        ledger.report(Problem::error(Code::Unreadable, message));
    }
    let entries = set_aside_withdrawn(workspace, &inputs.entries, &mut ledger)?;
    let parsed = stored::parse_all(workspace, &entries, &spool)?;
    let documents = DocumentsByKind::new(entries.into_iter().zip(parsed.documents), &mut ledger);

    let act_records = ActRecords::new(documents.act_records);
    let registry = prints::with_recorded_acts(&config.registry, &act_records);
    let mut prints = prints::identify(documents.statutes, &registry, &act_records, &mut ledger);
    history::replay_and_stage(&mut prints, &registry, &act_records, &mut ledger, &mut publication)?;
    let statutes = stage_prints(prints, &mut publication)?;

    let paired_exams = exam::pairing::pair(documents.sheets, documents.keys, &config.errata, &mut ledger);
    let (exams, mut questions) =
        exam::questions::rows(&paired_exams, &documents.notices, &statutes, &registry, config, &mut ledger);
    split::assign(&mut questions, &exams, &inputs.entries);

    let rulings = rulings::merging::merge(documents.ruling_versions, &inputs.withdrawals, &mut ledger);
    let reviews = Reviews::read(workspace)?;
    let masker = Masker::new(&config.masks, &registry, &statutes, &reviews)?;
    let citation_reader = CitationReader::new(&registry, &statutes);
    stage_rulings_and_items(&rulings, &spool, citation_reader, &masker, &mut ledger, &mut publication)?;

    let (framework_items, framework_texts) = frameworks::merge(documents.bundles, &mut ledger);
    publication.stage(framework_items)?;
    publication.stage(framework_texts)?;
    publication.stage(own_questions::rows(documents.own_questions, &statutes, &registry, &mut ledger))?;

    let (document_rows, problems) = ledger.close(&config.errata.problems);
    publication.stage(document_rows)?;
    publication.stage(problems)?;
    publication.stage(exams)?;
    publication.stage(questions)?;
    cache::forget_search_index(workspace);
    publication.publish_dataset(inputs.fingerprint(), parsed.lost, parsed.is_final)
}

/// Stages `act_versions` and `provisions`, and keeps the prints that can tell how the law read.
fn stage_prints(stored: Vec<prints::StoredPrint>, publication: &mut Publication) -> Result<Statutes> {
    let (versions, mut prints): (Vec<ActVersionRow>, Vec<Print>) =
        stored.into_iter().map(|stored| (stored.version, stored.print)).unzip();
    publication.stage(versions)?;
    publication.stage_derived::<ActVersionRow, _>(prints.iter().flat_map(ProvisionRow::of))?;
    let telling = can_speak_of_law(&prints.iter().collect::<Vec<_>>());
    prints.retain(|print| telling.contains(&print.id));
    Ok(Statutes::new(prints))
}

/// Enters the withdrawn and the replaced documents in the ledger, forgets what was parsed from the withdrawn, and gives the others.
fn set_aside_withdrawn<'a>(
    workspace: &Workspace,
    entries: &'a [StoredDocument],
    ledger: &mut Ledger,
) -> Result<Vec<&'a StoredDocument>> {
    let mut remaining = Vec::new();
    for entry in entries {
        if entry.is_withdrawn {
            ledger.enter_unread(entry, DocumentStatus::Withdrawn);
            forget(workspace, entry)?;
        } else if entry.is_replaced() {
            ledger.enter_unread(entry, DocumentStatus::Superseded);
        } else {
            remaining.push(entry);
        }
    }
    Ok(remaining)
}

/// Stages the tables of rulings in two passes. The first reads every ruling, for `rulings` and `citations`,
/// and notes which items it offers. The second reads again only those that are chosen as items.
fn stage_rulings_and_items(
    rulings: &[MergedRuling],
    spool: &Spool,
    citation_reader: CitationReader,
    masker: &Masker,
    ledger: &mut Ledger,
    publication: &mut Publication,
) -> Result<()> {
    let offers =
        rulings::staging::stage(rulings, spool, citation_reader, ledger, publication, |ruling, row, mentions| {
            Offer::of(ruling, row, mentions, masker)
        })?;
    mask::stale_entries::report(rulings, spool, masker, ledger)?;
    mask::staging::stage(&offers, spool, masker, ledger, publication)
}

/// The row that a build would give a ruling, made from the stored documents alone, and all the ids that it has.
pub fn find_ruling(
    workspace: &Workspace,
    entries: &[StoredDocument],
    id: &RulingId,
) -> Result<Option<(RulingRow, Vec<RulingId>)>> {
    let entries: Vec<&StoredDocument> = entries.iter().filter(|entry| !entry.is_withdrawn).collect();
    let spool = Spool::new(&workspace.processed())?;
    let parsed = stored::parse_all(workspace, &entries, &spool)?;
    let mut ledger = Ledger::default();
    let documents = DocumentsByKind::new(entries.into_iter().zip(parsed.documents), &mut ledger);
    let rulings = rulings::merging::merge(documents.ruling_versions, &Withdrawals::default(), &mut ledger);
    let Some(ruling) = rulings.iter().find(|ruling| ruling.all_ids().any(|own| own == id)) else { return Ok(None) };
    Ok(Some((ruling.load(&spool)?, ruling.all_ids().cloned().collect())))
}

/// Removes what was parsed or indexed from a withdrawn document.
pub fn forget(workspace: &Workspace, entry: &StoredDocument) -> Result<()> {
    cache::forget_search_index(workspace);
    ParseCache::open(workspace).forget(&entry.sha256)
}
