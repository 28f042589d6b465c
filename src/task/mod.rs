//! The kinds of task. `eval`, `score` and `report` see only the `Task` trait, and never ask which kind it is.

mod cited;
mod counts;
mod kinds;
mod loader;
mod marking;
pub mod metric;
pub mod quotation;
pub mod reply;
pub mod review;

use std::sync::Arc;

use anyhow::{Context, Result};
use chrono::NaiveDate;
use minijinja::{Environment, UndefinedBehavior};

use self::counts::Counts;
pub use self::loader::{Loader, check_kind, kind_of, may_be_added, named};
pub use self::marking::Marker;
use self::metric::{Metric, Scored};
use self::review::{Mark, Review};
use crate::config::Source;
use crate::law::citation::CitedProvision;
use crate::law::exam::{ExamId, Letter};
use crate::law::verify::diagnosis::Diagnosis;
use crate::tables::results::{Cause, Outcome, Profile, ScoreRow};
use crate::text::{seed_of, sha256};

pub trait Task: Sync {
    fn name(&self) -> &str;

    fn about(&self) -> About;

    /// Sorted by id. Those without `gold` are listed too.
    fn items(&self) -> &[Item];

    /// The text of the prompt before an item is put in.
    fn template(&self) -> &str;

    fn prompt(&self, input: &Input) -> Result<String>;

    /// What a judge must be asked before the reply can be graded.
    fn reviews(&self, _: &Item, _reply: &str) -> Result<Vec<Review>> {
        Ok(Vec::new())
    }

    fn grade(&self, marker: &Marker, gold: &Gold, attempt: &Attempt) -> Grade;

    /// How its scores are aggregated. The first ranks the models.
    fn metrics(&self) -> Vec<Metric>;

    /// The profile that it keeps to, whatever `score` is given.
    fn profile(&self) -> Option<Profile> {
        None
    }

    /// The sets of items that people sit as one paper.
    fn papers(&self) -> &[Paper] {
        &[]
    }
}

impl dyn Task {
    /// As `grade`, with a remark on a reply that is read only in part.
    pub fn grade_with_remark(&self, marker: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        let mut grade = self.grade(marker, gold, attempt);
        if reply::is_overlong(attempt.reply) {
            let mut remarks = vec![format!("Only the first {} KiB of the reply are read.", reply::MOST_READ_KIB)];
            remarks.extend(grade.remark);
            grade.remark = Some(remarks.join(" "));
        }
        grade
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items().binary_search_by(|item| item.id.as_str().cmp(id)).ok().map(|index| &self.items()[index])
    }

    /// Each row that is of one of its items and did not fail.
    pub fn scored<'a>(&self, rows: impl IntoIterator<Item = &'a ScoreRow>) -> Vec<(Scored<'a>, &Item)> {
        let scored = |row: &'a ScoreRow| {
            let item = self.item(&row.item_id).filter(|_| row.outcome != Outcome::Failed)?;
            Some((Scored { row, cluster: seed_of(&item.cluster) }, item))
        };
        rows.into_iter().filter_map(scored).collect()
    }
}

#[derive(Debug, Clone)]
pub struct About {
    pub title: String,
    pub description: String,
    pub role: Role,
    /// What must be said wherever its figures stand.
    pub caveat: Option<String>,
    /// The prompt of its judge, if it has one.
    pub judge_template: Option<String>,
}

impl About {
    fn new(title: &str, description: &str, role: Role) -> Self {
        Self { title: title.into(), description: description.into(), role, caveat: None, judge_template: None }
    }

    /// For our own versions of PolishLawLLM-Benchmark's two tasks.
    fn not_comparable(self) -> Self {
        Self {
            caveat: Some("These figures are not comparable with PolishLawLLM-Benchmark's published ones.".into()),
            ..self
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A suite may hold it.
    Benchmark,
    /// It is reported beside the suites, and enters no average.
    Probe,
    /// It has a page of its own, and enters no average.
    Verifier,
}

#[derive(Debug, Clone, Default)]
pub struct Item {
    pub id: String,
    pub input: Input,
    /// `None` for an item that is neither asked nor scored, such as an annulled question.
    pub gold: Option<Gold>,
    /// Items of one cluster are not independent evidence.
    pub cluster: String,
    /// What a sample takes one item of before it takes a second, if not the cluster.
    pub topic: Option<String>,
    /// Such as `year=2024`.
    pub slices: Vec<String>,
    /// The first day on which it can have been in a model's training data.
    pub first_seen: Option<NaiveDate>,
    /// For a request to a judge, the hash of the reply that it is about.
    pub judges: Option<String>,
}

impl Item {
    /// Its value in one dimension: the `2024` of `year=2024`.
    pub fn slice(&self, dimension: &str) -> Option<&str> {
        self.slices.iter().find_map(|slice| slice.strip_prefix(dimension)?.strip_prefix('='))
    }
}

/// All that a responder may see of an item.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub text: String,
    pub choices: Vec<String>,
    pub law_date: Option<NaiveDate>,
    /// A long text that many items share.
    pub attachment: Option<Arc<str>>,
}

impl Input {
    fn polish_date(&self) -> Option<String> {
        self.law_date.map(|day| day.format("%d.%m.%Y").to_string())
    }

