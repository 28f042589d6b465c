//! The exams and masked rulings as tasks for lm-eval and Inspect.

use anyhow::Result;
use serde_json::json;

use super::Format;
use crate::config::Config;
use crate::law::identifiers::blanked;
use crate::law::registry::Registry;
use crate::tables::publish::Tables;
use crate::task::{Dimension, KeyView, Loader};
use crate::text::sha256;
use crate::text::stem::stem;
use crate::text::words::Words;
use crate::workspace::Workspace;
use crate::workspace::output::Output;

/// Each task with its one mark.
const TASKS: [(&str, &str); 2] = [("exams", "answer_correct"), ("rulings", "article_correct")];

pub fn write(workspace: &Workspace, tables: &Tables, format: Format, version: &str, output: &Output) -> Result<()> {
    let (loader, registry) = (Loader::new(workspace, tables), Config::load(workspace)?.registry);
    output.write("items.py", include_str!("items.py"))?;
    let mut tasks_file = include_str!("inspect.py").to_owned();
    for (name, metric) in TASKS {
        let (task, mut lines) = (loader.named(name)?.remove(0), String::new());
        for (item, gold) in task.items().iter().filter_map(|item| Some((item, task.key_view(item)?))) {
            let (prompt, has_letters) = (task.prompt(&item.input)?, !gold.letters.is_empty());
            let targets: Vec<String> = match has_letters {
                true => gold.letters.iter().map(ToString::to_string).collect(),
                false => gold.citations.first().map(|it| it.unit.article().to_string()).into_iter().collect(),
            };
            let line = json!({"id": item.id, "split": item.slice(Dimension::SPLIT), "area": item.slice(Dimension::AREA), "targets": targets,
                "prompt": if has_letters { prompt } else { blanked(&prompt) }, "act_pattern": (!has_letters).then(|| act_pattern(&gold, &registry))});
            lines += &format!("{line}\n");
        }
        if lines.is_empty() {
            continue;
        }
        output.write(&format!("{name}.jsonl"), lines)?;
        let version = format!("{version}.{}", &sha256(task.template())[..6]);
        let fill = |template: &str| {
            template.replace("TASK", name).replace("METRIC", metric).replace("VERSION", &json!(version).to_string())
        };
        match format {
            Format::Inspect => {
                tasks_file += &fill(
                    "\n\n@task\ndef aplikant_TASK(split: str = \"test\") -> Task:\n    return make(\"TASK\", split, VERSION)\n",
                )
            }
            _ => output.write(&format!("aplikant_{name}.yaml"), fill(include_str!("lm_eval.yaml")))?,
        }
    }
    if format == Format::Inspect { output.write("tasks.py", tasks_file) } else { Ok(()) }
}

/// For Python: matches the right act's names in a basis that is in lower case.
fn act_pattern(gold: &KeyView, registry: &Registry) -> String {
    let Some(id) = gold.citations.first().and_then(|first| first.act.id()) else { return String::new() };
    let words = |text: &str| Words::of(text).iter().map(String::from).collect::<Vec<_>>();
    let mut names = vec![format!(r"\b{}\b", id.to_string().to_lowercase())];
    if let Some(act) = registry.get(id) {
        // `k.p.` is in neither `k.p.c.` nor `u.k.p.`, and the `w` of `k.k. w zw.` is a word.
        let dotted = |abbreviation: &String| {
            let letters = words(abbreviation).concat().chars().map(String::from).collect::<Vec<_>>();
            format!(
                r"(?<![^\W\d])(?<![^\W\d]\.)(?<!\b[ku]\. ){}(?!\w|\.\w\b|\. [achksw]\.)",
                letters.join(r"\.?(?: (?!w ))?")
            )
        };
        // `Kodeks karny` is neither the fiscal nor the executive one.
        let inflected = |title: &String| {
            let stems: Vec<String> = words(title).iter().map(|word| format!(r"{}\w*", stem(word))).collect();
            format!(r"\b{}\b(?! skarbow| wykonawcz)", stems.join(r"\W+"))
        };
        names.extend(
            act.abbreviations.iter().map(dotted).chain(act.aliases.iter().chain([&act.name.title]).map(inflected)),
        );
    }
    names.join("|")
}
