//! What users and their stored replies rely on, byte for byte: the help, the outputs, the requests and the reply keys.
//!
//! The expected texts are in `snapshots/`. `INSTA_UPDATE=always cargo test --test it snapshots::` writes them again.
//! Read the difference before you commit it: a changed `prompt_hash` or `custom_id` makes users pay for replies twice.

use std::collections::BTreeSet;
use std::fmt::Write;

use insta::assert_snapshot;
use regex::Regex;
use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, KEY, PRICES, error, message, says};
use crate::support::every_task::{self, CURRENT_TEXT, EARLIER_TEXT, EXAM_DAY};
use crate::support::papers::{self, FIRST, SECOND, THIRD};
use crate::support::server::{Reply, Request};
use crate::support::{Run, Workspace, finish, rulings};

/// Commands, each with all that it printed on stdout and its exit code.
#[derive(Default)]
struct Transcript {
    text: String,
}

impl Transcript {
    fn run(&mut self, workspace: &Workspace, args: &[&str]) {
        self.pipe(workspace, args, "");
    }

    fn pipe(&mut self, workspace: &Workspace, args: &[&str], stdin: &str) {
        let mut command = args.join(" ");
        for line in stdin.lines() {
            write!(command, "\n< {line}").unwrap();
        }
        self.record(&command, &workspace.pipe(args, stdin));
    }

    fn eval(&mut self, chat: &Chat, model: &str, args: &str) {
        self.record(&format!("eval --model {model} {args}"), &chat.eval(model, args));
    }

    fn record(&mut self, command: &str, run: &Run) {
        writeln!(self.text, "$ aplikant {command}\n{}[exit {}]\n", run.stdout, run.code).unwrap();
    }
}

#[test]
fn help() {
    let workspace = Workspace::new();
    let mut transcript = Transcript::default();
    transcript.run(&workspace, &["--help"]);
    let help = workspace.ok(&["--help"]).stdout;
    let (_, listing) = help.split_once("Commands:\n").unwrap();
    let commands = listing.lines().map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        transcript.run(&workspace, &[command, "--help"]);
    }
    assert_snapshot!(transcript.text);
}

#[test]
fn show() {
    let workspace = every_task::workspace();
    let cases: [&[&str]; 8] = [
        &["art. 1^1 § 1 k.c.", "--on", EXAM_DAY],
        &["art. 1^1 § 1 k.c.", "--on", "2095-01-01"],
        &["art. 1 i 2 k.c.", "--on", "2095-01-01"],
        &["art. 5 k.c.", "--on", EXAM_DAY],
        &["art. 11 § 2 k.c.", "--on", EXAM_DAY],
        &["art. 1 k.k.", "--on", EXAM_DAY],
        &["art. 1^1 § 1 k.c.", "--history"],
        &["art. 99 k.c.", "--history"],
    ];
    let mut text = Transcript::default();
    let mut json = Transcript::default();
    for case in cases {
        text.run(&workspace, &[&["show"], case].concat());
        json.run(&workspace, &[&["show"], case, &["--json"]].concat());
    }
    assert_snapshot!("show_text", text.text);
    assert_snapshot!("show_json", json.text);
}

#[test]
fn cite() {
    let workspace = every_task::workspace();
    let text = "Żądanie oparto na art. 1¹ § 1 i 2 k.c. w zw. z art. 5 ust. 1 TUE. Zob. art. 11 k.c., a także art. 2.";
    let lines = format!("{}\n{}\n{}\n", json!({"text": text}), json!({"text": "Bez przepisu."}), json!({"id": 3}));
    let mut transcript = Transcript::default();
    transcript.pipe(&workspace, &["cite"], text);
    transcript.pipe(&workspace, &["cite", "--jsonl"], &lines);
    assert_snapshot!(transcript.text);
}

