//! Statutes from the Sejm's ELI API: each act's record and prints, and the acts that made it what it is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use anyhow::Result;
use chrono::{Datelike, NaiveDate};

use super::api::EliApi;
use super::taking_effect::last_day_of_effect;
use super::texts::{self, FIRST_YEAR_OF_READABLE_PDFS, TextRole};
use super::{ActRecord, ListedAmendment};
use crate::law::act::{ActId, ActName};
use crate::progress::Progress;
use crate::sites::fetcher::{Delivery, Fetcher, Refresh};
use crate::text::display::counted;

/// The acts that the workspace needs, and the days whose law it needs.
#[derive(Debug, Default)]
pub struct NeededLaw {
    pub acts: BTreeSet<ActId>,
    /// Acts that keys cite by date and title alone.
    pub unlisted: Vec<ActName>,
    pub days: BTreeSet<NaiveDate>,
}

/// Downloads each Polish act that is needed, with its history.
///
/// One act can have several roles, and a run looks at its record and its text once. So the steps go from the role that
/// asks the most of a record to the one that asks the least.
pub fn fetch(fetcher: &mut Fetcher, needs: &NeededLaw) -> Result<()> {
    let api = EliApi::new(fetcher)?;
    let mut client = EliClient { api, needed_days: &needs.days, texts_sought: HashSet::new(), too_old_to_read: 0 };
    let mut acts = needs.acts.clone();
    for name in &needs.unlisted {
        acts.extend(client.api.look_up(name)?);
    }
    acts.retain(|act| !act.is_european());

    let base_records = client.download_base_acts(&acts)?;
    let amending_acts = client.download_amending_acts(&base_records)?;
    client.download_changes_to_amending_acts(&amending_acts)?;
    client.download_judgments_and_corrections(&base_records)?;
    if client.too_old_to_read > 0 {
        let texts = counted(client.too_old_to_read, "text");
        tracing::info!(
            "left out {texts} from before {FIRST_YEAR_OF_READABLE_PDFS} with no HTML, as such PDFs cannot be read"
        );
    }
    Ok(())
}

/// An act that changes a needed act, or brings it into force.
struct AmendingAct {
    record: Rc<ActRecord>,
    /// The day by which it has wholly taken effect.
    last_day: NaiveDate,
}

/// A consolidated text of an act.
struct Edition {
    /// The day whose law it states.
    as_of: NaiveDate,
    record: Rc<ActRecord>,
}

struct EliClient<'a, 'b> {
    api: EliApi<'a, 'b>,
    needed_days: &'a BTreeSet<NaiveDate>,
    /// The acts whose published text this run has dealt with.
    texts_sought: HashSet<ActId>,
    /// How many texts ELI has only as old PDFs.
    too_old_to_read: usize,
}

impl EliClient<'_, '_> {
    /// Downloads the record and the prints of each needed act, and gives the records.
    fn download_base_acts(&mut self, acts: &BTreeSet<ActId>) -> Result<Vec<Rc<ActRecord>>> {
        let known_through = self.needed_days.range(..=self.api.today).next_back().copied();
        let progress = Progress::new("fetching acts", acts.len());
        let mut records = Vec::new();
        for act in acts {
            if let Some(record) = self.api.needed_record(act, known_through)? {
                self.download_prints(&record)?;
                records.push(record);
            }
            progress.advance();
        }
        Ok(records)
    }

    /// Downloads an act's unified print, its text as first published, and its consolidated texts.
    fn download_prints(&mut self, base_record: &ActRecord) -> Result<()> {
        let unified = texts::download_unified(&mut self.api, base_record, Refresh::IfCheap)?;
        let mut deliveries = vec![unified, self.download_text(base_record, TextRole::Original)?];
        let consolidated_texts = self.consolidated_records(base_record)?;
        for record in &consolidated_texts {
            deliveries.push(self.download_text(record, TextRole::Consolidated)?);
        }
        if deliveries.iter().all(|delivery| *delivery == Delivery::NotOffered) {
            tracing::warn!("{}: ISAP has no print of it in a layout that can be read", base_record.id);
        }
        self.download_unified_prints_of_editions(consolidated_texts, unified)
    }

    /// The records of an act's consolidated texts. Each gains files and a unified print until the next replaces it.
    fn consolidated_records(&mut self, base_record: &ActRecord) -> Result<Vec<Rc<ActRecord>>> {
        let mut newest_first = base_record.consolidated_texts();
        newest_first.sort_by_key(|id| Reverse((id.year(), position_in_journal(id))));
        let mut records: Vec<Rc<ActRecord>> = Vec::new();
        for id in &newest_first {
            let replaced_on = records.last().and_then(|successor| successor.published());
            records.extend(self.api.listed_record(id, |_| replaced_on)?);
        }
        Ok(records)
    }

    /// Downloads the unified prints that build on the consolidated texts on both sides of each needed day.
    fn download_unified_prints_of_editions(
        &mut self,
        consolidated_texts: Vec<Rc<ActRecord>>,
        unified_print_of_act: Delivery,
    ) -> Result<()> {
        let readable = consolidated_texts.into_iter().filter(|record| texts::is_of_readable_years(record));
        let mut editions: Vec<Edition> =
            readable.filter_map(|record| Some(Edition { as_of: record.as_of()?, record })).collect();
        editions.sort_by_key(|edition| edition.as_of);
        let Some(latest) = editions.len().checked_sub(1) else { return Ok(()) };

        let edition_days: Vec<NaiveDate> = editions.iter().map(|edition| edition.as_of).collect();
        let mut needed_editions = positions_around(&edition_days, self.needed_days);
        // With no unified print of the act itself, the latest edition is the nearest to current law.
        if unified_print_of_act == Delivery::NotOffered {
            needed_editions.insert(latest);
        }
        for position in needed_editions {
            let refresh = if position == latest { Refresh::IfCheap } else { Refresh::OnNewRevision };
            texts::download_unified(&mut self.api, &editions[position].record, refresh)?;
        }
        Ok(())
    }

