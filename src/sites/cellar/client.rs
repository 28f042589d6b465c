//! EU acts from Cellar, as XHTML in Polish: the Official Journal's text, and each consolidated version.

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::{SparqlReply, VersionSeries, XHTML, celex_number_of};
use crate::config::sources::{CelexNumber, CellarSettings, Site};
use crate::http::SiteFault;
use crate::law::act::ActId;
use crate::progress::Progress;
use crate::sites::address::{address_under, file_stem_of, in_language};
use crate::sites::checks::require_whole_page;
use crate::sites::fetcher::{Delivery, FetchError, Fetcher, Naming, OnNotFound, Refresh, WantedDocument};

/// Cellar names languages by ISO 639-3.
const POLISH: &str = "pol";
const SPARQL_JSON: &str = "application/sparql-results+json";
const XHTML_NAMESPACE: &str = "http://www.w3.org/1999/xhtml";
/// How `Artykuł` starts, whether its last letter is written as itself or as an entity.
const POLISH_ARTICLE_LABEL: &str = "Artyku";

/// Downloads each text of these acts that is not held yet. A text never changes under its number.
pub fn fetch(fetcher: &mut Fetcher, acts: &[&ActId], settings: &CellarSettings) -> Result<()> {
    let mut client = CellarClient { fetcher, base: Site::Cellar.address()? };
    let progress = Progress::new("fetching EU acts", acts.len());
    for &act in acts {
        match settings.celex.get(act).cloned().or_else(|| celex_number_of(act)) {
            Some(number) => client.download_act(act, &number)?,
            None => tracing::warn!("{act}: its CELEX number is not known; give it under [cellar] in sources.toml"),
        }
        progress.advance();
    }
    Ok(())
}

struct CellarClient<'a, 'b> {
    fetcher: &'a mut Fetcher<'b>,
    base: Url,
}

impl CellarClient<'_, '_> {
    fn download_act(&mut self, act: &ActId, number: &CelexNumber) -> Result<()> {
        self.download_text(act, &number.to_string())?;
        for version in self.consolidated_versions(act, number)? {
            self.download_text(act, &version)?;
        }
        Ok(())
    }

    /// The numbers of an act's consolidated versions, oldest first. A failed request is reported and gives none.
    fn consolidated_versions(&mut self, act: &ActId, number: &CelexNumber) -> Result<Vec<String>> {
        let series = VersionSeries::of(number);
        let mut url = address_under(&self.base, ["webapi", "rdf", "sparql"]);
        url.query_pairs_mut().append_pair("query", &series.query());
        match self.fetcher.read(&url, SPARQL_JSON, OnNotFound::GiveUp, parse_sparql_reply) {
            Ok(read) => Ok(series.days_in(&read.parsed).into_iter().map(|day| series.number_on(day)).collect()),
            Err(FetchError::RequestFailed(fault)) => {
                self.fetcher.report_failure(format_args!("{act}: Cellar's list of its consolidated versions"), fault);
                Ok(Vec::new())
            }
            Err(FetchError::SiteStopped(error)) => Err(error),
        }
    }

    fn download_text(&mut self, act: &ActId, number: &str) -> Result<()> {
        let wanted = WantedDocument {
            url: in_language(address_under(&self.base, ["resource", "celex", number]), POLISH),
            name: format!("{}.{}.xhtml", file_stem_of(act), number.replace('/', "_")),
            naming: Naming::Ours,
            accept: XHTML,
            check: &require_polish_act,
            refresh: Refresh::OnNewRevision,
            revision: None,
        };
        if self.fetcher.download_if_offered(&wanted)? == Delivery::NotOffered {
            tracing::warn!("{act}: Cellar does not have {number} as one XHTML file in Polish");
        }
        Ok(())
    }
}

fn parse_sparql_reply(body: &[u8]) -> Result<SparqlReply> {
    serde_json::from_slice(body).context("not a SPARQL reply")
}

/// Accepts a whole page with articles in Polish. A document in another language counts as none.
fn require_polish_act(body: &[u8]) -> Result<()> {
    let page = require_whole_page(body)?;
    if page.contains(POLISH_ARTICLE_LABEL) {
        return Ok(());
    }
    ensure!(page.contains(XHTML_NAMESPACE), "a web page came in place of the act");
    bail!(SiteFault::NotFound)
}