    /// Stored with each reply, so it must stay the same from one version to the next.
    pub fn hash(&self) -> String {
        sha256(
            serde_json::json!([self.text, self.choices, self.law_date]).to_string()
                + self.attachment.as_deref().unwrap_or_default(),
        )
    }
}

#[derive(Debug, Clone, Default)]
pub struct Gold {
    pub answers: Vec<Letter>,
    /// The right answer where it is words: labels, spans or verdicts.
    pub labels: Vec<String>,
    /// The provisions that a reply may name, the main one first.
    pub citations: Vec<CitedProvision>,
    /// Each text that counts as the right quotation.
    pub quotations: Vec<String>,
    /// The one of them to show.
    pub text: Option<String>,
    /// The print whose articles give words their weight.
    pub version_id: Option<String>,
    /// What else a reader needs to understand the key.
    pub note: Option<String>,
}

/// A reply to an item.
pub struct Attempt<'a> {
    pub item: &'a Item,
    pub reply: &'a str,
    /// What the judges said of it.
    pub marks: &'a [Mark],
    /// The sheet's options in the order in which the model saw them.
    pub shown: &'a [Letter],
}

impl Attempt<'_> {
    /// What the reply says, with its letter as the sheet has it.
    fn understood(&self) -> reply::ParsedReply {
        let choices: Vec<&str> = self
            .shown
            .iter()
            .filter_map(|&letter| Some(self.item.input.choices.get(letter as usize)?.as_str()))
            .collect();
        let understood = reply::understand(self.reply, &choices);
        let letter = understood.letter.filter(|&letter| (letter as usize) < choices.len());
        reply::ParsedReply { letter: letter.map(|letter| self.shown[letter as usize]), ..understood }
    }
}

/// The marks of one reply. A mark that the item cannot give is `None`.
#[derive(Debug, Clone, Default)]
pub struct Grade {
    pub is_readable: bool,
    pub is_cut_short: bool,
    pub answer: Option<String>,
    pub cited: Vec<String>,
    pub answer_correct: Option<bool>,
    pub basis_correct: Option<bool>,
    pub article_correct: Option<bool>,
    pub quotation: Option<quotation::Metrics>,
    pub all_pass: Option<bool>,
    pub diagnosis: Diagnosis,
    pub points: Option<f64>,
    pub research_score: Option<f64>,
    pub checks_met: Option<f64>,
    pub judges: Option<String>,
    pub remark: Option<String>,
    pub confidence: Option<f64>,
    pub gold_label: Option<String>,
    pub counts: Option<Counts>,
}

impl Grade {
    /// Of all that is wrong with it, what says most.
    pub fn cause(&self) -> Option<Cause> {
        let answer = (self.answer_correct == Some(false)).then_some(if self.is_readable {
            Cause::WrongAnswer
        } else {
            Cause::NoAnswer
        });
        let is_omission =
            |cause: &Cause| matches!(cause, Cause::NoBasis | Cause::NoQuotation | Cause::UncheckedQuotation);
        let Diagnosis { basis, quotation, .. } = self.diagnosis;
        [basis, quotation, answer].into_iter().flatten().min_by_key(is_omission)
    }
}

/// An exam as people sit it.
#[derive(Debug, Clone)]
pub struct Paper {
    pub id: ExamId,
    pub item_ids: Vec<String>,
    /// Its annulled questions, each of which earns everyone its point.
    pub annulled: u32,
    pub pass_mark: u32,
}

fn render(template: &Source, values: minijinja::Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.render_str(&template.text, values).with_context(|| template.path.display().to_string())
}
