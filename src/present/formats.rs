//! Boards for a terminal, a document, a spreadsheet or a program.

use std::io::Write;

use anyhow::Result;
use comfy_table::presets::ASCII_MARKDOWN;
use comfy_table::{CellAlignment, Table};

use super::boards::board::{Board, Cell, Row};
use crate::text::display::printable;
use crate::text::keywords::keywords;
use crate::text::sheet::as_text_cell;

keywords! {
    pub enum Format {
        Text = "text",
        Markdown = "markdown",
        Csv = "csv",
        Json = "json",
        Latex = "latex",
    }
}

pub fn write(boards: &[Board], format: Format, out: &mut impl Write) -> Result<()> {
    let each = |boards: Vec<&Board>, render: fn(&Board) -> String| {
        boards.into_iter().map(render).collect::<Vec<_>>().join("\n")
    };
    let text = match format {
        Format::Text => each(boards.iter().filter(|board| !board.is_detail).collect(), text),
        Format::Markdown => each(boards.iter().collect(), markdown),
        Format::Latex => format!("% Needs \\usepackage{{booktabs}}\n{}", each(boards.iter().collect(), latex)),
        Format::Json => serde_json::to_string_pretty(boards)? + "\n",
        Format::Csv => csv(boards)?,
    };
    Ok(out.write_all(printable(&text).as_bytes())?)
}

fn table(board: &Board, escape: fn(&str) -> String, cell: impl Fn(usize, &Cell) -> String) -> Table {
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(board.headings().map(escape));
    for row in &board.rows {
        let cells = row.cells.iter().enumerate().map(|(column, own)| escape(&cell(column, own)));
        table.add_row([escape(&row.label())].into_iter().chain(cells));
    }
    table.column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

/// Only the first figure of a row has its interval, to fit a terminal.
fn text(board: &Board) -> String {
    let first = board.rows.iter().filter_map(|row| row.cells.iter().position(|cell| cell.figure.is_some())).min();
    let table =
        table(
            board,
            str::to_owned,
            |column, cell| if Some(column) == first { cell.with_interval() } else { cell.text.clone() },
        );
    format!(
        "{}\n\n{table}\n{}",
        board.heading(),
        board.notes.iter().map(|note| format!("{note}\n")).collect::<String>()
    )
}

fn markdown(board: &Board) -> String {
    fn escape(text: &str) -> String {
        crate::text::regex!(r"[\\`*_\[\]<>|&~#!$]").replace_all(text, r"\$0").into()
    }
    let notes: String = board.notes.iter().map(|note| format!("\n{}\n", escape(note))).collect();
    format!("## {}\n\n{}\n{notes}", escape(&board.heading()), table(board, escape, |_, cell| cell.in_full()))
}

fn latex(board: &Board) -> String {
    fn escape(text: &str) -> String {
        let escaped = |character: char| match character {
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '<' => r"\textless{}".into(),
            '>' => r"\textgreater{}".into(),
            '|' => r"\textbar{}".into(),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
            // After `\\`, either would be read as its argument.
            '[' | '*' => format!("{{{character}}}"),
            other => other.to_string(),
        };
        text.chars().map(escaped).collect()
    }
    let line = |cells: Vec<String>| {
        format!("{} \\\\\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" & "))
    };
    let row = |row: &Row| line([row.label()].into_iter().chain(row.cells.iter().map(Cell::with_interval)).collect());
    format!(
        "\\begin{{table}}\n\\centering\\small\n\\caption{{{}. {}}}\n\\begin{{tabular}}{{l{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n\\end{{table}}\n",
        escape(&board.heading()),
        escape(&board.notes.join(" ")),
        "r".repeat(board.columns.len()),
        line(board.headings().map(Into::into).collect()),
        board.rows.iter().map(row).collect::<String>(),
    )
}

/// One line for each cell of each board.
fn csv(boards: &[Board]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["table", "row", "imported", "column", "text", "out_of", "value", "ci_low", "ci_high", "n"])?;
    for board in boards {
        for (row, (column, cell)) in
            board.rows.iter().flat_map(|row| board.columns.iter().zip(&row.cells).map(move |it| (row, it)))
        {
            let figure = cell.figure.as_ref();
            let (low, high) = figure.and_then(|figure| figure.interval).map(|[low, high]| (low, high)).unzip();
            let text = if cell.is_blank() { "" } else { &cell.text };
            let [table, name, column, text] = [&board.id, &row.name, &column.label, text].map(as_text_cell);
            let (value, n) = figure.map(|figure| (figure.value, figure.n)).unzip();
            writer.serialize((
                table,
                name,
                row.is_imported,
                column,
                text,
                figure.and(board.out_of),
                value,
                low,
                high,
                n,
            ))?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
