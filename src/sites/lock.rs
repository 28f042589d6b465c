//! Gets exactly the documents of another workspace's manifest, so that its data set can be rebuilt.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use url::Url;

use super::courts::root_of;
use super::fetcher::Fetcher;
use crate::progress::Progress;
use crate::store::documents::{Arrival, arrivals, read_object};
use crate::text::display::one_line;
use crate::text::file_format::FileFormat;
use crate::text::sha256;

pub fn fetch(fetcher: &mut Fetcher, manifest: &Path) -> Result<()> {
    let arrivals = arrivals(manifest)?;
    ensure!(
        !arrivals.is_empty(),
        "{}: no manifest lines; give a workspace's raw/manifest, or its files joined into one",
        manifest.display()
    );
    let (bar, mut tried, mut lost) =
        (Progress::new("fetching the manifest's documents", arrivals.len()), HashSet::new(), Vec::new());
    for arrival in &arrivals {
        bar.advance();
        if fetcher.documents.withdrawals.has_document(&arrival.sha256) {
            fetcher.tally.withdrawn += 1;
        } else if let Some(bytes) = read_object(fetcher.workspace, &arrival.sha256) {
            fetcher.keep(arrival.from.clone(), &bytes)?;
        } else if tried.insert((&arrival.sha256, &arrival.from.url))
            && let Err(why) = get(fetcher, arrival)?
        {
            lost.push((arrival, why));
        }
    }
    // A document that arrived in several ways needs only one of them to work.
    for (Arrival { sha256, from, .. }, why) in lost {
        if read_object(fetcher.workspace, sha256).is_none() {
            fetcher.fail(format_args!("{} ({})", from.name, from.url.as_deref().unwrap_or(&sha256[..8])), why);
        }
    }
    Ok(())
}

fn get(fetcher: &mut Fetcher, Arrival { sha256: hash, from, .. }: &Arrival) -> Result<Result<(), String>> {
    let url =
        from.url.as_deref().and_then(|url| Url::parse(url).ok()).filter(|url| matches!(url.scheme(), "http" | "https"));
    let Some(url) = url else {
        return Ok(Err("it was added by hand and has no address; get the file from the manifest's author".into()));
    };
    if let Some(listing) = &mut fetcher.listing {
        fetcher.tally.new += 1;
        return Ok(Ok(writeln!(listing, "{url}\t{}", one_line(&from.name))?));
    }
    // A firewall's page or an `<error>` is worth another try. Another version of the document is not.
    let check = |body: &[u8]| {
        let head = String::from_utf8_lossy(&body[..body.len().min(1024)]);
        let is_page = FileFormat::of(body) == FileFormat::Markup
            && !matches!(root_of(&head).as_deref(), Some("xPart" | "judgement"));
        let is_expected_page = from.name.ends_with(".html") && !head.contains("Request Rejected");
        if sha256(body) == *hash || !is_page || is_expected_page {
            Ok(())
        } else {
            Err("a web page came in place of the document".to_owned())
        }
    };
    let accept = if from.name.ends_with(".xml") { "text/xml" } else { "*/*" };
    Ok(match fetcher.read(&url, accept, check)? {
        Ok(((), response)) if sha256(&response.body) == *hash => Ok(fetcher.keep(from.clone(), &response.body)?),
        Ok(((), response)) => {
            Err(format!("its hash differs: the manifest has {hash}, and the site now gives {}", sha256(&response.body)))
        }
        Err(fault) => Err(fault.to_string()),
    })
}
