//! Set-ups: what each sends, what is kept of it, and how the results stand apart. `tools.rs` has the conversations.

use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, PRICES, completion, prompt, says};
use crate::support::papers::{self, FIRST, INDEXED_TEXT, SECOND, THIRD};
use crate::support::server::Request;
use crate::support::{Workspace, column, every_task};

const CIVIL_CODE: &str = "DU/1964/93";

fn answering(letter: &'static str) -> Chat {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says(letter));
    chat
}

fn declare(chat: &Chat, setups: &str) {
    chat.workspace.write("pipelines/setups.toml", setups);
}

/// The prompts that a run sends, in the order of its items.
fn prompts(chat: &Chat, args: &str) -> Vec<String> {
    chat.eval("openai/m", &format!("--concurrency 1 {args}")).exits(0);
    chat.server.requests().iter().map(prompt).collect()
}

fn page(chat: &Chat, name: &str) -> String {
    std::fs::read_to_string(chat.workspace.path(&format!("processed/report/{name}.html"))).unwrap()
}

/// What `score` prints.
fn boards(workspace: &Workspace) -> Vec<Value> {
    serde_json::from_str(&workspace.ok(&["score", "--format", "json"]).stdout).unwrap()
}

/// The texts of one column of a board, by the names of its rows.
fn board_column(boards: &[Value], id: &str, label: &str) -> Value {
    let board = boards.iter().find(|board| board["id"] == id).unwrap();
    let place = board["columns"].as_array().unwrap().iter().position(|column| column["label"] == label).unwrap();
    let rows = board["rows"].as_array().unwrap().iter();
    Value::Object(rows.map(|row| (row["name"].as_str().unwrap().into(), row["cells"][place]["text"].clone())).collect())
}

#[test]
fn the_oracle_gives_the_keys_provisions_and_skips_an_item_that_has_none() {
    let chat = answering("B");
    let closed = prompts(&chat, "");
    chat.eval("openai/m", "--setup Oracle --concurrency 1").exits(0).says("does not ask 1 item with no text");
    let open: Vec<String> = chat.server.requests().iter().map(prompt).collect();
    assert_eq!(open.len(), 2);
    assert!(open[0].contains(&format!("\"art. 1^1 § 1 k.c.\">\n{INDEXED_TEXT}\n")), "{}", open[0]);
    assert!(open[0].ends_with(&closed[0]) && !closed[0].contains(INDEXED_TEXT));
    assert!(open[1].contains("w pieczarze") && open[1].contains("Smok nie jest rzeczą."), "{}", open[1]);

    let responses = chat.responses();
    assert_eq!(column(&responses, "run"), json!(["default", "default", "default", "oracle", "oracle"]));
    assert_eq!(column(&responses, "setup"), json!(["closed", "closed", "closed", "oracle", "oracle"]));
    assert_eq!(responses[0]["retrieved"], Value::Null);
    assert_eq!(responses[3]["retrieved"], json!([{"act": CIVIL_CODE, "unit": "art. 1^1 § 1"}]));
    assert_eq!(prompts(&chat, "--setup oracle").len() + prompts(&chat, "--setup closed").len(), 0);
}

#[test]
fn retrieval_gives_the_law_of_the_items_day() {
    let chat = Chat::on(every_task::workspace());
    chat.server.serve(COMPLETIONS, says("B"));
    declare(&chat, "[setups.retrieval]\nhits = 1");
    let of_exam = prompts(&chat, "--setup retrieval").remove(0);
    assert!(of_exam.contains(every_task::CURRENT_TEXT) && !of_exam.contains(every_task::EARLIER_TEXT), "{of_exam}");
    assert_eq!(of_exam.matches("<przepis ").count(), 1);
    let of_ruling = prompts(&chat, "--setup retrieval --task rulings").remove(0);
    assert!(of_ruling.contains("<przepis ") && of_ruling.contains("<ART_MASK>"), "{of_ruling}");
    chat.eval("openai/m", "--setup retrieval --task cuad").exits(1).says("its items have no day whose law applies");
    chat.eval("baseline/random", "--setup retrieval").exits(1).says("takes no --setup");
}

