//! Strict and loose masked items, their review, and the baseline that reads no words.

use serde_json::{Value, json};

use crate::masks::{id, with_rulings};
use crate::support::chat::{prompt, says};
use crate::support::server::Server;
use crate::support::{Workspace, column};

const FIRE: &str =
    "za szkodę wyrządzoną ogniem smoka odpowiada hodowca, chyba że poszkodowany pociągnął smoka za ogon.";
const TERM: &str = "roszczenie o naprawienie szkody przedawnia się z upływem trzech lat od dnia ugaszenia pożaru.";
const LEAD: &str = "Żądanie zapłaty za spalony stóg jest słuszne, gdyż zgodnie z";
const MAXIM: &str = "Kto trzyma bestię, ten płaci.";

/// A reasoning whose other words no other ruling has. It is of an appeal, so its court speaks only after `zważył`.
fn reasoning(number: usize, history: &str, own_part: &str) -> String {
    let story = (0..150).map(|word| format!("opowieść{number}x{word}")).collect::<Vec<_>>().join(" ");
    format!("{story}. Wniesiono apelację. {history}\nSąd zważył, co następuje:\n{own_part}")
}

fn on_fire(after: &str) -> String {
    format!("{LEAD} art. 2 § 1 k.c. {FIRE} {after}")
}

fn item(number: usize, article: &str) -> String {
    format!("{}/DU/1964/93/{article}", id(number))
}

fn with_sound_items(count: usize) -> Workspace {
    with_rulings(&Vec::from_iter((1..=count).map(|number| reasoning(number, "", &on_fire(MAXIM)))))
}

fn tiers(workspace: &Workspace) -> Value {
    workspace.ok(&["build"]);
    let mut rows = workspace.table("masked_rulings");
    rows.sort_by_key(|row| row["id"].as_str().unwrap()[16..].to_owned());
    rows.iter().map(|row| json!([row["tier"], row["loose_reasons"]])).collect()
}

fn review(workspace: &Workspace, args: &[&str], keys: &str) -> crate::support::Run {
    workspace.pipe(&[&["review", "--by", "Smok"], args].concat(), keys).exits(0)
}

#[test]
fn each_fault_makes_an_item_loose_and_is_named() {
    let cases = [
        (on_fire(MAXIM), ""),
        (on_fire("Przepis ten jest surowy."), "gloss"),
        (on_fire("Powódka grabiła siano. Nikt nie wykazał, by pociągnęła wtedy za ogon przed ogniem."), "echo"),
        (format!("{LEAD} art. 21 k.c. {TERM} Pada deszcz. Trzyletni okres minął."), "figure"),
        (format!("{LEAD} art. 1 i art. 2 § 1 k.c. {FIRE}"), "neighbour"),
        (format!("Zgodnie z art. 2 § 1 k.c. {FIRE}"), "ambiguous"),
        (on_fire(&format!("Powódka grabiła wtedy siano po drugiej stronie strumienia. Wiadomo, że {FIRE}")), "stray_mask"),
        (on_fire("").replace("chyba że", "co pozwany przyznał, chyba że"), "masked_facts"),
        (on_fire("").replace("ogon.", "ogon, czego żaden rozsądny człowiek nigdy nie robi przy obiedzie, śniadaniu ani kolacji, latem ani zimą, w domu ani w podróży, trzeźwy ani pijany, sam ani w towarzystwie."), "partly_masked"),
        (format!("Oto art. 2 k.c. oraz siano. Znów art. 2 k.c. oraz słoma. {}", on_fire("")), "cited_again"),
    ];
    let mut reasonings: Vec<String> = (1..).zip(&cases).map(|(number, (own, _))| reasoning(number, "", own)).collect();
    reasonings.push(reasoning(cases.len() + 1, &on_fire(""), "Apelację oddalono."));
    let workspace = with_rulings(&reasonings);
    workspace.write("pipelines/masks.toml", "per_article = 20");

    let reasons = cases.iter().map(|(_, reason)| *reason).chain(["not_applied"]);
    let want = reasons.map(|reason| if reason.is_empty() { json!(["strict", []]) } else { json!(["loose", [reason]]) });
    assert_eq!(tiers(&workspace), Value::from_iter(want));
    let shown = workspace.ok(&["mask", &item(2, "2"), "--json"]).json().remove(0);
    assert_eq!((&shown["tier"], &shown["loose_reasons"]), (&json!("loose"), &json!(["gloss"])));
    assert_eq!(workspace.ok(&["mask", &id(1), "art. 1 k.c.", "--json"]).json()[0]["loose_reasons"], json!(["unfit"]));
    workspace.run(&["mask", &id(1)]).exits(1).says("is no item's id");
}

