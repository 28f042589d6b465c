//! The `verifier` task: give a verdict on each citation in a short text.

use anyhow::Result;
use minijinja::context;

use crate::config::Source;
use crate::config::generated::Generated;
use crate::law::verdict::Verdict;
use crate::law::verify::cases::{Case, Generator, Kind, Part};
use crate::task::metric::Metric;
use crate::task::reply::marked_part;
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Marker, Role, Task};
use crate::text::{regex, shortened};

pub const NAME: &str = "verifier";
/// In characters, as the `scores` table keeps it. A case has a few citations.
const LONGEST_ANSWER: usize = 500;

struct Verifier {
    items: Vec<Item>,
    template: Source,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let (law, settings) = (loader.law()?, Generated::load(loader.workspace)?);
    let generator = Generator::new(&law, settings.seed);
    // A model has no workspace for an act to be missing from.
    let kinds = Kind::ALL.into_iter().filter(|kind| *kind != Kind::NotHeld);
    let mut items: Vec<Item> =
        kinds.flat_map(|kind| generator.cases(kind, Part::Tested).take(settings.verifier_cases)).map(item).collect();
    items.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(vec![Box::new(Verifier { items, template: Source::read(loader.workspace, "prompts/verifier.txt")? })])
}

fn item(Case { kind, source, text, day, verdicts }: Case) -> Item {
    let (labels, place) = (verdicts.iter().map(Verdict::to_string).collect(), source.in_id());
    Item {
        id: format!("{NAME}/{kind}/{place}"),
        input: Input { text, law_date: Some(day), ..Input::default() },
        gold: Some(Gold { labels, ..Gold::default() }),
        cluster: place,
        slices: vec![format!("kind={kind}")],
        ..Item::default()
    }
}

impl Task for Verifier {
    fn name(&self) -> &str {
        NAME
    }

    fn about(&self) -> About {
        let description = "Short texts that cite and quote statutes, many of them made to deceive. \
            The verifier gives each citation a verdict. It enters no benchmark's score.";
        About::new("Citation verifier", description, Role::Verifier)
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        crate::task::render(&self.template, context! { text => input.text.as_str(), law_date => input.polish_date() })
    }

    fn grade(&self, _: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        let (reply, is_cut_short) = marked_part(attempt.reply);
        let listed =
            regex!(r#"(?i)"?verdicts?"?\s*:\s*(\[[^\]]*\]|"\w+")"#).captures(reply).and_then(|found| found.get(1));
        let words = regex!(r"(?i)\b(?:ok|not[_ ]found|not[_ ]in[_ ]force|misquoted|unchecked)\b")
            .find_iter(listed.map_or(reply, |it| it.as_str()));
        let verdicts: Vec<String> = words.map(|word| word.as_str().to_lowercase().replace(' ', "_")).collect();
        let stated = regex!(r#"(?i)confidence"?\s*:\s*"?([0-9]+(?:[.,][0-9]+)?)"#)
            .captures(reply)
            .and_then(|found| found[1].replace(',', ".").parse::<f64>().ok());
        Grade {
            is_readable: !verdicts.is_empty(),
            is_cut_short,
            answer: (!verdicts.is_empty()).then(|| shortened(&verdicts.join(", "), LONGEST_ANSWER)),
            answer_correct: Some(verdicts == gold.labels),
            confidence: stated
                .map(|it| if it > 1.0 { it / 100.0 } else { it })
                .filter(|it| *it <= 1.0 && !verdicts.is_empty()),
            ..Grade::default()
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        vec![Metric::rate(
            "answer_correct",
            "right verdicts",
            "Every citation in the text gets its right verdict.",
            |row| row.answer_correct,
        )]
    }
}
