//! Routers, beside fixed models.

use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, PRICES, completion, prompt, says};
use crate::support::server::Reply;
use crate::support::{Workspace, column, papers};

#[test]
fn a_router_by_rules_is_compared_with_the_best_single_model() {
    // Unlike questions, half on the Civil Code and half on a treaty, whose key is always A.
    let row = |number: u32| {
        let words = (1..9)
            .map(|step| format!("{:x}", (number * 9 + step).wrapping_mul(2_654_435_761)))
            .collect::<Vec<_>>()
            .join(" ");
        let (topic, basis) = [("smok", "art. 2 k.c."), ("unia", "art. 5 TUE")][number as usize % 2];
        format!("notarialna,2099-09-26,{number},{topic} {words},{words},y,z,A,{basis}\n")
    };
    let header = "exam_type,exam_date,number,question,choice_a,choice_b,choice_c,answer,legal_basis\n";
    let chat = Chat::on(Workspace::built(&[
        (header.to_owned() + &(1..=20).map(row).collect::<String>()).into(),
        papers::code("2099-06-01"),
    ]));
    chat.workspace.write(
        "pipelines/models.toml",
        format!("[models.'vllm/smok']\n{PRICES}\n[models.'vllm/unia']\nprices = {{ input = 250, output = 0 }}"),
    );
    let rules = "[{ task = 'rulings', model = 'vllm/none' }, { longer_than = 9000, model = 'vllm/none' }, { area = 'Civil', model = 'vllm/smok' }]";
    chat.workspace.write(
        "pipelines/routers.toml",
        format!("[routers.good]\ndefault = 'vllm/unia'\nrules = {rules}\n[routers.lazy]\ndefault = 'vllm/unia'"),
    );
    chat.server.answer(COMPLETIONS, |request| {
        says(if prompt(request).contains(request.json()["model"].as_str().unwrap()) { "A" } else { "B" })
    });
    for model in ["router/good", "router/lazy", "vllm/smok", "vllm/unia", "vllm/unpriced"] {
        chat.eval(model, "").exits(0);
    }
    let printed = chat
        .workspace
        .ok(&["score"])
        .prints("The router beat the best single model")
        .prints("there is no clear difference");
    printed.prints("It sent 10 to vllm/smok, 10 to vllm/unia").prints("1 of 3");
    let rows: Vec<Value> =
        chat.workspace.table("routing").into_iter().filter(|row| row["router"] == "router/good").collect();
    assert_eq!(column(&rows, "quality"), json!([100.0, 50.0, 50.0, 0.0]));
    let per_dollar: Vec<Option<f64>> =
        rows.iter().map(|row| row["quality_per_dollar"].as_f64().map(f64::round)).collect();
    assert_eq!(per_dollar, [Some(333.0), Some(100.0), Some(500.0), None]);
    assert!(chat.workspace.table("summary").iter().all(|row| row["task"] != "suite" || row["model"] != "router/good"));

    chat.workspace.ok(&["report"]);
    let page =
        |name: &str| std::fs::read_to_string(chat.workspace.path(&format!("processed/report/{name}.html"))).unwrap();
    assert!(page("routing").contains("100.0 &#x2f; $0.3000") && !page("index").contains("lazy"), "{}", page("routing"));
    chat.eval("router/other", "").exits(2).says("it has: good, lazy");
}

#[test]
fn a_routing_endpoint_costs_what_its_choice_does_and_its_own_charges() {
    let chat = Chat::new();
    chat.workspace.write(
        "pipelines/routers.toml",
        "[routers.auto]\nendpoint = 'vllm/auto'\nfee_usd = 0.125\nprices = { input = 2500, output = 0 }",
    );
    let routed = |model: &str, usage: Value| {
        let mut body = completion("B");
        (body["model"], body["router_usage"]) = (model.into(), usage);
        Reply::json(200, &body)
    };
    let own_tokens = json!({"prompt_tokens": 100, "completion_tokens": 1});
    chat.server.script(
        COMPLETIONS,
        &[routed("openai/m-2099-01-01", own_tokens), routed("openai/m", Value::Null), routed("unlisted", Value::Null)],
    );
    chat.eval("router/auto", "--concurrency 1").exits(0);
    let responses = chat.responses();
    assert_eq!(column(&responses, "routed_to"), json!(["openai/m", "openai/m", "unlisted"]));
    assert_eq!(
        [column(&responses, "cost_usd"), column(&responses, "input_tokens")],
        [json!([0.875, 0.625, null]), json!([500, 400, 400])]
    );
    chat.workspace.ok(&["score"]).prints("cannot be compared");
}
