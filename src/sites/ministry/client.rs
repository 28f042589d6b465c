//! Follows the Ministry's pages from the hub to each year's sheets, keys and notices.
//! Addresses are only ever found on a page or named in `sources.toml`.

use std::collections::{BTreeSet, HashSet, VecDeque};

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use url::Url;

use super::{MinistryPage, PageLink};
use crate::config::sources::{MinistrySettings, Site};
use crate::law::exam::exam_years;
use crate::progress::Progress;
use crate::sites::checks::require_pdf_or_word_file;
use crate::sites::fetcher::{FetchError, Fetcher, Naming, OnNotFound, ParsedResponse, Refresh, WantedDocument};
use crate::store::documents::Provenance;
use crate::text::words::Words;
use crate::text::{decode, regex, sha256};

/// No link is followed from a page that is this many links from the hub.
const MAX_DEPTH: usize = 3;
/// A crawl that reaches more pages has strayed.
const MAX_PAGES: usize = 1000;
const HTML: &str = "text/html";

/// A page that is waiting to be read.
struct PageVisit {
    url: Url,
    /// The words of the link that led here.
    label: String,
    /// How many links it is from the hub.
    depth: usize,
    /// Whether its failure is only a warning.
    is_optional: bool,
}

/// A question sheet or a key to download.
struct LinkedPaper {
    url: Url,
    name: String,
    year: Option<i32>,
}

/// Downloads every sheet, key and notice from `settings.first_year` on.
pub fn fetch(fetcher: &mut Fetcher, settings: &MinistrySettings) -> Result<()> {
    let hub = Site::Ministry.address()?;
    let queue = starting_pages(&hub, settings)?;
    let crawler = Crawler { fetcher, first_year: settings.first_year, queue, papers: Vec::new() };
    let mut papers = crawler.find_papers()?;
    for file in &settings.files {
        let name = file.rsplit('/').next().unwrap_or(file).to_owned();
        papers.push(LinkedPaper { url: configured_address(&hub, file)?, name, year: last_year_in(file) });
    }
    ensure!(!papers.is_empty(), "{hub}: no question sheet or key was found on this page or those that it links to");
    warn_of_missing_years(&papers, settings.first_year);

    let mut seen_addresses = HashSet::new();
    papers.retain(|paper| seen_addresses.insert(paper.url.clone()));
    let progress = Progress::new("fetching exams", papers.len());
    for LinkedPaper { url, name, .. } in papers {
        // An attachment gets a new address when it is republished. A file elsewhere may be replaced in place.
        let refresh = if url.path().contains("/attachment/") { Refresh::IfCheap } else { Refresh::Always };
        let check = &require_pdf_or_word_file;
        let naming = Naming::ServersFirst;
        fetcher.download(&WantedDocument { url, name, naming, accept: "*/*", check, refresh, revision: None })?;
        progress.advance();
    }
    Ok(())
}

/// The hub, and then the pages that `sources.toml` names.
fn starting_pages(hub: &Url, settings: &MinistrySettings) -> Result<VecDeque<PageVisit>> {
    let mut queue = VecDeque::new();
    queue.push_back(PageVisit { url: hub.clone(), label: String::new(), depth: 0, is_optional: false });
    for page in &settings.pages {
        let url = configured_address(hub, page)?;
        queue.push_back(PageVisit { url, label: String::new(), depth: 1, is_optional: false });
    }
    for page in &settings.notice_pages {
        let url = configured_address(hub, page)?;
        queue.push_back(PageVisit { url, label: String::new(), depth: 1, is_optional: true });
    }
    Ok(queue)
}

/// An address from `sources.toml`, which may be relative to the hub.
fn configured_address(hub: &Url, text: &str) -> Result<Url> {
    hub.join(text.trim()).with_context(|| format!("sources.toml: `{text}` is not an address"))
}

fn warn_of_missing_years(papers: &[LinkedPaper], first_year: i32) {
    let found_years: BTreeSet<i32> = papers.iter().filter_map(|paper| paper.year).collect();
    let missing_years: Vec<String> = exam_years(first_year, Utc::now().date_naive())
        .filter(|year| !found_years.contains(year))
        .map(|year| year.to_string())
        .collect();
    if !missing_years.is_empty() {
        let years = missing_years.join(", ");
        tracing::warn!("the Ministry's pages have no papers of {years}; sources.toml can name more pages");
    }
}

