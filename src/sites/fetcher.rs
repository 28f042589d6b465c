//! Downloads from the sites into `raw/`. Each document is stored as it
//! arrives, so a killed run resumes, and a second run asks only for what is new or changed.

use std::fmt::Display;

use anyhow::{Result, anyhow};
use url::Url;

use super::address::language_of;
use crate::config::sources::SourceSettings;
use crate::http::{SiteClient, SiteFault, SiteRequest, SiteResponse, Validators};
use crate::store::documents::{DocumentWriter, Provenance, StoringOutcome, read_object};
use crate::workspace::Workspace;

/// Fails, with the reason, if a body is not the document that was asked for.
pub(super) type BodyCheck<'a> = &'a (dyn Fn(&[u8]) -> Result<()> + Sync);

/// In a dry run, this is given the address and the name of each document that would be downloaded.
pub type DryRunListener<'a> = &'a mut dyn FnMut(&Url, &str) -> Result<()>;

/// A document to keep in `raw/`.
pub(super) struct WantedDocument<'a> {
    pub(super) url: Url,
    pub(super) name: String,
    pub(super) naming: Naming,
    /// The value of the `Accept` header.
    pub(super) accept: &'static str,
    pub(super) check: BodyCheck<'a>,
    pub(super) refresh: Refresh,
    /// What the site's listing says of the current version, such as the time of its last change.
    pub(super) revision: Option<String>,
}

/// Which name a document is stored under when the server gives one too.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    ServersFirst,
    /// Ours says what the document's content does not, such as which act it is.
    Ours,
}

/// How the request for a document that a site lists has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    /// The document is held, or a dry run has listed it.
    Held,
    /// The site says that it does not have it.
    NotOffered,
    /// The request failed, and that has been reported.
    Failed,
}

/// When a document that is already held is asked for again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Refresh {
    /// When its revision has changed.
    OnNewRevision,
    /// Also whenever the server can answer "not modified".
    IfCheap,
    Always,
}

/// Whether an HTTP 404 is believed at once, or retried as other passing failures are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnNotFound {
    GiveUp,
    Retry,
}

/// Why a page or a document did not arrive.
#[derive(Debug, thiserror::Error)]
pub(super) enum FetchError {
    /// One request failed, and the work on the site can go on.
    #[error(transparent)]
    RequestFailed(SiteFault),
    /// The site must be left alone for the rest of the run: it is down, asks for a CAPTCHA or
    /// for a long wait, or what it sends cannot be stored.
    #[error(transparent)]
    SiteStopped(anyhow::Error),
}

/// A page or a listing that was read but not stored.
pub(super) struct ParsedResponse<T> {
    pub(super) parsed: T,
    pub(super) response: SiteResponse,
}

/// How many documents came to each end.
#[derive(Debug, Default)]
pub struct FetchTally {
    pub new: usize,
    pub unchanged: usize,
    pub withdrawn: usize,
    pub failed: usize,
}

/// What the sites' clients share: the HTTP client, the store and the counts.
/// Where a method gives a plain `anyhow` error, that error ends the work on the site.
pub struct Fetcher<'a> {
    pub(super) workspace: &'a Workspace,
    client: SiteClient,
    pub(super) documents: DocumentWriter<'a>,
    dry_run_listener: Option<DryRunListener<'a>>,
    pub tally: FetchTally,
}

impl<'a> Fetcher<'a> {
    /// With a listener it makes a dry run, which reads pages and lists but stores nothing.
    pub fn new(
        workspace: &'a Workspace,
        sources: &SourceSettings,
        dry_run_listener: Option<DryRunListener<'a>>,
    ) -> Result<Self> {
        let client = SiteClient::new(sources.limits())?;
        let documents = DocumentWriter::open(workspace)?;
        Ok(Self { workspace, client, documents, dry_run_listener, tally: FetchTally::default() })
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run_listener.is_some()
    }

    /// Tells a dry run's listener of a document that would be downloaded, and counts it as new.
    pub(super) fn announce(&mut self, url: &Url, name: &str) -> Result<()> {
        if let Some(listener) = &mut self.dry_run_listener {
            listener(url, name)?;
            self.tally.new += 1;
        }
        Ok(())
    }

    /// Whether a ruling is withdrawn, and so must not be asked for. If it is, it is counted.
    pub fn passes_over_withdrawn(&mut self, ruling_id: &str) -> bool {
        let is_withdrawn = self.documents.withdrawals.has_ruling(ruling_id);
        self.tally.withdrawn += usize::from(is_withdrawn);
        is_withdrawn
    }

    /// Logs and counts a failure after which the work goes on.
    pub(super) fn report_failure(&mut self, what: impl Display, why: impl Display) {
        tracing::error!("{what}: {why}");
        self.tally.failed += 1;
    }

    /// Sends a request, with its retries. Gives `None` if the document is not modified.
    fn send(&self, request: SiteRequest) -> Result<Option<SiteResponse>, FetchError> {
        let url = request.url;
        match self.client.get(request) {
            Ok(response) => Ok(response),
            Err(fault) if fault.stops_site() => Err(FetchError::SiteStopped(anyhow!("{url}: {fault}"))),
            Err(fault) => Err(FetchError::RequestFailed(fault)),
        }
    }

    /// Reads a page or a listing without storing it. A body that `parse` refuses is asked for again.
    pub(super) fn read<T>(
        &self,
        url: &Url,
        accept: &'static str,
        on_not_found: OnNotFound,
        parse: impl Fn(&[u8]) -> Result<T> + Sync,
    ) -> Result<ParsedResponse<T>, FetchError> {
        let request = SiteRequest {
            url,
            accept,
            language: language_of(url),
            validators: Validators::default(),
            check: &|body| parse(body).map(drop),
            retries_not_found: on_not_found == OnNotFound::Retry,
        };
        let Some(response) = self.send(request)? else {
            return Err(FetchError::RequestFailed(SiteFault::NotFound));
        };
        let parsed = parse(&response.body).map_err(FetchError::wrong_body)?;
        Ok(ParsedResponse { parsed, response })
    }