#[test]
fn a_strict_item_is_added_beside_the_one_that_the_ruling_gave() {
    let expounded = format!("Art. 21 k.c. stanowi, że {TERM} Przepis ten jest jasny. Tak chce art. 21 k.c.");
    let workspace = with_rulings(&[reasoning(1, "", &format!("{expounded}\nPada deszcz.\n{}", on_fire(MAXIM)))]);
    let rows = workspace.table("masked_rulings");
    assert_eq!(column(&rows, "id"), json!([item(1, "2"), item(1, "2^1")]));
    assert_eq!(column(&rows, "tier"), json!(["strict", "loose"]));

    // Neither a verdict nor a correction takes the added item away.
    review(&workspace, &[&item(1, "2")], "m\nPada deszcz\nr\n");
    assert_eq!(tiers(&workspace)[0], json!(["loose", ["rejected"]]));
}

#[test]
fn strict_items_lead_and_their_quotation_is_marked_only_where_it_is_confirmed() {
    let workspace =
        with_rulings(&[reasoning(1, "", &on_fire(MAXIM)), reasoning(2, "", &on_fire("Przepis ten jest surowy."))]);
    let reply = |basis: &str| json!({"legal_basis": basis, "legal_basis_content": FIRE}).to_string();
    let printed = workspace
        .score(&[("smok", &item(1, "2"), &reply("art. 2 § 1 k.c.")), ("smok", &item(2, "2"), &reply("art. 1 k.c."))]);

    let strict = workspace.row("masked_rulings", "id", &item(1, "2"));
    assert_eq!((&strict["wording"], strict["provision_text"].is_string()), (&json!("nearest"), true));
    assert_eq!(workspace.row("scores", "item_id", &item(1, "2"))["exact_match"], Value::Null);
    assert_eq!(workspace.row("scores", "item_id", &item(2, "2"))["exact_match"], json!(1.0));
    let summary = workspace.table("summary");
    let figure = |task: &str, slice: &str, metric: &str| {
        summary.iter().find(|row| row["task"] == task && row["slice"] == slice && row["metric"] == metric).unwrap()["value"].clone()
    };
    assert_eq!(
        ["all", "tier=strict", "tier=loose"].map(|slice| figure("rulings", slice, "article_correct")),
        [json!(0.5), json!(1.0), json!(0.0)]
    );
    assert_eq!(figure("suite", "civil/ruling", "score"), json!(100.0));
    let place =
        |title: &str| printed.stdout.find(title).unwrap_or_else(|| panic!("no `{title}` in {}", printed.stdout));
    assert!(place("Masked rulings, strict items") < place("Masked rulings (task rulings)"));

    let asked = workspace.ok(&["eval", "--model", "baseline/random", "--task", "rulings", "--tier", "strict"]);
    asked.says("1 new reply");
}

#[test]
fn a_review_is_resumed_and_a_verdict_lapses_when_its_item_changes() {
    let workspace = with_sound_items(3);
    let first = review(&workspace, &[], "x\nR\ns\nq\n").says("accepted 0 and rejected 1; 2 items left");
    first.prints("⟦ART: art. 2 § 1 k.c.⟧").prints("§ 2. Wina hodowcy nie ma znaczenia.");
    review(&workspace, &[], "a\n").prints("1 of 2").says("accepted 1 and rejected 0; 1 item left");
    workspace.ok(&["build"]);
    let rejected = workspace.row("masked_rulings", "tier", "loose");
    assert_eq!(rejected["loose_reasons"], json!(["rejected"]));

    let entry = format!(
        "[[span]]\nruling = {}\narticle = 'art. 2 k.c.'\nadd = '{MAXIM}'\nreason = 'A maxim.'",
        rejected["ruling_id"]
    );
    workspace.write("pipelines/masks.toml", entry);
    assert_eq!(tiers(&workspace), json!([["strict", []], ["strict", []], ["strict", []]]));
    review(&workspace, &[], "").prints("1 of 2");
    workspace.ok(&["check"]);
}

#[test]
fn a_damaged_verdict_counts_again_once_it_is_restored() {
    let workspace = with_sound_items(1);
    review(&workspace, &[], "r\n");
    let segment = std::fs::read_dir(workspace.path("raw/reviews")).unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read_to_string(&segment).unwrap();

    std::fs::write(&segment, whole.replacen('{', "?", 1)).unwrap();
    assert_eq!(tiers(&workspace), json!([["strict", []]]));
    std::fs::write(&segment, whole).unwrap();
    assert_eq!(tiers(&workspace), json!([["loose", ["rejected"]]]));
}

