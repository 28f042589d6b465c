//! Our own output, opened by the programs that it is for. `APLIKANT_PYTHON` names a Python that has them.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::real_data::text;
use crate::releases::{export, workspace};
use crate::support::chat::{COMPLETIONS, completion};
use crate::support::papers::FIRST;
use crate::support::server::{Reply, Server};
use crate::support::{Run, Workspace, finish};

fn python(workspace: &Workspace, folder: &str, args: &[&str]) -> Run {
    finish(&mut python_command(workspace, folder, args)).exits(0)
}

/// As `python`, but it can import our own package, from the folder that `APLIKANT_PACKAGE` names.
fn python_with_package(workspace: &Workspace, folder: &str, args: &[&str]) -> Run {
    let package = std::env::var_os("APLIKANT_PACKAGE").expect("APLIKANT_PACKAGE is not set");
    finish(python_command(workspace, folder, args).env("PYTHONPATH", package)).exits(0)
}

fn python_command(workspace: &Workspace, folder: &str, args: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("APLIKANT_PYTHON").expect("APLIKANT_PYTHON is not set"));
    command.args(args).current_dir(workspace.path(folder)).env("HF_HOME", workspace.path("cache"));
    command.envs([("HF_HUB_OFFLINE", "1"), ("NO_PROXY", "127.0.0.1"), ("LOCAL_API_KEY", "none")]);
    command
}

#[test]
#[ignore = "needs Python's libraries: make test-python"]
fn readers_open_a_release_and_the_recipes_run() {
    let (workspace, root) = (workspace(), Path::new(env!("CARGO_MANIFEST_DIR")));
    workspace.add("same-day", &crate::support::papers::code("2099-09-26"));
    workspace.ok(&["run"]);
    for (folder, format) in [("release", "hf"), ("jsonl", "jsonl"), ("csv", "csv")] {
        export(&workspace, folder, &format!("--format {format} --with-replies"));
    }
    let [script, recipes] =
        ["tests/open_release.py", "docs/python.md"].map(|name| root.join(name).display().to_string());
    python(&workspace, "", &[&script, &recipes]).prints("20 tables and 7 recipes");
}

#[test]
#[ignore = "needs BEIR: make test-beir"]
fn beir_opens_the_retrieval_test_set() {
    let workspace = Workspace::with_exam();
    export(&workspace, "beir", "--format beir");
    let split = workspace.row("questions", "id", FIRST)["split"].clone();
    let script = format!(
        "from beir.datasets.data_loader import GenericDataLoader
for prefix in (None, 'unnamed'):
    corpus, queries, qrels = GenericDataLoader('2099-09-26', prefix=prefix).load({split})
    (article,) = qrels['{FIRST}']
    print(len(corpus), queries['{FIRST}'].split()[0], corpus[article]['title'][:8], corpus[article]['text'][:17])"
    );
    let printed = python(&workspace, "beir", &["-c", &script]).stdout;
    assert_eq!(printed, "4 Zgodnie art. 1^1 § 1. Zbycie smoka\n4 zbycie art. 1^1 § 1. Zbycie smoka\n");
}

/// A model that gives every item this reply.
fn model_replying(reply: Value) -> Server {
    let server = Server::start();
    server.answer(COMPLETIONS, move |_| {
        let mut body = completion(&reply.to_string());
        (body["id"], body["object"], body["created"]) = ("1".into(), "chat.completion".into(), 1.into());
        Reply::json(200, &body).with("content-type", "application/json")
    });
    server
}

#[test]
#[ignore = "needs lm-eval and Inspect: make test-harnesses"]
fn harnesses_run_the_exported_tasks() {
    let workspace = workspace();
    let server = model_replying(json!({"answer": "B", "legal_basis": "Art. 2 Kodeksu cywilnego"}));
    let test_split =
        |table: &str| workspace.table(table).into_iter().filter(|row| row["split"] == "test").collect::<Vec<_>>();
    let (questions, items) = (test_split("questions"), test_split("masked_rulings"));
    let accuracy = questions.iter().filter(|row| row["answer"] == "B").count() as f64 / questions.len() as f64;
    assert!(items.len() == 1 && 0.0 < accuracy && accuracy < 1.0);

    export(&workspace, "lm", "--format lm-eval");
    let arguments = format!(
        "-m lm_eval --include_path lm --tasks aplikant_exams,aplikant_rulings --apply_chat_template --model local-chat-completions \
         --log_samples --output_path logs --model_args model=org/m,base_url={}{COMPLETIONS}",
        server.url
    );
    let table = python(&workspace, "", &arguments.split(' ').collect::<Vec<_>>()).says("only answer_correct is marked");
    let table = table.stdout.replace(' ', "");
    assert!(
        table.contains(&format!("answer_correct|↑|{accuracy:.4}")) && table.contains("article_correct|↑|1.0000"),
        "{table}"
    );
    assert_eq!(server.requests().len(), questions.len() + 1);

    let script = r"import items
(item,), question = items.read('rulings', 'test'), {'act_pattern': None, 'targets': ['A']}
acts = ['k.c. w brzmieniu z 2012 r.', 'K. C. (t.j. Dz.U.)', 'kc', 'Kodeksu cywilnego z dnia 23 kwietnia', 'k.p.c.', 'u.k.c.', 'k.c.w.']
print([int(items.is_right(item, f'art. 2 {act}')) for act in acts], [int(items.is_right(question, it)) for it in ['A) art. 5 K.C.', 'A) lub B)']])";
    python(&workspace, "lm", &["-c", script]).prints("[1, 1, 1, 1, 0, 0, 0] [1, 0]");

    export(&workspace, "inspect", "--format inspect");
    let script = format!(
        "import inspect_ai\nlogs = inspect_ai.eval('tasks.py', model='openai-api/local/m', model_base_url='{}/v1', display='none')\n\
         print([round(log.results.scores[0].metrics['accuracy'].value, 4) for log in logs])",
        server.url
    );
    python(&workspace, "inspect", &["-c", &script]).prints(&format!("[{}, 1.0]", (accuracy * 1e4).round() / 1e4));

    let [lm_eval_logs, inspect_logs] = ["logs", "inspect/logs"].map(|name| workspace.path(name).display().to_string());
    let imported = format!("imported {} replies\n", 2 * (questions.len() + 1));
    workspace.ok(&["import", &lm_eval_logs, &inspect_logs]).says(&imported);
    workspace.ok(&["score"]);
    for model in ["org/m", "openai-api/local/m"] {
        let is_wanted = |row: &Value| {
            row["model"] == model
                && row["task"] == "exams"
                && row["slice"] == "all"
                && row["metric"] == "answer_correct"
        };
        assert_eq!(workspace.table("summary").into_iter().find(is_wanted).unwrap()["value"], accuracy);
    }
}

