//! The pages that consist of findings and boards: the leaderboard, the errors, the traps, the set-ups and routing.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::examples::{example, example_pair};
use super::terms::slice_term;
use crate::present::boards::board::Board;
use crate::present::boards::causes::cause_boards;
use crate::present::boards::exams::exam_boards;
use crate::present::boards::judges::judge_board;
use crate::present::boards::leaderboards::{LeaderboardKind, leaderboards};
use crate::present::boards::routing::routing_boards;
use crate::present::boards::runs::run_board;
use crate::present::boards::setups::setup_boards;
use crate::present::boards::slices::SliceTable;
use crate::present::boards::suites::suite_boards;
use crate::present::score_tables::AnsweredTask;
use crate::task::metric::MetricGroup;
use crate::task::{Dimension, Task, TaskRole};

/// The tasks on the leaderboard and in the breakdown. The verifier has a page of its own.
pub const LEADERBOARD_ROLES: [TaskRole; 3] = [TaskRole::Benchmark, TaskRole::Adversarial, TaskRole::Probe];

/// What heads a task's section of a page.
pub fn task_heading(task: &dyn Task) -> Value {
    let about = task.about();
    json!({"name": task.name(), "title": about.title, "description": about.description})
}

/// The boards of each suite in which some run has a cell.
pub fn suite_sections(inputs: &ReportInputs) -> Result<Vec<Value>> {
    let mut sections = Vec::new();
    for suite in &inputs.score_tables.suites {
        if let Some(boards) = suite_boards(inputs.score_tables, suite)? {
            sections.push(json!({
                "title": suite.title,
                "averages": inputs.site.board(&boards.averages)?,
                "groups": inputs.site.boards(&boards.groups)?,
            }));
        }
    }
    Ok(sections)
}

/// The task's boards of metrics. The first ranks the runs.
pub fn metric_boards(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Vec<Board>> {
    let leaderboards = leaderboards(answered, &inputs.score_tables.scoring)?;
    Ok(leaderboards.into_iter().map(|leaderboard| leaderboard.board).collect())
}

/// The board of the task's first metric by kind of item, if its items have kinds.
pub fn kind_board(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Option<Value>> {
    let Some(table) = SliceTable::of(answered, Dimension::KIND)? else { return Ok(None) };
    Ok(Some(inputs.site.board(&table.board(|slice| slice_term(slice, inputs.names))?)?))
}

pub fn leaderboard_page(inputs: &ReportInputs, suite_sections: &[Value], findings: &Value) -> Result<Value> {
    let ReportInputs { score_tables: tables, site, .. } = inputs;
    let answered_tasks = inputs.tasks_in(&LEADERBOARD_ROLES);
    let mut task_sections = Vec::new();
    for answered in &answered_tasks {
        task_sections.push(json!({
            "about": task_heading(answered.task),
            "finding": findings[answered.task.name()],
            "boards": site.boards(&metric_boards(inputs, answered)?)?,
            "runs": site.board(&run_board(answered))?,
            "papers": site.boards(&exam_boards(answered, &tables.papers, inputs.pass_rates)?)?,
            "judges": site.boards(judge_board(answered.task, &tables.verdicts)?.as_slice())?,
        }));
    }
    let example = answered_tasks.iter().find_map(|answered| example(inputs, answered.task));
    Ok(json!({"example": example, "suites": suite_sections, "tasks": task_sections}))
}

/// Shows the faults and their causes, for each task that counts faults.
pub fn errors_page(inputs: &ReportInputs) -> Result<Value> {
    let mut task_sections = Vec::new();
    for answered in inputs.answered_tasks {
        let boards = leaderboards(answered, &inputs.score_tables.scoring)?;
        if let Some(faults) = boards.iter().find(|board| board.kind == LeaderboardKind::Further(MetricGroup::Faults)) {
            task_sections.push(json!({
                "about": task_heading(answered.task),
                "faults": inputs.site.board(&faults.board)?,
                "causes": inputs.site.boards(&cause_boards(answered, inputs.scores)?)?,
            }));
        }
    }
    Ok(json!({"tasks": task_sections}))
}

pub fn adversarial_page(inputs: &ReportInputs, findings: &Value) -> Result<Value> {
    let mut task_sections = Vec::new();
    for answered in inputs.tasks_in(&[TaskRole::Adversarial]) {
        task_sections.push(json!({
            "finding": findings[answered.task.name()],
            "examples": example_pair(inputs, answered.task),
            "boards": inputs.site.boards(&metric_boards(inputs, answered)?)?,
            "kinds": kind_board(inputs, answered)?,
        }));
    }
    Ok(json!({"tasks": task_sections}))
}

pub fn setups_page(inputs: &ReportInputs) -> Result<Value> {
    Ok(json!({"boards": inputs.site.boards(&setup_boards(inputs.score_tables, |_| true)?)?}))
}

pub fn routing_page(inputs: &ReportInputs) -> Result<Value> {
    let routers = routing_boards(inputs.score_tables, |_| true)?;
    Ok(json!({"routers": routers.iter().map(|boards| inputs.site.boards(boards)).collect::<Result<Vec<_>>>()?}))
}
