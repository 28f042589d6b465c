//! A run: resuming, paying once, budgets, filters and shards.

use std::collections::HashSet;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Barrier};

use serde_json::json;

use crate::support::chat::{COMPLETIONS, Chat, error, prompt, says};
use crate::support::papers::{FIRST, SECOND, THIRD};
use crate::support::server::Reply;
use crate::support::{column, finish};

fn start(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_failed_request_is_not_scored_and_is_the_only_one_asked_again() {
    let chat = Chat::new();
    chat.server
        .answer(COMPLETIONS, |request| if prompt(request).contains("karmi") { Reply::status(500) } else { says("B") });
    let summary = chat.eval("openai/m", "--json").exits(1).says("1 request left").json().remove(0);
    assert_eq!(
        [&summary["new"], &summary["left"], &summary["cost_usd"]],
        [&json!({"complete": 2, "failed": 1}), &json!(1), &json!(1.0)]
    );
    assert_eq!(chat.server.requests().len(), 2 + 4);
    assert_eq!(column(&chat.responses(), "outcome"), json!(["answered", "failed", "answered"]));
    assert_eq!(column(&chat.workspace.table("scores"), "answer_correct"), json!([true, null, false]));

    chat.server.serve(COMPLETIONS, says("A"));
    chat.eval("openai/m", "").exits(0).says("1 new reply").says("2 already stored");
    chat.eval("openai/m", "").exits(0).says("0 new replies");
    assert_eq!(chat.server.requests().len(), 1);
    chat.eval("openai/m", "--run nightly").exits(0).says("3 new replies");
    assert_eq!(column(&chat.responses(), "reply"), json!(["B", "A", "B", "A", "A", "A"]));
}

#[test]
fn failures_in_a_row_stop_the_run_and_hold_up_nothing_the_next_time() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, error(400, json!({"message": "odd"})));
    chat.eval("openai/m", "--repeat 2 --concurrency 1").exits(1).says("5 requests in a row failed");
    chat.server.script(COMPLETIONS, &[says("C"), error(400, json!({"message": "odd"}))]);
    chat.eval("openai/m", "--repeat 2 --concurrency 1").exits(1).says("1 new reply");
    assert_eq!(chat.responses().pop().unwrap()["reply"], "C");
}

#[test]
fn a_few_items_that_always_fail_are_not_taken_for_a_dead_server() {
    let (chat, all_six) = (Chat::new(), Barrier::new(6));
    chat.server.answer(COMPLETIONS, move |request| {
        if !prompt(request).contains("karmi") {
            return says("B");
        }
        all_six.wait();
        Reply::status(500)
    });
    let summary = chat.eval("openai/m", "--repeat 6 --concurrency 18 --json").exits(1).json().remove(0);
    assert_eq!([&summary["new"], &summary["stopped"]], [&json!({"complete": 12, "failed": 6}), &json!(null)]);

    chat.server.serve(COMPLETIONS, error(400, json!({"message": "odd"})));
    let summary = chat.eval("openai/m", "--repeat 6 --concurrency 1 --json").exits(1).json().remove(0);
    assert_eq!([&summary["new"], &summary["stopped"]], [&json!({"failed": 6}), &json!(null)]);
}

