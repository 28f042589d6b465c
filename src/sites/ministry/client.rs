//! Follows the Ministry's pages from the hub to each year's sheets, keys and notices.
//! Addresses are only ever found on a page or named in `sources.toml`.

use std::collections::{BTreeSet, HashSet, VecDeque};

use anyhow::{Context, Result, ensure};
use url::Url;

use super::{Link, Page};
use crate::config::sources::{Ministry, Site};
use crate::law::exam::exam_years;
use crate::progress::Progress;
use crate::sites::fetcher::{Fetcher, Refresh, Wanted, is_paper};
use crate::store::documents::Provenance;
use crate::text::words::Words;
use crate::text::{decode, regex, sha256};

const MAX_DEPTH: usize = 3;
const MAX_PAGES: usize = 1000;

struct Visit {
    url: Url,
    /// The words of the link that led here.
    label: String,
    depth: usize,
    /// Whether its failure is only a warning.
    is_optional: bool,
}

struct Paper {
    url: Url,
    name: String,
    year: Option<i32>,
}

pub fn fetch(fetcher: &mut Fetcher, settings: &Ministry) -> Result<()> {
    let hub = Site::Ministry.address()?;
    let address =
        |text: &String| hub.join(text.trim()).with_context(|| format!("sources.toml: `{text}` is not an address"));
    let mut queue = VecDeque::from([Visit { url: hub.clone(), label: String::new(), depth: 0, is_optional: false }]);
    for (pages, is_optional) in [(&settings.pages, false), (&settings.notice_pages, true)] {
        for page in pages {
            queue.push_back(Visit { url: address(page)?, label: String::new(), depth: 1, is_optional });
        }
    }
    let mut papers = crawl(fetcher, queue, settings.first_year)?;
    for file in &settings.files {
        papers.push(Paper {
            url: address(file)?,
            name: file.rsplit('/').next().unwrap_or(file).to_owned(),
            year: year_in(file),
        });
    }
    ensure!(!papers.is_empty(), "{hub}: no question sheet or key was found on this page or those that it links to");

    let found_years: BTreeSet<i32> = papers.iter().filter_map(|paper| paper.year).collect();
    let missing =
        exam_years(settings.first_year, chrono::Utc::now().date_naive()).filter(|year| !found_years.contains(year));
    let missing: Vec<String> = missing.map(|year| year.to_string()).collect();
    if !missing.is_empty() {
        tracing::warn!(
            "the Ministry's pages have no papers of {}; sources.toml can name more pages",
            missing.join(", ")
        );
    }
    let mut seen = HashSet::new();
    papers.retain(|paper| seen.insert(paper.url.clone()));
    let bar = Progress::new("fetching exams", papers.len());
    for Paper { url, name, .. } in papers {
        // An attachment gets a new address when it is republished. A file elsewhere may be replaced in place.
        let refresh = if url.path().contains("/attachment/") { Refresh::IfCheap } else { Refresh::Always };
        fetcher.download(&Wanted { url, name, accept: "*/*", check: &is_paper, refresh, revision: None })?;
        bar.advance();
    }
    Ok(())
}