#[test]
fn masking_more_is_kept_with_the_verdict_and_loses_no_reply() {
    let workspace = with_rulings(&[reasoning(1, "", &on_fire("Przepis ten każe \"płacić\" hodowcom."))]);
    workspace.ok(&["eval", "--model", "baseline/random", "--task", "rulings"]);
    let shown = review(&workspace, &[], "m\na\nm\nrzepis\nm\nnie ma smoczycy\nm\n7\nm\n1\na\n")
        .prints("⟪ Przepis ten każe")
        .prints("1. [gloss] Przepis ten");
    shown
        .prints("`a` is too short")
        .prints("`rzepis` is also a part of a word")
        .prints("`nie ma smoczycy` is not in the reasoning")
        .prints("that hides nothing more");

    assert_eq!(tiers(&workspace), json!([["strict", []]]));
    assert!(!workspace.table("masked_rulings")[0]["masked_text"].as_str().unwrap().contains("płacić"));
    review(&workspace, &[], "").says("0 items left");
    workspace.run(&["score"]);
    assert_eq!(column(&workspace.table("responses"), "left_out"), json!(["item_changed"]));

    workspace.ok(&["withdraw", &id(1)]);
    let settings = std::fs::read_to_string(workspace.path("pipelines/masks.toml")).unwrap();
    assert_eq!((settings.contains("płacić"), settings.contains("boilerplate = [\n")), (false, true));
    workspace.ok(&["check"]);
}

#[test]
fn a_persons_acceptance_clears_a_suspicion_but_not_a_neighbour() {
    let beside_neighbour = format!("{LEAD} art. 1 i art. 2 § 1 k.c. {FIRE}");
    let workspace =
        with_rulings(&[reasoning(1, "", &on_fire("Przepis ten jest surowy.")), reasoning(2, "", &beside_neighbour)]);
    review(&workspace, &["--tier", "loose"], "a\na\n");
    assert_eq!(tiers(&workspace), json!([["strict", []], ["loose", ["neighbour"]]]));

    // A release carries the verdicts that its tiers rest on, and names nobody.
    let release = workspace.path("release");
    workspace.ok(&["export", "--format", "hf", "--out", release.to_str().unwrap()]);
    let released = std::fs::read_to_string(release.join("raw/reviews/release.jsonl")).unwrap();
    assert_eq!((released.matches("person 1").count(), released.contains("Smok")), (2, false));

    workspace.ok(&["withdraw", &id(1)]);
    let segments = std::fs::read_dir(workspace.path("raw/reviews")).unwrap();
    let stored: String = segments.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    assert_eq!((stored.contains(&id(1)), stored.contains(&id(2))), (false, true));
    workspace.ok(&["check"]);
}

#[test]
fn a_model_rejects_only_with_words_that_are_there_and_a_person_may_overrule_it() {
    let workspace = with_sound_items(3);
    let server = Server::start();
    server.answer("/", |request| {
        let asked = prompt(request);
        assert!(asked.contains("Wina hodowcy nie ma znaczenia") && asked.contains("<ART_MASK>"));
        let quotes = [json!([MAXIM]), json!([]), json!(["zmyślone słowa"])];
        let number = (1..=3).position(|number| asked.contains(&format!("opowieść{number}x0"))).unwrap();
        says(&json!({"quotes": quotes[number]}).to_string())
    });
    let command = ["eval", "--review", "--model", "vllm/sowa", "--base-url", &server.url];
    for _ in 0..2 {
        workspace.ok(&command).says("1 accepted, 1 rejected").says("1 with no verdict");
    }
    assert_eq!(server.requests().len(), 3);
    assert_eq!(tiers(&workspace), json!([["loose", ["rejected"]], ["strict", []], ["strict", []]]));

    review(&workspace, &[&item(1, "2")], "a\n").prints("[quoted by vllm/sowa] Kto trzyma bestię");
    workspace.ok(&command);
    assert_eq!(tiers(&workspace)[0], json!(["strict", []]));

    // Another model's later rejection puts the item before a person again.
    review(&workspace, &[], "a\na\n").says("0 items left");
    workspace.ok(&["eval", "--review", "--model", "vllm/puchacz", "--base-url", &server.url]);
    review(&workspace, &[], "").prints("1 of 1").prints("quoted by vllm/puchacz");
    workspace.run(&[&command[..], &["--task", "exams"]].concat()).exits(1).says("for the task rulings alone");
}

#[test]
fn the_co_citation_baseline_guesses_from_other_rulings_alone() {
    let beside = |number: usize, neighbour: &str| reasoning(number, "", &on_fire(&format!("Zob. też {neighbour}")));
    let workspace = with_rulings(&[beside(1, "art. 700 k.c."), beside(2, "art. 700 k.c."), beside(3, "art. 800 k.c.")]);
    workspace.ok(&["eval", "--model", "baseline/co-citation", "--task", "rulings"]);
    workspace.ok(&["score"]);
    let is_named = |number: usize| workspace.row("scores", "item_id", &item(number, "2"))["article_correct"].clone();
    assert_eq!([1, 2, 3].map(is_named), [json!(true), json!(true), json!(false)]);
}
