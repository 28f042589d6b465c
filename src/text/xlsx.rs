//! The worksheets of an XLSX file, with each cell as the person who typed it sees it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use chrono::{NaiveDateTime, NaiveTime};
use regex::Captures;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::cell_fault::{CellAddress, CellDefect, CellFault};
use super::number_format::{NumberStyle, formatted};
use super::regex;
use super::sheet::SheetRow;

const MOST_UNPACKED_MIB: u64 = 128;
/// A cell further right than this is taken for a stray one, so that it cannot make every row long.
const MOST_COLUMNS: u32 = 256;
/// Many cells can share one long text, so what they come to has a limit of its own.
const MOST_CELLS_MIB: usize = 256;
/// About what a cell takes beside its text.
const BYTES_OF_A_CELL: usize = 64;
/// Excel's limit, in UTF-16 units.
const LONGEST_CELL: usize = 32_767;
/// It is put after each struck-out run of text. Unicode keeps this code point for a program's own use.
const STRUCK_MARK: char = '\u{fdd0}';

pub struct Workbook {
    pub worksheets: Vec<Worksheet>,
    /// Whether any worksheet has rows that are hidden or filtered out. They are among its `rows`.
    pub has_hidden_rows: bool,
}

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

    fn take_cell(&mut self, text: &CellText) -> Result<()> {
        self.take(BYTES_OF_A_CELL + text.as_ref().map_or(0, String::len))
    }
}

type CellText = Result<String, CellFault>;

/// The cells that are not blank, by their row and then their column, both from 0.
type Cells = BTreeMap<u32, BTreeMap<u32, CellText>>;

/// Reads every worksheet, hidden ones too. A formula gives the value that was saved with it.
pub fn read(bytes: &[u8], style: NumberStyle) -> Result<Workbook> {
    let UnpackedWorkbook { archive, asks_to_be_calculated, has_hidden_rows } = UnpackedWorkbook::of(bytes)?;
    let workbook = Xlsx::new(Cursor::new(archive))?;
    let tabs = workbook.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    let tabs: Vec<(String, bool)> = tabs.map(|tab| (tab.name.clone(), tab.visible != SheetVisible::Visible)).collect();
    let mut reader = CellReader { workbook, style, asks_to_be_calculated, room: Room(MOST_CELLS_MIB << 20) };
    let mut worksheets = Vec::new();
    for (name, is_hidden) in tabs {
        let cells = reader.cells_of(&name).with_context(|| format!("the worksheet `{name}`"))?;
        worksheets.push(Worksheet { name, rows: cells.into_iter().map(row_of).collect(), is_hidden });
    }
    Ok(Workbook { worksheets, has_hidden_rows })
}

struct UnpackedWorkbook {
    /// It has `^` before each raised run of text. calamine would give `75¹` as `751`, which is another article.
    /// It also has `STRUCK_MARK`.
    archive: Vec<u8>,
    /// A library that cannot calculate formulas leaves that to Excel, by this mark.
    asks_to_be_calculated: bool,
    has_hidden_rows: bool,
}

impl UnpackedWorkbook {
    fn of(bytes: &[u8]) -> Result<Self> {
        let calculation_mark = regex!(r#"<(?:\w+:)?calcPr\s[^>]*fullCalcOnLoad\s*=\s*["'](?:1|true)"#);
        let mut asks_to_be_calculated = false;
        let raised_run = regex!(r#"vertAlign\s+val="superscript"(?s:.*?)<(?:\w+:)?t(?:\s[^>]*)?>\s*(?<first>\w)?"#);
        let struck_run =
            regex!(r#"<(?:\w+:)?strike(?:\s+val="(?:1|true)")?\s*/?>(?s:.*?)<(?:\w+:)?t(?:\s[^>]*)?>(?<words>[^<]*)"#);
        let hidden_row = regex!(r#"<(?:\w+:)?row\s[^>]*\bhidden\s*=\s*["'](?:1|true)"#);
        let mut has_hidden_rows = false;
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
                Ok(xml) => {
                    asks_to_be_calculated |= calculation_mark.is_match(xml);
                    has_hidden_rows |= hidden_row.is_match(xml);
                    let xml = raised_run.replace_all(xml, with_raised_mark);
                    let xml = struck_run.replace_all(&xml, with_struck_mark);
                    copy.write_all(xml.as_bytes())?;
                }
                Err(_) => copy.write_all(&content)?,
            }
        }
        Ok(Self { archive: copy.finish()?.into_inner(), asks_to_be_calculated, has_hidden_rows })
    }
}

fn with_raised_mark(run: &Captures) -> String {
    let Some(first) = run.name("first").map(|first| first.as_str()) else { return run[0].to_owned() };
    format!("{}^{first}", &run[0][..run[0].len() - first.len()])
}

/// Nobody can see that a space is struck out.
fn with_struck_mark(run: &Captures) -> String {
    if run["words"].trim().is_empty() { run[0].to_owned() } else { format!("{}{STRUCK_MARK}", &run[0]) }
}

struct CellReader {
    workbook: Xlsx<Cursor<Vec<u8>>>,
    style: NumberStyle,
    asks_to_be_calculated: bool,
    room: Room,
}

impl CellReader {
    fn cells_of(&mut self, name: &str) -> Result<Cells> {
        let mut cells = self.saved_values(name)?;
        self.mark_uncalculated(name, &mut cells)?;
        for region in self.workbook.merge_cells_by_sheet_name(name)? {
            fill_down(&mut cells, region, &mut self.room)?;
        }
        // A row will hold its blank cells too.
        let last_columns = cells.values().filter_map(|row| row.keys().next_back());
        self.room.take(last_columns.map(|&column| column as usize * size_of::<String>()).sum())?;
        Ok(cells)
    }

    fn saved_values(&mut self, name: &str) -> Result<Cells> {
        let mut reader = self.workbook.worksheet_cells_reader(name)?;
        let mut cells = Cells::new();
        while let Some((cell, style_id)) = reader.next_cell_with_style_id()? {
            let cell_style = reader.styles().get(style_id);
            let format = cell_style.and_then(|style| style.number_format.as_ref());
            let is_struck = cell_style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.strikethrough);
            let text = text_of(cell.get_value(), format.map_or("", |format| &format.format_code), self.style);
            if !text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
                let text = text.and_then(refused_if_cut).and_then(|text| refused_if_struck(text, is_struck));
                put(&mut cells, cell.get_position(), text, &mut self.room)?;
            }
        }
        Ok(cells)
    }