/// A breadth-first walk of the pages, which stores the notices and collects the papers' addresses.
struct Crawler<'a, 'b> {
    fetcher: &'a mut Fetcher<'b>,
    first_year: i32,
    queue: VecDeque<PageVisit>,
    papers: Vec<LinkedPaper>,
}

impl Crawler<'_, '_> {
    fn find_papers(mut self) -> Result<Vec<LinkedPaper>> {
        let mut visited = HashSet::new();
        while let Some(visit) = self.queue.pop_front() {
            if !visited.insert(visit.url.clone()) {
                continue;
            }
            ensure!(
                visited.len() <= MAX_PAGES,
                "{}: the links lead to over {MAX_PAGES} pages; the site's structure may have changed",
                visit.url
            );
            match self.fetcher.read(&visit.url, HTML, OnNotFound::GiveUp, parse_page) {
                Ok(read) => self.take_page(&visit, &read)?,
                Err(FetchError::RequestFailed(fault)) if visit.is_optional => tracing::warn!("{}: {fault}", visit.url),
                Err(FetchError::RequestFailed(fault)) => self.fetcher.report_failure(&visit.url, fault),
                Err(FetchError::SiteStopped(error)) => return Err(error),
            }
        }
        self.papers.retain(|paper| paper.year.is_none_or(|year| year >= self.first_year));
        Ok(self.papers)
    }

    /// Stores a page if it is a notice, collects its papers, and queues the pages that it leads to.
    fn take_page(&mut self, visit: &PageVisit, read: &ParsedResponse<MinistryPage>) -> Result<()> {
        let page = &read.parsed;
        let page_address = &read.response.url;
        if page.is_about_list_of_acts() {
            store_notice(self.fetcher, &visit.url, page, &read.response.body)?;
        }

        let subject = format!("{} {}", page.title, visit.label);
        let papers = papers_on(page, page_address, visit, &subject);
        let onward_links: Vec<&PageLink> = page.links.iter().filter(|link| leads_to_exams(link, visit)).collect();
        let promises_sheets = plain_words(&subject).starts_with("zestaw");
        if promises_sheets && papers.is_empty() && onward_links.is_empty() && !visit.is_optional {
            let why = "its title promises question sheets, but it has no attachment or link for them; its markup may have changed";
            self.fetcher.report_failure(&visit.url, why);
        }
        self.papers.extend(papers);

        self.queue_links(&onward_links, page_address, visit)?;
        if let Some(href) = &page.next_page
            && let Some(url) = address_on_same_site(page_address, href)
        {
            let label = String::new();
            self.queue.push_back(PageVisit { url, label, depth: visit.depth, is_optional: visit.is_optional });
        }
        Ok(())
    }

    /// Queues the links that are about a wanted year and stay within the page's section of the site.
    fn queue_links(&mut self, links: &[&PageLink], page_address: &Url, visit: &PageVisit) -> Result<()> {
        let section = page_address.join(".")?;
        if visit.depth >= MAX_DEPTH {
            return Ok(());
        }
        for link in links {
            let Some(url) = address_on_same_site(page_address, &link.href) else { continue };
            let is_too_old = last_year_in(&link.label).is_some_and(|year| year < self.first_year);
            if is_too_old || !url.path().starts_with(section.path()) {
                continue;
            }
            let is_essential = link.is_child_page || plain_words(&link.label).contains("zestaw");
            let is_optional = visit.is_optional || !is_essential;
            self.queue.push_back(PageVisit { url, label: link.label.clone(), depth: visit.depth + 1, is_optional });
        }
        Ok(())
    }
}

fn parse_page(body: &[u8]) -> Result<MinistryPage> {
    let markup = decode(body)?;
    Ok(MinistryPage::parse(&markup)?)
}

/// The sheets and keys among a page's attachments. `subject` is the page's title with the link that led to it.
fn papers_on(page: &MinistryPage, page_address: &Url, visit: &PageVisit, subject: &str) -> Vec<LinkedPaper> {
    let mut papers = Vec::new();
    for link in page.attachments.iter().filter(|link| is_exam_paper(&link.label, subject)) {
        let name = link.file_name.as_ref().unwrap_or(&link.label).clone();
        let year = last_year_in(&link.label).or(last_year_in(subject));
        match address_on_same_site(page_address, &link.href) {
            Some(url) => papers.push(LinkedPaper { url, name, year }),
            None => {
                tracing::warn!("{}: `{name}` is on another site, {}; sources.toml can name it", visit.url, link.href);
            }
        }
    }
    papers
}

