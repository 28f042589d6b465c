//! `suites.toml`: which figures are averaged together.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Source;
use super::values::one_or_more;
use crate::law::act::Area;
use crate::workspace::Workspace;

/// The slice of a suite's mean of everything, and that of a whole task.
pub const OVERALL: &str = "overall";
pub const ALL: &str = "all";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default, rename = "suite")]
    suites: Vec<Declared>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    name: String,
    title: Option<String>,
    #[serde(default)]
    description: String,
    #[serde(default, deserialize_with = "one_or_more")]
    areas: Vec<Area>,
    benchmarks: Vec<DeclaredBenchmark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DeclaredBenchmark {
    name: String,
    task: String,
    metric: String,
    group: Option<String>,
    slice: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Suite {
    pub name: String,
    pub title: String,
    pub description: String,
    pub source: Source,
    /// Those of one group stand together.
    pub benchmarks: Vec<Benchmark>,
}

#[derive(Debug, Clone)]
pub struct Benchmark {
    pub group: String,
    pub name: String,
    pub task: String,
    pub metric: String,
    pub slice: String,
}

impl Benchmark {
    /// Its `slice` among the suite's rows of `summary`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.group, self.name)
    }
}

impl Suite {
    pub fn load_all(workspace: &Workspace) -> Result<Vec<Self>> {
        let source = Source::read(workspace, "suites.toml")?;
        let mut names = HashSet::new();
        let suite = |declared: Declared| {
            let name = declared.name.clone();
            ensure!(names.insert(name.clone()), "{}: two suites are called `{name}`", source.place_of(&name));
            Self::of(declared, &source).with_context(|| format!("{}: the suite `{name}`", source.place_of(&name)))
        };
        source.parse::<File>()?.suites.into_iter().map(suite).collect()
    }

    fn of(
        Declared { name, title, description, areas, benchmarks: declared }: Declared,
        source: &Source,
    ) -> Result<Self> {
        let mut benchmarks = Vec::new();
        for DeclaredBenchmark { name, task, metric, group, slice } in declared {
            let places = match (group, &slice) {
                (Some(group), _) => vec![(group, slice.unwrap_or(ALL.into()))],
                (None, None) => areas.iter().map(|area| (area.to_string(), format!("area={area}"))).collect(),
                (None, Some(_)) => Vec::new(),
            };
            ensure!(!places.is_empty(), "`{name}` needs a `group`, or the suite `areas` and it no `slice`");
            let (task, metric) = (task.trim().to_lowercase(), metric.trim().to_lowercase());
            let benchmark = |(group, slice)| Benchmark {
                group,
                name: name.clone(),
                task: task.clone(),
                metric: metric.clone(),
                slice,
            };
            benchmarks.extend(places.into_iter().map(benchmark));
        }
        let mut ids = HashSet::new();
        for benchmark in &benchmarks {
            ensure!(ids.insert(benchmark.id()), "it has `{}` twice", benchmark.id());
            ensure!(
                benchmark.group != OVERALL && !benchmark.group.contains('/'),
                "`{}` cannot be a group's name",
                benchmark.group
            );
        }
        let groups: Vec<String> = benchmarks.iter().map(|benchmark| benchmark.group.clone()).collect();
        benchmarks.sort_by_key(|benchmark| groups.iter().position(|group| *group == benchmark.group));
        Ok(Self { title: title.unwrap_or_else(|| name.clone()), name, description, source: source.clone(), benchmarks })
    }

    pub fn groups(&self) -> impl Iterator<Item = (&str, &[Benchmark])> {
        self.benchmarks.chunk_by(|a, b| a.group == b.group).map(|members| (members[0].group.as_str(), members))
    }
}
