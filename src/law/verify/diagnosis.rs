//! Why a reply missed, told from the statutes themselves.

use super::causes::Cause;
pub use super::misquotation::DiagnosedReply;
use super::misquotation::Misquotation;
use super::{Corpus, ProvisionStanding};
use crate::law::citation::CitedProvision;
use crate::law::print::ProvisionStatus;
use crate::law::statutes::PrintReading;

/// What is wrong with the law that a reply cites and quotes.
#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    /// Why the legal basis is not right, if it is not.
    pub basis: Option<Cause>,
    /// Why the quotation is not exact, if it is not.
    pub quotation: Option<Cause>,
    /// The provision that the quotation belongs to, if it is another.
    pub source: Option<String>,
    /// Whether it cites or quotes law that never was. It is `None` if nothing in the reply can be checked.
    pub is_invented: Option<bool>,
    /// Whether it cites or quotes law that is past. It is `None` when `is_invented` is.
    pub is_outdated: Option<bool>,
}

impl Diagnosis {
    /// `is_basis_right` and `is_exact` are `None` where the item gives no such mark.
    pub fn of(law: &Corpus, case: &DiagnosedReply, is_basis_right: Option<bool>, is_exact: Option<bool>) -> Self {
        let mut diagnosis = Self::default();
        let wrong_citations = case.cited.iter().filter(|cited| !case.is_right_provision(cited));
        let mut causes: Vec<Cause> = wrong_citations.map(|cited| cause_of_wrong_citation(law, case, cited)).collect();
        if is_basis_right == Some(false) {
            diagnosis.basis = Some(gravest_cause_of_basis(case, &causes));
        }
        if is_exact == Some(false) {
            let misquotation = Misquotation::of(law, case);
            diagnosis.quotation = Some(misquotation.cause);
            diagnosis.source = misquotation.source.map(|source| source.to_string());
            causes.push(misquotation.cause);
        }

        let states_checkable_law = is_exact == Some(true)
            || causes.iter().any(|cause| is_checked(*cause))
            || case.cited.iter().any(|cited| case.is_right_provision(cited) && is_in_some_print(law, cited));
        if states_checkable_law {
            let has = |cause: Cause| causes.contains(&cause);
            diagnosis.is_invented = Some(has(Cause::NonexistentProvision) || has(Cause::InventedQuotation));
            diagnosis.is_outdated = Some(has(Cause::RepealedProvision) || has(Cause::OutdatedWording));
        }
        diagnosis
    }
}

/// `causes` are those of the reply's wrong citations.
fn gravest_cause_of_basis(case: &DiagnosedReply, causes: &[Cause]) -> Cause {
    match causes.iter().min() {
        Some(gravest) => *gravest,
        None if case.cited.is_empty() => Cause::NoBasis,
        // With nothing outside the key, only a provision that the key lists after its first was named.
        None => Cause::OtherProvision,
    }
}

fn cause_of_wrong_citation(law: &Corpus, case: &DiagnosedReply, cited: &CitedProvision) -> Cause {
    match law.standing(cited, case.day) {
        ProvisionStanding::NotFound if is_first_part_of_right_unit(case, cited) => Cause::WrongUnit,
        ProvisionStanding::NotFound if !is_beside_unprinted_right_unit(law, case, cited) => Cause::NonexistentProvision,
        ProvisionStanding::NotInForce(wording) if wording.reading.is_some_and(is_repealed) => Cause::RepealedProvision,
        _ if case.is_in_right_article(cited) => Cause::WrongUnit,
        ProvisionStanding::Unknown => Cause::UncheckedProvision,
        _ => Cause::OtherProvision,
    }
}

/// `§ 1` of an article that has no paragraphs is a slip, not an invention.
fn is_first_part_of_right_unit(case: &DiagnosedReply, cited: &CitedProvision) -> bool {
    let Some(parent) = cited.unit.parent() else { return false };
    cited.unit.number().is_first() && case.is_right_provision(&CitedProvision { unit: parent, ..cited.clone() })
}

/// If the prints lack the key's own unit of an article, they prove nothing against another unit of it.
fn is_beside_unprinted_right_unit(law: &Corpus, case: &DiagnosedReply, cited: &CitedProvision) -> bool {
    case.right.iter().any(|right| cited.is_same_article(right) && !is_in_some_print(law, right))
}

fn is_in_some_print(law: &Corpus, citation: &CitedProvision) -> bool {
    law.statutes.knows(&citation.act, &citation.unit)
}

/// Whether the cause comes of holding the reply against the statutes.
fn is_checked(cause: Cause) -> bool {
    !matches!(cause, Cause::UncheckedProvision | Cause::UncheckedQuotation | Cause::NoQuotation)
}

/// Whether a provision that is not in force is past, and not yet to come.
fn is_repealed(reading: PrintReading) -> bool {
    let is_marked_repealed = reading.provision.is_some_and(|provision| provision.status == ProvisionStatus::Repealed);
    let is_after_its_last_change = reading.from.is_some() && reading.to.is_none();
    is_marked_repealed || is_after_its_last_change
}
