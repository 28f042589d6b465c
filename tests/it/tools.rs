//! Conversations with tools, on each protocol: what is sent back, the caps, and what outlives a kill.

use serde_json::{Value, json};

use crate::report::assert_says;
use crate::support::chat::{COMPLETIONS, Chat, PRICES, completion, error, message, says};
use crate::support::every_task::{self, CURRENT_TEXT, EARLIER_TEXT};
use crate::support::server::{Reply, Request};
use crate::support::{column, papers};

const ONE_ITEM: &str = "--setup tools --limit 1";
const CAVE: &str =
    "art. 2 k.c. (the likeliest wording for that day):\nSmoka trzyma się w pieczarze. Karmi się go węglem kamiennym.";
const SHOW_CAVE: (&str, &str) = ("show", r#"{"citation": "art. 2 k.c."}"#);

/// A chat completion that calls each named tool with its arguments. It costs $0.50.
fn calling(calls: &[(&str, &str)]) -> Value {
    let call = |(place, (name, arguments)): (usize, &(&str, &str))| json!({"id": format!("c{place}"), "type": "function", "function": {"name": name, "arguments": arguments}});
    let mut body = completion("");
    let calls: Value = calls.iter().enumerate().map(call).collect();
    let message =
        json!({"role": "assistant", "content": null, "reasoning_details": [{"data": "sealed"}], "tool_calls": calls});
    body["choices"][0] = json!({"finish_reason": "tool_calls", "message": message});
    body
}

fn calls(calls: &[(&str, &str)]) -> Reply {
    Reply::json(200, &calling(calls))
}

/// The set-up `tools` with these caps. Its cap on cost is out of reach unless they give one.
fn with_caps(chat: Chat, caps: &str) -> Chat {
    let cost_cap = if caps.contains("max_cost_usd") { "" } else { "max_cost_usd = 100" };
    chat.workspace.write("pipelines/setups.toml", format!("[setups.tools]\n{cost_cap}\n{caps}"));
    chat
}

fn bodies(chat: &Chat) -> Vec<Value> {
    chat.server.requests().iter().map(Request::json).collect()
}

/// The tools' results in a chat completion's request.
fn results(body: &Value) -> Vec<&str> {
    let of_tools = body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool");
    of_tools.map(|message| message["content"].as_str().unwrap()).collect()
}

/// Asserts that the one reply is the answer B, after these turns of $0.50 each.
#[track_caller]
fn assert_answered_in(chat: &Chat, turns: u32) -> Value {
    let mut responses = chat.responses();
    assert_eq!([column(&responses, "reply"), column(&responses, "outcome")], [json!(["B"]), json!(["answered"])]);
    assert_eq!(responses[0]["cost_usd"], 0.5 * f64::from(turns));
    responses.remove(0)
}

#[test]
fn chat_completions_get_each_turn_back_with_its_results() {
    let chat = with_caps(Chat::new(), "hits = 1\nmust_call = true");
    let first = calling(&[SHOW_CAVE, ("search", r#"{"query": "jaja smoka"}"#)]);
    chat.server.script(COMPLETIONS, &[Reply::json(200, &first), says("B")]);
    chat.eval("openai/m", ONE_ITEM).exits(0).says("1 new reply for $1.00");

    let [opening, closing] = &bodies(&chat)[..] else { panic!("not two requests") };
    assert_eq!(opening["tools"][1]["function"]["parameters"]["required"], json!(["citation"]));
    assert_eq!((&opening["tools"], &opening["tool_choice"]), (&closing["tools"], &json!("required")));
    assert_eq!(closing.get("tool_choice"), None);
    assert_eq!(closing["messages"][1], first["choices"][0]["message"]);
    assert_eq!(closing["messages"][2], json!({"role": "tool", "tool_call_id": "c0", "content": CAVE}));
    assert!(results(closing)[1].contains("Jaja smoków przechowuje się w cieple."), "{closing}");

    let response = assert_answered_in(&chat, 2);
    assert_eq!(column(response["retrieved"].as_array().unwrap(), "unit"), json!(["art. 2", "art. 11"]));
    assert_eq!([&response["tool_calls"], &response["input_tokens"]], [2, 800]);
    assert_eq!(chat.workspace.table("responses").len(), 1);
    chat.workspace.ok(&["check"]);

    chat.workspace.ok(&["report"]);
    let page = format!("items/{}", response["item_id"].as_str().unwrap());
    assert_says(&chat.workspace, &page, &["Stepsshow art. 2 k.c.art. 2 k.c. (the likeliest", "search jaja smoka"]);
}

#[test]
fn the_responses_api_serves_the_models_that_need_it() {
    let chat = with_caps(Chat::new(), "");
    let models = format!("[models.'openai/gpt-5.4']\n{PRICES}\nextra_body = {{ reasoning_effort = 'low' }}");
    chat.workspace.write("pipelines/models.toml", models);
    let response = |output: &Value, status: &str| {
        let usage = json!({"input_tokens": 400, "output_tokens": 10, "output_tokens_details": {"reasoning_tokens": 4}});
        let reason = (status == "incomplete").then(|| json!({"reason": "max_output_tokens"}));
        Reply::json(
            200,
            &json!({"status": status, "incomplete_details": reason, "error": null, "output": output, "usage": usage}),
        )
    };
    let said =
        |text, phase| json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]});
    let call = json!({"type": "function_call", "call_id": "c0", "name": SHOW_CAVE.0, "arguments": SHOW_CAVE.1});
    let first = json!([{"type": "reasoning", "encrypted_content": "sealed"}, call]);
    let answer = json!([said("A?", "commentary"), said("B", "final_answer")]);
    chat.server.script("/v1/responses", &[response(&first, "completed"), response(&answer, "completed")]);
    chat.eval("openai/gpt-5.4", ONE_ITEM).exits(0);

    let closing = bodies(&chat).remove(1);
    let result = json!({"type": "function_call_output", "call_id": "c0", "output": CAVE});
    assert_eq!(closing["input"].as_array().unwrap()[1..], [first[0].clone(), call, result]);
    assert_eq!([&closing["store"], &closing["reasoning"]], [&json!(false), &json!({"effort": "low"})]);
    assert_eq!((&closing["tools"][0]["name"], closing.get("reasoning_effort")), (&json!("search"), None));
    assert_eq!(assert_answered_in(&chat, 2)["reasoning_tokens"], 8);

    // A call in a turn that was cut short is not run.
    chat.server.serve("/v1/responses", response(&first, "incomplete"));
    chat.eval("openai/gpt-5.4", &format!("{ONE_ITEM} --run cut")).exits(0).says("1 truncated");
    chat.server.serve("/v1/responses", response(&answer, "completed"));
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/gpt-5.4", "--limit 1").exits(0);
    chat.eval("openai/gpt-5.4-pro", "--limit 1").exits(0);
    assert_eq!(chat.server.downloads("/v1"), ["/v1/responses", COMPLETIONS, "/v1/responses"]);
    chat.eval("openai/gpt-5.4-pro", "--batch").exits(1).says("is asked through the Responses API");
}

#[test]
fn anthropic_gets_its_signed_thinking_back_and_all_results_in_one_turn() {
    let chat = with_caps(Chat::new(), "max_turns = 2");
    let mut first = message("");
    first["stop_reason"] = "tool_use".into();
    first["content"] = json!([
        {"type": "thinking", "thinking": "", "signature": "sealed"},
        {"type": "tool_use", "id": "c0", "name": "show", "input": {"citation": "art. 2 k.c."}},
        {"type": "tool_use", "id": "c1", "name": "show", "input": {}},
    ]);
    chat.server.script("/v1/messages", &[Reply::json(200, &first), Reply::json(200, &message("B"))]);
    chat.eval("anthropic/m", ONE_ITEM).exits(0);

    let closing = bodies(&chat).remove(1);
    assert_eq!(closing["tools"][0]["input_schema"]["required"], json!(["query"]));
    assert_eq!(closing["tool_choice"], json!({"type": "none"}));
    assert_eq!(closing["messages"][1], json!({"role": "assistant", "content": first["content"]}));
    let blocks = closing["messages"][2]["content"].as_array().unwrap();
    assert_eq!(blocks[0], json!({"type": "tool_result", "tool_use_id": "c0", "content": CAVE, "is_error": false}));
    assert_eq!((&blocks[1]["tool_use_id"], &blocks[1]["is_error"]), (&json!("c1"), &json!(true)));
    assert_answered_in(&chat, 2);
}

#[test]
fn gemini_gets_its_signatures_back_and_is_told_of_a_malformed_call() {
    let chat = with_caps(Chat::new(), "");
    let reply = |candidate: Value| {
        let usage = json!({"promptTokenCount": 400, "candidatesTokenCount": 10});
        Reply::json(200, &json!({"candidates": [candidate], "usageMetadata": usage}))
    };
    let stopping = |parts: &Value| reply(json!({"finishReason": "STOP", "content": {"role": "model", "parts": parts}}));
    let parts = json!([
        {"functionCall": {"name": "show", "args": {"citation": "art. 2 k.c."}}, "thoughtSignature": "sealed"},
        {"functionCall": {"id": "c1", "name": "show", "args": {"citation": "smok"}}},
    ]);
    let malformed = reply(json!({"finishReason": "MALFORMED_FUNCTION_CALL"}));
    chat.server
        .script("/v1beta/models/m:generateContent", &[malformed, stopping(&parts), stopping(&json!([{"text": "B"}]))]);
    chat.eval("gemini/m", ONE_ITEM).exits(0);

    let closing = bodies(&chat).remove(2);
    assert_eq!(closing["tools"][0]["functionDeclarations"][1]["parametersJsonSchema"]["required"], json!(["citation"]));
    let contents = closing["contents"].as_array().unwrap();
    assert_eq!(column(contents, "role"), json!(["user", "user", "model", "user"]));
    assert!(contents[1]["parts"][0]["text"].as_str().unwrap().starts_with("Error: the call could not be read."));
    assert_eq!(contents[2]["parts"], parts);
    let responses = column(contents[3]["parts"].as_array().unwrap(), "functionResponse");
    assert_eq!(responses[0], json!({"name": "show", "response": {"output": CAVE}}));
    assert!(responses[1]["id"] == "c1" && responses[1]["response"]["error"].is_string(), "{responses}");
    assert_answered_in(&chat, 3);
}

#[test]
fn a_bad_call_gets_an_error_that_says_how_to_call() {
    let chat = with_caps(Chat::new(), "");
    let too_long = json!({"query": "smok ".repeat(500)}).to_string();
    let cases = [
        (
            "show",
            r#"{"citation": "art. 2"#,
            r#"`{"citation": "art. 2` are not a JSON object. Call `show` with {"citation":"#,
        ),
        ("show", r#"{"citation": 2}"#, "`citation` must be a string"),
        ("show", r#"{"citation": "art. 2"}"#, "`art. 2` is not a citation with an article and its act"),
        ("show", r#"{"citation": "art. 2 k.c.", "on": "2100-01-01"}"#, "there is no argument `on`"),
        (
            "show",
            r#"{"citation": "art. 5 k.c."}"#,
            "art. 5 k.c.: no such provision is known to be in force on 2099-09-26.",
        ),
        ("show", r#"{"citation": "art. 5 k.k."}"#, "art. 5 k.k.: this act is not at hand."),
        ("search", &too_long, "longer than 2000 characters"),
        ("search", r#"{"query": "qqq"}"#, "No provision matches."),
        ("key", "{}", "there is no tool `key`. Call `search` with"),
    ];
    let mut first = calling(&cases.map(|(name, arguments, _)| (name, arguments)));
    first["choices"][0]["message"]["tool_calls"][1]["id"] = Value::Null;
    chat.server.script(COMPLETIONS, &[Reply::json(200, &first), says("B")]);
    chat.eval("openai/m", ONE_ITEM).exits(0);

    let closing = bodies(&chat).remove(1);
    let sent_back = closing["messages"][1]["tool_calls"].as_array().unwrap();
    for (place, (_, _, expected)) in cases.iter().enumerate() {
        assert!(results(&closing)[place].contains(expected), "{}", results(&closing)[place]);
        assert_eq!(closing["messages"][2 + place]["tool_call_id"].as_str().unwrap(), sent_back[place]["id"]);
        // llama.cpp refuses a history with arguments that it cannot parse.
        serde_json::from_str::<Value>(sent_back[place]["function"]["arguments"].as_str().unwrap()).unwrap();
    }
    assert_eq!(assert_answered_in(&chat, 2)["retrieved"], json!([]));
}

#[test]
fn tools_see_the_law_of_the_items_day_and_no_ruling() {
    let chat = with_caps(Chat::on(every_task::workspace()), "");
    chat.workspace.add("later.pdf", &papers::code_with("2105-01-01", "Zbycie smoka jest zakazane."));
    let looks = [
        ("show", r#"{"citation": "1^1 § 1 k.c."}"#),
        ("search", r#"{"query": "zbycie smoka, pozwany, stodoła i owies"}"#),
    ];
    chat.server.script(COMPLETIONS, &[calls(&looks), says("B")]);
    chat.eval("openai/m", ONE_ITEM).exits(0);
    for result in results(&bodies(&chat)[1]) {
        assert!(result.contains(CURRENT_TEXT), "{result}");
        assert!([EARLIER_TEXT, "zakazane", "stodole"].iter().all(|other| !result.contains(other)), "{result}");
    }
}

#[test]
fn each_cap_ends_a_model_that_never_stops_calling() {
    for (caps, turns, cap) in [
        ("max_turns = 3", 3, "3 turns"),
        ("max_calls = 3", 3, "3 calls"),
        ("max_cost_usd = 2.2", 4, "$2.20 for an item"),
    ] {
        let chat = with_caps(Chat::new(), caps);
        chat.server.serve(COMPLETIONS, calls(&[SHOW_CAVE, SHOW_CAVE]));
        chat.eval("openai/m", ONE_ITEM).exits(0).says("1 truncated");
        let bodies = bodies(&chat);
        let (last, earlier) = bodies.split_last().unwrap();
        assert_eq!((bodies.len(), &last["tool_choice"]), (turns, &json!("none")), "{caps}");
        assert!(earlier.iter().all(|body| body.get("tool_choice").is_none()));
        assert!(results(last).last().unwrap().ends_with("Give your final answer now."));
        assert_eq!(results(last)[3].contains("the limit of 3 calls is reached"), cap == "3 calls");
        assert_eq!(chat.responses()[0]["detail"], format!("it was still calling tools at the cap of {cap}"));
    }
}

#[test]
fn a_turn_that_uses_up_the_cap_on_cost_is_the_last() {
    let chat = with_caps(Chat::new(), "max_cost_usd = 0.4");
    chat.server.serve(COMPLETIONS, calls(&[SHOW_CAVE]));
    chat.eval("openai/m", ONE_ITEM).exits(0).says("1 new reply for $0.5000; 1 truncated");
}

#[test]
fn a_kill_or_a_failure_loses_no_paid_turn() {
    let chat = with_caps(Chat::new(), "");
    let show_sale = ("show", r#"{"citation": "art. 1^1 § 1 k.c."}"#);
    chat.server.script(COMPLETIONS, &[calls(&[show_sale]), calls(&[SHOW_CAVE]), Reply::Stall]);
    let mut run = chat.command("openai/m", ONE_ITEM).spawn().unwrap();
    chat.server.wait_for_count(3);
    run.kill().unwrap();
    run.wait().unwrap();
    let cut_off = bodies(&chat).remove(2);
    let unfinished = chat.responses().remove(0);
    assert_eq!((&unfinished["outcome"], &unfinished["cost_usd"]), (&json!("failed"), &json!(1.0)));

    chat.server.serve(COMPLETIONS, error(400, json!({"message": "no"})));
    chat.eval("openai/m", ONE_ITEM).exits(1).says("1 failed");
    // What the model was shown stays as it was, whatever becomes of the statutes.
    chat.workspace.add("corrected.pdf", &papers::code_with("2099-09-26", "Zbycie smoka jest zakazane."));
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", ONE_ITEM).exits(0).says("1 new reply for $0.5000");
    let resumed = bodies(&chat);
    assert_eq!((resumed.len(), &resumed[0]), (2, &cut_off));
    assert_eq!(results(&resumed[1])[0], results(&cut_off)[0]);
    assert_eq!(assert_answered_in(&chat, 3)["tool_calls"], 2);
    chat.eval("openai/m", ONE_ITEM).exits(0).says("1 already stored");
}

#[test]
fn the_budget_holds_between_turns_and_a_larger_one_takes_the_conversation_up() {
    let chat = with_caps(Chat::new(), "");
    chat.server.answer(
        COMPLETIONS,
        |request| if results(&request.json()).len() < 2 { calls(&[SHOW_CAVE]) } else { says("B") },
    );
    let within = |budget| chat.eval("openai/m", &format!("--setup tools --concurrency 1 --budget {budget}"));
    let results_by_request = || bodies(&chat).iter().map(|body| results(body).len()).collect::<Vec<_>>();
    within("1").exits(1).says("the budget is used up");
    within("1").exits(1).says("3 requests left");
    assert_eq!(results_by_request(), [0, 1]);
    within("2").exits(1).says("1 new reply for $1.00");
    assert_eq!(results_by_request(), [2, 0]);
    within("4.5").exits(0);
    assert_eq!(column(&chat.responses(), "cost_usd"), json!([1.5, 1.5, 1.5]));
    chat.eval("openai/m", "--setup tools --run next --dry-run").exits(0).prints("each is guessed to take 3 turns");
}

#[test]
fn a_run_that_called_no_tool_is_pointed_out() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("vllm/m", ONE_ITEM).exits(0).says("only turns and calls are capped");
    chat.workspace.ok(&["score"]).prints("vllm/m@tools called no tool");
}
