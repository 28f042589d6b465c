//! A page of gov.pl.

pub mod client;

use chrono::NaiveDate;
use scraper::ElementRef;
use serde::{Deserialize, Serialize};

use super::html::{self, first, select, words};
use crate::law::date::first_date;
use crate::law::exam::{ExamId, ExamType};
use crate::text::regex;

#[derive(Debug)]
pub struct Page {
    pub title: String,
    pub text: String,
    pub attachments: Vec<Link>,
    /// Its child pages, and the links in its text.
    pub links: Vec<Link>,
    pub next_page: Option<String>,
    first_published: Option<NaiveDate>,
}

#[derive(Debug)]
pub struct Link {
    pub href: String,
    pub label: String,
    pub file_name: Option<String>,
    pub is_child_page: bool,
}

/// The day on which the list of acts was announced for some exams.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub exams: Vec<ExamId>,
    pub date: NaiveDate,
}

impl Page {
    pub fn parse(html: &str) -> Result<Self, String> {
        let document = html::parse(html)?;
        let article = first(document.root_element(), "article.article-area__article");
        let article =
            article.ok_or("the page has no `article.article-area__article`; the site's markup may have changed")?;
        let (listed, aside) =
            (select(article, ".art-prev a"), select(article, ".pagination a, .metrics a, .metric-history a"));
        let link = |anchor: &ElementRef| Link {
            href: anchor.attr("href").unwrap_or_default().trim().to_owned(),
            label: words(*anchor),
            file_name: first(*anchor, "span.extension").map(words),
            is_child_page: listed.contains(anchor),
        };
        let anchors = select(article, "a[href]").into_iter().filter(|anchor| !aside.contains(anchor));
        let is_file =
            |link: &Link| link.file_name.is_some() || regex!(r"(?i)/attachment/|\.(?:pdf|docx?)$").is_match(&link.href);
        let (attachments, links) = anchors.map(|anchor| link(&anchor)).partition(is_file);
        Ok(Self {
            title: first(article, "h1, h2").map(words).unwrap_or_default(),
            text: select(article, ".intro, .editor-content").into_iter().map(words).collect::<Vec<_>>().join(" "),
            attachments,
            links,
            next_page: first(document.root_element(), "a#js-pagination-page-next")
                .and_then(|next| next.attr("href"))
                .map(Into::into),
            first_published: html::definition(article, "Pierwsza publikacja").and_then(|date| first_date(&date)),
        })
    }

    pub fn is_about_list_of_acts(&self) -> bool {
        regex!(r"(?i)wykaz\w* (?:tytułów )?aktów prawnych").is_match(&self.title)
            && self.title.to_lowercase().contains("aplika")
    }

    /// The day is the one whose law the notice says it states, or else its own date, or else that of the page.
    pub fn notice(&self) -> Option<Notice> {
        let text = format!("{} {}", self.title, self.text);
        let dated = |words: &regex::Regex| first_date(&words.captures(&text)?[1]);
        let stated = dated(regex!(r"stan\w* prawn\w+ (?:obowiązując\w+ )?(?:na dzień|w dniu) (.{1,30})"));
        let own = dated(regex!(r"(?i)ogłoszeni\w+ [^.]{0,150}?z dnia (.{1,30})"));
        let year = regex!(r"\bw (20[0-9]{2}) r").captures(&self.title).and_then(|found| found[1].parse::<i32>().ok());
        // A statute that the notice cites has a date too, but not one of the exam's year.
        let mut dates = [stated, own, self.first_published].into_iter().flatten();
        let date = dates.find(|date| year.is_none_or(|year| chrono::Datelike::year(date) == year))?;
        let year = chrono::Datelike::year(&date);
        let exams: Vec<ExamId> = ExamType::named_in(&self.title).map(|exam_type| ExamId { year, exam_type }).collect();
        (self.is_about_list_of_acts() && !exams.is_empty()).then_some(Notice { exams, date })
    }
}
