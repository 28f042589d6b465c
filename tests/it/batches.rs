//! The two batch APIs, and requests in a file.

use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::chat::{Chat, KEY, completion, error, message};
use crate::support::column;
use crate::support::server::{Reply, Request};

fn lines(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

fn succeeded(id: &Value, text: &str) -> Value {
    json!({"custom_id": id, "response": {"status_code": 200, "body": completion(text)}, "error": null})
}

/// What the provider holds: each batch's `custom_id`s, and what to do to the next requests that create one.
#[derive(Default)]
struct Provider {
    uploaded: Vec<Value>,
    batches: Vec<Vec<Value>>,
    is_running: bool,
    /// The batch is made, but this is the answer.
    mishap: Option<Reply>,
}

/// The first batch expires with one reply, one error and one request unanswered; later ones answer all.
fn serve_openai(chat: &Chat) -> Arc<Mutex<Provider>> {
    let shared = Arc::new(Mutex::new(Provider::default()));
    let provider = Arc::clone(&shared);
    chat.server.answer("/v1/", move |request: &Request| {
        let mut provider = provider.lock().unwrap();
        let path: Vec<&str> = request.target.split('/').skip(2).collect();
        let number = |id: &str| id[1..].parse::<usize>().unwrap();
        let body = match path[..] {
            ["files"] => {
                assert!(request.body.contains("name=\"purpose\"\r\n\r\nbatch"));
                let requests = request.body.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
                provider.uploaded = requests.map(|line| line["custom_id"].clone()).collect();
                json!({"id": format!("i{}", provider.batches.len())})
            }
            ["batches"] => {
                let (index, uploaded) = (provider.batches.len(), provider.uploaded.clone());
                assert_eq!(request.json()["input_file_id"], format!("i{index}"));
                provider.batches.push(uploaded);
                return provider.mishap.take().unwrap_or(Reply::json(200, &json!({"id": format!("b{index}")})));
            }
            ["batches?limit=100"] => {
                let listed = (0..provider.batches.len())
                    .rev()
                    .map(|at| json!({"id": format!("b{at}"), "input_file_id": format!("i{at}")}));
                json!({"data": listed.collect::<Vec<_>>()})
            }
            ["batches", _] if provider.is_running => json!({"status": "in_progress"}),
            ["batches", "b0"] => json!({"status": "expired", "output_file_id": "o0", "error_file_id": "e0"}),
            ["batches", id] => {
                json!({"status": "completed", "output_file_id": format!("o{}", number(id)), "error_file_id": null})
            }
            ["files", "o0", "content"] => return Reply::ok(lines([succeeded(&provider.batches[0][0], "B")])),
            ["files", "e0", "content"] => {
                let expired = |id| json!({"custom_id": id, "response": null, "error": {"code": "batch_expired"}});
                return Reply::ok(lines(provider.batches[0].get(1).map(expired)));
            }
            ["files", id, "content"] => {
                return Reply::ok(lines(provider.batches[number(id)].iter().rev().map(|id| succeeded(id, "A"))));
            }
            _ => return Reply::status(404),
        };
        Reply::json(200, &body)
    });
    shared
}

fn sizes(provider: &Mutex<Provider>) -> Vec<usize> {
    provider.lock().unwrap().batches.iter().map(Vec::len).collect()
}

#[test]
fn an_expired_batch_keeps_its_results_and_only_the_rest_is_submitted_again() {
    let chat = Chat::new();
    let provider = serve_openai(&chat);
    chat.eval("openai/m", "--batch").exits(1).says("batch_expired").says("it has no result").says("2 requests left");
    chat.eval("openai/m", "--batch").exits(0).says("2 new replies for $0.5000");
    chat.eval("openai/m", "").exits(0).says("3 already stored");
    assert_eq!(sizes(&provider), [3, 2]);
    assert_eq!(column(&chat.responses(), "reply"), json!(["B", "A", "A"]));
    assert!(!chat.stored_text().contains(KEY));
}

#[test]
fn a_running_batch_is_taken_up_again_and_its_items_are_not_asked_meanwhile() {
    let chat = Chat::new();
    let provider = serve_openai(&chat);
    provider.lock().unwrap().is_running = true;
    chat.eval("openai/m", "--batch --no-wait --limit 1").exits(1).says("submitted batch b0");
    chat.eval("openai/m", "--limit 1").exits(1).says("1 of them in batches, which a command with --batch collects\n");
    chat.eval("openai/m", "--limit 1 --shard 0/2").exits(1).says("leave out --shard");
    chat.eval("openai/m", "--budget 20").exits(1).says("budget is used up").says("a higher --budget asks for the rest");
    provider.lock().unwrap().is_running = false;
    chat.eval("openai/m", "--batch --limit 1").exits(0).says("taking up batch b0");
    provider.lock().unwrap().is_running = true;
    chat.eval("openai/m", "--batch --no-wait").exits(1);
    chat.eval("openai/m", "--batch --no-wait --forget-batches").exits(1).says("submitted batch b2");
    assert_eq!(sizes(&provider), [1, 2, 2]);
}

#[test]
fn a_batch_whose_creation_was_never_confirmed_is_not_paid_for_twice() {
    let chat = Chat::new();
    let provider = serve_openai(&chat);
    provider.lock().unwrap().mishap = Some(Reply::Drop);
    chat.eval("openai/m", "--batch --limit 1").exits(0);

    chat.server.requests();
    provider.lock().unwrap().mishap = Some(Reply::Stall);
    let mut run = chat.command("openai/m", "--batch").stderr(Stdio::null()).spawn().unwrap();
    chat.server.wait_for("/v1/batches");
    run.kill().unwrap();
    run.wait().unwrap();
    chat.eval("openai/m", "--batch").exits(0).says("taking up batch b1");
    assert_eq!(sizes(&provider), [1, 2]);
}

#[test]
fn batches_are_split_and_never_risk_more_than_the_budget() {
    let chat = Chat::new();
    let provider = serve_openai(&chat);
    // A request costs $0.25, and might cost $5.10.
    chat.eval("openai/m", "--batch --max-tokens 1000 --budget 5.5").exits(1).says("budget is used up");
    assert_eq!(sizes(&provider), [1, 1]);
    chat.configure("batch_size = 2");
    chat.eval("openai/m", "--batch --run split").exits(0);
    assert_eq!(sizes(&provider), [1, 1, 2, 1]);
}

#[test]
fn a_rejected_batch_stops_the_run_with_the_reason_and_a_missing_one_stays_open() {
    let chat = Chat::new();
    let provider = serve_openai(&chat);
    chat.server.serve("/v1/batches/b0", error(404, json!({"message": "No such batch"})));
    chat.eval("openai/m", "--batch").exits(1).says("the provider has no batch b0");
    let failed = json!({"status": "failed", "errors": {"data": [{"message": "Enqueued token limit reached"}]}});
    chat.server.serve("/v1/batches/b0", Reply::json(200, &failed));
    chat.eval("openai/m", "--batch").exits(1).says("the run stopped: the batch ended as failed: Enqueued token limit");
    chat.eval("openai/m", "--batch").exits(0);
    assert_eq!(sizes(&provider), [3, 3]);
    chat.eval("gemini/m", "--batch --dry-run").exits(1).says("OpenAI's and Anthropic's");
}

#[test]
fn a_batch_over_the_limit_on_queued_tokens_is_sent_again_in_halves() {
    let chat = Chat::new();
    let provider = serve_openai(&chat);
    let error = json!({"code": "token_limit_exceeded", "message": "Enqueued token limit reached"});
    let over_limit = Reply::json(200, &json!({"status": "failed", "errors": {"data": [error]}}));
    for id in ["b0", "b1", "b8"] {
        chat.server.serve(&format!("/v1/batches/{id}"), over_limit.clone());
    }
    chat.eval("openai/m", "--batch --repeat 2").exits(0).says("going on with 3 requests").says("6 new replies");
    assert_eq!(sizes(&provider), [6, 3, 1, 1, 1, 1, 1, 1]);
    chat.eval("openai/m", "--batch --run lone --limit 1").exits(1).says("the run stopped: the batch ended as failed");
}

#[test]
fn anthropic_batches_are_joined_by_id_and_the_key_stays_at_the_configured_host() {
    let (chat, ids) = (Chat::new(), Mutex::new(Vec::new()));
    chat.server.answer("/v1/messages/batches", move |request| {
        let mut ids = ids.lock().unwrap();
        match request.target.trim_start_matches("/v1/messages/batches") {
            "" => {
                assert!(ids.is_empty(), "submitted twice");
                let requests = request.json()["requests"].as_array().unwrap().clone();
                assert_eq!(requests[0]["params"]["max_tokens"], 8192);
                ids.extend(requests.iter().map(|request| request["custom_id"].clone()));
                error(529, json!({"type": "overloaded_error"}))
            }
            "?limit=100" => {
                let listed = |id, time: String, count| json!({"id": id, "created_at": time, "request_counts": {"processing": count}});
                let [now, later] = [0, 9].map(|minutes| (chrono::Utc::now() + chrono::TimeDelta::minutes(minutes)).to_rfc3339());
                Reply::json(200, &json!({"data": [listed("ours", later, 6), listed("twin", now.clone(), 6), listed("other", now, 2), listed("old", "2020-01-01T00:00:00Z".into(), 6)]}))
            }
            "/twin/results" => Reply::ok(lines([json!({"custom_id": "theirs", "result": {"type": "expired"}})])),
            "/ours" | "/twin" => Reply::json(200, &json!({"processing_status": "ended", "results_url": "not an address"})),
            "/ours/results" => {
                let errored = |kind, message| json!({"type": "errored", "error": {"type": "error", "error": {"type": kind, "message": message}}});
                let results = [
                    json!({"type": "succeeded", "message": message("B")}),
                    json!({"type": "expired"}),
                    json!({"type": "canceled"}),
                    errored("invalid_request_error", "prompt is too long"),
                    errored("overloaded_error", "Overloaded"),
                    json!({"type": "succeeded", "message": message("C")}),
                ];
                Reply::ok(lines(ids.iter().zip(results).rev().map(|(id, result)| json!({"custom_id": id, "result": result}))))
            }
            _ => Reply::status(404),
        }
    });
    chat.eval("anthropic/m", "--batch --repeat 2")
        .exits(1)
        .says("twin turns out to be someone else's")
        .says("3 requests left");
    let responses = chat.responses();
    assert_eq!(
        column(&responses, "outcome"),
        json!(["answered", "too_long", "failed", "failed", "failed", "answered"])
    );
    assert_eq!([&responses[5]["reply"], &responses[5]["cost_usd"]], [&json!("C"), &json!(0.25)]);
}

#[test]
fn requests_go_out_in_a_file_and_come_back_as_replies_to_a_known_prompt() {
    let chat = Chat::new();
    let path = chat.workspace.path("requests.jsonl");
    let write = || {
        chat.eval("vllm/org/big", &format!("--requests-out {}", path.display())).exits(0);
        std::fs::read_to_string(&path)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect::<Vec<Value>>()
    };
    let requests = write();
    assert_eq!(
        [&requests[0]["method"], &requests[0]["url"], &requests[0]["body"]["model"]],
        ["POST", "/v1/chat/completions", "org/big"]
    );
    chat.workspace.run(&["import", path.to_str().unwrap()]).exits(1).says("it is a request");

    let failure =
        |id, status, error| json!({"custom_id": id, "response": {"status_code": status, "body": null}, "error": error});
    let results = lines([
        failure(&requests[2]["custom_id"], 500, json!("out of memory")),
        failure(&requests[1]["custom_id"], 400, json!({"error": {"message": "maximum context length is 8"}})),
        succeeded(&requests[0]["custom_id"], "B"),
        succeeded(&json!("foreign"), "B"),
    ]);
    let results = chat.workspace.write("results.jsonl", results);
    chat.workspace
        .ok(&["import", &results])
        .says("imported 3 replies")
        .says("line 4: `eval --requests-out` wrote no request");
    chat.workspace.ok(&["import", &results]).says("imported 0 replies");
    let other = chat.workspace.write("other.jsonl", lines([succeeded(&requests[0]["custom_id"], "C")]));
    chat.workspace.run(&["import", &other]).exits(1).says("already has another reply");
    let responses = chat.responses();
    assert_eq!(column(&responses, "outcome"), json!(["answered", "too_long", "failed"]));
    assert!(responses[0]["prompt_hash"].is_string() && responses[0]["input_tokens"] == 400);
    assert_eq!(write(), requests[2..]);
    assert!(chat.server.requests().is_empty());
}
