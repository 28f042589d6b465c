//! The pages that say what the figures rest on: the data and the method.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::Sources;
use super::site::Site;
use crate::law::statutes::Certainty;
use crate::present::boards::board::{Board, Cell, Column, Row};
use crate::stats::RESAMPLES;
use crate::tables::dataset::{ActVersionRow, DocumentRow, ExamRow, QuestionRow};
use crate::tables::problems::Problem;
use crate::task::Task;
use crate::task::metric::{Group, Metric};

/// Of each kind. The `problems` table has them all.
const MOST_PROBLEMS_SHOWN: usize = 200;

fn board(
    id: &str,
    title: &str,
    corner: &'static str,
    labels: &[&str],
    rows: impl IntoIterator<Item = (String, Vec<Cell>)>,
) -> Board {
    let rows = rows.into_iter().map(|(name, cells)| Row { name, is_imported: false, cells });
    Board { corner, ..Board::new(id, title, None, labels.iter().map(Column::plain).collect(), rows.collect()) }
}

pub fn write(site: &Site, sources: &Sources) -> Result<()> {
    site.page("data.html", "data.html", data(sources)?)?;
    let task = |task: &(dyn Task + 'static)| {
        let metric = |metric: &Metric| json!({"name": metric.name, "label": metric.label, "meaning": metric.meaning, "out_of": metric.scale.shown_top(), "is_rate": metric.is_rate()});
        let settings = sources
            .results
            .runs_of(task.name())
            .filter_map(|run| Some((run.entry().to_string(), run.settings.as_ref()?)));
        let (about, metrics): (_, Vec<Value>) = (task.about(), task.metrics().iter().map(metric).collect());
        json!({"title": about.title, "description": about.description, "template": task.template(), "judge_template": about.judge_template, "caveat": about.caveat, "metrics": metrics, "settings": settings.collect::<Vec<_>>()})
    };
    let tasks: Vec<Value> = sources.results.answered_tasks().map(task).collect();
    site.page(
        "method.html",
        "method.html",
        json!({"tasks": tasks, "resamples": RESAMPLES, "profile": sources.results.scoring.profile}),
    )
}

fn data(Sources { tables, results, pass_rates, .. }: &Sources) -> Result<Value> {
    let (exams, questions): (Vec<ExamRow>, Vec<QuestionRow>) = (tables.read()?, tables.read()?);
    let task_row = |task: &dyn Task| {
        let golds = || task.key_views();
        let (items, with_text) =
            (golds().count() as u32, golds().filter(|gold| gold.provision_text.is_some()).count() as u32);
        let is_quoted = task.metrics().iter().any(|metric| metric.group == Group::Quotation);
        let texts = if is_quoted { Cell::share(with_text, items) } else { Cell::blank() };
        let cells = vec![Cell::text(items), Cell::text(task.items().len() as u32 - items), texts];
        (items > 0).then(|| (task.name().to_owned(), cells))
    };
    let exam_row = |exam: &ExamRow| {
        let count = |holds: &dyn Fn(&QuestionRow) -> bool| {
            questions.iter().filter(|it| it.exam_id == exam.id && holds(it)).count() as u32
        };
        let wordings = [Certainty::Confirmed, Certainty::Nearest, Certainty::Changed, Certainty::Missing];
        let counts = [count(&|_| true)].into_iter().chain(wordings.map(|wording| count(&|it| it.wording == wording)));
        (exam.id.to_string(), [Cell::text(exam.exam_date)].into_iter().chain(counts.map(Cell::text)).collect())
    };
    let mut levels = BTreeMap::<String, Vec<_>>::new();
    for ruling in tables.ruling_facts()? {
        levels
            .entry(ruling.court_level.map_or("unknown".into(), |level| level.to_string()))
            .or_default()
            .push(ruling.date);
    }
    let level_row = |(level, days): (String, Vec<Option<chrono::NaiveDate>>)| {
        let [first, last] = [days.iter().flatten().min(), days.iter().flatten().max()]
            .map(|day| day.map_or_else(Cell::blank, Cell::text));
        (level, vec![Cell::text(days.len()), first, last])
    };
    let coverage = [
        board("tasks", "Tasks", "task", &["items", "annulled or incomplete", "with the provision's text"], results.tasks.iter().filter_map(|it| task_row(it.as_ref()))),
        board("exams", "Exams", "exam", &["held on", "questions", "confirmed", "nearest", "changed", "missing"], exams.iter().map(exam_row)).noting([
            "The last four count the questions by how sure their provision's text is for the exam day: confirmed by the prints, \
             taken from the nearest print, changed between two prints (either wording counts), or missing.",
        ]),
        board("rulings", "Rulings", "court level", &["rulings", "earliest", "latest"], levels.into_iter().map(level_row)),
    ];

    let mut prints = BTreeMap::<(String, String), Vec<String>>::new();
    for print in tables.read::<ActVersionRow>()? {
        prints
            .entry((print.act.map(|act| act.to_string()).unwrap_or_default(), print.title))
            .or_default()
            .push(print.as_of.to_string());
    }
    let mut documents = BTreeMap::<String, [u32; 2]>::new();
    for document in tables.read::<DocumentRow>()? {
        let kind = document.kind.map_or("not recognised".into(), |kind| kind.to_string().replace('_', " "));
        documents.entry(kind).or_default()[usize::from(document.url.is_none())] += 1;
    }
    let documents = documents.into_iter().map(|(kind, counts)| (kind, counts.map(Cell::text).into()));

    let problems: Vec<Problem> = tables.read()?;
    let kinds = problems.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code)).map(|all| {
        let shown = all.iter().take(MOST_PROBLEMS_SHOWN).map(|problem| json!([problem.to_string(), problem.acknowledged]));
        json!({"severity": all[0].severity, "code": all[0].code, "count": all.len(), "shown": shown.collect::<Vec<_>>()})
    });
    Ok(json!({
        "coverage": coverage,
        "documents": board("documents", "Documents", "kind", &["downloaded", "added from disk"], documents),
        "prints": prints.into_iter().collect::<Vec<_>>(),
        "pass_rates": pass_rates.years.iter().filter(|it| exams.iter().any(|exam| exam.year == it.year)).map(|it| json!([it.year, it.sources])).collect::<Vec<_>>(),
        "problems": kinds.collect::<Vec<_>>(),
    }))
}