#[test]
fn verify() {
    let workspace = every_task::workspace();
    let text = format!(
        "Zgodnie z art. 2 k.c. „Smoka trzyma się w pieczarze”.\n\
         Art. 1^1 § 1 k.c. stanowi: „{EARLIER_TEXT}”\n\
         Art. 1 k.c. stanowi: „Jaja smoków przechowuje się w cieple”.\n\
         Zob. art. 11 k.c., art. 99 k.c., art. 5 k.c. i art. 5 k.k.\n"
    );
    let mut transcript = Transcript::default();
    transcript.pipe(&workspace, &["verify", "--on", EXAM_DAY, "--strict"], &text);
    transcript.pipe(&workspace, &["verify", "--on", EXAM_DAY, "--json"], &text);
    transcript.pipe(&workspace, &["verify", "--on", EXAM_DAY, "--json"], "Bez przepisu.");
    for verdict in ["ok", "not_found", "not_in_force", "misquoted", "unchecked"] {
        assert!(transcript.text.contains(&format!(r#""verdict":"{verdict}""#)), "no finding is {verdict}");
    }
    assert_snapshot!(transcript.text);
}

#[test]
fn mask() {
    let workspace = every_task::workspace();
    let mut transcript = Transcript::default();
    transcript.run(&workspace, &["mask", rulings::ID, "art. 2 k.c."]);
    transcript.run(&workspace, &["mask", rulings::ID, "art. 2 k.c.", "--json"]);
    assert_snapshot!(transcript.text);
}

#[test]
fn status() {
    let workspace = every_task::workspace();
    workspace.add("sheet-2098.pdf", &papers::dated_sheet("27 WRZEŚNIA 2098", &papers::QUESTIONS));
    workspace.add("notes.txt", b"Not a document.");
    let mut transcript = Transcript::default();
    transcript.run(&workspace, &["status"]);
    assert_snapshot!(transcript.text);
}

#[test]
fn metrics() {
    let workspace = Workspace::new();
    workspace.write("corpora/act.json", json!({"1": CURRENT_TEXT, "2": EARLIER_TEXT}).to_string());
    let pairs = [
        json!({"prediction": EARLIER_TEXT, "reference": CURRENT_TEXT, "corpus": "act"}),
        json!({"prediction": "§ 2. Smok nie jest rzeczą.", "reference": "Smok nie jest rzeczą."}),
        json!({"reference": "Smok nie jest rzeczą."}),
    ];
    let lines: String = pairs.iter().map(|pair| format!("{pair}\n")).collect();
    let corpora = workspace.path("corpora");
    let mut transcript = Transcript::default();
    for profile in ["default", "reference"] {
        let run = workspace.pipe(&["metrics", "--profile", profile, "--corpora", corpora.to_str().unwrap()], &lines);
        transcript.record(&format!("metrics --profile {profile} --corpora corpora"), &run);
    }
    assert_snapshot!(transcript.text);
}

#[test]
fn diff() {
    let old = Workspace::with_exam();
    let mut key = papers::KEY;
    key[0][1] = "C";
    let mut questions = papers::QUESTIONS;
    questions[1][2] = "B. trawą,";
    let code = papers::civil_code("2105-01-01")
        .indented("Art. 1. Kodeks niniejszy reguluje|stosunki z gryfami.")
        .indented("Art. 2. Smoka trzyma się w pieczarze. Karmi się go|węglem kamiennym.")
        .indented("Art. 3–10. (uchylone)")
        .indented("Art. 11. Jaja smoków przechowuje|się w cieple.")
        .indented("Art. 12. Gryf nie jest smokiem.");
    let new =
        Workspace::built(&[papers::sheet(&questions), papers::key(&key), papers::code("2099-06-01"), code.bytes()]);
    let old_folder = old.path("").display().to_string();
    let new_folder = new.path("").display().to_string();
    let mut transcript = Transcript::default();
    transcript.record("diff OLD NEW", &new.run(&["diff", &old_folder, &new_folder]));
    transcript.record("diff OLD NEW --json", &new.run(&["diff", &old_folder, &new_folder, "--json"]));
    assert_snapshot!(transcript.text);
}

fn exam_reply(answer: &str, basis: &str, quotation: &str) -> String {
    json!({"answer": answer, "legal_basis": basis, "legal_basis_content": quotation}).to_string()
}

/// The exam, as a model that is paid for and an imported one answered it.
fn answered_exam() -> Workspace {
    let chat = Chat::on(every_task::workspace());
    let replies = [
        exam_reply("B", "art. 1^1 § 1 k.c.", CURRENT_TEXT),
        exam_reply("A", "art. 2 k.c.", "Karmi się go węglem."),
        exam_reply("A", "art. 999 k.c.", "Smoki latają nisko."),
    ];
    chat.server.script(COMPLETIONS, &replies.map(|reply| says(&reply)));
    chat.eval("openai/m", "--concurrency 1").exits(0);
    let outdated = exam_reply("A", "art. 1^1 § 1 k.c.", EARLIER_TEXT);
    chat.workspace.score(&[("typed", FIRST, &outdated), ("typed", SECOND, "Odpowiedź: A"), ("typed", THIRD, "?")]);
    chat.workspace
}

/// The board of runs has a cell with the day on which each was asked.
fn without_the_day_of_the_run(text: &str) -> String {
    let day = Regex::new(r#""text": "\d{4}-\d{2}-\d{2}[^"]*""#).unwrap();
    day.replace_all(text, r#""text": "[today]""#).into_owned()
}

#[test]
fn score_and_compare() {
    let workspace = answered_exam();
    let commands: [(&str, &[&str]); 4] = [
        ("score_text", &["score"]),
        ("score_json", &["score", "--task", "exams", "--format", "json"]),
        ("compare_text", &["compare", "openai/m", "typed"]),
        ("compare_json", &["compare", "openai/m", "typed", "--format", "json"]),
    ];
    for (name, args) in commands {
        let mut transcript = Transcript::default();
        transcript.run(&workspace, args);
        assert_snapshot!(name, without_the_day_of_the_run(&transcript.text));
    }
}

#[test]
fn eval_json() {
    let chat = Chat::new();
    let too_long = error(400, json!({"code": "context_length_exceeded", "message": "The prompt is too long."}));
    chat.server.script(COMPLETIONS, &[says("B"), too_long, says("C")]);
    let mut transcript = Transcript::default();
    transcript.eval(&chat, "openai/m", "--dry-run --json");
    transcript.eval(&chat, "openai/m", "--json --concurrency 1 --budget 0.25");
    transcript.eval(&chat, "openai/m", "--dry-run --json");
    transcript.eval(&chat, "openai/m", "--json --concurrency 1");
    transcript.eval(&chat, "openai/m", "--dry-run --json");
    transcript.eval(&chat, "openai/m", "--json --shard 1/2");
    transcript.eval(&chat, "baseline/random", "--json");
    assert_snapshot!(transcript.text);
}

const TASKS: [&str; 8] =
    ["exams", "rulings", "rubric", "polishlawllm", "legalbench", "cuad", "adversarial", "verifier"];

/// These show what changed when a `prompt_hash` does.
#[test]
fn prompts() {
    let chat = Chat::on(every_task::workspace());
    let mut transcript = Transcript::default();
    for task in TASKS {
        transcript.eval(&chat, "openai/m", &format!("--task {task} --limit 1 --dry-run"));
    }
    chat.workspace.score(&[("typed", every_task::RUBRIC_ITEM, "Na piśmie (art. 1^1 § 1 k.c.).")]);
    transcript.run(&chat.workspace, &["eval", "--task", "rubric", "--judge", "vllm/judge", "--dry-run"]);
    assert_snapshot!(transcript.text);
}

/// The exam with a prompt of one line, which keeps the requests short.
fn chat_with_a_short_prompt() -> Chat {
    let chat = Chat::new();
    chat.workspace.write("pipelines/prompts/exams.txt", "{{ question }} {{ choice_a }} {{ choice_b }} {{ choice_c }}");
    chat
}

/// A request's target, the headers that are not the HTTP client's own, and its body.
fn described(request: &Request) -> String {
    const CLIENTS_OWN: [&str; 6] = ["accept", "accept-encoding", "connection", "content-length", "host", "user-agent"];
    let headers = request.headers.iter().filter(|(name, _)| !CLIENTS_OWN.contains(&name.as_str()));
    let headers: BTreeSet<String> = headers.map(|(name, value)| format!("{name}: {value}\n")).collect();
    let text = format!("{}\n{}{}\n", request.target, String::from_iter(headers), request.body);
    let text = text.replace(KEY, "[key]").replace("\r\n", "\n");
    match request.headers.get("content-type").and_then(|kind| kind.split_once("boundary=")) {
        Some((_, random_boundary)) => text.replace(random_boundary, "[boundary]"),
        None => text,
    }
}

fn answer_in_its_protocol(request: &Request) -> Reply {
    if request.target == COMPLETIONS {
        return says("B");
    }
    if request.target == "/v1/messages" {
        return Reply::json(200, &message("B"));
    }
    Reply::json(200, &json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [{"text": "B"}]}}]}))
}

