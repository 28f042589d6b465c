//! `CHANGES.md`: what a release has that the last one had not, with each erratum's reason and its effect on scores.

mod effects;
mod errata;
mod totals;

use anyhow::Result;

use self::effects::ScoreEffects;
use super::content::blanked_except_ids;
use super::record::ReleaseRecord;
use crate::tables::dataset::QuestionRow;
use crate::tables::publish::Tables;
use crate::text::regex;
use crate::workspace::Workspace;

pub const CHANGES_FILE: &str = "CHANGES.md";
/// How the page opens, unless it is of a first release.
pub const SINCE: &str = "These are the changes since";

/// The page for `release`. Models are named only if `may_name_models`, as a release holds their scores only on request.
pub fn render(
    workspace: &Workspace,
    tables: &Tables,
    previous: Option<&ReleaseRecord>,
    release: &ReleaseRecord,
    may_name_models: bool,
) -> Result<String> {
    let nothing = ReleaseRecord::default();
    let old = previous.unwrap_or(&nothing);
    let questions: Vec<QuestionRow> = tables.read()?;
    let key_changes = errata::key_changes(old, release, &questions);
    let effects = ScoreEffects::measure(workspace, tables, &questions, &key_changes)?;

    let mut erratum_lines: Vec<String> = key_changes.iter().map(|change| errata::line(change, &effects)).collect();
    erratum_lines.extend(errata::other_lines(old, release));
    let sections = [
        ("Questions", bulleted(totals::of_questions(old, release))),
        ("Errata and corrected keys", bulleted(erratum_lines)),
        ("Effect on scores", effects.summary(may_name_models)),
        ("Statutes", bulleted(totals::of_statutes(old, release))),
        ("Masked rulings", bulleted(totals::of_masked_items(old, release))),
    ];

    let mut page = format!("# Changes in {}\n\n", as_text(&release.version));
    page += &match previous {
        Some(previous) => format!("{SINCE} {}.\n", as_text(&previous.version)),
        None => "No earlier release is known, so everything is new.\n".to_owned(),
    };
    if sections.iter().all(|(_, body)| body.is_empty()) {
        page += "\nNo question, key, statute print or masked item differs.\n";
    }
    for (heading, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
        page += &format!("\n## {heading}\n\n{body}");
    }
    Ok(page)
}

fn bulleted(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("- {line}\n")).collect()
}

/// Outside text on one line, with no personal number and nothing that Markdown would obey.
fn as_text(text: &str) -> String {
    let blanked = blanked_except_ids(text);
    let line = regex!(r"[\s\p{Cc}]+").replace_all(blanked.trim(), " ");
    regex!(r"[\\`*\[\]<>|&~$]|\b_|_\b").replace_all(&line, r"\$0").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_stays_text() {
        assert_eq!(as_text("a\n# <b> [c](d) _e_ bad_row"), r"a # \<b\> \[c\](d) \_e\_ bad_row");
    }
}
