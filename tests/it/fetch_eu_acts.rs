//! `fetch acts` and Cellar.

use serde_json::{Value, json};

use crate::fetch_amendments::stored;
use crate::support::server::{Reply, Request, Server};
use crate::support::{Run, Workspace, finish};

const SPARQL: &str = "/webapi/rdf/sparql";
const REGULATION: &str = "32090R0012";
const FIRST_VERSION: &str = "02090R0012-20900504";
const SECOND_VERSION: &str = "02090R0012-20930101";

fn xhtml(words: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><p class="oj-ti-art">{words}</p></html>"#
    )
}

/// Cellar, with these texts and this list of consolidated versions.
fn cellar(texts: &'static [&str], versions: &'static [&str]) -> Server {
    let server = Server::start();
    list_versions(&server, versions);
    let origin = server.url.clone();
    server.answer("/resource/", move |request| negotiate(request, texts, &origin));
    server
}

/// Sends a request for XHTML by number on to the file, which is in Polish only if that is asked for.
fn negotiate(request: &Request, texts: &[&str], origin: &str) -> Reply {
    let header = |name: &str| request.headers.get(name).map(String::as_str);
    if let Some(number) = request.target.strip_prefix("/resource/cellar/") {
        let label = if header("accept-language") == Some("pol") { "Artykuł" } else { "Article" };
        return Reply::ok(xhtml(&format!("{label} 1 {number}")))
            .with("content-disposition", "inline;filename=L_1.html");
    }
    match request.target.strip_prefix("/resource/celex/") {
        Some(number) if texts.contains(&number) && header("accept") == Some("application/xhtml+xml") => {
            Reply::status(303).with("location", &format!("{origin}/resource/cellar/{number}"))
        }
        _ => Reply::status(404),
    }
}

/// Answers a query with the versions that start with the text that it quotes.
fn list_versions(server: &Server, versions: &'static [&str]) {
    server.handle(SPARQL, move |parameters| {
        let prefix = parameters["query"].split('"').nth(1).unwrap();
        let found = versions.iter().filter(|version| version.starts_with(prefix));
        let rows: Vec<Value> = found.map(|version| json!({"celex": {"type": "literal", "value": version}})).collect();
        Reply::json(200, &json!({"head": {"vars": ["celex"]}, "results": {"bindings": rows}}))
    });
}

fn workspace_with(server: &Server, acts: &[&str]) -> Workspace {
    let workspace = Workspace::fetching_from(server);
    let entries =
        acts.iter().enumerate().map(|(index, id)| format!("[[act]]\nid = '{id}'\ntitle = 'o sprawie {index}'\n"));
    workspace.write("pipelines/acts.toml", entries.collect::<String>());
    workspace
}

fn fetch_acts(workspace: &Workspace, cellar: &Server) -> Run {
    finish(workspace.command(&["fetch", "acts"]).env("APLIKANT_CELLAR_URL", &cellar.url))
}

/// The numbers of the texts that were asked for since the last call.
fn asked(server: &Server) -> Vec<String> {
    let requests = server.requests();
    requests.iter().filter_map(|request| request.target.strip_prefix("/resource/celex/")).map(String::from).collect()
}

