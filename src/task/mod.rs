//! The kinds of task. `eval` and `score` see only the `Task` trait, and never ask which kind it is.

mod exams;
mod marking;
pub mod quotation;
pub mod reply;
mod rulings;

use anyhow::{Context, Result, anyhow};
use chrono::NaiveDate;
use minijinja::{Environment, UndefinedBehavior};

use self::exams::Exams;
pub use self::marking::Marker;
use self::rulings::Rulings;
use crate::config::Source;
use crate::law::citation::Citation;
use crate::law::exam::Letter;
use crate::tables::publish::Tables;
use crate::tables::results::{Outcome, ScoreRow};
use crate::text::sha256;
use crate::workspace::Workspace;

pub trait Task: Sync {
    fn name(&self) -> &str;

    /// Sorted by id. Those without `gold` are listed too.
    fn items(&self) -> &[Item];

    /// The text of the prompt before an item is put in.
    fn template(&self) -> &str;

    fn prompt(&self, input: &Input) -> Result<String>;

    /// `shown` is the sheet's options in the order in which the model saw them.
    fn grade(&self, marker: &Marker, gold: &Gold, input: &Input, reply: &str, shown: &[Letter]) -> Grade;

    /// The figures for one run's scores on one slice. Not every task's figures are means of a column.
    fn aggregate(&self, scores: &[&ScoreRow]) -> Vec<Measure>;
}

impl dyn Task {
    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items().binary_search_by(|item| item.id.as_str().cmp(id)).ok().map(|index| &self.items()[index])
    }
}

#[derive(Debug, Clone)]
pub struct Item {
    pub id: String,
    pub input: Input,
    /// `None` for an item that is neither asked nor scored, such as an annulled question.
    pub gold: Option<Gold>,
    /// Items of one cluster are not independent evidence.
    pub cluster: String,
    /// Such as `year=2024`.
    pub slices: Vec<String>,
}

impl Item {
    /// Its value in one dimension: the `2024` of `year=2024`.
    pub fn slice(&self, dimension: &str) -> Option<&str> {
        self.slices.iter().find_map(|slice| slice.strip_prefix(dimension)?.strip_prefix('='))
    }
}

/// All that a responder may see of an item.
#[derive(Debug, Clone)]
pub struct Input {
    pub text: String,
    pub choices: Vec<String>,
    pub law_date: Option<NaiveDate>,
}

impl Input {
    fn polish_date(&self) -> Option<String> {
        self.law_date.map(|day| day.format("%d.%m.%Y").to_string())
    }

    /// Stored with each reply, so it must stay the same from one version to the next.
    pub fn hash(&self) -> String {
        sha256(serde_json::json!([self.text, self.choices, self.law_date]).to_string())
    }
}

#[derive(Debug, Clone)]
pub struct Gold {
    pub answers: Vec<Letter>,
    /// The provisions that a reply may name, the main one first.
    pub citations: Vec<Citation>,
    /// Each text that counts as the right quotation.
    pub quotations: Vec<String>,
    /// The print whose articles give words their weight.
    pub version_id: Option<String>,
}

/// The marks of one reply. A mark that the item cannot give is `None`.
#[derive(Debug, Clone)]
pub struct Grade {
    pub outcome: Outcome,
    pub answer: Option<String>,
    pub cited: Vec<String>,
    pub answer_correct: Option<bool>,
    pub basis_correct: Option<bool>,
    pub article_correct: Option<bool>,
    pub quotation: Option<quotation::Metrics>,
    pub all_pass: Option<bool>,
}

/// What a figure is out of. Figures on different scales are never averaged or converted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Share,
}

impl Scale {
    pub fn top(self) -> u32 {
        match self {
            Self::Share => 1,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Measure {
    pub metric: &'static str,
    pub scale: Scale,
    pub value: Option<f64>,
    pub n: usize,
}

impl Measure {
    fn mean(metric: &'static str, scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let (sum, n) = values.fold((0.0, 0), |(sum, n), value| (sum + value, n + 1));
        Self { metric, scale, value: (n > 0).then(|| sum / n as f64), n }
    }
}

type Load = fn(&Workspace, &Tables) -> Result<Box<dyn Task>>;

const KINDS: [(&str, Load); 2] = [
    (exams::NAME, |workspace, tables| Ok(Box::new(Exams::load(workspace, tables)?))),
    (rulings::NAME, |workspace, tables| Ok(Box::new(Rulings::load(workspace, tables)?))),
];

/// The task of that name, or without one all.
pub fn load(workspace: &Workspace, tables: &Tables, name: Option<&str>) -> Result<Vec<Box<dyn Task>>> {
    let kinds = KINDS.iter().filter(|(kind, _)| name.is_none_or(|name| kind.eq_ignore_ascii_case(name)));
    let tasks = kinds.map(|(_, load)| load(workspace, tables)).collect::<Result<Vec<_>>>()?;
    match name {
        Some(name) if tasks.is_empty() => Err(no_such_task(name, KINDS.iter().map(|(kind, _)| *kind))),
        _ => Ok(tasks),
    }
}

fn render(template: &Source, values: minijinja::Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.render_str(&template.text, values).with_context(|| template.path.display().to_string())
}

pub fn named<'a>(tasks: &'a [Box<dyn Task>], name: &str) -> Result<&'a (dyn Task + 'static)> {
    let found = tasks.iter().find(|task| task.name().eq_ignore_ascii_case(name)).map(AsRef::as_ref);
    found.ok_or_else(|| no_such_task(name, tasks.iter().map(|task| task.name())))
}

fn no_such_task<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
    anyhow!("there is no task `{name}`; the tasks are: {}", known.collect::<Vec<_>>().join(", "))
}
