//! What a contest shows, in sentences. A lead is called clear only if the paired test finds it so against every rival.

use std::collections::BTreeSet;

use super::contests::{Contest, Standing, TaskContests, WiderTest};
use super::fields::FEWEST_TELLING_ITEMS;
use super::terms::what_baseline_does;
use crate::config::models::is_baseline;
use crate::config::setups::CLOSED;
use crate::present::boards::board::Cell;
use crate::score::paired::MetricComparison;
use crate::tables::results::RunRow;
use crate::text::display::counted;

/// A sentence names this many runs, and counts the rest.
const MOST_RUNS_NAMED: usize = 3;
/// A smaller gap would be printed as 0.0.
const SMALLEST_GAP_SHOWN: f64 = 0.05;

/// The one sentence that says who leads, and whether that is clear.
pub fn headline(of_task: &TaskContests, contest: &Contest) -> String {
    let leaders = contest.leaders();
    let names = listed(leaders.iter().map(|standing| standing.run));
    let mut score = format!("{:.1} out of {}", leaders[0].value, of_task.metric.scale.shown_top());
    let overturning = contest.wider_test.as_ref().filter(|wider| wider.favours_rival());
    if contest.items.len() < FEWEST_TELLING_ITEMS {
        score += &format!(" on only {}", counted_items(of_task, contest));
    } else if overturning.is_some() {
        score += &format!(" on {}", counted_items(of_task, contest));
    }
    let rivals = &contest.standings[1..];
    if is_baseline(&leaders[0].run.model) {
        return format!("No model has a score here. The best of a baseline is {score}, by {names}.");
    }
    if let Some(wider) = overturning {
        let [first, rival] = [leaders[0].run, wider.rival].map(RunRow::run_name);
        format!("{first} scores {score}, but {rival} is clearly better on all that both answered.")
    } else if rivals.is_empty() {
        format!("{names} scores {score}, and has no model to be compared with.")
    } else if leaders.len() > 1 {
        format!("{names} share the lead, with {score}.")
    } else if rivals.iter().all(Standing::differs_clearly) {
        format!("{names} leads with {score}, and the lead is clear.")
    } else {
        format!("{names} leads with {score}, but the lead is not clear.")
    }
}

/// By how much it leads, on which items, and what else bears on that.
pub fn details(of_task: &TaskContests, contest: &Contest) -> Vec<String> {
    let mut sentences = Vec::new();
    if !is_baseline(&contest.standings[0].run.model) {
        sentences.extend(margin(contest));
        sentences.extend(unclear_rivals(contest));
    }
    sentences.push(scope(of_task, contest));
    sentences.extend(wider_margin(contest));
    if let Some(best) = contest.baselines.first() {
        let name = best.run.run_name().to_string();
        let deed = what_baseline_does(&name).map(|deed| format!(" {deed}, and")).unwrap_or_default();
        sentences.push(format!("With no language model, {name}{deed} scores {:.1} on the same items.", best.value));
    }
    if contest.failed_count > 0 {
        sentences.push(format!("{} failed, and did not count.", counted(contest.failed_count, "request")));
    }
    sentences
}

/// Why not every run of the task is in one contest, if that is so.
pub fn note_on_division(of_task: &TaskContests) -> Option<String> {
    let rule = "Models are compared only if they have the same set-up and judges, and enough items in common.";
    if of_task.left_out.is_empty() {
        return (of_task.contests.len() > 1).then(|| rule.to_owned());
    }
    Some(format!("{rule} Only the tables have {}.", listed(of_task.left_out.iter().copied())))
}

/// How the contest's runs were asked, as a heading.
pub fn way_of_asking(contest: &Contest) -> Option<String> {
    let run = contest.standings[0].run;
    if is_baseline(&run.model) {
        return None;
    }
    Some(match run.setup.as_deref() {
        Some(CLOSED) => "answered from memory".to_owned(),
        Some(setup) => format!("in the set-up {setup}"),
        None if contest.standings.iter().all(|standing| standing.run.imported) => "imported replies".to_owned(),
        None => "set-up unknown".to_owned(),
    })
}

fn margin(contest: &Contest) -> Option<String> {
    let leader_count = contest.leaders().len();
    let next = contest.standings.get(leader_count)?;
    let gap = points((contest.standings[0].value - next.value).abs());
    let name = next.run.run_name();
    match &next.test {
        Some(test) if leader_count == 1 => Some(format!("It is {gap} ahead of {name} ({}).", p_value(test))),
        _ => Some(format!("Next is {name}, {gap} behind.")),
    }
}

fn unclear_rivals(contest: &Contest) -> Option<String> {
    let rivals = contest.standings[1..].iter();
    let unclear: Vec<&RunRow> = rivals.filter(|rival| !rival.differs_clearly()).map(|rival| rival.run).collect();
    if contest.leaders().len() > 1 || unclear.is_empty() {
        return None;
    }
    Some(format!("Chance could explain its lead over {}.", listed(unclear)))
}

/// Such as `77 items`, or `236 strict items` if the contest keeps to a slice.
pub fn counted_items(of_task: &TaskContests, contest: &Contest) -> String {
    let noun = of_task.slice.as_ref().map_or_else(|| "item".to_owned(), |slice| format!("{} item", slice.value));
    counted(contest.items.len(), &noun)
}

fn scope(of_task: &TaskContests, contest: &Contest) -> String {
    let items = counted_items(of_task, contest);
    let run_count = contest.standings.len();
    let models: BTreeSet<&str> = contest.standings.iter().map(|standing| standing.run.model.as_str()).collect();
    let runs = match models.first() {
        Some(model) if is_baseline(model) => "baselines",
        _ if models.len() == run_count => "models",
        _ => "runs",
    };
    match (run_count, contest.is_narrowed) {
        (1, _) => format!("It answered {items}."),
        (_, false) => format!("The {run_count} {runs} answered the same {items}."),
        (_, true) => format!(
            "The {run_count} {runs} answered different items, so they are compared on the {items} that they share."
        ),
    }
}

fn wider_margin(contest: &Contest) -> Option<String> {
    let WiderTest { rival, test } = contest.wider_test.as_ref()?;
    let [first, second] = [contest.standings[0].run, *rival].map(RunRow::run_name);
    let verdict = if test.better.is_some() { "a clear difference" } else { "no clear difference" };
    Some(format!(
        "On all that {first} and {second} both answered, they score {:.1} and {:.1}: {verdict} ({}).",
        test.first,
        test.second,
        p_value(test)
    ))
}

fn points(gap: f64) -> String {
    if gap < SMALLEST_GAP_SHOWN { "less than 0.1 points".to_owned() } else { format!("{gap:.1} points") }
}

fn p_value(test: &MetricComparison) -> String {
    let text = Cell::p_value(test.p_value).text;
    match text.strip_prefix('<') {
        Some(bound) => format!("p\u{a0}<\u{a0}{bound}"),
        None => format!("p\u{a0}=\u{a0}{text}"),
    }
}

/// Such as `a`, `a and b` or `a, b, c and 4 more`.
fn listed<'a>(runs: impl IntoIterator<Item = &'a RunRow>) -> String {
    let mut names: Vec<String> = runs.into_iter().map(|run| run.run_name().to_string()).collect();
    if names.len() > MOST_RUNS_NAMED + 1 {
        let rest = names.split_off(MOST_RUNS_NAMED);
        names.push(format!("{} more", rest.len()));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
