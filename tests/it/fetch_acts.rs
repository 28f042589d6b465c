use serde_json::{Value, json};

use crate::fetch_exams::ministry;
use crate::fetch_rulings::{Listed, courts};
use crate::support::papers::{self, FIRST, KEY, QUESTIONS, THIRD};
use crate::support::pdf::Pdf;
use crate::support::server::{Reply, Server};
use crate::support::{Workspace, column, rulings};

const BASE: &str = "/eli/acts/DU/1964/93";
const UNIFIED: &str = "/eli/acts/DU/1964/93/text/U/kc.pdf";

fn base_record(amendments: Value) -> Value {
    json!({
        "ELI": "DU/1964/93", "title": "Ustawa z dnia 23 kwietnia 1964 r. - Kodeks cywilny.", "changeDate": "2101-06-01T09:52:09",
        "texts": [{"type": "O", "fileName": "1964.pdf"}, {"type": "U", "fileName": "kc.pdf"}],
        "references": {"Akty zmieniające": amendments},
    })
}

pub fn serve_json(server: &Server, path: &str, record: &Value) {
    server.serve(path, Reply::ok(record.to_string()));
}

/// The Civil Code with a unified print of 2101 and four consolidated texts.
fn isap(server: &Server) {
    let mut base = base_record(json!([]));
    let editions = [("DU/2100/9", 2100), ("DU/2101/1", 2101), ("DU/2097/5", 2097), ("DU/2099/77", 2099)];
    base["references"]["Inf. o tekście jednolitym"] =
        editions.iter().map(|(id, _)| json!({"id": id})).chain([json!({"id": "DU/1998/94"})]).collect();
    serve_json(server, BASE, &base);
    server.script(UNIFIED, &[Reply::firewall(), Reply::file(papers::code("2101-03-01"))]);
    for (id, year) in editions {
        let record = json!({"ELI": id, "title": "Obwieszczenie", "legalStatusDate": format!("{year}-01-05"), "texts": [{"type": "O", "fileName": "tj.pdf"}]});
        serve_json(server, &format!("/eli/acts/{id}"), &record);
        let print = Pdf::consolidated(&format!("5 stycznia {year}"), "23 kwietnia 1964", "Kodeks cywilny")
            .indented("Art. 1. Kodeks|obowiązuje.")
            .indented(&format!("Art. 1{{1}}. § 1. {}", papers::INDEXED_TEXT));
        server.serve(&format!("/eli/acts/{id}/text/O/tj.pdf"), Reply::ok(print.bytes()));
    }
}

fn with_exam(server: &Server, key: &[[&str; 3]]) -> Workspace {
    let workspace = Workspace::fetching_from(server);
    workspace.add("sheet.pdf", &papers::sheet(&QUESTIONS));
    workspace.add("key.pdf", &papers::key(key));
    workspace
}

#[test]
fn the_unified_print_and_every_consolidated_text_are_fetched_once() {
    let server = Server::start();
    isap(&server);
    let workspace = with_exam(&server, &KEY);
    assert_eq!(workspace.ok(&["fetch", "acts", "--dry-run"]).stdout.lines().count(), 5);
    assert!(server.downloads("/text").is_empty());
    workspace.ok(&["fetch", "acts"]);
    let downloads = server.downloads("/text");
    assert_eq!(downloads[..2], [UNIFIED, UNIFIED]);
    assert_eq!(
        downloads[2..],
        ["2101/1", "2100/9", "2099/77", "2097/5"].map(|id| format!("/eli/acts/DU/{id}/text/O/tj.pdf"))
    );
    workspace.ok(&["build"]).says("5 statute prints");
    assert_eq!(workspace.row("questions", "id", FIRST)["wording"], "confirmed");

    workspace.ok(&["fetch", "acts"]).says("fetched 0 documents");
    assert!(server.downloads("/text").is_empty());
    // A print that is replaced in place is kept beside the old one.
    server.serve(UNIFIED, Reply::file(papers::code("2101-04-01")));
    workspace.ok(&["fetch", "acts"]).says("fetched 1 document;");
    workspace.ok(&["build"]).says("6 statute prints");
}

#[test]
fn a_lone_print_is_confirmed_only_as_far_as_no_amendment_may_lie_between() {
    let staged = json!({"ELI": "DU/2098/3", "title": "Ustawa o zmianie", "promulgation": "2098-02-01", "comments": "art. 2 wchodzi w życie z dniem 1 stycznia 2100 r."});
    for (amendments, wording) in [
        (json!([{"id": "DU/2099/1", "date": "2099-09-26"}, {"id": "DU/2101/2", "date": "2101-03-02"}]), "confirmed"),
        (json!([{"id": "DU/2099/1", "date": "2099-09-27"}]), "nearest"),
        // The amending act's own record has a later stage.
        (json!([{"id": "DU/2098/3", "date": "2098-03-01"}]), "nearest"),
        // A date before its own act is wrong, and so is none.
        (json!([{"id": "DU/2100/1", "date": "2090-01-01"}]), "nearest"),
        (json!([{"id": "DU/2100/1"}]), "nearest"),
    ] {
        let server = Server::start();
        serve_json(&server, BASE, &base_record(amendments.clone()));
        serve_json(&server, "/eli/acts/DU/2098/3", &staged);
        server.serve(UNIFIED, Reply::file(papers::code("2101-03-01")));
        let workspace = with_exam(&server, &KEY);
        workspace.ok(&["fetch", "acts"]);
        assert_eq!(workspace.show("art. 1^1 § 1 k.c.", "2099-09-26")["wording"], wording, "{amendments}");
        // The record cannot know of amendments after it was read.
        assert_eq!(workspace.show("art. 1^1 § 1 k.c.", "2101-06-02")["wording"], "nearest");
    }
}

