//! A made-up task with a mark and a dimension of its own, taken through every step of scoring.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::grading::Grader;
use super::paired::{RunScores, paired};
use super::run_name::RunName;
use super::suite::SuiteGrid;
use super::verdicts::Verdicts;
use super::{selection, summary};
use crate::config::models::Models;
use crate::config::suites::{Benchmark, BenchmarkItems, Suite};
use crate::config::{ConfigFile, built_in_registry};
use crate::law::statutes::Statutes;
use crate::law::verify::Corpus;
use crate::progress::Progress;
use crate::store::replies::StoredReply;
use crate::tables::marks::Mark;
use crate::tables::results::{Profile, ScoreRow};
use crate::task::metric::Metric;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Task, TaskDescription, TaskRole,
};
use crate::workspace::Workspace;

const IS_BRIEF: Mark<bool> = Mark::named("is_brief");
const DIFFICULTY: Dimension = Dimension::new("difficulty", "difficulty");

struct BrevityTask(Vec<Item>);

impl Askable for BrevityTask {
    fn name(&self) -> &str {
        "brevity"
    }

    fn items(&self) -> &[Item] {
        &self.0
    }

    fn template(&self) -> &str {
        "{{ text }}"
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        Ok(input.text.clone())
    }
}

impl Task for BrevityTask {
    fn about(&self) -> TaskDescription {
        let title = "Brevity".to_owned();
        TaskDescription {
            title,
            description: String::new(),
            role: TaskRole::Benchmark,
            caveat: None,
            judge_template: None,
        }
    }

    fn key_view(&self, _: &Item) -> Option<KeyView<'_>> {
        Some(KeyView::default())
    }

    fn grade(&self, _: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let mut grade = Grade { is_readable: true, ..Grade::default() };
        grade.marks.set(IS_BRIEF, !reply.text.contains(' '));
        Ok(grade)
    }

    fn metrics(&self) -> Vec<Metric> {
        vec![Metric::rate("is_brief", "brief", "The reply is one word.", |score| score.mark(IS_BRIEF))]
    }
}

fn tasks() -> Vec<Box<dyn Task>> {
    let item = |id: &str, difficulty| Item {
        slices: vec![DIFFICULTY.slice(difficulty), Dimension::AREA.slice("civil")],
        ..Item::new(id.to_owned(), Input::default())
    };
    vec![Box::new(BrevityTask(vec![item("1", "easy"), item("2", "hard")]))]
}

/// The scores of a model's replies to the two items.
fn scores(model: &str, texts: [&str; 2], tasks: &[Box<dyn Task>]) -> Vec<ScoreRow> {
    let mut replies: Vec<StoredReply> = Vec::new();
    for (item_id, text) in ["1", "2"].into_iter().zip(texts) {
        let line = json!({
            "model": model, "run": "default", "task": "brevity", "item_id": item_id, "repeat": 0, "text": text,
            "stored_at": "2099-10-01T10:00:00Z", "origin": {"imported": {"file": "replies.jsonl", "line": 1}},
            "finish": "complete", "calls": [],
        });
        replies.push(serde_json::from_value(line).unwrap());
    }
    let law = Corpus::new(built_in_registry(), Statutes::new(Vec::new()));
    let context = GradingContext::new(Arc::new(law), Profile::Default);
    let grader = Grader { tasks, context: &context, verdicts: &Verdicts::default(), long_texts: &Default::default() };
    let progress = Progress::new("scoring", replies.len());
    grader.grade_all(selection::select(replies, tasks, &Default::default()), &progress, |_| Ok(())).unwrap().scores
}

#[test]
fn a_mark_of_its_own_is_measured_whole_by_slice_and_in_a_suite() {
    let tasks = tasks();
    let scores = scores("m", ["Tak.", "To zależy."], &tasks);
    let stored: Vec<_> = scores.iter().flat_map(ScoreRow::mark_rows).map(|row| row.value).collect();
    assert_eq!(stored, [Some(1.0), Some(0.0)]);

    let benchmark = Benchmark {
        group: "style".into(),
        name: "easy".into(),
        task: "brevity".into(),
        metric: "is_brief".into(),
        items: BenchmarkItems::InSlices(vec!["difficulty=easy".into()]),
    };
    let suite = Suite {
        name: "made-up".into(),
        title: String::new(),
        description: String::new(),
        source: ConfigFile::default(),
        benchmarks: vec![benchmark],
    };
    let empty_folder = tempfile::tempdir().unwrap();
    let models = Models::load(&Workspace::at(empty_folder.path())).unwrap();
    let figures = summary::summarise(&scores, &tasks, &[SuiteGrid::of(&suite, &tasks).unwrap()], &models).unwrap();
    let rows = figures.main.iter().chain(&figures.by_slice);
    let values: Vec<(&str, f64)> = rows.map(|row| (row.slice.as_str(), row.value.unwrap())).collect();
    let expected = [
        ("all", 0.5),
        ("style/easy", 100.0),
        ("style", 100.0),
        ("overall", 100.0),
        ("difficulty=easy", 1.0),
        ("area=civil", 0.5),
        ("difficulty=hard", 0.0),
    ];
    assert_eq!(values, expected);
}

#[test]
fn two_runs_are_compared_on_a_mark_of_its_own() {
    let tasks = tasks();
    let task = tasks[0].as_ref();
    let all = [scores("terse", ["Tak.", "Nie."], &tasks), scores("wordy", ["Tak.", "To zależy."], &tasks)].concat();
    let run_names = ["terse", "wordy"].map(|model| RunName::new(model, "default"));
    let [terse, wordy] = run_names.each_ref().map(|run_name| RunScores::on(task, run_name, &all));
    let test = &paired(task, &terse, &wordy).unwrap().metrics[0];
    assert_eq!((test.metric, test.first, test.second), ("is_brief", 100.0, 50.0));
}

#[test]
fn a_dimension_of_its_own_is_shown_after_the_shared_ones() {
    assert_eq!(tasks()[0].dimensions(), [Dimension::AREA, DIFFICULTY]);
}
