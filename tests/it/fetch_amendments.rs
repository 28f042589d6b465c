//! `fetch acts` and an act's history. The acts are made up, but most of their days have passed, as that decides
//! which records are asked for again.

use serde_json::{Value, json};

use crate::fetch_acts::serve_json;
use crate::fetch_exams::kill_at;
use crate::support::server::{Reply, Server};
use crate::support::{Workspace, papers};

const CODE: &str = "DU/1964/93";
const FETCH: &[&str] = &["fetch", "acts"];

/// An act as ELI has it: its record, its HTML and its PDF.
struct Act {
    id: &'static str,
    record: Value,
}

impl Act {
    /// A statute that took effect on the day of its publication.
    fn new(id: &'static str, published: &str) -> Self {
        let record = json!({
            "ELI": id, "title": "Ustawa o zmianie ustawy o smokach", "promulgation": published, "entryIntoForce": published,
            "textHTML": true, "texts": [{"type": "O", "fileName": "o.pdf"}], "references": {},
        });
        Self { id, record }
    }

    fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.record[field] = value.into();
        self
    }

    fn listing(mut self, heading: &str, ids: &[&str]) -> Self {
        self.record["references"][heading] = ids.iter().map(|id| json!({"id": id})).collect();
        self
    }

    fn amended_by(self, ids: &[&str]) -> Self {
        self.listing("Akty zmieniające", ids)
    }

    fn serve(self, server: &Server) {
        let named = |reply: Reply| reply.with("content-disposition", "inline; filename=\"tekst\"");
        let html = if self.record["textHTML"] == true { html_of(self.id) } else { String::new() };
        serve_json(server, &path_of(self.id, ""), &self.record);
        server.serve(&path_of(self.id, "/text.html"), named(Reply::ok(html)));
        server.serve(&path_of(self.id, "/text/O/o.pdf"), named(Reply::ok(pdf_of(self.id))));
    }
}

fn code() -> Act {
    Act::new(CODE, "1964-05-18").with("title", "Ustawa z dnia 23 kwietnia 1964 r. - Kodeks cywilny.")
}

fn path_of(id: &str, rest: &str) -> String {
    format!("/eli/acts/{id}{rest}")
}

