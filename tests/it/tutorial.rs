//! Follows `docs/tutorial.md` as a reader would, and compares what each command prints with the page.

use std::path::Path;
use std::process::Command;

use crate::support::{Workspace, finish};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

/// In the page's output, a line of this alone stands for any number of lines.
const GAP: &str = "…";

/// A fenced block of the page.
struct Block<'a> {
    /// What follows the opening fence, such as `console`.
    label: &'a str,
    lines: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = page.lines();
    while let Some(label) = lines.find_map(|line| line.strip_prefix("```")) {
        let body = lines.by_ref().take_while(|line| *line != "```").collect();
        blocks.push(Block { label, lines: body });
    }
    blocks
}

/// Runs a command line in the workspace, and gives stdout and stderr together, as a terminal shows them.
fn run_in_shell(workspace: &Workspace, command_line: &str) -> String {
    let binary_folder = Path::new(env!("CARGO_BIN_EXE_aplikant")).parent().unwrap();
    let search_path = format!("{}:{}", binary_folder.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("exec 2>&1; {command_line}"));
    shell.current_dir(workspace.path(""));
    shell.env("PATH", search_path).env("CHECKOUT", env!("CARGO_MANIFEST_DIR"));
    finish(&mut shell).exits(0).stdout
}

fn is_shown_as(printed: &[&str], shown: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((first, rest)) if *first == GAP => (0..=printed.len()).any(|start| is_shown_as(&printed[start..], rest)),
        Some((first, rest)) => printed.first() == Some(first) && is_shown_as(&printed[1..], rest),
    }
}

#[test]
fn each_command_of_the_tutorial_prints_what_the_page_shows() {
    let workspace = Workspace::new();
    for block in blocks(TUTORIAL) {
        if let Some((_, quoted_name)) = block.label.split_once(" title=") {
            workspace.write(quoted_name.trim_matches('"'), block.lines.join("\n") + "\n");
            continue;
        }
        assert_eq!(block.label, "console", "a block of the tutorial is neither commands nor a file to save");
        for step in block.lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            let command_line = step[0].strip_prefix("$ ").expect("a console block starts with a command");
            let output = run_in_shell(&workspace, command_line);
            let printed: Vec<&str> = output.lines().collect();
            assert!(
                is_shown_as(&printed, &step[1..]),
                "docs/tutorial.md is out of date: `{command_line}` prints\n{output}"
            );
        }
    }

    // The page says this in words, as no command prints it.
    assert_eq!(workspace.row("scores", "model", "inventive")["diagnosis"], "nonexistent_provision");
    assert_eq!(workspace.row("scores", "model", "vague")["diagnosis"], "inexact_quotation");
}

#[test]
fn only_a_gap_lets_the_output_differ_from_the_page() {
    assert!(is_shown_as(&["a", "b", "c"], &["a", GAP]));
    assert!(is_shown_as(&["a", "b", "c"], &[GAP, "c"]));
    assert!(!is_shown_as(&["a", "b", "c"], &["a", "b"]));
    assert!(!is_shown_as(&["a", "b", "c"], &[GAP, "b"]));
    assert!(!is_shown_as(&["a"], &["a", "b"]));
}
