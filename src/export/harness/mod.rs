//! The exams and masked rulings as tasks for lm-eval and Inspect.

mod act_pattern;

use anyhow::Result;
use serde_json::json;

use self::act_pattern::act_pattern;
use super::ExportFormat;
use crate::config::BuildConfig;
use crate::law::identifiers::blanked;
use crate::law::registry::Registry;
use crate::tables::publish::Tables;
use crate::task::{Dimension, Loader, Task};
use crate::text::sha256;
use crate::workspace::Workspace;
use crate::workspace::output::Output;

/// A task that a harness can run, with the one metric that it marks.
struct HarnessTask {
    name: &'static str,
    metric: &'static str,
}

const HARNESS_TASKS: [HarnessTask; 2] = [
    HarnessTask { name: "exams", metric: "answer_correct" },
    HarnessTask { name: "rulings", metric: "article_correct" },
];

/// A task's version ends in this many digits of its prompt's hash, so that it changes when the prompt does.
const PROMPT_HASH_DIGITS: usize = 6;

/// What `tasks.py` gains for each task.
const INSPECT_TASK: &str = r#"

@task
def aplikant_TASK(split: str = "test") -> Task:
    return make("TASK", split, VERSION)
"#;

/// Writes each task that has items, with the files by which the harness finds and marks it.
pub fn write(
    workspace: &Workspace,
    tables: &Tables,
    format: ExportFormat,
    version: &str,
    output: &Output,
) -> Result<()> {
    let loader = Loader::new(workspace, tables);
    let registry = BuildConfig::load(workspace)?.registry;
    output.write("items.py", include_str!("items.py"))?;
    let mut inspect_tasks = include_str!("inspect.py").to_owned();
    for harness_task in &HARNESS_TASKS {
        let name = harness_task.name;
        let task = loader.named(name)?.remove(0);
        let lines = item_lines(task.as_ref(), &registry)?;
        if lines.is_empty() {
            continue;
        }
        output.write(&format!("{name}.jsonl"), lines)?;
        let task_version = format!("{version}.{}", &sha256(task.template())[..PROMPT_HASH_DIGITS]);
        if format == ExportFormat::Inspect {
            inspect_tasks += &fill_in(INSPECT_TASK, harness_task, &task_version);
        } else {
            let declaration = fill_in(include_str!("lm_eval.yaml"), harness_task, &task_version);
            output.write(&format!("aplikant_{name}.yaml"), declaration)?;
        }
    }
    if format == ExportFormat::Inspect {
        output.write("tasks.py", inspect_tasks)?;
    }
    Ok(())
}

fn fill_in(template: &str, task: &HarnessTask, version: &str) -> String {
    // A JSON string is a string in Python and YAML too.
    let quoted_version = json!(version).to_string();
    template.replace("TASK", task.name).replace("METRIC", task.metric).replace("VERSION", &quoted_version)
}

/// A line of JSON for each item that has a key.
fn item_lines(task: &dyn Task, registry: &Registry) -> Result<String> {
    let mut lines = String::new();
    for item in task.items() {
        let Some(key) = task.key_view(item) else { continue };
        let mut prompt = task.prompt(&item.input)?;
        let mut targets: Vec<String> = key.letters.iter().map(ToString::to_string).collect();
        let mut pattern = None;
        // An item without options is a masked ruling, whose answer is an article and its act.
        if key.letters.is_empty() {
            prompt = blanked(&prompt);
            let citation = key.citations.first();
            if let Some(citation) = citation {
                targets.push(citation.unit.article().to_string());
            }
            let act_id = citation.and_then(|citation| citation.act.id());
            pattern = Some(act_id.map(|id| act_pattern(id, registry)).unwrap_or_default());
        }
        let line = json!({
            "id": item.id,
            "split": item.slice(Dimension::SPLIT),
            "area": item.slice(Dimension::AREA),
            "targets": targets,
            "prompt": prompt,
            "act_pattern": pattern,
        });
        lines += &format!("{line}\n");
    }
    Ok(lines)
}
