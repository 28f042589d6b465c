//! Reads an act as first published from plain text: its place in the Journal of Laws, its title, and its articles,
//! either one to a line or wrapped as printed.

use unicode_normalization::UnicodeNormalization;

use super::title::TitlePage;
use super::{Statute, StatuteForm, missed_articles};
use crate::law::act::{ActId, ActName};
use crate::law::date::first_date;
use crate::law::division::Division;
use crate::law::print::{PrintLayout, Provision, ProvisionStatus};
use crate::law::running_text;
use crate::read::document::as_printed;
use crate::read::rejection::Rejection;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// The kind of act, such as USTAWA, is among this many first lines that have words.
const LINES_TO_KIND: usize = 8;
/// An act as first published has next to no repealed units. A text with more of them is a later one.
const MOST_REPEALED_UNITS: usize = 2;

/// `None` if the text does not open as an act does.
pub fn read(text: &str, problems: &mut Vec<Problem>) -> Result<Option<Statute>, Rejection> {
    let text: String = text.nfc().collect();
    let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_title = |pair: &[&str]| is_kind_of_act(pair[0]) && regex!(r"^(?i)z\s+(?:dnia|[0-9])").is_match(pair[1]);
    let Some(kind_line) = lines.windows(2).take(LINES_TO_KIND).position(is_title) else { return Ok(None) };
    let (front_matter, rest) = lines.split_at(kind_line);
    let title_length = rest.iter().skip(2).take_while(|line| !ends_title(line)).count();
    let (title_lines, body) = rest.split_at(2 + title_length);

    let title_page = title_page(&front_matter.join(" "), title_lines)?;
    let provisions = provisions(body, problems);
    if provisions.is_empty() {
        return Err(rejection("has no article; the first must start with `Art. 1.`"));
    }
    let repealed = provisions.iter().filter(|provision| provision.status == ProvisionStatus::Repealed);
    if repealed.count() > MOST_REPEALED_UNITS {
        return Err(rejection("has repealed units, so it is not the act as first published; add the PDF of this text"));
    }
    Ok(Some(Statute { title_page, form: StatuteForm::Text, pages: 1, provisions }))
}

fn rejection(fault: &str) -> Rejection {
    Rejection::unknown(format!("the plain text of a statute that {fault}"))
}

fn is_kind_of_act(line: &str) -> bool {
    line.len() < 100 && {
        let letters: String = line.split_whitespace().collect();
        regex!("^(?i:ustawa|dekret)$|^KONSTYTUCJA|^ROZPORZĄDZENIEPREZYDENTA").is_match(&letters)
    }
}

fn starts_body(line: &str) -> bool {
    regex!(r"^(?i)art\.\s*[0-9]").is_match(line) || Division::of_heading(line).is_some()
}

/// A mistyped label such as `**Art 1.**` counts, so that its article is reported, not taken for part of the title.
fn ends_title(line: &str) -> bool {
    starts_body(line) || regex!(r"^(?i)[*_#\s]*art(?:\.|ykuł)?\s*[0-9]").is_match(line)
}

/// `title_lines` are the kind of act, its date, and then its title.
fn title_page(front_matter: &str, title_lines: &[&str]) -> Result<TitlePage, Rejection> {
    let place =
        regex!(r"(?i)Dz\.\s?U\.\s*(?:z\s+)?([0-9]{4})(?:\s*r\.)?,?\s+(?:nr\s+[0-9]+,?\s+)?poz\.\s*([0-9]{1,5})\b");
    // Without its place, nothing shows that it is the published act rather than a bill or a later text.
    let Some(place) = place.captures(front_matter) else {
        return Err(rejection("does not open with its place in the Journal of Laws, such as `Dz.U. 2023 poz. 403`"));
    };
    if regex!("(?i)opracowano|kancelaria sejmu|ujednolicon|jednolit").is_match(front_matter) {
        return Err(rejection("is not the act as first published; add the PDF of this text"));
    }
    let dated = first_date(title_lines[1]).ok_or_else(|| rejection("has no date in its title"))?;
    let title = if title_lines[0].starts_with("KONSTYTUCJA") {
        "Konstytucja Rzeczypospolitej Polskiej".to_owned()
    } else {
        let full_title = normalised(&title_lines[1..].join(" "));
        ActName::from_full_title(&regex!("^z ([0-9])").replace(&full_title, "z dnia $1")).title
    };
    let published =
        regex!("(?i)Warszawa,").find(front_matter).and_then(|found| first_date(&front_matter[found.end()..]));
    let printed = published.unwrap_or(dated);
    Ok(TitlePage {
        layout: PrintLayout::Original,
        name: ActName { date: Some(dated), title },
        id: Some(ActId::in_journal(&place[1], &place[2])),
        printed,
        published,
        as_of: printed,
    })
}