#[test]
fn provider_requests() {
    const PROVIDERS: [&str; 7] = ["openai", "anthropic", "gemini", "openrouter", "vllm", "llama.cpp", "ollama"];
    const LOCAL_KEYS: [&str; 3] = ["VLLM_API_KEY", "LLAMA_API_KEY", "OLLAMA_API_KEY"];
    // `generationConfig` is an object that Gemini's request has already, so it shows how the two are merged.
    let settings = "served_as = 'big'\nmax_tokens = 99\ntemperature = 0.5\n\
        extra_body = { top_k = 1, generationConfig = { seed = 7 } }";
    let chat = chat_with_a_short_prompt();
    let models = PROVIDERS.map(|provider| format!("[models.'{provider}/tuned']\n{settings}\n"));
    chat.workspace.write("pipelines/models.toml", models.concat());
    chat.server.answer("/", answer_in_its_protocol);

    let mut text = String::new();
    for provider in PROVIDERS {
        // A local server gets no key for the plain model, and gets one for the tuned model.
        let mut plain = chat.command(&format!("{provider}/plain"), "--limit 1");
        let mut tuned = chat.command(&format!("{provider}/tuned"), "--limit 1");
        for variable in LOCAL_KEYS {
            plain.env_remove(variable);
            tuned.env(variable, KEY);
        }
        for (name, mut command) in [("plain", plain), ("tuned", tuned)] {
            finish(&mut command).exits(0);
            let sent: String = chat.server.requests().iter().map(described).collect();
            writeln!(text, "# {provider}/{name}\n{sent}").unwrap();
        }
    }
    assert_snapshot!("provider_requests", text);
    assert_snapshot!("provider_reply_keys", stored_keys(&chat.workspace));
}

