//! Reads from the tables only what one citation needs: its article, in the prints of its act.

use std::collections::HashMap;

use anyhow::Result;

use super::error::LawError;
use super::vocabulary::Absence;
use crate::law::act::ActRef;
use crate::law::citation::{self, CitedProvision};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::law::verify::suggestions::{look_alike_articles, nearest_units};
use crate::tables::dataset::ActVersionRow;
use crate::tables::statute_files::StatuteFiles;
use crate::text::display::one_line;
use crate::text::regex;

/// Each look-up reads the tables. The longest code has about 2,000 articles.
const MOST_LOOK_UPS: usize = 5_000;

/// One citation, with as much of the statutes as it needs.
pub struct ProvisionLookUp {
    pub citation: CitedProvision,
    /// The title on the act's last print, or how the act was cited if there is none.
    pub act_name: String,
    /// The cited article alone, in each print of the act.
    pub statutes: Statutes,
    pub absence: Option<Absence>,
    /// What may have been meant, if no print has the unit.
    pub suggestions: Vec<String>,
    /// The name of each print's file, by the print's id.
    pub file_names: HashMap<String, String>,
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
        let mut versions = Vec::new();
        let mut document_names = HashMap::new();
        if let Some(files) = files {
            versions = files.act_versions()?;
            document_names = files.document_names(&versions)?;
        }
        let title_pages = Statutes::new(versions.iter().map(|version| version.print(Vec::new())).collect());
        Ok(Self { versions, title_pages, document_names })
    }

    /// `files` are those that the catalogue was read from.
    pub fn look_up(&self, citation: CitedProvision, files: Option<&StatuteFiles>) -> Result<ProvisionLookUp> {
        let citation = CitedProvision { act: self.title_pages.identify(citation.act), ..citation };
        let is_of_act = |version: &&ActVersionRow| version.act_ref().is_same(&citation.act);
        let versions: Vec<ActVersionRow> = self.versions.iter().filter(is_of_act).cloned().collect();
        let (Some(files), Some(last_version)) = (files, versions.last()) else {
            return Ok(ProvisionLookUp::of_act_not_held(citation));
        };

        let statutes = files.statutes_in(&versions, std::slice::from_ref(citation.unit.article()))?;
        let mut absence = None;
        let mut suggestions = Vec::new();
        if !statutes.knows(&citation.act, &citation.unit) {
            absence = Some(Absence::UnitNotInAct);
            suggestions = suggestions_for(&citation, &versions, files)?;
        }
        let act_name = last_version.title.clone();
        let file_names = self.file_names(&versions);
        Ok(ProvisionLookUp { citation, act_name, statutes, absence, suggestions, file_names })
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

impl ProvisionLookUp {
    fn of_act_not_held(citation: CitedProvision) -> Self {
        Self {
            act_name: citation.act.to_string(),
            citation,
            statutes: Statutes::new(Vec::new()),
            absence: Some(Absence::ActNotHeld),
            suggestions: Vec::new(),
            file_names: HashMap::new(),
        }
    }
}

fn suggestions_for(citation: &CitedProvision, versions: &[ActVersionRow], files: &StatuteFiles) -> Result<Vec<String>> {
    let articles = files.articles_in(versions)?;
    let look_alikes = look_alike_articles(citation.unit.article(), &articles);
    let statutes = files.statutes_in(versions, &look_alikes)?;
    Ok(nearest_units(citation, &articles, &statutes).iter().map(ToString::to_string).collect())
}
