//! Dates as Polish documents and people write them.

use std::ops::Range;

use chrono::NaiveDate;

use crate::text::keywords::ParseError;
use crate::text::regex;

const MONTHS: [&str; 12] = ["sty", "lut", "mar", "kwi", "maj", "cze", "lip", "sie", "wrz", "pa", "lis", "gru"];
const ROMAN_MONTHS: [&str; 12] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];

/// Each date in `text` with its place: `27 września 2025`, `27.09.2025`, `27 IX 2025` or `2025-09-27`.
pub fn dates_in(text: &str) -> impl Iterator<Item = (NaiveDate, Range<usize>)> {
    let pattern = regex!(
        r"(?x) (?<iso_year>[0-9]{4}) [-/.] (?<iso_month>[0-9]{1,2}) [-/.] (?<iso_day>[0-9]{1,2})
         | (?<day>[0-9]{1,2})
           (?: \s*[-/.]\s* (?<month>[0-9]{1,2}) \s*[-/.]\s* | \s* (?<month_name>[a-zA-ZśŚźŹ]{4,12}) \s*
             | [-/.\s]+ (?<roman>[IVX]{1,4}) [-/.\s]+ )
           (?<year>[0-9]{4})"
    );
    pattern.captures_iter(text).filter_map(|found| {
        let number = |name| found.name(name).and_then(|digits| digits.as_str().parse::<u32>().ok());
        let named_month = || {
            if let Some(roman) = found.name("roman") {
                return ROMAN_MONTHS.iter().position(|month| *month == roman.as_str()).map(|index| index as u32 + 1);
            }
            let name = found.name("month_name")?.as_str().to_lowercase();
            MONTHS.iter().position(|month| name.starts_with(month)).map(|index| index as u32 + 1)
        };
        let year = number("year").or(number("iso_year"))?;
        let month = number("month").or(number("iso_month")).or_else(named_month)?;
        let date = NaiveDate::from_ymd_opt(year as i32, month, number("day").or(number("iso_day"))?)?;
        Some((date, found.get(0)?.range()))
    })
}

pub fn first_date(text: &str) -> Option<NaiveDate> {
    dates_in(text).next().map(|(date, _)| date)
}

/// A text that is one date and nothing else. `01/02/2024` is refused: its order depends on the country.
pub fn parse_date(text: &str) -> Result<NaiveDate, ParseError> {
    let bare = text.trim().trim_end_matches('.').trim_end_matches(['r', 'R']).trim_end();
    let ambiguous = regex!("^(0?[1-9]|1[0-2])/(0?[1-9]|1[0-2])/").is_match(bare);
    match dates_in(bare).next() {
        Some((date, place)) if place == (0..bare.len()) && !ambiguous => Ok(date),
        _ => Err(ParseError::new(text, "a date such as 2025-09-27 or 27.09.2025")),
    }
}