#[test]
fn batch_requests() {
    let chat = chat_with_a_short_prompt();
    let running = json!({"id": "batch-1", "status": "in_progress", "processing_status": "in_progress"});
    chat.server.answer("/", move |_| Reply::json(200, &running));
    chat.server.serve("/v1/files", Reply::json(200, &json!({"id": "file-1"})));
    let mut text = String::new();
    for model in ["openai/m", "anthropic/m"] {
        chat.eval(model, "--batch --no-wait --limit 2 --temperature 0.5").exits(1).says("submitted batch batch-1");
        let sent: String = chat.server.requests().iter().map(described).collect();
        writeln!(text, "# {model}\n{sent}").unwrap();
    }
    assert_snapshot!(text);
}

#[test]
fn requests_out() {
    let chat = chat_with_a_short_prompt();
    let path = chat.workspace.path("requests.jsonl");
    let mut command = chat.command("vllm/org/big", "--json --limit 2 --repeat 2 --max-tokens 99 --requests-out");
    let mut transcript = Transcript::default();
    transcript.record("eval --model vllm/org/big --json --requests-out FILE", &finish(command.arg(&path)));
    assert_snapshot!(transcript.text + &std::fs::read_to_string(path).unwrap());
}

/// The key and the origin of each line in `raw/replies`, sorted.
fn stored_keys(workspace: &Workspace) -> String {
    let mut paragraphs = Vec::new();
    for segment in std::fs::read_dir(workspace.path("raw/replies")).unwrap() {
        for line in std::fs::read_to_string(segment.unwrap().path()).unwrap().lines() {
            paragraphs.push(described_key(&serde_json::from_str(line).unwrap()));
        }
    }
    paragraphs.sort();
    paragraphs.join("\n")
}