    /// Downloads the record and the text of each act that amends, repeals or introduces a needed act.
    fn download_amending_acts(&mut self, base_records: &[Rc<ActRecord>]) -> Result<Vec<AmendingAct>> {
        let listed = base_records.iter().flat_map(|record| [record.amendments(), record.introducing_acts()]);
        let listed_days = latest_listed_days(listed.flatten());
        let progress = Progress::new("fetching amending acts", listed_days.len());
        let mut amending_acts = Vec::new();
        for (id, listed_day) in listed_days {
            if let Some(record) = self.api.listed_record(&id, |held| last_day_of_effect(held, listed_day))? {
                self.download_amending_text(&record)?;
                if let Some(last_day) = last_day_of_effect(&record, listed_day) {
                    amending_acts.push(AmendingAct { record, last_day });
                }
            }
            progress.advance();
        }
        Ok(amending_acts)
    }

    /// Downloads the acts that may have moved a day of an amending act or changed its text, and the records of its
    /// corrections. The amendments of those acts are not followed in turn, or the whole Journal would be.
    fn download_changes_to_amending_acts(&mut self, amending_acts: &[AmendingAct]) -> Result<()> {
        let progress = Progress::new("fetching changes to amending acts", amending_acts.len());
        for AmendingAct { record, last_day } in amending_acts {
            for id in ids_of(record.amendments()) {
                // An id has the year of publication, which spares the request for most records.
                if id.year() > Some(last_day.year()) {
                    continue;
                }
                if let Some(change) = self.api.listed_record(&id, ActRecord::published)?
                    && change.published().is_none_or(|published| published <= *last_day)
                {
                    self.download_amending_text(&change)?;
                }
            }
            self.download_records(record.corrections())?;
            progress.advance();
        }
        Ok(())
    }

    /// Downloads the records that date the Tribunal's judgments on the needed acts, and their corrections.
    fn download_judgments_and_corrections(&mut self, base_records: &[Rc<ActRecord>]) -> Result<()> {
        let progress = Progress::new("fetching judgments and corrections", base_records.len());
        for record in base_records {
            self.download_records(record.judgments())?;
            self.download_records(record.corrections())?;
            progress.advance();
        }
        Ok(())
    }

    fn download_records(&mut self, listed: Vec<ListedAmendment>) -> Result<()> {
        for id in ids_of(listed) {
            self.api.listed_record(&id, ActRecord::published)?;
        }
        Ok(())
    }

    /// Downloads the text of what a record lists as an amendment, if it is a statute. `build` reads no other.
    fn download_amending_text(&mut self, record: &ActRecord) -> Result<()> {
        if record.is_statute() && !self.texts_sought.contains(&record.id) {
            self.download_text(record, TextRole::Amending)?;
        }
        Ok(())
    }

    fn download_text(&mut self, record: &ActRecord, role: TextRole) -> Result<Delivery> {
        self.texts_sought.insert(record.id.clone());
        if !record.has_html() && !texts::is_of_readable_years(record) {
            self.too_old_to_read += 1;
            return Ok(Delivery::NotOffered);
        }
        texts::download_published(&mut self.api, record, role)
    }
}

fn ids_of(listed: Vec<ListedAmendment>) -> impl Iterator<Item = ActId> {
    listed.into_iter().filter_map(|amendment| amendment.act)
}

/// Each listed act once, with the latest day on which any list has it take effect.
fn latest_listed_days(listed: impl Iterator<Item = ListedAmendment>) -> BTreeMap<ActId, Option<NaiveDate>> {
    let mut days = BTreeMap::new();
    for ListedAmendment { act, day } in listed {
        let Some(act) = act else { continue };
        let latest = days.entry(act).or_insert(day);
        *latest = day.max(*latest);
    }
    days
}

/// The last part of an id as a number. As text, `DU/2021/281` would come after `DU/2021/2008`.
fn position_in_journal(id: &ActId) -> Option<u32> {
    id.to_string().rsplit('/').next()?.parse().ok()
}

/// For each needed day, the positions of the last edition up to it and of the first one after it.
/// `edition_days` are sorted.
fn positions_around(edition_days: &[NaiveDate], needed_days: &BTreeSet<NaiveDate>) -> BTreeSet<usize> {
    let mut positions = BTreeSet::new();
    for needed_day in needed_days {
        let first_after = edition_days.partition_point(|as_of| as_of <= needed_day);
        if first_after > 0 {
            positions.insert(first_after - 1);
        }
        if first_after < edition_days.len() {
            positions.insert(first_after);
        }
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_needs_the_editions_on_both_sides_of_it() {
        let new_year = |year: i32| NaiveDate::from_yo_opt(year, 1).unwrap();
        let edition_days = [2014, 2016, 2018].map(new_year);
        let needed_for = |year: i32| Vec::from_iter(positions_around(&edition_days, &[new_year(year)].into()));
        assert_eq!(needed_for(2013), [0]);
        assert_eq!(needed_for(2015), [0, 1]);
        assert_eq!(needed_for(2016), [1, 2]);
        assert_eq!(needed_for(2019), [2]);
    }
}
