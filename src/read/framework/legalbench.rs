//! A LegalBench task: its prompt, filled in with each row.

use anyhow::{Context, Result, bail};

use super::{Parts, item};
use crate::store::bundle::{Bundle, PROMPT, TEST, TRAIN};
use crate::tables::frameworks::FrameworkItemRow;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;
use crate::text::sheet::{Header, Row, Sheet, plain_name};

const GRADED_BY_HAND: &str = "rule_qa";

pub fn read(Bundle { name, files, .. }: &Bundle, problems: &mut Vec<Problem>) -> Result<Parts> {
    let (task, is_test) = (format!("legalbench/{}", name.to_lowercase()), files.contains_key(TEST));
    if name == GRADED_BY_HAND {
        problems.push(
            Problem::warning(Code::BadItem, "LegalBench grades this task by hand, so it is left out").about(task),
        );
        return Ok(Parts::default());
    }
    let (file, split) = if is_test { (TEST, "split=test") } else { (TRAIN, "split=train") };
    let (prompt, rows) = files.get(PROMPT).zip(files.get(file)).context("a file is missing")?;
    let (prompt, placeholder) = (prompt.replace("\r\n", "\n"), regex!(r"\{\{([^{}]*)\}\}"));
    let is_header = |header: &Header| header.names.len() > 1 && header.column(&["answer"]).is_some();
    let Sheet { header, rows } =
        Sheet::find(rows, is_header).with_context(|| format!("{file} has no column `answer`"))?;
    let column = |name: &str| header.column(&[&plain_name(name)]);
    match placeholder.captures_iter(&prompt).find(|found| column(&found[1]).is_none()) {
        Some(found) => bail!("{PROMPT} asks for `{}`, which {file} has no column for", &found[1]),
        None if !placeholder.is_match(&prompt) => bail!("{PROMPT} has no {{{{column}}}} to fill in"),
        None => {}
    }
    if !is_test {
        problems.push(
            Problem::warning(Code::BadItem, format!("the rows are those of {TRAIN}, mostly the prompt's own examples"))
                .about(&task),
        );
    }

    let mut items = Vec::new();
    for (number, Row { line, cells }) in rows.into_iter().enumerate() {
        let row = cells.map_err(|fault| fault.to_string()).and_then(|cells| {
            let cell = |name: &str| column(name).and_then(|column| cells.get(column)).map_or("", String::as_str);
            let text = placeholder.replace_all(&prompt, |found: &regex::Captures| cell(&found[1]).to_owned());
            let index =
                Some(cell("index").trim()).filter(|index| !index.is_empty()).map_or(number.to_string(), Into::into);
            let answer = Some(cell("answer")).filter(|answer| !answer.trim().is_empty()).ok_or("has no answer")?;
            Ok(FrameworkItemRow {
                answers: vec![answer.into()],
                slices: vec![split.into()],
                ..item(&task, &index, text.into())
            })
        });
        match row {
            Ok(row) => items.push(row),
            Err(fault) => {
                problems.push(Problem::error(Code::BadItem, format!("line {line} of {file} {fault}")).about(&task))
            }
        }
    }
    Ok(Parts { items, texts: Vec::new(), is_test_split: Some(is_test) })
}
