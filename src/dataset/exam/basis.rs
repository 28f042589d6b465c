//! Links a question's legal basis to the statutes.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::weak_links;
use crate::law::act::{ActRef, Area};
use crate::law::citation::{self, CitedProvision};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::tables::dataset::{CitedText, CitedUnit, QuestionRow};
use crate::tables::problems::{Code, Problem};
use crate::text::display::counted;

/// A basis that cites more is not read. A key names a few provisions for a question, and the text of each
/// is stored with it.
const MOST_IN_A_BASIS: usize = 200;

/// Gives questions the texts of the provisions that their keys cite, and counts the acts that have no print.
pub struct BasisLinker<'a> {
    statutes: &'a Statutes,
    registry: &'a Registry,
    /// The day of the latest print. It stands for today, which must not change what a build gives.
    latest_day: NaiveDate,
    /// By the act's id, or its name if it has none.
    missing_acts: BTreeMap<String, MissingAct>,
}

/// An act that questions rest on, and that has no print in the workspace.
struct MissingAct {
    title: String,
    questions: usize,
}

/// What a legal basis comes to.
#[derive(Default)]
pub struct LinkedBasis {
    citations: Vec<CitedProvision>,
    pub area: Option<Area>,
    /// One for each citation, or none if the basis cannot be read.
    pub provisions: Vec<CitedText>,
    pub problems: Vec<Problem>,
}

impl<'a> BasisLinker<'a> {
    pub fn new(statutes: &'a Statutes, registry: &'a Registry) -> Self {
        let days = statutes.all_prints().flat_map(|print| [Some(print.as_of), print.replay.listed_through]);
        let latest_day = days.flatten().max().unwrap_or(NaiveDate::MIN);
        Self { statutes, registry, latest_day, missing_acts: BTreeMap::new() }
    }

    /// Fills in the question's citations, area and texts, and gives the problems with its basis.
    pub fn link(&mut self, question: &mut QuestionRow) -> Vec<Problem> {
        let basis = question.corrected_basis.as_ref().or(question.legal_basis.as_ref()).cloned().unwrap_or_default();
        let LinkedBasis { citations, area, provisions, mut problems } = self.link_basis(&basis, question.law_date);
        question.citations = citations.iter().map(cited_unit).collect();
        question.area = area;
        question.provisions = provisions;
        let Some(first_provision) = question.provisions.first() else { return problems };
        question.provision_text = first_provision.text.clone();
        question.other_provision_text = first_provision.other_text.clone();
        question.wording = first_provision.wording;
        question.changed_since = question.law_date.and_then(|day| self.has_any_changed(&citations, day));
        problems.extend(weak_links::check(question, &basis, self.statutes));
        problems
    }

    /// The provisions that `basis` cites, with their texts on `law_date`.
    pub fn link_basis(&mut self, basis: &str, law_date: Option<NaiveDate>) -> LinkedBasis {
        let unread = |citations, message: String| LinkedBasis {
            citations,
            problems: vec![Problem::error(Code::BasisUnread, message)],
            ..Default::default()
        };
        let citations: Vec<CitedProvision> = match citation::scan(basis, self.registry, MOST_IN_A_BASIS).whole() {
            Ok(mentions) => mentions.into_iter().map(|mention| self.statutes.resolve(mention.citation)).collect(),
            Err(excess) => return unread(Vec::new(), format!("the basis is not read, as {excess}")),
        };
        if citations.is_empty() || citations.iter().any(|cited| cited.act == ActRef::Unnamed) {
            return unread(citations, format!("the basis `{basis}` names no provision of a recognisable act"));
        }

        let mut problems = Vec::new();
        let first_act = &citations[0].act;
        let area = first_act.id().and_then(|id| self.registry.area_of(id));
        if area.is_none() {
            let message = format!("the question has no area until acts.toml gives one to {first_act}");
            problems.push(Problem::warning(Code::ActUnlisted, message));
        }
        if !self.statutes.holds(first_act) {
            self.count_missing_act(first_act);
        }

        let mut provisions = Vec::new();
        for cited in &citations {
            let provision = self.cited_text(cited, law_date);
            if let Some(day) = law_date
                && provision.text.is_none()
                && self.statutes.holds(&cited.act)
            {
                problems.push(self.missing_provision(cited, day));
            }
            provisions.push(provision);
        }
        LinkedBasis { citations, area, provisions, problems }
    }

    /// The last day that the statutes are known for, or `None` if there are none.
    pub fn latest_day(&self) -> Option<NaiveDate> {
        Some(self.latest_day).filter(|&day| day != NaiveDate::MIN)
    }

    /// One provision that has changed is enough. That none has is known only if it is known of each.
    fn has_any_changed(&self, citations: &[CitedProvision], day: NaiveDate) -> Option<bool> {
        let has_changed =
            |cited: &CitedProvision| self.statutes.has_changed_since(&cited.act, &cited.unit, day, self.latest_day);
        let answers: Vec<Option<bool>> = citations.iter().map(has_changed).collect();
        if answers.contains(&Some(true)) {
            return Some(true);
        }
        (!answers.contains(&None)).then_some(false)
    }

    fn count_missing_act(&mut self, act: &ActRef) {
        let title = match act.id().and_then(|id| self.registry.get(id)) {
            Some(listed) => listed.name.title.clone(),
            None => act.to_string(),
        };
        let missing = self.missing_acts.entry(act.to_string()).or_insert(MissingAct { title, questions: 0 });
        missing.questions += 1;
    }

    /// A cited provision, with its wording on `law_date` if a print has one.
    fn cited_text(&self, cited: &CitedProvision, law_date: Option<NaiveDate>) -> CitedText {
        let mut provision = CitedText::without_text(cited);
        let Some(day) = law_date else { return provision };
        let wording = self.statutes.wording(&cited.act, &cited.unit, day);
        let Some(text) = wording.text() else { return provision };
        provision.text = Some(text.to_owned());
        provision.other_text = wording.other_text().map(String::from);
        provision.wording = wording.certainty;
        if let Some(reading) = wording.reading {
            provision.version_id = Some(reading.print.id.clone());
            provision.page = reading.page();
        }
        provision
    }

    /// The warning for a provision that has no text on `day`, though its act has prints.
    fn missing_provision(&self, cited: &CitedProvision, day: NaiveDate) -> Problem {
        let message = if self.statutes.knows(&cited.act, &cited.unit) {
            format!("no print has {cited} in force on {day}; add a print of that time")
        } else {
            format!("no print has {cited}; add a print of {day} or correct the basis")
        };
        Problem::warning(Code::ProvisionMissing, message)
    }

    /// One warning for each act that linked questions rest on, and that has no print.
    pub fn acts_not_held(self) -> impl Iterator<Item = Problem> {
        self.missing_acts.into_iter().map(|(act, MissingAct { title, questions })| {
            let questions = counted(questions, "question");
            let message = format!("no print of `{title}` is in the workspace: no provision_text for {questions}");
            Problem::warning(Code::ActNotHeld, message).about(act)
        })
    }
}

fn cited_unit(cited: &CitedProvision) -> CitedUnit {
    CitedUnit { act: cited.act.id().cloned(), unit: cited.unit.clone() }
}