fn crawl(fetcher: &mut Fetcher, mut queue: VecDeque<Visit>, first_year: i32) -> Result<Vec<Paper>> {
    let (mut papers, mut seen) = (Vec::new(), HashSet::new());
    while let Some(visit) = queue.pop_front() {
        if !seen.insert(visit.url.clone()) {
            continue;
        }
        ensure!(
            seen.len() <= MAX_PAGES,
            "{}: the links lead to over {MAX_PAGES} pages; the site's structure may have changed",
            visit.url
        );
        let (page, response) = match fetcher
            .read(&visit.url, "text/html", |body| Page::parse(&decode(body).map_err(|error| error.to_string())?))?
        {
            Ok(read) => read,
            Err(fault) if visit.is_optional => {
                tracing::warn!("{}: {fault}", visit.url);
                continue;
            }
            Err(fault) => {
                fetcher.fail(&visit.url, fault);
                continue;
            }
        };
        let subject = format!("{} {}", page.title, visit.label);
        let resolve = |href: &str| {
            let mut url = response.url.join(href).ok().filter(|url| url.origin() == response.url.origin())?;
            url.set_fragment(None);
            Some(url)
        };
        if page.is_about_list_of_acts() {
            keep_notice(fetcher, &visit.url, &page, &response.body)?;
        }

        let found_before = papers.len();
        for link in page.attachments.iter().filter(|link| is_exam_paper(link, &subject)) {
            let (name, year) =
                (link.file_name.clone().unwrap_or(link.label.clone()), year_in(&link.label).or(year_in(&subject)));
            match resolve(&link.href) {
                Some(url) => papers.push(Paper { url, name, year }),
                None => tracing::warn!(
                    "{}: `{name}` is on another site, {}; sources.toml can name it",
                    visit.url,
                    link.href
                ),
            }
        }
        let leads_on = |link: &&Link| {
            is_about_exams(&format!("{} {}", link.label, link.href)) || (visit.depth == 0 && link.is_child_page)
        };
        let onward: Vec<&Link> = page.links.iter().filter(leads_on).collect();
        if papers.len() == found_before
            && onward.is_empty()
            && regex!("^zestaw").is_match(&plain(&subject))
            && !visit.is_optional
        {
            fetcher.fail(&visit.url, "its title promises question sheets, but it has no attachment or link for them; its markup may have changed");
        }

        let section = response.url.join(".")?;
        let is_recent = |link: &&Link| year_in(&link.label).is_none_or(|year| year >= first_year);
        for link in onward.into_iter().filter(is_recent).filter(|_| visit.depth < MAX_DEPTH) {
            let is_optional = visit.is_optional || !(link.is_child_page || plain(&link.label).contains("zestaw"));
            let url = resolve(&link.href).filter(|url| url.path().starts_with(section.path()));
            queue.extend(url.map(|url| Visit { url, label: link.label.clone(), depth: visit.depth + 1, is_optional }));
        }
        queue.extend(page.next_page.as_deref().and_then(resolve).map(|url| Visit {
            url,
            label: String::new(),
            ..visit
        }));
    }
    papers.retain(|paper| paper.year.is_none_or(|year| year >= first_year));
    Ok(papers)
}

/// The rest of a page changes from day to day, so a notice is stored again only when its own words do.
fn keep_notice(fetcher: &mut Fetcher, url: &Url, page: &Page, body: &[u8]) -> Result<()> {
    let Some(notice) = page.notice() else {
        // An index of such notices has their title too.
        if page.links.is_empty() {
            tracing::warn!("{url}: the notice gives no date for the list of acts");
        }
        return Ok(());
    };
    let name = format!("{}.html", url.path_segments().and_then(|mut path| path.next_back()).unwrap_or("notice"));
    let revision = Some(sha256(format!("{} {} {}", notice.date, page.title, page.text)));
    let wanted = Wanted {
        url: url.clone(),
        name,
        accept: "text/html",
        check: &|_| Ok(()),
        refresh: Refresh::OnNewRevision,
        revision,
    };
    if fetcher.is_current(&wanted) || fetcher.listing.is_some() {
        return fetcher.download(&wanted);
    }
    fetcher.keep(
        Provenance { url: Some(url.to_string()), revision: wanted.revision, ..Provenance::file(&wanted.name) },
        body,
    )
}

/// Lower-case words, whether they came from a sentence, a file name or an address.
fn plain(text: &str) -> String {
    Words::of(text).iter().collect::<Vec<_>>().join(" ")
}

fn is_about_exams(text: &str) -> bool {
    regex!(r"zestaw\w* pyta|egzamin\w* (?:wst[eę]pn|konkursow)|wykaz\w* (?:tytu\w+ )?akt[oó]w").is_match(&plain(text))
}

/// Sheets and keys of the entrance exams, but not answer cards, lists of acts, or papers of the other exams.
fn is_exam_paper(link: &Link, subject: &str) -> bool {
    let label = plain(&link.label);
    let is_paper = regex!(r"\b(?:zestaw|pyta[nń]|test|klucz|odpowiedzi)").is_match(&label);
    let is_other = regex!(r"\bkart\w* odpowiedzi|akt[oó]w prawnych|s[eę]dziowsk|prokuratorsk|statysty|egzamin\w* (?:adwokacki|radcowski|notarialny|komorniczy)").is_match(&label);
    let is_entrance = regex!("aplika|wst[eę]pn|konkursow|zestaw").is_match(&plain(&format!("{label} {subject}")));
    is_paper && is_entrance && !is_other
}

/// The last year that a text names.
fn year_in(text: &str) -> Option<i32> {
    regex!(r"(?:^|[^0-9])(20[0-9]{2})(?:$|[^0-9])").captures_iter(text).last()?[1].parse().ok()
}
