//! How much of a text was checked, and whether it passes.

use std::fmt;

use chrono::NaiveDate;

use crate::library::{CheckedExtent, CitationFinding, CitationVerdict, Verification};
use crate::present::gaps::{early_day_warnings, late_day_warning};
use crate::text::display::counted;

/// What is said once beside the tally, of the cited acts whose texts all follow the day or all precede it.
pub fn day_warnings(verification: &Verification) -> Vec<String> {
    let gaps = || verification.findings.iter().filter_map(|finding| finding.gap.as_ref());
    let mut warnings = early_day_warnings(gaps());
    warnings.extend(late_day_warning(gaps()));
    warnings
}

/// Each provision, ruling and other source is in exactly one of the counts.
pub struct Tally {
    on: NaiveDate,
    provisions: Counts,
    rulings: Counts,
    unread_parts: usize,
}

#[derive(Default)]
struct Counts {
    faults: usize,
    doubts: usize,
    true_quotations: usize,
    true_figures: usize,
    only_existing: usize,
    unchecked: usize,
}

impl Counts {
    fn add(&mut self, verdict: CitationVerdict, checked: Option<CheckedExtent>) {
        *match (verdict, checked) {
            (CitationVerdict::Unchecked, _) => &mut self.unchecked,
            (CitationVerdict::Ok, Some(CheckedExtent::Words)) => &mut self.true_quotations,
            (CitationVerdict::Ok, Some(CheckedExtent::Figures)) => &mut self.true_figures,
            (CitationVerdict::Ok, _) => &mut self.only_existing,
            _ => &mut self.faults,
        } += 1;
    }

    fn checked(&self) -> usize {
        self.faults + self.doubts + self.true_quotations + self.true_figures + self.only_existing
    }

    fn all(&self) -> usize {
        self.checked() + self.unchecked
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} at fault", self.faults)?;
        let further = [
            (self.doubts, "in doubt"),
            (self.true_quotations, "truly quoted"),
            (self.true_figures, "with true figures"),
            (self.only_existing, "only found to exist"),
        ];
        for (count, what) in further.into_iter().filter(|(count, _)| *count > 0) {
            write!(formatter, ", {count} {what}")?;
        }
        write!(formatter, ", {} unchecked", self.unchecked)
    }
}

impl Tally {
    pub fn of(verification: &Verification, unread_parts: usize) -> Self {
        let mut provisions = Counts { unchecked: verification.other_sources.len(), ..Counts::default() };
        for CitationFinding { verdict, checked, doubt, .. } in &verification.findings {
            match doubt {
                Some(_) => provisions.doubts += 1,
                None => provisions.add(*verdict, *checked),
            }
        }
        let mut rulings = Counts::default();
        for ruling in &verification.rulings {
            rulings.add(ruling.verdict, ruling.quotation.as_ref().map(|_| CheckedExtent::Words));
        }
        Self { on: verification.on, provisions, rulings, unread_parts }
    }

    /// Whether nothing is at fault, in doubt or unread, and something was checked if anything was cited.
    pub fn passes(&self) -> bool {
        let Self { provisions, rulings, .. } = self;
        provisions.faults + provisions.doubts + rulings.faults + self.unread_parts == 0 && !self.is_all_unchecked()
    }

    fn is_all_unchecked(&self) -> bool {
        let Self { provisions, rulings, .. } = self;
        provisions.checked() + rulings.checked() == 0 && provisions.unchecked + rulings.unchecked > 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} as of {}: {}", counted(self.provisions.all(), "citation"), self.on, self.provisions)?;
        if self.rulings.all() > 0 {
            write!(formatter, "; {}: {}", counted(self.rulings.all(), "ruling"), self.rulings)?;
        }
        if self.unread_parts > 0 {
            write!(formatter, "; {} of the document not read", counted(self.unread_parts, "part"))?;
        }
        if self.is_all_unchecked() {
            formatter.write_str("; nothing could be checked")?;
        }
        Ok(())
    }
}
