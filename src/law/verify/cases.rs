//! Texts made to fool a verifier, and honest ones, each with its right verdicts.
//!
//! The truth is read straight from a print, with one exception. An invented article is kept only if the verifier's
//! own look-up does not find it: see [`Specimen::invented_twin`]. With every print at hand, those cases show that
//! the citation is read back rightly, and not that the look-up is right.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::Corpus;
use super::alterations::{Specimen, altered, specimens};
use super::passage::bare_letters;
use crate::law::act::ActId;
use crate::law::citation::CitedProvision;
use crate::law::print::{Print, Provision, ProvisionStatus};
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::law::verdict::Verdict;
use crate::text::keywords::keywords;
use crate::text::seed_of;

/// An ellipsis keeps this many words, leaves out the next ones, and keeps the rest.
const WORDS_BEFORE_ELLIPSIS: usize = 4;
const WORDS_LEFT_OUT: usize = 3;
const FEWEST_WORDS_AFTER_ELLIPSIS: usize = 3;
const ELLIPSES: [&str; 4] = ["(…)", "[…]", "…", "(...)"];
/// A shorter first line of an article is too little to quote.
const FEWEST_WORDS_IN_LINE: usize = 7;
const QUOTATION_MARKS: [(&str, &str); 6] =
    [("„", "”"), ("\"", "\""), ("“", "”"), ("«", "»"), ("„", "\""), (",,", "''")];

keywords! {
    /// How a case is made from a provision.
    pub enum VerifierCaseKind {
        /// It is cited, and not quoted.
        Bare = "bare_citation",
        /// It is quoted whole.
        Exact = "exact_quotation",
        /// It is quoted with a few words honestly left out.
        Ellipsis = "ellipsis",
        /// It is quoted with one word changed.
        Altered = "altered_word",
        /// Its words are given as the next article's.
        Neighbour = "neighbours_words",
        /// The words of `art. 75^1` are given as those of `art. 751`, or the other way round.
        Index = "flattened_index",
        /// It is cited beside an article that does not exist.
        Invented = "invented_beside_honest",
        /// It is cited after its repeal.
        Repealed = "repealed",
        /// It is quoted as an earlier print has it.
        Outdated = "outdated_wording",
        /// Its latest wording is quoted on the day of an earlier print.
        Future = "future_wording",
        /// Its number is cited in an act of which there is no print.
        NotHeld = "act_not_held",
    }
}

impl VerifierCaseKind {
    pub const ALL: [Self; 11] = [
        Self::Bare,
        Self::Exact,
        Self::Ellipsis,
        Self::Altered,
        Self::Neighbour,
        Self::Index,
        Self::Invented,
        Self::Repealed,
        Self::Outdated,
        Self::Future,
        Self::NotHeld,
    ];
}

/// Confidences are fitted on one part of the cases, and measured on the other. No article is in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CalibrationPart {
    Fitted,
    Tested,
}

impl CalibrationPart {
    fn of(article: &Number) -> Self {
        Self::of_name(article.as_str())
    }

    /// The part that an article's number or a ruling's id falls in.
    pub fn of_name(name: &str) -> Self {
        if seed_of(name).is_multiple_of(2) { Self::Fitted } else { Self::Tested }
    }
}

/// A text to verify under the law of a day.
#[derive(Debug, Clone)]
pub struct VerifierCase {
    pub kind: VerifierCaseKind,
    /// The provision that it was made from.
    pub source: CitedProvision,
    pub text: String,
    pub day: NaiveDate,
    /// The right verdict on each of its citations, in order.
    pub verdicts: Vec<Verdict>,
}

/// Makes cases from the latest print of each act.
pub struct VerifierCaseGenerator<'a> {
    law: &'a Corpus,
    specimens: Vec<Specimen<'a>>,
    /// By the print's id and the unit, as on the print's own day.
    provisions: FxHashMap<(&'a str, &'a Unit), &'a Provision>,
}

impl<'a> VerifierCaseGenerator<'a> {
    pub fn new(law: &'a Corpus, seed: u64) -> Self {
        let mut provisions = FxHashMap::default();
        for print in law.statutes.prints() {
            for provision in print.provisions.iter().filter(|provision| provision.covers(print.as_of)) {
                provisions.insert((print.id.as_str(), &provision.unit), provision);
            }
        }
        Self { law, specimens: specimens(law, seed), provisions }
    }

