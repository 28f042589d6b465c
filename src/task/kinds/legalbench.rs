//! LegalBench's tasks, each scored by its own rule.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rust_stemmers::{Algorithm, Stemmer};

use crate::stats::{ClusteredSums, mean, ratio};
use crate::tables::marks::Marks;
use crate::tables::scores::{ANSWER_CORRECT, GOLD_LABEL};
use crate::task::counts::{F1, FAULTLESS, MatchCounts};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::{Formula, Metric, MetricGroup, Scale, Scored};
use crate::task::reply::marked_part;
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Slice, Task, TaskDescription,
    TaskRole,
};
use crate::text::{regex, sha256};

const NAME: &str = "legalbench";
pub const KIND: TaskKind = TaskKind::of_added_files(NAME, "legalbench[/TASK]", load);

/// What a reply to `successor_liability` chooses from.
const EXCEPTIONS: [&str; 4] = ["express agreement", "fraudulent conveyance", "de facto merger", "mere continuation"];
/// The share by which an amount may be off.
const AMOUNT_TOLERANCE: f64 = 0.1;

/// What a task's answer is, which decides how a reply is compared with it.
#[derive(Debug, Clone, Copy)]
enum AnswerForm {
    Label,
    Exceptions,
    Citation,
    Definition,
    Amount,
    Names,
}

impl AnswerForm {
    /// `task` is LegalBench's own name, such as `hearsay`.
    fn of(task: &str) -> Self {
        match task {
            "successor_liability" => Self::Exceptions,
            "citation_prediction_open" => Self::Citation,
            "definition_extraction" => Self::Definition,
            "sara_numeric" => Self::Amount,
            name if name.starts_with("ssla") => Self::Names,
            _ => Self::Label,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Label => {
                "The whole reply must be the label, but for punctuation and letter case; extra words make it wrong, as in the official scorer."
            }
            Self::Exceptions => {
                "F1 over the four exceptions that the reply names. This corrects the official scorer, which never reaches its F1 and uses exact match."
            }
            Self::Citation => "The reply must hold the case's name, as in the official scorer.",
            Self::Definition => {
                "One of the reply's terms must have the stem of a right one. The stemmer is Snowball's English, where the official scorer has Porter's."
            }
            Self::Amount => {
                "The reply's first number must be within 10%. This corrects the official scorer, which misreads cents and fails a right zero."
            }
            Self::Names => {
                "F1 over the names, matched by containment. This corrects the official scorer, which counts false positives again after each right name."
            }
        }
    }

    /// Compares a reply with the right answer. Where that is a list, the counts go into `marks`.
    fn is_right(self, reply: &str, right: &str, marks: &mut Marks) -> bool {
        let counts = match self {
            Self::Label => return normalised(reply) == normalised(right),
            Self::Citation => return normalised(reply).contains(&normalised(right)),
            Self::Definition => return !stems(reply).is_disjoint(&stems(right)),
            Self::Amount => return is_near_amount(reply, right),
            Self::Names => count_matches(&listed(right), listed(reply), |right, given| given.contains(right)),
            Self::Exceptions => count_matches(&listed(right), named_exceptions(reply), |right, given| right == given),
        };
        counts.add_to(marks);
        counts.is_perfect()
    }
}

struct LegalBenchTask {
    /// Such as `legalbench/hearsay`.
    name: String,
    /// Such as `hearsay`.
    own_name: String,
    answer_form: AnswerForm,
    /// The gold is the right answer, as LegalBench writes it.
    items: ItemsWithGold<String>,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let mut items_by_task = BTreeMap::<String, Vec<(Item, String)>>::new();
    for row in sources.tables.framework_items(NAME)? {
        let slices = Slice::read_stored(&row.id, &row.slices, &[Dimension::SPLIT])?;
        let cluster = sha256(&row.text);
        let item = Item { cluster, slices, ..Item::new(row.id, Input { text: row.text, ..Input::default() }) };
        items_by_task.entry(row.task).or_default().push((item, row.answers.concat()));
    }
    let mut tasks: Vec<Box<dyn Task>> = Vec::new();
    for (name, items) in items_by_task {
        let own_name = name.strip_prefix("legalbench/").unwrap_or(&name).to_owned();
        let answer_form = AnswerForm::of(&own_name);
        tasks.push(Box::new(LegalBenchTask { name, own_name, answer_form, items: ItemsWithGold::new(items) }));
    }
    Ok(tasks)
}

/// In lower case, and without ASCII punctuation.
fn normalised(text: &str) -> String {
    text.replace(|character: char| character.is_ascii_punctuation(), "").trim().to_lowercase()
}

/// The normalised members of a list that is parted by commas.
fn listed(text: &str) -> Vec<String> {
    text.split(',').map(normalised).filter(|member| !member.is_empty()).collect()
}

fn stems(list: &str) -> BTreeSet<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    listed(list).iter().map(|term| stemmer.stem(term).into_owned()).collect()
}

