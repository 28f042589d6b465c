//! The runs that are set aside, by the names that users know them by.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Result, ensure};

use super::run_name::RunName;
use crate::store::set_aside::{RunPart, SetAsideParts};

/// All that is set aside under one name.
#[derive(Debug)]
pub struct SetAsideRun {
    pub name: RunName,
    pub parts: Vec<RunPart>,
    pub reasons: BTreeSet<String>,
}

impl SetAsideRun {
    /// They come in the order of their names.
    pub fn all_in(set_aside: &SetAsideParts) -> Vec<Self> {
        let mut runs = BTreeMap::<RunName, Self>::new();
        for (part, label) in set_aside.iter() {
            let name = RunName::new(&part.model, &label.shown_run);
            let run = runs.entry(name.clone()).or_insert(Self { name, parts: Vec::new(), reasons: BTreeSet::new() });
            run.parts.push(part.clone());
            run.reasons.extend(label.reason.clone());
        }
        runs.into_values().collect()
    }
}

/// Such as `vllm/smok@trial on exams and rulings (the cap was too low)`.
impl fmt::Display for SetAsideRun {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tasks: BTreeSet<&str> = self.parts.iter().map(|part| part.task.as_str()).collect();
        match Vec::from_iter(tasks)[..] {
            [only] => write!(formatter, "{} on {only}", self.name)?,
            [first, second] => write!(formatter, "{} on {first} and {second}", self.name)?,
            ref many => write!(formatter, "{} on {} tasks", self.name, many.len())?,
        }
        self.reasons.iter().try_for_each(|reason| write!(formatter, " ({reason})"))
    }
}

/// A sentence that names every run that is set aside, or `None` if none is.
pub fn notice(set_aside: &SetAsideParts) -> Option<String> {
    let runs: Vec<String> = SetAsideRun::all_in(set_aside).iter().map(ToString::to_string).collect();
    (!runs.is_empty()).then(|| format!("Set aside, and not scored: {}.", runs.join("; ")))
}

/// Every command that leaves such runs out says so through this.
pub fn warn(notice: Option<&str>) {
    if let Some(notice) = notice {
        tracing::warn!("{notice} `aplikant bring-back RUN` undoes that");
    }
}

/// As `RunName::named`, but the name of a run that is set aside is refused as such, and never taken for another run's.
pub fn counted_run_named(name: &str, counted: &BTreeSet<RunName>, set_aside: &SetAsideParts) -> Result<RunName> {
    let mut all = counted.clone();
    all.extend(SetAsideRun::all_in(set_aside).into_iter().map(|run| run.name));
    let Ok(run_name) = RunName::named(name, &all) else { return RunName::named(name, counted) };
    ensure!(counted.contains(&run_name), "{run_name} is set aside; `aplikant bring-back` has it scored again");
    Ok(run_name)
}
