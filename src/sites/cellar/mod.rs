//! How Cellar, the repository of the EU's Publications Office, numbers an act and lists its consolidated versions.

pub mod client;

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::Deserialize;

use crate::config::sources::CelexNumber;
use crate::law::act::ActId;

/// The media type of the texts that are taken from Cellar.
pub(super) const XHTML: &str = "application/xhtml+xml";
/// How a consolidated version's number spells its day.
const VERSION_DAY_FORMAT: &str = "%Y%m%d";

/// The number of a treaty or the Charter, or else of the regulation with this year and number.
fn celex_number_of(act: &ActId) -> Option<CelexNumber> {
    let id = act.to_string();
    let number = match id.strip_prefix("EU/")? {
        "TUE" => "12016M/TXT".to_owned(),
        "TFUE" => "12016E/TXT".to_owned(),
        "KPP" => "12012P/TXT".to_owned(),
        year_and_number => {
            let (year, number) = year_and_number.split_once('/')?;
            format!("3{year}R{number:0>4}")
        }
    };
    number.parse().ok()
}

/// The consolidated versions of one act. Each has the act's number in sector 0, and its day: `02016R0679-20160504`.
struct VersionSeries {
    /// What stands before the day.
    prefix: String,
}

impl VersionSeries {
    fn of(act: &CelexNumber) -> Self {
        let number = act.to_string();
        let without_sector = &number[1..];
        Self { prefix: format!("0{without_sector}-") }
    }

    /// The SPARQL query that lists the versions.
    fn query(&self) -> String {
        format!(
            "PREFIX cdm: <http://publications.europa.eu/ontology/cdm#> \
             SELECT DISTINCT ?celex WHERE {{ ?work cdm:resource_legal_id_celex ?celex . \
             FILTER(STRSTARTS(STR(?celex), \"{}\")) }}",
            self.prefix
        )
    }

    /// The days of the versions in the reply to `query`. Anything else in it is passed over.
    fn days_in(&self, reply: &SparqlReply) -> BTreeSet<NaiveDate> {
        let numbers = reply.results.bindings.iter().map(|row| &row.celex.value);
        let days = numbers.filter_map(|number| number.strip_prefix(&self.prefix));
        days.filter_map(|day| NaiveDate::parse_from_str(day, VERSION_DAY_FORMAT).ok()).collect()
    }

    fn number_on(&self, day: NaiveDate) -> String {
        format!("{}{}", self.prefix, day.format(VERSION_DAY_FORMAT))
    }
}

/// The reply to a query for the variable `celex`, in SPARQL's JSON format.
#[derive(Deserialize)]
struct SparqlReply {
    results: SparqlResults,
}

#[derive(Deserialize)]
struct SparqlResults {
    bindings: Vec<SparqlRow>,
}

#[derive(Deserialize)]
struct SparqlRow {
    celex: SparqlTerm,
}

#[derive(Deserialize)]
struct SparqlTerm {
    value: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_gives_the_number_of_a_treaty_or_a_regulation() {
        let number_of = |id: &str| celex_number_of(&id.parse().unwrap()).map(|number| number.to_string());
        assert_eq!(number_of("EU/2016/679").as_deref(), Some("32016R0679"));
        assert_eq!(number_of("EU/2012/1215").as_deref(), Some("32012R1215"));
        assert_eq!(number_of("EU/TFUE").as_deref(), Some("12016E/TXT"));
        assert_eq!(number_of("EU/SMOK"), None);
        assert_eq!(number_of("DU/2016/679"), None);
    }
}
