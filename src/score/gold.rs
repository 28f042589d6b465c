//! The right answers that the scores were marked against. They stand once for each item, however many models answered it.

use crate::tables::results::{GoldRow, RunRow};
use crate::task::{Item, KeyView, Task};

/// The rows of `gold`, for the tasks that any of `runs` answered.
pub fn gold_rows(tasks: &[Box<dyn Task>], runs: &[RunRow]) -> Vec<GoldRow> {
    let mut rows = Vec::new();
    for task in tasks.iter().filter(|task| runs.iter().any(|run| run.task == task.name())) {
        rows.extend(task.items().iter().filter_map(|item| Some(gold_row(task.name(), item, task.key_view(item)?))));
    }
    rows
}

fn gold_row(task: &str, item: &Item, key: KeyView) -> GoldRow {
    GoldRow {
        task: task.to_owned(),
        item_id: item.id.clone(),
        gold_letters: key.letters.iter().map(ToString::to_string).collect(),
        gold_options: key.letters.iter().filter_map(|letter| item.input.choices.get(letter.index())).cloned().collect(),
        gold_words: key.words,
        gold_basis: key.citations.iter().map(ToString::to_string).collect(),
        gold_text: key.provision_text.map(String::from),
        gold_quotations: key.quotations.to_vec(),
    }
}