fn html_of(id: &str) -> String {
    format!(r#"<html><body><div class="unit unit_arti" id="arti_1">Art. 1. Smoki z {id} zieją.</div></body></html>"#)
}

fn pdf_of(id: &str) -> Vec<u8> {
    [papers::code("2020-01-01"), format!("\n% {id}\n").into_bytes()].concat()
}

fn site() -> (Server, Workspace) {
    let server = Server::start();
    let workspace = Workspace::fetching_from(&server);
    (server, workspace)
}

/// What was asked of ELI since the last call, without `/eli/acts/`.
fn asked(server: &Server) -> Vec<String> {
    server.requests().iter().map(|request| request.target.replace("/eli/acts/", "")).collect()
}

/// The names of the stored documents that end so, sorted.
pub fn stored(workspace: &Workspace, endings: &[&str]) -> Vec<String> {
    workspace.ok(&["build"]);
    let rows = workspace.table("documents");
    let mut names: Vec<String> = rows.iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect();
    names.retain(|name| endings.iter().any(|ending| name.ends_with(ending)));
    names.sort();
    names
}

fn stored_texts(workspace: &Workspace) -> Vec<String> {
    stored(workspace, &[".html", ".pdf"])
}

#[test]
fn each_listed_act_comes_once_in_a_form_that_can_be_read() {
    let (server, workspace) = site();
    code()
        .amended_by(&["DU/1990/1", "DU/2003/2", "DU/2018/3", "DU/2019/4", "DU/2020/5", "DU/2021/6"])
        .listing("Orzeczenie TK", &["DU/2021/6", "DU/2015/7"])
        .listing("Sprostowanie", &["DU/1965/8"])
        .listing("Przepisy wprowadzające", &["DU/1964/94"])
        .serve(&server);
    Act::new("DU/1964/94", "1964-05-18").serve(&server);
    Act::new("DU/1990/1", "1990-02-01").serve(&server);
    Act::new("DU/2003/2", "2003-02-01").with("textHTML", false).serve(&server);
    Act::new("DU/2018/3", "2018-02-01").serve(&server);
    Act::new("DU/2019/4", "2019-02-01").with("textHTML", false).serve(&server);
    Act::new("DU/2020/5", "2020-02-01").serve(&server);
    server.serve(&path_of("DU/2020/5", "/text.html"), Reply::ok(""));
    Act::new("DU/2021/6", "2021-02-01").with("title", "Wyrok Trybunału Konstytucyjnego").serve(&server);
    Act::new("DU/2015/7", "2015-02-01").with("title", "Wyrok Trybunału Konstytucyjnego").serve(&server);
    Act::new("DU/1965/8", "1965-02-01").with("title", "Obwieszczenie o sprostowaniu błędu").serve(&server);

    let listed = workspace.ok(&["fetch", "acts", "--dry-run"]).prints("DU_2018_3.text.html").prints("DU_2019_4.pdf");
    assert_eq!(listed.stdout.lines().count(), 6);
    assert!(server.downloads("/text").is_empty());

    workspace.ok(FETCH).says("left out 1 text from before 2012");
    // There are ten records and six texts, and one request finds the HTML empty.
    assert_eq!(asked(&server).len(), 17);
    assert_eq!(
        stored_texts(&workspace),
        [
            "DU_1964_93.text.html",
            "DU_1964_94.text.html",
            "DU_1990_1.text.html",
            "DU_2018_3.text.html",
            "DU_2019_4.pdf",
            "DU_2020_5.pdf"
        ]
    );
    assert_eq!(stored(&workspace, &[".json"]).len(), 10);

    workspace.ok(FETCH).says("fetched 0 documents");
    assert_eq!(asked(&server), [CODE]);

    let copy = Workspace::fetching_from(&server);
    copy.ok(&["fetch", "--lock", workspace.path("raw/manifest").to_str().unwrap()]);
    assert_eq!(stored_texts(&copy), stored_texts(&workspace));
}

#[test]
fn an_amending_act_is_followed_only_to_what_came_before_it_wholly_took_effect() {
    let (server, workspace) = site();
    code().amended_by(&["DU/2018/1"]).serve(&server);
    Act::new("DU/2018/1", "2018-02-01")
        .with("comments", "art. 2 wchodzi w życie z dniem 1 lipca 2019 r.")
        .amended_by(&["DU/2018/2", "DU/2019/3", "DU/2019/4", "DU/2020/5"])
        .listing("Sprostowanie", &["DU/2018/6"])
        .serve(&server);
    Act::new("DU/2018/2", "2018-12-01").amended_by(&["DU/2018/7"]).serve(&server);
    Act::new("DU/2019/3", "2019-07-01").amended_by(&["DU/2018/1"]).serve(&server);
    Act::new("DU/2019/4", "2019-07-02").serve(&server);
    Act::new("DU/2018/6", "2018-03-01").with("title", "Obwieszczenie o sprostowaniu błędu").serve(&server);

    workspace.ok(FETCH);
    assert_eq!(
        asked(&server)[2..],
        [
            "DU/2018/1",
            "DU/2018/1/text.html",
            "DU/2018/2",
            "DU/2018/2/text.html",
            "DU/2019/3",
            "DU/2019/3/text.html",
            "DU/2019/4",
            "DU/2018/6"
        ]
    );
    workspace.ok(FETCH);
    assert_eq!(asked(&server), [CODE]);
}

#[test]
fn a_later_run_finds_a_new_amendment_and_a_change_to_one_that_still_waits() {
    let (server, workspace) = site();
    let waiting = || Act::new("DU/2024/1", "2024-02-01").with("entryIntoForce", "2099-01-01");
    code().amended_by(&["DU/2024/1"]).serve(&server);
    waiting().serve(&server);
    workspace.ok(FETCH);
    asked(&server);

    code().amended_by(&["DU/2024/1", "DU/2025/2"]).serve(&server);
    waiting().amended_by(&["DU/2025/3"]).serve(&server);
    Act::new("DU/2025/2", "2025-02-01").serve(&server);
    Act::new("DU/2025/3", "2025-03-01").serve(&server);
    workspace.ok(FETCH);
    assert_eq!(
        asked(&server),
        [CODE, "DU/2024/1", "DU/2025/2", "DU/2025/2/text.html", "DU/2025/3", "DU/2025/3/text.html"]
    );

    // A run that finds nothing leaves `raw/` as it was.
    workspace.ok(&["build"]);
    workspace.ok(FETCH);
    assert_eq!(asked(&server), [CODE, "DU/2024/1"]);
    workspace.ok(&["build"]).says("up to date");
}

#[test]
fn a_record_that_was_read_before_its_act_took_effect_is_read_once_more() {
    let (server, workspace) = site();
    code().amended_by(&["DU/2018/1"]).serve(&server);
    Act::new("DU/2018/1", "2018-02-01").with("entryIntoForce", "2019-01-01").serve(&server);
    workspace.ok(FETCH);
    backdate_manifest(&workspace, "2018-06-01T12:00:00Z");
    asked(&server);

    workspace.ok(FETCH);
    assert_eq!(asked(&server), [CODE, "DU/2018/1"]);
    workspace.ok(FETCH);
    assert_eq!(asked(&server), [CODE]);
}

/// Rewrites the manifest as if every document had arrived at this time.
fn backdate_manifest(workspace: &Workspace, time: &str) {
    for segment in std::fs::read_dir(workspace.path("raw/manifest")).unwrap() {
        let path = segment.unwrap().path();
        let mut lines = String::new();
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let mut arrival: Value = serde_json::from_str(line).unwrap();
            arrival["added_at"] = time.into();
            arrival.as_object_mut().unwrap().remove("crc32");
            lines += &format!("{arrival}\n");
        }
        std::fs::remove_file(&path).unwrap();
        std::fs::write(&path, lines).unwrap();
    }
}

