//! Prints `search`: the hits of one query, or of each JSON line on stdin.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::json_lines::answer_each_line;
use crate::commands::Outcome;
use crate::commands::searching::{law_to_search_often, law_to_search_once};
use crate::law::date::parse_date;
use crate::library::{SearchHit, WordingCertainty};
use crate::present::gaps::early_day_warnings;
use crate::text::display::printable;
use crate::text::shortened;
use crate::text::words::Words;
use crate::workspace::Workspace;

/// A longer text is cut in the listing for people. `show` and `--json` give all of it.
const MOST_SHOWN_CHARACTERS: usize = 500;

#[derive(Debug, clap::Args)]
pub struct SearchArgs {
    /// Words or a whole question, in any grammatical form, with an act's name if you know it
    #[arg(required_unless_present = "jsonl")]
    query: Vec<String>,
    /// The day whose law is searched, such as 2025-09-27 or 27.09.2025 [default: today]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    on: Option<NaiveDate>,
    /// At most this many articles
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Print {hits} as one line of JSON
    #[arg(long)]
    json: bool,
    /// Read JSON Lines of {query, on}, and write a line of {hits} for each
    #[arg(long, conflicts_with = "query")]
    jsonl: bool,
}

#[derive(Deserialize)]
struct InputLine {
    #[serde(alias = "Query", alias = "QUERY")]
    query: String,
    #[serde(alias = "On", alias = "ON")]
    on: Option<String>,
}

#[derive(Serialize)]
struct Hits {
    hits: Vec<SearchHit>,
}

pub fn run(workspace: &Workspace, args: &SearchArgs, today: NaiveDate, out: &mut impl Write) -> Result<Outcome> {
    let query = args.query.join(" ");
    ensure!(args.jsonl || !Words::of(&query).is_empty(), "the query has no words");
    let (day, limit) = (args.on.unwrap_or(today), args.limit as usize);
    if args.jsonl {
        let law = law_to_search_often(workspace)?;
        return answer_each_line("an object with `query`", "hits", out, |line: InputLine| {
            let own_day = line.on.as_deref().map(parse_date).transpose().context("`on`")?;
            Ok(Hits { hits: law.search(&line.query, own_day.unwrap_or(day), limit)? })
        });
    }
    let law = law_to_search_once(workspace)?;
    let hits = law.search(&query, day, limit)?;
    if hits.is_empty() {
        tracing::info!("no article in force on {day} has any of those words, in the statutes of this workspace");
    }
    let gaps = hits.iter().map(|hit| law.gap_of_hit(hit, day)).collect::<Result<Vec<_>, _>>()?;
    for warning in early_day_warnings(gaps.iter().flatten()) {
        tracing::warn!("{warning}");
    }
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&Hits { hits })?)?;
    } else {
        let entries: Vec<String> = (1..).zip(&hits).map(|(rank, hit)| entry(rank, hit)).collect();
        write!(out, "{}", printable(&entries.join("\n")))?;
    }
    Ok(Outcome::Done)
}

/// A line such as `1. art. 118, Kodeks cywilny (DU/1964/93)`, and the provision's words below it.
fn entry(rank: usize, hit: &SearchHit) -> String {
    let SearchHit { unit, act_name, wording, .. } = hit;
    let id = hit.act.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
    let doubt = if *wording == WordingCertainty::Confirmed { String::new() } else { format!(", wording: {wording}") };
    let words = shortened(&hit.text, MOST_SHOWN_CHARACTERS).replace('\n', "\n   ");
    format!("{rank}. {unit}, {act_name}{id}{doubt}\n   {words}\n")
}