#[test]
fn an_unlisted_act_is_looked_up_and_one_that_fails_stops_no_other() {
    let server = Server::start();
    let title = "Ustawa z dnia 2 maja 2090 r. o gryfach";
    let record = json!({"ELI": "DU/2090/12", "title": title, "texts": [{"type": "U", "fileName": "g.pdf"}]});
    let amending = json!({"ELI": "DU/2090/13", "title": "Ustawa z dnia 2 maja 2090 r. o zmianie ustawy o gryfach"});
    serve_json(
        &server,
        "/eli/acts/search?publisher=DU&dateFrom=2090-05-02&dateTo=2090-05-02",
        &json!({"items": [amending, record]}),
    );
    serve_json(&server, "/eli/acts/DU/2090/12", &record);
    let print = Pdf::unified("2099-01-01", "2 maja 2090", "o gryfach").indented("Art. 1. Gryfy latają|swobodnie.");
    server.serve("/eli/acts/DU/2090/12/text/U/g.pdf", Reply::file(print.bytes()));
    let workspace = with_exam(&server, &[KEY[0], KEY[1], ["3.", "C", "art. 1 ustawy z dnia 2 maja 2090 r. o gryfach"]]);
    workspace.run(&["fetch", "acts"]).exits(1).says("error: DU/1964/93 (").says("fetched 2 documents; 1 failed");
    workspace.ok(&["build"]);
    let third = workspace.row("questions", "id", THIRD);
    assert_eq!([&third["citations"][0]["act"], &third["provision_text"]], ["DU/2090/12", "Gryfy latają swobodnie."]);
}

#[test]
fn a_site_that_never_answers_is_given_up() {
    let server = Server::start();
    let workspace = Workspace::fetching_from(&server);
    workspace.write(
        "pipelines/acts.toml",
        (1..=9)
            .map(|number| format!("[[act]]\nid = 'DU/2090/{number}'\ntitle = 'o sprawie {number}'\n"))
            .collect::<String>(),
    );
    (1..=9).for_each(|number| server.serve(&format!("/eli/acts/DU/2090/{number}"), Reply::Drop));
    workspace.run(&["fetch", "acts"]).exits(1).says("asked no more in this run");
    assert_eq!(server.requests().len(), 3 * 4);
}

#[test]
fn run_dataset_goes_from_nothing_to_tables_that_a_lock_rebuilds() {
    let server = Server::start();
    ministry(&server);
    isap(&server);
    let old_ruling = rulings::ID.replace("2099-03-05", "2098-03-05");
    courts(&server, vec![Listed::new(&old_ruling)]);
    let workspace = Workspace::fetching_from(&server);
    workspace.configure_sources("[rulings]\nfrom = '1.03.2098'\nto = 2098-03-31");
    workspace
        .ok(&["run", "dataset"])
        .prints("| 2099 | notarialna          | 3         | 33%       | 33%       |")
        .prints("Rulings: 1, 1 okręgowy.");
    assert_eq!(
        column(&workspace.table("act_versions"), "as_of"),
        json!(["2097-01-05", "2099-01-05", "2100-01-05", "2101-01-05", "2101-03-01"])
    );

    let (copy, manifest) = (Workspace::fetching_from(&server), workspace.path("raw/manifest"));
    copy.ok(&["fetch", "--lock", manifest.to_str().unwrap()]);
    copy.ok(&["build"]);
    let hashes = |workspace: &Workspace| {
        serde_json::from_slice::<Value>(&std::fs::read(workspace.path("processed/dataset.json")).unwrap()).unwrap()["tables"].clone()
    };
    assert_eq!(hashes(&copy), hashes(&workspace));

    server.serve(UNIFIED, Reply::file(papers::code("2102-01-01")));
    workspace.add("by-hand.pdf", &papers::code("2000-01-01"));
    let late = Workspace::fetching_from(&server);
    late.run(&["fetch", "--lock", manifest.to_str().unwrap()])
        .exits(1)
        .says("kc.pdf): its hash differs")
        .says("added by hand")
        .says("2 failed");
    late.ok(&["build"]).says("4 statute prints");
    late.run(&["fetch", "--lock", "absent.jsonl"]).exits(1).says("no manifest lines");
}
