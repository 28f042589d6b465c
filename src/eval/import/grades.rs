//! People's grades, from a spreadsheet: a row for each answer, or one for each criterion.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Utc;

use super::counts::ImportCounts;
use super::defaults::ImportDefaults;
use super::fields::{ITEM_ID, without_decimal_zero};
use super::files::read_limited;
use super::refusals::RefusedLines;
use super::table_file;
use crate::config::rubrics::Criterion;
use crate::store::grades::{self, StoredGrade};
use crate::store::lock::WriteLock;
use crate::store::replies::{self, StoredReply, checked_name};
use crate::store::segments::SegmentWriter;
use crate::task::Task;
use crate::task::review::Review;
use crate::text::cell_fault::CellFault;
use crate::text::sheet::{self, Sheet, SheetHeader, SheetRow, plain_name};
use crate::text::workbook::{PlacedTable, TablePlace};
use crate::workspace::Workspace;

const GRADER: &[&str] = &["grader", "oceniający", "reviewer"];
const CRITERION: &[&str] = &["criterion", "kryterium"];
const VALUE: &[&str] = &["points", "grade", "value", "punkty", "ocena"];
const REASON: &[&str] = &["reason", "uzasadnienie", "comment", "uwagi"];
/// The columns that are never taken for a criterion's.
const NOT_CRITERIA: [&[&str]; 4] = [ITEM_ID, GRADER, REASON, &["model", "run", "repeat", "", "total", "suma"]];

/// Imports the grades in the files. A bad row costs only itself, and a bad file stops no other.
pub fn import(
    workspace: &Workspace,
    tasks: &[Box<dyn Task>],
    paths: &[PathBuf],
    defaults: &ImportDefaults,
) -> Result<ImportCounts> {
    let lock = WriteLock::exclusive(workspace)?;
    let mut importer = GradeImporter {
        tasks,
        defaults,
        stored_values: grades::read(workspace)?.iter().map(|grade| (GradeKey::of(grade), grade.value)).collect(),
        replies: gradable_replies(workspace, tasks)?,
        lock: &lock,
        writer: grades::writer(workspace),
        counts: ImportCounts::default(),
    };
    for path in paths {
        if let Err(error) = importer.import_file(path) {
            importer.counts.report_failed_file(path, &error);
        }
    }
    Ok(importer.counts)
}

/// The answers to the tasks that have a judge, oldest first.
fn gradable_replies(workspace: &Workspace, tasks: &[Box<dyn Task>]) -> Result<Vec<StoredReply>> {
    let judged: Vec<&str> =
        tasks.iter().filter(|task| task.about().judge_template.is_some()).map(|task| task.name()).collect();
    replies::read(workspace, |reply| reply.key.judges.is_none() && judged.contains(&reply.key.task.as_str()))
}

/// What one value is given for. A later grade under the same key replaces an earlier one.
#[derive(PartialEq, Eq, Hash)]
struct GradeKey {
    item_id: String,
    reply_hash: String,
    grader: String,
    criterion: String,
}

impl GradeKey {
    fn of(grade: &StoredGrade) -> Self {
        Self {
            item_id: grade.item_id.clone(),
            reply_hash: grade.judges.clone(),
            grader: grade.grader.clone(),
            criterion: grade.criterion.clone(),
        }
    }
}

struct GradeImporter<'a> {
    tasks: &'a [Box<dyn Task>],
    defaults: &'a ImportDefaults,
    stored_values: HashMap<GradeKey, f64>,
    replies: Vec<StoredReply>,
    lock: &'a WriteLock,
    writer: SegmentWriter<StoredGrade>,
    counts: ImportCounts,
}