#[test]
fn someone_elses_hits_are_read_in_any_of_their_forms() {
    let chat = answering("B");
    declare(&chat, "[setups.theirs]\nkind = 'retrieval'\nhits = 2\nhits_file = 'hits'");
    let first =
        json!({"item_id": FIRST, "hits": ["art. 11 k.c.", {"act": CIVIL_CODE, "unit": "art. 2"}, "art. 1 k.c."]});
    chat.workspace.write("hits", format!("{first}\n\n{}\n", json!({"item_id": SECOND, "retrieved": []})));
    let sent = prompts(&chat, "--setup theirs");
    assert_eq!(sent.len(), 2);
    assert!(sent[0].find("Jaja smoków").unwrap() < sent[0].find("w pieczarze").unwrap());
    assert!(!sent[0].contains("Kodeks niniejszy") && !sent[1].contains("<przepis"));

    let sheet =
        format!("Wyniki\r\nItem ID;Rank;Citation\r\n{FIRST};2;art. 2 KC\r\n{SECOND};;\r\n{FIRST};1;Art. 11 k.c.\r\n");
    let beir = json!({FIRST: {"DU/1964/93/art.2": 1.5, "DU/1964/93/art.11": 9}, SECOND: {}});
    for same_hits in [sheet, beir.to_string()] {
        chat.workspace.write("hits", same_hits);
        assert_eq!(prompts(&chat, "--setup theirs").len(), 0);
    }

    chat.workspace
        .write("hits", json!({"item_id": FIRST, "hits": [{"text": "Z komentarza."}, "art. 5 k.c."]}).to_string());
    chat.eval("openai/m", "--setup theirs").exits(0).says("1 hit not shown");
    assert!(prompt(&chat.server.requests()[0]).contains("Z komentarza."));
    for (file, message) in [
        (json!({"item_id": FIRST, "hits": ["art. 5"]}).to_string(), "`art. 5` is not a citation with its act"),
        (json!({"item_id": "other", "hits": []}).to_string(), "the id of no item of `exams`"),
        (format!("{first}\n{{\"item_id\": \"x\"}}"), "missing field `hits` at line 2"),
        (format!("item_id,citation,score\n{FIRST},art. 2 k.c.,NaN"), "line 2: `score` is not a number"),
        (format!("item_id,citation,score\n{FIRST},,0.5"), "line 2 is a hit with no `citation`"),
        ("a,b\n1,2".into(), "the columns `item_id` and `citation`"),
    ] {
        chat.workspace.write("hits", file);
        chat.eval("openai/m", "--setup theirs").exits(1).says(message);
    }
}

#[test]
fn examples_come_from_dev_and_never_give_the_item_away() {
    let row = |number: u32| {
        let words: Vec<String> =
            (1..9).map(|step| format!("{:x}", (number * 9 + step).wrapping_mul(2_654_435_761))).collect();
        let article = 1 + number % 30;
        format!("notarialna,2099-09-26,{number},{},x,y,z,C,art. {article} k.c.\n", words.join(" "))
    };
    let header = "exam_type,exam_date,number,question,choice_a,choice_b,choice_c,answer,legal_basis\n";
    let exam = header.to_owned() + &(1..=60).map(row).collect::<String>();
    let mut code = papers::civil_code("2099-06-01");
    for article in 1..=30 {
        code = code.indented(&format!("Art. {article}. Smok ma {article} łusek."));
    }
    let chat = Chat::on(Workspace::built(&[exam.into(), code.bytes()]));
    chat.server.serve(COMPLETIONS, says("C"));
    declare(&chat, "[setups.taught]\nsystem = 'Jest {{ law_date }} r.'\nexamples = 2\n[setups.greedy]\nexamples = 61");
    chat.eval("openai/m", "--setup taught").exits(0);

    let questions = chat.workspace.table("questions");
    let question_in = |message: &Value| {
        let text = message["content"].as_str().unwrap();
        questions.iter().find(|row| text.contains(row["question"].as_str().unwrap())).unwrap()
    };
    let requests = chat.server.requests();
    assert_eq!(requests.len(), 60);
    for request in requests.iter().map(Request::json) {
        let messages = request["messages"].as_array().unwrap();
        assert_eq!(column(messages, "role"), json!(["system", "user", "assistant", "user", "assistant", "user"]));
        assert_eq!(messages[0]["content"], "Jest 26.09.2099 r.");
        for pair in messages[1..5].chunks(2) {
            let example = question_in(&pair[0]);
            let answer: Value = serde_json::from_str(pair[1]["content"].as_str().unwrap()).unwrap();
            assert_eq!((&example["split"], &answer["answer"]), (&json!("dev"), &json!("C")));
            assert_eq!(answer["legal_basis_content"], example["provision_text"]);
            assert_ne!(example["provision_text"], question_in(&messages[5])["provision_text"]);
        }
    }
    chat.eval("openai/m", "--setup greedy").exits(1).says("wants 61 examples, and the dev split of `exams` has");
}

