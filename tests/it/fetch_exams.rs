use std::time::Duration;

use serde_json::json;

use crate::support::papers::{self, KEY, QUESTIONS, SECOND};
use crate::support::server::{Reply, Server};
use crate::support::{Workspace, column, finish};

const HUB: &str = "/web/ms/hub";
const YEAR_PAGE: &str = "/web/ms/rok-bis";
const SHEET: &str = "/attachment/aaaa";
const KEY_FILE: &str = "/attachment/bbbb";

fn page(title: &str, body: &str) -> Reply {
    let aside = r#"<aside><a href="/web/ms/obok">Zestawy pytań obok</a></aside>"#;
    Reply::ok(format!(
        r#"<html><body>{aside}<article class="article-area__article "><h2>{title}</h2>{body}</article></body></html>"#
    ))
}

fn child(href: &str, title: &str) -> String {
    format!(r#"<div class="art-prev"><ul><li><div class="title"><a href="{href}">{title}</a></div></li></ul></div>"#)
}

fn attachment(href: &str, label: &str) -> String {
    let name = label.replace(' ', "&#8203;_");
    format!(
        r#"<a class="file-download" href="{href}">{label}<br/><span class="extension">{name}.pdf</span><span class="details">0.30MB</span></a>"#
    )
}

fn year_page(more: &str) -> Reply {
    let files = [
        (SHEET, "Zestaw pytań na aplikację notarialną 2099"),
        (KEY_FILE, "Wykaz prawidłowych odpowiedzi"),
        ("/attachment/card", "Karta odpowiedzi"),
    ];
    page(
        "Zestawy pytań testowych 2099 r.",
        &format!("{more}{}", files.map(|(href, label)| attachment(href, label)).concat()),
    )
}

/// A hub whose second page leads to one exam and its notice.
pub fn ministry(server: &Server) {
    let next = r#"<nav class="pagination"><a id="js-pagination-page-next" href="?page=2&amp;size=10"></a></nav>"#;
    let elsewhere = child("/web/inne/zestawy", "Zestawy pytań 2098") + &child("/web/ms/stare", "Zestawy pytań 2012");
    server.serve(HUB, page("Zestawy pytań testowych", &(elsewhere + next)));
    let title =
        "Ogłoszenie w sprawie wykazu tytułów aktów prawnych na egzamin wstępny na aplikację notarialną w 2099 r.";
    server.serve(
        &format!("{HUB}?page=2&size=10"),
        page("Zestawy pytań testowych", &(child(YEAR_PAGE, "2099") + &child("wykaz", title))),
    );
    let text = r#"<div class="editor-content">Na podstawie ustawy z dnia 14 lutego 1991 r. podaje się wykaz według stanu prawnego na dzień 17 marca 2099 r.</div>"#;
    server.serve("/web/ms/wykaz", page(title, text));
    server.serve(YEAR_PAGE, year_page(""));
    let named = "attachment; filename*=UTF-8''Zestaw_pyta%C5%84.pdf";
    server.serve(SHEET, Reply::file(papers::sheet(&QUESTIONS)).with("content-disposition", named));
    server.serve(KEY_FILE, Reply::file(papers::key(&KEY)).with("last-modified", "Mon, 28 Sep 2099 10:00:00 GMT"));
}

fn site() -> (Server, Workspace) {
    let server = Server::start();
    ministry(&server);
    let workspace = Workspace::fetching_from(&server);
    (server, workspace)
}

#[test]
fn links_and_pagination_lead_to_the_papers_and_a_second_run_downloads_none() {
    let (server, workspace) = site();
    let listed = workspace.ok(&["fetch", "exams", "--dry-run"]).says("would fetch 3 documents").stdout;
    assert!(listed.contains(SHEET) && !workspace.path("raw").exists() && server.downloads("attachment").is_empty());

    workspace.ok(&["fetch", "exams"]).says("fetched 3 documents").says("no papers of 2016, 2017");
    let requests = server.requests();
    let targets: Vec<&str> = requests.iter().map(|request| request.target.as_str()).collect();
    assert_eq!(targets, [HUB, "/web/ms/hub?page=2&size=10", YEAR_PAGE, "/web/ms/wykaz", SHEET, KEY_FILE]);
    assert!(requests[0].headers["user-agent"].starts_with("Mozilla/5.0 (compatible; aplikant/"));
    workspace.ok(&["build"]).says("3 questions");
    assert_eq!(workspace.row("documents", "name", "Zestaw_pytań.pdf")["url"], format!("{}{SHEET}", server.url));
    assert_eq!(workspace.table("exams")[0]["list_date"], "2099-03-17");

    workspace.ok(&["fetch", "exams"]).says("fetched 0 documents; 3 unchanged");
    assert!(server.downloads("attachment").is_empty());
    workspace.ok(&["build"]).says("up to date");
    assert_eq!(workspace.ok(&["fetch", "exams", "--dry-run"]).stdout, "");
}

#[test]
fn a_republished_key_is_kept_beside_the_old_and_wins_wherever_it_stands() {
    let (server, workspace) = site();
    server.serve(YEAR_PAGE, year_page(&attachment("/attachment/cccc", "Wykaz prawidłowych odpowiedzi po korekcie")));
    let corrected = papers::key(&[KEY[0], ["2.", "C", KEY[1][2]], KEY[2]]);
    server.serve("/attachment/cccc", Reply::file(corrected).with("last-modified", "Thu, 01 Oct 2099 10:00:00 GMT"));
    workspace.ok(&["fetch", "exams"]);
    workspace.ok(&["build"]).says("they differ at 2");
    assert_eq!(workspace.row("questions", "id", SECOND)["answer"], "C");
}

#[test]
fn failures_sent_as_200_and_passing_faults_are_retried_and_never_stored() {
    let (server, workspace) = site();
    workspace.configure_sources("timeout_seconds = 2");
    let (sheet, key) = (papers::sheet(&QUESTIONS), papers::key(&KEY));
    server.script(SHEET, &[Reply::firewall(), Reply::ok(""), Reply::ok(&sheet[..900]), Reply::file(sheet)]);
    server
        .script(KEY_FILE, &[Reply::Drop, Reply::Stall, Reply::status(429).with("retry-after", "1"), Reply::file(key)]);
    workspace.ok(&["fetch", "exams"]);
    let tries: Vec<_> = server.requests().into_iter().filter(|request| request.target == KEY_FILE).collect();
    assert!(tries[3].at - tries[2].at >= Duration::from_secs(1));
    workspace.ok(&["build"]);
    assert_eq!(column(&workspace.table("documents"), "status"), json!(["used", "used", "used"]));
}

#[test]
fn a_file_that_keeps_failing_is_named_and_the_rest_are_fetched() {
    for (reply, complaint, tries) in [
        (Reply::firewall(), "firewall rejected", 4),
        (Reply::status(503), "HTTP 503", 4),
        (Reply::status(403), "HTTP 403", 1),
        (Reply::ok(vec![b'x'; 2 << 20]), "limit of 1 MiB", 1),
    ] {
        let (server, workspace) = site();
        workspace.configure_sources("max_mib = 1");
        server.serve(SHEET, reply);
        workspace.run(&["fetch", "exams"]).exits(1).says(SHEET).says(complaint).says("fetched 2 documents; 1 failed");
        assert_eq!(server.requests().iter().filter(|request| request.target == SHEET).count(), tries);
        workspace
            .ok(&["status"])
            .prints("| 2099 | notarialna          | -         | -         | -         | no sheet  ");
    }
}

#[test]
fn a_captcha_or_a_long_wait_stops_the_site_at_once() {
    let captcha = Reply::ok("<html>What code is in the image? <img src=captcha.png></html>");
    for (reply, complaint) in
        [(captcha, "does not work around"), (Reply::status(429).with("retry-after", "86400"), "wait 86400 s")]
    {
        let (server, workspace) = site();
        server.serve(SHEET, reply);
        workspace.run(&["fetch", "exams"]).exits(1).says(complaint);
        assert_eq!(server.requests().iter().filter(|request| request.target.contains("attachment")).count(), 1);
    }
}

#[test]
fn changed_markup_and_finding_nothing_fail_with_the_address() {
    let (server, workspace) = site();
    for (reply, complaint) in [
        (Reply::ok("<html><main>Nowy portal</main></html>"), "no `article"),
        (page("Zestawy pytań 2099", "<p>Pliki</p>"), "no attachment"),
    ] {
        server.serve(YEAR_PAGE, reply);
        workspace
            .run(&["fetch", "exams"])
            .exits(1)
            .says(&format!("{YEAR_PAGE}: "))
            .says(complaint)
            .says("no question sheet or key was found");
    }
}

#[test]
fn pipelines_can_name_more_and_an_old_doc_is_stored_but_unread() {
    let (server, workspace) = site();
    workspace.configure_sources(
        "[ministry]\npages = 'archiwum'\nfiles = ['/pliki/klucz-2016.pdf']\nnotice_pages = 'nie-ma'",
    );
    server.serve(
        "/web/ms/archiwum",
        page("Egzamin konkursowy 2016", &attachment("/attachment/old", "Test na aplikację komorniczą 2016")),
    );
    server.serve("/attachment/old", Reply::ok(*b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"));
    server.serve("/pliki/klucz-2016.pdf", Reply::file(papers::dated_key("24 WRZEŚNIA 2016", &KEY)));
    workspace.ok(&["fetch", "exams"]).says("fetched 5 documents").says("warning: ");
    workspace.ok(&["status"]).prints("no sheet or key; see the unread files").says("soffice --convert-to docx");
}

/// Runs a command until it asks for `target`, kills it, and forgets its requests.
pub fn kill_at(workspace: &Workspace, args: &[&str], server: &Server, target: &str) {
    let mut run = workspace.command(args).stderr(std::process::Stdio::null()).spawn().unwrap();
    server.wait_for(target);
    run.kill().unwrap();
    run.wait().unwrap();
    server.requests();
}

#[test]
fn a_killed_run_resumes() {
    let (server, workspace) = site();
    server.script(KEY_FILE, &[Reply::Stall, Reply::file(papers::key(&KEY))]);
    kill_at(&workspace, &["fetch", "exams"], &server, KEY_FILE);
    workspace.ok(&["fetch", "exams"]);
    assert_eq!(server.downloads("attachment"), [KEY_FILE]);
}

#[test]
fn a_hosts_rate_limit_can_be_set_and_a_proxy_is_taken_from_the_environment() {
    let (server, workspace) = site();
    workspace.configure_sources("hosts = { '127.0.0.1' = 10 }");
    workspace.ok(&["fetch", "exams"]);
    let requests = server.requests();
    assert!(requests[5].at - requests[1].at >= Duration::from_millis(300));

    let proxy = Server::start();
    finish(
        workspace
            .command(&["fetch", "exams"])
            .env("NO_PROXY", "")
            .env("no_proxy", "")
            .env("http_proxy", &proxy.url)
            .env("HTTP_PROXY", &proxy.url),
    )
    .exits(1);
    assert_eq!((proxy.requests()[0].target.clone(), server.requests().len()), (format!("{}{HUB}", server.url), 0));
}

#[test]
fn a_withdrawn_paper_is_not_fetched_again() {
    let (server, workspace) = site();
    workspace.ok(&["fetch", "exams"]);
    workspace.ok(&["withdraw", "Zestaw_pytań.pdf"]);
    server.requests();
    workspace.ok(&["fetch", "exams"]).says("1 withdrawn");
    assert!(server.downloads("attachment").is_empty());
}