#[test]
#[ignore = "needs lm-eval and Inspect: make test-harnesses"]
fn harnesses_give_every_mark_of_score_through_the_package() {
    let workspace = workspace();
    let quotation = "Smoka trzyma się w pieczarze.";
    let server = model_replying(json!({"answer": "B", "legal_basis": "art. 2 k.c.", "legal_basis_content": quotation}));
    export(&workspace, "lm", "--format lm-eval");
    export(&workspace, "inspect", "--format inspect");
    let url = &server.url;
    let in_lm_eval = format!(
        "import json, lm_eval, lm_eval.tasks
run = lm_eval.simple_evaluate('local-chat-completions', 'model=m,base_url={url}{COMPLETIONS}', apply_chat_template=True,
    tasks=['aplikant_exams', 'aplikant_rulings'], task_manager=lm_eval.tasks.TaskManager(include_path='.', include_defaults=False))
print(json.dumps({{task: {{name.removesuffix(',none'): value for name, value in figures.items()}} for task, figures in run['results'].items()}}))"
    );
    let in_inspect = format!(
        "import inspect_ai, json
logs = inspect_ai.eval('tasks.py', model='openai-api/local/m', model_base_url='{url}/v1', display='none')
means = lambda log: {{it.name: it.metrics['mean'].value for it in log.results.scores[1:] if it.scored_samples}}
print(json.dumps({{log.eval.task: means(log) for log in logs}}))"
    );
    let figures = [("lm", in_lm_eval), ("inspect", in_inspect)].map(|(folder, script)| {
        let printed = python_with_package(&workspace, folder, &["-c", &script]).stdout;
        serde_json::from_str::<Value>(printed.lines().last().unwrap()).unwrap()
    });

    workspace.ok(&["import", &workspace.path("inspect/logs").display().to_string()]);
    workspace.ok(&["score"]);
    let mut summary = workspace.table("summary");
    summary.retain(|row| row["model"] == "openai-api/local/m" && row["slice"] == "all" && !row["value"].is_null());
    summary.retain(|row| row["task"] == "exams" || row["task"] == "rulings");
    assert!(summary.len() >= 12, "{summary:#?}");
    for row in &summary {
        for of_harness in &figures {
            let figure = &of_harness[format!("aplikant_{}", text(&row["task"]))][text(&row["metric"])];
            let gap = figure.as_f64().map(|figure| (figure - row["value"].as_f64().unwrap()).abs());
            assert!(gap.is_some_and(|gap| gap < 1e-9), "{row} in {of_harness}");
        }
    }
}

#[test]
#[ignore = "needs lm-eval and Inspect: make test-harnesses"]
fn harnesses_score_a_base_model_by_its_likeliest_letter() {
    let workspace = workspace();
    export(&workspace, "lm", "--format lm-eval");
    let script = r"import lm_eval, lm_eval.tasks
from lm_eval.models.dummy import DummyLM
class FondOfB(DummyLM):
    def loglikelihood(self, requests):
        print(requests[0].args)
        return [(-1.0 if request.args[1] == ' B' else -2.0, False) for request in requests]
tasks = lm_eval.tasks.TaskManager(include_path='.', include_defaults=False)
run = lm_eval.simple_evaluate(FondOfB(), tasks=['aplikant_exams_choice'], task_manager=tasks)
print([sample['doc']['targets'] for sample in run['samples']['aplikant_exams_choice'] if sample['acc']])";
    python(&workspace, "lm", &["-c", script]).prints(r"\nC. ciszy.\nOdpowiedź:', ' A')").prints("[['B']]");
}
