//! Reads the notes in a unified text's margin, and finds the one that goes with a change.
//!
//! A note reads like `Nowe brzmienie § 2 w art. 5 wejdzie w życie z dn. 1.03.2025 r.`

use chrono::NaiveDate;

use super::body::{MarginNote, StatuteBody};
use super::label::UnitLabel;
use super::outline::Outline;
use super::period::Period;
use super::position::{Stretch, lines_of};
use crate::law::citation;
use crate::law::date::dates_in;
use crate::law::registry::Registry;
use crate::law::unit::Number;
use crate::text::regex;

/// Distances between pages are counted at this many points a page.
const PAGE_POINTS: f32 = 700.0;
/// How many pages from a change a note may stand, if it names the change's article.
const REACH_IF_NAMING_THE_ARTICLE: f32 = 20.0;
/// How many pages from a change a note may stand, if it names no article.
const REACH_IF_NAMING_NO_ARTICLE: f32 = 1.0;
/// How many pages from a change a note may stand, if it names only other articles.
const REACH_IF_NAMING_OTHER_ARTICLES: f32 = 0.2;
/// A note that is fewer points than this from a change stands right beside it.
const BESIDE_POINTS: f32 = PAGE_POINTS / 20.0;

/// What a margin note says about one day. A note that gives several days makes one of these for each.
pub struct ChangeNote<'a> {
    pub source: &'a MarginNote,
    /// The words that say what changes, such as `Nowe brzmienie § 2 w art. 5`.
    pub gist: &'a str,
    articles: Vec<Number>,
    pub day: Option<NaiveDate>,
}

/// Reads the notes that stand beside the act's provisions. `periods` are its bracketed stretches.
pub fn read<'a>(body: &'a StatuteBody, outline: &Outline, periods: &[Period]) -> Vec<ChangeNote<'a>> {
    let changed_articles: Vec<&Number> =
        periods.iter().flat_map(|period| articles_of(&period.stretch, outline)).collect();
    let last_page = outline.last_line_of_act().map_or(0, |line| body.lines[line].page);
    let mut notes = Vec::new();
    for note in &body.margin_notes {
        let lists_the_sources = note.text.starts_with("Opracowano");
        if !lists_the_sources && note.page <= last_page {
            notes.extend(clauses_of(note, &changed_articles));
        }
    }
    notes
}

/// The articles that a stretch has text in.
fn articles_of<'a>(stretch: &Stretch, outline: &'a Outline) -> Vec<&'a Number> {
    let labels_within = lines_of(stretch).filter_map(|line| outline.article_label(line));
    let mut articles: Vec<&Number> = labels_within.flat_map(|label| &label.numbers).collect();
    if let Some(article) = outline.article_at(stretch.start.line) {
        articles.push(article);
    }
    articles
}

/// Cuts a note after each day on which something takes effect. A note with no such day is one clause.
fn clauses_of<'a>(source: &'a MarginNote, changed_articles: &[&Number]) -> Vec<ChangeNote<'a>> {
    let text = &source.text;
    let words_before_effective_day =
        regex!(r"(?:życie|moc|obowiązywać|[,)] (?:a|zaś|natomiast) [^()]*)\s*(?:z|od|w)\s*(?:dn\w*\.?)?\s*$|życie\s*$");
    let mut days_and_ends: Vec<(Option<NaiveDate>, usize)> = Vec::new();
    for (day, place) in dates_in(text) {
        if words_before_effective_day.is_match(&text[..place.start]) {
            days_and_ends.push((Some(day), place.end));
        }
    }
    if days_and_ends.is_empty() {
        days_and_ends.push((None, text.len()));
    }

    let mut clauses: Vec<ChangeNote> = Vec::new();
    let mut start = 0;
    for (day, end) in days_and_ends {
        let clause = &text[start..end];
        start = end;
        let gist = regex!(r"\bwe[js]|wchodz|trac[ią]|\bz dn").split(clause).next().unwrap_or(clause).trim();
        let cited = citation::parse(gist, &Registry::default());
        let mut articles: Vec<Number> = cited.into_iter().map(|provision| provision.unit.article().clone()).collect();
        // An article in which nothing is bracketed is a misprint.
        articles.retain(|article| changed_articles.contains(&article));
        if articles.is_empty()
            && let Some(previous) = clauses.last()
        {
            articles = previous.articles.clone();
        }
        clauses.push(ChangeNote { source, gist, articles, day });
    }
    clauses
}

