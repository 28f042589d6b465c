//! The name of a run.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail};

use crate::store::replies::DEFAULT_RUN;
use crate::tables::results::RunRow;

/// One run of one model: a row of every board.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunName {
    pub model: String,
    pub run: String,
}

impl RunName {
    pub fn new(model: &str, run: &str) -> Self {
        Self { model: model.to_owned(), run: run.to_owned() }
    }

    pub fn is(&self, model: &str, run: &str) -> bool {
        self.model == model && self.run == run
    }

    /// The run that a user means by a name that a board shows, by `MODEL@RUN`, or by `MODEL` for its default or only run.
    pub fn named(name: &str, known: &BTreeSet<Self>) -> Result<Self> {
        let name = name.trim();
        let shown = |run_name: &Self| run_name.to_string();
        let in_full = |run_name: &Self| format!("{}@{}", run_name.model, run_name.run);
        // From the surest reading to the loosest. The first that fits any run decides.
        let readings: [&dyn Fn(&Self) -> bool; 5] = [
            &|run_name| shown(run_name) == name,
            &|run_name| in_full(run_name) == name,
            &|run_name| shown(run_name).eq_ignore_ascii_case(name) || in_full(run_name).eq_ignore_ascii_case(name),
            &|run_name| run_name.model.eq_ignore_ascii_case(name) && run_name.run == DEFAULT_RUN,
            &|run_name| run_name.model.eq_ignore_ascii_case(name),
        ];
        for fits in readings {
            let fitting: Vec<&Self> = known.iter().filter(|run_name| fits(run_name)).collect();
            match fitting[..] {
                [] => continue,
                [only] => return Ok(only.clone()),
                _ => bail!("`{name}` has several runs; name one: {}", listed(fitting)),
            }
        }
        bail!("there are no replies of `{name}`; there are of: {}", listed(known))
    }

    /// Whether `named` could take this name for this run. Every name of a run starts with its model.
    pub(super) fn may_be_named(&self, name: &str) -> bool {
        name.trim().to_lowercase().starts_with(&self.model.to_lowercase())
    }
}

fn listed<'a>(run_names: impl IntoIterator<Item = &'a RunName>) -> String {
    run_names.into_iter().map(RunName::to_string).collect::<Vec<_>>().join(", ")
}

/// No two runs are shown alike. The run `2025` of `claude` is `claude@2025`, so a model that is itself called that
/// always shows its run, as in `claude@2025@default`. A run whose name has an `@` is put in quotes.
impl fmt::Display for RunName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { model, run } = self;
        if run.contains(['@', '"']) {
            write!(formatter, "{model}@{run:?}")
        } else if run != DEFAULT_RUN || model.contains('@') {
            write!(formatter, "{model}@{run}")
        } else {
            formatter.write_str(model)
        }
    }
}

impl RunRow {
    pub fn run_name(&self) -> RunName {
        RunName::new(&self.model, &self.run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_the_run_that_a_board_shows_by_it() {
        let runs = [("m", "2025"), ("m", "cold"), ("m@2025", DEFAULT_RUN), ("solo", "hot")];
        let known = BTreeSet::from(runs.map(|(model, run)| RunName::new(model, run)));
        let named = |name| RunName::named(name, &known);
        assert_eq!(named("m@2025").unwrap(), RunName::new("m", "2025"));
        assert_eq!(named("m@2025@default").unwrap(), RunName::new("m@2025", DEFAULT_RUN));
        assert_eq!(named(" SOLO ").unwrap(), RunName::new("solo", "hot"));
        assert_eq!(named("m").unwrap_err().to_string(), "`m` has several runs; name one: m@2025, m@cold");
    }
}
