//! `search`, and the retrieval test set of `export --format beir`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::real_data::jsonl;
use crate::releases::export;
use crate::support::every_task::{CURRENT_TEXT, EARLIER_TEXT, EXAM_DAY};
use crate::support::papers::{self, FIRST, SECOND};
use crate::support::{Workspace, column};

/// The made-up exam, and two prints that differ in art. 1^1 § 1.
pub fn workspace() -> Workspace {
    let [earlier, current] = [papers::code_with("2090-01-01", EARLIER_TEXT), papers::code_with(EXAM_DAY, CURRENT_TEXT)];
    Workspace::built(&[papers::sheet(&papers::QUESTIONS), papers::key(&papers::KEY), earlier, current])
}

#[test]
fn a_query_finds_the_words_of_its_day_in_any_grammatical_form() {
    let workspace = workspace();
    let listing = workspace.ok(&["search", "sołtysem", "i", "swiadkami", "--on", "1.01.2090"]).stdout;
    assert_eq!(listing, format!("1. art. 1^1 § 1, Kodeks cywilny (DU/1964/93)\n   {EARLIER_TEXT}\n"));
    assert_eq!(workspace.ok(&["search", "sołtys", "--on", EXAM_DAY]).says("no article in force").stdout, "");
    workspace
        .ok(&["search", "jajo", "--on", "2150-01-01"])
        .prints("art. 11, Kodeks cywilny (DU/1964/93), wording: nearest");

    let answer = workspace.ok(&["search", "zbycie smoka", "--on", EXAM_DAY, "--limit", "3", "--json"]).json().remove(0);
    let hits = answer["hits"].as_array().unwrap();
    assert_eq!((hits.len(), &hits[0]["act"], &hits[0]["text"]), (3, &json!("DU/1964/93"), &json!(CURRENT_TEXT)));
    assert!(hits.is_sorted_by(|better, worse| better["score"].as_f64() >= worse["score"].as_f64()));
    assert_eq!(hits.iter().filter(|hit| hit["article"] == "art. 1^1").count(), 1);
    assert_eq!(hits[0]["article_text"], workspace.show("art. 1^1 k.c.", EXAM_DAY)["text"]);

    workspace.ok(&["search", "so\u{142}tysa lub s\u{301}wiadka", "--on", "2090-01-01"]).prints(EARLIER_TEXT);
    workspace.run(&["search", " ? "]).exits(1).says("the query has no words");
    workspace.run(&["search", "smok", "--limit", "0"]).exits(2);
    Workspace::new().run(&["search", "smok"]).exits(1).says("holds no documents");
}