#[test]
fn of_the_consolidated_texts_only_the_latest_is_looked_at_again() {
    let (server, workspace) = site();
    let editions = [("DU/1998/4", "1998-02-01"), ("DU/2021/281", "2021-02-01"), ("DU/2021/2008", "2021-11-01")];
    code().listing("Inf. o tekście jednolitym", &editions.map(|(id, _)| id)).serve(&server);
    for (id, published) in editions {
        Act::new(id, published).with("title", "Obwieszczenie").serve(&server);
    }
    workspace.ok(FETCH);
    assert_eq!(
        server.downloads("/text")[1..],
        [
            path_of("DU/2021/2008", "/text/O/o.pdf"),
            path_of("DU/2021/281", "/text/O/o.pdf"),
            path_of("DU/1998/4", "/text.html")
        ]
    );
    workspace.ok(FETCH);
    assert_eq!(asked(&server), [CODE, "DU/2021/2008"]);
}

#[test]
fn a_unified_print_of_a_consolidated_text_is_taken_only_beside_a_needed_day() {
    let (server, workspace) = site();
    workspace.add("sheet.pdf", &papers::sheet(&papers::QUESTIONS));
    workspace.add("key.pdf", &papers::key(&papers::KEY));
    let editions = [("DU/2097/1", "2097-01-05"), ("DU/2099/1", "2099-01-05"), ("DU/2100/1", "2100-01-05")];
    code().listing("Inf. o tekście jednolitym", &editions.map(|(id, _)| id)).serve(&server);
    for (id, day) in editions {
        let files = json!([{"type": "O", "fileName": "o.pdf"}, {"type": "U", "fileName": "u.pdf"}]);
        Act::new(id, day).with("legalStatusDate", day).with("texts", files).serve(&server);
        server.serve(&path_of(id, "/text/U/u.pdf"), Reply::file(papers::code(day)));
    }
    workspace.ok(FETCH);
    assert_eq!(server.downloads("/U/"), ["DU/2099/1", "DU/2100/1"].map(|id| path_of(id, "/text/U/u.pdf")));
}

#[test]
fn what_eli_lacks_is_a_warning_and_what_may_pass_is_a_failure() {
    let (server, workspace) = site();
    code().amended_by(&["DU/2018/1", "DU/2018/2", "DU/2018/3", "DU/2018/4", "../../admin"]).serve(&server);
    Act::new("DU/2018/2", "2018-02-01").serve(&server);
    server.serve(&path_of("DU/2018/2", "/text.html"), Reply::ok(r#"<html><link href="/act.css"></html>"#));
    server.serve(&path_of("DU/2018/2", "/text/O/o.pdf"), Reply::status(404));
    for (id, reply) in [("DU/2018/3", Reply::firewall()), ("DU/2018/4", Reply::ok(&html_of("DU/2018/4")[..60]))] {
        Act::new(id, "2018-02-01").serve(&server);
        server.serve(&path_of(id, "/text.html"), reply);
    }
    workspace
        .run(FETCH)
        .exits(1)
        .says("DU/2018/3/text.html): the site's firewall rejected the request")
        .says("DU/2018/4/text.html): the page is cut short")
        .says("2 failed");
    assert!(asked(&server).iter().all(|target| target.starts_with("DU/")));
    assert_eq!(stored_texts(&workspace), ["DU_1964_93.text.html"]);

    Act::new("DU/2018/3", "2018-02-01").serve(&server);
    Act::new("DU/2018/4", "2018-02-01").serve(&server);
    workspace
        .ok(FETCH)
        .says("warning: DU/2018/1: ELI lists it, but has no record of it")
        .says("warning: DU/2018/2: ELI has no text of it")
        .says("fetched 2 documents");
}

#[test]
fn a_withdrawn_text_gives_way_to_its_other_form() {
    let (server, workspace) = site();
    code().amended_by(&["DU/2018/1"]).serve(&server);
    Act::new("DU/2018/1", "2018-02-01").serve(&server);
    workspace.ok(FETCH);
    asked(&server);
    workspace.ok(&["withdraw", "DU_2018_1.text.html", "--reason", "garbled"]);
    workspace.ok(FETCH).says("1 withdrawn");
    assert_eq!(asked(&server), [CODE, "DU/2018/1/text/O/o.pdf"]);
}

#[test]
fn a_killed_run_goes_on_where_it_stopped() {
    let (server, workspace) = site();
    let amendments = ["DU/2018/1", "DU/2018/2", "DU/2018/3"];
    code().amended_by(&amendments).serve(&server);
    for id in amendments {
        Act::new(id, "2018-02-01").serve(&server);
    }
    let stalled = path_of("DU/2018/2", "/text.html");
    server.script(&stalled, &[Reply::Stall, Reply::ok(html_of("DU/2018/2"))]);
    kill_at(&workspace, FETCH, &server, &stalled);

    workspace.ok(FETCH);
    assert_eq!(asked(&server), [CODE, "DU/2018/2/text.html", "DU/2018/3", "DU/2018/3/text.html"]);
}