    /// openpyxl saves no value with a formula, and XlsxWriter saves 0. calamine gives a cell's style or its formula,
    /// and never both, so this reads the worksheet again.
    fn mark_uncalculated(&mut self, name: &str, cells: &mut Cells) -> Result<()> {
        let mut reader = self.workbook.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let is_placeholder = match cell.value {
                DataRef::Empty => true,
                DataRef::Float(number) => self.asks_to_be_calculated && number == 0.0,
                DataRef::DateTime(moment) => self.asks_to_be_calculated && moment.as_f64() == 0.0,
                _ => false,
            };
            if cell.formula.is_some() && is_placeholder {
                put(cells, cell.pos, Err(CellDefect::NeverCalculated), &mut self.room)?;
            }
        }
        Ok(())
    }
}

fn put(cells: &mut Cells, (row, column): (u32, u32), text: Result<String, CellDefect>, room: &mut Room) -> Result<()> {
    let text = if column < MOST_COLUMNS { text } else { Err(CellDefect::Stray) };
    let text = text.map_err(|defect| CellFault { address: CellAddress { row, column }, defect });
    room.take_cell(&text)?;
    cells.entry(row).or_default().insert(column.min(MOST_COLUMNS), text);
    Ok(())
}

fn refused_if_cut(text: String) -> Result<String, CellDefect> {
    let is_full = text.len() >= LONGEST_CELL && text.encode_utf16().count() == LONGEST_CELL;
    if is_full { Err(CellDefect::CutByExcel) } else { Ok(text) }
}

/// Whoever strikes words out may mean them as deleted, or as a reminder, so neither reading is safe.
fn refused_if_struck(text: String, is_wholly_struck: bool) -> Result<String, CellDefect> {
    if is_wholly_struck || text.contains(STRUCK_MARK) { Err(CellDefect::StruckOut) } else { Ok(text) }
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

fn row_of((row, cells): (u32, BTreeMap<u32, CellText>)) -> SheetRow {
    let width = cells.range(..MOST_COLUMNS).next_back().map_or(0, |(&last, _)| last as usize + 1);
    let mut texts = vec![String::new(); width];
    let mut faulty_cells = Vec::new();
    for (column, text) in cells {
        match text {
            Ok(text) => texts[column as usize] = text,
            Err(fault) => faulty_cells.push(fault),
        }
    }
    SheetRow { line: row as usize + 1, cells: Ok(texts), faulty_cells }
}

/// `format` is the cell's number format, such as `0%` or `dd.mm.yyyy`.
fn text_of(value: &DataRef, format: &str, style: NumberStyle) -> Result<String, CellDefect> {
    Ok(match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(true) => "prawda".to_owned(),
        DataRef::Bool(false) => "fałsz".to_owned(),
        DataRef::Int(number) => formatted(*number as f64, format, style),
        DataRef::Float(number) => formatted(*number, format, style),
        DataRef::DateTime(moment) => {
            let is_whole_date =
                format.is_empty() || ['y', 'd'].iter().all(|&part| format.to_lowercase().contains(part));
            date_text(moment.as_datetime().filter(|_| is_whole_date).ok_or(CellDefect::TurnedIntoDate)?, style)
        }
        DataRef::Error(_) => return Err(CellDefect::FormulaError),
    })
}

fn date_text(moment: NaiveDateTime, style: NumberStyle) -> String {
    let pattern = match style {
        NumberStyle::AsShown => "%d.%m.%Y",
        NumberStyle::Plain if moment.time() == NaiveTime::MIN => "%Y-%m-%d",
        // The time may be all that tells two runs apart.
        NumberStyle::Plain => "%Y-%m-%d %H:%M:%S",
    };
    moment.format(pattern).to_string()
}
