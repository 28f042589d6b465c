//! Which column of a team's table holds what.

use anyhow::{Result, bail, ensure};

use crate::text::option_letter::OptionLetter;
use crate::text::regex;
use crate::text::sheet::SheetHeader;
use crate::text::words::without_diacritics;

/// The names that one column may have, without diacritics. Of two that a table has, the earlier here is taken.
type ColumnNames = &'static [&'static str];

const ID: ColumnNames =
    &["id", "identyfikator", "nr pytania", "numer pytania", "number", "nr", "numer", "lp", "l p", "no"];
const QUESTION: ColumnNames = &["question", "pytanie", "tresc pytania", "pytania", "tresc"];
const ANSWER: ColumnNames = &[
    "correct answer",
    "prawidlowa odpowiedz",
    "poprawna odpowiedz",
    "odpowiedz prawidlowa",
    "odpowiedz poprawna",
    "prawidlowa odp",
    "poprawna odp",
    "prawidlowa",
    "poprawna",
    "klucz",
    "answer",
    "odpowiedz",
    "odp",
];
const BASIS: ColumnNames =
    &["legal basis", "podstawa prawna", "podstawy prawne", "podstawa", "basis", "przepis", "przepisy"];
const DAY: ColumnNames = &[
    "law date",
    "stan prawny",
    "stan prawny na",
    "stan prawny na dzien",
    "data stanu prawnego",
    "stan na dzien",
    "na dzien",
];
/// Such a column may hold only the day on which a question was written.
const ANY_DAY: ColumnNames = &["on", "day", "dzien", "date", "data"];

/// The position of each column that is read.
pub struct Columns {
    pub id: Option<usize>,
    pub question: usize,
    /// From option A on.
    pub options: Vec<usize>,
    /// Whether the header numbers the options, so that an answer may be a number.
    pub has_numbered_options: bool,
    pub answer: Option<usize>,
    pub basis: usize,
    pub day: Option<usize>,
    /// Whether the name of `day` leaves it open that it is not the day whose law applies.
    pub is_day_vague: bool,
    /// The names of the other columns.
    pub unread: Vec<String>,
}

pub fn is_header(header: &SheetHeader) -> bool {
    // A title may be the one word `Pytania`.
    let names = header.names.iter().filter(|name| !name.is_empty());
    names.clone().count() > 1 && names.map(|name| without_diacritics(name)).any(|name| QUESTION.contains(&&*name))
}

impl Columns {
    pub fn of(header: &SheetHeader) -> Result<Self> {
        let names: Vec<String> = header.names.iter().map(|name| without_diacritics(name)).collect();
        let find = |wanted: ColumnNames| -> Result<Option<usize>> {
            let Some(name) = wanted.iter().find(|name| names.iter().any(|own| own == *name)) else { return Ok(None) };
            ensure!(names.iter().filter(|own| own == name).count() == 1, "it has two columns called `{name}`");
            Ok(names.iter().position(|own| own == name))
        };
        let (Some(question), Some(basis)) = (find(QUESTION)?, find(BASIS)?) else {
            bail!("it needs a column `podstawa prawna` or `legal_basis`, and has only: {}", header.names.join(", "));
        };
        let (id, answer, law_day) = (find(ID)?, find(ANSWER)?, find(DAY)?);
        let is_day_vague = law_day.is_none();
        let day = if is_day_vague { find(ANY_DAY)? } else { law_day };
        let options = option_columns(&names)?;
        ensure!(
            options.is_empty() || answer.is_some(),
            "it has options, and so needs a column `prawidłowa odpowiedź` or `answer`"
        );
        let has_numbered_options = options.first().is_some_and(|&first| names[first].ends_with('1'));
        let mut columns =
            Self { id, question, options, has_numbered_options, answer, basis, day, is_day_vague, unread: Vec::new() };
        let read = columns.read();
        let unread = (0..names.len()).filter(|column| !read.contains(column));
        columns.unread = unread.map(|column| header.names[column].clone()).filter(|name| !name.is_empty()).collect();
        Ok(columns)
    }

    pub fn read(&self) -> Vec<usize> {
        let named = [self.id, Some(self.question), self.answer, Some(self.basis), self.day];
        named.into_iter().flatten().chain(self.options.iter().copied()).collect()
    }
}

/// The columns of the options, in the order of their labels, which must leave none out.
fn option_columns(names: &[String]) -> Result<Vec<usize>> {
    let mut options: Vec<(usize, usize)> =
        names.iter().enumerate().filter_map(|(column, name)| Some((option_index(name)?, column))).collect();
    options.sort_unstable();
    OptionLetter::for_options(options.len())?;
    if let Some((_, (_, column))) = options.iter().enumerate().find(|(expected, (index, _))| expected != index) {
        bail!("the column `{}` repeats an option or leaves one out; label them A, B, C and so on", names[*column]);
    }
    Ok(options.into_iter().map(|(_, column)| column).collect())
}

/// 1 for `b`, `odpowiedz b`, `choice b` or `opcja 2`.
fn option_index(name: &str) -> Option<usize> {
    let pattern = regex!(r"^(?:(?:odpowiedz|odp|opcja|wariant|choice|option|answer) ?)?(?:([a-z])|([1-9][0-9]?))$");
    let found = pattern.captures(name)?;
    match found.get(1) {
        Some(letter) => letter.as_str().parse().ok().map(OptionLetter::index),
        None => found[2].parse::<usize>().ok().map(|number| number - 1),
    }
}
