//! Tasks: what a model is asked, and how its replies are marked.
//!
//! [`Askable`] is all that is needed to put requests to a model, and a judge's work is no more than that.
//! A [`Task`] can also be scored. Each kind of task is one file in `kinds/`, and keeps its gold in a type of its own.
//! `eval`, `score` and `report` see only these two traits.

mod cited;
mod counts;
mod grade;
mod item;
mod kind;
mod kinds;
mod loader;
pub mod metric;
pub mod prompt;
mod provisions;
pub mod quotation;
pub mod reply;
pub mod review;
mod slice;
mod sources;
mod with_metrics;

use std::collections::BTreeSet;

use anyhow::Result;

pub use self::grade::{Grade, GradingContext, ReplyToGrade};
pub use self::item::{Input, Item, KeyView};
pub use self::loader::{Loader, UnknownTask, check_kind, is_meant_by, kinds_for_help, may_be_added, named};
use self::metric::{Metric, Scored};
pub use self::prompt::PromptTemplate;
use self::review::Review;
pub use self::slice::{Dimension, Slice};
pub use self::with_metrics::WithMetrics;
use crate::law::exam::ExamId;
use crate::tables::results::{Profile, ReplyOutcome, ScoreRow};
use crate::text::seed_of;

/// Items that can be put to a model.
pub trait Askable: Sync {
    /// Such as `exams` or `legalbench/hearsay`.
    fn name(&self) -> &str;

    /// The name of its kind, where a kind has several tasks: the `legalbench` of `legalbench/hearsay`.
    fn kind(&self) -> &str {
        self.name()
    }

    /// Sorted by id. Void items are listed too.
    fn items(&self) -> &[Item];

    /// The text of the prompt before an item is put in.
    fn template(&self) -> &str;

    fn prompt(&self, input: &Input) -> Result<String>;

    fn item(&self, id: &str) -> Option<&Item> {
        let index = item::position_of(self.items(), id)?;
        Some(&self.items()[index])
    }

    /// Whether a name that a user typed is its own or its kind's.
    fn answers_to(&self, typed: &str) -> bool {
        let typed = typed.trim();
        self.name().eq_ignore_ascii_case(typed) || self.kind().eq_ignore_ascii_case(typed)
    }
}

/// Items that have right answers, with the rules that mark a reply.
pub trait Task: Askable + Send {
    fn about(&self) -> TaskDescription;

    /// What reports, exports and the guessing baselines may know of an item's gold; `None` for a void item.
    fn key_view(&self, item: &Item) -> Option<KeyView<'_>>;

    /// Marks a reply to an item that is not void.
    fn grade(&self, context: &GradingContext, reply: &ReplyToGrade) -> Result<Grade>;

    /// How its scores are aggregated. The first ranks the models.
    fn metrics(&self) -> Vec<Metric>;

    /// The items whose figures are shown first, if not all are trusted alike.
    fn leading_slice(&self) -> Option<Slice> {
        None
    }

    /// The profile that it keeps to, whatever `score` is given.
    fn profile(&self) -> Option<Profile> {
        None
    }

    /// The sets of items that people sit as one exam.
    fn papers(&self) -> &[ExamPaper] {
        &[]
    }

    /// What a judge must be asked before the reply can be graded. The first review decides the first metric.
    fn reviews(&self, _item: &Item, _reply: &str) -> Result<Vec<Review>> {
        Ok(Vec::new())
    }

    /// Whether a score lacks the marks that a judge's verdict would give it.
    fn lacks_verdict(&self, _score: &ScoreRow) -> bool {
        false
    }

    /// Corrects one run's scores where a mark depends on the whole run.
    fn finish_run(&self, _scores: &mut [ScoreRow]) {}
}

impl dyn Task + '_ {
    /// Each row that is of one of its items and did not fail, with that item.
    pub fn scored<'a>(&self, rows: impl IntoIterator<Item = &'a ScoreRow>) -> Vec<(Scored<'a>, &Item)> {
        let mut scored = Vec::new();
        for row in rows.into_iter().filter(|row| row.outcome != ReplyOutcome::Failed) {
            if let Some(item) = self.item(&row.item_id) {
                scored.push((Scored { row, cluster: seed_of(&item.cluster) }, item));
            }
        }
        scored
    }

    /// The keys of the items that are not void.
    pub fn key_views(&self) -> impl Iterator<Item = KeyView<'_>> {
        self.items().iter().filter_map(|item| self.key_view(item))
    }

    /// The dimensions that its scores may be sliced by, in the order in which they are shown.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let mut dimensions = BTreeSet::new();
        for item in self.items() {
            dimensions.extend(item.slices.iter().map(|slice| slice.dimension));
            if item.first_seen.is_some() {
                dimensions.insert(Dimension::CUTOFF);
            }
        }
        dimensions.into_iter().collect()
    }
}

/// How a task is presented to a reader.
#[derive(Debug, Clone)]
pub struct TaskDescription {
    pub title: String,
    pub description: String,
    pub role: TaskRole,
    /// What must be said wherever its figures stand.
    pub caveat: Option<String>,
    /// The prompt of its judge, if it has one.
    pub judge_template: Option<String>,
}

impl TaskDescription {
    fn new(title: &str, description: &str, role: TaskRole) -> Self {
        Self { title: title.into(), description: description.into(), role, caveat: None, judge_template: None }
    }

    fn with_caveat(self, caveat: impl Into<String>) -> Self {
        Self { caveat: Some(caveat.into()), ..self }
    }
}

/// The part that a task's figures play in the results.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TaskRole {
    /// A suite may hold it.
    Benchmark,
    /// It is reported beside the suites, and enters no average.
    Probe,
    /// A probe whose items are traps and their honest twins. It also has a page of its own.
    Adversarial,
    /// It has a page of its own, and enters no average.
    Verifier,
}

/// An exam as people sit it.
#[derive(Debug, Clone)]
pub struct ExamPaper {
    pub id: ExamId,
    /// Its questions that are not annulled.
    pub item_ids: Vec<String>,
    /// The number of its annulled questions, each of which earns everyone its point.
    pub annulled: u32,
    pub pass_mark: u32,
}