#[test]
fn a_run_keeps_its_template_after_the_file_has_changed() {
    let chat = answering("B");
    declare(&chat, "[setups.terse]\nsystem = 'Bez wstępów.'\ntemplate = 'prompts/terse.txt'");
    chat.workspace.write("pipelines/prompts/terse.txt", "Sama litera: {{ question }} {{ choice_b }}");
    chat.workspace.write("pipelines/prompts/exams.txt", "Dawny wzór {{ question }}");
    chat.eval("openai/m", "").exits(0);
    chat.eval("openai/m", "--setup terse").exits(0);
    assert!(chat.server.requests().iter().any(|request| request.body.contains("wymaga: formy pisemnej")));
    chat.workspace.write("pipelines/prompts/terse.txt", "Nowa litera {{ text }}");
    chat.workspace.write("pipelines/prompts/exams.txt", "Nowy wzór {{ question }}");
    chat.eval("openai/m", "--setup terse --limit 1").exits(0).says("1 new reply");
    declare(&chat, "");

    chat.workspace.ok(&["score"]);
    chat.workspace.ok(&["report"]);
    let method = page(&chat, "method");
    for kept in ["Dawny wzór", "Sama litera", "Nowa litera", "Bez wstępów.", "openai&#x2f;m@terse~"] {
        assert!(method.contains(kept), "no `{kept}` in {method}");
    }
    assert_eq!(chat.workspace.row("runs", "run", "default")["template"], "Dawny wzór {{ question }}");
    // Neither prompt asked for a basis.
    assert!(chat.workspace.table("scores").iter().all(|score| score["basis_correct"].is_null()));
}

#[test]
fn a_mistake_in_a_set_up_is_named_before_anything_is_sent() {
    let chat = answering("B");
    chat.eval("openai/m", "--setup rag").exits(2).says("no set-up `rag`; it has: closed, oracle, retrieval, tools");
    let with_template = "[setups.mine]\nkind = 'oracle'\ntemplate = 'mine.txt'";
    for (setups, template, message) in [
        (with_template, "\n{{ pytanie }}", "line 2: there is no variable `pytanie`; the variables are: choice_a,"),
        (with_template, "{{ prompt }}{{ provisions[0].txt }}", "provisions (each with citation, text, unconfirmed)"),
        (with_template, "{{ prompt }}", "does not use `provisions`"),
        (with_template, "{{ provisions }}", "so it asks no question"),
        ("[setups.mine]\nsystem = '{{ dzien }}'", "", "the `system` of `mine`: line 1: there is no variable `dzien`"),
        ("\n[setups.mine]\nhits = 3", "", "line 2: the set-up `mine`: `hits` needs kind = \"retrieval\""),
        ("[setups.mine]\nkind = 'tools'\nmax_turns = 1", "", "`max_turns` must be 2 or more"),
        ("[setups.mine]\nexample = 3", "", "unknown field `example`"),
    ] {
        declare(&chat, setups);
        chat.workspace.write("pipelines/mine.txt", template);
        chat.eval("openai/m", "--setup mine").exits(1).says(message);
    }
    declare(&chat, "[setups.closed]\nsystem = 'Myśl.'");
    chat.eval("openai/m", "").exits(1).says("it cannot be changed");
    declare(&chat, "");
    chat.workspace.write("pipelines/prompts/exams.txt", "{{ text }}");
    let known = "no variable `text`; the variables are: choice_a, choice_b, choice_c, law_date, question";
    chat.eval("openai/m", "").exits(1).says(known);
    assert_eq!(chat.server.requests().len(), 0);
}

