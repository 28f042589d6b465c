//! A made-up workspace that has items of every kind of task.

use serde_json::json;

use super::{Workspace, papers, rulings};

/// How art. 1^1 § 1 reads in the print of 2090.
pub const EARLIER_TEXT: &str = "Zbycie smoka wymaga zgody sołtysa i dwóch świadków.";
/// How art. 1^1 § 1 reads in the print of the exam's day.
pub const CURRENT_TEXT: &str = "Zbycie smoka wymaga formy pisemnej oraz zgody wszystkich sąsiadów zbywcy.";
pub const EXAM_DAY: &str = "2099-09-26";
pub const RUBRIC_ITEM: &str = "rubric/smok";

/// The exam, two prints of the code, a ruling that hides art. 2, a rubric task and an item of each other benchmark.
pub fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("input/sheet.pdf", papers::sheet(&papers::QUESTIONS));
    workspace.write("input/key.pdf", papers::key(&papers::KEY));
    workspace.write("input/code-2090.pdf", papers::code_with("2090-01-01", EARLIER_TEXT));
    workspace.write("input/code-2099.pdf", papers::code_with(EXAM_DAY, CURRENT_TEXT));
    let reasoning = "<xText>Pozwany trzymał smoka w stodole i dawał mu owies.</xText>\
        <xText>Zgodnie z art. 2 k.c. smoka trzyma się w pieczarze. Karmi się go węglem kamiennym.</xText>";
    workspace.write(&format!("input/{}.xml", rulings::ID), rulings::xml("I C 12/98", reasoning));
    workspace.ok(&["add", workspace.path("input").to_str().unwrap()]);
    add_other_benchmarks(&workspace);

    let pin = format!("[[pin]]\nruling = '{}'\narticle = 'art. 2 k.c.'\nreason = 'It is short.'\n", rulings::ID);
    workspace.write("pipelines/masks.toml", pin);
    workspace.write("pipelines/generated.toml", "adversarial_pairs = 1\nverifier_cases = 1\n");
    // `status` lists the years from this one to today's, so a year to come keeps the clock out of it.
    workspace.write("pipelines/sources.toml", "[ministry]\nfirst_year = 2099\n");
    workspace.write(
        "pipelines/rubric/smok.toml",
        "title = 'Smok'\nkind = 'research'\nlaw_date = 2099-09-26\ninstruction = 'Jak zbyć smoka?'\n\
         checks = ['Forma pisemna.', 'Zgoda sąsiadów.']\n",
    );
    workspace.write("pipelines/rubrics.toml", include_str!("../../../pipelines/rubrics.toml"));
    skip_built_in_rubric_tasks(&workspace);
    workspace.ok(&["build"]);
    workspace
}

/// Lists every built-in rubric task under `skip` in the workspace's `rubrics.toml`.
pub fn skip_built_in_rubric_tasks(workspace: &Workspace) {
    let built_in = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/rubric")).unwrap();
    let names: Vec<String> = built_in.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let rubrics = std::fs::read_to_string(workspace.path("pipelines/rubrics.toml")).unwrap();
    workspace.write("pipelines/rubrics.toml", rubrics.replace("skip = []", &format!("skip = {names:?}")));
}

fn add_other_benchmarks(workspace: &Workspace) {
    workspace.write("legalbench/hearsay/base_prompt.txt", "Q: {{text}}\nA:");
    workspace.write("legalbench/hearsay/test.tsv", "index\tanswer\ttext\n0\tYes\tAnn heard that the dragon flew.\n");

    let clause = json!({"id": "Deal__Law", "question": "Which law governs?", "answers": [{"text": "Atlantis"}]});
    let contract = json!({"context": "The law of Atlantis governs.", "qas": [clause]});
    workspace.write("cuad/cuad.json", json!({"data": [{"paragraphs": [contract]}]}).to_string());

    let question = json!({
        "id": 1, "year": 2025, "exam_type": "komorniczy",
        "question": "Smok jest:", "choices": {"A": "rzeczą", "B": "stworzeniem", "C": "prawem"}, "answer": "B",
        "legal_basis": "art. 1 § 2 k.c.", "legal_basis_content": "Smok nie jest rzeczą.",
    });
    let ruling = json!({
        "id": 1, "masked_judgment_text": "Z ART_MASK wynika TREŚĆ_MASK.",
        "legal_basis": "art. 2 k.c.", "legal_basis_content": "Smoka trzyma się w pieczarze.",
    });
    workspace.write("polishlawllm/2025/komorniczy.jsonl", question.to_string());
    workspace.write("polishlawllm/judgments/all.jsonl", ruling.to_string());

    for format in ["legalbench", "cuad", "polishlawllm"] {
        workspace.ok(&["add", "--format", format, workspace.path(format).to_str().unwrap()]);
    }
}
