//! A LegalBench task: its prompt, filled in with each row.

use anyhow::{Context, Result, bail, ensure};
use regex::{Captures, Regex};

use super::{FrameworkRows, bare_item};
use crate::store::bundle::{Bundle, PROMPT, TEST, TRAIN};
use crate::tables::frameworks::FrameworkItemRow;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;
use crate::text::sheet::{Sheet, SheetHeader, SheetRow, plain_name};

const TASK_GRADED_BY_HAND: &str = "rule_qa";

pub fn read(bundle: &Bundle, problems: &mut Vec<Problem>) -> Result<FrameworkRows> {
    let task = format!("legalbench/{}", bundle.name.to_lowercase());
    if bundle.name == TASK_GRADED_BY_HAND {
        let message = "LegalBench grades this task by hand, so it is left out";
        problems.push(Problem::warning(Code::BadItem, message).about(task));
        return Ok(FrameworkRows::default());
    }
    let is_test = bundle.files.contains_key(TEST);
    let file = if is_test { TEST } else { TRAIN };
    let slice = if is_test { "split=test" } else { "split=train" };
    let prompt = bundle.files.get(PROMPT).context("a file is missing")?.replace("\r\n", "\n");
    let table = bundle.files.get(file).context("a file is missing")?;
    let Sheet { header, rows } =
        Sheet::find(table, is_header).with_context(|| format!("{file} has no column `answer`"))?;
    let template = ItemTemplate { task: &task, slice, prompt, header };
    template.check_placeholders(file)?;
    if !is_test {
        let message = format!("the rows are those of {TRAIN}, mostly the prompt's own examples");
        problems.push(Problem::warning(Code::BadItem, message).about(&task));
    }

    let mut items = Vec::new();
    for (position, row) in rows.into_iter().enumerate() {
        let line = row.line;
        match template.item_of(row, position) {
            Ok(item) => items.push(item),
            Err(fault) => {
                problems.push(Problem::error(Code::BadItem, format!("line {line} of {file} {fault}")).about(&task));
            }
        }
    }
    Ok(FrameworkRows { items, texts: Vec::new(), is_test_split: Some(is_test) })
}

fn is_header(header: &SheetHeader) -> bool {
    header.names.len() > 1 && header.column(&["answer"]).is_some()
}

/// A column's name in double braces, such as `{{text}}`.
fn placeholder() -> &'static Regex {
    regex!(r"\{\{([^{}]*)\}\}")
}

/// What the items of one task have in common.
struct ItemTemplate<'a> {
    task: &'a str,
    slice: &'a str,
    prompt: String,
    header: SheetHeader,
}

impl ItemTemplate<'_> {
    fn column(&self, name: &str) -> Option<usize> {
        self.header.column(&[&plain_name(name)])
    }

    fn check_placeholders(&self, file: &str) -> Result<()> {
        for found in placeholder().captures_iter(&self.prompt) {
            let name = &found[1];
            ensure!(self.column(name).is_some(), "{PROMPT} asks for `{name}`, which {file} has no column for");
        }
        if !placeholder().is_match(&self.prompt) {
            bail!("{PROMPT} has no {{{{column}}}} to fill in");
        }
        Ok(())
    }

    /// A row with no `index` is named by its position. An error's message reads on from "line 5 of test.tsv".
    fn item_of(&self, row: SheetRow, position: usize) -> Result<FrameworkItemRow> {
        let cells = row.cells?;
        let cell = |name: &str| self.column(name).and_then(|column| cells.get(column)).map_or("", String::as_str);
        let answer = cell("answer");
        ensure!(!answer.trim().is_empty(), "has no answer");
        let own_id = match cell("index").trim() {
            "" => position.to_string(),
            index => index.to_owned(),
        };
        let text = placeholder().replace_all(&self.prompt, |found: &Captures| cell(&found[1]).to_owned());
        Ok(FrameworkItemRow {
            answers: vec![answer.to_owned()],
            slices: vec![self.slice.to_owned()],
            ..bare_item(self.task, &own_id, text.into_owned())
        })
    }
}