#[test]
fn extra_body_may_replace_nothing_that_a_set_up_sends() {
    let chat = answering("B");
    declare(&chat, "[setups.told]\nsystem = 'Myśl.'");
    for (model, fields, args, message) in [
        (
            "openai/m",
            "messages = [{ role = 'system', content = 'Myśl.' }]",
            "",
            "`messages`, which would replace the question",
        ),
        ("gemini/m", "contents = []", "--dry-run", "`contents`, which would replace the question"),
        ("anthropic/m", "system = 'Inne.'", "--setup told", "would replace the set-up's system prompt"),
        ("openai/m", "tool_choice = 'required'", "--setup tools", "would replace the set-up's tools"),
    ] {
        chat.workspace.write("pipelines/models.toml", format!("[models.'{model}']\nextra_body = {{ {fields} }}"));
        chat.eval(model, args).exits(1).says(message);
    }
    assert_eq!(chat.server.requests().len(), 0);

    // The first release sent such requests, and stored their replies.
    let settings = json!({"extra_body": {"messages": []}});
    let origin = json!({"asked": {"setup_hash": "0", "input_hash": "", "settings": settings, "choice_order": []}});
    let line = json!({
        "format": 1, "model": "vllm/blind", "run": "default", "task": "exams", "item_id": FIRST, "repeat": 0,
        "stored_at": "2099-10-01T10:00:00Z", "origin": origin, "finish": "complete", "text": "B", "calls": [],
    });
    chat.workspace.write("raw/replies/old.jsonl", format!("{line}\n"));
    chat.workspace.ok(&["score"]).says("1 reply not scored, as `extra_body` replaced the question");
}

#[test]
fn a_batch_keeps_what_its_prompts_gave() {
    let chat = Chat::new();
    let requests = chat.workspace.path("requests.jsonl").display().to_string();
    chat.eval("vllm/m", &format!("--setup tools --requests-out {requests}"))
        .exits(1)
        .says("cannot be asked in batches");
    chat.eval("vllm/m", &format!("--setup oracle --requests-out {requests}")).exits(0);
    let result = |line: &str| {
        let request: Value = serde_json::from_str(line).unwrap();
        format!(
            "{}\n",
            json!({"custom_id": request["custom_id"], "response": {"status_code": 200, "body": completion("B")}})
        )
    };
    let results: String = std::fs::read_to_string(requests).unwrap().lines().map(result).collect();
    chat.workspace.ok(&["import", &chat.workspace.write("results.jsonl", results)]);
    chat.workspace.ok(&["score"]);
    let scores = chat.workspace.table("scores");
    assert_eq!(
        [column(&scores, "setup"), column(&scores, "gold_found")],
        [json!(["oracle", "oracle"]), json!([true, true])]
    );
}

#[test]
fn one_board_sets_a_models_set_ups_side_by_side_and_tells_the_misses_apart() {
    let chat = answering("C");
    declare(&chat, "[setups.theirs]\nkind = 'retrieval'\nhits_file = 'hits.csv'");
    chat.workspace.write(
        "hits.csv",
        format!("item_id,citation\n{FIRST},art. 1¹ k.c.\n{SECOND},art. 11 k.c.\n{THIRD},art. 1 k.c."),
    );
    chat.eval("openai/m", "--setup theirs").exits(0);
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "--setup oracle").exits(0);
    chat.server.serve(COMPLETIONS, says("Nie wiem."));
    chat.eval("openai/m", "").exits(0);

    let boards = boards(&chat.workspace);
    let shown = |label| board_column(&boards, "exams/setups/openai/m", label);
    let by_run = |[closed, oracle, theirs]: [&str; 3]| json!({"openai/m": closed, "openai/m@oracle": oracle, "openai/m@theirs": theirs});
    assert_eq!(shown("answer"), by_run(["0.0", "50.0", "33.3"]));
    assert_eq!(shown("gold found"), by_run(["–", "100.0%", "33.3%"]));
    assert_eq!(shown("cost of a reply"), by_run(["$0.5000"; 3]));
    let rows = chat.workspace.table("setups");
    assert_eq!([column(&rows, "not_found"), column(&rows, "misread")], [json!([0, 0, 1]), json!([0, 1, 1])]);
    assert_eq!(column(&rows, "shared_items"), json!([null, 2, 3]));
    assert_eq!((&rows[1]["difference"], &rows[1]["p_value"]), (&json!(50.0), &json!(1.0)));
    let theirs: Vec<Value> = chat.workspace.table("scores").into_iter().filter(|row| row["run"] == "theirs").collect();
    assert_eq!(column(&theirs, "miss_kind"), json!(["misread", "not_found", null]));

    chat.workspace.ok(&["report"]);
    assert!(
        page(&chat, "setups").contains("@theirs: for 1 of the 2 without the gold provision, the workspace has no text")
    );
    assert!(page(&chat, &format!("items/{SECOND}")).contains("provision was not found"));
}

