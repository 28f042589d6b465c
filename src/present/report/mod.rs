//! The scores as a static site that opens from disk and loads nothing from the network.
//!
//! Each module gathers the values of some pages, and the templates in `site/` lay them out.

mod board_view;
mod breakdown;
mod charts;
mod contests;
mod data;
mod examples;
mod fields;
mod figures;
mod findings;
mod gaps;
mod gold_gap;
mod item_list;
mod item_page;
mod items;
mod listed;
mod mask_pattern;
mod method;
mod names;
mod problems;
mod provisions;
mod replies;
mod sentences;
mod steps;
mod terms;
mod verifier;
mod writer;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use self::contests::TaskContests;
use self::names::Names;
use self::writer::SiteWriter;
use super::score_tables::{AnsweredTask, ScoreTables};
use crate::config::catalogue;
use crate::config::pass_rates::PassRates;
use crate::law::verify::Corpus;
use crate::score::shown::ShownNames;
use crate::tables::publish::Tables;
use crate::tables::results::ScoreRow;
use crate::task::{Loader, TaskRole};
use crate::workspace::Workspace;

/// What the pages are made from.
struct ReportInputs<'a> {
    workspace: &'a Workspace,
    tables: &'a Tables,
    score_tables: &'a ScoreTables,
    answered_tasks: &'a [AnsweredTask<'a>],
    scores: &'a [ScoreRow],
    law: &'a Corpus,
    pass_rates: &'a PassRates,
    names: &'a Names<'a>,
    contests: &'a [TaskContests<'a>],
    site: &'a SiteWriter,
}

impl ReportInputs<'_> {
    /// The answered tasks that have one of these roles, in the order of the roles.
    fn tasks_in(&self, roles: &[TaskRole]) -> Vec<&AnsweredTask<'_>> {
        let mut tasks = Vec::new();
        for &role in roles {
            tasks.extend(self.answered_tasks.iter().filter(|answered| answered.task.about().role == role));
        }
        tasks
    }
}

/// Writes the site, and returns the path of its first page.
pub fn report(workspace: &Workspace, tables: &Tables, folder: &Path, shown: &ShownNames) -> Result<PathBuf> {
    let loader = Loader::new(workspace, tables);
    let score_tables = ScoreTables::read(&loader, shown)?;
    let law = loader.law()?;
    let answered_tasks = score_tables.answered_tasks()?;
    let scores = score_tables.scores(tables)?;
    let contests: Vec<_> = answered_tasks.iter().filter_map(|answered| TaskContests::of(answered, &scores)).collect();
    let site = SiteWriter::begin(folder, scores.first().and_then(|score| score.release.clone()))?;
    let site = site.with_omissions(score_tables.omissions(), score_tables.shown.note_on_items());
    let inputs = ReportInputs {
        workspace,
        tables,
        score_tables: &score_tables,
        answered_tasks: &answered_tasks,
        law: &law,
        pass_rates: &PassRates::load(workspace)?,
        scores: &scores,
        names: &Names::read(tables, &law, &answered_tasks)?,
        contests: &contests,
        site: &site,
    };
    write_pages(&inputs)?;
    site.finish()
}

fn write_pages(inputs: &ReportInputs) -> Result<()> {
    let site = inputs.site;
    let findings = findings::findings_by_task(inputs)?;
    let suites = figures::suite_sections(inputs)?;
    site.write_page("index.html", figures::leaderboard_page(inputs, &suites, &findings)?)?;
    site.write_page("breakdown.html", breakdown::breakdown_page(inputs, suites)?)?;
    site.write_page("setups.html", figures::setups_page(inputs)?)?;
    site.write_page("errors.html", figures::errors_page(inputs)?)?;
    site.write_page("adversarial.html", figures::adversarial_page(inputs, &findings)?)?;
    site.write_page("verifier.html", verifier::verifier_page(inputs, &findings)?)?;
    site.write_page("routing.html", figures::routing_page(inputs)?)?;
    site.write_page("catalogue.html", catalogue_page(inputs.workspace)?)?;
    site.write_page("data.html", data::data_page(inputs)?)?;
    site.write_page("method.html", method::method_page(inputs)?)?;
    items::write_item_browser(inputs)
}

/// Lists other legal benchmarks, year by year.
fn catalogue_page(workspace: &Workspace) -> Result<Value> {
    let benchmarks = catalogue::load(workspace)?;
    let years: Vec<_> = benchmarks.chunk_by(|first, second| first.year == second.year).collect();
    Ok(json!({"years": years}))
}