impl GradeImporter<'_> {
    fn import_file(&mut self, path: &Path) -> Result<()> {
        let mut values_in_file = HashMap::new();
        let mut grades = Vec::new();
        for PlacedTable { place, sheet: Sheet { header, rows } } in read_tables(path)? {
            let mut refused = RefusedLines::default();
            for row in rows {
                let line = row.line;
                match self.read_row(&header, row, &mut values_in_file) {
                    Ok(row_grades) => grades.extend(row_grades),
                    Err(error) => refused.add(line, &error),
                }
            }
            self.counts.refused_lines += refused.report(path, &place);
        }
        ensure!(!grades.is_empty(), "none of its lines could be imported");
        self.store_new(grades)
    }

    fn store_new(&mut self, grades: Vec<StoredGrade>) -> Result<()> {
        let total = grades.len();
        let mut seen_keys = HashSet::new();
        let mut new_grades = Vec::new();
        for grade in grades {
            let key = GradeKey::of(&grade);
            let is_stored = self.stored_values.get(&key) == Some(&grade.value);
            if !is_stored && seen_keys.insert(key) {
                new_grades.push(grade);
            }
        }
        self.writer.append(self.lock, &new_grades)?;
        self.stored_values.extend(new_grades.iter().map(|grade| (GradeKey::of(grade), grade.value)));
        self.counts.new += new_grades.len();
        self.counts.already_stored += total - new_grades.len();
        Ok(())
    }

    /// The grades in a row. They must agree with the `values_in_file` so far, and are added to them.
    fn read_row(
        &self,
        header: &SheetHeader,
        row: SheetRow,
        values_in_file: &mut HashMap<GradeKey, f64>,
    ) -> Result<Vec<StoredGrade>> {
        let cells = row.cells.map_err(|fault| anyhow!("it {fault}"))?;
        let grades = self.grades_in(&GradeRow { header, cells: &cells, faulty_cells: &row.faulty_cells })?;
        for grade in &grades {
            let first_value = *values_in_file.entry(GradeKey::of(grade)).or_insert(grade.value);
            ensure!(
                first_value == grade.value,
                "an earlier line gives `{}` another grade from the same grader",
                grade.criterion
            );
        }
        Ok(grades)
    }

    fn grades_in(&self, row: &GradeRow) -> Result<Vec<StoredGrade>> {
        let item_id = row.cell(ITEM_ID).context("it has no `item_id`")?;
        let reply = self.graded_reply(row, item_id)?;
        let task = crate::task::named(self.tasks, &reply.key.task)?;
        let item = task.item(&reply.key.item_id).with_context(|| format!("no item has the id `{item_id}`"))?;
        let reviews = task.reviews(item, reply.text.as_deref().unwrap_or_default())?;
        let grader = checked_name(row.cell(GRADER).context("it has no `grader`")?).context("`grader`")?;
        let typed_grades = row.typed_grades(&reviews)?;
        ensure!(!typed_grades.is_empty(), "it has no grade");

        let mut grades = Vec::<StoredGrade>::new();
        for TypedGrade { criterion_name, value } in typed_grades {
            let (review, criterion) = find_criterion(&reviews, criterion_name).with_context(|| {
                format!("`{criterion_name}` is not one of this task's criteria: {}", criterion_ids(&reviews))
            })?;
            let value = review.value_of(value).with_context(|| {
                format!("`{value}` is not a grade for {}, which goes from 0 to {}", criterion.id, review.top)
            })?;
            let is_contradicted = grades.iter().any(|other| other.criterion == criterion.id && other.value != value);
            ensure!(!is_contradicted, "two of its columns give `{}` different grades", criterion.id);
            grades.push(StoredGrade {
                item_id: item.id.clone(),
                judges: review.judged_reply_hash.clone(),
                grader: grader.clone(),
                criterion: criterion.id.clone(),
                value,
                reason: row.cell(REASON).map(String::from),
                stored_at: Utc::now(),
            });
        }
        Ok(grades)
    }

    /// The latest reply with a text that the row names, in any letter case.
    fn graded_reply(&self, row: &GradeRow, item_id: &str) -> Result<&StoredReply> {
        let model = row.cell(&["model"]).or(self.defaults.model.as_deref());
        let model = model.context("it has no `model`; give --model NAME")?;
        let run = row.cell(&["run"]).unwrap_or(&self.defaults.run);
        let repeat = row.cell(&["repeat"]).map_or("0", without_decimal_zero);
        let reply = self.replies.iter().rfind(|reply| {
            reply.text.is_some()
                && reply.key.item_id.eq_ignore_ascii_case(item_id)
                && reply.key.model.eq_ignore_ascii_case(model)
                && reply.key.run.eq_ignore_ascii_case(run)
                && reply.key.repeat.to_string() == repeat
        });
        reply.with_context(|| format!("{model} has no reply to `{item_id}` in the run `{run}`"))
    }
}

