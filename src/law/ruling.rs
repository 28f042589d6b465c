//! How common courts and their rulings are identified.

use std::fmt;
use std::str::FromStr;

use chrono::NaiveDate;

use super::date::first_date;
use crate::text::keywords::{ParseError, keywords, serde_as_text};
use crate::text::regex;

keywords! {
    /// The three levels of the common courts, lowest first.
    pub enum CourtLevel {
        District = "rejonowy",
        Regional = "okręgowy",
        Appellate = "apelacyjny",
    }
}

/// The eight digits by which the common courts' portal knows a court, such as `15502000`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CourtId(String);

impl CourtId {
    pub fn level(&self) -> CourtLevel {
        let region = &self.0[4..6];
        let district = &self.0[6..];
        match (region, district) {
            ("00", "00") => CourtLevel::Appellate,
            (_, "00") => CourtLevel::Regional,
            _ => CourtLevel::District,
        }
    }
}

impl FromStr for CourtId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if !regex!("^[0-9]{8}$").is_match(text.trim()) {
            return Err(ParseError::new(text, "a court's id of eight digits, such as 15502000"));
        }
        Ok(Self(text.trim().to_owned()))
    }
}

impl fmt::Display for CourtId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

serde_as_text!(CourtId);

/// The portal's id of a ruling, such as `155020000000503_I_C_001003_2011_Uz_2012-11-16_001`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PortalId(String);

impl PortalId {
    /// The id within an address or a file name.
    pub fn find_in(text: &str) -> Option<Self> {
        let decoded = percent_encoding::percent_decode_str(text).decode_utf8_lossy().replace("$0040", "@");
        let id = regex!(r"[0-9]{15}_[^\s/\\?&=\x22<>$]+?_[0-9]{4}-[0-9]{2}-[0-9]{2}_[0-9]{3}").find(&decoded)?;
        Some(Self(id.as_str().to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn court(&self) -> CourtId {
        CourtId(self.0[..8].to_owned())
    }

    /// The day on which the record was made, which is mostly the ruling's.
    pub fn date(&self) -> Option<NaiveDate> {
        first_date(self.0.rsplit('_').nth(1)?)
    }

    /// The case's signature, such as `I C 1003/11`.
    pub fn signature(&self) -> Option<String> {
        let parts = regex!(r"^[0-9]+_(\w+)_([^_]+)_0*([0-9]+)_[0-9]{2}([0-9]{2})_").captures(&self.0)?;
        Some(format!("{} {} {}/{}", &parts[1], &parts[2], &parts[3], &parts[4]))
    }

    /// The address of the ruling's page on the portal.
    pub fn address(&self) -> String {
        format!("https://orzeczenia.ms.gov.pl/content/$N/{}", self.0.replace('@', "$0040"))
    }
}

impl FromStr for PortalId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::find_in(text).ok_or_else(|| ParseError::new(text, "a ruling's id or its address on the portal"))
    }
}

impl fmt::Display for PortalId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

serde_as_text!(PortalId);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::day;

    #[test]
    fn a_portal_id_tells_the_court_the_signature_and_the_day() {
        let id: PortalId = "saved/159990000000503_I_C_000042_2011_Uz_2012-11-16_001.html".parse().unwrap();
        assert_eq!(id.court().level(), CourtLevel::Regional);
        assert_eq!(id.signature().as_deref(), Some("I C 42/11"));
        assert_eq!(id.date(), Some(day("2012-11-16")));
        assert_eq!(PortalId::find_in(&id.address()), Some(id));
    }
}