fn named_exceptions(reply: &str) -> Vec<String> {
    let reply = reply.to_lowercase();
    EXCEPTIONS.into_iter().filter(|exception| reply.contains(exception)).map(String::from).collect()
}

fn first_amount(text: &str) -> Option<f64> {
    regex!(r"[0-9]+(?:\.[0-9]+)?").find(&text.replace(',', ""))?.as_str().parse().ok()
}

fn is_near_amount(reply: &str, right: &str) -> bool {
    match (first_amount(reply), first_amount(right)) {
        (Some(given), Some(right)) => given == right || (given / right - 1.0).abs() < AMOUNT_TOLERANCE,
        _ => false,
    }
}

/// A given member that matches a right one is used up by it.
fn count_matches(right: &[String], mut given: Vec<String>, is_match: fn(&str, &str) -> bool) -> MatchCounts {
    let mut found = 0;
    for right in right {
        if let Some(index) = given.iter().position(|given| is_match(right, given)) {
            given.remove(index);
            found += 1;
        }
    }
    MatchCounts { found, spurious: given.len(), missed: right.len() - found }
}

/// Each class has two sums: of its right replies, and of all its replies.
const SUMS_PER_CLASS: usize = 2;

/// The mean over the gold classes of the share of each that is recognised.
fn balanced_accuracy(scores: &[Scored]) -> ClusteredSums {
    let labels: BTreeSet<&String> = scores.iter().filter_map(|score| score.row.gold_label.as_ref()).collect();
    let classes: Vec<&String> = labels.into_iter().collect();
    let width = SUMS_PER_CLASS * classes.len().max(1);
    let observations = scores.iter().filter_map(|Scored { row, cluster }| {
        let class = classes.binary_search(&row.gold_label.as_ref()?).ok()?;
        let mut counts = vec![0.0; width];
        counts[SUMS_PER_CLASS * class] = f64::from(row.answer_correct?);
        counts[SUMS_PER_CLASS * class + 1] = 1.0;
        Some((*cluster, counts))
    });
    ClusteredSums::new(width, mean_recall, observations)
}

fn mean_recall(sums: &[f64]) -> Option<f64> {
    mean(sums.chunks(SUMS_PER_CLASS).filter_map(|class| ratio(100.0 * class[0], class[1])))
}

const BALANCED_ACCURACY: Metric = Metric::new(
    "balanced_accuracy",
    "balanced accuracy",
    "The mean, over the right labels, of the share of their items that is answered rightly.",
    Formula::Pooled(balanced_accuracy),
)
.on_scale(Scale::HUNDRED);

const ACCURACY: Metric = Metric { name: "accuracy", label: "accuracy", group: MetricGroup::Marks, ..FAULTLESS };

impl Askable for LegalBenchTask {
    fn name(&self) -> &str {
        &self.name
    }

    fn kind(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        "The task's own base_prompt.txt, filled in with each row."
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        Ok(input.text.clone())
    }
}

impl Task for LegalBenchTask {
    fn about(&self) -> TaskDescription {
        let title = format!("LegalBench: {}", self.own_name);
        let about = TaskDescription::new(&title, self.answer_form.description(), TaskRole::Benchmark);
        if self.items().iter().any(|item| item.slice(Dimension::SPLIT) == Some("train")) {
            let caveat = "These are the task's training rows, most of which the prompt itself shows. They are no test.";
            return about.with_caveat(caveat);
        }
        about
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        Some(KeyView { words: vec![self.items.gold(item)?.clone()], ..KeyView::default() })
    }

    fn grade(&self, _: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let right = self.items.required_gold(reply.item)?;
        let answer = marked_part(reply.text);
        let mut marks = Marks::default();
        let is_right = self.answer_form.is_right(&answer.text, right, &mut marks);
        marks.set(ANSWER_CORRECT, is_right);
        marks.set(GOLD_LABEL, normalised(right));
        let is_readable = !answer.text.trim().is_empty();
        Ok(Grade { is_readable, is_cut_short: answer.is_cut_short, marks, ..Grade::default() })
    }

    fn metrics(&self) -> Vec<Metric> {
        match self.answer_form {
            AnswerForm::Label => vec![BALANCED_ACCURACY, FAULTLESS],
            AnswerForm::Exceptions | AnswerForm::Names => vec![F1, FAULTLESS],
            AnswerForm::Citation | AnswerForm::Definition | AnswerForm::Amount => vec![ACCURACY],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_may_be_off_by_less_than_a_tenth() {
        assert!(is_near_amount("About $1,090.50 in 2017", "$1000"));
        assert!(is_near_amount("$0", "0"));
        assert!(!is_near_amount("$1,101", "$1000"));
        assert!(!is_near_amount("none", "0"));
    }

    #[test]
    fn one_given_name_matches_only_one_right_name() {
        let counts = count_matches(&listed("Ann, Anna"), listed("Anna Roe, Bob"), |right, given| given.contains(right));
        assert_eq!(counts, MatchCounts { found: 1, spurious: 1, missed: 1 });
    }
}
