//! People's grades, from a spreadsheet: a row for each answer, or one for each criterion.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use chrono::Utc;

use super::records::{ITEM_ID, bounded_sheet};
use super::{Defaults, Imported, read_limited};
use crate::store::grades::{self, Graded};
use crate::store::lock::WriteLock;
use crate::store::replies::{self, StoredReply, checked_name};
use crate::task::Task;
use crate::task::review::Review;
use crate::text::decode;
use crate::text::sheet::{Header, Row, Sheet, plain_name};
use crate::workspace::Workspace;

const GRADER: &[&str] = &["grader", "oceniający", "reviewer"];
const CRITERION: &[&str] = &["criterion", "kryterium"];
const VALUE: &[&str] = &["points", "grade", "value", "punkty", "ocena"];
const REASON: &[&str] = &["reason", "uzasadnienie", "comment", "uwagi"];

pub fn import(
    workspace: &Workspace,
    tasks: &[Box<dyn Task>],
    paths: &[PathBuf],
    defaults: &Defaults,
) -> Result<Imported> {
    let lock = WriteLock::exclusive(workspace)?;
    let key = |it: &Graded| [&it.item_id, &it.judges, &it.grader, &it.criterion].map(String::clone);
    let mut stored: HashMap<_, f64> = grades::read(workspace)?.iter().map(|grade| (key(grade), grade.value)).collect();
    let judged: Vec<&str> =
        tasks.iter().filter(|task| task.about().judge_template.is_some()).map(|task| task.name()).collect();
    let replies =
        replies::read(workspace, |reply| reply.key.judges.is_none() && judged.contains(&reply.key.task.as_str()))?;
    let mut writer = grades::writer(workspace);
    let mut counts = Imported::default();
    for path in paths {
        let mut import_file = || -> Result<()> {
            let Sheet { header, rows } = sheet(path)?;
            let (mut in_file, mut new) = (HashMap::new(), Vec::new());
            for Row { line, cells } in rows {
                let read = cells
                    .map_err(|fault| anyhow!("it {fault}"))
                    .and_then(|cells| read_row(&header, &cells, tasks, &replies, defaults));
                let read = read.and_then(|grades| {
                    match grades.iter().find(|it| *in_file.entry(key(it)).or_insert(it.value) != it.value) {
                        Some(other) => Err(anyhow!(
                            "an earlier line gives `{}` another grade from the same grader",
                            other.criterion
                        )),
                        None => Ok(grades),
                    }
                });
                match read {
                    Ok(grades) => new.extend(grades),
                    Err(error) => {
                        tracing::warn!("{}, line {line}: {error:#}", path.display());
                        counts.refused_lines += 1;
                    }
                }
            }
            let all = new.len();
            ensure!(all > 0, "none of its lines could be imported");
            let mut seen = HashSet::new();
            new.retain(|grade| stored.get(&key(grade)) != Some(&grade.value) && seen.insert(key(grade)));
            writer.append(&lock, &new)?;
            stored.extend(new.iter().map(|grade| (key(grade), grade.value)));
            counts.new += new.len();
            counts.already_stored += all - new.len();
            Ok(())
        };
        if let Err(error) = import_file() {
            counts.fail(path, &error);
        }
    }
    Ok(counts)
}

fn sheet(path: &Path) -> Result<Sheet> {
    let is_header = |header: &Header| header.column(ITEM_ID).and(header.column(GRADER)).is_some();
    bounded_sheet(&decode(&read_limited(path)?)?, is_header)?
        .context("not a table with the columns item_id, model and grader")
}

fn read_row(
    header: &Header,
    cells: &[String],
    tasks: &[Box<dyn Task>],
    replies: &[StoredReply],
    defaults: &Defaults,
) -> Result<Vec<Graded>> {
    let at = |column: usize| cells.get(column).map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
    let cell = |names: &[&str]| at(header.column(names)?);
    let item_id = cell(ITEM_ID).context("it has no `item_id`")?;
    let model = cell(&["model"]).or(defaults.model.as_deref()).context("it has no `model`; give --model NAME")?;
    let (run, repeat) = (
        cell(&["run"]).unwrap_or(&defaults.run),
        cell(&["repeat"]).map_or("0", |it| it.trim_end_matches(".0").trim_end_matches(",0")),
    );
    let is_graded = |StoredReply { key, text, .. }: &&StoredReply| {
        let names = [(&key.item_id, item_id), (&key.model, model), (&key.run, run), (&key.repeat.to_string(), repeat)];
        key.judges.is_none() && text.is_some() && names.iter().all(|(own, typed)| own.eq_ignore_ascii_case(typed))
    };
    let reply = replies
        .iter()
        .rfind(is_graded)
        .with_context(|| format!("{model} has no reply to `{item_id}` in the run `{run}`"))?;
    let task = crate::task::named(tasks, &reply.key.task)?;
    let item = task.item(&reply.key.item_id).with_context(|| format!("no item has the id `{item_id}`"))?;
    let reviews = task.reviews(item, reply.text.as_deref().unwrap_or_default())?;
    let grader =
        checked_name(cell(GRADER).context("it has no `grader`")?).map_err(|reason| anyhow!("`grader`: {reason}"))?;

    let criteria =
        || reviews.iter().flat_map(|review| review.criteria.iter().map(move |criterion| (review, criterion)));
    let named = |name: &str| {
        criteria().find(|(_, it)| [&it.id, &it.title].iter().any(|own| plain_name(own) == plain_name(name)))
    };
    let known = || criteria().map(|(_, criterion)| criterion.id.as_str()).collect::<Vec<_>>().join(", ");
    let given: Vec<(&str, &str)> = match header.column(CRITERION) {
        Some(column) => at(column).zip(cell(VALUE)).into_iter().collect(),
        None => {
            let others = [ITEM_ID, GRADER, REASON, &["model", "run", "repeat", "", "total", "suma"]].concat();
            let columns = header.names.iter().enumerate().filter(|(_, name)| !others.contains(&name.as_str()));
            // Any other column is a note, unless it holds a grade: then it may be a misspelt criterion.
            let is_grade = |(name, typed): &(&str, &str)| {
                named(name).is_some() || reviews.iter().any(|review| review.value_of(typed).is_some())
            };
            columns.filter_map(|(column, name)| Some((name.as_str(), at(column)?))).filter(is_grade).collect()
        }
    };
    ensure!(!given.is_empty(), "it has no grade");
    let graded = |(name, typed): (&str, &str)| {
        let (review, criterion): (&Review, _) =
            named(name).with_context(|| format!("`{name}` is not one of this task's criteria: {}", known()))?;
        let value = review.value_of(typed).with_context(|| {
            format!("`{typed}` is not a grade for {}, which goes from 0 to {}", criterion.id, review.top)
        })?;
        let (item_id, judges, reason) =
            (item.id.clone(), review.judged_reply_hash.clone(), cell(REASON).map(Into::into));
        Ok(Graded {
            item_id,
            judges,
            grader: grader.clone(),
            criterion: criterion.id.clone(),
            value,
            reason,
            stored_at: Utc::now(),
        })
    };
    given.into_iter().map(graded).collect()
}
