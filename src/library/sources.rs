//! Which print stands behind a hit or a finding, and which days have none.
//!
//! It is looked up on request, as a text may have 100,000 findings.

use chrono::NaiveDate;

use super::look_up::requested_act;
use super::{CitationFinding, Law, LawError, PrintedWording, SearchHit, TextGap, WordingCertainty};
use crate::law::statutes::PrintReading;

impl Law {
    /// The print that a hit of a search on `day` has its words from.
    pub(crate) fn source_of_hit(&self, hit: &SearchHit, day: NaiveDate) -> Result<Option<PrintedWording>, LawError> {
        let wording = self.search_index()?.statutes().wording(&hit.provision.act, &hit.provision.unit, day);
        self.described(wording.reading)
    }

    /// Where `day` lies among the prints of a hit's act, if the hit's wording is not confirmed.
    pub(crate) fn gap_of_hit(&self, hit: &SearchHit, day: NaiveDate) -> Result<Option<TextGap>, LawError> {
        let gap = self.search_index()?.statutes().gap_around(&hit.provision.act, day);
        Ok(gap.filter(|_| hit.wording != WordingCertainty::Confirmed))
    }

    /// Those of `days` for which the act has no print, if `citation` names an act alone, as `k.c.` does.
    pub(crate) fn gaps_of_whole_act(&self, citation: &str, days: &[NaiveDate]) -> Result<Vec<TextGap>, LawError> {
        let Some(act) = requested_act(citation, &self.registry) else { return Ok(Vec::new()) };
        let catalogue = self.catalogue()?;
        let act = catalogue.identify(act);
        Ok(days.iter().filter_map(|&day| catalogue.gap_on(&act, day)).collect())
    }

    /// The title that the registry gives the act with this ELI id, even if no print of it is held.
    pub(crate) fn registered_title(&self, id: &str) -> Option<&str> {
        Some(&self.registry.get(&id.parse().ok()?)?.name.title)
    }

    /// The print that the verdict under the law of `day` rests on. What is unchecked or not found has none.
    pub(crate) fn source_of_finding(
        &self,
        finding: &CitationFinding,
        day: NaiveDate,
    ) -> Result<Option<PrintedWording>, LawError> {
        let reading = self.corpus()?.reading_behind(&finding.provision, day);
        self.described(reading.filter(|_| finding.wording.is_some()))
    }

    fn described(&self, reading: Option<PrintReading>) -> Result<Option<PrintedWording>, LawError> {
        let catalogue = self.catalogue()?;
        Ok(reading.map(|reading| PrintedWording::of(&reading, catalogue.file_name_of(&reading.print.id))))
    }
}
