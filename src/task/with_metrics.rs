//! A task that reports only some of its metrics.

use anyhow::Result;

use super::metric::Metric;
use super::review::Review;
use super::{
    Askable, ExamPaper, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Slice, Task, TaskDescription,
};
use crate::tables::results::{Profile, ScoreRow};

/// It is `task` in all but its metrics, so every method of the two traits must be passed on.
pub struct WithMetrics {
    pub task: Box<dyn Task>,
    pub metrics: Vec<Metric>,
}

#[deny(clippy::missing_trait_methods)]
impl Askable for WithMetrics {
    fn name(&self) -> &str {
        self.task.name()
    }

    fn kind(&self) -> &str {
        self.task.kind()
    }

    fn items(&self) -> &[Item] {
        self.task.items()
    }

    fn template(&self) -> &str {
        self.task.template()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        self.task.prompt(input)
    }

    fn item(&self, id: &str) -> Option<&Item> {
        self.task.item(id)
    }

    fn answers_to(&self, typed: &str) -> bool {
        self.task.answers_to(typed)
    }
}

#[deny(clippy::missing_trait_methods)]
impl Task for WithMetrics {
    fn metrics(&self) -> Vec<Metric> {
        self.metrics.clone()
    }

    fn about(&self) -> TaskDescription {
        self.task.about()
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        self.task.key_view(item)
    }

    fn grade(&self, context: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        self.task.grade(context, reply)
    }

    fn leading_slice(&self) -> Option<Slice> {
        self.task.leading_slice()
    }

    fn profile(&self) -> Option<Profile> {
        self.task.profile()
    }

    fn papers(&self) -> &[ExamPaper] {
        self.task.papers()
    }

    fn reviews(&self, item: &Item, reply: &str) -> Result<Vec<Review>> {
        self.task.reviews(item, reply)
    }

    fn lacks_verdict(&self, score: &ScoreRow) -> bool {
        self.task.lacks_verdict(score)
    }

    fn finish_run(&self, scores: &mut [ScoreRow]) {
        self.task.finish_run(scores);
    }
}
