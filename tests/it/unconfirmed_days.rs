//! What people and assistants are told about a day that no print confirms, and about statutes that are not there.

use serde_json::json;

use crate::amendments::{amendment, between_two_prints};
use crate::law_bundle::{bundle_of, command_on};
use crate::support::mcp::{CURRENT_REVISION, McpClient};
use crate::support::{Workspace, finish, papers};

const EARLY_DAY: &str = "2080-01-01";
const LATE_DAY: &str = "2105-01-01";
const EARLY_WARNING: &str =
    "The earliest text of Kodeks cywilny at hand is of 2090-01-01, so the law of 2080-01-01 is not known.";
const LATE_WARNING: &str = "Amendments after the latest text at hand may be missing: Kodeks cywilny of 2099-01-01.";
const PLEADING: &str = "Zgodnie z art. 2 k.c. „Smoka trzyma się w pieczarze”.\nZob. art. 1^1 § 1 k.c.";

fn workspace() -> Workspace {
    Workspace::built(&[papers::code_with("2090-01-01", "Zbycie smoka jest wolne."), papers::code("2099-01-01")])
}

#[test]
fn before_every_print_an_ok_names_the_text_that_it_rests_on() {
    let workspace = workspace();
    let quoted = "the quotation fits the text of 2090-01-01; no text at hand shows the law before 2090-01-01";
    let listed = workspace.pipe(&["verify", "--on", EARLY_DAY], PLEADING).exits(0);
    let listed = listed.prints(quoted).prints("it exists in the text of 2090-01-01 (only that was checked");
    assert!(!listed.says(EARLY_WARNING).stdout.contains("is true"));

    let page = workspace.pipe(&["verify", "--on", EARLY_DAY, "--html"], PLEADING).prints(quoted).prints(EARLY_WARNING);
    assert!(!page.prints("art. 1¹ § 1 k.c.").stdout.contains("1^1"));
}

#[test]
fn a_day_between_prints_is_noted_on_its_line_and_a_later_one_in_the_summary() {
    let workspace = workspace();
    let between = workspace.pipe(&["verify", "--on", "2095-01-01"], PLEADING);
    let between = between.prints("the quotation is true\n");
    between.prints("the wording between the texts of 2090-01-01 and 2099-01-01 is not confirmed\n");

    let later = workspace.pipe(&["verify", "--on", LATE_DAY], PLEADING).prints("not what is said of it)\n");
    assert_eq!(later.stderr.matches(LATE_WARNING).count(), 1, "{}", later.stderr);
    workspace.pipe(&["verify", "--on", LATE_DAY, "--html"], PLEADING).prints(LATE_WARNING);
    assert!(!workspace.pipe(&["verify", "--on", "2099-01-01"], PLEADING).stderr.contains("at hand"));
}

#[test]
fn what_is_not_in_force_is_called_repealed_or_yet_to_come() {
    workspace().pipe(&["verify", "--on", "2099-01-01"], "Zob. art. 5 k.c.").prints("it is repealed\n");

    let added = amendment(1, "po art. 3 dodaje się art. 4 w brzmieniu: „Art. 4. Gryf pływa.”.", "1 marca");
    let verified = between_two_prints(&[added]).pipe(&["verify", "--on", "2099-01-01"], "Zob. art. 4 k.c.");
    verified.prints("it is not in force until 2099-03-01");

    let later_print = papers::civil_code("2100-01-01").indented("Art. 12. Gryf pływa|w stawie.").bytes();
    let undated = Workspace::built(&[papers::code("2099-01-01"), later_print]);
    undated.pipe(&["verify", "--on", "2099-01-01"], "Zob. art. 12 k.c.").prints("it is not yet in force\n");
    undated.pipe(&["verify", "--on", "2100-01-01"], "Zob. art. 11 k.c.").prints("it is repealed\n");
}

#[test]
fn show_and_search_say_first_that_an_early_day_is_not_known() {
    let workspace = workspace();
    let shown = workspace.ok(&["show", "art. 2 i 5 k.c.", "--on", EARLY_DAY]);
    let shown = shown.prints("(repealed in the text of 2090-01-01; it may have been in force on 2080-01-01)");
    assert!(shown.stdout.starts_with(EARLY_WARNING), "{}", shown.stdout);
    assert_eq!(shown.stdout.matches(EARLY_WARNING).count(), 1);
    assert_eq!(workspace.ok(&["show", "art. 2 k.c.", "--on", EARLY_DAY, "--json"]).says(EARLY_WARNING).json().len(), 1);
    workspace.ok(&["search", "pieczara", "--on", EARLY_DAY]).says(EARLY_WARNING);
}

#[test]
fn no_change_is_claimed_only_of_two_confirmed_wordings() {
    let workspace = workspace();
    let diff = |citation, first_day, second_day| workspace.ok(&["show", citation, "--diff", first_day, second_day]);
    diff("art. 2 k.c.", "2090-01-01", "2095-01-01").prints("(no change)");
    diff("art. 2 k.c.", EARLY_DAY, "2095-01-01").prints(EARLY_WARNING).prints("(not known: ");
    diff("art. 2 k.c.", "2095-01-01", LATE_DAY).prints("(not known: ");
    diff("k.c.", EARLY_DAY, "2085-01-01").prints(EARLY_WARNING).prints("the law of 2085-01-01 is not known");
    diff("k.c.", "2099-01-01", LATE_DAY).prints(LATE_WARNING).says("there may still have been one");
}

#[test]
fn an_assistant_is_told_the_same() {
    let workspace = workspace();
    let mut client = McpClient::start(workspace.command(&["mcp"]), CURRENT_REVISION).0;
    for (tool, argument, words, entries) in [
        ("show", "citation", "art. 5 k.c.", "provisions"),
        ("search", "query", "pieczara", "hits"),
        ("verify", "text", PLEADING, "findings"),
    ] {
        let answer = client.answer(tool, json!({argument: words, "on": EARLY_DAY}));
        let note = answer[entries][0]["note"].as_str().unwrap();
        assert!(note.starts_with(EARLY_WARNING) && !note.contains("not in force"), "{note}");
    }
    let verified = client.answer("verify", json!({"text": "Zob. art. 5 k.c.", "on": LATE_DAY}));
    assert!(verified["summary"].as_str().unwrap().ends_with(LATE_WARNING), "{verified}");
    assert!(verified["findings"][0]["note"].as_str().unwrap().starts_with("it is repealed"), "{verified}");
    client.finish();
}

#[test]
fn a_forgotten_or_mistyped_bundle_is_pointed_out() {
    let empty = Workspace::new();
    for args in [&["show", "art. 1 k.c."][..], &["search", "smok"], &["verify"], &["mcp"]] {
        empty.pipe(args, "").says("or give a bundle with -C FILE");
    }
    let workspace = workspace();
    let bundle = bundle_of(&workspace);
    for command in ["mcp", "verify"] {
        finish(&mut command_on(&bundle.with_extension("aplikan"), &[command])).says("law.aplikan does not exist");
    }
    finish(&mut command_on(&bundle, &["show", "III CZP 12/98"])).exits(1).says("a law bundle holds no rulings");
}