#[test]
fn a_killed_run_with_a_torn_line_resumes_and_a_second_command_cannot_pay_beside_it() {
    let chat = Chat::new();
    chat.server.script(COMPLETIONS, &[says("B"), says("A"), Reply::Stall]);
    let mut run = start(chat.command("openai/m", "--concurrency 1"));
    chat.server.wait_for_count(3);
    chat.eval("openai/m", "").exits(1).says("another command is asking");
    chat.eval("openai/m", "--shard 0/2")
        .exits(1)
        .says("another command is asking")
        .says("only different shards of one N");
    run.kill().unwrap();
    run.wait().unwrap();
    let segment = std::fs::read_dir(chat.workspace.path("raw/replies")).unwrap().next().unwrap().unwrap().path();
    let lines = std::fs::read(&segment).unwrap();
    std::fs::write(&segment, &lines[..lines.len() - 30]).unwrap();

    chat.server.serve(COMPLETIONS, says("C"));
    chat.eval("openai/m", "").exits(0).says("torn").says("2 new replies");
    assert_eq!(column(&chat.responses(), "reply"), json!(["B", "C", "C"]));
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_stores_the_replies_in_flight_and_starts_no_more() {
    use std::io::{BufRead, BufReader};
    for signal in ["-INT", "-TERM"] {
        let (chat, gate) = (Chat::new(), Arc::new(Barrier::new(2)));
        let servers = Arc::clone(&gate);
        chat.server.answer(COMPLETIONS, move |_| {
            servers.wait();
            servers.wait();
            says("B")
        });
        let mut run = start(chat.command("openai/m", "--concurrency 1"));
        gate.wait();
        Command::new("kill").args([signal, &run.id().to_string()]).status().unwrap();
        let mut log = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(log.any(|line| line.contains("waiting for the requests in flight")));
        gate.wait();
        assert!(log.any(|line| line.contains("2 requests left")));
        assert_eq!(run.wait().unwrap().code(), Some(1));
        assert_eq!(column(&chat.responses(), "item_id"), json!([FIRST]));
    }
}

#[test]
fn a_paid_reply_that_cannot_be_stored_is_kept_elsewhere() {
    let chat = Chat::new();
    let folder = chat.workspace.path("raw/replies");
    let blocked = folder.clone();
    chat.server.answer(COMPLETIONS, move |_| {
        std::fs::write(&blocked, "").unwrap();
        says("B")
    });
    let spare = chat.workspace.path("spare");
    let run = finish(chat.command("openai/m", "--concurrency 1").env("TMPDIR", &spare)).exits(1).says("cannot create");
    std::fs::remove_file(folder).unwrap();
    chat.workspace.ok(&["import", run.stderr.split("`aplikant import ").nth(1).unwrap().split('`').next().unwrap()]);
    assert_eq!(column(&chat.responses(), "cost_usd"), json!([0.5]));
}

#[test]
fn the_budget_covers_earlier_attempts_and_is_divided_among_shards() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    let paid = |args: &str| {
        chat.eval("openai/m", &format!("--repeat 10 --concurrency 1 {args}")).exits(1).says("budget is used up");
        chat.server.requests().len()
    };
    assert_eq!([paid("--budget 1,5"), paid("--budget 1.5"), paid("--budget $2")], [3, 0, 1]);
    assert_eq!(paid("--budget 3 --shard 1/3 --run sharded"), 2);
    chat.eval("openai/m", "--budget 1.5 --run exact").exits(0);

    // A reply without usage counts as the most that it can have cost.
    chat.server.requests();
    chat.server.serve(COMPLETIONS, Reply::json(200, &json!({"choices": [{"message": {"content": "B"}}]})));
    assert_eq!(paid("--budget 5 --run silent"), 1);
}

#[test]
fn requests_in_flight_count_against_the_budget() {
    let chat = Chat::new();
    chat.server.answer(COMPLETIONS, |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        says("B")
    });
    let run = chat.eval("openai/m", "--repeat 40 --concurrency 32 --budget 15 --shard 0/3").exits(1);
    let run = run.says("with $5.00 counted against this shard's $5.00").says("30 requests left; a higher --budget");
    assert!(!run.stderr.contains("the same command"), "{}", run.stderr);
    assert_eq!(chat.server.requests().len(), 10);
}

#[test]
fn failures_in_a_row_stop_the_requests_that_the_budget_holds_back() {
    let chat = Chat::new();
    chat.server.answer(COMPLETIONS, |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        error(400, json!({"message": "odd"}))
    });
    chat.eval("openai/m", "--repeat 10 --concurrency 32 --budget 0.001").exits(1).says("requests in a row failed");
    assert!(chat.server.requests().len() < 30);
}

