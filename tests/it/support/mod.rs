//! A scratch workspace, and made-up documents to put in it.

pub mod browser;
pub mod chat;
pub mod docx;
pub mod every_task;
pub mod mcp;
pub mod other_courts;
pub mod papers;
pub mod pdf;
pub mod rulings;
pub mod server;
pub mod xlsx;

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use arrow_schema::DataType;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace {
    folder: TempDir,
    /// What stands in for the sites.
    sites: Option<String>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Asserts that the notes, warnings and errors, on stderr, have these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no `{words}` on stderr in {self:#?}");
        self
    }

    /// Asserts that the result, on stdout, has these words.
    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no `{words}` on stdout in {self:#?}");
        self
    }

    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Workspace {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), sites: None }
    }

    /// A workspace that fetches from `server`, retries at once, and lists only the Civil Code and one treaty.
    pub fn fetching_from(server: &server::Server) -> Self {
        let workspace = Self { sites: Some(server.url.clone()), ..Self::new() };
        workspace.configure_sources("");
        workspace.write("pipelines/acts.toml", "[[act]]\nid = 'DU/1964/93'\ndate = 1964-04-23\ntitle = 'Kodeks cywilny'\narea = 'civil'\nabbreviations = 'k.c.'\n\
            [[act]]\nid = 'EU/TUE'\ndate = 1992-02-07\ntitle = 'o Unii Europejskiej'");
        workspace
    }

    /// `more` goes on from the `[http]` table.
    pub fn configure_sources(&self, more: &str) {
        self.write("pipelines/sources.toml", format!("[http]\nfirst_retry_seconds = 0.001\nattempts = 4\n{more}"));
    }

    /// A workspace with these documents added in order, and built.
    pub fn built(documents: &[Vec<u8>]) -> Self {
        let workspace = Self::new();
        for (index, bytes) in documents.iter().enumerate() {
            workspace.add(&format!("document-{index}"), bytes);
        }
        workspace.ok(&["build"]);
        workspace
    }

    /// The made-up exam and act of `papers`, built.
    pub fn with_exam() -> Self {
        Self::built(&[papers::sheet(&papers::QUESTIONS), papers::key(&papers::KEY), papers::code("2099-06-01")])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().to_owned()
    }

    pub fn add(&self, name: &str, bytes: &[u8]) -> Run {
        self.ok(&["add", &self.write(&format!("input/{name}"), bytes)])
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aplikant"));
        command.arg("-C").arg(self.folder.path()).args(args).env("NO_PROXY", "127.0.0.1");
        command.env_remove("APLIKANT_CELLAR_URL");
        // With no server, the addresses are not valid, so no test can reach a real site.
        for (variable, path) in
            [("MINISTRY", "/web/ms/hub"), ("ELI", "/eli"), ("COURTS", "/nc"), ("SAOS", "/saos"), ("CBOSA", "/cbosa")]
        {
            command.env(
                format!("APLIKANT_{variable}_URL"),
                format!("{}{path}", self.sites.as_deref().unwrap_or_default()),
            );
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &[&str], stdin: &str) -> Run {
        finish(self.command(args).stdin(file_with(stdin)))
    }

    /// As `pipe`, but the command may take no more than 1 GiB of memory.
    pub fn pipe_within_1_gib(&self, args: &[&str], stdin: &str) -> Run {
        let command = self.command(args);
        let mut capped = Command::new("sh");
        capped.args(["-c", r#"ulimit -d 1048576 && exec "$@""#, "sh"]);
        capped.arg(command.get_program()).args(command.get_args());
        finish(capped.stdin(file_with(stdin)))
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Run {
        self.run(args).exits(0)
    }

    pub fn table(&self, name: &str) -> Vec<Value> {
        read_table(&self.path(&format!("processed/{name}.parquet")))
    }

    /// The one row whose `column` is `value`.
    #[track_caller]
    pub fn row(&self, table: &str, column: &str, value: &str) -> Value {
        let mut rows: Vec<Value> = self.table(table).into_iter().filter(|row| row[column] == value).collect();
        assert_eq!(rows.len(), 1, "rows of {table} with {column} = {value}: {rows:#?}");
        rows.remove(0)
    }

    pub fn problems(&self, code: &str) -> Vec<Value> {
        self.table("problems").into_iter().filter(|problem| problem["code"] == code).collect()
    }

    pub fn show(&self, citation: &str, day: &str) -> Value {
        self.run(&["show", citation, "--on", day, "--json"]).json().remove(0)
    }

    /// The pages and scripts at the top of the report, as one text.
    pub fn report_text(&self) -> String {
        let files = std::fs::read_dir(self.path("processed/report")).unwrap();
        files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect()
    }

    /// Imports and scores replies given as model, item and text.
    pub fn score(&self, replies: &[(&str, &str, &str)]) -> Run {
        let line = |(model, item, reply): &(&str, &str, &str)| {
            format!("{}\n", serde_json::json!({"item_id": item, "model": model, "reply": reply}))
        };
        self.ok(&["import", &self.write("replies.jsonl", replies.iter().map(line).collect::<String>())]);
        self.ok(&["score"])
    }
}

pub fn file_with(text: &str) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.rewind().unwrap();
    file
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Rows as JSON, with dates as `YYYY-MM-DD`.
pub fn read_table(path: &Path) -> Vec<Value> {
    let mut rows = Vec::new();
    for batch in ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap().build().unwrap() {
        let batch = batch.unwrap();
        for mut row in serde_arrow::from_record_batch::<Vec<Value>>(&batch).unwrap() {
            for field in batch.schema().fields().iter().filter(|field| *field.data_type() == DataType::Date32) {
                if let Some(days) = row[field.name()].as_i64() {
                    row[field.name()] = chrono::NaiveDate::from_epoch_days(days as i32).unwrap().to_string().into();
                }
            }
            rows.push(row);
        }
    }
    rows
}

/// The values of one column.
pub fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}
