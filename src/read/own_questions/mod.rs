//! Reads a team's own questions from a CSV or XLSX file.

mod columns;
mod row;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use self::columns::{Columns, is_header};
pub use self::row::OwnQuestion;
use self::row::{as_id, question_in};
use crate::law::date::first_date;
use crate::tables::own_questions::TASK_KIND;
use crate::tables::problems::{Code, Problem};
use crate::text::file_format::FileFormat;
use crate::text::number_format::NumberStyle;
use crate::text::office::OfficeFile;
use crate::text::sheet::{self, Sheet, SheetRow};
use crate::text::workbook::{PlacedTable, TablePlace, WorkbookTables};
use crate::text::{regex, sha256};

const NO_HEADER: &str =
    "no row near the top names the columns `pytanie` and `podstawa prawna`, or `question` and `legal_basis`";

/// The questions of one file, which make one task.
#[derive(Debug, Serialize, Deserialize)]
pub struct OwnQuestions {
    /// Such as `own/umowy-najmu`.
    pub task: String,
    pub questions: Vec<OwnQuestion>,
    /// The hash that the file has as a document if it is added without `--format own`.
    pub file_hash: String,
}

/// A row that cannot be used goes to `problems`, and the others are kept.
pub fn read(file_name: &str, bytes: &[u8], problems: &mut Vec<Problem>) -> Result<OwnQuestions> {
    let name = as_id(&Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy());
    ensure!(!name.is_empty(), "its name has no letter or digit to call the task by");
    let mut reader = QuestionReader { questions: Vec::new(), places_by_id: HashMap::new(), problems };
    if let Some(OfficeFile::Unread(kind)) = OfficeFile::of(bytes) {
        bail!(kind);
    }
    match FileFormat::of(bytes) {
        FileFormat::Zip => reader.read_workbook(bytes)?,
        FileFormat::Other | FileFormat::Markup => {
            let sheet = Sheet::find(&sheet::decode(bytes)?, is_header).context(NO_HEADER)?;
            reader.read_table(sheet, &TablePlace::default(), "")?;
        }
        FileFormat::LegacyOffice => bail!("an old Office file; own questions come as CSV or XLSX"),
        FileFormat::Pdf => bail!("a PDF; own questions come as CSV or XLSX"),
        FileFormat::Parquet => bail!("a Parquet file; own questions come as CSV or XLSX"),
    }
    let questions = reader.questions;
    ensure!(
        !questions.is_empty() || problems.iter().any(Problem::is_open_error),
        "it has no questions below its header"
    );
    Ok(OwnQuestions { task: format!("{TASK_KIND}/{name}"), questions, file_hash: sha256(bytes) })
}

struct QuestionReader<'a> {
    questions: Vec<OwnQuestion>,
    places_by_id: HashMap<String, String>,
    problems: &'a mut Vec<Problem>,
}

impl QuestionReader<'_> {
    /// Worksheets often number their questions from 1 again, so ids after the first one's start with their name.
    /// A hidden worksheet still counts as the first, so that hiding it gives its ids to no other questions.
    fn read_workbook(&mut self, bytes: &[u8]) -> Result<()> {
        let found = WorkbookTables::find(bytes, NumberStyle::AsShown, &is_header)?;
        if found.tables.is_empty() {
            bail!(found.cause_of_no_table().map_or(NO_HEADER.to_owned(), ToString::to_string));
        }
        self.problems.extend(found.unread.iter().map(|part| Problem::warning(Code::BadItem, part.to_string())));
        for PlacedTable { place, sheet } in found.tables {
            let later_name = place.0.as_ref().filter(|_| place.0 != found.first_with_header);
            let id_prefix = later_name.map(|name| format!("{}-", as_id(name))).unwrap_or_default();
            self.read_table(sheet, &place, &id_prefix).with_context(|| place.subject())?;
        }
        Ok(())
    }

    fn read_table(&mut self, mut sheet: Sheet, table_place: &TablePlace, id_prefix: &str) -> Result<()> {
        let header = &sheet.header;
        let mut columns = Columns::of(header)?;
        let day_of_table = day_in_title(&header.title);
        if let Some(day) = day_of_table
            && let Some(column) = columns.day.take_if(|_| columns.is_day_vague)
        {
            let name = &header.names[column];
            let message = format!("the title's day, {day}, applies; to use the column `{name}`, call it `stan prawny`");
            self.problems.push(Problem::warning(Code::BadItem, message));
        }
        if !columns.unread.is_empty() {
            let message = format!("these columns are not read: {}", columns.unread.join(", "));
            self.problems.push(Problem::warning(Code::BadItem, message));
        }
        sheet.refuse_faulty_cells(&columns.read());
        for SheetRow { line, cells, .. } in sheet.rows {
            let place = table_place.row(line);
            let read = cells.map_err(|fault| anyhow::anyhow!("it {fault}"));
            let kept = read.and_then(|cells| question_in(&cells, &columns, &place)).and_then(|question| {
                let Some(question) = question else { return Ok(()) };
                let id = format!("{id_prefix}{}", question.id);
                self.keep(OwnQuestion { id, day: question.day.or(day_of_table), ..question })
            });
            if let Err(error) = kept {
                self.problems.push(Problem::error(Code::BadItem, format!("{place} is left out: {error:#}")));
            }
        }
        Ok(())
    }

    fn keep(&mut self, question: OwnQuestion) -> Result<()> {
        if let Some(first_place) = self.places_by_id.get(&question.id) {
            bail!("it has the same id or question as {first_place}");
        }
        self.places_by_id.insert(question.id.clone(), question.place.clone());
        self.questions.push(question);
        Ok(())
    }
}

/// The day in a title such as `Stan prawny na 1 stycznia 2024 r.` Any other date there may be only that of writing.
fn day_in_title(title: &str) -> Option<NaiveDate> {
    let lead = regex!(r"(?i)stan\w* (?:prawn|na)|law as of").find(title)?;
    first_date(&title[lead.end()..])
}