#[test]
fn a_kept_index_gives_the_same_hits_and_is_made_again_when_damaged_or_out_of_date() {
    let workspace = Workspace::built(&[papers::code_with(EXAM_DAY, CURRENT_TEXT)]);
    let hits = |query: &str, day: &str| workspace.ok(&["search", query, "--on", day, "--json"]).stdout;
    let index = workspace.path("processed/.cache/search/index");
    let written_at = || std::fs::metadata(&index).unwrap().modified().unwrap();

    let first_hits = hits("zbycie smoka", EXAM_DAY);
    let first_written_at = written_at();
    assert!(first_hits.contains(CURRENT_TEXT));
    assert_eq!(hits("zbycie smoka", EXAM_DAY), first_hits);
    assert!(hits("art. 11 k.c.", EXAM_DAY).contains(r#""unit":"art. 11""#));
    assert_eq!(written_at(), first_written_at);

    let sound = std::fs::read(&index).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() / 2] ^= 1;
    std::fs::write(&index, damaged).unwrap();
    assert_eq!(hits("zbycie smoka", EXAM_DAY), first_hits);
    assert_eq!(std::fs::read(&index).unwrap(), sound);

    assert!(!hits("sołtys", "2090-01-01").contains(EARLIER_TEXT));
    workspace.add("earlier.pdf", &papers::code_with("2090-01-01", EARLIER_TEXT));
    workspace.ok(&["build"]);
    assert!(!index.exists());
    std::fs::create_dir(index.parent().unwrap()).unwrap();
    std::fs::write(&index, sound).unwrap();
    assert!(hits("sołtys", "2090-01-01").contains(EARLIER_TEXT));

    // A folder in its place cannot be written over.
    std::fs::remove_file(&index).unwrap();
    std::fs::create_dir(&index).unwrap();
    assert!(hits("sołtys", "2090-01-01").contains(EARLIER_TEXT));
}

#[test]
fn each_line_is_answered_before_the_next_is_read_and_a_bad_one_keeps_its_place() {
    let workspace = workspace();
    let mut command = workspace.command(&["search", "--jsonl", "--limit", "1", "--on", EXAM_DAY]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: Value| -> Value {
        writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
        serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask(json!({"query": "zbycie", "on": "2090-01-01"}))["hits"][0]["text"], EARLIER_TEXT);
    assert_eq!(ask(json!({"query": "zbycie", "on": null}))["hits"][0]["text"], CURRENT_TEXT);
    assert_eq!(ask(json!({"query": ""})), json!({"hits": []}));
    for (line, cause) in [(json!({"text": "zbycie"}), "`query`"), (json!({"query": "a", "on": "jutro"}), "`jutro`")] {
        let answer = ask(line);
        assert!(answer["hits"].is_null() && answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn the_retrieval_test_set_has_the_law_of_the_exam_day_and_the_articles_of_each_key() {
    let workspace = workspace();
    export(&workspace, "beir", "--format beir");
    let path = |name: &str| workspace.path(&format!("beir/{EXAM_DAY}/{name}"));
    let corpus = jsonl(&path("corpus.jsonl"));
    assert_eq!(column(&corpus, "_id"), json!(["1", "1^1", "2", "11"].map(|number| format!("DU/1964/93/art.{number}"))));
    assert_eq!(corpus[1]["text"], format!("§ 1. {CURRENT_TEXT}\n§ 2. Smok nie jest rzeczą."));

    // The third question rests on a treaty that is not held.
    let [named, unnamed] = ["queries.jsonl", "unnamed-queries.jsonl"].map(|name| jsonl(&path(name)));
    assert_eq!(column(&named, "_id"), json!([FIRST, SECOND]));
    assert_eq!(unnamed[1]["text"], "smoka karmi się: węglem kamiennym, sianem, owsem.");
    assert_eq!(named[1]["text"], format!("Zgodnie z Kodeksem cywilnym, {}", unnamed[1]["text"].as_str().unwrap()));
    let split = named[1]["metadata"]["split"].as_str().unwrap();
    let judgments = std::fs::read_to_string(path(&format!("qrels/{split}.tsv"))).unwrap();
    assert!(judgments.ends_with(&format!("{SECOND}\tDU/1964/93/art.1^1\t1\n{SECOND}\tDU/1964/93/art.2\t1\n")));
    let card = std::fs::read_to_string(workspace.path("beir/README.md")).unwrap();
    assert!(card.contains(&format!("| {EXAM_DAY} | 4 |")) && card.contains("| 1 |\n") && card.contains("CC BY-SA"));
}

#[test]
fn a_test_set_with_no_query_is_refused() {
    let workspace = Workspace::built(&[papers::code(EXAM_DAY)]);
    let folder = workspace.path("beir");
    workspace.run(&["export", "--format", "beir", "--out", folder.to_str().unwrap()]).exits(1).says("no exam question");
}

#[test]
fn a_short_query_finds_the_article_that_it_cites_anywhere() {
    let workspace = workspace();
    let first = |query: &str| {
        let answer = workspace.ok(&["search", query, "--on", EXAM_DAY, "--json"]).json().remove(0);
        answer["hits"][0]["article"].clone()
    };
    for query in ["kodeks cywilny art. 11", "pieczara art. 11 k.c.", "k.c. pieczara, art. 11"] {
        assert_eq!(first(query), "art. 11", "{query}");
    }
    let question = "Czy poza wypadkiem z art. 11 k.c. smoka trzyma się w pieczarze i karmi się go węglem kamiennym?";
    assert_eq!(first(question), "art. 2");
}