#[test]
fn a_budget_that_covers_every_cap_holds_no_request_back() {
    let (chat, all_three) = (Chat::new(), Barrier::new(3));
    chat.server.answer(COMPLETIONS, move |_| {
        all_three.wait();
        says("B")
    });
    chat.eval("openai/m", "--concurrency 3 --max-tokens 100 --budget 10").exits(0);
}

#[test]
fn concurrency_is_reached_and_the_rate_is_divided_among_shards() {
    let (chat, all_three) = (Chat::new(), Barrier::new(3));
    chat.server.answer(COMPLETIONS, move |_| {
        all_three.wait();
        says("B")
    });
    chat.eval("openai/m", "--concurrency 3").exits(0);
    chat.server.requests();
    chat.server.serve(COMPLETIONS, says("B"));
    let start = std::time::Instant::now();
    chat.eval("openai/m", "--run slow --rate 10/s --shard 0/3 --repeat 3").exits(0);
    assert!((chat.server.requests()[2].at - start).as_millis() >= 600);
}

#[test]
fn shards_run_at_once_and_ask_each_item_once() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    let shards = ["1", "3", "5", "7"].map(|id| {
        let mut command = chat.command("openai/m", "--repeat 5 --shard slurm");
        let array = [("ID", id), ("MIN", "1"), ("MAX", "7"), ("STEP", "2"), ("COUNT", "4")];
        command.envs(array.map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value)));
        start(command)
    });
    assert!(shards.into_iter().all(|shard| shard.wait_with_output().unwrap().status.success()));
    assert_eq!((chat.server.requests().len(), chat.responses().len()), (15, 15));
    chat.eval("openai/m", "--shard 2/2").exits(2).says("from 0 to N - 1");
    finish(chat.command("openai/m", "--shard slurm").env_remove("SLURM_ARRAY_TASK_ID")).exits(2).says("sbatch --array");
}

#[test]
fn replies_to_another_prompt_or_settings_are_not_pooled() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "").exits(0);
    chat.eval("openai/m", "--temperature 0").exits(0).says("3 new replies");
    chat.workspace.write("pipelines/prompts/exams.txt", "{{ question }}");
    chat.eval("openai/m", "").exits(0).says("3 new replies");
    assert_eq!(chat.responses().iter().map(|row| row["run"].to_string()).collect::<HashSet<_>>().len(), 3);
}

#[test]
fn shuffling_moves_every_option_and_letters_are_scored_as_the_sheet_has_them() {
    let chat = Chat::new();
    chat.server.answer(COMPLETIONS, |request| {
        let is_right = |line: &&str| ["formy pisemnej", "węglem", "swobodnie"].iter().any(|words| line.contains(words));
        says(&prompt(request).lines().find(is_right).unwrap()[..1])
    });
    chat.eval("openai/m", "--shuffle-choices --repeat 2").exits(0);
    let (responses, scores) = (chat.responses(), chat.workspace.table("scores"));
    assert_eq!(column(&scores, "answer"), json!(["B", "B", "A", "A", "C", "C"]));
    assert!(
        responses
            .iter()
            .zip(&scores)
            .all(|(said, score)| said["reply"] != score["answer"] && score["run"] == "shuffled")
    );
    assert_ne!(responses[0]["reply"], responses[1]["reply"]);
}

#[test]
fn filters_choose_items_and_a_dry_run_sends_nothing() {
    let chat = Chat::new();
    chat.eval("openai/m", "--dry-run --max-tokens 100")
        .exits(0)
        .prints("A. zgody sąsiada")
        .prints("3 requests to make")
        .prints("$3.");
    assert!(chat.server.requests().is_empty() && !chat.workspace.path("raw/replies").exists());
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "--year 2020,2098-2099 --exam-type Notarialny --area Civil").exits(0);
    assert_eq!(column(&chat.responses(), "item_id"), json!([FIRST, SECOND]));
    chat.eval("openai/m", "--dry-run").exits(0).prints(THIRD).prints("10 tokens a reply (as so far)");
    chat.eval("openai/m", "--year 2020").exits(1).says("they have: 2099");
}
