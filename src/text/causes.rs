//! Tells of many failures with one cause in one line.

use std::collections::HashMap;

use super::regex;

/// Up to this many failures of one cause each get their own line.
pub const MOST_LISTED: usize = 10;
/// A line for more than that names this many of them.
const NAMED_EXAMPLES: usize = 3;

/// One failure, or all those that share its cause.
pub enum Folded<T> {
    One(T),
    Many(Vec<T>),
}

/// Two messages have one cause if they differ only in numbers and in what they quote.
pub fn cause_of(message: &str) -> String {
    regex!("(?s)`.*`|[0-9]+").replace_all(message, "").into_owned()
}

/// Keeps the order of `failures`, with each large group in the place of its first member.
/// One with no cause stays alone.
pub fn folded<T>(failures: impl IntoIterator<Item = T>, cause: impl Fn(&T) -> Option<String>) -> Vec<Folded<T>> {
    let with_causes: Vec<(Option<String>, T)> =
        failures.into_iter().map(|failure| (cause(&failure), failure)).collect();
    let mut counts = HashMap::<String, usize>::new();
    for cause in with_causes.iter().filter_map(|(cause, _)| cause.clone()) {
        *counts.entry(cause).or_default() += 1;
    }
    let mut lines = Vec::new();
    let mut line_of_cause = HashMap::new();
    for (cause, failure) in with_causes {
        let Some(cause) = cause.filter(|cause| counts[cause] > MOST_LISTED) else {
            lines.push(Folded::One(failure));
            continue;
        };
        let line = *line_of_cause.entry(cause).or_insert_with(|| {
            lines.push(Folded::Many(Vec::new()));
            lines.len() - 1
        });
        if let Folded::Many(group) = &mut lines[line] {
            group.push(failure);
        }
    }
    lines
}

/// Such as `1000 files (a.doc, b.doc, c.doc, …)`.
pub fn count_with_examples<T>(group: &[T], plural: &str, name: impl Fn(&T) -> String) -> String {
    let examples: Vec<String> = group.iter().take(NAMED_EXAMPLES).map(name).collect();
    format!("{} {plural} ({}, …)", group.len(), examples.join(", "))
}

/// A line for each file's name and what is wrong with it, or one for many.
pub fn lines_about_files<'a>(failures: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let line = |folded: Folded<(&str, &str)>| match folded {
        Folded::One((name, reason)) => format!("{name}: {reason}"),
        Folded::Many(group) => {
            format!("{}: {}", count_with_examples(&group, "files", |(name, _)| name.to_string()), group[0].1)
        }
    };
    folded(failures, |(_, reason)| Some(cause_of(reason))).into_iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cause_with_many_failures_is_folded() {
        let scans: Vec<_> =
            (1..=11).map(|number| (format!("{number}.pdf"), format!("a scan of {number} pages"))).collect();
        let failures =
            [("a.txt", "empty"), ("b.txt", "empty")].into_iter().chain(scans.iter().map(|it| (&*it.0, &*it.1)));
        assert_eq!(
            lines_about_files(failures),
            ["a.txt: empty", "b.txt: empty", "11 files (1.pdf, 2.pdf, 3.pdf, …): a scan of 1 pages"]
        );
    }
}
