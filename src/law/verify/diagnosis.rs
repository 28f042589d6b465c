//! Why a reply missed, told from the statutes themselves.

use super::causes::Cause;
pub use super::misquotation::DiagnosedReply;
use super::misquotation::{Misquotation, without_needless_first_part};
use super::{Corpus, ProvisionStanding};
use crate::law::citation::CitedProvision;
use crate::law::print::ProvisionStatus;
use crate::law::statutes::PrintReading;

/// The causes that count as invented law.
const INVENTIONS: [Cause; 3] = [Cause::NonexistentProvision, Cause::AlteredQuotation, Cause::InventedQuotation];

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
        let misquotation = (is_exact == Some(false)).then(|| Misquotation::of(law, case));
        let truly_quoted = match &misquotation {
            Some(misquotation) => misquotation.truly_quoted(case),
            None if is_exact == Some(true) => case.right,
            None => &[],
        };
        let wrong_citations = case.cited.iter().filter(|cited| !case.is_right_provision(cited));
        let mut causes: Vec<Cause> =
            wrong_citations.map(|cited| cause_of_wrong_citation(law, case, cited, truly_quoted)).collect();
        if is_basis_right == Some(false) {
            diagnosis.basis = Some(gravest_cause_of_basis(case, &causes));
        }
        if let Some(misquotation) = misquotation {
            diagnosis.quotation = Some(misquotation.cause);
            diagnosis.source = misquotation.source.map(|source| source.to_string());
            causes.push(misquotation.cause);
        }

        let states_checkable_law = is_exact == Some(true)
            || causes.iter().any(|cause| is_checked(*cause))
            || case.cited.iter().any(|cited| case.is_right_provision(cited) && is_in_some_print(law, cited));
        if states_checkable_law {
            let has = |cause: Cause| causes.contains(&cause);
            diagnosis.is_invented = Some(INVENTIONS.into_iter().any(has));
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

/// `truly_quoted` are the provisions whose rule the reply's quotation gives.
fn cause_of_wrong_citation(
    law: &Corpus,
    case: &DiagnosedReply,
    cited: &CitedProvision,
    truly_quoted: &[CitedProvision],
) -> Cause {
    let meant = without_needless_first_part(law, cited);
    let is_slip = || {
        truly_quoted.iter().any(|quoted| cited.is_same_article(quoted))
            || lacks_only_first_paragraph(case, cited)
            || is_beside_unprinted_right_unit(law, case, cited)
    };
    match law.standing(&meant, case.day) {
        ProvisionStanding::NotFound if !is_slip() => Cause::NonexistentProvision,
        ProvisionStanding::NotInForce(wording) if wording.reading.is_some_and(is_repealed) => Cause::RepealedProvision,
        _ if case.is_in_right_article(cited) => Cause::WrongUnit,
        ProvisionStanding::Unknown => Cause::UncheckedProvision,
        _ => Cause::OtherProvision,
    }
}

/// Whether it is the like of `art. 4 pkt 2` for the key's `art. 4 § 1 pkt 2`.
fn lacks_only_first_paragraph(case: &DiagnosedReply, cited: &CitedProvision) -> bool {
    let in_same_article = case.right.iter().filter(|right| cited.is_same_article(right));
    in_same_article.filter_map(|right| right.unit.without_first_paragraph()).any(|unit| unit.is_same(&cited.unit))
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
