//! Boards for a terminal, a document, a spreadsheet or a program.

use std::io::Write;

use anyhow::Result;
use comfy_table::presets::ASCII_MARKDOWN;
use comfy_table::{CellAlignment, Table};

use super::boards::board::{Board, BoardColumn, BoardRow, Cell};
use crate::text::display::printable;
use crate::text::keywords::keywords;
use crate::text::regex;
use crate::text::sheet::as_text_cell;

const CSV_HEADER: [&str; 10] =
    ["table", "row", "imported", "column", "text", "out_of", "value", "ci_low", "ci_high", "n"];

keywords! {
    /// The formats in which boards are printed.
    pub enum BoardFormat {
        Text = "text",
        Markdown = "markdown",
        Csv = "csv",
        Json = "json",
        Latex = "latex",
    }
}

/// Prints the boards. As text, those that are details are left out.
pub fn write(boards: &[Board], format: BoardFormat, out: &mut impl Write) -> Result<()> {
    let text = match format {
        BoardFormat::Text => one_after_another(boards.iter().filter(|board| !board.is_detail).map(as_text)),
        BoardFormat::Markdown => one_after_another(boards.iter().map(as_markdown)),
        BoardFormat::Latex => {
            format!("% Needs \\usepackage{{booktabs}}\n{}", one_after_another(boards.iter().map(as_latex)))
        }
        BoardFormat::Json => serde_json::to_string_pretty(boards)? + "\n",
        BoardFormat::Csv => as_csv(boards)?,
    };
    Ok(out.write_all(printable(&text).as_bytes())?)
}

fn one_after_another(boards: impl Iterator<Item = String>) -> String {
    boards.collect::<Vec<_>>().join("\n")
}

/// Draws a board's table in Markdown's syntax. `text_of_cell` is given each cell with its column's index.
fn draw_table(board: &Board, escape: fn(&str) -> String, text_of_cell: impl Fn(usize, &Cell) -> String) -> Table {
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(board.column_headings().map(escape));
    for row in &board.rows {
        let mut texts = vec![escape(&row.label())];
        for (column, cell) in row.cells.iter().enumerate() {
            texts.push(escape(&text_of_cell(column, cell)));
        }
        table.add_row(texts);
    }
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

/// Only the first column of figures shows its intervals, so that the board fits a terminal.
fn as_text(board: &Board) -> String {
    let first_figure_of = |row: &BoardRow| row.cells.iter().position(|cell| cell.figure.is_some());
    let column_with_intervals = board.rows.iter().filter_map(first_figure_of).min();
    let table = draw_table(board, str::to_owned, |column, cell| cell.in_brief(Some(column) == column_with_intervals));
    let mut text = format!("{}\n\n{table}\n", board.heading());
    for note in &board.notes {
        text += &format!("{note}\n");
    }
    text
}

fn as_markdown(board: &Board) -> String {
    let table = draw_table(board, escape_markdown, |_, cell| cell.in_full());
    let mut text = format!("## {}\n\n{table}\n", escape_markdown(&board.heading()));
    for note in &board.notes {
        text += &format!("\n{}\n", escape_markdown(note));
    }
    text
}

fn escape_markdown(text: &str) -> String {
    regex!(r"[\\`*_\[\]<>|&~#!$]").replace_all(text, r"\$0").into()
}

fn as_latex(board: &Board) -> String {
    let mut notes = board.notes.clone();
    let mut figures = board.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.figure);
    if figures.any(|figure| figure.interval.is_some()) {
        notes.insert(0, "Brackets hold 95% intervals.".to_owned());
    }
    let mut lines = vec![
        r"\begin{table}".to_owned(),
        r"\centering\small".to_owned(),
        format!(r"\caption{{{}. {}}}", escape_latex(&board.heading()), escape_latex(&notes.join(" "))),
        format!(r"\begin{{tabular}}{{l{}}}", "r".repeat(board.columns.len())),
        r"\toprule".to_owned(),
        latex_row(board.column_headings().map(String::from)),
        r"\midrule".to_owned(),
    ];
    for row in &board.rows {
        let cells = row.cells.iter().map(|cell| cell.in_brief(true));
        lines.push(latex_row(std::iter::once(row.label()).chain(cells)));
    }
    lines.extend([r"\bottomrule", r"\end{tabular}", r"\end{table}"].map(String::from));
    lines.join("\n") + "\n"
}

fn latex_row(texts: impl Iterator<Item = String>) -> String {
    let escaped: Vec<String> = texts.map(|text| escape_latex(&text)).collect();
    format!(r"{} \\", escaped.join(" & "))
}

fn escape_latex(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped += &format!(r"\{character}"),
            // After `\\`, either would be read as its argument.
            '[' | '*' => escaped += &format!("{{{character}}}"),
            other => escaped.push(other),
        }
    }
    escaped
}

/// Writes one line for each cell of each board.
fn as_csv(boards: &[Board]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_HEADER)?;
    for board in boards {
        for row in &board.rows {
            for (column, cell) in board.columns.iter().zip(&row.cells) {
                writer.serialize(csv_line(board, row, column, cell))?;
            }
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// The fields of `CSV_HEADER` for one cell. Those of a figure are empty for a cell that has none.
fn csv_line(board: &Board, row: &BoardRow, column: &BoardColumn, cell: &Cell) -> impl serde::Serialize + use<> {
    let text = if cell.is_blank() { "" } else { &cell.text };
    let out_of = if cell.figure.is_some() { board.out_of } else { None };
    let interval = cell.figure.and_then(|figure| figure.interval);
    (
        as_text_cell(&board.id),
        as_text_cell(&row.name),
        row.is_imported,
        as_text_cell(&column.label),
        as_text_cell(text),
        out_of,
        cell.value(),
        interval.map(|[low, _]| low),
        interval.map(|[_, high]| high),
        cell.figure.map(|figure| figure.n),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_models_name_cannot_break_out_of_its_cell() {
        assert_eq!(escape_markdown("smok_7b|*"), r"smok\_7b\|\*");
        assert_eq!(escape_latex(r"[smok_7b] & \x"), r"{[}smok\_7b] \& \textbackslash{}x");
    }
}
