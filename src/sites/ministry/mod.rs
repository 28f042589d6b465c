//! A page of the Ministry of Justice on gov.pl.

pub mod client;

use chrono::{Datelike, NaiveDate};
use regex::Regex;
use scraper::ElementRef;
use serde::{Deserialize, Serialize};

use super::html::{self, NestedTooDeeply};
use crate::law::date::first_date;
use crate::law::exam::{ExamId, ExamType};
use crate::text::regex;

/// The article of a page, without the site's menus and footer.
#[derive(Debug)]
pub struct MinistryPage {
    title: String,
    text: String,
    /// The links that lead to files.
    attachments: Vec<PageLink>,
    /// Its child pages, and the links in its text.
    links: Vec<PageLink>,
    /// The address of the rest of a list that has several pages.
    next_page: Option<String>,
    first_published: Option<NaiveDate>,
}

#[derive(Debug)]
struct PageLink {
    href: String,
    /// The words of the link.
    label: String,
    /// The name that the page shows for an attachment.
    file_name: Option<String>,
    is_child_page: bool,
}

/// The day on which the list of acts was announced for some exams.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListNotice {
    pub exams: Vec<ExamId>,
    pub date: NaiveDate,
}

/// Why some HTML cannot be read as a page of the Ministry.
#[derive(Debug, thiserror::Error)]
pub enum MinistryPageError {
    #[error(transparent)]
    NestedTooDeeply(#[from] NestedTooDeeply),
    #[error("the page has no `article.article-area__article`; the site's markup may have changed")]
    NoArticle,
}

impl MinistryPage {
    pub fn parse(markup: &str) -> Result<Self, MinistryPageError> {
        let document = html::parse(markup)?;
        let root = document.root_element();
        let article = html::first(root, "article.article-area__article").ok_or(MinistryPageError::NoArticle)?;
        let (attachments, links) = links_in(article).into_iter().partition(PageLink::leads_to_file);
        let text_blocks = html::select(article, ".intro, .editor-content");
        let text_blocks: Vec<String> = text_blocks.into_iter().map(html::words).collect();
        let next_page_anchor = html::first(root, "a#js-pagination-page-next");
        Ok(Self {
            title: html::first(article, "h1, h2").map(html::words).unwrap_or_default(),
            text: text_blocks.join(" "),
            attachments,
            links,
            next_page: next_page_anchor.and_then(|anchor| anchor.attr("href")).map(String::from),
            first_published: html::definition(article, "Pierwsza publikacja").and_then(|date| first_date(&date)),
        })
    }

    /// Whether its title speaks of the list of acts for an entrance exam.
    fn is_about_list_of_acts(&self) -> bool {
        regex!(r"(?i)wykaz\w* (?:tytułów )?aktów prawnych").is_match(&self.title)
            && self.title.to_lowercase().contains("aplika")
    }

    /// The notice of the list of acts that this page is, if it is one and has a date.
    pub fn notice(&self) -> Option<ListNotice> {
        if !self.is_about_list_of_acts() {
            return None;
        }
        let date = self.date_of_notice()?;
        let exam_types = ExamType::named_in(&self.title);
        let exams: Vec<ExamId> = exam_types.map(|exam_type| ExamId { year: date.year(), exam_type }).collect();
        if exams.is_empty() { None } else { Some(ListNotice { exams, date }) }
    }

    /// The day whose law the notice says it states, or else its own date, or else that of the page.
    fn date_of_notice(&self) -> Option<NaiveDate> {
        let text = format!("{} {}", self.title, self.text);
        let date_after = |pattern: &Regex| first_date(&pattern.captures(&text)?[1]);
        let law_date = date_after(regex!(r"stan\w* prawn\w+ (?:obowiązując\w+ )?(?:na dzień|w dniu) (.{1,30})"));
        let own_date = date_after(regex!(r"(?i)ogłoszeni\w+ [^.]{0,150}?z dnia (.{1,30})"));
        let mut dates = [law_date, own_date, self.first_published].into_iter().flatten();
        // A statute that the notice cites has a date too, but not one of the exam's year.
        let exam_year = self.year_in_title();
        dates.find(|date| exam_year.is_none_or(|year| date.year() == year))
    }

    fn year_in_title(&self) -> Option<i32> {
        let found = regex!(r"\bw (20[0-9]{2}) r").captures(&self.title)?;
        found[1].parse().ok()
    }
}

impl PageLink {
    fn leads_to_file(&self) -> bool {
        self.file_name.is_some() || regex!(r"(?i)/attachment/|\.(?:pdf|docx?)$").is_match(&self.href)
    }
}

/// The links of an article, without those of its pagination and its history of changes.
fn links_in(article: ElementRef) -> Vec<PageLink> {
    let child_pages = html::select(article, ".art-prev a");
    let ignored = html::select(article, ".pagination a, .metrics a, .metric-history a");
    let mut links = Vec::new();
    for anchor in html::select(article, "a[href]") {
        if !ignored.contains(&anchor) {
            links.push(PageLink {
                href: anchor.attr("href").unwrap_or_default().trim().to_owned(),
                label: html::words(anchor),
                file_name: html::first(anchor, "span.extension").map(html::words),
                is_child_page: child_pages.contains(&anchor),
            });
        }
    }
    links
}
