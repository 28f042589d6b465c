//! Downloads from the Ministry, ISAP and the courts into `raw/`. Each document is stored as it
//! arrives, so a killed run resumes, and a second run asks only for what is new or changed.

use std::fmt::Display;
use std::io::Write;

use anyhow::{Result, anyhow};
use url::Url;

use crate::config::sources::Sources;
use crate::http::{Client, Fault, Request, Response, Validators};
use crate::store::documents::{DocumentWriter, Provenance, Stored, read_object};
use crate::text::display::one_line;
use crate::text::file_format::FileFormat;
use crate::workspace::Workspace;

pub(super) type Check<'a> = &'a (dyn Fn(&[u8]) -> Result<(), String> + Sync);

/// A document to keep in `raw/`.
pub(super) struct Wanted<'a> {
    pub(super) url: Url,
    /// Used where the server gives no name.
    pub(super) name: String,
    pub(super) accept: &'static str,
    pub(super) check: Check<'a>,
    pub(super) refresh: Refresh,
    pub(super) revision: Option<String>,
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

#[derive(Debug, Default)]
pub struct Tally {
    pub new: usize,
    pub unchanged: usize,
    pub withdrawn: usize,
    pub failed: usize,
}

/// An `Err` from its methods stops the site. A `Fault` within `Ok` concerns one request.
pub struct Fetcher<'a> {
    pub(super) workspace: &'a Workspace,
    client: Client,
    pub(super) documents: DocumentWriter<'a>,
    /// In a dry run, where the documents that would be downloaded are listed.
    pub(super) listing: Option<&'a mut dyn Write>,
    pub tally: Tally,
}

impl<'a> Fetcher<'a> {
    pub fn new(workspace: &'a Workspace, sources: &Sources, listing: Option<&'a mut dyn Write>) -> Result<Self> {
        let (client, documents) = (Client::new(sources.limits())?, DocumentWriter::open(workspace)?);
        Ok(Self { workspace, client, documents, listing, tally: Tally::default() })
    }

    pub(super) fn fail(&mut self, what: impl Display, why: impl Display) {
        tracing::error!("{what}: {why}");
        self.tally.failed += 1;
    }

    pub(super) fn request(&self, request: Request) -> Result<Result<Option<Response>, Fault>> {
        let url = request.url;
        match self.client.get(request) {
            Err(fault) if fault.stops_site() => Err(anyhow!("{url}: {fault}")),
            result => Ok(result),
        }
    }

    /// Reads a page or a listing without storing it.
    pub(super) fn read<T>(
        &self,
        url: &Url,
        accept: &'static str,
        parse: impl Fn(&[u8]) -> Result<T, String> + Sync,
    ) -> Result<Result<(T, Response), Fault>> {
        self.read_retrying(url, accept, false, parse)
    }

    pub(super) fn read_retrying<T>(
        &self,
        url: &Url,
        accept: &'static str,
        retries_not_found: bool,
        parse: impl Fn(&[u8]) -> Result<T, String> + Sync,
    ) -> Result<Result<(T, Response), Fault>> {
        let check = &|body: &[u8]| parse(body).map(drop);
        let response =
            self.request(Request { url, accept, validators: Validators::default(), check, retries_not_found })?;
        Ok(response.and_then(|response| {
            let response = response.ok_or(Fault::NotFound)?;
            Ok((parse(&response.body).map_err(Fault::WrongBody)?, response))
        }))
    }

    /// Gets a document unless it is held and current. A failure is reported, and the work goes on.
    pub(super) fn download(&mut self, wanted: &Wanted) -> Result<()> {
        let is_current = self.is_current(wanted);
        match &mut self.listing {
            Some(_) if is_current => self.tally.unchanged += 1,
            Some(listing) => {
                writeln!(listing, "{}\t{}", wanted.url, one_line(&wanted.name))?;
                self.tally.new += 1;
            }
            None => {
                if let Err(fault) = self.obtain(wanted)? {
                    self.fail(format_args!("{} ({})", wanted.name, wanted.url), fault);
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_current(&self, wanted: &Wanted) -> bool {
        self.documents.latest_from(wanted.url.as_str()).is_some_and(|held| held.from.revision == wanted.revision)
    }

    /// Brings a document up to date, and gives its bytes if it had to ask for them. A dry run stores nothing.
    pub(super) fn obtain(&mut self, wanted: &Wanted) -> Result<Result<Option<Vec<u8>>, Fault>> {
        let Wanted { url, name, accept, check, refresh, revision } = wanted;
        let held = self.documents.latest_from(url.as_str()).map(|held| held.from.clone()).unwrap_or_default();
        let validators = Validators { etag: held.etag, last_modified: held.last_modified };
        let asks_anyway =
            *refresh == Refresh::Always || (*refresh == Refresh::IfCheap && validators != Validators::default());
        if self.is_current(wanted) && !asks_anyway {
            self.tally.unchanged += 1;
            return Ok(Ok(None));
        }
        let response = match self.request(Request {
            url,
            accept,
            validators: validators.clone(),
            check: *check,
            retries_not_found: false,
        })? {
            Err(fault) => return Ok(Err(fault)),
            Ok(Some(response)) => response,
            Ok(None) => match self.held(url) {
                Some(body) => Response { url: url.clone(), body, validators, file_name: Some(held.name) },
                None => return self.not_modified_but_gone(url),
            },
        };
        let Validators { etag, last_modified } = response.validators;
        let name = response.file_name.unwrap_or_else(|| name.clone());
        self.keep(
            Provenance { name, url: Some(url.to_string()), etag, last_modified, revision: revision.clone() },
            &response.body,
        )?;
        Ok(Ok(Some(response.body)))
    }

    pub(super) fn not_modified_but_gone(&mut self, url: &Url) -> Result<Result<Option<Vec<u8>>, Fault>> {
        let held = self.documents.latest_from(url.as_str());
        if held.is_some_and(|held| self.documents.withdrawals.has_document(&held.sha256)) {
            self.tally.withdrawn += 1;
            return Ok(Ok(None));
        }
        Ok(Err(Fault::WrongBody("its file in raw/objects is damaged; delete that file and fetch again".into())))
    }

    pub(super) fn held(&self, url: &Url) -> Option<Vec<u8>> {
        read_object(self.workspace, &self.documents.latest_from(url.as_str())?.sha256)
    }

    pub(super) fn keep(&mut self, from: Provenance, bytes: &[u8]) -> Result<()> {
        if self.listing.is_none() {
            match self.documents.store(from, bytes)? {
                Stored::New | Stored::Restored => self.tally.new += 1,
                Stored::Already => self.tally.unchanged += 1,
                Stored::Withdrawn => self.tally.withdrawn += 1,
            }
        }
        Ok(())
    }
}

/// `base` with more path segments, each escaped.
pub(super) fn under<'a>(base: &Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

/// Accepts a whole PDF, or a Word file.
pub(super) fn is_paper(body: &[u8]) -> Result<(), String> {
    match FileFormat::of(body) {
        FileFormat::Pdf if !body[body.len().saturating_sub(4096)..].windows(5).any(|window| window == b"%%EOF") => {
            Err("the PDF is cut short".into())
        }
        FileFormat::Pdf | FileFormat::Zip | FileFormat::LegacyOffice => Ok(()),
        _ => Err("the reply is neither a PDF nor a Word file".into()),
    }
}