#[test]
fn set_ups_share_no_ranking_and_no_average() {
    let chat = Chat::on(every_task::workspace());
    chat.server.serve(COMPLETIONS, says("B"));
    chat.workspace.write("pipelines/models.toml", format!("[models.'openai/m']\n{PRICES}"));
    chat.workspace.write("pipelines/routers.toml", "[routers.one]\ndefault = 'openai/m'");
    for model in ["openai/m", "openai/n", "router/one"] {
        chat.eval(model, "").exits(0);
        chat.eval(model, "--setup retrieval").exits(0);
    }
    chat.workspace.ok(&["eval", "--model", "baseline/retrieval"]);
    chat.workspace.score(&[FIRST, SECOND, THIRD].map(|item| ("typed", item, "B")));
    let ranks = json!({
        "baseline/retrieval": "–", "typed": "–",
        "openai/m": "1 of 2", "openai/n": "1 of 2", "openai/m@retrieval": "1 of 2", "openai/n@retrieval": "1 of 2",
    });
    let boards = boards(&chat.workspace);
    assert_eq!(board_column(&boards, "exams", "rank"), ranks);
    let setups = board_column(&boards, "suite", "set-up");
    assert_eq!(
        [&setups["baseline/retrieval"], &setups["openai/m"], &setups["typed"]],
        ["retrieval", "closed", "unknown"]
    );
    assert_eq!(chat.workspace.row("runs", "model", "typed")["setup"], Value::Null);
    assert!(chat.workspace.table("routing").iter().all(|row| row["run"] == row["router_run"]));

    chat.eval("openai/m", "--task rulings --setup oracle --run default").exits(0);
    chat.workspace
        .ok(&["score"])
        .says("openai/m has no figures in the suite `suite`, as its tasks were asked in different");
    let summary = chat.workspace.table("summary");
    let has_average =
        |run: &str| summary.iter().any(|row| row["task"] == "suite" && row["model"] == "openai/m" && row["run"] == run);
    assert!(!has_average("default") && has_average("retrieval"));
    assert!(summary.iter().filter(|row| row["run"] == "retrieval").all(|row| row["setup"] == "retrieval"));
}

#[test]
fn a_hit_that_may_be_the_gold_leaves_it_unknown_whether_that_was_found() {
    let chat = answering("C");
    declare(&chat, "[setups.theirs]\nkind = 'retrieval'\nhits_file = 'hits'");
    let lists = [
        (json!(["art. 11 k.c.", {"text": "Z komentarza."}]), Value::Null),
        (json!([{"text": "Z komentarza."}, {"citation": "art. 1^1 k.c."}]), json!(true)),
        (json!("DU/1964/93/art.11; Kodeks cywilny art. 2"), json!(false)),
    ];
    let mut expected = Vec::new();
    let mut import = |model: &str, hits: &Value, is_found: &Value| {
        let record = json!({"id": FIRST, "model": model, "reply": "C", "retrieved": hits}).to_string();
        chat.workspace.ok(&["import", &chat.workspace.write("hits", record)]);
        expected.push((model.to_owned(), is_found.clone()));
    };
    import("no-act", &json!(["art. 1^1"]), &Value::Null);
    import("chunk", &json!(["art. 11 k.c.", "chunk-7"]), &Value::Null);
    for (number, (hits, is_found)) in lists.iter().enumerate() {
        import(&number.to_string(), hits, is_found);
        chat.eval(&format!("openai/{number}"), "--setup theirs").exits(0);
    }
    expected
        .extend(lists.into_iter().enumerate().map(|(number, (_, is_found))| (format!("openai/{number}"), is_found)));
    chat.workspace.ok(&["score"]);
    for (model, is_found) in expected {
        assert_eq!(chat.workspace.row("scores", "model", &model)["gold_found"], is_found, "{model}");
    }
}

