//! The item browser: a list that a script filters, and a page for each item.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::ReportInputs;
use super::item_list::ItemList;
use super::item_page::{ItemPages, ShownItem, item_file_name};
use super::provisions::ProvisionViews;
use super::replies::{ShownReply, read_scored_responses, shown_replies};
use super::steps::Conversations;
use crate::present::boards::item_filter::ItemFilter;
use crate::present::frame::Frame;
use crate::task::Task;

pub fn write_item_browser(inputs: &ReportInputs) -> Result<()> {
    let run_names = inputs.score_tables.run_names();
    let responses = read_scored_responses(inputs)?;
    let replies = shown_replies(inputs, &run_names, &responses)?;
    let has_tool_calls = responses.iter().any(|response| response.row.tool_calls.is_some_and(|calls| calls > 0));
    let pages = ItemPages {
        names: inputs.names,
        provisions: ProvisionViews::read(inputs)?,
        conversations: if has_tool_calls { Conversations::find(inputs.workspace)? } else { Conversations::default() },
    };

    let tasks = Frame::new(inputs.answered_tasks).key("task", |answered| answered.task.name());
    let mut list = ItemList::new(inputs)?;
    for replies_to_task in tasks.join(&Frame::new(&replies).key("task", |reply| &reply.score.task))? {
        let task = replies_to_task.row.task;
        let items = answered_items(task, replies_to_task.matches)?;
        write_item_pages(inputs, &pages, task, &items)?;
        list.add(task, &items);
    }
    inputs.site.write_script("items-data.js", &list.into_script(&run_names))?;
    inputs.site.write_page("items.html", json!({}))
}

/// The items of a task that have a key and a reply.
fn answered_items<'a>(task: &'a dyn Task, replies: Vec<&'a ShownReply<'a>>) -> Result<Vec<ShownItem<'a>>> {
    let items = Frame::new(task.items()).key("item_id", |item| &item.id);
    let mut shown_items = Vec::new();
    for replies_to_item in items.join(&Frame::new(replies).key("item_id", |reply| &reply.score.item_id))? {
        let item = replies_to_item.row;
        if !replies_to_item.matches.is_empty()
            && let Some(key) = task.key_view(item)
        {
            shown_items.push(ShownItem { item, key, replies: replies_to_item.matches });
        }
    }
    Ok(shown_items)
}

/// Writes each item's page, with links to the one before it and the one after.
fn write_item_pages(inputs: &ReportInputs, pages: &ItemPages, task: &dyn Task, items: &[ShownItem]) -> Result<()> {
    let metrics = task.metrics();
    let title = task.about().title;
    let file_names: Vec<String> = items.iter().map(|shown| item_file_name(&shown.item.id)).collect();
    items.par_iter().enumerate().try_for_each(|(index, item)| {
        let mut page = pages.page(task, &metrics, item)?;
        page["task"] = json!({"title": title, "address": ItemFilter::of_task(task.name()).address()});
        page["previous"] = json!(file_names[..index].last());
        page["next"] = json!(file_names.get(index + 1));
        inputs.site.write_from_template(&format!("items/{}", file_names[index]), "item.html", page)
    })
}
