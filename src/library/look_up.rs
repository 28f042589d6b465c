//! Reads from the tables only what some citations need: their articles, in the prints of their acts.

use std::collections::HashMap;

use anyhow::Result;
use chrono::NaiveDate;

use super::error::LawError;
use super::vocabulary::Absence;
use crate::law::act::ActRef;
use crate::law::citation::{self, CitedProvision};
use crate::law::registry::Registry;
use crate::law::statutes::{Statutes, TextGap};
use crate::law::unit::{Number, Unit};
use crate::law::verify::suggestions::nearest_units;
use crate::tables::dataset::ActVersionRow;
use crate::tables::statute_files::StatuteFiles;
use crate::text::display::one_line;
use crate::text::regex;

/// The longest code has about 2,000 articles.
const MOST_LOOK_UPS: usize = 5_000;

/// One act, with as much of its prints as some citations need.
pub struct ActLookUp {
    pub act: ActRef,
    /// The title on the act's last print, or how the act was cited if there is none.
    pub act_name: String,
    pub statutes: Statutes,
    /// The name of each print's file, by the print's id.
    pub file_names: HashMap<String, String>,
    /// All the act's articles, in order, if all were read.
    articles: Vec<Number>,
}

impl ActLookUp {
    /// Why nothing can be said of the unit on any day, if that is so.
    pub fn absence_of(&self, unit: &Unit) -> Option<Absence> {
        if !self.statutes.holds(&self.act) {
            return Some(Absence::ActNotHeld);
        }
        (!self.statutes.knows(&self.act, unit)).then_some(Absence::UnitNotInAct)
    }

    /// What may have been meant, if the act is held and lacks the unit.
    pub fn suggestions_for(&self, unit: &Unit) -> Vec<String> {
        if self.absence_of(unit) != Some(Absence::UnitNotInAct) {
            return Vec::new();
        }
        let citation = CitedProvision { act: self.act.clone(), unit: unit.clone(), sentence: None };
        nearest_units(&citation, &self.articles, &self.statutes).iter().map(ToString::to_string).collect()
    }

    pub fn articles(&self) -> &[Number] {
        &self.articles
    }
}

/// The provisions that someone asks to be shown. The first `art.` may be left out, as in `118 k.c.`.
pub fn requested_provisions(text: &str, registry: &Registry) -> Result<Vec<CitedProvision>, LawError> {
    let marked = regex!(r"^\s*([0-9])").replace(text, "art. $1");
    let Ok(mentions) = citation::scan(&marked, registry, MOST_LOOK_UPS).whole() else {
        return Err(LawError::TooManyCitations { limit: MOST_LOOK_UPS });
    };
    if mentions.is_empty() {
        return Err(LawError::NotACitation { text: text.to_owned() });
    }
    if mentions.iter().any(|mention| mention.citation.act == ActRef::Unnamed) {
        return Err(LawError::ActNotNamed { text: text.to_owned() });
    }
    Ok(mentions.into_iter().map(|mention| mention.citation).collect())
}

/// The act that a text names with no provision, as `k.c.` does.
pub fn requested_act(text: &str, registry: &Registry) -> Option<ActRef> {
    let mut provisions = requested_provisions(&format!("art. 1 {text}"), registry).ok()?;
    provisions.pop().filter(|_| provisions.is_empty()).map(|provision| provision.act)
}

/// Which prints there are, without their provisions.
pub struct PrintCatalogue {
    versions: Vec<ActVersionRow>,
    /// The same prints, to tell an act that the registry lacks by its title.
    title_pages: Statutes,
    /// By the documents' hashes.
    document_names: HashMap<String, String>,
}

impl PrintCatalogue {
    /// Without `files` there are no prints.
    pub fn read(files: Option<&StatuteFiles>) -> Result<Self> {
        let Some(files) = files else {
            return Ok(Self {
                versions: Vec::new(),
                title_pages: Statutes::new(Vec::new()),
                document_names: HashMap::new(),
            });
        };
        let versions = files.act_versions()?;
        Ok(Self {
            title_pages: files.title_pages(&versions)?,
            document_names: files.document_names(&versions)?,
            versions,
        })
    }

    pub fn identify(&self, act: ActRef) -> ActRef {
        self.title_pages.identify(act)
    }

    /// Where `day` lies among the act's prints, unless one of them is for that day.
    pub fn gap_on(&self, act: &ActRef, day: NaiveDate) -> Option<TextGap> {
        self.title_pages.gap_around(act, day).filter(|_| !self.title_pages.has_print_for(act, day))
    }

    /// Reads the articles of `units`, or the whole act if there are none or it lacks one of them.
    /// `files` are those that the catalogue was read from.
    pub fn look_up(&self, act: &ActRef, units: &[&Unit], files: Option<&StatuteFiles>) -> Result<ActLookUp> {
        let is_of_act = |version: &&ActVersionRow| version.act_ref().is_same(act);
        let versions: Vec<ActVersionRow> = self.versions.iter().filter(is_of_act).cloned().collect();
        let mut look_up = ActLookUp {
            act: act.clone(),
            act_name: versions.last().map_or_else(|| act.to_string(), |version| version.title.clone()),
            statutes: Statutes::new(Vec::new()),
            file_names: self.file_names(&versions),
            articles: Vec::new(),
        };
        let Some(files) = files.filter(|_| !versions.is_empty()) else { return Ok(look_up) };
        if !units.is_empty() {
            let articles: Vec<&Number> = units.iter().map(|unit| unit.article()).collect();
            look_up.statutes = files.statutes_in(&versions, Some(&articles))?;
        }
        if units.is_empty() || units.iter().any(|unit| look_up.absence_of(unit).is_some()) {
            look_up.statutes = files.statutes_in(&versions, None)?;
            look_up.articles = look_up.statutes.articles(act).into_iter().cloned().collect();
        }
        Ok(look_up)
    }

    /// The name of the file of the print with this id.
    pub fn file_name_of(&self, print: &str) -> Option<String> {
        let version = self.versions.iter().find(|version| version.id == print)?;
        self.file_names(std::slice::from_ref(version)).remove(print)
    }

    fn file_names(&self, versions: &[ActVersionRow]) -> HashMap<String, String> {
        let mut file_names = HashMap::new();
        for version in versions {
            if let Some(name) = self.document_names.get(&version.document) {
                file_names.insert(version.id.clone(), one_line(name));
            }
        }
        file_names
    }
}
