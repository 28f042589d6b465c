use serde_json::{Value, json};

use crate::report::{assert_says, page_of};
use crate::support::{Workspace, column, papers, rulings};

const FIRE: &str =
    "Za szkodę wyrządzoną ogniem smoka odpowiada hodowca, chyba że poszkodowany pociągnął smoka za ogon.";
const TERM: &str = "Roszczenie o naprawienie szkody przedawnia się z upływem trzech lat od dnia ugaszenia pożaru.";
const FACTS: &str = "Powódka grabiła siano po drugiej stronie strumienia.";

fn code() -> Vec<u8> {
    papers::civil_code("2099-01-01")
        .indented("Art. 1. Kodeks niniejszy reguluje|stosunki ze smokami.")
        .indented("Art. 2. § 1. Za szkodę wyrządzoną ogniem smoka odpowiada|hodowca, chyba że poszkodowany pociągnął|smoka za ogon.")
        .indented("§ 2. Wina hodowcy nie ma znaczenia.")
        .indented("Art. 2{1}. Roszczenie o naprawienie szkody przedawnia się|z upływem trzech lat od dnia ugaszenia pożaru.")
        .bytes()
}

/// Rulings 1 to 3 are of a district, a regional and an appellate court, and so on in turn.
pub fn id(number: usize) -> String {
    let court = ["15990000", "15990505", "15990500"][number % 3];
    format!("{court}0000503_I_C_{number:06}_2098_Uz_2099-03-05_001")
}

fn item(number: usize, article: &str) -> String {
    format!("{}/DU/1964/93/{article}", id(number))
}

/// Words that no other ruling has.
fn story(number: usize) -> String {
    (0..150).map(|word| format!("opowieść{number}x{word}")).collect::<Vec<_>>().join(" ") + "."
}

pub fn with_rulings(reasonings: &[String]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("in/code.pdf", code());
    for (number, reasoning) in (1..).zip(reasonings) {
        let paragraphs: String = reasoning.lines().map(|line| format!("<xText>{line}</xText>")).collect();
        workspace.write(&format!("in/{}.xml", id(number)), rulings::xml(&format!("I C {number}/98"), &paragraphs));
    }
    workspace.ok(&["add", workspace.path("in").to_str().unwrap()]);
    workspace.ok(&["build"]);
    workspace
}

pub fn on_fire(number: usize) -> String {
    format!("{}\n{FACTS} Zgodnie z art. 2 § 1 k.c. {}", story(number), FIRE.to_lowercase())
}

fn on_term(number: usize, years: &str) -> String {
    format!("{}\nArt. 21 kc stanowi, że {}", story(number), TERM.to_lowercase().replace("trzech", years))
}

fn masked_text(workspace: &Workspace, item: &str) -> String {
    let row = workspace.row("masked_rulings", "id", item);
    row["masked_text"].as_str().unwrap().split_once('\n').unwrap().1.to_owned()
}

fn item_ids(workspace: &Workspace) -> Value {
    workspace.ok(&["build"]);
    column(&workspace.table("masked_rulings"), "id")
}

