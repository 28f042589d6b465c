//! The worksheets of an XLSX file, with each cell as the person who typed it sees it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use regex::Captures;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::number_format::number_as_shown;
use super::regex;
use super::sheet::{RowFault, SheetRow};

const MOST_UNPACKED_MIB: u64 = 128;
/// A cell further right than this is taken for a stray one, so that it cannot make every row long.
const MOST_COLUMNS: u32 = 256;
/// Many cells can share one long text, so what they come to has a limit of its own.
const MOST_CELLS_MIB: usize = 256;
/// About what a cell takes beside its text.
const BYTES_OF_A_CELL: usize = 64;
/// Excel's limit, in UTF-16 units.
const LONGEST_CELL: usize = 32_767;

/// One tab of a workbook. `Sheet::in_rows` finds the table in it.
pub struct Worksheet {
    pub name: String,
    /// The rows that are not blank, numbered as Excel numbers them.
    pub rows: Vec<SheetRow>,
    pub is_hidden: bool,
}

/// The bytes that the cells of one workbook may still take.
struct Room(usize);

impl Room {
    fn take(&mut self, bytes: usize) -> Result<()> {
        let rest = self.0.checked_sub(bytes);
        self.0 = rest.with_context(|| format!("the cells come to more than the limit of {MOST_CELLS_MIB} MiB"))?;
        Ok(())
    }

    fn take_cell(&mut self, text: &Result<String, RowFault>) -> Result<()> {
        self.take(BYTES_OF_A_CELL + text.as_ref().map_or(0, String::len))
    }
}

/// The cells that are not blank, by their row and then their column, both from 0.
type Cells = BTreeMap<u32, BTreeMap<u32, Result<String, RowFault>>>;

/// Reads every worksheet, hidden ones too. A formula gives the value that was saved with it.
pub fn worksheets(bytes: &[u8]) -> Result<Vec<Worksheet>> {
    let mut workbook = Xlsx::new(Cursor::new(with_raised_text_marked(bytes)?))?;
    let tabs = workbook.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    let tabs: Vec<(String, bool)> = tabs.map(|tab| (tab.name.clone(), tab.visible != SheetVisible::Visible)).collect();
    let mut room = Room(MOST_CELLS_MIB << 20);
    let mut worksheets = Vec::new();
    for (name, is_hidden) in tabs {
        let cells = cells_of(&mut workbook, &name, &mut room).with_context(|| format!("the worksheet `{name}`"))?;
        worksheets.push(Worksheet { name, rows: cells.into_iter().map(row_of).collect(), is_hidden });
    }
    Ok(worksheets)
}

/// The archive with `^` before each raised run of text. calamine would give `75¹` as `751`, which is another article.
fn with_raised_text_marked(bytes: &[u8]) -> Result<Vec<u8>> {
    let raised_run = regex!(r#"vertAlign\s+val="superscript"(?s:.*?)<(?:\w+:)?t(?:\s[^>]*)?>\s*(?<first>\w)?"#);
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let mut room = MOST_UNPACKED_MIB << 20;
    for position in 0..archive.len() {
        let part = archive.by_index(position)?;
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        if !name.ends_with(".xml") && !name.ends_with(".rels") {
            continue;
        }
        let mut content = Vec::new();
        let length = part.take(room + 1).read_to_end(&mut content)? as u64;
        ensure!(length <= room, "it unpacks to more than the limit of {MOST_UNPACKED_MIB} MiB");
        room -= length;
        copy.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        match str::from_utf8(&content) {
            Ok(xml) => copy.write_all(raised_run.replace_all(xml, with_mark).as_bytes())?,
            Err(_) => copy.write_all(&content)?,
        }
    }
    Ok(copy.finish()?.into_inner())
}

fn with_mark(run: &Captures) -> String {
    let Some(first) = run.name("first").map(|first| first.as_str()) else { return run[0].to_owned() };
    format!("{}^{first}", &run[0][..run[0].len() - first.len()])
}

fn cells_of(workbook: &mut Xlsx<Cursor<Vec<u8>>>, name: &str, room: &mut Room) -> Result<Cells> {
    let merged = workbook.merge_cells_by_sheet_name(name)?;
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let mut cells = Cells::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = as_shown(cell.get_value(), format.map_or("", |format| &format.format_code));
        let (row, column) = cell.get_position();
        if !text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
            let text = if column < MOST_COLUMNS { text.and_then(refused_if_cut) } else { Err(RowFault::StrayCell) };
            room.take_cell(&text)?;
            cells.entry(row).or_default().insert(column.min(MOST_COLUMNS), text);
        }
    }
    for region in merged {
        fill_down(&mut cells, region, room)?;
    }
    // A row will hold its blank cells too.
    let last_columns = cells.values().filter_map(|row| row.keys().next_back());
    room.take(last_columns.map(|&column| column as usize * size_of::<String>()).sum())?;
    Ok(cells)
}

fn refused_if_cut(text: String) -> Result<String, RowFault> {
    let is_full = text.len() >= LONGEST_CELL && text.encode_utf16().count() == LONGEST_CELL;
    if is_full { Err(RowFault::CutByExcel) } else { Ok(text) }
}

/// A cell that is merged over several rows speaks for each of them.
fn fill_down(cells: &mut Cells, region: Dimensions, room: &mut Room) -> Result<()> {
    let Dimensions { start: (top, column), end: (bottom, _) } = region;
    let Some(text) = cells.get(&top).and_then(|row| row.get(&column)).cloned() else { return Ok(()) };
    for (_, row) in cells.range_mut(top..=bottom.max(top)) {
        room.take_cell(&text)?;
        row.insert(column, text.clone());
    }
    Ok(())
}

fn row_of((row, cells): (u32, BTreeMap<u32, Result<String, RowFault>>)) -> SheetRow {
    let width = cells.keys().next_back().map_or(0, |last| last + 1);
    let cell_at = |column| cells.get(&column).cloned().unwrap_or(Ok(String::new()));
    SheetRow { line: row as usize + 1, cells: (0..width).map(cell_at).collect() }
}

/// `format` is the cell's number format, such as `0%` or `dd.mm.yyyy`.
fn as_shown(value: &DataRef, format: &str) -> Result<String, RowFault> {
    Ok(match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(true) => "prawda".to_owned(),
        DataRef::Bool(false) => "fałsz".to_owned(),
        DataRef::Int(number) => number_as_shown(*number as f64, format),
        DataRef::Float(number) => number_as_shown(*number, format),
        DataRef::DateTime(moment) => {
            let is_whole_date =
                format.is_empty() || ['y', 'd'].iter().all(|&part| format.to_lowercase().contains(part));
            let day = moment.as_datetime().filter(|_| is_whole_date).ok_or(RowFault::TurnedIntoDate)?;
            day.format("%d.%m.%Y").to_string()
        }
        DataRef::Error(_) => return Err(RowFault::FormulaError),
    })
}
