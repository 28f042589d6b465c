//! Finds headings among the lines of the body, by their words and by how they are set.

use super::body::{CHANGE_BRACKETS, StatuteBody};
use super::headings;
use super::label::UnitLabel;
use super::outline::LineRole;
use crate::law::unit::UnitLevel;
use crate::text::regex;

/// No heading's title takes more lines.
const MOST_TITLE_LINES: usize = 8;
/// A heading with no keyword takes no more lines.
const MOST_UNNAMED_HEADING_LINES: usize = 3;

/// The rank of the heading that line `index` starts. `is_after_sentence` is asked whether the words above have ended.
pub fn rank_at(body: &StatuteBody, index: usize, is_after_sentence: impl Fn() -> bool) -> Option<usize> {
    let text = &body.lines[index].text;
    let is_set_apart = || is_after_sentence() || body.is_after_short_line(index);
    if let Some(rank) = headings::rank(text)
        && body.is_short(index)
        && is_set_apart()
    {
        return Some(rank);
    }
    if headings::is_note(text) && is_set_apart() {
        return Some(headings::UNNAMED_RANK);
    }
    // A heading with no keyword is a few centred lines that are no sentence, between a sentence and an article.
    let candidates = (index..body.lines.len()).take(MOST_UNNAMED_HEADING_LINES);
    let length = candidates.take_while(|&line| may_be_in_unnamed_heading(body, line)).count();
    let is_capitalised = text.starts_with(|it: char| it.is_uppercase() || it.is_numeric());
    if length > 0 && is_capitalised && is_after_sentence() && starts_article(body, index + length) {
        return Some(headings::UNNAMED_RANK);
    }
    None
}

fn may_be_in_unnamed_heading(body: &StatuteBody, index: usize) -> bool {
    let line = &body.lines[index];
    // A full line is centred too.
    let is_centred = body.is_centred(index) && line.left > body.column.left + body.column.size;
    let without_closing_brackets = body.text_above(index + 1);
    is_centred && !line.text.starts_with("Art.") && !without_closing_brackets.ends_with(['.', ';', ':', ')'])
}

fn starts_article(body: &StatuteBody, index: usize) -> bool {
    let Some(line) = body.lines.get(index) else { return false };
    UnitLabel::starting(&line.text).is_some_and(|label| label.level == UnitLevel::Article)
}

/// Adds a role for each line of the heading at `start`. Its title runs to the next article or lower heading.
pub fn push_roles(body: &StatuteBody, start: usize, rank: usize, roles: &mut Vec<LineRole>) {
    let below = (start + 1..body.lines.len()).take(MOST_TITLE_LINES);
    let title_lines = below.take_while(|&index| is_in_title(body, start, rank, index)).count();
    let lines = &body.lines[start..=start + title_lines];
    let before_note = lines.iter().map(|line| line.text.as_str()).take_while(|text| !text.starts_with('('));
    let heading = before_note.collect::<Vec<_>>().join(" ");
    for (position, line) in lines.iter().enumerate() {
        let repealed_articles = headings::articles_in_note(&line.text);
        if !repealed_articles.is_empty() {
            roles.push(LineRole::Repealed(repealed_articles));
        } else if position == 0 && !heading.is_empty() {
            roles.push(LineRole::Heading { rank, text: without_old_title(&heading) });
        } else {
            roles.push(LineRole::Skipped);
        }
    }
}

/// Whether line `index` goes on with the heading of this rank at line `start`.
fn is_in_title(body: &StatuteBody, start: usize, rank: usize, index: usize) -> bool {
    let above = body.text_above(index);
    let looks_like_title = body.is_centred(index) || headings::is_heading(&body.lines[index].text);
    // The second line of a long note is not centred.
    let is_in_note = above.starts_with('(') && !above.contains(')');
    let is_first_below = index == start + 1;
    (looks_like_title || is_in_note || is_first_below)
        && !starts_article(body, index)
        && !starts_next_heading(body, start, rank, index)
}

fn starts_next_heading(body: &StatuteBody, start: usize, rank: usize, index: usize) -> bool {
    let text = &body.lines[index].text;
    let is_first_below = index == start + 1;
    // `KSIĘGA PIERWSZA` can have the title `CZĘŚĆ OGÓLNA`.
    let is_own_title = is_first_below && text.starts_with("CZĘŚĆ") && rank > 0;
    let is_below_capitals = !body.text_above(index).contains(char::is_lowercase);
    let is_subheading =
        regex!(r"^\d+\. ").is_match(text) || (is_below_capitals && regex!(r"^\p{Lu}\p{Ll}").is_match(text));
    (headings::rank(text).is_some() && !is_own_title) || (!is_first_below && is_subheading)
}

/// A heading is no provision, so only its latest title is kept.
fn without_old_title(heading: &str) -> String {
    let latest = regex!(r"\[[^\]]*\] ?<").replace_all(heading, "");
    latest.replace(CHANGE_BRACKETS, "").replace("- ", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_keeps_only_its_new_title() {
        assert_eq!(without_old_title("Rozdział 2 [Opłaty] <Opłaty i wy- datki>"), "Rozdział 2 Opłaty i wydatki");
    }
}
