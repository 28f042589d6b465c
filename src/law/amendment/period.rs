//! Reads the words that say when something takes effect: `po upływie 14 dni od dnia ogłoszenia`.

use chrono::{Datelike, Days, Months, NaiveDate};

use crate::law::date::dates_in;
use crate::text::numerals::{cardinal, ordinal};
use crate::text::regex;

/// The day on which Poland joined the European Union, which many acts waited for.
const ACCESSION: Option<NaiveDate> = NaiveDate::from_ymd_opt(2004, 5, 1);

/// The days that periods are counted from, where they are known.
#[derive(Clone, Copy)]
pub struct Origins {
    pub published: Option<NaiveDate>,
    /// The day on which the act as a whole takes effect.
    pub general: Option<NaiveDate>,
}

/// The day that the start of `words` gives, and the words after it. It is `None` if the day cannot be known.
pub fn day_starting(words: &str, origins: Origins) -> Option<(NaiveDate, &str)> {
    let (day, length) =
        fixed_day(words).or_else(|| counted_day(words, origins)).or_else(|| retroactive(words, origins))?;
    let rest = &words[length..];
    // Words that go on to bound the day, or to name another act's publication, make it unknown.
    let is_qualified =
        regex!(r"^,? (?:jednak|lecz|ale|nie |przepisów|komunikatu|w Dzienniku Urzędowym|ustawy (?:z dnia|o |[-–]))")
            .is_match(rest);
    (!is_qualified).then_some((day, rest))
}

fn fixed_day(words: &str) -> Option<(NaiveDate, usize)> {
    let lead = regex!(r"^(?:z dniem|w dniu|od dnia|dnia) ").find(words)?.end();
    let accession = regex!(r"^(?:uzyskania|przystąpienia) [^,;.]{0,70}?Unii Europejskiej").find(&words[lead..]);
    if let Some(found) = accession {
        return Some((ACCESSION?, lead + found.end()));
    }
    let (day, place) = dates_in(&words[lead..]).next().filter(|(_, place)| place.start == 0)?;
    let end = lead + place.end;
    Some((day, end + regex!(r"^(?: ?r\.| roku)?").find(&words[end..])?.end()))
}

/// A provision that is only given force from an earlier day takes effect with the act.
fn retroactive(words: &str, origins: Origins) -> Option<(NaiveDate, usize)> {
    let lead = regex!("^z mocą (?:obowiązującą )?").find(words)?.end();
    let (_, length) = fixed_day(&words[lead..])?;
    Some((origins.general?, lead + length))
}

fn counted_day(words: &str, origins: Origins) -> Option<(NaiveDate, usize)> {
    let found = regex!(
        r"(?x) ^(?:
            (?:z\x20dniem|w\x20dniu) \x20 (?<next>następującym\x20po\x20dniu\x20)? (?:jej\x20)? ogłoszenia
          | (?:z\x20)? pierwsz\w+ \x20 dni\w+ \x20 (?:(?<nth>\w+)\x20)? miesiąca \x20 następującego \x20 po \x20
              (?:miesiącu|dniu) \x20 (?:jej\x20)? (?<by_month>ogłoszenia)
          | (?<month_start> (?:z\x20)? pierwsz\w+ \x20 dni\w+ \x20 miesiąca \x20 następującego \x20)?
              po \x20? upływie \x20 (?:(?<count>\w+)\x20)?? (?<unit>dni|dnia|tygodni\w*|miesi\w+|roku|lat) \x20 od \x20
              (?:dnia\x20|daty\x20)? (?:jej\x20)? (?: ogłoszenia | (?<from_general> wejścia\x20w\x20życie\x20(?:niniejszej\x20)?ustawy) )
        )"
    )
    .captures(words)?;
    let origin = if found.name("from_general").is_some() { origins.general? } else { origins.published? };
    let day = if found.name("by_month").is_some() {
        let months = found.name("nth").map_or(Some(1), |nth| ordinal(nth.as_str()))?;
        origin.with_day(1)?.checked_add_months(Months::new(months))?
    } else if let Some(unit) = found.name("unit") {
        let amount = found.name("count").map_or(Some(1), |word| count_in(word.as_str()))?;
        let last_day = end_of_period(origin, amount, unit.as_str())?;
        match found.name("month_start") {
            Some(_) => last_day.with_day(1)?.checked_add_months(Months::new(1))?,
            None => last_day.succ_opt()?,
        }
    } else if found.name("next").is_some() {
        origin.succ_opt()?
    } else {
        origin
    };
    Some((day, found[0].len()))
}

/// The day of publication is not counted, and a period of months ends on the day with the same number.
fn end_of_period(origin: NaiveDate, amount: u32, unit: &str) -> Option<NaiveDate> {
    match unit {
        "dni" | "dnia" => origin.checked_add_days(Days::new(amount.into())),
        "roku" | "lat" => origin.checked_add_months(Months::new(amount.checked_mul(12)?)),
        _ if unit.starts_with("tygod") => origin.checked_add_days(Days::new(u64::from(amount) * 7)),
        _ => origin.checked_add_months(Months::new(amount)),
    }
}

/// The value of `14` or `czternastu`.
fn count_in(word: &str) -> Option<u32> {
    cardinal(word).or(word.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::day;

    #[test]
    fn each_kind_of_period_gives_its_day() {
        let origins = Origins { published: Some(day("2021-08-31")), general: Some(day("2022-01-01")) };
        for (words, expected) in [
            ("z dniem 1 lipca 2022 r.", Some("2022-07-01")),
            ("z dniem ogłoszenia", Some("2021-08-31")),
            ("z dniem następującym po dniu ogłoszenia, z mocą od dnia 1 maja 2021 r.", Some("2021-09-01")),
            ("po upływie 14 dni od dnia ogłoszenia", Some("2021-09-15")),
            ("po upływie dwudziestu dni od dnia ogłoszenia", Some("2021-09-21")),
            ("po upływie sześciu miesięcy od dnia ogłoszenia", Some("2022-03-01")),
            ("po upływie roku od dnia wejścia w życie ustawy", Some("2023-01-02")),
            ("pierwszego dnia miesiąca następującego po upływie miesiąca od dnia ogłoszenia", Some("2021-10-01")),
            ("pierwszego dnia drugiego miesiąca następującego po miesiącu ogłoszenia", Some("2021-10-01")),
            ("z mocą od dnia 1 maja 2021 r.", Some("2022-01-01")),
            ("z dniem określonym w komunikacie", None),
            ("po upływie 3 dni od dnia ogłoszenia komunikatu", None),
            ("z dniem 1 lipca 2022 r., jednak nie później niż z dniem wyborów", None),
        ] {
            assert_eq!(day_starting(words, origins).map(|(found, _)| found), expected.map(day), "{words}");
        }
    }
}