#[test]
fn an_edit_that_changes_no_prompt_does_not_split_a_run() {
    let chat = answering("B");
    declare(&chat, "[setups.terse]\ntemplate = 'prompts/terse.txt'");
    chat.workspace.write("pipelines/prompts/terse.txt", "Sama litera: {{ question }}");
    for (template, limit) in [("{{ question }}", 1), ("{# Uwaga. #}{{ question }}", 3)] {
        chat.workspace.write("pipelines/prompts/exams.txt", template);
        chat.eval("openai/m", &format!("--limit {limit}")).exits(0);
        chat.eval("openai/m", &format!("--limit {limit} --setup terse")).exits(0);
    }
    assert_eq!(column(&chat.responses(), "run"), json!(["default", "default", "default", "terse", "terse", "terse"]));
}

#[test]
fn a_point_comes_with_its_lead_and_an_unconfirmed_wording_says_so() {
    let exam = "exam,date,number,question,a,b,c,answer,legal_basis\n\
        notarialna,2099-09-26,1,Czym karmi się smoka?,siarką,sianem,owsem,A,art. 1 pkt 2 k.c.";
    let code = papers::civil_code("2099-06-01")
        .indented("Art. 1. Smoka nie wolno karmić:")
        .indented("1) węglem;")
        .indented("2) siarką.")
        .indented("Art. 2. Smok śpi.");
    let chat = Chat::on(Workspace::built(&[exam.into(), code.bytes()]));
    chat.server.serve(COMPLETIONS, says("A"));
    let of_oracle = prompts(&chat, "--setup oracle").remove(0);
    assert!(of_oracle.contains("Smoka nie wolno karmić:\n2) siarką.\n</przepis>"), "{of_oracle}");
    let of_retrieval = prompts(&chat, "--setup retrieval").remove(0);
    assert!(of_retrieval.contains("najbardziej prawdopodobne.\n<przepis"), "{of_retrieval}");
}

#[test]
fn an_import_that_takes_the_name_of_an_asked_run_says_so() {
    let chat = answering("B");
    chat.eval("vllm/m", "").exits(0);
    let file = chat.workspace.write("log.jsonl", json!({"id": FIRST, "model": "vllm/m", "reply": "A"}).to_string());
    assert!(!chat.workspace.ok(&["import", &file, "--run", "inspect"]).stderr.contains("stand apart"));
    chat.workspace.ok(&["import", &file]).says("vllm/m on exams now stands for the imported replies");
}

#[test]
fn an_import_that_spells_a_model_in_another_case_says_so() {
    let workspace = answering("B").workspace;
    let import = |model: &str, repeat: u32| {
        let record = json!({"id": FIRST, "model": model, "repeat": repeat, "reply": "A"});
        workspace.ok(&["import", &workspace.write("log.jsonl", record.to_string())])
    };
    import("smok-5", 0);
    assert!(!import("smok-5", 1).stderr.contains("letter case"));
    import("Smok-5", 0).says("`Smok-5` and `smok-5` differ only in letter case");
    assert!(!import("Smok-5", 1).stderr.contains("letter case"));
}

/// Runs with this many replies are scored apart from the model's others.
#[test]
fn set_ups_are_tested_against_each_other_across_large_runs() {
    let chat = answering("A");
    chat.eval("openai/m", "--temperature 0.5").exits(0);
    chat.eval("openai/m", "").exits(0);
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "--setup oracle").exits(0);
    let line =
        |repeat| json!({"item_id": FIRST, "model": "openai/m", "run": "default-2", "repeat": repeat, "reply": "B"});
    let mut lines: Vec<String> = (0..9000).map(|repeat| line(repeat).to_string()).collect();
    lines.push(json!({"item_id": FIRST, "model": "openai/m", "run": "default2", "reply": "C"}).to_string());
    chat.workspace.ok(&["import", &chat.workspace.write("large.jsonl", lines.join("\n"))]);
    chat.workspace.ok(&["score"]);

    let runs = chat.workspace.table("runs");
    assert_eq!(column(&runs, "requests"), json!([3, 9000, 1, 3, 2]));
    assert!(runs[3]["run"].as_str().unwrap().starts_with("default~"));
    assert_eq!(chat.workspace.table("scores").len(), 9009);
    let oracle = chat.workspace.row("setups", "run", "oracle");
    assert_eq!([&oracle["reference_run"], &oracle["shared_items"]], [&json!("default"), &json!(2)]);
}
