//! Chooses the file of a text that `build` can read, and downloads it.

use anyhow::{Result, bail, ensure};

use super::api::EliApi;
use super::{ActFile, ActRecord};
use crate::http::SiteFault;
use crate::sites::address::file_stem_of;
use crate::sites::checks::{require_pdf_or_word_file, require_whole_page};
use crate::sites::fetcher::{Delivery, Naming, Refresh, WantedDocument};

/// The Journal's PDFs from before this year are scans, or set in two columns. `build` can read neither.
pub(super) const FIRST_YEAR_OF_READABLE_PDFS: i32 = 2012;
/// ELI's codes for the files that hold a text as it was published, the preferred one first.
const PUBLISHED_FILE_KINDS: &[&str] = &["O", "I", "T"];
/// ELI's code for the file into which ISAP works each amendment.
const UNIFIED_FILE_KINDS: &[&str] = &["U"];
/// The classes of the units in ELI's HTML start so: `unit_arti`, `unit_pint`.
const UNIT_CLASS: &str = "unit_";
/// Every act's HTML links to this style sheet, and a firewall's page does not.
const STYLE_SHEET: &str = "/act.css";

/// Why a text from the Journal of Laws is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextRole {
    /// It is a needed act as first published.
    Original,
    Consolidated,
    Amending,
}

/// Whether the Journal's PDF of this text is in a layout that can be read.
pub(super) fn is_of_readable_years(record: &ActRecord) -> bool {
    record.id.year().is_some_and(|year| year >= FIRST_YEAR_OF_READABLE_PDFS)
}

/// Downloads a text as the Journal published it, in one form, unless a form of it is held.
pub(super) fn download_published(api: &mut EliApi, record: &ActRecord, role: TextRole) -> Result<Delivery> {
    let mut forms = readable_forms(api, record, role);
    let withdrawn = forms.extract_if(.., |form| api.fetcher.is_withdrawn(&form.url)).count();
    api.fetcher.tally.withdrawn += withdrawn;
    // A form that is held goes first, so that no other is asked for.
    forms.sort_by_key(|form| !api.fetcher.is_current(form));
    for form in &forms {
        let delivery = api.fetcher.download_if_offered(form)?;
        if delivery != Delivery::NotOffered {
            return Ok(delivery);
        }
    }
    if withdrawn == 0 {
        tracing::warn!("{}: ELI has no text of it that can be read", record.id);
    }
    Ok(Delivery::NotOffered)
}

/// Downloads the unified print, which ISAP replaces in place, if the record lists one.
pub(super) fn download_unified(api: &mut EliApi, record: &ActRecord, refresh: Refresh) -> Result<Delivery> {
    let Some(file) = record.pdf(UNIFIED_FILE_KINDS) else { return Ok(Delivery::NotOffered) };
    let wanted = WantedDocument { refresh, revision: record.change_date.clone(), ..wanted_pdf(api, record, file) };
    let delivery = api.fetcher.download_if_offered(&wanted)?;
    if delivery == Delivery::NotOffered {
        tracing::warn!("{}: ELI lists the unified print {}, but does not have it", record.id, file.file_name);
    }
    Ok(delivery)
}

/// The files of a published text that can be read, the preferred one first. An amending act is best read from
/// HTML, which marks how its commands nest. A print is best read from the PDF, which is the official text.
fn readable_forms(api: &EliApi, record: &ActRecord, role: TextRole) -> Vec<WantedDocument<'static>> {
    let html = record.has_html().then(|| wanted_html(api, record));
    let file = record.pdf(PUBLISHED_FILE_KINDS).filter(|_| is_of_readable_years(record));
    let pdf = file.map(|file| wanted_pdf(api, record, file));
    let named_by_id = |pdf: WantedDocument<'static>| {
        let name = format!("{}.pdf", file_stem_of(&record.id));
        WantedDocument { name, naming: Naming::Ours, ..pdf }
    };
    let forms = match role {
        TextRole::Original => [pdf.map(named_by_id), html],
        TextRole::Consolidated => [pdf, html],
        TextRole::Amending => [html, pdf.map(named_by_id)],
    };
    forms.into_iter().flatten().collect()
}

fn wanted_pdf(api: &EliApi, record: &ActRecord, file: &ActFile) -> WantedDocument<'static> {
    WantedDocument {
        url: api.address_of(&record.id, &["text", &file.kind, &file.file_name]),
        name: file.file_name.clone(),
        naming: Naming::ServersFirst,
        accept: "application/pdf, */*",
        check: &require_pdf_or_word_file,
        refresh: Refresh::OnNewRevision,
        revision: None,
    }
}

/// The HTML does not state its own place in the Journal, so its name does.
fn wanted_html(api: &EliApi, record: &ActRecord) -> WantedDocument<'static> {
    WantedDocument {
        url: api.address_of(&record.id, &["text.html"]),
        name: format!("{}.text.html", file_stem_of(&record.id)),
        naming: Naming::Ours,
        accept: "text/html, */*",
        check: &require_act_in_html,
        refresh: Refresh::OnNewRevision,
        revision: None,
    }
}

/// Accepts a whole page with units. ELI sends an empty body for an act that has no HTML, and a page of its own
/// that has no units is worth no more.
fn require_act_in_html(body: &[u8]) -> Result<()> {
    ensure!(!body.trim_ascii().is_empty(), SiteFault::NotFound);
    let page = require_whole_page(body)?;
    if page.contains(UNIT_CLASS) {
        return Ok(());
    }
    ensure!(page.contains(STYLE_SHEET), "a web page came in place of the act");
    bail!(SiteFault::NotFound)
}
