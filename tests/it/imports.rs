//! Replies as scripts and spreadsheets save them, and from another workspace.

use serde_json::json;

use crate::support::chat::{COMPLETIONS, Chat, completion, says};
use crate::support::papers::{FIRST, SECOND, THIRD};
use crate::support::{Workspace, column};

#[test]
fn every_usual_form_of_a_file_gives_the_same_replies() {
    let (first, second) = ("{\"answer\": \"B\"}", "Odpowiedź: A;\nto „pewne”, tak");
    let rows =
        json!([{"item_id": FIRST, "model": "m", "reply": first}, {"item_id": SECOND, "model": "m", "reply": second}]);
    let table = |separator: &str| {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        [
            ["Item ID", "Model", "REPLY"].join(separator),
            [FIRST, "m", &quoted(first)].join(separator),
            [SECOND, "m", &quoted(second)].join(separator),
        ]
        .join("\n")
    };
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let files = [
        format!("{}\n{}\n", rows[0], rows[1]).into_bytes(),
        rows.to_string().into(),
        format!("{rows:#}").into(),
        format!("{:#}\n{:#}", rows[0], rows[1]).into(),
        json!({"model": "m", "replies": [{"id": FIRST, "response": first}, {"id": SECOND, "response": second}]}).to_string().into(),
        json!({"item_id": {"0": FIRST, "1": SECOND}, "model": {"0": "m", "1": "m"}, "reply": {"0": first, "1": second}}).to_string().into(),
        format!(r#"{{"id": "run-7", "replies": [{}, {}], "cost": NaN}}"#, rows[0], rows[1]).into(),
        json!([rows[0], {"id": SECOND, "model": "m", "response": completion(second)}]).to_string().into(),
        table(",").into(),
        format!("\u{feff}Wyniki;;\n\n{}\n;;\n", table(";")).replace('\n', "\r\n").into(),
        utf16(table("\t")),
    ];
    let workspace = Workspace::with_exam();
    for (index, bytes) in files.iter().enumerate() {
        let file = workspace.write("replies", bytes);
        workspace.ok(&["import", "--run", &index.to_string(), &file]).says("imported 2 replies\n");
        workspace.ok(&["import", "--run", "0", &file]).says("imported 0 replies; 2 already stored\n");
    }
    workspace.ok(&["score"]).prints("* Imported replies");
    assert_eq!(column(&workspace.table("responses"), "reply"), json!([first, second].repeat(files.len())));
}

#[test]
fn a_broken_record_costs_only_itself() {
    let object = |id: &str| format!("  {{\n    \"item_id\": \"{id}\",\n    \"reply\": \"B\"\n  }}");
    let files = [
        (format!("item_id,reply\n{FIRST},B\n{SECOND},\"A\n{THIRD},\"C, tak\"\n"), "line 3: it has a quoted cell"),
        (format!("item_id,reply\n{FIRST},\"B\nB\"\n\n{SECOND},\"A\n{THIRD},C\n"), "line 5: it has a quoted cell"),
        (format!("item_id,reply\r\n{FIRST},B\r\n{SECOND},A, tak\r\n{THIRD},C"), "line 3: it has more cells"),
        (
            format!("[\n{},\n{},\n{}\n]", object(FIRST), object(SECOND).replace(',', ""), object(THIRD)),
            "line 6: not a JSON object",
        ),
    ];
    let workspace = Workspace::with_exam();
    for (index, (text, complaint)) in files.iter().enumerate() {
        let file = workspace.write("replies", text);
        workspace
            .ok(&["import", "--model", &index.to_string(), &file])
            .says(complaint)
            .says("imported 2 replies; 1 refused");
    }
    let file = workspace.write("empty.csv", format!("item_id,reply\n{FIRST},\n"));
    workspace.run(&["import", &file]).exits(1).says("give --model NAME");
    workspace.ok(&["import", "--model", "m", &file]).says("1 of them without text");
}

#[test]
fn another_workspaces_replies_are_merged_whole_and_once() {
    let (there, here) = (Chat::new(), Chat::new());
    for (chat, shard) in [(&there, "--shard 0/2"), (&here, "--shard 1/2")] {
        chat.server.serve(COMPLETIONS, says("B"));
        chat.eval("openai/m", shard).exits(0);
        chat.workspace.score(&[("typed", FIRST, "B")]);
    }
    let other = there.workspace.path("").display().to_string();
    here.workspace.ok(&["import", &other]).says("imported 2 replies; 1 already stored");
    here.workspace.ok(&["import", &format!("{other}/raw")]).says("imported 0 replies; 3 already stored");
    here.eval("openai/m", "").exits(0).says("3 already stored");
    assert_eq!(here.responses()[0], there.responses()[0]);
    assert_eq!(here.stored_text().matches("finish_reason").count(), 3);
}
