//! Identifies an EU act from its title and its running head.

use super::paragraph::{EuDocument, EuParagraph};
use crate::law::act::{ActId, ActName};
use crate::law::date::first_date;
use crate::law::print::PrintLayout;
use crate::read::rejection::Rejection;
use crate::read::statute::title::TitlePage;
use crate::text::regex;

/// The title is within this many paragraphs of the start, after a running head and a disclaimer.
const PARAGRAPHS_TO_TITLE: usize = 30;
/// A title has its kind, its date and its subject, each of which may take two paragraphs.
const MOST_TITLE_PARAGRAPHS: usize = 5;

/// The words that end each treaty's title in capitals, its id and its name.
const TREATIES: [(&str, &str, &str); 3] = [
    ("O FUNKCJONOWANIU UNII EUROPEJSKIEJ", "EU/TFUE", "Traktat o funkcjonowaniu Unii Europejskiej"),
    ("O UNII EUROPEJSKIEJ", "EU/TUE", "Traktat o Unii Europejskiej"),
    ("PRAW PODSTAWOWYCH UNII EUROPEJSKIEJ", "EU/KPP", "Karta praw podstawowych Unii Europejskiej"),
];

pub fn read(document: &EuDocument) -> Result<TitlePage, Rejection> {
    let kind = regex!(r"^(?:ROZPORZĄDZENIE|DYREKTYWA|DECYZJA|TRAKTAT|KARTA|WERSJ[AE] SKONSOLIDOWAN[AE])\b");
    let start = document.paragraphs.iter().take(PARAGRAPHS_TO_TITLE).position(|it| kind.is_match(&it.text));
    let start =
        start.ok_or_else(|| rejection("it has no Polish title of a regulation, directive, decision or treaty"))?;
    let title = title_from(&document.paragraphs[start..]);
    let is_treaty = regex!("^(?:TRAKTAT|KARTA|WERSJ)").is_match(&title);
    let (id, name) = if is_treaty { treaty(&title)? } else { (numbered_id(&title), name_in(&title)?) };

    let day = first_date(&document.running_head).ok_or_else(|| rejection("its running head gives no day"))?;
    // A consolidated text's running head has the day from which its wording applies.
    let is_from_journal = !regex!("[—–] PL [—–]").is_match(&document.running_head);
    let layout = if is_from_journal && !is_treaty { PrintLayout::Original } else { PrintLayout::Consolidated };
    Ok(TitlePage { layout, name, id, printed: day, published: is_from_journal.then_some(day), as_of: day })
}

fn rejection(fault: &str) -> Rejection {
    Rejection::unknown(format!("laid out as an act from EUR-Lex, but {fault}"))
}

/// The title that the first paragraph starts: its capitals, and then the date and subject in lower case.
fn title_from(paragraphs: &[EuParagraph]) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for EuParagraph { text, .. } in paragraphs.iter().take(MOST_TITLE_PARAGRAPHS) {
        let is_past_date = parts.iter().any(|part| part.contains("z dnia"));
        if is_past_date && !text.starts_with(char::is_lowercase) {
            break;
        }
        parts.push(text);
    }
    parts.join(" ")
}

fn treaty(title: &str) -> Result<(Option<ActId>, ActName), Rejection> {
    if title.starts_with("WERSJE") {
        return Err(rejection("it holds both treaties; add a file for each"));
    }
    let title = title.to_uppercase();
    let named = TREATIES.iter().filter_map(|(words, id, name)| Some((title.find(words)?, id, name)));
    let (_, id, name) = named.min().ok_or_else(|| rejection("it is neither TUE, TFUE nor the Charter"))?;
    Ok((id.parse().ok(), ActName { date: None, title: (*name).to_owned() }))
}

/// The date in a title, and the subject that follows it.
fn name_in(title: &str) -> Result<ActName, Rejection> {
    let date_start = title.find("z dnia").ok_or_else(|| rejection("its title has no date"))?;
    Ok(ActName::from_full_title(&title[date_start..]))
}

/// The id in `(UE) 2016/679` or `(WE) NR 593/2008`. Until 2015 directives and decisions were numbered in series of
/// their own, as in `2008/48/WE`. They get no id, as it would be a regulation's.
fn numbered_id(title: &str) -> Option<ActId> {
    let number = regex!(r"\((?:UE|WE|EWG)[^)]*\) (?<old>(?i:nr) )?(?<first>[0-9]{1,4})/(?<second>[0-9]{1,4})");
    let found = number.captures(title.split("z dnia").next()?)?;
    let (first, second) = (&found["first"], &found["second"]);
    let (year, number) = if found.name("old").is_some() { (second, first) } else { (first, second) };
    let century = if year.len() == 2 { "19" } else { "" };
    format!("EU/{century}{year}/{number}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_has_the_year_first_and_is_never_that_of_an_act_which_the_title_cites() {
        let id = |title| numbered_id(title).map(|id| id.to_string());
        assert_eq!(id("ROZPORZĄDZENIE WYKONAWCZE KOMISJI (UE) 2031/7 z dnia").unwrap(), "EU/2031/7");
        assert_eq!(id("ROZPORZĄDZENIE RADY (WE) NR 2012/2003 z dnia").unwrap(), "EU/2003/2012");
        assert_eq!(id("ROZPORZĄDZENIE RADY (EWG) nr 12/92 z dnia").unwrap(), "EU/1992/12");
        assert_eq!(id("DYREKTYWA 2008/7/WE z dnia 1 maja 2008 r. zmieniająca rozporządzenie (WE) nr 1/2003"), None);
    }
}