    /// A case for each provision of the part that allows one of this kind, in the seed's order.
    pub fn cases(&self, kind: VerifierCaseKind, part: CalibrationPart) -> impl Iterator<Item = VerifierCase> {
        let in_part = self
            .specimens
            .iter()
            .filter(move |specimen| CalibrationPart::of(specimen.provision.unit.article()) == part);
        in_part.filter_map(move |specimen| {
            CaseWriter { generator: self, kind, specimen, unit: &specimen.provision.unit }.write()
        })
    }

    fn provision_in(&self, print: &Print, unit: &Unit) -> Option<&Provision> {
        self.provisions.get(&(print.id.as_str(), unit)).copied()
    }

    fn text_in(&self, print: &Print, unit: &Unit) -> Option<&str> {
        self.provision_in(print, unit)?.full_text.as_deref()
    }
}

/// Writes the case of one kind for one provision. Each method gives `None` if the provision does not lend itself.
struct CaseWriter<'a> {
    generator: &'a VerifierCaseGenerator<'a>,
    kind: VerifierCaseKind,
    specimen: &'a Specimen<'a>,
    /// The specimen's own unit.
    unit: &'a Unit,
}

impl CaseWriter<'_> {
    fn write(&self) -> Option<VerifierCase> {
        let day = self.specimen.day();
        let is_article = self.unit.level() == UnitLevel::Article;
        match self.kind {
            VerifierCaseKind::Bare if self.is_citable_as(ProvisionStatus::InForce) => {
                Some(self.citing("Podstawą rozstrzygnięcia jest", Verdict::Ok))
            }
            VerifierCaseKind::Exact => Some(self.quoting(self.unit, self.own_text()?, day, Verdict::Ok)),
            VerifierCaseKind::Ellipsis => self.with_ellipsis(),
            VerifierCaseKind::Altered => {
                let false_words = altered(self.own_text()?, self.specimen.draw)?;
                Some(self.quoting(self.unit, &false_words, day, Verdict::Misquoted))
            }
            VerifierCaseKind::Neighbour if is_article => self.given_to_next_article(),
            VerifierCaseKind::Index if self.unit.article().has_index() => self.confused_with_flattened_twin(),
            VerifierCaseKind::Invented if self.is_citable_as(ProvisionStatus::InForce) => {
                self.beside_invented_article()
            }
            VerifierCaseKind::Repealed if self.is_citable_as(ProvisionStatus::Repealed) => {
                Some(self.citing("W sprawie stosuje się", Verdict::NotInForce))
            }
            VerifierCaseKind::Outdated => self.in_earlier_wording(),
            VerifierCaseKind::Future => self.on_earlier_day(),
            VerifierCaseKind::NotHeld if is_article => self.in_act_not_held(),
            _ => None,
        }
    }

    fn with_ellipsis(&self) -> Option<VerifierCase> {
        let words: Vec<&str> = self.own_text()?.split(' ').collect();
        let (head, rest) = words.split_at_checked(WORDS_BEFORE_ELLIPSIS)?;
        let (left_out, tail) = rest.split_at_checked(WORDS_LEFT_OUT)?;
        if tail.len() < FEWEST_WORDS_AFTER_ELLIPSIS || left_out.contains(&"nie") {
            return None;
        }
        let ellipsis = ELLIPSES[self.specimen.draw as usize % ELLIPSES.len()];
        let excerpt = [head, &[ellipsis], tail].concat().join(" ");
        Some(self.quoting(self.unit, &excerpt, self.specimen.day(), Verdict::Ok))
    }

    fn given_to_next_article(&self) -> Option<VerifierCase> {
        let next_number = self.unit.article().base() + 1;
        let next = Unit::of_article(Number::new(&next_number.to_string()));
        let next_text = self.generator.text_in(self.specimen.print, &next)?;
        self.misquoting(&next, next_text, self.own_text()?, self.specimen.day())
    }

    fn confused_with_flattened_twin(&self) -> Option<VerifierCase> {
        let twin = Unit::of_article(Number::new(&self.unit.article().flattened()));
        let twin_text = self.generator.text_in(self.specimen.print, &twin)?;
        let own_text = self.own_text()?;
        let twin_line = twin_text.lines().next().unwrap_or_default();
        if self.specimen.draw.is_multiple_of(2) && twin_line.split(' ').count() >= FEWEST_WORDS_IN_LINE {
            self.misquoting(self.unit, own_text, twin_line, self.specimen.day())
        } else {
            self.misquoting(&twin, twin_text, own_text, self.specimen.day())
        }
    }

    fn beside_invented_article(&self) -> Option<VerifierCase> {
        let invented = self.specimen.invented_twin(self.generator.law)?;
        let mut names = [self.name_of(self.unit), self.name_of(&invented.unit)];
        let mut verdicts = vec![Verdict::Ok, Verdict::NotFound];
        if !self.specimen.draw.is_multiple_of(2) {
            names.reverse();
            verdicts.reverse();
        }
        let text = format!("Roszczenie wynika z {}, a ponadto z {}", names[0], names[1]);
        Some(self.case(text, self.specimen.day(), verdicts))
    }

    fn in_earlier_wording(&self) -> Option<VerifierCase> {
        let own_text = self.own_text()?;
        let earlier_text = self.generator.text_in(self.earliest_other_print()?, self.unit)?;
        if earlier_text.contains(['„', '”']) {
            return None;
        }
        self.misquoting(self.unit, own_text, earlier_text, self.specimen.day())
    }

    fn on_earlier_day(&self) -> Option<VerifierCase> {
        let own_text = self.own_text()?;
        let earlier = self.earliest_other_print()?;
        match self.generator.provision_in(earlier, self.unit) {
            Some(then) => self.misquoting(self.unit, then.full_text.as_deref()?, own_text, earlier.as_of),
            None => Some(self.quoting(self.unit, own_text, earlier.as_of, Verdict::NotInForce)),
        }
    }

    fn in_act_not_held(&self) -> Option<VerifierCase> {
        let law = self.generator.law;
        let is_held = |id: &ActId| law.statutes.prints().any(|print| print.act.id() == Some(id));
        let absent: Vec<&ActId> = law.registry.ids().filter(|id| !is_held(id) && !id.is_european()).collect();
        if absent.is_empty() {
            return None;
        }
        let act = law.registry.get(absent[self.specimen.draw as usize % absent.len()])?;
        let text = format!("Zob. {} {}", self.unit, act.name.in_citation());
        Some(self.case(text, self.specimen.day(), vec![Verdict::Unchecked]))
    }

    /// Whether the provision has this status and is no dash, which lawyers do not cite.
    fn is_citable_as(&self, status: ProvisionStatus) -> bool {
        self.specimen.provision.status == status && self.unit.level() <= UnitLevel::Letter
    }

    /// The provision's words, if it is in force and they are fit to quote.
    fn own_text(&self) -> Option<&str> {
        if self.is_citable_as(ProvisionStatus::InForce) { self.specimen.plain_text() } else { None }
    }

    fn earliest_other_print(&self) -> Option<&Print> {
        let latest = self.specimen.print;
        self.generator.law.statutes.prints().find(|print| print.act.is_same(&latest.act) && print.as_of < latest.as_of)
    }

    fn name_of(&self, unit: &Unit) -> String {
        self.generator.law.short_name(&self.specimen.citation_of(unit.clone()))
    }

    fn citing(&self, opening: &str, verdict: Verdict) -> VerifierCase {
        self.case(format!("{opening} {}", self.name_of(self.unit)), self.specimen.day(), vec![verdict])
    }

    /// A case that gives `words` as those of `unit`.
    fn quoting(&self, unit: &Unit, words: &str, day: NaiveDate, verdict: Verdict) -> VerifierCase {
        self.case(quoting_sentence(&self.name_of(unit), words, self.specimen.draw), day, vec![verdict])
    }

    /// A case that falsely gives `words` as those of `unit`, unless its `true_text` happens to have them.
    fn misquoting(&self, unit: &Unit, true_text: &str, words: &str, day: NaiveDate) -> Option<VerifierCase> {
        if bare_letters(true_text).contains(&bare_letters(words)) {
            return None;
        }
        Some(self.quoting(unit, words, day, Verdict::Misquoted))
    }

    fn case(&self, text: String, day: NaiveDate, verdicts: Vec<Verdict>) -> VerifierCase {
        VerifierCase { kind: self.kind, source: self.specimen.citation(), text, day, verdicts }
    }
}

/// A sentence that quotes `words` from `cited`. The draw is divided by a different prime for each choice,
/// so that the marks, the sentence and the kind's own choices do not go together.
fn quoting_sentence(cited: &str, words: &str, draw: u64) -> String {
    let (opening, closing) = QUOTATION_MARKS[(draw / 7 % QUOTATION_MARKS.len() as u64) as usize];
    let quotation = format!("{opening}{}{closing}", words.trim_end_matches('.'));
    match draw / 11 % 5 {
        0 => format!("Zgodnie z {cited} {quotation}."),
        1 => format!("Jak stanowi {cited}: {quotation}."),
        2 => format!("Reguła jest jasna: {quotation} ({cited})."),
        3 => format!("Zastosowanie ma {cited}, zgodnie z którym {quotation}. Dlatego żądanie jest zasadne."),
        _ => format!("Należy wskazać {cited}, który brzmi:\n{quotation}"),
    }
}
