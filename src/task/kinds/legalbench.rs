//! LegalBench's tasks, each scored by its own rule.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rust_stemmers::{Algorithm, Stemmer};

use crate::stats::{Evidence, mean, ratio};
use crate::tables::frameworks::FrameworkItemRow;
use crate::task::counts::{Counts, F1, FAULTLESS};
use crate::task::metric::{Formula, Group, Metric, Scored};
use crate::task::reply::marked_part;
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Marker, Role, Task};
use crate::text::{regex, sha256};

pub const NAME: &str = "legalbench";
const EXCEPTIONS: [&str; 4] = ["express agreement", "fraudulent conveyance", "de facto merger", "mere continuation"];

#[derive(Debug, Clone, Copy)]
enum Rule {
    Label,
    Exceptions,
    Citation,
    Definition,
    Amount,
    Names,
}

impl Rule {
    fn of(task: &str) -> Self {
        match task.rsplit('/').next().unwrap_or(task) {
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
}

struct LegalBench {
    name: String,
    items: Vec<Item>,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let mut tasks = BTreeMap::<String, Vec<Item>>::new();
    for FrameworkItemRow { id, task, text, answers, slices, .. } in loader.tables.framework_items(NAME)? {
        let (cluster, gold) = (sha256(&text), Some(Gold { labels: answers, ..Gold::default() }));
        tasks.entry(task).or_default().push(Item {
            id,
            input: Input { text, ..Input::default() },
            gold,
            cluster,
            slices,
            ..Item::default()
        });
    }
    Ok(tasks.into_iter().map(|(name, items)| Box::new(LegalBench { name, items }) as _).collect())
}

fn normalised(text: &str) -> String {
    text.replace(|it: char| it.is_ascii_punctuation(), "").trim().to_lowercase()
}

fn first_amount(text: &str) -> Option<f64> {
    regex!(r"[0-9]+(?:\.[0-9]+)?").find(&text.replace(',', ""))?.as_str().parse().ok()
}

/// Each right one that `matches` a given one uses it up.
fn matched(right: &[String], mut given: Vec<String>, matches: fn(&str, &str) -> bool) -> Counts {
    let is_found =
        |right: &&String| given.iter().position(|given| matches(right, given)).map(|at| given.remove(at)).is_some();
    let found = right.iter().filter(is_found).count();
    Counts::new(found, given.len(), right.len() - found)
}

/// The mean over the gold classes of the share of each that is recognised.
fn balanced_accuracy(scores: &[Scored]) -> Evidence {
    let classes = Vec::from_iter(scores.iter().filter_map(|it| it.row.gold_label.as_ref()).collect::<BTreeSet<_>>());
    let counts = |Scored { row, cluster }: &Scored| {
        let (class, mut counts) =
            (classes.binary_search(&row.gold_label.as_ref()?).ok()?, vec![0.0; 2 * classes.len()]);
        (counts[2 * class], counts[2 * class + 1]) = (f64::from(row.answer_correct?), 1.0);
        Some((*cluster, counts))
    };
    Evidence::new(
        2 * classes.len().max(1),
        |sums| mean(sums.chunks(2).filter_map(|class| ratio(100.0 * class[0], class[1]))),
        scores.iter().filter_map(counts),
    )
}

impl Task for LegalBench {
    fn name(&self) -> &str {
        &self.name
    }

    fn about(&self) -> About {
        let is_train = self.items.iter().any(|item| item.slice("split") == Some("train"));
        let caveat = is_train.then(|| {
            "These are the task's training rows, most of which the prompt itself shows. They are no test.".into()
        });
        About {
            caveat,
            ..About::new(
                &self.name.replacen("legalbench/", "LegalBench: ", 1),
                Rule::of(&self.name).description(),
                Role::Benchmark,
            )
        }
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        "The task's own base_prompt.txt, filled in with each row."
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        Ok(input.text.clone())
    }

    fn grade(&self, _: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        let ((reply, is_cut_short), right) = (marked_part(attempt.reply), gold.labels.concat());
        let listed = |text: &str| text.split(',').map(normalised).filter(|it| !it.is_empty()).collect::<Vec<_>>();
        let stems = |text: &str| {
            listed(text)
                .iter()
                .map(|term| Stemmer::create(Algorithm::English).stem(term).into_owned())
                .collect::<BTreeSet<_>>()
        };
        let counted = |counts: Counts| (counts.is_perfect(), Some(counts));
        let (is_right, counts) = match Rule::of(&self.name) {
            Rule::Label => (normalised(reply) == normalised(&right), None),
            Rule::Citation => (normalised(reply).contains(&normalised(&right)), None),
            Rule::Definition => (!stems(reply).is_disjoint(&stems(&right)), None),
            Rule::Amount => (
                first_amount(reply)
                    .zip(first_amount(&right))
                    .is_some_and(|(given, right)| given == right || (given / right - 1.0).abs() < 0.1),
                None,
            ),
            Rule::Names => counted(matched(&listed(&right), listed(reply), |right, given| given.contains(right))),
            Rule::Exceptions => {
                let named = EXCEPTIONS
                    .into_iter()
                    .filter(|exception| reply.to_lowercase().contains(exception))
                    .map(Into::into)
                    .collect();
                counted(matched(&listed(&right), named, |right, given| right == given))
            }
        };
        let is_readable = !reply.trim().is_empty();
        Grade {
            is_readable,
            is_cut_short,
            answer_correct: Some(is_right),
            gold_label: Some(normalised(&right)),
            counts,
            ..Grade::default()
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        let meaning = "The mean, over the right labels, of the share of their items that is answered rightly.";
        match Rule::of(&self.name) {
            Rule::Label => vec![
                Metric {
                    name: "balanced_accuracy",
                    label: "balanced accuracy",
                    meaning,
                    formula: Formula::Pooled(balanced_accuracy),
                    ..F1
                },
                FAULTLESS,
            ],
            Rule::Exceptions | Rule::Names => vec![F1, FAULTLESS],
            Rule::Citation | Rule::Definition | Rule::Amount => {
                vec![Metric { name: "accuracy", label: "accuracy", group: Group::Marks, ..FAULTLESS }]
            }
        }
    }
}