/// Where a link on a page leads, without its fragment. `None` if it leaves the site.
fn address_on_same_site(page_address: &Url, href: &str) -> Option<Url> {
    let mut url = page_address.join(href).ok()?;
    if url.origin() != page_address.origin() {
        return None;
    }
    url.set_fragment(None);
    Some(url)
}

/// Stores a notice of the list of acts. The rest of a page changes from day to day, so a notice is stored
/// again only when its own words do.
fn store_notice(fetcher: &mut Fetcher, url: &Url, page: &MinistryPage, body: &[u8]) -> Result<()> {
    let Some(notice) = page.notice() else {
        // An index of such notices has their title too.
        if page.links.is_empty() {
            tracing::warn!("{url}: the notice gives no date for the list of acts");
        }
        return Ok(());
    };
    let last_segment = url.path_segments().and_then(|mut segments| segments.next_back());
    let wanted = WantedDocument {
        url: url.clone(),
        name: format!("{}.html", last_segment.unwrap_or("notice")),
        naming: Naming::Ours,
        accept: HTML,
        check: &|_| Ok(()),
        refresh: Refresh::OnNewRevision,
        revision: Some(sha256(format!("{} {} {}", notice.date, page.title, page.text))),
    };
    if fetcher.is_current(&wanted) || fetcher.is_dry_run() {
        // This only counts or lists the notice, and makes no request.
        return fetcher.download(&wanted);
    }
    let provenance =
        Provenance { url: Some(url.to_string()), revision: wanted.revision, ..Provenance::file(&wanted.name) };
    fetcher.store(provenance, body)
}

/// The lower-case words of a sentence, a file name or an address, with single spaces between them.
fn plain_words(text: &str) -> String {
    Words::of(text).iter().collect::<Vec<_>>().join(" ")
}

/// Whether a link speaks of the exams, or is one of the hub's own child pages.
fn leads_to_exams(link: &PageLink, visit: &PageVisit) -> bool {
    let about_exams = regex!(r"zestaw\w* pyta|egzamin\w* (?:wst[eę]pn|konkursow)|wykaz\w* (?:tytu\w+ )?akt[oó]w");
    let words = plain_words(&format!("{} {}", link.label, link.href));
    about_exams.is_match(&words) || (visit.depth == 0 && link.is_child_page)
}

/// Whether an attachment is a sheet or key of an entrance exam, and not an answer card, a list of acts or
/// a paper of another exam.
fn is_exam_paper(label: &str, subject: &str) -> bool {
    let paper = regex!(r"\b(?:zestaw|pyta[nń]|test|klucz|odpowiedzi)");
    let entrance_exam = regex!("aplika|wst[eę]pn|konkursow|zestaw");
    let something_else = regex!(
        r"\bkart\w* odpowiedzi|akt[oó]w prawnych|s[eę]dziowsk|prokuratorsk|statysty|egzamin\w* (?:adwokacki|radcowski|notarialny|komorniczy)"
    );
    let label = plain_words(label);
    let label_and_subject = plain_words(&format!("{label} {subject}"));
    paper.is_match(&label) && entrance_exam.is_match(&label_and_subject) && !something_else.is_match(&label)
}

fn last_year_in(text: &str) -> Option<i32> {
    let found = regex!(r"(?:^|[^0-9])(20[0-9]{2})(?:$|[^0-9])").captures_iter(text).last()?;
    found[1].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sheets_and_keys_of_entrance_exams_are_papers() {
        let subject = "Egzamin wstępny na aplikację notarialną";
        assert!(is_exam_paper("Klucz odpowiedzi", subject));
        assert!(!is_exam_paper("Karta odpowiedzi", subject));
        assert!(!is_exam_paper("Test na egzamin notarialny", subject));
        assert!(!is_exam_paper("Klucz odpowiedzi", "Nabór na tłumaczy"));
    }

    #[test]
    fn a_link_is_followed_only_within_the_site() {
        let page = Url::parse("http://localhost/web/egzaminy").unwrap();
        assert_eq!(address_on_same_site(&page, "2020#top").unwrap().as_str(), "http://localhost/web/2020");
        assert_eq!(address_on_same_site(&page, "http://localhost:81/web/2020"), None);
    }

    #[test]
    fn a_longer_number_is_no_year() {
        assert_eq!(last_year_in("2019 r., poprawiony w 2020 r., nr 120215"), Some(2020));
        assert_eq!(last_year_in("20201"), None);
    }
}