#[test]
fn the_journals_text_and_each_version_come_once_in_polish() {
    let server = cellar(
        &[REGULATION, FIRST_VERSION, SECOND_VERSION, "12016E%2FTXT", "02016E%2FTXT-20900301"],
        &[FIRST_VERSION, "02016E/TXT-20900301", "02090R0012-20900504/../../admin"],
    );
    let workspace = workspace_with(&server, &["EU/2090/12", "EU/TFUE"]);
    fetch_acts(&workspace, &server).exits(0).says("EU acts: fetched 4 documents");
    assert_eq!(asked(&server), [REGULATION, FIRST_VERSION, "12016E%2FTXT", "02016E%2FTXT-20900301"]);
    let names = [
        "EU_2090_12.02090R0012-20900504.xhtml",
        "EU_2090_12.32090R0012.xhtml",
        "EU_TFUE.02016E_TXT-20900301.xhtml",
        "EU_TFUE.12016E_TXT.xhtml",
    ];
    assert_eq!(stored(&workspace, &[".xhtml"]), names);

    // The manifest has the language, so a lock gets the same bytes.
    let copy = workspace_with(&server, &[]);
    copy.ok(&["fetch", "--lock", workspace.path("raw/manifest").to_str().unwrap()]);
    assert_eq!(stored(&copy, &[".xhtml"]), names);
    server.requests();

    fetch_acts(&workspace, &server).exits(0).says("EU acts: fetched 0 documents; 4 unchanged");
    assert_eq!(server.requests().len(), 2);
    list_versions(&server, &[SECOND_VERSION, FIRST_VERSION]);
    fetch_acts(&workspace, &server).exits(0);
    assert_eq!(asked(&server), [SECOND_VERSION]);
}

#[test]
fn a_version_that_cellar_lacks_in_polish_is_a_warning() {
    let server = cellar(&[REGULATION], &[FIRST_VERSION, SECOND_VERSION, "02090R0012-20940101"]);
    server.serve(&format!("/resource/celex/{SECOND_VERSION}"), Reply::ok(xhtml("Article 1")));
    server.serve("/resource/celex/02090R0012-20940101", Reply::status(300));
    let workspace = workspace_with(&server, &["EU/2090/12", "EU/SMOK"]);
    fetch_acts(&workspace, &server)
        .exits(0)
        .says("warning: EU/2090/12: Cellar does not have 02090R0012-20900504")
        .says("warning: EU/2090/12: Cellar does not have 02090R0012-20930101")
        .says("warning: EU/2090/12: Cellar does not have 02090R0012-20940101")
        .says("warning: EU/SMOK: its CELEX number is not known")
        .says("EU acts: fetched 1 document");
    assert_eq!(asked(&server).len(), 4);
}

#[test]
fn neither_eli_nor_the_list_of_versions_keeps_the_journals_text_away() {
    let server = cellar(&[REGULATION], &[]);
    server.handle(SPARQL, |_| Reply::status(503));
    server.serve("/eli/acts/DU/2090/1", Reply::status(429).with("retry-after", "3600"));
    let workspace = workspace_with(&server, &["DU/2090/1", "EU/2090/12"]);
    fetch_acts(&workspace, &server)
        .exits(1)
        .says("error: EU/2090/12: Cellar's list of its consolidated versions: HTTP 503")
        .says("EU acts: fetched 1 document; 1 failed");
}

#[test]
fn a_directive_is_fetched_by_the_number_that_the_settings_give() {
    let server = cellar(&["32090L0012"], &[]);
    let workspace = workspace_with(&server, &["EU/2090/12"]);
    workspace.configure_sources("[cellar]\ncelex = { 'EU/2090/12' = '32090L0012' }");
    fetch_acts(&workspace, &server).exits(0).says("EU acts: fetched 1 document");
    assert_eq!(asked(&server), ["32090L0012"]);

    workspace.configure_sources("[cellar]\ncelex = { 'EU/2090/12' = '3\")) }' }");
    fetch_acts(&workspace, &server).exits(1).says("sources.toml").says("a CELEX number such as");
}

#[test]
fn a_set_up_that_does_not_name_cellar_never_contacts_it() {
    let server = Server::start();
    let workspace = workspace_with(&server, &["EU/TUE"]);
    // The server is the proxy too, so a request for any other host would end there.
    let fetch = || finish(workspace.command(&["fetch", "acts"]).env("HTTPS_PROXY", &server.url)).exits(0);
    fetch().says("Cellar is not asked, as sources.toml does not have `enabled = true`");
    std::fs::remove_file(workspace.path("pipelines/sources.toml")).unwrap();
    fetch().says("Cellar is not asked, as APLIKANT_ELI_URL is set and APLIKANT_CELLAR_URL is not");
    assert!(server.requests().is_empty());
}