#[test]
fn citations_and_restatements_are_hidden_and_the_rest_is_left() {
    let more = "Hodowcę zwalnia z odpowiedzial\u{ad}ności za wyrządzoną szkodę pociągnięcie smoka za ogon przez poszkodowanego.\n\
        Pozwany smoka nie upilnował. Ma więc zastosowanie art.2§1i2kc oraz art. 1 k.c., a art. 2 go nie wyłącza.";
    let workspace = with_rulings(&[format!("{}\n{more}", on_fire(1))]);
    assert_eq!(
        masked_text(&workspace, &item(1, "2")),
        format!(
            "{FACTS} Zgodnie z <ART_MASK> <TREŚĆ_MASK>.\n<TREŚĆ_MASK>.\nPozwany smoka nie upilnował. \
             Ma więc zastosowanie <ART_MASK> oraz art. 1 k.c., a <ART_MASK> go nie wyłącza."
        )
    );
    let (row, masks) = (workspace.row("masked_rulings", "id", &item(1, "2")), workspace.table("masks"));
    assert_eq!(column(&masks, "method"), json!(["citation", "verbatim", "paraphrase", "citation", "citation"]));
    assert_eq!(row["provision_text"], format!("§ 1. {FIRE}\n§ 2. Wina hodowcy nie ma znaczenia."));
    assert_eq!(row["units"], json!(["art. 2", "art. 2 § 1", "art. 2 § 2"]));

    let text: Vec<char> = workspace.table("rulings")[0]["text"].as_str().unwrap().chars().collect();
    let words = |span: &Value| -> String {
        text[span["start"].as_u64().unwrap() as usize..span["end"].as_u64().unwrap() as usize].iter().collect()
    };
    assert_eq!(words(&masks[3]), "art.2§1i2kc");
    let cited: Vec<String> = workspace.table("citations").iter().map(words).collect();
    assert_eq!(cited, ["art. 2 § 1 k.c.", "art.2§1", "2kc", "art. 1 k.c.", "art. 2"]);

    let shown = workspace.ok(&["mask", &id(1), "2", "KC", "--json"]).json().remove(0);
    assert_eq!((&shown["masked_text"], &shown["masks"][3]["start"]), (&row["masked_text"], &masks[3]["start"]));
    workspace.ok(&["mask", &id(1), "art. 2 k.c."]).prints("Zgodnie z ⟦ART: art. 2 § 1 k.c.⟧ ⟦TREŚĆ: za szkodę");
    let coloured =
        workspace.command(&["mask", &id(1), "art. 2 k.c."]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output();
    assert!(String::from_utf8(coloured.unwrap().stdout).unwrap().contains("\x1b[1;31m⟦ART: art. 2 § 1 k.c.⟧\x1b[0m"));
    workspace.run(&["mask", &id(9), "art. 2 k.c."]).exits(1).says("no ruling");
    workspace.run(&["mask", &id(1), "art. 2"]).exits(1).says("not one article of a known act");
    workspace.ok(&["check"]);
}

#[test]
fn a_ruling_that_quotes_another_wording_gets_no_gold_text() {
    let dated = on_term(3, "trzech").replace(" stanowi", " w brzmieniu sprzed nowelizacji stanowi");
    let workspace = with_rulings(&[on_term(1, "trzech"), on_term(2, "dziesięciu"), dated]);
    assert_eq!(workspace.row("masked_rulings", "id", &item(3, "2^1"))["provision_text"], Value::Null);
    let [same, earlier] = [1, 2].map(|number| workspace.row("masked_rulings", "id", &item(number, "2^1")));
    assert_eq!((&same["provision_text"], &same["wording"]), (&json!(TERM), &json!("nearest")));
    assert_eq!((&earlier["provision_text"], &earlier["wording"]), (&Value::Null, &json!("missing")));
    assert_eq!(masked_text(&workspace, &item(2, "2^1")), "<ART_MASK> stanowi, że <TREŚĆ_MASK>.");

    workspace.score(&[("a", &item(3, "2^1"), "art. 2 k.c.")]);
    workspace.ok(&["report"]);
    let cause = "The ruling suggests that the article then read otherwise than any text at hand.";
    assert_says(&workspace, &page_of(&workspace, &item(3, "2^1")), &[cause]);
    assert_says(&workspace, "data", &[cause]);
}

#[test]
fn a_unit_that_was_renumbered_or_ended_otherwise_gives_no_gold_text() {
    let renumbered = on_fire(1).replace("§ 1", "§ 2");
    let ends_otherwise =
        on_fire(2).replace(", chyba że poszkodowany pociągnął smoka za ogon", ", jeżeli świeciło słońce");
    let workspace = with_rulings(&[renumbered, ends_otherwise]);
    assert_eq!(column(&workspace.table("masked_rulings"), "wording"), json!(["missing", "missing"]));
}

#[test]
fn an_item_that_leaks_is_left_out_with_a_problem() {
    let workspace = with_rulings(&[format!("{}\nDowody oceniono według art. 2 k.p.c.", on_fire(1))]);
    assert_eq!(item_ids(&workspace), json!([]));
    let problem = workspace.problems("leaking_item").remove(0);
    assert_eq!(problem["record"], item(1, "2"));
    assert!(problem["message"].as_str().unwrap().contains("`art. 2`"));
}

#[test]
fn settings_choose_the_items() {
    let twin = on_fire(1).replace("Powódka", "Wnioskodawczyni");
    let only_cites = format!("{}\nOrzeczono na podstawie art. 2 k.c.", story(9));
    let mut reasonings: Vec<String> = (1..=6).map(on_fire).collect();
    reasonings.extend([twin, on_term(8, "trzech"), only_cites]);
    let workspace = with_rulings(&reasonings);
    let with = |settings: &str| {
        workspace.write("pipelines/masks.toml", settings);
        item_ids(&workspace).as_array().unwrap().clone()
    };
    assert_eq!(with("").len(), 5 + 1);
    assert_eq!(with("per_article = 9").len(), 6 + 1);
    assert_eq!(with("boilerplate = 'art. 1-2 k.c.'"), [item(8, "2^1")]);
    assert_eq!([with("acts = ['kpc']").len(), with("acts = 'Kodeks cywilny'").len()], [0, 6]);
    assert_eq!([with("max_length = 1000").len(), with("min_length = 50_000").len()], [0, 0]);

    let sample = with("items = 3");
    let mut levels: Vec<String> =
        workspace.table("masked_rulings").iter().map(|it| it["court_level"].to_string()).collect();
    levels.sort();
    levels.dedup();
    assert_eq!(levels.len(), 3);
    assert!((1..6).any(|seed| with(&format!("items = 3\nseed = {seed}")) != sample));
    assert_eq!(with("items = 3"), sample);

    for (settings, cause) in [
        ("acts = 'k.smoczy'", "`k.smoczy`"),
        ("acts = 'DU/1997/9999'", "line 1: `DU/1997/9999` in `acts` is no act"),
        ("max_length = 9", "`min_length`"),
    ] {
        workspace.write("pipelines/masks.toml", settings);
        workspace.run(&["build"]).exits(1).says(cause);
    }
}

#[test]
fn a_maintainer_pins_rejects_and_edits_and_stale_entries_are_errors() {
    let workspace = with_rulings(&[on_fire(1), on_fire(2), on_fire(3)]);
    let entry = |table: &str, number: usize, more: &str| {
        format!("[[{table}]]\nruling = '{}'\narticle = 'art. 2 k.c.'\nreason = 'bo tak'\n{more}\n", id(number))
    };
    let edit = entry("span", 1, "add = 'GRABIŁA  siano'\nremove = ['pociągnął smoka za ogon']");
    workspace.write("pipelines/masks.toml", format!("max_length = 1000\n{}{edit}", entry("pin", 1, "")));
    assert_eq!(item_ids(&workspace), json!([item(1, "2")]));
    assert_eq!(
        masked_text(&workspace, &item(1, "2")),
        "Powódka <TREŚĆ_MASK> po drugiej stronie strumienia. Zgodnie z <ART_MASK> <TREŚĆ_MASK> pociągnął smoka za ogon."
    );
    assert_eq!(column(&workspace.table("masks"), "method"), json!(["manual", "citation", "manual"]));

    workspace.write("pipelines/masks.toml", entry("reject", 2, ""));
    assert_eq!(item_ids(&workspace), json!([item(3, "2"), item(1, "2")]));
    workspace.ok(&["check"]);

    let stale = [
        entry("reject", 7, ""),
        entry("pin", 2, "").replace("art. 2", "art. 1"),
        entry("span", 1, "add = 'nie ma tego'\nremove = 'grabiła siano'"),
    ];
    workspace.write("pipelines/masks.toml", stale.concat());
    workspace
        .run(&["check"])
        .exits(1)
        .prints(&format!("{}: masks.toml: [[reject]] names a ruling that is not", item(7, "2")))
        .prints("[[pin]] names an article that the reasoning does not cite")
        .prints("adds `nie ma tego`")
        .prints("removes `grabiła siano`");
}

#[test]
fn replies_are_scored_on_the_article_the_basis_and_the_better_text() {
    let (workspace, first) = (with_rulings(&[on_fire(1), on_fire(2), on_term(3, "trzech")]), item(1, "2"));
    let reply = |basis: &str, text: &str| json!({"legal_basis": basis, "legal_basis_content": text}).to_string();
    let replies = [
        ("a-unit", format!("art. 2 § 1 Kodeksu cywilnego\n{FIRE}")),
        ("b-whole", reply("art. 2 kc", &format!("§ 1. {FIRE} § 2. Wina hodowcy nie ma znaczenia."))),
        ("c-hedged", reply("art. 2 § 1 i art. 1 k.c.", TERM)),
        ("d-silent", "Nie wiem.".into()),
    ];
    let lines: Vec<_> = replies.iter().map(|(model, reply)| (*model, first.as_str(), reply.as_str())).collect();
    workspace.score(&lines).prints("(task rulings)");
    let scores = workspace.table("scores");
    assert_eq!(column(&scores, "article_correct"), json!([true, true, false, false]));
    assert_eq!(column(&scores, "basis_correct"), json!([true, false, false, false]));
    assert_eq!(column(&scores, "exact_match"), json!([1.0, 1.0, 0.0, 0.0]));
    assert_eq!(column(&scores, "outcome"), json!(["answered", "answered", "answered", "unreadable"]));

    workspace.run(&["import", "--task", "exams", workspace.path("replies.jsonl").to_str().unwrap()]).exits(1);
    workspace.run(&["score", "--task", "exams"]).exits(1).says("no replies to the task `exams`");
    workspace.ok(&["eval", "--task", "rulings", "--model", "baseline/frequent"]).says("3 new replies");
    workspace.ok(&["score", "--task", "rulings"]).prints("| baseline/frequent |  closed |      – |   66.7 [");
    workspace.ok(&["check"]);

    workspace.ok(&["report"]);
    assert_says(
        &workspace,
        &page_of(&workspace, &first),
        &[": art. 2 k.c. hidden", FIRE, "Source: Kodeks cywilny, ", "History: 1 known wording"],
    );

    workspace.ok(&["withdraw", &id(1)]).says("5 replies");
    assert_eq!(item_ids(&workspace), json!([item(3, "2^1"), item(2, "2")]));
}

#[test]
fn cite_reads_what_a_whole_text_tells_of_its_citations() {
    let workspace = Workspace::built(&[code()]);
    let cases: [(&str, &[&str]); 6] = [
        ("żółć: art. 21 k.c.", &["DU/1964/93 art. 2^1"]),
        (
            "Ustawa z dnia 24 czerwca 1994 r. o własności lokali (Dz. U. Nr 85; dalej jako „u.lok.”) oraz k.c.\nZob. art. 6 u.lok.",
            &["DU/1994/388 art. 6"],
        ),
        (
            "art. 3 ustawy o własności lokali, potem art. 1 k.c. i wreszcie art. 7 cyt. ustawy",
            &["DU/1994/388 art. 3", "DU/1964/93 art. 1", "DU/1994/388 art. 7"],
        ),
        (
            "Stosuje się art. 2 k.c.\nZ przepisów prawa smoków wynika, a zwłaszcza z art. 2.",
            &["DU/1964/93 art. 2", "DU/1964/93 art. 2"],
        ),
        (
            "Stosuje się art. 2 k.c., lecz nie art. 900, ani też art. 1 k.h.",
            &["DU/1964/93 art. 2", "? art. 900", "? art. 1"],
        ),
        ("§ 5 i art. 7 umowy", &[]),
    ];
    let lines: String = cases.iter().map(|(text, _)| format!("{}\r\n\n", json!({"text": text}))).collect();
    let answers = workspace.pipe(&["cite", "--jsonl"], &lines).exits(0).json();
    assert_eq!(answers.len(), cases.len());
    for ((text, expected), answer) in cases.iter().zip(&answers) {
        let name = |it: &Value| format!("{} {}", it["act"].as_str().unwrap_or("?"), it["unit"].as_str().unwrap());
        assert_eq!(answer["citations"].as_array().unwrap().iter().map(name).collect::<Vec<_>>(), *expected, "{text}");
    }
    assert_eq!((&answers[0]["citations"][0]["start"], &answers[0]["citations"][0]["end"]), (&json!(6), &json!(18)));
    workspace.pipe(&["cite"], "z\u{307}e art. 6 ustawy o własnos\u{301}ci lokali").prints("4\t37\tart. 6\tDU/1994/388");
    let run = workspace.pipe(&["cite", "--jsonl"], "{}\n{\"text\": \"art. 1 kc\"}").exits(1).says("line 1");
    assert_eq!(run.json()[1]["citations"][0]["unit"], "art. 1");
    assert_eq!(
        Workspace::new().pipe(&["cite"], "Zob. art. 5 kc.").exits(0).stdout,
        "5\t15\tart. 5\tDU/1964/93\tart. 5 kc.\n"
    );
}
