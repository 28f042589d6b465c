//! Generates `schemas/` and the data dictionary from the tables' declarations, and fails when they are stale.
//! `make schemas` rewrites them.

use std::path::Path;

use super::FORMAT;
use super::dataset::{ActVersionRow, DocumentRow, ExamRow, ProvisionRow, QuestionRow};
use super::declare::{Column, Table};
use super::problems::Problem;
use super::results::{ExamResultRow, ResponseRow, RunRow, ScoreRow, SummaryRow};
use super::schema::{schema, type_name};

fn dictionary_rows(prefix: &str, columns: &[Column]) -> String {
    let mut rows = String::new();
    for Column { field, description, words, members } in columns {
        let name = format!("{prefix}{}", field.name());
        let data_type = type_name(field.data_type());
        let nullable = if field.is_nullable() { "yes" } else { "" };
        let values = if words.is_empty() { String::new() } else { format!(" Values: `{}`.", words.join("`, `")) };
        rows += &format!("| `{name}` | `{data_type}` | {nullable} | {description}{values} |\n");
        rows += &dictionary_rows(&format!("{name}[]."), members);
    }
    rows
}

/// A table's schema file with its content, and its section of the dictionary.
fn describe<T: Table>() -> ((String, String), String) {
    let schema_file = (format!("schemas/{}.json", T::NAME), format!("{:#}\n", schema::<T>()));
    let section = format!(
        "\n## {}\n\n{} Key: `{}`.\n\n| column | type | nullable | meaning |\n|---|---|---|---|\n{}",
        T::NAME,
        T::DESCRIPTION,
        T::KEY.join("`, `"),
        dictionary_rows("", &T::members())
    );
    (schema_file, section)
}

#[test]
fn generated_files_are_current() {
    let (mut files, sections): (Vec<_>, String) = [
        describe::<QuestionRow>(),
        describe::<ExamRow>(),
        describe::<ProvisionRow>(),
        describe::<ActVersionRow>(),
        describe::<super::history::AmendmentRow>(),
        describe::<super::history::WordingRow>(),
        describe::<super::history::ReplayRow>(),
        describe::<super::rulings::RulingRow>(),
        describe::<super::rulings::CitationRow>(),
        describe::<super::rulings::CaseCitationRow>(),
        describe::<super::items::MaskedRulingRow>(),
        describe::<super::items::MaskRow>(),
        describe::<super::frameworks::FrameworkItemRow>(),
        describe::<super::frameworks::FrameworkTextRow>(),
        describe::<super::own_questions::OwnQuestionRow>(),
        describe::<DocumentRow>(),
        describe::<Problem>(),
        describe::<ResponseRow>(),
        describe::<ScoreRow>(),
        describe::<super::results::MarkRow>(),
        describe::<super::results::GoldRow>(),
        describe::<SummaryRow>(),
        describe::<super::results::CutoffGapRow>(),
        describe::<RunRow>(),
        describe::<ExamResultRow>(),
        describe::<super::results::VerdictRow>(),
        describe::<super::results::RoutingRow>(),
        describe::<super::results::SetupRow>(),
    ]
    .into_iter()
    .unzip();
    let introduction = format!(
        "# Data dictionary\n\n<!-- Generated from src/tables by `make schemas`. -->\n\n\
         Each table is `processed/NAME.parquet`: compressed with Zstd, sorted by its key, and with the format\n\
         version ({FORMAT}) under `aplikant.format` in the file's metadata. Unknown is null, never zero or empty text.\n\
         `schemas/` has the same facts as JSON, as does `aplikant.schema` in the metadata.\n"
    );
    files.push(("docs/tables.md".into(), introduction + &sections));
    for (name, content) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        if std::env::var_os("APLIKANT_REGENERATE").is_some() {
            std::fs::write(&path, &content).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).is_ok_and(|stored| stored == content),
            "{name} is stale; run `make schemas`"
        );
    }
}