fn provisions(body: &[&str], problems: &mut Vec<Problem>) -> Vec<Provision> {
    // A line that is a whole article is read alone, so that a lost quotation mark in it cannot hide the next.
    let is_line_per_article = body.iter().skip(1).all(|line| starts_body(line));
    let stretches: Vec<String> =
        if is_line_per_article { body.iter().map(|line| (*line).to_owned()).collect() } else { vec![body.join(" ")] };
    let mut articles = Vec::new();
    let mut place = None;
    for stretch in stretches {
        let running = running_text::read(&normalised(&stretch));
        if !running.lead.is_empty() {
            let message = format!("`{}` is in no article", crate::text::shortened(&running.lead, 60));
            problems.push(Problem::warning(Code::StrayText, message));
        }
        articles.extend(running.into_articles(&mut place));
    }
    problems.extend(missed_articles::among(&articles));
    articles.iter().flat_map(|article| article.provisions()).map(|(provision, _)| provision).collect()
}

/// Spells indexes, quotation marks and labels as the tables do, and drops footnote marks such as `[1]`.
fn normalised(text: &str) -> String {
    let text = as_printed(text);
    let text = regex!(r"\{([0-9]{1,3}[a-z]{0,3})\}").replace_all(&text, "^$1");
    let text = regex!(r"\[[0-9]{1,3}\]\)?|\[[0-9]{1,3}\)\]").replace_all(&text, "");
    let text = regex!(r"(§|Art\.)([0-9])").replace_all(&text, "$1 $2");
    let text = regex!(r"((?:§|Art\.) [0-9][0-9a-z^]*\.)([A-ZŁŚŻŹĆ§])").replace_all(&text, "$1 $2");
    let text = with_flattening_mended(&text);
    if text.contains('"') { with_polish_quotation_marks(&text) } else { text }
}

/// Mends what a page loses when it is flattened to text, where only one reading is possible.
fn with_flattening_mended(text: &str) -> String {
    let mends = [
        // The letter of a label is set apart: `Art. 22^1 a.`
        (regex!(r"((?:Art\.|§) [0-9][0-9a-z^]*) ([a-ps-z])\. ([A-ZŁŚŻŹĆ§0-9])"), "$1$2. $3"),
        // An article's label lacks its full stop: `Art. 9^1 § 1.`
        (regex!(r"(Art\. [0-9][0-9a-z^]*) (§ 1\. [A-ZŁŚŻŹĆ])"), "$1. $2"),
        (regex!(r"(brzmieni[eu]: „Art\. [0-9][0-9a-z^]*) (\p{Lu}\p{Ll})"), "$1. $2"),
        // An index has come down after a division's number, or after a lost space: `dział II 1`, `§ 1^1 i1 2`.
        (regex!(r"((?i:tytu|dzia)\w{1,3} [IVXL]+) ([1-9])([ .,;]|$)"), "$1^$2$3"),
        (regex!(r"(\^[0-9]+[a-z]? i)([0-9]+[a-z]*) ([0-9]{1,2})\b"), "$1 $2^$3"),
        // An opening quotation mark stands for a closing one.
        (regex!(r" ?„ ?((?:zastępuje|dodaje) się wyraz)"), "” $1"),
        (regex!(r" „([;,.](?: [0-9a-z]{1,3}\) |$))"), "”$1"),
        // A footnote stands in place of its mark.
        (regex!(r" ?[0-9]{1,3}\) Zmiany [\w ]{1,60} ogłoszone w (?:Dz|U|z|r|Nr|poz|i|oraz|[0-9 ,.])*[0-9]\."), ""),
    ];
    let mut text = text.to_owned();
    for (slip, mended) in mends {
        text = slip.replace_all(&text, mended).into_owned();
    }
    text
}

/// A straight mark opens a quotation if a word follows it, and closes one if a word stands before it.
/// One with neither is a dash that a change of encoding has spoilt.
fn with_polish_quotation_marks(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let is_after_gap =
            || mended.chars().next_back().is_none_or(|before| before.is_whitespace() || "(„:".contains(before));
        let next = characters.peek().copied().unwrap_or(' ');
        mended.push(match character {
            '"' if is_after_gap() && !next.is_whitespace() && !";,.".contains(next) => '„',
            '"' if mended.ends_with(' ') && next.is_whitespace() => '-',
            '"' => '”',
            other => other,
        });
    }
    mended
}