impl ChangeNote<'_> {
    /// Whether it names the part of an article that `label` starts: `§ 2` is in `§ 1 i 2`, and in `§ 1–3`.
    fn names(&self, label: &UnitLabel) -> bool {
        let Some(number) = label.numbers.first() else { return false };
        let parts = regex!(r"(?:§|ust\.|pkt|lit\.)[^w]*").find_iter(self.gist);
        // The grammar reads parts only within an article, and any will do.
        let mut cited =
            parts.flat_map(|part| citation::parse(&format!("art. 1 {}", part.as_str()), &Registry::default()));
        cited.any(|provision| provision.unit.level().rank() == label.level.rank() && provision.unit.number() == number)
    }
}

/// How surely a note speaks of a change, with the surest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NoteFit {
    /// As `Article`, and it also names the change's own unit.
    Unit,
    /// It names the change's article, or it names none and stands right beside the change.
    Article,
    /// It is only within reach.
    Nearby,
}

/// The index of the note that fits a change best, and of equally good ones the nearest.
pub fn best_for(change: &Stretch, notes: &[ChangeNote], body: &StatuteBody, outline: &Outline) -> Option<usize> {
    let articles = articles_of(change, outline);
    let label = outline.labels(outline.paragraph_start(change.start.line)).last();
    let height_of_line = |line: usize| height_in_print(body.lines[line].page, body.lines[line].baseline);
    let lines = lines_of(change);
    let top = height_of_line(*lines.start());
    let bottom = height_of_line(*lines.end());

    let mut candidates = Vec::new();
    for (index, note) in notes.iter().enumerate() {
        let height = height_in_print(note.source.page, note.source.top);
        let distance = (top - height).max(height - bottom).max(0.0);
        let names_article = articles.iter().any(|article| note.articles.contains(article));
        let reach_in_pages = if names_article {
            REACH_IF_NAMING_THE_ARTICLE
        } else if note.articles.is_empty() {
            REACH_IF_NAMING_NO_ARTICLE
        } else {
            REACH_IF_NAMING_OTHER_ARTICLES
        };
        if distance > reach_in_pages * PAGE_POINTS {
            continue;
        }
        let fits_article = names_article || (note.articles.is_empty() && distance < BESIDE_POINTS);
        let fit = if !fits_article {
            NoteFit::Nearby
        } else if label.is_some_and(|label| note.names(label)) {
            NoteFit::Unit
        } else {
            NoteFit::Article
        };
        candidates.push((fit, distance as u32, index));
    }
    let (_, _, best) = candidates.into_iter().min()?;
    Some(best)
}

/// How far down a baseline is, with the pages laid end to end.
fn height_in_print(page: u32, baseline: f32) -> f32 {
    page as f32 * PAGE_POINTS + baseline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_with_two_days_gives_its_article_to_both_clauses() {
        let text = "Nowe brzmienie § 1 w art. 5 wejdzie w życie z dn. 1.03.2031 r., a § 2 z dn. 1.07.2031 r.";
        let note = MarginNote { text: text.to_owned(), page: 1, top: 100.0 };

        let clauses = clauses_of(&note, &[&Number::new("5")]);

        let days: Vec<_> = clauses.iter().map(|clause| clause.day).collect();
        assert_eq!(days, [NaiveDate::from_ymd_opt(2031, 3, 1), NaiveDate::from_ymd_opt(2031, 7, 1)]);
        assert_eq!(clauses[1].articles, [Number::new("5")]);
        let second_paragraph = UnitLabel::starting("§ 2. Kto").unwrap();
        assert!(!clauses[0].names(&second_paragraph));
        assert!(clauses[1].names(&second_paragraph));
    }
}
