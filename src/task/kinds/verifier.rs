//! The `verifier` task: give a verdict on each citation in a short text.

use anyhow::Result;

use crate::config::generated::GeneratedTaskSettings;
use crate::law::verdict::Verdict;
use crate::law::verify::cases::{CalibrationPart, VerifierCase, VerifierCaseGenerator, VerifierCaseKind};
use crate::tables::marks::Marks;
use crate::tables::scores::{ANSWER_CORRECT, CONFIDENCE};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::Metric;
use crate::task::prompt::PromptTemplate;
use crate::task::reply::marked_part;
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Task, TaskDescription, TaskRole,
};
use crate::text::{regex, shortened};

const NAME: &str = "verifier";
pub const KIND: TaskKind = TaskKind::new(NAME, load);

/// In characters, as the `scores` table keeps it. A case has a few citations.
const LONGEST_ANSWER: usize = 500;

struct VerifierTask {
    /// The gold is the right verdict on each citation, in the order of the text.
    items: ItemsWithGold<Vec<Verdict>>,
    template: PromptTemplate,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let law = sources.law()?;
    let settings = GeneratedTaskSettings::load(sources.workspace)?;
    let generator = VerifierCaseGenerator::new(&law, settings.seed);
    // A model has no workspace for an act to be missing from.
    let kinds = VerifierCaseKind::ALL.into_iter().filter(|kind| *kind != VerifierCaseKind::NotHeld);
    let cases = kinds.flat_map(|kind| generator.cases(kind, CalibrationPart::Tested).take(settings.verifier_cases));
    let items = ItemsWithGold::new(cases.map(item_with_gold));
    Ok(vec![Box::new(VerifierTask { items, template: sources.prompt_template(NAME)? })])
}

fn item_with_gold(case: VerifierCase) -> (Item, Vec<Verdict>) {
    let provision = case.source.in_id();
    let id = format!("{NAME}/{}/{provision}", case.kind);
    let input = Input { text: case.text, law_date: Some(case.day), ..Input::default() };
    let item = Item { cluster: provision, slices: vec![Dimension::KIND.slice(case.kind)], ..Item::new(id, input) };
    (item, case.verdicts)
}

/// The verdicts in the reply's field for them, or anywhere in it if it has no such field.
fn stated_verdicts(reply: &str) -> Vec<Verdict> {
    let field = regex!(r#"(?i)"?verdicts?"?\s*:\s*(\[[^\]]*\]|"\w+")"#).captures(reply).and_then(|found| found.get(1));
    let listed = field.map_or(reply, |field| field.as_str());
    let words = regex!(r"(?i)\b(?:ok|not[_ ]found|not[_ ]in[_ ]force|misquoted|unchecked)\b").find_iter(listed);
    words.filter_map(|word| word.as_str().to_lowercase().replace(' ', "_").parse().ok()).collect()
}

/// From 0 to 1. A number above 1 is taken for a percentage.
fn stated_confidence(reply: &str) -> Option<f64> {
    let found = regex!(r#"(?i)confidence"?\s*:\s*"?([0-9]+(?:[.,][0-9]+)?)"#).captures(reply)?;
    let number: f64 = found[1].replace(',', ".").parse().ok()?;
    let share = if number > 1.0 { number / 100.0 } else { number };
    if share <= 1.0 { Some(share) } else { None }
}

fn in_words(verdicts: &[Verdict]) -> Vec<String> {
    verdicts.iter().map(Verdict::to_string).collect()
}

impl Askable for VerifierTask {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        self.template.text()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        self.template.render_input(input)
    }
}

impl Task for VerifierTask {
    fn about(&self) -> TaskDescription {
        let description = "Short texts that cite and quote statutes, many of them made to deceive. \
            The verifier gives each citation a verdict. It enters no benchmark's score.";
        TaskDescription::new("Citation verifier", description, TaskRole::Verifier)
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        Some(KeyView { words: in_words(self.items.gold(item)?), ..KeyView::default() })
    }

    fn grade(&self, _: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let right_verdicts = self.items.required_gold(reply.item)?;
        let answer = marked_part(reply.text);
        let verdicts = stated_verdicts(&answer.text);
        let mut marks = Marks::default();
        marks.set(ANSWER_CORRECT, verdicts == *right_verdicts);
        let mut grade = Grade { is_cut_short: answer.is_cut_short, marks, ..Grade::default() };
        if !verdicts.is_empty() {
            grade.is_readable = true;
            grade.answer = Some(shortened(&in_words(&verdicts).join(", "), LONGEST_ANSWER));
            grade.marks.set(CONFIDENCE, stated_confidence(&answer.text));
        }
        Ok(grade)
    }

    fn metrics(&self) -> Vec<Metric> {
        let meaning = "Every citation in the text gets its right verdict.";
        vec![Metric::rate("answer_correct", "right verdicts", meaning, |score| score.answer_correct)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_of_verdicts_wins_over_the_prose_around_it() {
        let listed = stated_verdicts(r#"Misquoted? {"verdicts": ["OK", "not in force"]}"#);
        assert_eq!(in_words(&listed), ["ok", "not_in_force"]);
        assert_eq!(in_words(&stated_verdicts("It is not found.")), ["not_found"]);
    }

    #[test]
    fn confidence_is_a_share_or_a_percentage() {
        let read = ["confidence: 0,75", r#""confidence": 80"#, "confidence: 101"].map(stated_confidence);
        assert_eq!(read, [Some(0.75), Some(0.8), None]);
    }
}