fn described_key(reply: &Value) -> String {
    let fields = |record: &Value, names: &[&str]| {
        let fields: Vec<String> = names.iter().map(|name| format!("{name}={}", record.get(name).unwrap())).collect();
        fields.join(" ")
    };
    let asked = &reply["origin"]["asked"];
    let lines = [
        fields(reply, &["model", "run", "task", "item_id", "repeat"]),
        fields(reply, &["prompt_hash", "judges"]),
        fields(asked, &["setup_hash"]),
        fields(asked, &["input_hash"]),
        fields(asked, &["settings", "choice_order"]),
    ];
    lines.join("\n    ") + "\n"
}

#[test]
fn reply_keys_of_each_task() {
    let chat = Chat::on(every_task::workspace());
    chat.server.serve(COMPLETIONS, says("B"));
    for task in TASKS {
        chat.eval("openai/m", &format!("--task {task}")).exits(0);
    }
    assert_snapshot!(stored_keys(&chat.workspace));
}

#[test]
fn reply_keys_of_shuffled_runs() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "--shuffle-choices --repeat 2").exits(0);
    chat.eval("openai/m", "--shuffle-choices --seed 7 --run seven").exits(0);
    assert_snapshot!(stored_keys(&chat.workspace));
}

#[test]
fn reply_keys_of_a_judge() {
    let chat = Chat::on(every_task::workspace());
    chat.server.serve(COMPLETIONS, says("Jako Claude wskazuję art. 1^1 § 1 k.c. oraz art. 999 k.c."));
    chat.eval("openai/m", "--task rubric --judge openai/judge").exits(0);
    assert_snapshot!(stored_keys(&chat.workspace));
}

#[test]
fn reply_keys_of_routers() {
    let chat = Chat::new();
    chat.workspace.write("pipelines/models.toml", format!("[models.'vllm/civil']\ntemperature = 0.5\n{PRICES}"));
    chat.workspace.write(
        "pipelines/routers.toml",
        "[routers.rules]\ndefault = 'openai/m'\nrules = [{ area = 'civil', model = 'vllm/civil' }]\n\
         [routers.endpoint]\nendpoint = 'vllm/auto'\nfee_usd = 0.125",
    );
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("router/rules", "").exits(0);
    chat.eval("router/endpoint", "--limit 1").exits(0);
    assert_snapshot!(stored_keys(&chat.workspace));
}

/// `baseline/verifier` is left out, as its key holds a hash of the program's sources.
#[test]
fn reply_keys_of_baselines() {
    let workspace = every_task::workspace();
    for model in ["baseline/random", "baseline/frequent"] {
        workspace.ok(&["eval", "--model", model]);
        workspace.ok(&["eval", "--model", model, "--task", "rulings"]);
    }
    workspace.ok(&["eval", "--model", "baseline/random", "--seed", "7", "--run", "seven", "--limit", "1"]);
    assert_snapshot!(stored_keys(&workspace));
}