    /// Gets a document unless it is held and current. A failed request is reported, and the work goes on.
    pub(super) fn download(&mut self, wanted: &WantedDocument) -> Result<()> {
        self.download_excusing(wanted, |_| false).map(drop)
    }

    /// As `download`, for a document that a site lists but may not have. Nobody here can mend that, so it is no failure.
    pub(super) fn download_if_offered(&mut self, wanted: &WantedDocument) -> Result<Delivery> {
        self.download_excusing(wanted, says_not_offered)
    }

    fn download_excusing(&mut self, wanted: &WantedDocument, is_excused: fn(&SiteFault) -> bool) -> Result<Delivery> {
        if self.is_dry_run() {
            if self.is_current(wanted) {
                self.tally.unchanged += 1;
            } else {
                self.announce(&wanted.url, &wanted.name)?;
            }
            return Ok(Delivery::Held);
        }
        match self.bring_up_to_date(wanted) {
            Ok(_) => Ok(Delivery::Held),
            Err(FetchError::RequestFailed(fault)) if is_excused(&fault) => Ok(Delivery::NotOffered),
            Err(FetchError::RequestFailed(fault)) => {
                self.report_failure(format_args!("{} ({})", wanted.name, wanted.url), fault);
                Ok(Delivery::Failed)
            }
            Err(FetchError::SiteStopped(error)) => Err(error),
        }
    }

    /// Whether the document is held in the wanted revision.
    pub(super) fn is_current(&self, wanted: &WantedDocument) -> bool {
        let held = self.documents.latest_from(wanted.url.as_str());
        held.is_some_and(|held| held.from.revision == wanted.revision)
    }

    /// Brings a document up to date, and gives its bytes if it had to ask for them.
    /// A dry run asks too, but stores nothing.
    pub(super) fn bring_up_to_date(&mut self, wanted: &WantedDocument) -> Result<Option<Vec<u8>>, FetchError> {
        let url = &wanted.url;
        let held = self.documents.latest_from(url.as_str()).map(|held| held.from.clone()).unwrap_or_default();
        let validators = Validators { etag: held.etag, last_modified: held.last_modified };
        let asks_even_if_current = match wanted.refresh {
            Refresh::OnNewRevision => false,
            Refresh::IfCheap => validators != Validators::default(),
            Refresh::Always => true,
        };
        if self.is_current(wanted) && !asks_even_if_current {
            self.tally.unchanged += 1;
            return Ok(None);
        }

        let request = SiteRequest {
            url,
            accept: wanted.accept,
            language: language_of(url),
            validators: validators.clone(),
            check: wanted.check,
            retries_not_found: false,
        };
        let response = if let Some(response) = self.send(request)? {
            response
        } else if let Some(body) = self.held_bytes(url) {
            // It is not modified, but the manifest may have to record a new revision.
            SiteResponse { url: url.clone(), body, validators, file_name: Some(held.name) }
        } else if self.is_withdrawn(url) {
            self.tally.withdrawn += 1;
            return Ok(None);
        } else {
            let error = anyhow!("its file in raw/objects is damaged; delete that file and fetch again");
            return Err(FetchError::wrong_body(error));
        };

        let servers_name = response.file_name.filter(|_| wanted.naming == Naming::ServersFirst);
        let provenance = Provenance {
            name: servers_name.unwrap_or_else(|| wanted.name.clone()),
            url: Some(url.to_string()),
            etag: response.validators.etag,
            last_modified: response.validators.last_modified,
            revision: wanted.revision.clone(),
            replaces: Vec::new(),
        };
        self.store(provenance, &response.body).map_err(FetchError::SiteStopped)?;
        Ok(Some(response.body))
    }

    /// Whether what last came from `url` has been withdrawn.
    pub(super) fn is_withdrawn(&self, url: &Url) -> bool {
        let held = self.documents.latest_from(url.as_str());
        held.is_some_and(|held| self.documents.withdrawals.has_document(&held.sha256))
    }

    /// What last came from `url`, unless its file is missing or damaged.
    pub(super) fn held_bytes(&self, url: &Url) -> Option<Vec<u8>> {
        let held = self.documents.latest_from(url.as_str())?;
        read_object(self.workspace, &held.sha256)
    }

    /// Puts a document in `raw/` and counts it. A dry run does neither.
    pub(super) fn store(&mut self, provenance: Provenance, bytes: &[u8]) -> Result<()> {
        if self.is_dry_run() {
            return Ok(());
        }
        match self.documents.store(provenance, bytes)? {
            StoringOutcome::New | StoringOutcome::Restored => self.tally.new += 1,
            StoringOutcome::Already => self.tally.unchanged += 1,
            StoringOutcome::Withdrawn => self.tally.withdrawn += 1,
        }
        Ok(())
    }
}

impl FetchError {
    /// The request failed as the body is not the document, for this reason.
    pub(super) fn wrong_body(reason: anyhow::Error) -> Self {
        Self::RequestFailed(SiteFault::WrongBody(format!("{reason:#}")))
    }
}

/// Whether the site has no such document: none at all, none in the wanted form (406), or only one in several parts (300).
fn says_not_offered(fault: &SiteFault) -> bool {
    match fault {
        SiteFault::NotFound => true,
        SiteFault::Status { status, .. } => matches!(status.as_u16(), 300 | 406),
        _ => false,
    }
}
