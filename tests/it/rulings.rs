use serde_json::{Value, json};

use crate::support::rulings::{self, HTML, ID, REASONING};
use crate::support::{Workspace, column};

pub fn reasoning(row: &Value) -> String {
    let [start, end] = ["reasoning_start", "reasoning_end"].map(|name| row[name].as_u64().unwrap() as usize);
    row["text"].as_str().unwrap().chars().take(end).skip(start).collect()
}

fn portal_page() -> String {
    format!(
        r#"<html><head><title>Portal</title></head><body><div id="content"><h2>I C 12/98 - wyrok Sąd Okręgowy w Smoczej Jamie z 2099-03-04</h2>
        <ul class="tabs"><li class="active"><a href="/content/$N/{ID}">Treść</a></li></ul><div class="single_result">{HTML}</div>
        <div class="records_number"><time>1 grudnia 2099</time> Opublikował(a): login</div></div></body></html>"#
    )
}

fn formats() -> [(String, String); 5] {
    [
        ("wyrok.txt".into(), rulings::plain_text()),
        (format!("{ID}.xml"), rulings::whole_xml()),
        (format!("{ID}.content.html"), HTML.into()),
        ("saved.html".into(), portal_page()),
        // SAOS has absurd dates.
        ("dump.json".into(), json!({"items": [rulings::saos(ID, HTML, "0209-03-04")]}).to_string()),
    ]
}

#[test]
fn every_format_gives_the_same_row() {
    for (name, content) in formats() {
        let workspace = Workspace::new();
        workspace.add(&name, content.as_bytes());
        workspace.ok(&["check"]).says("0 errors, 1 warning").prints("dated in the future");
        let row = workspace.row("rulings", "signature", "I C 12/98");
        assert_eq!(reasoning(&row), REASONING, "{name}");
        assert_eq!(
            [&row["court"], &row["court_level"], &row["date"]],
            ["Sąd Okręgowy w Smoczej Jamie", "okręgowy", "2099-03-04"],
            "{name}"
        );
        assert_eq!(row["id"] == ID, name != "wyrok.txt");
        assert!(!row.to_string().contains("login"));
    }
}

#[test]
fn one_ruling_in_many_formats_is_one_row() {
    let workspace = Workspace::new();
    formats().iter().for_each(|(name, content)| drop(workspace.add(name, content.as_bytes())));
    workspace.add("details.xml", rulings::details(ID).as_bytes());
    workspace.ok(&["build"]).says("1 ruling");
    let row = workspace.row("rulings", "id", ID);
    assert_eq!((row["documents"].as_array().unwrap().len(), &row["published"]), (6, &json!("2099-12-01")));
}

#[test]
fn two_rulings_with_the_same_bytes_keep_both_rows() {
    let (workspace, twin) = (Workspace::new(), ID.replace("_001", "_002"));
    for id in [ID, &twin] {
        workspace.add(&format!("{id}.xml"), rulings::whole_xml().as_bytes());
    }
    workspace.ok(&["build"]);
    assert_eq!((column(&workspace.table("rulings"), "id"), workspace.table("documents").len()), (json!([ID, twin]), 1));
}

#[test]
fn what_is_wrong_with_a_ruling_is_named() {
    let workspace = Workspace::new();
    let xml = rulings::whole_xml();
    for (name, content) in [
        ("details.xml", rulings::details(ID)),
        ("cut.xml", xml[..xml.rfind("</xBlock>").unwrap()].to_owned()),
        ("deep.xml", format!("<xPart>{}", "<xUnit>".repeat(9000))),
        ("deep.html", "<div>".repeat(9000)),
        ("error.xml", "<error>Judgement not found.</error>".into()),
    ] {
        workspace.add(name, content.as_bytes());
    }
    let mut check = workspace.run(&["check"]).exits(1);
    for complaint in [
        "no document holds its text",
        "cut.xml: the XML is cut short",
        "deep.xml: the XML is nested",
        "deep.html: the markup is nested",
        "Judgement not found",
    ] {
        check = check.prints(complaint);
    }
    assert_eq!(workspace.row("rulings", "id", ID)["text"], json!(null));
}

pub fn files_holding(workspace: &Workspace, words: &str) -> usize {
    let files =
        ["raw", "processed"].into_iter().flat_map(|folder| walkdir::WalkDir::new(workspace.path(folder))).flatten();
    files
        .filter(|file| std::fs::read(file.path()).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(words)))
        .count()
}

#[test]
fn a_withdrawn_ruling_leaves_every_file_and_does_not_come_back() {
    let (workspace, other) = (Workspace::new(), ID.replace("000012", "000013"));
    let dump = |page: u32| json!({"page": page, "items": [rulings::saos(ID, HTML, "2099-03-04"), rulings::saos(&other, "<p>Inna sprawa.</p>", "2099-03-04")]});
    let mut files = formats().to_vec();
    files.push(("both.json".into(), dump(1).to_string()));
    files.iter().for_each(|(name, content)| drop(workspace.add(name, content.as_bytes())));
    assert_eq!(files_holding(&workspace, "trzy głowy"), 6);

    workspace
        .ok(&["withdraw", &format!("https://portal.example/content/$N/{ID}"), "--reason", "taken down"])
        .says("withdrew 6 documents");
    files.extend([("later.json".into(), dump(2).to_string()), (format!("{ID}.new.xml"), rulings::whole_xml() + "\n")]);
    files.iter().for_each(|(name, content)| drop(workspace.add(name, content.as_bytes())));
    workspace.ok(&["check"]);
    assert_eq!((files_holding(&workspace, "trzy głowy"), files_holding(&workspace, "taken down")), (0, 1));
    assert_eq!(column(&workspace.table("rulings"), "id"), json!([other]));

    workspace.add("retyped.txt", (rulings::plain_text() + " ").as_bytes());
    workspace.run(&["check"]).exits(1).prints("signature and date of a withdrawn ruling");
}

#[test]
fn a_withdrawn_document_takes_its_rows_and_cache_with_it_but_no_paid_reply() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["run"]);
    workspace.run(&["withdraw", "nothing.pdf"]).exits(1).says("neither a ruling's id nor");
    workspace.ok(&["withdraw", "document-0"]);
    assert_eq!((workspace.table("questions").len(), files_holding(&workspace, "zgody sąsiada")), (0, 0));
    assert_eq!(workspace.row("documents", "name", "document-0")["status"], "withdrawn");
    workspace.ok(&["add", workspace.path("input/document-0").to_str().unwrap()]).says("it was withdrawn");
    workspace.ok(&["score"]).says("3 replies not scored");
}