fn read_tables(path: &Path) -> Result<Vec<PlacedTable>> {
    let bytes = read_limited(path)?;
    let is_header = |header: &SheetHeader| header.column(ITEM_ID).is_some() && header.column(GRADER).is_some();
    let mut tables = match table_file::in_workbook(path, &bytes, &is_header)? {
        Some(tables) => tables,
        None => {
            let sheet = table_file::in_text(&sheet::decode(&bytes)?, &is_header)?;
            Vec::from_iter(sheet.map(|sheet| PlacedTable { place: TablePlace::default(), sheet }))
        }
    };
    ensure!(!tables.is_empty(), "not a table with the columns item_id, model and grader");
    for table in &mut tables {
        check_columns(path, table)?;
    }
    Ok(tables)
}

/// Checks the columns that are read, except those of criteria, which depend on each row's task.
fn check_columns(path: &Path, PlacedTable { place, sheet }: &mut PlacedTable) -> Result<()> {
    let mut columns = sheet.header.columns(&[ITEM_ID, GRADER, &["model"], &["run"], &["repeat"]]);
    if sheet.header.column(CRITERION).is_some() {
        columns.extend(sheet.header.columns(&[CRITERION, VALUE]));
    }
    sheet.check_rivals(&columns).map_err(|rivals| anyhow!("{} {rivals}", place.subject()))?;
    // A sheet may have a comment beside each criterion, and no grade depends on which is kept.
    if let Some(reason) = sheet.header.column(REASON) {
        table_file::warn_of_rival(path, place, sheet, reason);
        columns.push(reason);
    }
    sheet.refuse_faulty_cells(&columns);
    Ok(())
}

/// One row of a sheet of grades, with the header that names its cells.
struct GradeRow<'a> {
    header: &'a SheetHeader,
    cells: &'a [String],
    faulty_cells: &'a [CellFault],
}

/// A grade as the sheet spells it.
struct TypedGrade<'a> {
    criterion_name: &'a str,
    value: &'a str,
}

impl<'a> GradeRow<'a> {
    /// The cell in the column with one of these names, unless it is blank.
    fn cell(&self, names: &[&str]) -> Option<&'a str> {
        self.cell_at(self.header.column(names)?)
    }

    fn cell_at(&self, column: usize) -> Option<&'a str> {
        match self.cells.get(column)?.trim() {
            "" => None,
            cell => Some(cell),
        }
    }

    /// A sheet with a column `criterion` has one grade in a row. Any other has a column for each criterion.
    fn typed_grades(&self, reviews: &[Review]) -> Result<Vec<TypedGrade<'a>>> {
        if self.header.column(CRITERION).is_some() {
            return Ok(match (self.cell(CRITERION), self.cell(VALUE)) {
                (Some(criterion_name), Some(value)) => vec![TypedGrade { criterion_name, value }],
                _ => Vec::new(),
            });
        }
        let is_of_criterion = |fault: &&CellFault| {
            self.header.names.get(fault.column()).is_some_and(|name| find_criterion(reviews, name).is_some())
        };
        if let Some(fault) = self.faulty_cells.iter().find(is_of_criterion) {
            bail!("it has {fault}");
        }
        let mut grades = Vec::new();
        for (column, name) in self.header.names.iter().enumerate() {
            let Some(value) = self.cell_at(column) else { continue };
            if NOT_CRITERIA.iter().any(|names| names.contains(&name.as_str())) {
                continue;
            }
            // Any other column is a note, unless it holds a grade: then it may be a misspelt criterion.
            let holds_grade = reviews.iter().any(|review| review.value_of(value).is_some());
            if holds_grade || find_criterion(reviews, name).is_some() {
                grades.push(TypedGrade { criterion_name: name, value });
            }
        }
        Ok(grades)
    }
}

/// The criterion with this id or title, and the review that it belongs to.
fn find_criterion<'a>(reviews: &'a [Review], name: &str) -> Option<(&'a Review, &'a Criterion)> {
    let name = plain_name(name);
    for review in reviews {
        for criterion in &review.criteria {
            if plain_name(&criterion.id) == name || plain_name(&criterion.title) == name {
                return Some((review, criterion));
            }
        }
    }
    None
}

fn criterion_ids(reviews: &[Review]) -> String {
    let criteria = reviews.iter().flat_map(|review| &review.criteria);
    criteria.map(|criterion| criterion.id.as_str()).collect::<Vec<_>>().join(", ")
}
